package grammar

import (
	"fmt"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/scan"
)

// isRemainder decides what the current % means after the operand at left:
// percent, unless another operand follows. It is then the remainder where it is
// written as programmers write one, and is refused anywhere else: 15%(80).
func (p *parser) isRemainder(left ast.Span) bool {
	switch p.peek(1) {
	case scan.Name:
		if p.isTimesSign(1) || p.isModWord(1) && !p.IsBound(p.nameAt(p.pos+1)) { // and not n % MOD
			return false
		}
	case scan.Percent:
		if p.touches(1) && p.startsOperand(2) {
			p.Fail(ast.CodeSyntax, p.span(0).Join(p.span(1)), "there is no operator %%", "write one % or mod for a remainder")
		}
	case scan.Currency:
		return false
	case scan.Plus:
		return p.signsDivisor()
	case scan.Minus:
		if p.signsDivisor() {
			return true
		}
		p.checkNegativeDivisor(left)
		return false
	}
	if !p.startsOperand(1) {
		return false
	}
	afterNumber := scan.IsNumber(p.peek(-1)) || p.peek(-1) == scan.Vulgar
	switch {
	case p.Python && p.text(0) == "%":
	case p.text(0) == `\%`, p.Spreadsheet, // these have \bmod and MOD
		p.touches(0) && !p.touches(1), // 15% price
		p.touches(0) && afterNumber && (!scan.IsNumber(p.peek(1)) || p.isIdleRemainder()),       // 15%(40+40), 15%80
		p.peek(1) == scan.OpenParen && scan.IsNumber(p.peek(2)) && p.peek(3) == scan.CloseParen: // 15 % (80)
		p.percentOrRemainder(left)
	}
	return true
}

// signsDivisor reports whether the sign after the current % is that of Python's n % -3, and not of 5% - 1.
func (p *parser) signsDivisor() bool {
	if p.touches(0) {
		return p.Python && p.touches(1) && !scan.IsNumber(p.peek(-1))
	}
	return p.Python && p.touches(2)
}

// isIdleRemainder reports whether the current %, between two numbers, would as a remainder just give the first.
func (p *parser) isIdleRemainder() bool {
	k := p.peek(-2)
	isPartOfMore := scan.Times <= k && k <= scan.Caret || k == scan.Minus && !scan.EndsOperand(p.peek(-3)) // 2^3%5, -1%5
	return !isPartOfMore && p.floatAt(-1) < p.floatAt(1)
}

// percentOrRemainder refuses the current %, which stands between left and another operand.
func (p *parser) percentOrRemainder(left ast.Span) {
	sign := p.take()
	right := p.nested(reach{}).Span
	a, b := p.Quote(left), p.Quote(right)
	p.Ambiguous(left.Join(right), fmt.Sprintf("%s%s * %s", a, p.Quote(sign), b), fmt.Sprintf("%s mod %s", a, b))
}

// checkNegativeDivisor refuses 10 % -3, which could also be 10% less 3.
func (p *parser) checkNegativeDivisor(left ast.Span) {
	spacedAsPercent := p.touches(0) && !p.touches(2) // 10% - 3
	if spacedAsPercent || p.peek(3) == scan.Percent || !p.startsOperand(2) || p.text(0) == `\%` {
		return
	}
	a, b := p.Quote(left), p.Quote(p.span(2))
	if !scan.IsNumber(p.peek(2)) {
		b = "…"
	}
	p.Ambiguous(left.Join(p.span(2)), fmt.Sprintf("mod(%s, -%s)", a, b), fmt.Sprintf("%s%% - %s", a, b))
}
