package grammar

import (
	"fmt"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
)

// isRemainder decides what the current % means after the operand at left: the
// remainder before another operand, and otherwise percent.
func (p *parser) isRemainder(left ast.Span) bool {
	switch p.peek(1) {
	case tokenName:
		return !p.isTimesSign(1) && !p.isModWord(1)
	case tokenCurrency:
		return false
	case tokenMinus:
		minus, right := spanOf(p.window.peek(1)), spanOf(p.window.peek(2))
		spacedAsPercent := p.touches() && minus.End < right.Start // 10% - 3
		if !spacedAsPercent && p.peek(3) != tokenPercent && p.startsOperand(2) {
			a, b := p.quote(left), p.quote(right)
			if !isNumber(p.peek(2)) {
				b = "…"
			}
			p.ambiguous(left.Join(right), fmt.Sprintf("mod(%s, -%s)", a, b), fmt.Sprintf("%s%% - %s", a, b))
		}
		return false
	}
	return p.startsOperand(1)
}

// percentage adds the literal for value percent.
func (p *parser) percentage(value number.Value, span ast.Span) operand {
	x := p.literal(p.hundredth(value, span), span)
	x.form = formPercent | formRate
	return x
}

func (p *parser) hundredth(value number.Value, span ast.Span) number.Value {
	value, err := value.Div(number.Int(100))
	if err != nil {
		p.outOfRange(err, span)
	}
	return value
}

// percentOf reads x as a number of percent.
func (p *parser) percentOf(x operand, sign ast.Span) operand {
	if x.is(formPercent) {
		p.fail(ast.CodeSyntax, sign, "this is already a percentage", "write mod(a, b) for a remainder")
	}
	if p.isBracketedLiteral(x) {
		p.accountingNegative(x.span.Join(sign))
	}
	x = p.binary(ast.Divide, x, p.whole(100, sign))
	x.form = formPercent | formRate
	return x
}

// addOrSubtract refuses 250 + 12%, which is 280 on a desk calculator and 250.12
// in a spreadsheet. The two agree on 1 - 20%, and everyone on 4% + 3%.
func (p *parser) addOrSubtract(op ast.Op, left, right operand) operand {
	if right.is(formPercent) && !left.is(formRate|formOne) {
		a, sign, b := p.quote(left.span), signOf(op), p.quote(right.span)
		base, decimal := a, "1 * "+b
		switch {
		case left.span.Join(right.span) == left.span: // a follow-up, as in "add 10%"
			a, base = "that", "that"
		case p.program.Nodes[left.id].Span == left.span && len(p.program.Args(left.id)) > 1:
			base = "(" + a + ")"
		}
		if p.program.Nodes[right.id].Op == ast.Number {
			decimal, _ = p.program.Number(right.id).Decimal()
		}
		p.ambiguous(left.span.Join(right.span),
			fmt.Sprintf("%s * (1 %s %s)", base, sign, b), fmt.Sprintf("%s %s %s", a, sign, clip(decimal)))
	}
	sum := p.binary(op, left, right)
	sum.form = left.form & right.form & (formPercent | formRate)
	return sum
}

// multiplyOrDivide remembers that a share of a percentage is still a rate.
func (p *parser) multiplyOrDivide(op ast.Op, left, right operand) operand {
	product := p.binary(op, left, right)
	if op == ast.Divide && !right.is(formRate) {
		product.form = left.form & formRate
	}
	return product
}
