package eval

import (
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/ast"
)

// This file writes the statements of an exact task: definitions, changes and blocks.

// define writes the user's function, once for the names that were about it, and returns its name.
func (p *printer) define(f *function, home *frame) string {
	key := use{function: f, home: home}
	name, ok := p.functions[key]
	if !ok {
		name = p.freshName(f.Name, "_")
		p.functions[key] = name
		about := &printer{writer: p.writer, tree: f.tree, frame: home, site: p.site}
		lines := about.definition(name, f.node, p.values(f.defaults))
		p.lines = append(p.lines, lines...)
	}
	return name
}

// parameters returns a printer for a function's body, and its parameters. Defaults are those that have been evaluated.
func (p *printer) parameters(id ast.ID, defaults []term) (inner *printer, text string) {
	parts := p.tree.Children(id)
	params := parts[:len(parts)-1]
	inner = p.within(p.summaryIn(p.tree, parts[len(parts)-1]).binds...)
	delete(inner.locals, printed)
	written := make([]string, len(params))
	for i, param := range params {
		written[i], inner.locals[p.tree.Text(param)] = p.tree.Text(param), p.tree.Text(param)
		if first := len(params) - len(defaults); i >= first {
			written[i] += "=" + defaults[i-first].text
		} else if p.tree.Nodes[param].Kind == ast.NamedArg {
			written[i] += "=" + p.node(param).text
		}
	}
	return inner, strings.Join(written, ", ")
}

func (p *printer) definition(name string, id ast.ID, defaults []term) []string {
	inner, params := p.parameters(id, defaults)
	body := bodyOf(p.tree, id)
	switch {
	case p.tree.Nodes[body].Kind == ast.BlockStmt:
		return indented("def "+name+"("+params+"):", inner.statements(p.tree.Children(body)))
	case p.tree.Nodes[id].Kind == ast.LambdaExpr:
		return []string{name + " = lambda " + params + ": " + inner.node(body).text}
	}
	return []string{name + "(" + params + ") = " + inner.node(body).text}
}

func indented(header string, body []string) []string {
	lines := []string{header}
	if len(body) == 0 {
		body = []string{"pass"}
	}
	for _, line := range body {
		lines = append(lines, "    "+line)
	}
	return lines
}

func (p *printer) statements(ids []ast.ID) (lines []string) {
	for _, id := range ids {
		lines = append(lines, p.statement(id)...)
	}
	return lines
}

func (p *printer) statement(id ast.ID) []string {
	node, parts := p.tree.Nodes[id], p.tree.Children(id)
	switch node.Kind {
	case ast.IfStmt, ast.WhileStmt:
		return p.compound(id, p.node(parts[0]))
	case ast.ForStmt:
		return p.compound(id, p.node(parts[1]))
	case ast.DefineStmt:
		return p.definition(p.locals[p.tree.Text(id)], id, nil)
	case ast.BreakStmt:
		return []string{"break"}
	case ast.ContinueStmt:
		return []string{"continue"}
	case ast.ReturnStmt:
		return []string{strings.TrimSpace("return " + strings.Join(texts(p.all(parts)), ""))}
	case ast.UpdateStmt:
		sign := map[ast.Op]string{ast.Mod: "%", ast.Pow: "**"}[node.Op] + strings.TrimSpace(operators[node.Op].text)
		return []string{p.pattern(parts[0]) + " " + sign + "= " + p.node(parts[1]).text}
	case ast.BindStmt:
		var sides []string
		for _, pattern := range parts[:len(parts)-1] {
			sides = append(sides, p.pattern(pattern))
		}
		return []string{strings.Join(append(sides, p.node(parts[len(parts)-1]).text), " = ")}
	}
	if name, ok := p.locals[printed]; ok && isPrint(p.tree, id) {
		return []string{name + " = " + p.node(id).text}
	}
	return []string{p.node(id).asLine()}
}

// compound writes an if, a for or a while, given its subject.
func (p *printer) compound(id ast.ID, subject term) []string {
	parts := p.tree.Children(id)
	body := func(block ast.ID) []string { return p.statements(p.tree.Children(block)) }
	switch p.tree.Nodes[id].Kind {
	case ast.ForStmt:
		subject.expect(ast.KindList)
		return indented("for "+p.pattern(parts[0])+" in "+subject.at(bindsSum)+":", body(parts[2]))
	case ast.WhileStmt:
		return indented("while "+p.node(parts[0]).text+":", body(parts[1]))
	}
	lines := indented("if "+subject.text+":", body(parts[1]))
	if parts[2] == ast.NoID {
		return lines
	}
	if others := p.tree.Children(parts[2]); len(others) == 1 && p.tree.Nodes[others[0]].Kind == ast.IfStmt {
		rest := p.statement(others[0])
		rest[0] = "el" + rest[0]
		return append(lines, rest...)
	}
	return append(lines, indented("else:", body(parts[2]))...)
}

// block writes a suspension. Each name that it binds gets a new variable, which starts with the name's value.
func (p *printer) block(f *future, subject term) term {
	s := f.suspension
	p.locals = map[string]string{}
	var lines []string
	for _, name := range s.names {
		v, ok := p.valueOf(name)
		if isHole := v.kind == kindPending && v.future.mayBeUnbound; isHole && !s.endsInFunction {
			p.locals[name] = p.futures[v.future].text // which cannot be copied, since it may have no value
			continue
		}
		p.locals[name] = p.freshName(name, "_")
		if ok && v.kind != kindUnbound && v.kind != kindFunction {
			first := p.value(v)
			if slices.Contains(s.changes, name) && v.kind != kindNumber {
				first.text = first.at(bindsAtom) + ".copy()"
			}
			lines = append(lines, p.locals[name]+" = "+first.text)
		}
	}
	body := p.compound(s.head, subject)
	for _, r := range s.rest {
		if r.loop != nil { // its last turn, which break and continue leave
			body = indented("for "+p.freshName("once", "_")+" in [0]:", body)
		}
		body = append(body, p.statements(r.statements)...)
	}
	if lines = append(lines, body...); s.endsInFunction {
		name := p.freshName("rest", "_")
		p.lines = append(p.lines, indented("def "+name+"():", lines)...)
		return p.variable(callOf(name, nil), p.nameOf(f), false)
	}
	p.lines = append(p.lines, lines...)
	for _, name := range s.names {
		p.holes[f] = append(p.holes[f], p.locals[name])
	}
	return term{}
}

// change writes a change to a copy of the first operand.
func (p *printer) change(id ast.ID, operands []term) term {
	root, steps := pathOf(p.tree, patternOf(p.tree, id))
	copied := p.variable(term{text: operands[0].at(bindsAtom) + ".copy()"}, p.tree.Text(root), true)
	target, args := copied, operands[1+len(steps):]
	for _, key := range operands[1 : 1+len(steps)] {
		target = indexOf(target, key)
	}
	switch kind := p.tree.Nodes[id].Kind; {
	case kind == ast.UpdateStmt:
		target.text += " += " + args[0].text
	case kind != ast.MethodExpr:
		target.text += " = " + args[0].text
	case len(args) == 1:
		target.text += ".append(" + args[0].text + ")"
	default:
		target.text += ".sort(key=" + args[0].text + ", reverse=" + args[1].text + ")"
	}
	p.lines = append(p.lines, target.text)
	return copied
}
