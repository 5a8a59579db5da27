package grammar

import (
	"fmt"
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/scan"
	"github.com/calcc-dev/calcc/grammar/internal/syntax"
)

// reading is a statement that has been read, and is not yet in the tree.
type reading struct {
	statement statement
	value     syntax.Operand
	end       int32 // where the next statement may start
}

func (r reading) isAnswer() bool {
	switch r.statement.(type) {
	case expressions, *expressions:
		return true
	}
	return false
}

// program reads the statements, which semicolons and line ends separate.
func (p *parser) program() {
	for start := int32(0); ; {
		p.scanner.Reset(p.Source, int(start))
		p.tokens = p.readTokens(p.tokens[:0])
		end := p.tokens[len(p.tokens)-1].span
		if start = end.End; len(p.tokens) > 1 {
			start = p.statement(end)
		}
		if int(start) == len(p.Source) {
			break
		}
	}
	if len(p.Statements) == 0 {
		p.Fail(ast.CodeSyntax, ast.Span{}, "there is no expression", "write one, such as (10 + 5) * 2")
	}
}

// statement reads p.tokens, which a terminator follows, and returns where the next statement may start.
func (p *parser) statement(terminator ast.Span) int32 {
	start := p.tokens[0].span.Start
	tokens := p.withoutEnding(p.tokens)
	p.Grow(len(tokens))
	isCell := tokens[0].kind() == scan.Equals && len(tokens) > 2
	if isCell {
		tokens = slices.Delete(tokens, 0, 1)
	}
	p.Spreadsheet = isCell

	var r reading
	refusal := syntax.Attempt(func() {
		r = p.inSymbols(p.withFollowUp(tokens))
		p.checkWhatFollows(r, terminator)
	})
	if r.end = terminator.End; refusal != nil || p.sawUnknown || p.joinsNumbers(r) {
		r = p.reconsider(r, refusal, start, terminator)
	}
	if id := r.statement.declare(p, r.value); id != ast.NoID {
		p.Statements = append(p.Statements, id)
	}
	return r.end
}

// inSymbols has participle read a statement.
func (p *parser) inSymbols(tokens []token) reading {
	p.progress = progress{depth: -1} // its outermost expression is no nesting
	p.open(tokens)
	if unbind := p.bindLocals(); len(unbind) > 0 {
		defer func() {
			for _, restore := range slices.Backward(unbind) {
				restore()
			}
		}()
	}
	var s statement
	switch second := p.peek(1); {
	case !p.at(scan.Name), second == scan.EOF, scan.Plus <= second && second <= scan.Caret:
		s = wholeStatement(p, answerGrammar())
	case second == scan.Equals:
		s = wholeStatement(p, bindingGrammar())
	default:
		s = wholeStatement(p, lineGrammar()).Statement
	}
	return reading{statement: s, value: s.value(p)}
}

// bindLocals binds a statement's parameters and loop variables throughout it,
// since a comprehension uses its variable before it names it.
func (p *parser) bindLocals() (unbind []func()) {
	if end := p.parametersEnd(); end > 0 {
		p.BindFunction(p.nameAt(0))
		for i := 2; i < end; i += 2 {
			p.tokens[i].isLocal = true
		}
	}
	for i, t := range p.tokens {
		if t.isLocal {
			unbind = append(unbind, p.BindLocal(p.nameAt(i)))
		}
	}
	return unbind
}

// parametersEnd returns the position of the ) in f(x, y) = …, or 0 if no function is defined.
func (p *parser) parametersEnd() int {
	if p.kindAt(0) != scan.Name || p.kindAt(1) != scan.OpenParen {
		return 0
	}
	end := 2
	for p.kindAt(end) == scan.Name && p.kindAt(end+1) == scan.Comma {
		end += 2
	}
	if p.kindAt(end) == scan.Name {
		end++
	}
	if p.kindAt(end) != scan.CloseParen || p.kindAt(end+1) != scan.Equals {
		return 0
	}
	return end
}

// withFollowUp supplies the previous answer to a program that opens with an operator.
func (p *parser) withFollowUp(tokens []token) []token {
	if p.lastAnswer == "" || len(p.Statements) > 0 || p.Spreadsheet {
		return tokens
	}
	switch first, second := tokens[0].span, tokens[1].span; tokens[0].kind() {
	case scan.Minus:
		if first.End < second.Start {
			rest := p.Quote(second.Join(tokens[len(tokens)-2].span))
			p.Ambiguous(first.Join(second), p.lastAnswer+" - "+rest, "-"+rest)
		}
	case scan.Plus, scan.Times, scan.Slash, scan.Obelus, scan.FloorSlash, scan.Mod, scan.Caret:
		return slices.Insert(tokens, 0, implicitToken(scan.Name, first.Start))
	}
	return tokens
}

// checkWhatFollows refuses what may not come after a statement's terminator.
func (p *parser) checkWhatFollows(r reading, terminator ast.Span) {
	if int(terminator.End) == len(p.Source) {
		return
	}
	p.scanner.Reset(p.Source, int(terminator.Start))
	k, next := p.scanner.Next()
	explicit := k == scan.Semicolon
	for k == scan.Semicolon {
		k, next = p.scanner.Next()
	}
	switch {
	case !explicit && (k == scan.Plus || k == scan.Minus):
		sign := p.Typed(next)
		p.Fail(ast.CodeAmbiguous, next,
			fmt.Sprintf("a line that opens with %s could continue the line above or start afresh", sign),
			fmt.Sprintf("to continue, move the %s to the end of the line above; to start afresh, end that line with ;", sign))
	case k != scan.EOF && r.isAnswer():
		p.Fail(ast.CodeSyntax, r.value.Span, "only the last statement may be an expression",
			"give this one a name (a = ...), or put commas between several answers")
	}
}
