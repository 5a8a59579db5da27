package grammar

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
)

// number reads a literal. A scale or a percent sign is part of it, so that a
// plan has the one number 0.12 for 12%.
//
//	literal = number (vulgar | digits "/" digits | {scale} ["%"])
func (p *parser) number() operand {
	text, f := p.token.Value, form(0)
	if p.at(tokenTypedNumber) {
		if strings.Contains(text, ",") && !p.window.scanner.latex {
			f = formAmount
		}
		text = plainDigits(text)
	}
	span := p.take()
	value := p.parseNumber(text, span)
	f |= formOf(text)
	if k := p.token.Type; tokenPlus <= k && k <= tokenSlash || k == tokenCloseParen { // as most literals end
		return operand{id: p.program.AddNumber(value, span), span: span, form: f}
	}

	for last := int64(0); p.at(tokenName); {
		if text == "0" && p.touches() && isCross(p.token.Value[:1]) && !p.isBound(p.token.Value) {
			p.checkHexadecimal(span)
		}
		scale := scaleOf(strings.ToLower(spelling(p.token.Value)))
		if scale <= last || p.isBound(spelling(p.token.Value)) {
			break
		}
		p.checkFractionOf(span)
		span = span.Join(p.take())
		value, f, last = p.scaled(value, number.Int(scale), span), f&formAmount, scale
	}
	if p.at(tokenPercent) && !p.isRemainder(span) {
		p.checkFractionOf(span)
		return p.percentage(value, span.Join(p.take()))
	}

	x := p.literal(value, span)
	x.form = f
	if p.at(tokenVulgar) && x.is(formDigits) {
		return p.binary(ast.Add, x, p.vulgarFraction()) // 2½
	}
	if p.at(tokenNumber) && x.is(formDigits) && p.atProperFraction() && !p.isAttached(span) { // 2 1/2
		numerator := p.digits()
		p.take()
		return p.binary(ast.Add, x, p.binary(ast.Divide, numerator, p.digits()))
	}
	return x
}

// isAttached reports whether the number at span is a denominator, an exponent or a base.
func (p *parser) isAttached(span ast.Span) bool {
	return span.Start > 0 && strings.IndexByte("/^_", p.source[span.Start-1]) >= 0
}

func (p *parser) digits() operand {
	text := p.token.Value
	span := p.take()
	return p.literal(p.parseNumber(text, span), span)
}

// atProperFraction reports whether the rest of a mixed number comes next: one
// space, then a fraction below 1 that nothing after it could claim a part of.
func (p *parser) atProperFraction() bool {
	top, bottom, next := p.token, p.window.peek(2), p.window.peek(3)
	if p.peek(1) != tokenSlash || bottom.Type != tokenNumber || bottom.Pos.Offset != top.Pos.Offset+len(top.Value)+1 ||
		p.source[p.previous.End:top.Pos.Offset] != " " {
		return false
	}
	if next.Type == tokenCaret || next.Type == tokenSuperscript || next.Type == tokenBang ||
		next.Pos.Offset == int(spanOf(bottom).End) && (next.Type == tokenSlash || p.startsOperand(3)) {
		return false
	}
	numerator, _ := strconv.Atoi(top.Value)
	denominator, _ := strconv.Atoi(bottom.Value)
	return top.Value[0] != '0' && 0 < numerator && numerator < denominator && numerator < 100
}

func formOf(text string) form {
	if text == "1" || text == "1.0" || text == "1.00" {
		return formOne | formDigits
	}
	for i := range len(text) {
		if text[i]-'0' > 9 {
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
