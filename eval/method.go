package eval

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/calcc-dev/calcc/ast"
)

// methods gives the least and the most arguments of each method.
var methods = map[string][2]int{
	"keys": {0, 0}, "values": {0, 0}, "items": {0, 0}, "get": {1, 2}, "count": {1, 1}, "index": {1, 1}, "copy": {0, 0},
	"append": {1, 1}, "sort": {0, 2},
}

func isMethod(name string) bool {
	_, ok := methods[name]
	return ok
}

// changesList reports whether a node calls a method that changes its list.
func changesList(tree *ast.Program, id ast.ID) bool {
	return tree.Nodes[id].Kind == ast.MethodExpr && (tree.Text(id) == "append" || tree.Text(id) == "sort")
}

// checkMethod reports whether there is such a method, and the call suits it.
func (m *Interpreter) checkMethod(id ast.ID) bool {
	name, args := m.tree.Text(id), m.tree.Children(id)[1:]
	counts, ok := methods[name]
	misfit := func(arg ast.ID) bool {
		if name == "sort" {
			return !m.isNamed(arg) || m.tree.Text(arg) != "key" && m.tree.Text(arg) != "reverse"
		}
		return arg == ast.NoID || m.isNamed(arg)
	}
	switch span := m.inSource(m.tree.TextSpan(id)); {
	case !ok:
		m.refuse(ast.CodeSyntax, span, "there is no method "+ast.Clip(name),
			"a list has append, sort, count and index, and a record has keys, values, items and get.\n"+
				"join lists with xs += ys, group with d[k] = d.get(k, []) + [x], and drop items with a slice; "+textHint)
	case len(args) < counts[0] || len(args) > counts[1] || slices.ContainsFunc(args, misfit):
		m.refuse(ast.CodeSyntax, m.span(id), "these arguments do not fit "+name,
			"write keys(), values(), items(), get(key, default), count(x), index(x), append(x) or sort(key=f, reverse=true)")
	default:
		return true
	}
	return false
}

func (m *Interpreter) methodCall(id ast.ID) value {
	switch {
	case !m.checkMethod(id):
		return failed
	case changesList(m.tree, id):
		return m.refuse(ast.CodeSyntax, m.span(id), m.tree.Text(id)+" changes its list, and gives no value", "make it a statement of its own")
	case m.tree.Text(id) == "get":
		return m.withOperands(id, m.peek, m.expression)
	}
	return m.withOperands(id, m.expression, m.expression)
}

// method applies a method that changes nothing.
func (m *Interpreter) method(id ast.ID, operands []value) value {
	name, span, receiver := m.tree.Text(id), m.span(id), operands[0]
	switch name {
	case "copy":
		return m.copyOf(receiver, span)
	case "count", "index":
		return m.search(m.asList(receiver, false, span), operands[1], name == "count", span)
	case "get":
		key, ok := m.keyName(operands[1], span)
		if !ok {
			return failed
		}
		if found, ok := m.lookUp(receiver, key, span); ok {
			return found
		}
	}
	record := m.structured(receiver, span)
	switch {
	case record.isFailed():
		return failed
	case record.kind != kindRecord:
		return m.mismatch(record, "a record", span, "only a record has "+name+m.shapeHint(record))
	case name == "get" && len(operands) > 2:
		return operands[2]
	case name == "get":
		return null
	case name == "keys":
		return m.keysOf(record, span)
	}
	values := m.list(slices.Clone(m.items(record, span)), span)
	if name == "values" {
		return values
	}
	return m.zip([]value{record, values}, span)
}

// search counts the items of a list that are x, or else gives the position of the first.
func (m *Interpreter) search(list, x value, counts bool, span ast.Span) value {
	for found, next := 0, 0; ; found++ {
		i, ok := m.find(list, x, next, span)
		switch next = i + 1; {
		case !ok:
			return failed
		case i >= 0 && !counts:
			return m.count(int64(i), span)
		case i < 0 && counts:
			return m.count(int64(found), span)
		case i < 0:
			return m.fail(ast.CodeDomain, span, fmt.Sprintf("%s has no such item", list.describe()), "test it first, with: x in xs")
		}
	}
}

func itoa(n int64) string { return strconv.FormatInt(n, 10) }
