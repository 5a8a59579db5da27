package grammar

import (
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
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
	withAnd  bool // the number has an "and" in it
}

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
	words := make([]word, 0, len(r.tokens))
	for i := 0; r.tokens[i].Type != tokenEOF; {
		if end := r.formulaEnd(i, groups); end > i {
			words, i = r.appendFormula(words, i, end), end
			if words[len(words)-1].ratio && r.joined(i) && isOrdinalEnding(strings.TrimSuffix(r.tokens[i].Value, "s")) {
				i++ // 2/3rds
			}
		} else if r.tokens[i].Type == tokenName {
			words, i = r.appendWord(words, i)
		} else {
			words, i = append(words, r.symbolWord(i)), i+1
		}
	}
	return words
}

// joined reports whether token i touches the one before it.
func (r *reader) joined(i int) bool {
	return i > 0 && i < len(r.tokens) && int(spanOf(&r.tokens[i-1]).End) == r.tokens[i].Pos.Offset
}

func (r *reader) kindAt(i int) kind {
	if i < 0 || i >= len(r.tokens) {
		return tokenEOF
	}
	return r.tokens[i].Type
}

// formulaGroups maps each opening bracket with no words inside it to its
// closing one. LaTeX's $…$ and |…| count as brackets.
func (r *reader) formulaGroups() map[int]int {
	groups := map[int]int{}
	var open []int
	dollar, bar := -1, -1
	for i, token := range r.tokens {
		switch k := token.Type; {
		case r.isWord(i):
			open, dollar, bar = open[:0], -1, -1
		case opens(k):
			open = append(open, i)
		case closes(k) && len(open) > 0:
			groups[open[len(open)-1]], open = i, open[:len(open)-1]
		case k == tokenBar && bar >= 0:
			groups[bar], bar = i, -1
		case k == tokenBar:
			bar = i
		case token.Value == "$" && dollar >= 0 && dollar < i-1 && r.joined(i) && endsOperand(r.kindAt(i-1)) && !isNumber(r.kindAt(i+1)):
			groups[dollar], dollar = i, -1
		case token.Value == "$" && (!r.joined(i) || !isNumber(r.kindAt(i-1))):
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
		if _, symbolic := groups[i+1]; !symbolic && r.kindAt(i+1) == tokenOpenParen && r.isFunctionName(i) {
			return i // sqrt(9 plus 7)
		}
		if token := r.tokens[i]; isNumber(token.Type) && strings.HasSuffix(token.Value, ".") {
			return i + 1 // Take 10. Add 5.
		}
	}
}

func (r *reader) isFunctionName(i int) bool {
	if r.kindAt(i) != tokenName {
		return false
	}
	_, ok := lookupFunction(spelling(r.tokens[i].Value))
	return ok
}

func (r *reader) continuesFormula(start, i int) bool {
	switch token := r.tokens[i]; token.Type {
	case tokenNumber, tokenTypedNumber: // "3 5 7" may be a list
		afterAmount := isNumber(r.kindAt(i-1)) && (i == start+1 || i == start+2 && r.kindAt(start) == tokenCurrency)
		return !afterAmount || r.joined(i) || r.kindAt(i+1) == tokenSlash
	case tokenVulgar, tokenPi, tokenCurrency, tokenRadical, tokenSqrt, tokenFrac, tokenBinom:
		return true
	case tokenCaret, tokenBang, tokenPercent, tokenDegree, tokenSuperscript, tokenUnderscore:
		return i > start
	case tokenName:
		name := spelling(token.Value)
		isOperator := isCross(name) || strings.EqualFold(name, "mod") || scaleOf(strings.ToLower(name)) != 0
		return r.isBound(name) || !isOperator && !r.isWord(i)
	case tokenMinus:
		if i > start && r.kindAt(i-1) == tokenPercent { // leave 10 % -3 for the parser of symbols to refuse
			return (!r.joined(i-1) || r.joined(i+1)) && r.kindAt(i+2) != tokenPercent && r.kindAt(i+1) != tokenName
		}
		return i > start && (r.kindAt(i-1) == tokenCaret || r.kindAt(i-1) == tokenRadical || i == start+1 && r.kindAt(start) == tokenCurrency)
	case tokenSlash:
		return (i == start+1 || i == start+2 && isNumber(r.kindAt(start))) && r.isRatio(i-1)
	}
	return false
}

// isRatio reports whether the tokens from i are a fraction such as 3/4, which
// among words is one number: "6 divided by 3/4".
func (r *reader) isRatio(i int) bool {
	if r.kindAt(i) != tokenNumber || r.kindAt(i+1) != tokenSlash || r.kindAt(i+2) != tokenNumber {
		return false
	}
	before := r.kindAt(i - 1)
	return r.joined(i+1) && r.joined(i+2) && formOf(r.tokens[i].Value) != 0 &&
		before != tokenSlash && before != tokenFloorSlash && before != tokenMod &&
		(!r.joined(i+3) || !r.continuesFormula(i, i+3) && !opens(r.kindAt(i+3)))
}

// appendFormula appends the tokens from start to end. A lone number stays open
// to the words around it: "2.5 million", "18 percent".
func (r *reader) appendFormula(words []word, start, end int) []word {
	last := r.tokens[end-1]
	w := word{kind: wordFormula, span: spanOf(&r.tokens[start]).Join(spanOf(&last)), ratio: end == start+3 && r.isRatio(start)}
	stop := isNumber(last.Type) && strings.HasSuffix(last.Value, ".")
	if stop {
		w.span.End--
	}
	if last.Type == tokenBang && r.kindAt(end) == tokenEOF && r.couldExclaim(start) {
		n := r.quote(ast.Span{Start: w.span.Start, End: w.span.End - int32(len(last.Value))})
		r.ambiguous(w.span, "factorial("+n+")", n)
	}

	w.percent = end == start+2 && isNumber(r.kindAt(start)) && last.Type == tokenPercent
	priced := end == start+2 && r.kindAt(start) == tokenCurrency
	if isNumber(last.Type) && (end == start+1 || priced) {
		if priced {
			r.noteCurrency(r.tokens[start].Value, w.span)
			w.unit = majorUnit
		}
		r.checkCommas(end - 1)
		w.kind, w.digits = wordNumber, strings.TrimSuffix(plainDigits(last.Value), ".")
		w.value = r.parseNumber(w.digits, w.span)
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
	for i, token := range r.tokens[:start] {
		if token.Type == tokenBang && isNumber(r.kindAt(i-1)) {
			return false
		}
		text := strings.ToLower(token.Value)
		if known := phrasebook().next[text]; isNumber(token.Type) || known != nil && known.keyword != "" && !isFrame(known.keyword) ||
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
		return r.kindAt(comma) == tokenComma && r.joined(comma) && r.joined(comma+1) &&
			isNumber(r.kindAt(comma-1)) && isNumber(r.kindAt(comma+1))
	}
	text, span := r.tokens[i].Value, spanOf(&r.tokens[i])
	switch {
	case strings.Contains(text, ",") && (tight(i-1) || tight(i+1)):
		r.ambiguous(span, plainDigits(text), strings.ReplaceAll(clip(text), ",", ", "))
	case tight(i+1) && !tight(i-1) && !tight(i+3) && !strings.Contains(r.tokens[i+2].Value, ","):
		r.decimalComma(span, spanOf(&r.tokens[i+2]))
	}
}

// appendWord appends the word at token i, and returns the token after it.
func (r *reader) appendWord(words []word, i int) ([]word, int) {
	w := word{kind: wordPlain, text: strings.ToLower(spelling(r.tokens[i].Value)), span: spanOf(&r.tokens[i])}
	if r.joined(i+1) && r.joined(i+2) && r.kindAt(i+2) == tokenName {
		switch between := r.tokens[i+1].Value; {
		case isApostrophe(between):
			i += 2
			w.text, w.span = w.text+strings.ToLower(r.tokens[i].Value), w.span.Join(spanOf(&r.tokens[i]))
		case between == "-" && r.isHyphenated(w.text, strings.ToLower(r.tokens[i+2].Value)):
			i++
		}
	}
	return append(words, w), i + 1
}

// isHyphenated reports whether a - between two words is a hyphen: twenty-one, square-root.
func (r *reader) isHyphenated(left, right string) bool {
	start := phrasebook().next[left]
	return isNumeral(left) && isNumeral(right) || start != nil && start.next[right] != nil && !r.isBound(right)
}

// symbolWord translates a symbol that stands among words.
func (r *reader) symbolWord(i int) word {
	token := r.tokens[i]
	var text string
	switch token.Type {
	case tokenMinus:
		text = "minus"
		if r.joined(i+1) && !r.joined(i) || i == 0 && r.joined(1) {
			text = "dash" // a sign, unless an operand comes before it
		}
	case tokenBang:
		text = "then"
		if closes(r.kindAt(i - 1)) {
			text = "factorial"
		}
	case tokenSuperscript:
		text = map[string]string{"²": "squared", "³": "cubed"}[token.Value]
	case tokenIllegal:
		text = map[string]string{":": ":", "&": "and", `"`: "quote", "“": "quote", "”": "quote", "`": "quote"}[token.Value]
	default:
		text = symbolKeyword(token)
	}
	if text == "" && token.Type == tokenIllegal && !r.sawProse {
		r.open(spanOf(&token), tokenSemicolon)
		r.illegal()
	} else if text == "" {
		return word{kind: wordPlain, text: token.Value, span: spanOf(&token)}
	}
	return keyword(text, spanOf(&token))
}

func symbolKeyword(token lexer.Token) string {
	switch token.Type {
	case tokenPlus:
		return "plus"
	case tokenTimes:
		return "times"
	case tokenSlash, tokenObelus:
		return "divided"
	case tokenFloorSlash:
		return "floordivided"
	case tokenMod:
		return "mod"
	case tokenCaret:
		return "power"
	case tokenPercent:
		return "percent"
	case tokenDegree:
		return "degrees"
	case tokenComma, tokenTightComma:
		return ","
	case tokenEquals:
		return "courtesy"
	case tokenQuestion, tokenDot, tokenSemicolon, tokenLineEnd:
		return "then"
	case tokenOpenParen:
		return "("
	case tokenCloseParen:
		return ")"
	case tokenOpenSquare:
		return "["
	case tokenCloseSquare:
		return "]"
	}
	return ""
}
