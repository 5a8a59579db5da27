package grammar

import (
	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/scan"
	"github.com/calcc-dev/calcc/grammar/internal/syntax"
)

// value is a list if there are commas.
func (e expressions) value(p *parser) syntax.Operand {
	values, holdsGrouped := e.all, false
	if len(values) == 1 {
		return values[0]
	}
	for _, t := range p.tokens {
		holdsGrouped = holdsGrouped || t.kind() == scan.TypedNumber && hasGroupingComma(p.Typed(t.span))
	}
	p.checkTupleCommas(values, holdsGrouped)
	return p.list(values, spanOf(values))
}

func (expressions) declare(_ *parser, value syntax.Operand) ast.ID { return value.ID }

func (b binding) value(p *parser) syntax.Operand { return b.Values.value(p) }

func (b binding) declare(p *parser, value syntax.Operand) ast.ID {
	name, form := p.word(b.Name), value.Form&^syntax.FormNumber
	if p.maybeLists == 0 && p.Nodes[value.ID].Kind != ast.BracketExpr {
		form |= syntax.FormNumber
	}
	p.BindValue(name.Text, form)
	return p.Add(ast.BindStmt, name.Span.Join(value.Span), p.AddWord(ast.NameExpr, name, name.Span), value.ID)
}

func (u update) value(p *parser) syntax.Operand {
	old, by := p.variable(p.word(u.Name)), u.By.Operand
	switch scan.Spelling(u.Sign) {
	case "+=":
		return p.AddOrSubtract(ast.Add, old, by)
	case "-=":
		return p.AddOrSubtract(ast.Subtract, old, by)
	case "*=":
		return p.MultiplyOrDivide(ast.Multiply, old, by)
	}
	return p.MultiplyOrDivide(ast.Divide, old, by)
}

func (u update) declare(p *parser, value syntax.Operand) ast.ID {
	return binding{Name: u.Name}.declare(p, value)
}

func (u unpacking) value(p *parser) syntax.Operand {
	if values := u.Values.all; len(values) == len(u.Names) { // so the comma of a, b = 1,2 is no decimal point
		return p.list(values, spanOf(values))
	}
	return u.Values.value(p)
}

func (u unpacking) declare(p *parser, value syntax.Operand) ast.ID {
	names, values := p.variables(u.Names), u.Values.all
	for i, name := range names {
		p.BindValue(p.Text(name.ID), values[min(i, len(values)-1)].Form)
	}
	pattern := p.list(names, spanOf(names))
	return p.Add(ast.BindStmt, pattern.Span.Join(value.Span), pattern.ID, value.ID)
}

func (d definition) value(p *parser) syntax.Operand { return d.Body.value(p) }

func (d definition) declare(p *parser, body syntax.Operand) ast.ID {
	name := p.word(d.Name)
	return p.AddWord(ast.DefineStmt, name, name.Span.Join(body.Span), idsOf(append(p.variables(d.Parameters), body))...)
}

func (importing) value(*parser) syntax.Operand { return syntax.Operand{ID: ast.NoID} }

func (importing) declare(*parser, syntax.Operand) ast.ID { return ast.NoID }

func (p *parser) variables(variables []variable) []syntax.Operand {
	names := make([]syntax.Operand, len(variables))
	for i, v := range variables {
		name := p.word(v.Name)
		names[i] = p.Use(name.Text, name.Span)
	}
	return names
}
