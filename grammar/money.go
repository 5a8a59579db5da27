package grammar

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/calcc-dev/calcc/ast"
)

// noteCurrency refuses a second currency, for which there is no rate.
func (p *parser) noteCurrency(sign string, span ast.Span) {
	sign = strings.TrimPrefix(sign, `\`)
	if p.currency != "" && p.currency != sign {
		p.fail(ast.CodeAmbiguous, span, fmt.Sprintf("the amounts are in both %s and %s", p.currency, sign),
			"convert them to one currency, or leave the signs out")
	}
	p.currency = sign
}

// trailingCurrency consumes the sign in 5€, or the $ that closes LaTeX's $…$.
func (p *parser) trailingCurrency(x operand) ast.Span {
	span := spanOf(p.token)
	p.noteCurrency(p.token.Value, span)
	if isNumber(p.peek(1)) {
		p.unexpected()
	}
	// In $2+3$ * 4 the signs are brackets to LaTeX, and nothing to an accountant.
	spansOthers := 0 < p.dollar.End && p.dollar.End < x.span.Start &&
		strings.Trim(p.source[p.dollar.End:x.span.Start], " ") != ""
	if next := p.peek(1); p.token.Value == "$" && spansOthers && !endsStatement(next) &&
		next != tokenCurrency && next != tokenDot && next != tokenQuestion && next != tokenEquals {
		p.fail(ast.CodeAmbiguous, p.dollar.Join(span), "these $ signs could be currency or enclose a formula",
			"use ( ) to group, or leave the signs out")
	}
	p.dollar = ast.Span{}
	return p.take()
}

// priced checks x, which follows the currency sign at span.
func (p *parser) priced(sign ast.Span, x operand) operand {
	if p.isBracketedLiteral(x) {
		p.checkAccounting(sign.Join(x.span))
	}
	x.form |= p.amountForm(x)
	return x
}

func (p *parser) amountForm(x operand) form {
	if p.program.Nodes[x.id].Op == ast.Number {
		return formAmount
	}
	return 0
}

func (p *parser) isBracketedLiteral(x operand) bool {
	return p.program.Nodes[x.id].Op == ast.Number && p.source[x.span.Start] == '('
}

// checkAccounting refuses the amount in brackets at span, which has just been
// read: to an accountant (1,200) and $(450) are negative. Brackets that make a
// product, a base or an argument have another reason to be there.
func (p *parser) checkAccounting(span ast.Span) {
	before, _ := utf8.DecodeLastRuneInString(p.source[:span.Start])
	switch {
	case isDigit(before), strings.ContainsRune(")]}%^√∛∜", before), isLetter(before) && !isCross(string(before)):
	case p.at(tokenCaret), p.at(tokenSuperscript), opens(p.token.Type):
	case p.at(tokenComma), p.at(tokenCloseParen) && before == '(': // sqrt((1,024))
	default:
		p.accountingNegative(span)
	}
}

func (p *parser) accountingNegative(span ast.Span) {
	bare := strings.NewReplacer("(", "", ")", "").Replace(p.quote(span))
	p.fail(ast.CodeAmbiguous, span, p.quote(span)+" is negative in accounts, and positive elsewhere", "write -"+bare+" or "+bare)
}
