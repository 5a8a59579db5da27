package grammar

import (
	"fmt"
	"strings"

	"github.com/calcc-dev/calcc/ast"
)

func lookupFunction(name string) (ast.Op, bool) {
	if len(name) < 2 {
		return 0, false // most variables, and no function
	}
	return ast.Lookup(name)
}

// mustLookup finds a function that some notation has its own symbol for.
func mustLookup(name string) ast.Op {
	op, ok := ast.Lookup(name)
	if !ok {
		panic("grammar: the table of operations has no " + name)
	}
	return op
}

// startsFunction reports whether a root or a call comes next. Nobody reads one
// as part of the argument before it: ln 8 / ln 2, √2√3.
func (p *parser) startsFunction() bool {
	if p.at(tokenName) && !p.isBound(p.token.Value) {
		_, ok := lookupFunction(spelling(p.token.Value))
		return ok
	}
	return p.at(tokenRadical) || p.at(tokenSqrt)
}

// nameOrCall reads a name. One that is both bound and a function is the
// function only before a bracket.
func (p *parser) nameOrCall() operand {
	name := spelling(p.token.Value)
	span := p.take()
	if bound, ok := p.names[name]; ok && !p.at(tokenOpenParen) {
		return p.reference(bound, span)
	}
	if p.at(tokenOpenParen) || !p.isBound(name) {
		if op, ok := lookupFunction(name); ok {
			return p.call(op, span)
		}
		if p.at(tokenOpenParen) && p.peek(1) == tokenCloseParen && strings.EqualFold(name, "pi") { // as in a spreadsheet
			p.take()
			return p.constant(ast.Pi, span.Join(p.take()))
		}
	}
	return p.use(name, span)
}

// call = function ["_" base] ["^" power] (arguments | signed)
func (p *parser) call(op ast.Op, name ast.Span) operand {
	var base, power *operand
	if op == ast.Log && p.accept(tokenUnderscore) {
		base = new(p.script())
	}
	if p.at(tokenCaret) || p.at(tokenSuperscript) {
		power = new(p.functionPower(name))
	}

	mark := len(p.args)
	var span ast.Span
	var loose form
	switch k := p.token.Type; {
	case k == tokenOpenParen, k == tokenOpenSquare, k == tokenOpenBrace:
		span = name.Join(p.arguments(op))
	case (op.Arity() == 1 && op != ast.Factorial || op == ast.Log) && (p.startsOperand(0) || k == tokenMinus && p.source[name.Start] == '\\'):
		argument := p.nested()
		p.args = append(p.args, argument.id)
		span, loose = name.Join(argument.span), formArgument
	default:
		p.fail(ast.CodeUnboundName, name, p.quote(name)+" is a function, and has no value by itself",
			"give its arguments in brackets: "+usage(op))
	}
	if base != nil {
		p.args = append(p.args, base.id)
	}
	if len(p.args)-mark == 2 && op.String() == "round" {
		op = mustLookup("roundTo")
	}
	p.checkArity(op, name, span, p.args[mark:])
	result := operand{id: p.program.Add(op, span, p.args[mark:]...), span: span}
	p.args = p.args[:mark]
	if power != nil {
		result = p.binary(ast.Pow, result, *power)
	}
	result.form = loose
	return result
}

// functionPower reads the exponent in sin^2(x).
func (p *parser) functionPower(name ast.Span) operand {
	var power operand
	switch {
	case !p.accept(tokenCaret):
		power = p.superscript()
	case p.at(tokenMinus):
		power = p.negate(p.take(), p.script())
	default:
		power = p.script()
	}
	if p.program.Nodes[power.id].Op != ast.Number {
		f := p.quote(name)
		p.fail(ast.CodeAmbiguous, name.Join(power.span), "this could be a power of "+f+" or its inverse",
			fmt.Sprintf("write %s(x)^-1 for the power, or name the inverse, as in asin(x)", f))
	}
	return power
}

// script reads a subscript or superscript that an argument follows.
func (p *parser) script() operand {
	if p.at(tokenName) {
		return p.use(spelling(p.token.Value), p.take())
	}
	p.descend()
	x := p.primary()
	p.depth--
	return x
}

// arguments pushes a call's arguments, and returns the span of its brackets.
//
//	arguments = "(" list ")" | "(" "[" list "]" ")"
func (p *parser) arguments(op ast.Op) ast.Span {
	k, outer := p.token.Type, p.inBars
	open := p.take()
	p.descend()
	p.inBars = false
	switch {
	case p.at(k + 1):
	case op.Arity() == ast.Variadic && p.at(tokenOpenSquare):
		mark := len(p.args)
		span := p.arguments(op)
		if len(p.args) == mark+1 { // they were only brackets: max([1+2]*3, 4)
			p.pending = &operand{id: p.args[mark], span: span}
			p.args = p.args[:mark]
			p.list(op)
		}
	default:
		p.list(op)
	}
	p.inBars = outer
	p.depth--
	return open.Join(p.close(k, open))
}

// list pushes expressions that commas separate, and refuses commas that could
// be grouping digits instead. mean(100,200,300) is three numbers, since nobody
// takes the mean of one.
func (p *parser) list(op ast.Op) {
	var (
		first   ast.Span // the first thing that looks like a grouped number
		grouped int      // how many such things there are
		within  bool     // the last argument was the tail of one
		suspect bool     // something else suggests grouping
		spaced  bool     // some comma has a space after it
	)
	mark := len(p.args)
	for {
		argument := p.expression()
		p.args = append(p.args, argument.id)
		if p.at(tokenTightComma) {
			tail := p.window.peek(1)
			if !within || argument.span != p.previous {
				grouped++
			}
			if first.End == 0 {
				first = p.previous.Join(spanOf(tail))
			}
			suspect = suspect || tail.Value[0] == '0' ||
				p.currency != "" && strings.HasSuffix(strings.TrimRight(p.source[:p.previous.Start], " "), p.currency)
		} else if !p.at(tokenComma) {
			break
		}
		within = p.at(tokenTightComma)
		p.take()
		spaced = spaced || !p.touches()
	}
	if grouped == 0 {
		return
	}
	if op.Arity() == ast.Variadic {
		suspect = suspect || spaced || grouped > 1
	} else {
		suspect = suspect || len(p.args)-mark > op.Arity()
	}
	if suspect {
		text := p.quote(first)
		p.ambiguous(first, plainDigits(text), strings.Replace(text, ",", ", ", 1))
	}
}

func (p *parser) checkArity(op ast.Op, name, span ast.Span, args []ast.ID) {
	switch arity := op.Arity(); {
	case len(args) == arity, arity == ast.Variadic && len(args) > 0:
	case op == ast.Log && len(args) == 1:
		x := p.quote(p.program.Nodes[args[0]].Span)
		p.ambiguous(span, "log10("+x+")", "ln("+x+")")
	case arity == ast.Variadic:
		p.fail(ast.CodeSyntax, span, p.quote(name)+" needs at least one argument", "write "+usage(op))
	case arity == 1:
		p.fail(ast.CodeSyntax, span, fmt.Sprintf("%s takes one argument, not %d", p.quote(name), len(args)), "write "+usage(op))
	default:
		p.fail(ast.CodeSyntax, span, fmt.Sprintf("%s takes %d arguments, not %d", p.quote(name), arity, len(args)), "write "+usage(op))
	}
}

func usage(op ast.Op) string { return op.String() + "(" + strings.Join(op.Params(), ", ") + ")" }
