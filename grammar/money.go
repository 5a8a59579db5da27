package grammar

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/scan"
	"github.com/calcc-dev/calcc/grammar/internal/syntax"
)

// leadingCurrency notes the current sign, which stands before an operand.
func (p *parser) leadingCurrency() {
	p.NoteCurrency(p.text(0), p.span(0))
	if p.text(0) == "$" {
		p.dollar = p.span(0)
	}
	p.checkPlaceholder()
	if p.peek(1) == scan.Minus {
		p.CheckAmount(p.text(0), p.span(2))
	}
	p.CheckAmount(p.text(0), p.span(1))
}

// checkPlaceholder refuses ${1}, which a template has left unfilled, unless the current $ opens LaTeX's $…$.
func (p *parser) checkPlaceholder() {
	if p.text(0) != "$" || p.text(1) != "{" || !p.touches(1) || p.peek(2) != scan.Number || p.text(3) != "}" {
		return
	}
	if _, after, closed := strings.Cut(p.Source[p.span(0).End:], "$"); !closed || strings.HasPrefix(after, "{") {
		span := p.span(0).Join(p.span(3))
		p.Fail(ast.CodeAmbiguous, span, p.Quote(span)+" could be an amount, or a placeholder that was never filled in",
			"put the value in its place, or write $"+p.Quote(p.span(2)))
	}
}

// trailingCurrency consumes the sign in 5€, or the $ that closes LaTeX's $…$.
func (p *parser) trailingCurrency(x syntax.Operand) syntax.Operand {
	sign := p.span(0)
	p.NoteCurrency(p.text(0), sign)
	p.CheckAmount(p.text(0), p.previous())
	if scan.IsNumber(p.peek(1)) {
		p.unexpected()
	}
	// In $2+3$ * 4 the signs are brackets to LaTeX, and nothing to an accountant.
	spansOthers := 0 < p.dollar.End && p.dollar.End < x.Span.Start &&
		strings.TrimLeft(p.Source[p.dollar.End:x.Span.Start], " ") != ""
	if next := p.peek(1); p.text(0) == "$" && spansOthers && next != scan.EOF && next != scan.Currency {
		p.Fail(ast.CodeAmbiguous, p.dollar.Join(sign), "these $ signs could be currency or enclose a formula",
			"use ( ) to group, or leave the signs out")
	}
	p.dollar = ast.Span{}
	x.Span = x.Span.Join(p.take())
	return p.asAmount(x)
}

// priced checks x, which follows the currency sign at span.
func (p *parser) priced(sign ast.Span, x syntax.Operand) syntax.Operand {
	if p.IsBracketedLiteral(x) {
		p.checkAccounting(sign.Join(x.Span))
	}
	return p.asAmount(x)
}

func (p *parser) asAmount(x syntax.Operand) syntax.Operand {
	if p.IsLiteral(x) {
		x.Form |= syntax.FormAmount
	}
	return x
}

// checkAccounting refuses the amount in brackets at span, which has just been
// read: to an accountant (1,200) and $(450) are negative. Brackets that make a
// product, a base or an argument have another reason to be there.
func (p *parser) checkAccounting(span ast.Span) {
	before, _ := utf8.DecodeLastRuneInString(p.Source[:span.Start])
	switch {
	case scan.IsDigit(before), strings.ContainsRune(")]}%^√∛∜", before), unicode.IsLetter(before) && !scan.IsCross(string(before)):
	case p.at(scan.Caret), p.at(scan.Superscript), scan.Opens(p.kind):
	case p.at(scan.Comma), p.at(scan.CloseParen) && before == '(': // sqrt((1,024))
	default:
		p.AccountingNegative(span)
	}
}
