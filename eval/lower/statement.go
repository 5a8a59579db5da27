package lower

import (
	"fmt"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
)

// statements lowers the whole tree, and returns the value of its last statement.
func (l *lowerer) statements() (last value, span ast.Span) {
	for _, id := range l.tree.Statements {
		span = l.span(id)
		l.program.EndsInBinding = true
		switch l.kindOf(id) {
		case ast.BindStmt:
			pattern, x := l.tree.Children(id)[0], l.tree.Children(id)[1]
			last = l.bound(x)
			l.match(pattern, last, l.bindGlobal)
		case ast.UpdateStmt:
			name, by := l.tree.Children(id)[0], l.tree.Children(id)[1]
			last = l.binary(l.tree.Nodes[id].Op, span, l.expression(name), l.expression(by))
			l.match(name, last, l.bindGlobal)
		case ast.DefineStmt:
			l.define(id)
			last = value{traits: traits{kind: kindNothing}}
		default:
			l.program.EndsInBinding = false
			last = l.grouped(id)
		}
	}
	l.checkDefinitions()
	return last, span
}

// bound lowers what is given a name. There [4] is a list of one, but [2 + 3] only groups.
func (l *lowerer) bound(id ast.ID) value {
	if l.kindOf(id) == ast.BracketExpr {
		if inner := l.tree.Children(id)[0]; l.kindOf(inner) == ast.OperationExpr && len(l.tree.Children(inner)) > 1 {
			return l.grouped(id)
		}
	}
	return l.expression(id)
}

// match binds each name in a pattern to its part of v.
func (l *lowerer) match(pattern ast.ID, v value, bind func(name string, v value)) {
	if l.kindOf(pattern) == ast.NameExpr {
		bind(l.tree.Text(pattern), v)
		return
	}
	parts := l.tree.Children(pattern)
	l.budget.steps += len(parts)
	for i, part := range parts {
		l.match(part, l.unpack(v, i, len(parts), l.span(pattern)), bind)
	}
}

// unpack returns item i of a list that must have count of them.
func (l *lowerer) unpack(v value, i, count int, span ast.Span) value {
	switch v = v.settled(); {
	case v.kind == kindFailed:
		return v
	case v.hasOpenShape():
		return l.after([]value{v}, func(v []value) value { return l.unpack(v[0], i, count, span) })
	case v.kind != kindList || len(v.items) != count:
		return l.fail(ast.CodeDomain, span, fmt.Sprintf("these %d names are given %s", count, v.describe()),
			"give as many values as names")
	}
	return v.items[i]
}

// finish makes the calls that the answer needs, and records it and the bindings.
func (l *lowerer) finish(last value, span ast.Span) {
	switch isKept := l.opts.KeepBindings; {
	case last.kind == kindNothing && isKept:
		last = l.list(nil, nil, span)
	case last.kind == kindNothing:
		l.fail(ast.CodeSyntax, span, "the program ends by defining a function, with nothing to compute",
			"call it in a further statement")
	case last.kind == kindNumber, isKept && l.program.EndsInBinding:
	case isKept:
		last = l.numeric(last, span, 1<<kindText|1<<kindObject)
	default:
		last = l.numeric(last, span, 0)
	}
	l.checkUnit(last)
	if len(l.mistakes) == 0 && l.schedule.hasCalls {
		l.await(l.wanted(last), span)
	}
	if l.err() != nil {
		return
	}
	l.recordBindings()
	l.recordAnswer(last.settled(), span)
}

// wanted returns the values whose calls must be made.
func (l *lowerer) wanted(answer value) []value {
	values := []value{answer}
	for i, g := range l.globals {
		if l.opts.KeepBindings && int(l.latest[g.name]) == i+1 {
			values = append(values, g.value)
		}
	}
	return values
}

func (l *lowerer) recordBindings() {
	if len(l.globals) == 0 {
		return
	}
	bindings := make([]graph.Binding, 0, len(l.program.Bindings)+len(l.globals))
	bindings = append(bindings, l.program.Bindings...) // the supplied ones
	for _, g := range l.globals {
		if g.function != nil {
			bindings = append(bindings, graph.Binding{Name: g.name, Definition: g.function.source})
		} else if datum, arrived := g.value.datum(); arrived {
			bindings = append(bindings, graph.Binding{Name: g.name, Value: datum})
		}
	}
	l.program.Bindings = bindings
}

// recordAnswer leaves a lone number as the last node, and no program without a node.
func (l *lowerer) recordAnswer(answer value, span ast.Span) {
	l.scope = nil
	if answer.kind == kindNumber && answer.node != l.program.Root() {
		answer.node = l.add(ast.Name, span, answer.node)
	}
	if len(l.program.Nodes) == 0 {
		l.literal(number.Int(0), span)
	}
	if answer.kind != kindNumber || l.opts.KeepBindings {
		datum, _ := answer.datum()
		l.program.SetAnswer(datum)
	}
}

// kinds is a set of kinds of value.
type kinds uint16

// numeric makes sure that v holds only numbers, as an answer must, or values of the kinds that are allowed.
func (l *lowerer) numeric(v value, span ast.Span, allowed kinds) value {
	switch v = v.settled(); {
	case !l.spend(1, span):
		return failed
	case v.kind == kindPending:
		return l.after([]value{v}, func(v []value) value { return l.numeric(v[0], span, allowed) })
	case v.kind == kindList:
		items := make([]value, len(v.items))
		for i, item := range v.items {
			if items[i] = l.numeric(item, span, allowed); items[i].kind == kindFailed {
				return failed
			}
		}
		return l.list(items, v.names, span)
	case allowed&(1<<v.kind) != 0 && !v.standsForNumber():
		return v
	}
	return l.asNumber(v, span)
}
