package grammar

import (
	"fmt"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/scan"
	"github.com/calcc-dev/calcc/grammar/internal/syntax"
)

// The climber's operands, with the operators that follow them.

// postfix = primary {suffix | "!" | "%" | "°" | superscript | scale | currency}
//
// The primary x has been read, and maybeLists stood at lists before it.
func (p *parser) postfix(x syntax.Operand, lists int, r reach) syntax.Operand {
	for inDegrees, picks := false, 0; ; {
		switch p.kind {
		case scan.Bang:
			p.checkReach(r)
			x = p.factorial(x)
		case scan.Percent:
			if p.Nodes[x.ID].Kind == ast.TextLit && p.Python {
				p.lacks(x.Span.Join(p.span(0)), "formatting with %, and builds no text", noTextBuilding)
			}
			if p.isRemainder(x.Span) {
				return x
			}
			p.checkReach(r)
			p.checkOneUnit(inDegrees)
			x = p.PercentOf(x, p.take())
		case scan.Degree:
			p.checkReach(r)
			p.checkOneUnit(inDegrees || x.Is(syntax.FormPercent))
			p.checkDegreesOfCall(x)
			x, inDegrees = p.InDegrees(x, p.take()), true
		case scan.Superscript:
			p.checkReach(r)
			x = p.Binary(ast.Pow, x, p.superscript())
		case scan.Currency:
			x = p.trailingCurrency(x)
		case scan.Name:
			if p.IsLiteral(x) && p.peek(-1) != scan.CloseParen || !p.atScale() {
				return x
			}
			p.checkReach(r)
			x = p.Binary(ast.Multiply, x, p.Whole(p.scale(), p.take()))
		case scan.OpenSquare, scan.Dot:
			isProduct := p.at(scan.OpenSquare) && !p.Python && p.maybeLists == lists && !p.atPlainIndex() // r[1 + r]
			if isProduct || !p.atSuffix() {
				return x
			}
			x, picks = p.withSuffix(x, picks), picks+1
		default:
			return x
		}
	}
}

func (p *parser) factorial(x syntax.Operand) syntax.Operand {
	if p.peek(1) == scan.Bang {
		n := p.Quote(x.Span)
		p.Fail(ast.CodeAmbiguous, x.Span.Join(p.span(1)),
			fmt.Sprintf("%s!! could be a double factorial or the factorial of %[1]s!", n),
			fmt.Sprintf("write (%s!)! for the second, or multiply out the first", n))
	}
	return p.Apply(ast.Factorial, p.take(), x)
}

func (p *parser) superscript() syntax.Operand {
	exponent := p.raised(p.take())
	if p.at(scan.Caret) || p.at(scan.Superscript) || p.at(scan.Dot) && p.peek(1) == scan.Superscript ||
		p.at(scan.Slash) && p.peek(1) == scan.Superscript ||
		p.at(scan.Radical) && p.touches(0) && p.text(-1) != "²" && scan.IsNumber(p.peek(-2)) { // 2³√8 may be twice a cube root
		p.Fail(ast.CodeAmbiguous, exponent.Span.Join(p.span(0)), "it is unclear where this exponent ends",
			"write the exponent after ^, in brackets")
	}
	return exponent
}

// raised reads the run of superscript characters at span.
func (p *parser) raised(span ast.Span) syntax.Operand {
	text := strings.Map(scan.Lowered, p.Typed(span))
	digits := strings.TrimLeft(text, "+-")
	if digits == "" || len(text)-len(digits) > 1 || strings.ContainsAny(digits, "+-") {
		p.Fail(ast.CodeSyntax, span, "a raised exponent must be a whole number", "write the exponent after ^, in brackets")
	}
	exponent := p.Literal(p.ParseNumber(digits, span), span)
	if text[0] == '-' {
		return p.Negate(span, exponent)
	}
	return exponent
}

// primary reads a literal, a name, a root or round brackets, and hands anything else to participle.
func (p *parser) primary(r reach) syntax.Operand {
	switch p.kind {
	case scan.Number, scan.TypedNumber:
		return p.number(r)
	case scan.OpenParen:
		if !p.tokens[p.pos].holdsItems {
			return p.group()
		}
	case scan.Name:
		if !p.atKeyword("lambda") && !p.startsCall() {
			return p.name()
		}
	case scan.OpenBrace:
		p.checkNotSet()
	case scan.Vulgar:
		return p.vulgarFraction()
	case scan.Text:
		return p.quotedText()
	case scan.Pi:
		return p.Constant(ast.Pi, p.take())
	case scan.Radical:
		return p.radical()
	default:
		if !p.startsOperand(0) {
			p.missingOperand()
		}
	}
	x, at := handOver(p, p.operandGrammar())
	return x.Primary.build(p, at)
}

// group = "(" expression ")"
func (p *parser) group() syntax.Operand {
	open := p.take()
	p.descend() // as nestedExpression does, in one call fewer
	x := p.climb(conditional)
	p.depth--
	if !p.at(scan.CloseParen) {
		p.unclosed(open)
	}
	span := open.Join(p.take())
	if x.Is(syntax.FormAmount) {
		p.checkAccounting(span)
	}
	return grouped(x, span)
}

// grouped returns x as it is seen from outside the brackets at span.
func grouped(x syntax.Operand, span ast.Span) syntax.Operand {
	return syntax.Operand{ID: x.ID, Span: span, Form: x.Form & syntax.FormMeaning}
}

// radical = ("√" | "∛" | "∜") (brackets | signed)
func (p *parser) radical() syntax.Operand {
	degree := int64(2)
	switch p.text(0) {
	case "∛":
		degree = 3
	case "∜":
		degree = 4
	}
	r := p.reachFrom(afterRadical, p.span(0).Start)
	if !p.touches(1) {
		r.side = afterRootName
	}
	sign := p.take()
	if scan.Opens(p.kind) {
		return p.Root(p.primary(reach{}), degree, sign)
	}
	radicand := p.nested(r)
	p.checkReach(p.radicandReach(r, radicand))
	return p.Root(radicand, degree, sign)
}
