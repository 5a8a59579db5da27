package english

import (
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/grammar/internal/scan"
	"github.com/calcc-dev/calcc/grammar/internal/syntax"
)

// word is a unit of an English statement.
type word struct {
	kind kind
	text string // in lower case; empty for a number, a formula or an ordinal
	span ast.Span

	value    number.Value // of a number or an ordinal
	fraction *fraction    // the rest of a number such as "two and a half"
	digits   string       // a number's text, if it was written in digits
	ratio    bool         // the formula is one whole number over another, such as 3/4
	percent  bool         // the formula is a number and a percent sign
	unit     unit
	unsaid   bool // the keyword is an "it" that its clause leaves out
	withAnd  bool // the number has an "and" in it
}

type kind = lexer.TokenType

// The kinds of word.
const (
	wordPlain   kind = iota // as typed, and not yet translated
	wordKeyword             // a keyword of the grammar
	wordFunction
	wordNumber
	wordOrdinal
	wordFormula
)

func keyword(text string, span ast.Span) word { return word{kind: wordKeyword, text: text, span: span} }

func (w word) is(keywords ...string) bool {
	for _, text := range keywords {
		if w.kind == wordKeyword && w.text == text {
			return true
		}
	}
	return false
}

func hasAny(words []word, keywords ...string) bool {
	return slices.ContainsFunc(words, func(w word) bool { return w.is(keywords...) })
}

func isApostrophe(text string) bool { return text == "'" || text == "’" }

// split divides the tokens into plain words, formulas, and the symbols between them.
func (r *reader) split() []word {
	groups := r.formulaGroups()
	words := make([]word, 0, len(r.Tokens))
	for i := 0; r.Tokens[i].Type != scan.EOF; {
		if end := r.formulaEnd(i, groups); end > i {
			words, i = r.appendFormula(words, i, end), end
			if words[len(words)-1].ratio && r.joined(i) && isOrdinalEnding(strings.TrimSuffix(r.Tokens[i].Value, "s")) {
				i++ // 2/3rds
			}
		} else if r.Tokens[i].Type == scan.Name {
			words, i = r.appendWord(words, i)
		} else {
			words, i = append(words, r.symbolWord(i)), i+1
		}
	}
	return words
}

// joined reports whether token i touches the one before it.
func (r *reader) joined(i int) bool {
	return i > 0 && i < len(r.Tokens) && int(scan.SpanOf(&r.Tokens[i-1]).End) == r.Tokens[i].Pos.Offset
}

func (r *reader) kindAt(i int) kind {
	if i < 0 || i >= len(r.Tokens) {
		return scan.EOF
	}
	return r.Tokens[i].Type
}

// formulaGroups maps each opening bracket with no words inside it to its
// closing one. LaTeX's $…$ and |…| count as brackets.
func (r *reader) formulaGroups() map[int]int {
	groups := map[int]int{}
	var open []int
	dollar, bar := -1, -1
	for i, token := range r.Tokens {
		switch k := token.Type; {
		case r.isWord(i):
			open, dollar, bar = open[:0], -1, -1
		case scan.Opens(k):
			open = append(open, i)
		case scan.Closes(k) && len(open) > 0:
			groups[open[len(open)-1]], open = i, open[:len(open)-1]
		case k == scan.Bar && bar >= 0:
			groups[bar], bar = i, -1
		case k == scan.Bar:
			bar = i
		case token.Value == "$" && dollar >= 0 && dollar < i-1 && r.joined(i) && scan.EndsOperand(r.kindAt(i-1)) && !scan.IsNumber(r.kindAt(i+1)):
			groups[dollar], dollar = i, -1
		case token.Value == "$" && (!r.joined(i) || !scan.IsNumber(r.kindAt(i-1))):
			dollar = i
		}
	}
	return groups
}

// formulaEnd finds where a formula that starts at token start ends. A formula
// stops at + - * and /, which take their precedence among the words.
func (r *reader) formulaEnd(start int, groups map[int]int) int {
	for i := start; ; i++ {
		if end, ok := groups[i]; ok {
			i = end
			continue
		}
		if !r.continuesFormula(start, i) {
			return i
		}
		if _, symbolic := groups[i+1]; !symbolic && r.kindAt(i+1) == scan.OpenParen && r.isFunctionName(i) {
			return i // sqrt(9 plus 7)
		}
		if token := r.Tokens[i]; scan.IsNumber(token.Type) && strings.HasSuffix(token.Value, ".") && r.kindAt(i+1) != scan.Repetend {
			return i + 1 // Take 10. Add 5.
		}
	}
}

func (r *reader) isFunctionName(i int) bool {
	return r.kindAt(i) == scan.Name && r.IsFunction(scan.Spelling(r.Tokens[i].Value))
}

func (r *reader) continuesFormula(start, i int) bool {
	switch token := r.Tokens[i]; token.Type {
	case scan.Number, scan.TypedNumber: // "3 5 7" may be a list
		afterAmount := scan.IsNumber(r.kindAt(i-1)) && (i == start+1 || i == start+2 && r.kindAt(start) == scan.Currency)
		return !afterAmount || r.joined(i) || r.kindAt(i+1) == scan.Slash
	case scan.Vulgar, scan.Repetend, scan.Pi, scan.Currency, scan.Radical, scan.Sqrt, scan.Frac, scan.Binom:
		return true
	case scan.Caret, scan.Underscore:
		return i > start
	case scan.Name:
		name := scan.Spelling(token.Value)
		return r.IsBound(name) || !scan.IsOperatorWord(name) && !r.isWord(i)
	case scan.Minus:
		if i > start && r.kindAt(i-1) == scan.Percent { // leave 10 % -3 for the parser of symbols to refuse
			return (!r.joined(i-1) || r.joined(i+1)) && r.kindAt(i+2) != scan.Percent && r.kindAt(i+1) != scan.Name
		}
		return i > start && (r.kindAt(i-1) == scan.Caret || r.kindAt(i-1) == scan.Radical || i == start+1 && r.kindAt(start) == scan.Currency)
	case scan.Slash:
		return (i == start+1 || i == start+2 && scan.IsNumber(r.kindAt(start))) && r.isRatio(i-1)
	}
	return i > start && scan.IsPostfix(r.kindAt(i))
}

// isRatio reports whether the tokens from i are a fraction such as 3/4, which
// among words is one number: "6 divided by 3/4".
func (r *reader) isRatio(i int) bool {
	if r.kindAt(i) != scan.Number || r.kindAt(i+1) != scan.Slash || r.kindAt(i+2) != scan.Number {
		return false
	}
	before := r.kindAt(i - 1)
	return r.joined(i+1) && r.joined(i+2) && syntax.FormOf(r.Tokens[i].Value) != 0 &&
		before != scan.Slash && before != scan.FloorSlash && before != scan.Mod &&
		(!r.joined(i+3) || !r.continuesFormula(i, i+3) && !scan.Opens(r.kindAt(i+3)))
}

// appendFormula appends the tokens from start to end. A lone number stays open
// to the words around it: "2.5 million", "18 percent".
func (r *reader) appendFormula(words []word, start, end int) []word {
	last := r.Tokens[end-1]
	w := word{kind: wordFormula, span: scan.SpanOf(&r.Tokens[start]).Join(scan.SpanOf(&last)), ratio: end == start+3 && r.isRatio(start)}
	stop := scan.IsNumber(last.Type) && strings.HasSuffix(last.Value, ".")
	if stop {
		w.span.End--
	}
	if last.Type == scan.Bang && r.kindAt(end) == scan.EOF && r.couldExclaim(start) {
		n := r.Quote(ast.Span{Start: w.span.Start, End: w.span.End - int32(len(last.Value))})
		r.Ambiguous(w.span, "factorial("+n+")", n)
	}

	w.percent = end == start+2 && scan.IsNumber(r.kindAt(start)) && last.Type == scan.Percent
	priced := end == start+2 && r.kindAt(start) == scan.Currency
	if scan.IsNumber(last.Type) && (end == start+1 || priced) {
		if priced {
			r.NoteCurrency(r.Tokens[start].Value, w.span)
			r.CheckAmount(r.Tokens[start].Value, scan.SpanOf(&last))
			w.unit = majorUnit
		}
		r.checkCommas(end - 1)
		w.kind, w.digits = wordNumber, strings.TrimSuffix(scan.PlainDigits(last.Value), ".")
		w.value = r.ParseNumber(w.digits, w.span)
	}
	words = append(words, w)
	if stop {
		words = append(words, keyword("then", ast.Span{Start: w.span.End, End: w.span.End + 1}))
	}
	return words
}

// couldExclaim reports whether a final ! could be punctuation: there is other
// arithmetic before the formula at start, and no other factorial.
func (r *reader) couldExclaim(start int) (could bool) {
	for i, token := range r.Tokens[:start] {
		if token.Type == scan.Bang && scan.IsNumber(r.kindAt(i-1)) {
			return false
		}
		text := strings.ToLower(token.Value)
		if known := phrasebook().next[text]; scan.IsNumber(token.Type) || known != nil && known.keyword != "" && !isFrame(known.keyword) ||
			isNumeral(text) {
			could = true
		}
	}
	return could
}

// checkCommas refuses the number at i if a comma beside it could be a decimal
// point, as in "2,5 and 3", or one inside it a separator, as in "5,10,100".
func (r *reader) checkCommas(i int) {
	tight := func(comma int) bool {
		return r.kindAt(comma) == scan.Comma && r.joined(comma) && r.joined(comma+1) &&
			scan.IsNumber(r.kindAt(comma-1)) && scan.IsNumber(r.kindAt(comma+1))
	}
	text, span := r.Tokens[i].Value, scan.SpanOf(&r.Tokens[i])
	switch {
	case strings.Contains(text, ",") && (tight(i-1) || tight(i+1)):
		r.Ambiguous(span, scan.PlainDigits(text), strings.ReplaceAll(ast.Clip(text), ",", ", "))
	case tight(i+1) && !tight(i-1) && !tight(i+3) && !strings.Contains(r.Tokens[i+2].Value, ","):
		r.DecimalComma(span.Join(scan.SpanOf(&r.Tokens[i+2])), scan.PlainDigits(text), scan.PlainDigits(r.Tokens[i+2].Value))
	}
}

// appendWord appends the word at token i, and returns the token after it.
func (r *reader) appendWord(words []word, i int) ([]word, int) {
	w := word{kind: wordPlain, text: strings.ToLower(scan.Spelling(r.Tokens[i].Value)), span: scan.SpanOf(&r.Tokens[i])}
	if r.joined(i+1) && r.joined(i+2) && r.kindAt(i+2) == scan.Name {
		switch between := r.Tokens[i+1].Value; {
		case isApostrophe(between):
			i += 2
			w.text, w.span = w.text+strings.ToLower(r.Tokens[i].Value), w.span.Join(scan.SpanOf(&r.Tokens[i]))
		case between == "-" && r.isHyphenated(w.text, strings.ToLower(r.Tokens[i+2].Value)):
			i++
		}
	}
	return append(words, w), i + 1
}

// isHyphenated reports whether a - between two words is a hyphen: twenty-one, square-root.
func (r *reader) isHyphenated(left, right string) bool {
	start := phrasebook().next[left]
	return isNumeral(left) && isNumeral(right) || start != nil && start.next[right] != nil && !r.IsBound(right)
}

// symbolWord translates a symbol that stands among words.
func (r *reader) symbolWord(i int) word {
	token := r.Tokens[i]
	var text string
	switch token.Type {
	case scan.Minus:
		text = "minus"
		if r.joined(i+1) && !r.joined(i) || i == 0 && r.joined(1) {
			text = "dash" // a sign, unless an operand comes before it
		}
	case scan.Bang:
		text = "then"
		if scan.Closes(r.kindAt(i - 1)) {
			text = "factorial"
		}
	case scan.Superscript:
		text = map[string]string{"²": "squared", "³": "cubed"}[token.Value]
	case scan.Illegal, scan.DotDot: // like quotation marks, dots mean something between two numbers
		text = map[string]string{"&": "and", `"`: "quote", "“": "quote", "”": "quote", "`": "quote", "..": "quote", "...": "quote"}[token.Value]
	default:
		text = symbolKeyword(token)
	}
	if text == "" && token.Type == scan.Illegal && !*r.SawProse {
		r.Formula(scan.SpanOf(&token)) // for its refusal
	}
	if text == "" {
		return word{kind: wordPlain, text: token.Value, span: scan.SpanOf(&token)}
	}
	return keyword(text, scan.SpanOf(&token))
}

func symbolKeyword(token lexer.Token) string {
	switch token.Type {
	case scan.Plus:
		return "plus"
	case scan.Times:
		return "times"
	case scan.Slash, scan.Obelus:
		return "divided"
	case scan.FloorSlash:
		return "floordivided"
	case scan.Mod:
		return "mod"
	case scan.Caret:
		return "power"
	case scan.Percent:
		return "percent"
	case scan.Degree:
		return "degrees"
	case scan.Comma, scan.TightComma:
		return ","
	case scan.Colon:
		return ":"
	case scan.Equals:
		return "courtesy"
	case scan.Question, scan.Dot, scan.Semicolon, scan.LineEnd:
		return "then"
	case scan.OpenParen:
		return "("
	case scan.CloseParen:
		return ")"
	case scan.OpenSquare:
		return "["
	case scan.CloseSquare:
		return "]"
	}
	return ""
}
