// Package scan splits text into tokens, for symbols and for English alike.
//
// It never fails: what it cannot read is an Illegal token, which a reader
// explains. Each token's Value is the text at its position, and only spaces,
// comments and LaTeX that sets no more than the look lie between tokens.
package scan

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"
	"golang.org/x/text/width"

	"github.com/calcc-dev/calcc/ast"
)

// Scanner reads tokens from text. Set its exported fields, and then call Reset.
type Scanner struct {
	// Latex says that the source has a backslash, so that ~ is a space.
	Latex bool
	// Prose makes quotation marks Illegal tokens and not Text, and skips the Math of Math.sqrt.
	Prose bool
	// Python makes commas separate in every list and call.
	Python bool
	// Script makes them separate everywhere, and every # open a comment.
	Script bool
	// Markdown says that no names are supplied, so that `7 * 6` is arithmetic set as code, and no name.
	Markdown bool
	// Functions decides whether the comma in max (1,200) separates arguments.
	Functions interface{ IsFunction(name string) bool }

	text string
	pos  int

	last       Kind
	lastName   string // the last token's text, if it was a name
	beforeName Kind   // the token before that name
	inFormula  bool   // the statement opens with =, as in a spreadsheet
	lastEnd    int
	brackets   []bracket // those that are open
	unclosed   int       // the end of the last line that has a stray quotation mark
}

// Reset starts on text at a byte offset, as at the start of a statement.
func (s *Scanner) Reset(text string, start int) {
	s.text, s.pos, s.brackets, s.unclosed = text, start, s.brackets[:0], 0
	s.last, s.lastEnd, s.lastName, s.beforeName, s.inFormula = Semicolon, start, "", Illegal, false
}

// Scan reads the next token into token.
func (s *Scanner) Scan(token *lexer.Token) {
	k, span := s.Next()
	token.Type, token.Value, token.Pos.Offset = k, s.text[span.Start:span.End], int(span.Start)
}

// Next reads the next token. It settles the usual tokens of plain
// arithmetic itself, from their first byte, and leaves the rest to unusual.
func (s *Scanner) Next() (Kind, ast.Span) {
	text, start := s.text, s.pos
	for start < len(text) && text[start] == ' ' {
		start++
	}
	k, end := Illegal, start+1
	if start < len(text) {
		switch k = usual[text[start]]; k {
		case Number:
			if end = plainNumberEnd(text, end); end < len(text) && mayContinueNumber(text[end]) {
				k = Illegal
			}
		case Plus, Minus, Times, Slash:
			if end < len(text) && (text[end] == text[start] || text[end] == '=') {
				k = Illegal // perhaps ** or +=
			}
		}
	}
	if k == Illegal {
		k, start, end = s.unusual(start)
	}
	if k >= OpenParen {
		k = s.bracket(k, start, end)
	}
	s.pos, s.last, s.lastEnd = end, k, end
	return k, ast.Span{Start: int32(start), End: int32(end)}
}

var usual = [256]Kind{
	'0': Number, '1': Number, '2': Number, '3': Number, '4': Number,
	'5': Number, '6': Number, '7': Number, '8': Number, '9': Number,
	'+': Plus, '-': Minus, '*': Times, '/': Slash, '(': OpenParen, ')': CloseParen,
}

// unusual reads the first token from pos on, whatever it is.
func (s *Scanner) unusual(pos int) (k Kind, start, end int) {
	s.pos = pos
	for k = skipped; k == skipped; {
		start = s.pos
		k = s.read()
	}
	if k == Equals && s.last == Semicolon {
		s.inFormula = true
	}
	if k == Colon && s.innermost() == braces {
		s.brackets[len(s.brackets)-1] = items // a record
	}
	if k == Name {
		s.lastName, s.beforeName = s.text[start:s.pos], s.last
	}
	return k, start, s.pos
}

// skipped is the kind of spaces and comments.
const skipped = EOF - 1

func (s *Scanner) read() Kind {
	if s.pos == len(s.text) {
		return EOF
	}
	start := s.pos
	r, size := s.at(start)
	s.pos += size
	switch {
	case IsASCIILetter(r):
		return s.name(start)
	case IsDigit(r), r == '.' && s.digitAt(s.pos) && !s.followsWord(start):
		s.pos = start
		return s.number()
	case r == '.' && s.accept("."):
		if s.accept(".") {
			return Illegal // an ellipsis
		}
		return DotDot
	case r == '!' && s.asksForAnswer():
		return Bang
	case r == '<' && s.accept(">"), strings.ContainsRune("<>=!", r) && s.accept("="):
		return Relation
	case strings.ContainsRune("+-*/", r) && s.accept("="), r == '*' && s.accept("*="), r == '/' && s.accept("/="),
		(r == '%' || r == '^') && (s.last == Name || s.last == CloseSquare) && !s.asksForAnswer() && s.accept("="):
		return Update
	case r == '*' && s.accept("*"):
		return Caret
	case r == '/' && s.accept("/"):
		return FloorSlash
	case r == '^' && s.Latex && (s.accept(`\circ`) || s.accept(`{\circ}`)):
		return Degree
	case r == '{' && s.accept(",}"):
		return Comma
	case r == ',' && s.inList() && s.looksGrouped(start):
		return TightComma
	case r == '_' && (s.last == Series || s.last == Name && IsLog(s.lastName)):
		return Underscore
	case r == '_':
		return s.name(start)
	}
	if k := symbol(r); k != Illegal {
		return k
	}
	return s.other(r, start)
}

// other reads a token that is neither a number nor a symbol.
func (s *Scanner) other(r rune, start int) Kind {
	switch {
	case unicode.IsLetter(r):
		return s.name(start)
	case isLineEnd(r):
		if len(s.brackets) == 0 && (EndsOperand(s.last) || s.last == Times && s.lastName == "import") {
			return LineEnd
		}
		return skipped
	case r == '#' && s.opensComment(start):
		s.skipWhile(func(r rune) bool { return !isLineEnd(r) })
		return skipped
	case !s.Prose && s.quoted(r):
		return Text
	case r == '`' && !s.Prose && s.backquoted():
		return Name
	case r == '\\':
		return s.command()
	case unicode.IsSpace(r), isInvisible(r), r == '~' && s.Latex:
		return skipped
	case unicode.Is(unicode.Sc, r):
		return Currency
	case Lowered(r) >= 0:
		s.skipWhile(func(r rune) bool { return Lowered(r) >= 0 })
		return Superscript
	}
	if _, _, ok := VulgarParts(r); ok {
		return Vulgar
	}
	return Illegal
}

// asksForAnswer reports whether an = comes next with a blank after it, as in 5!=?.
func (s *Scanner) asksForAnswer() bool {
	rest, ok := strings.CutPrefix(s.text[s.pos:], "=")
	if !ok {
		return false
	}
	rest = strings.TrimLeft(rest, " \r\n$")
	return (rest == "" || rest[0] == '?')
}

// opensComment reports whether the # at start does. One that touches the text
// on both sides marks a reference, as in 50#E1, and so does that of item #3.
func (s *Scanner) opensComment(start int) bool {
	if before := strings.TrimRight(s.text[s.lastEnd:start], " \t"); s.Script || s.last == Semicolon || s.last == LineEnd ||
		strings.HasSuffix(before, "\n") || strings.HasSuffix(before, "\r") {
		return true
	}
	next, _ := s.at(s.pos)
	return s.pos == len(s.text) || unicode.IsSpace(next) || start > s.lastEnd && !isReference(s.text[s.pos:])
}

// isReference reports whether text, after a #, starts like 3, E1, REF! or N/A.
func isReference(text string) bool {
	rest := strings.TrimLeft(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	return rest != "" && (IsDigit(rune(rest[0])) || len(rest) < len(text) && strings.ContainsAny(rest[:1], "!/?"))
}

// afterOperand reports whether the last token could end an operand, as a keyword does not, or the % of n % x1.
func (s *Scanner) afterOperand() bool {
	if s.last == Percent && !s.Prose {
		return !s.Python && s.digitAt(max(s.lastEnd-len("5%"), 0))
	}
	return EndsOperand(s.last) && (s.last != Name || s.Prose || s.beforeName == Dot || !IsKeyword(s.lastName))
}

// name reads the rest of the name that begins at start.
func (s *Scanner) name(start int) Kind {
	if IsCross(s.text[start:s.pos]) && s.afterOperand() && s.last != Currency && s.digitAt(s.pos) {
		return Name // 3x4 is three tokens
	}
	for s.pos < len(s.text) {
		c := rune(s.text[s.pos])
		if c == '_' && IsLog(s.text[start:s.pos]) && !s.letterAt(s.pos+1) && !s.Script && s.last != Dot {
			break // and so is log_2
		}
		if c >= utf8.RuneSelf {
			s.skipWhile(ContinuesName)
		}
		if !IsASCIILetter(c) && !IsDigit(c) && c != '_' {
			break
		}
		s.pos++
	}
	if s.Prose && s.pos < len(s.text) && s.text[s.pos] == '.' && s.isLibrary(start) {
		s.pos++
		return skipped
	}
	return Name
}

// isLibrary reports whether the name from start, which a full stop follows, is
// the Math of Math.sqrt or math.pi. Each language's round has its own rule for halves.
func (s *Scanner) isLibrary(start int) bool {
	if name := s.text[start:s.pos]; name != "Math" && name != "math" {
		return false
	}
	rest := Scanner{text: s.text, pos: s.pos + 1}
	rest.skipWhile(ContinuesName)
	member := s.text[s.pos+1 : rest.pos]
	return s.Functions.IsFunction(member) && member != "round" && rest.accept("(") || strings.EqualFold(member, "pi")
}

// followsWord reports whether the full stop at i ends a sentence, as in "add two.5".
func (s *Scanner) followsWord(i int) bool {
	return s.last == Name && !IsCross(s.lastName) && strings.HasSuffix(s.text[:i], s.lastName)
}

// at decodes the character at i, reading a full-width form as its ASCII twin.
func (s *Scanner) at(i int) (r rune, size int) {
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

func (s *Scanner) digitAt(i int) bool {
	r, _ := s.at(i)
	return IsDigit(r)
}

func (s *Scanner) letterAt(i int) bool {
	r, _ := s.at(i)
	return isLetter(r)
}

func (s *Scanner) accept(prefix string) bool {
	if !strings.HasPrefix(s.text[s.pos:], prefix) {
		return false
	}
	s.pos += len(prefix)
	return true
}

func (s *Scanner) skipWhile(matches func(rune) bool) {
	for s.pos < len(s.text) {
		r, size := s.at(s.pos)
		if !matches(r) {
			return
		}
		s.pos += size
	}
}
