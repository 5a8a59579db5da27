package grammar

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
)

// number reads a literal. A scale or a percent sign is part of it, so that a
// plan has the one number 0.12 for 12%.
//
//	literal = number (vulgar | {scale} ["%"])
func (p *parser) number() operand {
	text := p.token.Value
	if p.at(tokenTypedNumber) {
		text = plainDigits(text)
	}
	span := p.take()
	value, f := p.parseNumber(text, span), formOf(text)

	for last := int64(0); p.at(tokenName); {
		if text == "0" && p.touches() && isCross(p.token.Value[:1]) && !p.isBound(p.token.Value) {
			p.checkHexadecimal(span)
		}
		scale := scaleOf(strings.ToLower(spelling(p.token.Value)))
		if scale <= last || p.isBound(spelling(p.token.Value)) {
			break
		}
		span = span.Join(p.take())
		value, f, last = p.scaled(value, number.Int(scale), span), 0, scale
	}
	if p.at(tokenPercent) && !p.isRemainder(span) {
		return p.percentage(value, span.Join(p.take()))
	}

	x := p.literal(value, span)
	x.form = f
	if p.at(tokenVulgar) && x.is(formDigits) {
		return p.binary(ast.Add, x, p.vulgarFraction()) // 2½
	}
	return x
}

func formOf(text string) form {
	if text == "1" || text == "1.0" || text == "1.00" {
		return formOne | formDigits
	}
	for i := range len(text) {
		if !isDigit(rune(text[i])) {
			return 0
		}
	}
	return formDigits
}

// scaleOf returns what a word such as "million" multiplies by, or 0.
func scaleOf(word string) int64 {
	switch word {
	case "dozen":
		return 12
	case "hundred":
		return 100
	case "thousand":
		return 1e3
	case "million":
		return 1e6
	case "billion":
		return 1e9
	case "trillion":
		return 1e12
	case "quadrillion":
		return 1e15
	}
	return 0
}

func (p *parser) parseNumber(text string, span ast.Span) number.Value {
	value, err := number.Parse(text)
	if err != nil {
		p.outOfRange(err, span)
	}
	return value
}

// scaled multiplies the literal at span by its scale.
func (p *parser) scaled(value, scale number.Value, span ast.Span) number.Value {
	value, err := value.Mul(scale)
	if err != nil {
		p.outOfRange(err, span)
	}
	return value
}

func (p *parser) outOfRange(err error, span ast.Span) {
	p.fail(ast.CodeLimit, span, fmt.Sprintf("%s is out of range: %v", p.quote(span), err), "use a number nearer to 1 in size")
}

func (p *parser) vulgarFraction() operand {
	glyph, _ := utf8.DecodeRuneInString(p.token.Value)
	numerator, denominator, _ := vulgar(glyph)
	span := p.take()
	return p.binary(ast.Divide, p.whole(numerator, span), p.whole(denominator, span))
}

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
