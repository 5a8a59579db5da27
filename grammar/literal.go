package grammar

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/grammar/internal/scan"
	"github.com/calcc-dev/calcc/grammar/internal/syntax"
)

// number reads a literal. A scale or a percent sign is part of it, so that a
// plan has the one number 0.12 for 12%.
//
//	literal = number (repetend | vulgar | digits "/" digits | {scale} ["%"])
func (p *parser) number(r reach) syntax.Operand {
	span := p.tokens[p.pos].span
	text, form := p.Typed(span), syntax.Form(0)
	if p.at(scan.TypedNumber) {
		if strings.Contains(text, ",") && !p.scanner.Latex {
			form = syntax.FormAmount | syntax.FormCommas
		}
		text = scan.PlainDigits(text)
	}
	form |= syntax.FormOf(text)
	if next := p.peek(1); (next == scan.Minus || next == scan.Slash) && form&syntax.FormDigits != 0 && p.isTight(1) {
		p.checkDate()
	}
	p.seek(p.pos + 1)
	value := p.ParseNumber(text, span)
	if endsFactor.has(p.kind) {
		return syntax.Operand{ID: p.AddNumber(value, span), Span: span, Form: form}
	}

	p.checkLookalikeNumber(text, span)
	if p.at(scan.Repetend) {
		return p.repeating(text, span)
	}
	for last := int64(0); p.at(scan.Name) && p.scale() > last; {
		p.checkReach(p.scaleReach(r))
		last = p.scale()
		span = span.Join(p.take())
		value, form = p.Scaled(value, number.Int(last), span), form&syntax.FormAmount
	}
	if p.at(scan.Percent) && !p.isRemainder(span) {
		p.checkReach(r)
		return p.Percentage(value, span.Join(p.take()))
	}
	x := p.Literal(value, span)
	if x.Form = form; x.Is(syntax.FormDigits) {
		return p.mixedNumber(x, r)
	}
	return x
}

// floatAt returns roughly the number n tokens on, or 0 if that is no number.
func (p *parser) floatAt(n int) float64 {
	x, _ := strconv.ParseFloat(scan.PlainDigits(p.text(n)), 64)
	return x
}

// digits reads a number that nothing can be part of.
func (p *parser) digits() syntax.Operand {
	span := p.take()
	return p.Literal(p.ParseNumber(p.Typed(span), span), span)
}

// scale returns what the current name multiplies by, if it is a word such as "million", or 0.
func (p *parser) scale() int64 {
	name := p.nameAt(p.pos)
	if scale := scan.ScaleOf(name); scale != 0 && !p.IsBound(name) {
		return scale
	}
	return 0
}

// atScale reports whether the current name is a scale, after a number or a bracket that could take one.
func (p *parser) atScale() bool {
	before := p.peek(-1)
	return (scan.IsNumber(before) || before == scan.Vulgar || before == scan.CloseParen) && p.scale() != 0
}

// mixedNumber adds to a whole number any fraction that comes next: 2½, 2 1/2.
func (p *parser) mixedNumber(whole syntax.Operand, r reach) syntax.Operand {
	mayBeSpaced := safe[r.side]&fractionalPart != 0
	switch {
	case p.at(scan.Vulgar) && (p.touches(0) || mayBeSpaced):
		return p.Binary(ast.Add, whole, p.vulgarFraction())
	case p.at(scan.Number) && mayBeSpaced && p.atProperFraction():
		numerator := p.digits()
		p.take()
		return p.Binary(ast.Add, whole, p.Binary(ast.Divide, numerator, p.digits()))
	}
	return whole
}

// atProperFraction reports whether the rest of a mixed number comes next: one
// space, then a fraction below 1 that nothing after it could claim a part of.
func (p *parser) atProperFraction() bool {
	if p.peek(1) != scan.Slash || p.peek(2) != scan.Number || !p.isTight(1) || p.Source[p.previous().End:p.span(0).Start] != " " {
		return false
	}
	if next := p.peek(3); next == scan.Caret || next == scan.Superscript || next == scan.Bang ||
		p.touches(3) && (next == scan.Slash || p.startsOperand(3)) {
		return false
	}
	numerator, _ := strconv.Atoi(p.text(0))
	denominator, _ := strconv.Atoi(p.text(2))
	return p.text(0)[0] != '0' && 0 < numerator && numerator < denominator && numerator < 100
}

func (p *parser) vulgarFraction() syntax.Operand {
	glyph, _ := utf8.DecodeRuneInString(p.text(0))
	numerator, denominator, _ := scan.VulgarParts(glyph)
	span := p.take()
	return p.Binary(ast.Divide, p.Whole(numerator, span), p.Whole(denominator, span))
}

// repeating reads the end of a decimal whose start has the given digits: 0.1\overline{6} is 0.1 + 6/90.
func (p *parser) repeating(digits string, start ast.Span) syntax.Operand {
	_, places, hasPoint := strings.Cut(digits, ".")
	if !hasPoint || !p.touches(0) || places != "" && syntax.FormOf(places) == 0 {
		p.unexpected()
	}
	_, braced, _ := strings.Cut(p.text(0), "{")
	repetend, span := scan.PlainDigits(braced), p.take()
	nines := strings.Repeat("9", len(repetend)) + strings.Repeat("0", len(places))
	tail := p.Binary(ast.Divide, p.Literal(p.ParseNumber(repetend, span), span), p.Literal(p.ParseNumber(nines, span), span))
	if strings.Trim(digits, "0.") == "" {
		return p.Spanning(tail, start)
	}
	return p.Binary(ast.Add, p.Literal(p.ParseNumber(digits, start), start), tail)
}
