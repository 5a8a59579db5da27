package grammar

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/scan"
	"github.com/calcc-dev/calcc/grammar/internal/syntax"
)

// Some text is well-formed arithmetic, and was probably meant as something else:
// a date, a repeating decimal, a number in another notation. It is refused.

// checkDate refuses a date that starts at the current number, which a tight - or / follows.
func (p *parser) checkDate() {
	separator := p.peek(1)
	if p.peek(2) != scan.Number || p.peek(-1) == separator && p.isTight(-1) {
		return
	}
	parts, span := []string{p.text(0), p.text(2)}, p.span(0).Join(p.span(2))
	if p.peek(3) == separator && p.isTight(3) && p.peek(4) == scan.Number {
		parts, span = append(parts, p.text(4)), span.Join(p.span(4))
	}
	switch dateLikeness(parts, separator == scan.Slash) {
	case notDate:
		return
	case couldBeDate: // 2000/10/5 is a sum, until another like it is taken away
		first := p.weakDate
		if p.weakDate = span; first.End == 0 || p.peek(-1) != scan.Minus || p.span(-2).End != first.End {
			return
		}
	}
	sign := p.text(1)
	for i, part := range parts {
		parts[i] = strings.TrimPrefix(part, "0")
	}
	p.Fail(ast.CodeAmbiguous, span, p.Quote(span)+" looks like a date",
		"calcc does not count days; if this is arithmetic, write "+strings.Join(parts, " "+sign+" "))
}

type likeness uint8

const (
	notDate likeness = iota
	couldBeDate
	isDate
)

// dateLikeness judges two or three numbers that one separator joins.
func dateLikeness(parts []string, isSlash bool) likeness {
	var small [3]int // the parts that could be a day, a month or a short year
	count, year, padded := 0, 0, false
	for i, part := range parts {
		n, err := strconv.Atoi(part)
		switch {
		case err != nil:
			return notDate
		case len(part) <= 2:
			small[count], count, padded = n, count+1, padded || len(part) == 2 && n < 10
		case len(part) == 4 && 1000 <= n && n <= 2100 && year == 0 && (i == 0 || i == len(parts)-1):
			year = n
		default:
			return notDate
		}
	}
	dayAndMonth := func(a, b int) bool { return min(a, b) >= 1 && min(a, b) <= 12 && max(a, b) <= 31 }
	switch {
	case count == 1 && !dayAndMonth(small[0], 31), count == 2 && !dayAndMonth(small[0], small[1]),
		count == 3 && !dayAndMonth(small[0], small[1]) && !dayAndMonth(small[1], small[2]):
		return notDate
	case year != 0 && year < 1900 && !padded:
		return notDate
	case padded, len(parts) == 3 && year != 0 && (year%50 != 0 || len(parts[2]) == 4):
		return isDate
	case count == 3 && isSlash && len(parts[2]) == 2 && small[0]%small[1] != 0: // 12/25/24, but not 24/12/10
		return isDate
	case len(parts) == 3 && (year != 0 || len(parts[2]) == 2):
		return couldBeDate
	}
	return notDate
}

// checkLookalikeNumber refuses what could be the rest of the number at span, which has just been read.
func (p *parser) checkLookalikeNumber(digits string, span ast.Span) {
	switch {
	case scan.Opens(p.kind):
		p.checkRepeating(digits, span)
		if strings.HasSuffix(digits, ".") { // 2. (5 + 3)
			p.Fail(ast.CodeAmbiguous, span, p.Quote(span)+" could be a factor, or the number of an exercise", "write * after it, or leave it out")
		}
	case !p.at(scan.Name) || p.IsBound(p.nameAt(p.pos)):
	case digits == "0" && p.touches(0) && scan.IsCross(p.text(0)[:1]):
		p.checkHexadecimal(span)
	case p.text(0) == "e" && (p.peek(1) == scan.Minus || p.peek(1) == scan.Plus) && p.peek(2) == scan.Number &&
		(p.touches(1) || p.touches(2)) && syntax.FormOf(p.text(2)) != 0: // 1.5 e-3
		n, sign, exponent := p.Quote(span), p.text(1), p.Quote(p.span(2))
		p.Ambiguous(span.Join(p.span(2)), n+"e"+sign+exponent, n+"*e "+sign+" "+exponent)
	}
}

// checkRepeating refuses 0.1(6), which is also how a repeating decimal and a measurement's error are written.
func (p *parser) checkRepeating(digits string, span ast.Span) {
	if !strings.Contains(digits, ".") || p.peek(1) != scan.Number || p.peek(2) != scan.CloseParen ||
		!p.isTight(0) || !p.touches(2) || syntax.FormOf(p.text(1)) == 0 || p.text(0) == "" {
		return
	}
	next := p.peek(3)
	if !strings.HasSuffix(digits, ".") && (p.peek(-2) == scan.Currency || next == scan.OpenParen || next == scan.Caret || next == scan.Superscript) {
		return // $2.50(4) and 0.5(3)(4) are products
	}
	n, repetend := p.Quote(span), p.Quote(p.span(1))
	whole := span.Join(p.span(2))
	p.Fail(ast.CodeAmbiguous, whole, p.Quote(whole)+" could be a product or a repeating decimal",
		fmt.Sprintf(`write %s*%s or %s\overline{%[2]s}`, strings.TrimSuffix(n, "."), repetend, n))
}

// checkOneUnit refuses the current % or °, if its operand has one already.
func (p *parser) checkOneUnit(hasUnit bool) {
	if sign := p.span(0); hasUnit {
		p.Fail(ast.CodeSyntax, sign, "this is already a percentage or an angle", "remove the "+p.Quote(sign))
	}
}

// checkDegreesOfCall refuses the current degree sign in sin(30)°.
func (p *parser) checkDegreesOfCall(x syntax.Operand) {
	if node := p.Nodes[x.ID]; node.Kind == ast.CallExpr && node.Span == x.Span {
		p.Fail(ast.CodeAmbiguous, x.Span.Join(p.span(0)), "these degrees could be those of the argument or of the result",
			"put the sign inside the brackets, as in sin(30°), or convert the result, as in degrees(asin(0.5))")
	}
}

// checkHexadecimal refuses 0x10, after its zero.
func (p *parser) checkHexadecimal(zero ast.Span) {
	rest := p.Source[zero.End+1:]
	if digits := rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789abcdefABCDEF"))]; digits != "" {
		span := ast.Span{Start: zero.Start, End: zero.End + 1 + int32(len(digits))}
		p.Fail(ast.CodeAmbiguous, span, p.Quote(span)+" could be hexadecimal or a product",
			"write the number in decimal, or 0 * "+ast.Clip(digits))
	}
}

// checkLookalikeProduct refuses a product that the current token would make of the factor before it.
func (p *parser) checkLookalikeProduct(last syntax.Operand, isImplied bool) {
	switch {
	case p.at(scan.Frac) && last.Is(syntax.FormDigits):
		p.checkMixedNumber(last)
	case p.at(scan.Name) && !isImplied:
		p.checkCross(last)
		p.checkFlattenedPower(last)
	case p.at(scan.Times):
		p.checkFlattenedPower(last)
	}
}

// checkFlattenedPower refuses 6.6 × 10-34, which is what copying leaves of a raised exponent.
func (p *parser) checkFlattenedPower(last syntax.Operand) {
	if p.peek(2) != scan.Minus || p.text(1) != "10" || !p.isTight(2) || p.peek(3) != scan.Number || syntax.FormOf(p.text(3)) == 0 ||
		p.text(0) == "*" || !p.IsLiteral(last) || last.Is(syntax.FormDigits) && p.isTight(0) {
		return
	}
	tens, exponent := p.Quote(last.Span.Join(p.span(1))), p.Quote(p.span(3))
	p.Ambiguous(last.Span.Join(p.span(3)), tens+"^-"+exponent, tens+" - "+exponent)
}

// checkCross refuses 2x1 where x1 is a name.
func (p *parser) checkCross(left syntax.Operand) {
	const longest = 32 // or 1x1x1x… would take quadratic time
	start := p.span(0).Start
	rest := p.Source[start:min(len(p.Source), int(start)+longest)]
	if name := rest[:len(rest)-len(strings.TrimLeftFunc(rest, scan.ContinuesName))]; p.IsBound(name) && len(name) > len(p.text(0)) {
		a := p.Quote(left.Span)
		p.Ambiguous(ast.Span{Start: left.Span.Start, End: start + int32(len(name))}, a+"*"+name, a+"*"+name[len(p.text(0)):])
	}
}

// checkMixedNumber refuses 2\frac{1}{4}, before its fraction. A fraction that
// is not of two plain numbers is a factor to every reader.
func (p *parser) checkMixedNumber(whole syntax.Operand) {
	n := 0
	for digits, depth := 0, 0; digits < 2 || depth > 0; {
		switch n++; {
		case p.peek(n) == scan.OpenBrace:
			depth++
		case p.peek(n) == scan.CloseBrace:
			depth--
		case scan.IsNumber(p.peek(n)) && depth == 0:
			digits += len(p.text(n))
		case scan.IsNumber(p.peek(n)):
			digits++
		default:
			return
		}
	}
	fraction := p.span(0).Join(p.span(n))
	a, b := p.Quote(whole.Span), p.Quote(fraction)
	p.Ambiguous(whole.Span.Join(fraction), "("+a+" + "+b+")", a+` \cdot `+b)
}
