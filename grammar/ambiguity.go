package grammar

import (
	"fmt"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/ast"
)

// ambiguous refuses the text at span, and spells out two ways to read it.
func (p *parser) ambiguous(span ast.Span, first, second string) {
	p.fail(ast.CodeAmbiguous, span, fmt.Sprintf("%s can be read in two ways", p.quote(span)),
		fmt.Sprintf("write %s or %s", first, second))
}

func signOf(op ast.Op) string {
	switch op {
	case ast.Add:
		return "+"
	case ast.Subtract:
		return "-"
	case ast.Multiply:
		return "*"
	case ast.Divide:
		return "/"
	case ast.FloorDivide:
		return "//"
	case ast.Pow:
		return "^"
	}
	return " " + op.String() + " "
}

// ambiguousGrouping refuses a quotient, left, whose divisor may or may not
// run on into right.
func (p *parser) ambiguousGrouping(left, divisor operand, op ast.Op, right operand) {
	dividend := p.quote(ast.Span{Start: left.span.Start, End: divisor.span.Start})
	rest := signOf(op) + p.quote(right.span)
	p.ambiguous(left.span.Join(right.span),
		"("+p.quote(left.span)+")"+rest, dividend+"("+p.quote(divisor.span)+rest+")")
}

// checkLooseEnd refuses a factor that could belong inside the exponent, root or
// call before it: 2^3x, √2π, sin π/2.
func (p *parser) checkLooseEnd(last operand, operator kind, implied, touches bool, right operand) {
	switch {
	case last.is(formArgument):
	case last.is(formRadicand) && implied:
	case last.is(formExponent) && implied && touches && (operator == tokenName || operator == tokenPi):
	default:
		return
	}
	rest := p.quote(ast.Span{Start: last.span.End, End: right.span.End})
	if implied {
		rest = "*" + p.quote(right.span)
	}
	inner := p.lastOperandStart(last)
	head := strings.TrimSpace(p.quote(ast.Span{Start: last.span.Start, End: inner}))
	tail := p.quote(ast.Span{Start: inner, End: last.span.End})
	p.ambiguous(last.span.Join(right.span), head+"("+tail+")"+rest, head+"("+tail+rest+")")
}

// lastOperandStart finds where the exponent, radicand or argument that x ends in starts.
func (p *parser) lastOperandStart(x operand) int32 {
	start := x.span.Start
	for id := x.id; p.program.Nodes[id].Op != ast.Name; {
		args := p.program.Args(id)
		i := slices.IndexFunc(args, func(arg ast.ID) bool { return p.program.Nodes[arg].Span.End == x.span.End })
		if i < 0 {
			break
		}
		op := p.program.Nodes[id].Op
		id, start = args[i], p.program.Nodes[args[i]].Span.Start
		if op != ast.Neg && op != ast.Multiply {
			break
		}
	}
	return start
}

// checkFractionOf refuses 1/2 million and 3/4%, after the denominator: small
// fractions like these are read as one number by many.
func (p *parser) checkFractionOf(denominator ast.Span) {
	before, digit := p.source[:denominator.Start], p.text(denominator)
	rest, isDivisor := strings.CutSuffix(before, "/")
	if !isDivisor || len(digit) > 1 {
		return
	}
	if numerator := rest[len(strings.TrimRight(rest, "0123456789.,")):]; len(numerator) == 1 && "0" < numerator && numerator < digit {
		span := ast.Span{Start: denominator.Start - 2, End: spanOf(p.token).End}
		p.ambiguous(span, fmt.Sprintf("%s/%s * 1%s", numerator, digit, p.quote(ast.Span{Start: denominator.End, End: span.End})),
			numerator+"/("+p.quote(denominator.Join(spanOf(p.token)))+")")
	}
}

// checkCross refuses 2x1 where x1 is a name.
func (p *parser) checkCross(left operand) {
	const longest = 32 // or 1x1x1x… would take quadratic time
	s := p.scannerAt(p.token.Pos.Offset, longest)
	s.skipWhile(continuesName)
	if name := s.text[p.token.Pos.Offset:s.pos]; p.isBound(name) {
		a := p.quote(left.span)
		p.ambiguous(ast.Span{Start: left.span.Start, End: int32(s.pos)}, a+"*"+name, a+"*"+name[len(p.token.Value):])
	}
}

// checkHexadecimal refuses 0x10, after its zero.
func (p *parser) checkHexadecimal(zero ast.Span) {
	s := p.scannerAt(int(zero.End)+1, len(p.source))
	s.skipWhile(func(r rune) bool { return strings.ContainsRune("0123456789abcdefABCDEF", r) })
	if digits := p.source[zero.End+1 : s.pos]; digits != "" {
		span := ast.Span{Start: zero.Start, End: int32(s.pos)}
		p.fail(ast.CodeAmbiguous, span, p.quote(span)+" could be hexadecimal or a product",
			"write the number in decimal, or 0 * "+clip(digits))
	}
}

// checkMixedNumber refuses 2\frac{1}{4}, before its fraction. A fraction that
// is not of two plain numbers is a factor to every reader.
func (p *parser) checkMixedNumber(whole operand) {
	const longest = 256
	s := p.scannerAt(p.token.Pos.Offset+len(p.token.Value), longest)
	token := *p.token
	for digits, depth := 0, 0; digits < 2 || depth > 0; {
		switch s.scan(&token); {
		case token.Type == tokenOpenBrace:
			depth++
		case token.Type == tokenCloseBrace:
			depth--
		case isNumber(token.Type) && depth == 0:
			digits += len(token.Value)
		case isNumber(token.Type):
			digits++
		default:
			return
		}
	}
	fraction := ast.Span{Start: int32(p.token.Pos.Offset), End: int32(s.pos)}
	a, b := p.quote(whole.span), p.quote(fraction)
	p.ambiguous(whole.span.Join(fraction), "("+a+" + "+b+")", a+` \cdot `+b)
}
