package grammar

import (
	"fmt"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/scan"
	"github.com/calcc-dev/calcc/grammar/internal/syntax"
	"github.com/calcc-dev/calcc/internal/library/prelude"
)

func (c call) build(p *parser, at place) syntax.Operand {
	name := p.word(c.Name)
	if c.Member != nil {
		member := p.word(*c.Member)
		whole := name.Span.Join(member.Span)
		switch library, dotted := p.library(name.Text), name.Text+"."+member.Text; {
		case library != ast.NoLibrary:
			name = ast.Word{Text: member.Text, Span: whole, Library: library}
		case p.IsFunction(dotted) && !p.HasAgent(name.Text): // STDEV.S
			name = ast.Word{Text: dotted, Span: whole}
		default:
			return p.toolCall(name, member, &c.Arguments, at.span)
		}
	}
	return p.called(name, c.Arguments.build(p, name.Text), at.span)
}

func (p *parser) toolCall(agent, tool ast.Word, args *arguments, span ast.Span) syntax.Operand {
	p.maybeLists++
	p.sawCall = true
	children := []ast.ID{p.Use(agent.Text, agent.Span).ID, p.AddWord(ast.TextLit, tool, tool.Span)}
	return p.node(ast.ToolCallExpr, span, append(children, args.build(p, "")...)...)
}

// called adds a call of the function that has the given name, if any has.
func (p *parser) called(name ast.Word, args []ast.ID, span ast.Span) syntax.Operand {
	name = p.asImported(name)
	if _, isSaved := p.Functions[name.Text]; isSaved || p.IsDefined(name.Text) {
		p.sawCall = true
	} else if name.Text == "set" || name.Text == "frozenset" {
		p.noSets(name.Span)
	}
	if _, isOperation := ast.Lookup(name.Text); !isOperation {
		if base, ok := logarithmBase(name.Text); ok && len(args) == 1 && !p.IsFunction(name.Text) {
			return p.logarithm(args[0], p.Literal(p.ParseNumber(base, name.Span), name.Span), span)
		}
		p.maybeLists++
		isKnown := name.Library != ast.NoLibrary || p.IsFunction(name.Text) || prelude.IsConstant(name.Text) || scan.IsLogical(name.Text)
		p.sawUnknown = p.sawUnknown || !isKnown
	}
	return syntax.Operand{ID: p.AddWord(ast.CallExpr, name, span, args...), Span: span}
}

// logarithmBase returns the digits in a name such as log5. In Python log1p is another function.
func logarithmBase(name string) (digits string, ok bool) {
	digits = strings.TrimPrefix(strings.ToLower(name), "log")
	return digits, len(digits) < len(name) && digits != "" && syntax.FormOf(digits) != 0
}

func (p *parser) logarithm(x ast.ID, base syntax.Operand, span ast.Span) syntax.Operand {
	return syntax.Operand{ID: p.AddOperation(ast.Log, span, x, base.ID), Span: span}
}

// build adds the arguments of a function to the tree. One that is left out between commas is None.
func (a *arguments) build(p *parser, function string) []ast.ID {
	var ids []ast.ID
	var values []syntax.Operand
	for i, r := range a.Runs {
		switch {
		case r.Values != nil:
			more := r.build(p)
			ids, values = append(ids, idsOf(more)...), append(values, more...)
		case r.Label != nil:
			label := p.word(*r.Label).Span
			p.Fail(ast.CodeSyntax, label, p.Quote(label)+" has no value after it", "write "+p.Quote(label)+"=1, or leave it out")
		case i < len(a.Runs)-1, i > 0 && p.Spreadsheet: // and not f(), or Python's comma at the end
			ids = append(ids, ast.NoID)
		}
	}
	if len(a.Loops) > 0 {
		if a.Runs[0].Label != nil || len(a.Runs) > 1 {
			values = nil
		}
		return []ast.ID{p.comprehension(values, a.Loops).ID}
	}
	p.checkArgumentCommas(values, function)
	return ids
}

// build returns the values of a run, the first with any name that it has.
func (r run) build(p *parser) []syntax.Operand {
	values := r.Values.all()
	if r.Label != nil {
		label := p.word(*r.Label)
		span := label.Span.Join(values[0].Span)
		values[0] = syntax.Operand{ID: p.AddWord(ast.NamedArg, label, span, values[0].ID), Span: span}
	}
	return values
}

func (a application) build(p *parser, at place) syntax.Operand {
	name := p.word(a.Name)
	var args []ast.ID
	var form syntax.Form
	if a.Arguments != nil {
		args = a.Arguments.build(p, name.Text)
	} else {
		args, form = []ast.ID{a.Argument.operand().ID}, syntax.FormArgument
	}

	var x syntax.Operand
	switch {
	case a.Base == nil:
		x = p.called(name, args, at.span)
	case len(args) == 1 && args[0] != ast.NoID && p.Nodes[args[0]].Kind != ast.NamedArg:
		x = p.logarithm(args[0], a.Base.operand(), at.span)
	default:
		p.Fail(ast.CodeSyntax, at.span, "a logarithm with a base takes one argument", "write log(x, base)")
	}
	switch {
	case a.Power != nil:
		x = p.powerOfFunction(x, name.Span, a.Power.operand())
	case a.Raised != nil:
		x = p.powerOfFunction(x, name.Span, p.raised(p.tokens[a.Raised.Pos.Offset].span))
	}
	x.Form = form
	return x
}

// bareArgument reads an argument that has no brackets: the 30° of sin 30°.
func (p *parser) bareArgument() syntax.Operand {
	name, first := p.tokens[p.production].span, p.pos
	if unary, _ := p.Function(p.nameAt(p.production)); !unary {
		p.Fail(ast.CodeSyntax, name, p.Quote(name)+" needs brackets about its arguments", "write "+p.Quote(name)+"(…)")
	}
	r := p.argumentReach()
	x := p.nested(r)
	if scan.IsLog(p.Typed(name)) && first == p.production+1 && p.IsLiteral(x) && p.at(scan.OpenParen) { // log 10(725)
		base, rest := p.Quote(x.Span), p.primary(reach{}).Span
		p.Fail(ast.CodeAmbiguous, name.Join(rest), base+" could be the base of this logarithm or a factor of its argument",
			fmt.Sprintf("write log_%s%s for the base, or log10(%[1]s*%[2]s)", base, p.Quote(rest)))
	}
	if r.side == afterRootName {
		r = p.radicandReach(r, x)
	}
	p.checkReach(r)
	return x
}

// powerOfFunction raises a call to the exponent in sin^2(x).
func (p *parser) powerOfFunction(x syntax.Operand, name ast.Span, power syntax.Operand) syntax.Operand {
	if !p.IsLiteral(power) {
		f := p.Quote(name)
		p.Fail(ast.CodeAmbiguous, name.Join(power.Span), "this could be a power of "+f+" or its inverse",
			fmt.Sprintf("write %s(x)^-1 for the power, or name the inverse, as in asin(x)", f))
	}
	return p.Binary(ast.Pow, x, power)
}

// script reads a subscript or superscript that an argument follows.
func (p *parser) script() syntax.Operand {
	p.descend()
	defer func() { p.depth-- }()
	switch p.kind {
	case scan.Minus:
		return p.Negate(p.take(), p.script())
	case scan.Name:
		return p.variable(ast.Word{Text: p.nameAt(p.pos), Span: p.take()})
	case scan.Number:
		return p.digits()
	}
	return p.primary(reach{})
}
