package syntax

import (
	"fmt"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
)

// Percentage adds the one literal for value percent, so that a plan has 0.12 for 12%.
func (b *Builder) Percentage(value number.Value, span ast.Span) Operand {
	x := b.Literal(b.Hundredth(value, span), span)
	x.Form = FormPercent | FormRate
	return x
}

// Hundredth divides the literal at span by 100.
func (b *Builder) Hundredth(value number.Value, span ast.Span) number.Value {
	value, err := value.Div(number.Int(100))
	if err != nil {
		b.outOfRange(err, span)
	}
	return value
}

// PercentOf reads x as a number of percent.
func (b *Builder) PercentOf(x Operand, sign ast.Span) Operand {
	if x.Is(FormPercent) {
		b.Fail(ast.CodeSyntax, sign, "this is already a percentage", "write mod(a, b) for a remainder")
	}
	if b.IsBracketedLiteral(x) {
		b.AccountingNegative(x.Span.Join(sign))
	}
	x = b.Binary(ast.Divide, x, b.Whole(100, sign))
	x.Form = FormPercent | FormRate
	return x
}

// IsBracketedLiteral reports whether x is a lone number in round brackets.
func (b *Builder) IsBracketedLiteral(x Operand) bool {
	return b.IsLiteral(x) && b.Source[x.Span.Start] == '('
}

// AccountingNegative refuses the amount in brackets at span.
func (b *Builder) AccountingNegative(span ast.Span) {
	bare := strings.NewReplacer("(", "", ")", "").Replace(b.Quote(span))
	b.Fail(ast.CodeAmbiguous, span, b.Quote(span)+" is negative in accounts, and positive elsewhere", "write -"+bare+" or "+bare)
}

// AddOrSubtract refuses 250 + 12%, which is 280 on a desk calculator and 250.12
// in a spreadsheet. The two agree on 1 - 20%, and everyone on 4% + 3%.
func (b *Builder) AddOrSubtract(op ast.Op, left, right Operand) Operand {
	if right.Is(FormPercent) && !left.Is(FormRate|FormOne) {
		b.percentAfterAmount(op, left, right)
	}
	if b.currency != "" { // what is added to an amount is one too: €250 + 1.500
		b.CheckAmount(b.currency, left.Span)
		b.CheckAmount(b.currency, right.Span)
	}
	sum := b.Binary(op, left, right)
	sum.Form = left.Form & right.Form & (FormPercent | FormRate)
	return sum
}

func (b *Builder) percentAfterAmount(op ast.Op, left, right Operand) {
	amount, sign, rate := b.Spell(left.Span), SignOf(op), b.Quote(right.Span)
	base, decimal := amount, "1 * "+rate
	if node := b.Nodes[left.ID]; node.Kind == ast.OperationExpr && node.Span == left.Span && len(b.Children(left.ID)) > 1 {
		base = "(" + amount + ")"
	}
	if b.IsLiteral(right) {
		decimal, _ = b.Number(right.ID).Decimal()
	}
	b.Ambiguous(left.Span.Join(right.Span),
		fmt.Sprintf("%s * (1 %s %s)", base, sign, rate), fmt.Sprintf("%s %s %s", amount, sign, ast.Clip(decimal)))
}

// MultiplyOrDivide remembers that a share of a percentage is still a rate.
func (b *Builder) MultiplyOrDivide(op ast.Op, left, right Operand) Operand {
	product := b.Binary(op, left, right)
	if op == ast.Divide && !right.Is(FormRate) {
		product.Form = left.Form & FormRate
	}
	return product
}
