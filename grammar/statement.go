package grammar

import (
	"fmt"

	"github.com/calcc-dev/calcc/ast"
)

// statements reads a whole program.
//
//	program = {binding end} ["="] expression ["="] ["?" | "."] [end]
func (p *parser) statements() {
	p.skipEnds()
	if p.at(tokenEOF) {
		p.fail(ast.CodeSyntax, ast.Span{}, "there is no expression", "write one, such as (10 + 5) * 2")
	}
	if last, span := p.bindings(); p.at(tokenEOF) {
		p.finalBinding(last, span)
		return
	}

	if _, ok := p.inEnglish(true); ok {
		return
	}
	if !p.accept(tokenEquals) {
		p.followUp()
	}
	result := p.expression()
	if p.at(tokenEquals) && p.asksForAnswer(1) {
		p.take()
	}
	if !p.accept(tokenQuestion) {
		p.accept(tokenDot)
	}
	for p.at(tokenCurrency) && p.token.Value == "$" {
		p.take() // the end of $1 + 2 = ?$
	}
	p.endStatement()
	if !p.at(tokenEOF) {
		p.fail(ast.CodeSyntax, result.span, "only the last statement may be an expression",
			"give this one a name (a = ...), or use --batch for one program a line")
	}
}

// bindings reads any bindings, and returns the last one's name and span.
//
//	binding = name "=" expression
func (p *parser) bindings() (name string, span ast.Span) {
	for p.at(tokenName) && p.peek(1) == tokenEquals && !p.asksForAnswer(2) {
		name, span = spelling(p.token.Value), p.take()
		p.take()
		value, ok := p.inEnglish(false)
		if !ok {
			value = p.expression()
		}
		p.bind(name, value)
		span = span.Join(value.span)
		p.endStatement()
	}
	return name, span
}

func (p *parser) finalBinding(name string, span ast.Span) {
	if !p.opts.AllowFinalBinding {
		p.fail(ast.CodeSyntax, span, "the program ends in a binding, with nothing to compute",
			fmt.Sprintf("end it with an expression: %s; %s", p.quote(span), clip(name)))
	}
	p.program.Add(ast.Name, span, p.names[name].id)
	p.program.EndsInBinding = true
}

// asksForAnswer reports whether the token n places on leaves the = before it blank.
func (p *parser) asksForAnswer(n int) bool {
	if p.peek(n) == tokenCurrency {
		n++
	}
	return p.peek(n) == tokenQuestion || p.peek(n) == tokenCloseMath || endsStatement(p.peek(n))
}

func (p *parser) endStatement() {
	if !endsStatement(p.token.Type) {
		p.unexpected()
	}
	if explicit := p.skipEnds(); !explicit && (p.at(tokenPlus) || p.at(tokenMinus)) {
		sign := p.token.Value
		p.fail(ast.CodeAmbiguous, spanOf(p.token),
			fmt.Sprintf("a line that opens with %s could continue the line above or start afresh", sign),
			fmt.Sprintf("to continue, move the %s to the end of the line above; to start afresh, end that line with ;", sign))
	}
}

// skipEnds skips the ends of statements, and reports whether one was a semicolon.
func (p *parser) skipEnds() (explicit bool) {
	for p.at(tokenSemicolon) || p.at(tokenLineEnd) {
		explicit = explicit || p.at(tokenSemicolon)
		p.take()
	}
	return explicit
}

// followUp supplies the previous answer to a program that opens with an operator.
func (p *parser) followUp() {
	if !p.hasPrevious() || len(p.program.Nodes) > 0 {
		return
	}
	span := spanOf(p.token)
	switch p.token.Type {
	case tokenMinus:
		if int(span.End) < p.window.peek(1).Pos.Offset {
			rest := p.quote(ast.Span{Start: spanOf(p.window.peek(1)).Start, End: int32(len(p.source))})
			p.ambiguous(span.Join(spanOf(p.window.peek(1))), p.opts.Previous+" - "+rest, "-"+rest)
		}
	case tokenPlus, tokenTimes, tokenSlash, tokenObelus, tokenFloorSlash, tokenMod, tokenCaret:
		answer := p.use(p.opts.Previous, span)
		p.pending = &answer
	}
}

func (p *parser) hasPrevious() bool {
	if p.opts.Previous == "" {
		return false
	}
	_, ok := p.opts.Vars[p.opts.Previous]
	return ok
}
