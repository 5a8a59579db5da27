package english

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/grammar/internal/scan"
	"github.com/calcc-dev/calcc/grammar/internal/syntax"
	"github.com/calcc-dev/calcc/internal/library/suggest"
)

// translate replaces each numeral by its number and each phrase by its keyword.
// It refuses a word that it does not know.
func (r *reader) translate(words []word) []word {
	out := make([]word, 0, len(words))
	for len(words) > 0 {
		w, length := r.translateFirst(words)
		words = words[length:]
		var last word
		if len(out) > 0 {
			last = out[len(out)-1]
		}
		if r.isSilent(w, out, words) {
			r.framed = r.framed || w.is("the")
			continue
		}
		switch {
		case w.is("the"): // to the 4th
			out[len(out)-1] = keyword("power", last.span.Join(w.span))
			continue
		case w.is("powerword") && last.endsOperand(): // 5 power 3
			w.text = "power"
		case w.is("minus") && !*r.SawProse && len(out) > 0 && !last.endsOperand() && !last.is("ask") && r.isSpelled(last):
			r.unknown(last) // square - 3, where square was meant to be a variable
		case len(words) == 0 && (w.is("add") && last.endsOperand() && strings.EqualFold(r.Typed(w.span), "total") || w.is("howmany") && last.is("is", "ask")):
			w.text = "altogether" // what do 3 and 4 total; 3 plus 4 is how many
		case w.is("nearest") && last.is(","): // the comma does not end the clause that is rounded
			out = out[:len(out)-1]
		case w.is("places") && len(out) > 2 && out[len(out)-2].is("to") && out[len(out)-3].is(","):
			out = slices.Delete(out, len(out)-3, len(out)-2)
		case w.is(":"):
			w.text = "then"
		case w.is("dash") && last.endsOperand():
			w.text = "minus"
		case w.is("dash"):
			w.text = "negative"
		case w.is("root") && last.kind != wordOrdinal:
			w = word{kind: wordFunction, text: "sqrt", span: w.span}
		case last.fraction != nil && r.isHalf(last) && (w.kind >= wordFunction && w.kind != wordOrdinal || w.is("it", "sum", "product")):
			out = append(out, keyword("of", last.span)) // half 18
		case w.is("ask", "courtesy", "is") && last.kind >= wordNumber && last.span.End == w.span.Start && r.isSpelled(w):
			r.unknown(w) // a unit, as in 5us
		case w.ratio && last.is("and") && r.joinMixedNumber(out, w, words):
			out = out[:len(out)-1]
			continue
		case w.digits != "" && last.digits != "" && last.unit == noUnit:
			r.checkBareList(out, w)
			out = append(out, keyword(",", w.span))
		}
		out = append(out, w)
	}
	return r.countCents(out)
}

// checkBareList refuses a number, w, straight after another, unless they are
// items of a list and not groups of thousands: "the mean of 3 5 7".
func (r *reader) checkBareList(before []word, w word) {
	last, start := before[len(before)-1], len(before)-1
	for start > 0 && (before[start].digits != "" || before[start].is(",")) {
		start--
	}
	grouped := len(w.digits) >= 3 && syntax.FormOf(w.digits[:3]) != 0 && (len(w.digits) == 3 || w.digits[3] == '.') &&
		(len(last.digits) < 3 || w.digits[0] == '0')
	if grouped || !before[start].opensList() {
		r.Formula(last.span.Join(w.span)) // for its refusal
		r.unknown(w)
	}
}

// joinMixedNumber adds ratio to the whole number before its "and", as in "2 and
// 1/2 times 4", unless the "and" could join two operands or two steps.
func (r *reader) joinMixedNumber(before []word, ratio word, after []word) bool {
	if len(before) < 2 || len(after) > 0 && (after[0].text == "of" || after[0].text == "off") ||
		slices.ContainsFunc(before, word.opensList) || hasAny(before, "distance", "difference", "quotient", "subtract", "divide") {
		return false
	}
	whole := &before[len(before)-2]
	top, bottom, _ := strings.Cut(r.Typed(ratio.span), "/")
	numerator, _ := strconv.ParseInt(top, 10, 32)
	denominator, _ := strconv.ParseInt(bottom, 10, 16)
	if whole.digits == "" || syntax.FormOf(whole.digits) == 0 || numerator == 0 || numerator >= denominator || len(bottom) > 3 {
		return false
	}
	whole.fraction = &fraction{numerator: number.Int(numerator), denominator: denominator, mixed: true}
	whole.span, whole.digits = whole.span.Join(ratio.span), ""
	return true
}

func (w word) opensList() bool {
	return w.is("add", "multiply", "sum", "product", "mean", "min", "max", "gcd", "lcm")
}

// isSilent reports whether w adds nothing in its place between two lists of words.
func (r *reader) isSilent(w word, before, after []word) bool {
	var last, next word
	if len(before) > 0 {
		last = before[len(before)-1]
	}
	if len(after) > 0 {
		next = after[0]
	}
	recently := func(text string, within int) bool { return hasAny(before[max(0, len(before)-within):], text) }
	switch {
	case w.is("currency"):
		r.currencyWord(w, before)
		return true
	case w.is("the") && last.is("to") && isExponent(after) && !recently("add", 3):
		return false
	case w.is("the") && (next.text == "minus" || next.text == "plus" || next.text == "times"):
		r.unknown(w) // the number minus 3
	case w.is("bill"):
		return last.unit == majorUnit || last.kind == wordNumber && recently("of", 2) // a tip on a $50 bill
	case w.is("powerword"):
		return last.kind >= wordNumber && recently("power", 3) && next.kind < wordNumber && !isNumeral(next.text)
	case w.is(":"):
		return last.opensList()
	case w.is("quote"):
		// Not inches, as in 5" + 2, nor brackets, as in 4 times "2 plus 3".
		return !slices.ContainsFunc(before, word.endsOperand) || len(after) == 0 || next.is("then") || next.text == "is"
	}
	return w.is("the")
}

// isSpelled reports whether w was typed as a word, and not as a symbol.
func (r *reader) isSpelled(w word) bool { return scan.IsASCIILetter(rune(r.Source[w.span.Start])) }

func (r *reader) isHalf(w word) bool { return strings.EqualFold(r.Typed(w.span), "half") }

func isPower(w word) bool { return w.is("power") }

// endsOperand reports whether an operand could be complete after w.
func (w word) endsOperand() bool {
	return w.kind >= wordNumber || w.is("it", ")", "]", "squared", "cubed", "factorial", "percent", "degrees", "radians")
}

// isExponent reports whether words that follow "to the" are an exponent.
func isExponent(words []word) bool {
	if len(words) > 0 && (words[0].text == "negative" || words[0].text == "minus" || words[0].is("dash")) {
		words = words[1:]
	}
	if len(words) == 0 || words[0].kind != wordNumber && !words[0].ratio && !isNumeral(words[0].text) {
		return false
	}
	for i, w := range words { // but not in "add 1 to the 4th root of 16"
		if w.text == "root" || w.text == "power" && i+1 < len(words) && words[i+1].text == "of" {
			return false
		}
		if i > 0 && !isNumeral(w.text) && len(w.text) != len("th") {
			break
		}
	}
	return true
}

// translateFirst translates what words start with, and returns how many it took.
func (r *reader) translateFirst(words []word) (word, int) {
	first := words[0]
	if first.kind != wordPlain && first.kind != wordNumber {
		return first, 1
	}
	if w, length := (&numerals{reader: r, words: words}).ordinal(); length > 0 && (first.text != "first" || isBeforePower(words)) {
		return w, length
	}
	text, phraseLength := phrasebook().match(words)
	if w, length := (&numerals{reader: r, words: words}).number(); length > phraseLength {
		return w, length
	}
	if phraseLength > 0 {
		w := keyword(text, first.span.Join(words[phraseLength-1].span))
		if isFunctionKeyword(text) {
			w.kind = wordFunction
		}
		return w, phraseLength
	}

	var next word
	if len(words) > 1 {
		next = words[1]
	}
	switch {
	case first.text == "power":
		return keyword("powerword", first.span), 1
	case (first.text == "i" || first.text == "im") && startsPredicate(words[1:]): // and not the imaginary unit
		return keyword("courtesy", first.span), 1
	case isFunctionKeyword(first.text):
		return word{kind: wordFunction, text: first.text, span: first.span}, 1
	case (first.text == "a" || first.text == "an") && r.takesArticle(words[1:]):
		return keyword("the", first.span), 1
	case scan.IsCross(first.text) && (next.kind >= wordNumber || isNumeral(next.text) || next.is("(", "[") || next.text == "a" || next.text == "the"):
		return keyword("times", first.span), 1
	}
	r.unknown(first)
	return word{}, 0
}

// startsPredicate reports whether words go on as "really need" does after "I".
func startsPredicate(words []word) bool {
	text, _ := phrasebook().match(words)
	return text == "courtesy"
}

// takesArticle reports whether words go on as "an 18 percent tip" or "a $50
// bill" do. Anywhere else, "a" may be a variable that was never bound.
func (r *reader) takesArticle(words []word) bool {
	if len(words) == 0 {
		return false
	}
	if text := r.Typed(words[0].span); words[0].kind >= wordNumber && (text[0] == '$' || text[len(text)-1] == '%') {
		return true
	}
	_, length := (&numerals{reader: r, words: words}).number()
	unit, _ := phrasebook().match(words[length:])
	return words[0].text == "negative" || length > 0 && (unit == "percent" || unit == "currency")
}

// isBeforePower tells "the first power" from "first, add 2".
func isBeforePower(words []word) bool { return len(words) > 1 && words[1].text == "power" }

// isFunctionKeyword reports whether a keyword names a function of one number.
func isFunctionKeyword(text string) bool {
	switch text {
	case "squareof", "cubeof", "reciprocal", "opposite":
		return true
	case "factorial", "negate", "round": // these have their own places in the grammar
		return false
	}
	op, ok := ast.Lookup(text)
	return ok && op.Arity() == 1
}

// unknown refuses a word that is not in the phrasebook, or not in its place.
func (r *reader) unknown(w word) {
	hint := asArithmetic
	if suffix := suggest.Suffix(r.Source, w.span); suffix != "" {
		hint = suffix
	} else if near := nearestWord(w.text); near != "" && near != w.text {
		hint = fmt.Sprintf("did you mean %q? If not, %s", near, asArithmetic)
	}
	r.refuse(w.span, "cannot read "+r.cite(w.span)+" as arithmetic", hint)
}

// nearestWord corrects a long word. Short ones are too near each other: median, mean.
func nearestWord(text string) string {
	if len(text) < 6 {
		return ""
	}
	guess := suggest.Misspelling{Of: text, Limit: min(len(text)/4, 2)}
	for _, known := range &cardinals {
		guess.Consider(known)
	}
	for known := range phrasebook().next {
		if known[0] == text[0] {
			guess.Consider(known)
		}
	}
	return guess.Best
}
