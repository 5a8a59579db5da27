package grammar

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"
	"golang.org/x/text/width"
)

// scanner splits text into tokens. It never fails: what it cannot read is an
// illegal token, which the parser explains.
type scanner struct {
	text  string
	pos   int
	latex bool // the source has a backslash, so ~ is a space

	last     kind
	lastName string   // the last token's text, if it was a name
	brackets []string // for each open bracket, the name before it
}

// reset starts on text at a byte offset, as if after a token of the last kind.
func (s *scanner) reset(text string, start int, last kind) {
	*s = scanner{text: text, pos: start, latex: s.latex, last: last, brackets: s.brackets[:0]}
}

// scan reads the next token into token. It settles the usual tokens of plain
// arithmetic itself, from their first byte, and leaves the rest to next.
func (s *scanner) scan(token *lexer.Token) {
	text, start := s.text, s.pos
	for start < len(text) && text[start] == ' ' {
		start++
	}
	k, end := tokenIllegal, start+1
	if start < len(text) {
		switch k = usual[text[start]]; k {
		case tokenNumber:
			if end = plainNumberEnd(text, end); end < len(text) && mayContinueNumber(text[end]) {
				k = tokenIllegal
			}
		case tokenTimes, tokenSlash:
			if end < len(text) && text[end] == text[start] {
				k = tokenIllegal // ** or //
			}
		}
	}
	if k == tokenIllegal {
		k, start, end = s.unusual(start)
	}
	if k >= tokenOpenParen {
		s.bracket(k)
	}
	s.pos, s.last = end, k
	token.Type, token.Value, token.Pos.Offset = k, text[start:end], start
}

var usual = [256]kind{
	'0': tokenNumber, '1': tokenNumber, '2': tokenNumber, '3': tokenNumber, '4': tokenNumber,
	'5': tokenNumber, '6': tokenNumber, '7': tokenNumber, '8': tokenNumber, '9': tokenNumber,
	'+': tokenPlus, '-': tokenMinus, '*': tokenTimes, '/': tokenSlash, '(': tokenOpenParen, ')': tokenCloseParen,
}

// unusual reads the first token from pos on, whatever it is.
func (s *scanner) unusual(pos int) (k kind, start, end int) {
	s.pos = pos
	for k = skipped; k == skipped; {
		start = s.pos
		k = s.next()
	}
	if k == tokenName {
		s.lastName = s.text[start:s.pos]
	}
	return k, start, s.pos
}

// skipped is the kind of spaces and comments.
const skipped = tokenEOF - 1

func (s *scanner) next() kind {
	if s.pos == len(s.text) {
		return tokenEOF
	}
	start := s.pos
	r, size := s.at(start)
	s.pos += size
	switch {
	case isASCIILetter(r):
		return s.name(start)
	case isDigit(r), r == '.' && s.digitAt(s.pos) && !s.followsWord(start):
		s.pos = start
		return s.number()
	case r == '*' && s.accept("*"):
		return tokenCaret
	case r == '/' && s.accept("/"):
		return tokenFloorSlash
	case r == '^' && s.latex && (s.accept(`\circ`) || s.accept(`{\circ}`)):
		return tokenDegree
	case r == '{' && s.accept(",}"):
		return tokenComma
	case r == ',' && s.inCall() && s.looksGrouped(start):
		return tokenTightComma
	case r == '_' && s.last == tokenName && isLog(s.lastName):
		return tokenUnderscore
	case r == '_':
		return s.name(start)
	}
	if k := symbol(r); k != tokenIllegal {
		return k
	}
	return s.other(r, start)
}

// other reads a token that is neither a number nor a symbol.
func (s *scanner) other(r rune, start int) kind {
	switch {
	case unicode.IsLetter(r):
		return s.name(start)
	case r == '\n' || r == '\r' || r == '\u2028':
		if len(s.brackets) == 0 && endsOperand(s.last) {
			return tokenLineEnd
		}
		return skipped
	case r == '#':
		s.skipWhile(func(r rune) bool { return r != '\n' && r != '\r' && r != '\u2028' })
		return skipped
	case r == '\\':
		return s.command()
	case unicode.IsSpace(r), isInvisible(r), r == '~' && s.latex:
		return skipped
	case unicode.Is(unicode.Sc, r):
		return tokenCurrency
	case lowered(r) >= 0:
		s.skipWhile(func(r rune) bool { return lowered(r) >= 0 })
		return tokenSuperscript
	}
	if _, _, ok := vulgar(r); ok {
		return tokenVulgar
	}
	return tokenIllegal
}

// name reads the rest of the name that begins at start.
func (s *scanner) name(start int) kind {
	if isCross(s.text[start:s.pos]) && endsOperand(s.last) && s.last != tokenCurrency && s.digitAt(s.pos) {
		return tokenName // 3x4 is three tokens
	}
	for s.pos < len(s.text) {
		c := rune(s.text[s.pos])
		if c == '_' && isLog(s.text[start:s.pos]) && !s.letterAt(s.pos+1) {
			break // and so is log_2
		}
		if c >= utf8.RuneSelf {
			s.skipWhile(continuesName)
		}
		if !isASCIILetter(c) && !isDigit(c) && c != '_' {
			break
		}
		s.pos++
	}
	if s.pos < len(s.text) && s.text[s.pos] == '.' && s.isLibrary(start) {
		s.pos++
		return skipped
	}
	return tokenName
}

// isLibrary reports whether the name from start, which a full stop follows, is
// the Math of Math.sqrt or math.pi. Each language's round has its own rule for halves.
func (s *scanner) isLibrary(start int) bool {
	if name := s.text[start:s.pos]; name != "Math" && name != "math" {
		return false
	}
	rest := scanner{text: s.text, pos: s.pos + 1}
	rest.skipWhile(continuesName)
	member := s.text[s.pos+1 : rest.pos]
	_, isFunction := lookupFunction(member)
	return isFunction && member != "round" && rest.accept("(") || strings.EqualFold(member, "pi")
}

// bracket keeps track of which brackets are open.
func (s *scanner) bracket(k kind) {
	name := ""
	switch {
	case closes(k):
		s.brackets = s.brackets[:max(0, len(s.brackets)-1)]
		return
	case s.last == tokenName:
		name = s.lastName
	case s.last == tokenOpenParen && k == tokenOpenSquare:
		name = s.brackets[len(s.brackets)-1] // sum([1,2,3])
	}
	s.brackets = append(s.brackets, name)
}

// inCall reports whether a comma here would separate arguments.
func (s *scanner) inCall() bool {
	if len(s.brackets) == 0 {
		return false
	}
	const longest = 64 // so that a long name is not spelled out again at every comma
	name := s.brackets[len(s.brackets)-1]
	if name == "" || len(name) > longest {
		return false
	}
	_, ok := lookupFunction(spelling(name))
	return ok
}

// followsWord reports whether the full stop at i ends a sentence, as in "add two.5".
func (s *scanner) followsWord(i int) bool {
	return s.last == tokenName && !isCross(s.lastName) && strings.HasSuffix(s.text[:i], s.lastName)
}

// at decodes the character at i, reading a full-width form as its ASCII twin.
func (s *scanner) at(i int) (r rune, size int) {
	if i < len(s.text) && s.text[i] < utf8.RuneSelf {
		return rune(s.text[i]), 1
	}
	return decodeWide(s.text[i:])
}

func decodeWide(text string) (r rune, size int) {
	r, size = utf8.DecodeRuneInString(text)
	if size < 3 { // every full-width form takes three bytes
		return r, size
	}
	if properties := width.LookupRune(r); properties.Kind() == width.EastAsianFullwidth {
		return properties.Narrow(), size
	}
	return r, size
}

func (s *scanner) digitAt(i int) bool {
	r, _ := s.at(i)
	return isDigit(r)
}

func (s *scanner) letterAt(i int) bool {
	r, _ := s.at(i)
	return isLetter(r)
}

func (s *scanner) accept(prefix string) bool {
	if !strings.HasPrefix(s.text[s.pos:], prefix) {
		return false
	}
	s.pos += len(prefix)
	return true
}

func (s *scanner) skipWhile(matches func(rune) bool) {
	for s.pos < len(s.text) {
		r, size := s.at(s.pos)
		if !matches(r) {
			return
		}
		s.pos += size
	}
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isLetter(r rune) bool {
	return unicode.IsLetter(r) && (r < utf8.RuneSelf || symbol(r) == tokenIllegal)
}

func continuesName(r rune) bool { return isDigit(r) || r == '_' || isLetter(r) }

// isInvisible reports whether r is a mark that comes along with copied text:
// a zero-width space, a direction mark, a byte-order mark or an emoji selector.
func isInvisible(r rune) bool {
	return '\u200b' <= r && r <= '\u200f' || r == '\u2060' || r == '\ufeff' || r == '\ufe0f'
}

// isCross reports whether a name could be a multiplication sign.
func isCross(name string) bool { return name == "x" || name == "X" || name == "ｘ" || name == "Ｘ" }

func isLog(name string) bool { return strings.EqualFold(strings.TrimPrefix(name, `\`), "log") }

// spelling returns the name that a name token stands for: ｓｉｎ, \sin and
// \operatorname{sin} are all sin.
func spelling(text string) string {
	if text[0] == '\\' {
		if _, braced, ok := strings.Cut(text, "{"); ok {
			return strings.Trim(braced, " }")
		}
		return text[1:]
	}
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return width.Fold.String(text)
		}
	}
	return text
}
