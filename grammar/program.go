package grammar

import (
	"fmt"
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/scan"
	"github.com/calcc-dev/calcc/grammar/internal/syntax"
)

// reading is a line that has been read, and is not yet in the tree.
type reading struct {
	statement  statement
	value      syntax.Operand
	terminator ast.Span
}

func (r reading) isAnswer() bool {
	_, ok := r.statement.(values)
	return ok
}

// program reads the statements, which semicolons and line ends separate.
func (p *parser) program() {
	p.settleDialect()
	p.indent = p.upcoming().indent
	p.suite()
	if next := p.upcoming(); next.kind != scan.EOF {
		p.Fail(ast.CodeSyntax, next.span, "this line is indented less than the first", "give the first line the same indentation as the others")
	}
	if len(p.Statements) == 0 {
		p.Fail(ast.CodeSyntax, ast.Span{}, "there is no expression", "write one, such as (10 + 5) * 2")
	}
}

// statement reads the next statement, with any block that it opens. One that has no effect is NoID.
func (p *parser) statement() ast.ID {
	p.scanner.Reset(p.Source, int(p.ended))
	for p.tokens = p.readTokens(p.tokens[:0]); len(p.tokens) == 1; { // a semicolon
		p.tokens = p.readTokens(p.tokens[:0])
	}
	start, terminator := p.tokens[0].span.Start, p.tokens[len(p.tokens)-1].span
	p.tokens = p.withoutEnding(p.tokens)
	p.Grow(len(p.tokens) - 2*p.pairs)
	p.written = ast.Span{Start: start, End: p.tokens[len(p.tokens)-2].span.End}
	if p.Spreadsheet = p.kindAt(0) == scan.Equals && len(p.tokens) > 2; p.Spreadsheet {
		p.tokens = slices.Delete(p.tokens, 0, 1)
	}
	if p.ended = terminator.Start; p.isDocstring() {
		return ast.NoID
	}
	p.checkIsCalcc()

	var r reading
	refusal := syntax.Attempt(func() {
		r = p.inSymbols(p.withFollowUp(p.tokens))
		r.terminator = terminator
		p.checkWhatFollows(r)
	})
	if refusal != nil || p.sawUnknown || p.joinsNumbers(r) {
		r = p.reconsider(r, refusal, start, terminator)
	}
	p.ended, p.lastAnswer = r.terminator.Start, ""
	return r.statement.declare(p, r.value)
}

// isDocstring reports whether the statement is only text that comments on the program.
func (p *parser) isDocstring() bool {
	return len(p.tokens) == 2 && p.kindAt(0) == scan.Text &&
		(p.inDef || scan.IsTripleQuoted(p.Typed(p.tokens[0].span)) && (p.isScript || p.upcoming().kind != scan.EOF))
}

// inSymbols has participle read a line.
func (p *parser) inSymbols(tokens []token) reading {
	p.progress = progress{depth: -1} // its outermost expression is no nesting
	p.tokens = tokens
	p.markOpening()
	defer p.Leave(p.Enter())
	for i := range tokens { // throughout the line, since a comprehension uses its variable before it names it
		if tokens[i].isLocal {
			p.BindLocal(p.nameAt(i))
		}
	}
	p.open()
	s := p.wholeLine()
	return reading{statement: s, value: s.value(p)}
}

// withFollowUp supplies the previous answer to a program that opens with an operator.
func (p *parser) withFollowUp(tokens []token) []token {
	if p.lastAnswer == "" || p.Spreadsheet {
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

// checkWhatFollows refuses what may not come after a line.
func (p *parser) checkWhatFollows(r reading) {
	if int(r.terminator.End) == len(p.Source) || r.terminator.Start == r.terminator.End { // the second opens a block
		return
	}
	p.ended = r.terminator.Start
	switch next := p.upcoming(); {
	case next.kind == scan.EOF:
	case !next.afterSemicolon && (next.kind == scan.Plus || next.kind == scan.Minus) && (!p.InBlock || len(next.indent) >= len(p.indent)):
		sign := p.Typed(next.span)
		p.Fail(ast.CodeAmbiguous, next.span,
			fmt.Sprintf("a line that opens with %s could continue the line above or start afresh", sign),
			fmt.Sprintf("to continue, move the %s to the end of the line above; to start afresh, end that line with ;", sign))
	case r.isAnswer() && !p.sawCall && !p.Python:
		p.Fail(ast.CodeSyntax, r.value.Span, "only the last statement may be an expression",
			"give this one a name (a = ...), or put commas between several answers")
	}
}
