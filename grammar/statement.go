package grammar

import (
	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/scan"
	"github.com/calcc-dev/calcc/grammar/internal/syntax"
)

// values is what the climber gives for expressions.
type values []syntax.Operand

func (v values) all() []syntax.Operand { return v }

// value is a list if there are commas.
func (v values) value(p *parser) syntax.Operand {
	holdsGrouped := false
	if len(v) == 1 {
		return v[0]
	}
	for _, t := range p.tokens {
		holdsGrouped = holdsGrouped || t.kind() == scan.TypedNumber && hasGroupingComma(p.Typed(t.span))
	}
	p.checkTupleCommas(v, holdsGrouped)
	return p.list(v, spanOf(v))
}

func (values) declare(_ *parser, value syntax.Operand) ast.ID { return value.ID }

var noValue = syntax.Operand{ID: ast.NoID}

func (a assignment) value(p *parser) syntax.Operand {
	if values := a.Values.all(); len(values) > 1 && len(values) == len(a.Targets) { // so the comma of a, b = 1,2 is no decimal point
		return p.list(values, spanOf(values))
	}
	value := a.Values.value(p)
	if a.Update != nil {
		value.Form = p.updated(updateOf(a.Update.Value), p.target(a.Targets), value)
	}
	return value
}

func updateOf(sign string) ast.Op {
	switch scan.Spelling(sign) {
	case "+=":
		return ast.Add
	case "-=":
		return ast.Subtract
	case "*=":
		return ast.Multiply
	case "/=":
		return ast.Divide
	case "//=":
		return ast.FloorDivide
	case "%=":
		return ast.Mod
	}
	return ast.Pow
}

// updated returns the form that old has once it is updated. Like total + 5%, total += 5% is refused.
func (p *parser) updated(op ast.Op, old, by syntax.Operand) syntax.Form {
	if p.Nodes[old.ID].Kind != ast.NameExpr || !p.isNumber(p.Text(old.ID)) {
		p.maybeLists++
	}
	if op == ast.Add || op == ast.Subtract {
		return p.AddOrSubtract(op, old, by).Form
	}
	return p.MultiplyOrDivide(op, old, by).Form
}

func (a assignment) declare(p *parser, value syntax.Operand) ast.ID {
	value.Form &^= syntax.FormNumber
	if p.maybeLists == 0 && p.Nodes[value.ID].Kind != ast.BracketExpr {
		value.Form |= syntax.FormNumber
	}
	values := []syntax.Operand{value}
	if len(a.Targets) > 1 && len(a.Targets) == len(a.Values.all()) {
		values = a.Values.all()
	}
	span := ast.Span{Start: p.written.Start, End: value.Span.End}
	children := append(make([]ast.ID, 0, 2), p.bind(p.target(a.Targets).ID, values...))
	if a.Update != nil {
		return p.AddUpdate(updateOf(a.Update.Value), span, children[0], value.ID)
	}
	for _, other := range a.Others {
		children = append(children, p.bind(p.target(other.All).ID, values...))
	}
	return p.Add(ast.BindStmt, span, append(children, value.ID)...)
}

// target adds what is assigned to: one target, or a list of several.
func (p *parser) target(targets []target) syntax.Operand {
	parts := make([]syntax.Operand, len(targets))
	for i, t := range targets {
		if t.Name == nil {
			if parts[i] = p.target(t.Parts); t.IsSquare && len(t.Parts) == 1 {
				parts[i] = p.list(parts[i:i+1], parts[i].Span)
			}
			continue
		}
		if len(t.Suffixes) > MaxDepth {
			p.tooDeep(p.written)
		}
		name := p.word(*t.Name)
		parts[i] = p.Use(name.Text, name.Span)
		for _, s := range t.Suffixes {
			if parts[i] = s.build(p, parts[i]); s.IsSlice {
				p.Fail(ast.CodeSyntax, parts[i].Span, "a slice cannot be assigned to", "set one item at a time, as in xs[0] = 1")
			}
		}
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return p.list(parts, spanOf(parts))
}

// bind notes that the names in a pattern have values: one for them all, or one each. It returns the pattern.
func (p *parser) bind(pattern ast.ID, values ...syntax.Operand) ast.ID {
	switch value := values[0]; p.Nodes[pattern].Kind {
	case ast.ListExpr:
		for i, part := range p.Children(pattern) {
			value = values[min(i, len(values)-1)]
			value.Form &^= syntax.FormNumber
			p.bind(part, value)
		}
	case ast.NameExpr:
		if value.ID != ast.NoID && p.Nodes[value.ID].Kind == ast.LambdaExpr {
			p.BindFunction(p.Text(pattern))
		} else {
			p.BindValue(p.Text(pattern), value.Form)
		}
	}
	return pattern
}

func (d definition) value(p *parser) syntax.Operand { return d.Body.value(p) }

func (d definition) declare(p *parser, body syntax.Operand) ast.ID {
	name := p.word(d.Name)
	return p.AddWord(ast.DefineStmt, name, name.Span.Join(body.Span), idsOf(append(p.variables(d.Parameters), body))...)
}

func (r returning) value(p *parser) syntax.Operand {
	if r.Values == nil {
		return noValue
	}
	return r.Values.value(p)
}

func (returning) declare(p *parser, value syntax.Operand) ast.ID {
	if !p.inDef {
		p.Fail(ast.CodeSyntax, p.tokens[0].span, "return stands outside any def", "leave it out: the last statement's value is the answer")
	}
	if value.ID == ast.NoID {
		return p.Add(ast.ReturnStmt, p.written)
	}
	return p.Add(ast.ReturnStmt, p.written, value.ID)
}

func (jump) value(*parser) syntax.Operand { return noValue }

func (j jump) declare(p *parser, _ syntax.Operand) ast.ID {
	switch {
	case j.Keyword == "pass":
		return ast.NoID
	case !p.inLoop:
		p.Fail(ast.CodeSyntax, p.written, j.Keyword+" stands outside any loop", "indent it under a for or a while")
	case j.Keyword == "break":
		return p.Add(ast.BreakStmt, p.written)
	}
	return p.Add(ast.ContinueStmt, p.written)
}

func (p *parser) variables(variables []variable) []syntax.Operand {
	names := make([]syntax.Operand, len(variables))
	for i, v := range variables {
		name := p.word(v.Name)
		names[i] = p.Use(name.Text, name.Span)
	}
	return names
}
