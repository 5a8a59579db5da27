package grammar

import (
	"fmt"
	"strings"

	"github.com/calcc-dev/calcc/ast"
)

// expression = product {("+" | "-") product}
func (p *parser) expression() operand {
	left := p.product()
	for {
		op := ast.Add
		if p.at(tokenMinus) {
			op = ast.Subtract
		} else if !p.at(tokenPlus) {
			return left
		}
		p.take()
		left = p.addOrSubtract(op, left, p.product())
	}
}

// product = signed {["*" | "x" | "/" | "//" | "%" | "mod"] signed}
func (p *parser) product() operand {
	left := p.signed()
	if k := p.token.Type; k == tokenPlus || k == tokenMinus || k == tokenCloseParen {
		return left
	}
	last, lastOp, afterObelus := left, ast.Multiply, false
	for {
		operator, touches := p.token.Type, p.touches()
		op, implied, ok := p.productOperator(last)
		if !ok {
			return left
		}
		loose := last.is(formLoose) && !p.startsFunction()
		right := p.signed()
		switch {
		case implied && lastOp != ast.Multiply, // 12/3(1+1)
			afterObelus && operator == tokenSlash && touches: // 6 ÷ 1/2
			p.ambiguousGrouping(left, last, op, right)
		case loose:
			p.checkLooseEnd(last, operator, implied, touches, right)
		}
		left = p.multiplyOrDivide(op, left, right)
		if implied {
			left.form |= formImplied
		}
		last, lastOp, afterObelus = right, op, operator == tokenObelus
	}
}

// productOperator consumes what joins last to another factor, if there is one.
func (p *parser) productOperator(last operand) (op ast.Op, implied, ok bool) {
	switch p.token.Type {
	case tokenPlus, tokenMinus, tokenCloseParen, tokenEOF:
		return 0, false, false
	case tokenTimes:
		op = ast.Multiply
	case tokenSlash, tokenObelus:
		op = ast.Divide
	case tokenFloorSlash:
		op = ast.FloorDivide
	case tokenPercent, tokenMod:
		op = ast.Mod
	case tokenName:
		switch {
		case p.isModWord(0):
			op = ast.Mod
		case p.isTimesSign(0):
			p.checkCross(last)
			op = ast.Multiply
		default:
			return ast.Multiply, true, true
		}
	case tokenNumber, tokenTypedNumber:
		// (2+3)4 and 3!2! are products, but 2 3 is a mistake.
		return ast.Multiply, true, p.touches() && strings.ContainsAny(p.source[p.previous.End-1:p.previous.End], ")]}!")
	case tokenCurrency, tokenVulgar:
		return 0, false, false
	default:
		if p.at(tokenFrac) && last.is(formDigits) {
			p.checkMixedNumber(last)
		}
		return ast.Multiply, true, p.startsOperand(0)
	}
	p.take()
	return op, false, true
}

// startsOperand reports whether an operand, other than one with a sign, starts n tokens on.
func (p *parser) startsOperand(n int) bool {
	switch k := p.peek(n); k {
	case tokenNumber, tokenTypedNumber, tokenVulgar, tokenName, tokenPi, tokenRadical, tokenSqrt, tokenFrac, tokenBinom:
		return true
	case tokenCurrency:
		return isNumber(p.peek(n+1)) || opens(p.peek(n+1))
	case tokenBar:
		return !p.inBars
	default:
		return opens(k)
	}
}

// isTimesSign reports whether the name n tokens on is an unbound x with an operand after it.
func (p *parser) isTimesSign(n int) bool {
	name := p.window.peek(n).Value
	return isCross(name) && !p.isBound(spelling(name)) && p.startsOperand(n+1)
}

func (p *parser) isModWord(n int) bool {
	return strings.EqualFold(spelling(p.window.peek(n).Value), "mod")
}

// signed = ("+" | "-" | currency) signed | postfix ["^" signed]
func (p *parser) signed() operand {
	if k := p.token.Type; p.pending == nil && (k == tokenMinus || k == tokenPlus || k == tokenCurrency) {
		return p.prefixed()
	}
	base := p.postfix()
	if !p.accept(tokenCaret) {
		return base
	}
	bracketed := opens(p.token.Type)
	exponent := p.nested()
	power := p.binary(ast.Pow, base, exponent)
	if !bracketed {
		power.form = formExponent | exponent.form&formLoose
	}
	return power
}

// nested reads a signed operand, one level down.
func (p *parser) nested() operand {
	p.descend()
	x := p.signed()
	p.depth--
	return x
}

func (p *parser) prefixed() operand {
	k := p.token.Type
	if k == tokenCurrency {
		p.noteCurrency(p.token.Value, spanOf(p.token))
		if p.token.Value == "$" {
			p.dollar = spanOf(p.token)
		}
	}
	span := p.take()
	x := p.nested()
	if k == tokenMinus {
		return p.negate(span, x)
	}
	if k == tokenCurrency {
		x = p.priced(span, x)
	}
	x.span = span.Join(x.span)
	return x
}

func (p *parser) negate(sign ast.Span, x operand) operand {
	negated := p.apply(ast.Neg, sign, x)
	negated.form = x.form &^ (formOne | formAmount)
	return negated
}

// postfix = primary {"!" | "%" | "°" | superscript | currency}
func (p *parser) postfix() operand {
	x := p.primary()
	for {
		switch p.token.Type {
		case tokenBang:
			if p.peek(1) == tokenBang {
				n := p.quote(x.span)
				p.fail(ast.CodeAmbiguous, x.span.Join(spanOf(p.window.peek(1))),
					fmt.Sprintf("%s!! could be a double factorial or the factorial of %[1]s!", n),
					fmt.Sprintf("write (%s!)! for the second, or multiply out the first", n))
			}
			x = p.apply(ast.Factorial, p.take(), x)
		case tokenPercent:
			if p.isRemainder(x.span) {
				return x
			}
			x = p.percentOf(x, p.take())
		case tokenDegree:
			x = p.radians(x, p.take())
		case tokenSuperscript:
			x = p.binary(ast.Pow, x, p.superscript())
		case tokenCurrency:
			x.span = x.span.Join(p.trailingCurrency(x))
			x.form |= p.amountForm(x)
		default:
			return x
		}
	}
}

func (p *parser) radians(degrees operand, sign ast.Span) operand {
	turned := p.binary(ast.Multiply, degrees, p.constant(ast.Pi, sign))
	return p.binary(ast.Divide, turned, p.whole(180, sign))
}

func (p *parser) superscript() operand {
	text := strings.Map(lowered, p.token.Value)
	span := p.take()
	digits := strings.TrimLeft(text, "+-")
	if digits == "" || len(text)-len(digits) > 1 || strings.ContainsAny(digits, "+-") {
		p.fail(ast.CodeSyntax, span, "a raised exponent must be a whole number", "write the exponent after ^, in brackets")
	}
	if p.at(tokenCaret) || p.at(tokenSuperscript) || p.at(tokenDot) && p.peek(1) == tokenSuperscript {
		p.fail(ast.CodeAmbiguous, span.Join(spanOf(p.token)), "it is unclear where this exponent ends",
			"write the exponent after ^, in brackets")
	}
	exponent := p.literal(p.parseNumber(digits, span), span)
	if text[0] == '-' {
		return p.negate(span, exponent)
	}
	return exponent
}

// primary = number | name | call | "π" | root | bracketed | "|" expression "|" | latex
func (p *parser) primary() operand {
	if x := p.pending; x != nil {
		p.pending = nil
		return *x
	}
	switch k := p.token.Type; k {
	case tokenNumber, tokenTypedNumber:
		return p.number()
	case tokenName:
		return p.nameOrCall()
	case tokenVulgar:
		return p.vulgarFraction()
	case tokenPi:
		return p.constant(ast.Pi, p.take())
	case tokenRadical:
		return p.radical()
	case tokenSqrt:
		return p.latexRoot()
	case tokenFrac:
		return p.latexFraction()
	case tokenBinom:
		return p.latexBinomial()
	case tokenBar:
		return p.bracketed()
	default:
		if !opens(k) {
			p.missingOperand()
		}
		return p.bracketed()
	}
}

// bracketed reads an expression between brackets of any kind.
func (p *parser) bracketed() operand {
	k, outer := p.token.Type, p.inBars
	open := p.take()
	p.descend()
	p.inBars = k == tokenBar
	x := p.expression()
	switch {
	case k == tokenOpenParen:
	case k == tokenOpenBrace && (p.at(tokenOver) || p.at(tokenChoose)):
		x = p.latexInfix(x)
	case k == tokenOpenMath && p.at(tokenEquals) && p.asksForAnswer(1):
		p.take()
		p.accept(tokenQuestion)
	case k == tokenOpenMath:
		p.accept(tokenDot)
	}
	p.inBars = outer
	p.depth--
	span := open.Join(p.close(k, open))
	switch k {
	case tokenOpenParen:
		if x.is(formAmount) {
			p.checkAccounting(span)
		}
	case tokenBar, tokenOpenAbs:
		return p.apply(ast.Abs, span, x)
	case tokenOpenFloor:
		return p.apply(ast.Floor, span, x)
	case tokenOpenCeil:
		return p.apply(mustLookup("ceil"), span, x)
	}
	return operand{id: x.id, span: span, form: x.form & formMeaning}
}

// close consumes the partner of an opening bracket.
func (p *parser) close(opener kind, open ast.Span) ast.Span {
	closer := opener + 1
	if opener == tokenBar {
		closer = tokenBar
	}
	if !p.at(closer) {
		p.unclosed(open)
	}
	return p.take()
}

// radical = ("√" | "∛" | "∜") signed
func (p *parser) radical() operand {
	glyph := p.token.Value
	span := p.take()
	var radicand operand
	var loose form
	if opens(p.token.Type) {
		radicand = p.bracketed()
	} else {
		radicand, loose = p.nested(), formRadicand
	}
	degree := int64(2)
	switch glyph {
	case "∛":
		degree = 3
	case "∜":
		degree = 4
	}
	root := p.root(radicand, degree, span)
	root.form = loose
	return root
}

// root takes a root whose degree is written at span.
func (p *parser) root(x operand, degree int64, span ast.Span) operand {
	switch degree {
	case 2:
		return p.apply(ast.Sqrt, span, x)
	case 3:
		return p.apply(ast.Cbrt, span, x)
	}
	return p.binary(ast.Pow, x, p.reciprocal(p.whole(degree, span)))
}

func (p *parser) reciprocal(x operand) operand { return p.binary(ast.Divide, p.whole(1, x.span), x) }
