package lower

import (
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/syntax"
)

func (l *lowerer) expression(id syntax.ID) value {
	node := &l.tree.Nodes[id]
	if !l.spend(1, l.place(node.Span)) {
		return failed
	}
	if node.Kind == syntax.Number {
		return l.number(id)
	}
	var v value
	l.budget.nesting++
	switch node.Kind {
	case syntax.Operation:
		v = l.operation(id)
	case syntax.Name:
		v = l.name(id)
	case syntax.Call:
		v = l.call(id)
	case syntax.If, syntax.And, syntax.Or, syntax.Comprehension:
		v = l.lazy(id, node.Kind)
	default:
		v = l.other(id)
	}
	l.budget.nesting--
	return v
}

// other lowers the kinds that recursion seldom passes through, which keeps the
// stack frame of expression small.
func (l *lowerer) other(id syntax.ID) value {
	children, span := l.tree.Children(id), l.span(id)
	switch kind := l.kindOf(id); kind {
	case syntax.Text:
		return text(l.tree.Text(id))
	case syntax.True, syntax.False:
		return truth(kind == syntax.True)
	case syntax.Degrees:
		return l.inDegrees(l.grouped(children[0]), span)
	case syntax.Either:
		return l.either(id)
	case syntax.Compare:
		return l.comparison(id)
	case syntax.Not:
		return l.not(l.grouped(children[0]), span)
	case syntax.List, syntax.Bracket:
		return l.listLiteral(id)
	case syntax.Range:
		return l.inclusiveRange(id)
	case syntax.Index:
		return l.index(l.expression(children[0]), l.expression(children[1]), span)
	case syntax.Slice:
		return l.slice(id)
	case syntax.ToolCall:
		return l.toolCall(id)
	case syntax.Member:
		return l.member(l.expression(children[0]), l.tree.Text(id), span)
	}
	return l.fail(ast.CodeSyntax, span, "this has no value here", "only the argument of a function or a tool can be named")
}

// lazy lowers a construct that may skip some of its parts, whose names must be bound all the same.
func (l *lowerer) lazy(id syntax.ID, kind syntax.Kind) value {
	checked := l.checked
	if !checked && !l.passesCheck(id) {
		return failed
	}
	l.checked = true
	var v value
	switch parts := l.tree.Children(id); kind {
	case syntax.If:
		v = l.choose(l.grouped(parts[0]), parts)
	case syntax.Comprehension:
		v = l.comprehension(parts[0], parts[1:])
	default:
		v = l.connect(l.grouped(parts[0]), parts, kind == syntax.Or)
	}
	l.checked = checked
	return v
}

// number adds a literal, just once however often its text is expanded.
func (l *lowerer) number(id syntax.ID) value {
	if l.tree != l.main {
		if n, ok := l.tree.Number(id).Int64(); ok {
			return l.count(n, l.site)
		}
	}
	if l.locals == nil || l.tree != l.main {
		return l.literal(l.tree.Number(id), l.span(id))
	}
	if l.literals == nil {
		l.literals = make([]ast.ID, len(l.tree.Nodes))
	}
	if l.literals[id] == 0 {
		l.literals[id] = 1 + l.literal(l.tree.Number(id), l.span(id)).node
	}
	return numberAt(l.literals[id] - 1)
}

// operation walks down the first operands in a loop, since a flat sum is as deep as it is long.
func (l *lowerer) operation(id syntax.ID) value {
	tree, mark := l.tree, len(l.spine)
	if size := tree.PlainSize(id); size > 0 && l.locals == nil && tree == l.main {
		return l.plainArithmetic(id-size+1, id)
	}
	for tree.Nodes[id].Kind == syntax.Operation && len(tree.Children(id)) > 0 {
		l.spine = append(l.spine, id)
		id = tree.Children(id)[0]
	}
	l.budget.steps += max(len(l.spine)-mark-1, 0) // expression has counted one
	var v value
	if tree.Nodes[id].Kind == syntax.Operation {
		v = l.apply(tree.Nodes[id].Op, l.span(id))
	} else {
		v = l.grouped(id)
	}
	for len(l.spine) > mark {
		id, l.spine = l.spine[len(l.spine)-1], l.spine[:len(l.spine)-1]
		switch op, operands := tree.Nodes[id].Op, tree.Children(id); {
		case len(operands) == 2 && op.Arity() == 2:
			v = l.binary(op, l.span(id), v, l.grouped(operands[1]))
		default:
			v = l.otherOperation(id, v)
		}
	}
	return v
}

// plainArithmetic copies a run of numbers and operators, whose order is already a program's.
// It adds just the nodes that number and binary would.
func (l *lowerer) plainArithmetic(first, last syntax.ID) value {
	tree, program := l.tree, l.program
	if !l.spend(int(last-first), l.span(last)) {
		return failed
	}
	program.SetScope(l.scope)
	shift := ast.ID(len(program.Nodes)) - ast.ID(first)
	for id := first; id <= last; id++ {
		if node := &tree.Nodes[id]; node.Kind == syntax.Number {
			program.AddNumber(tree.Number(id), node.Span)
		} else {
			operands := tree.Children(id)
			program.Add(node.Op, node.Span, ast.ID(operands[0])+shift, ast.ID(operands[1])+shift)
		}
	}
	return numberAt(program.Root())
}

func (l *lowerer) otherOperation(id syntax.ID, first value) value {
	op, rest := l.tree.Nodes[id].Op, l.tree.Children(id)[1:]
	if !l.spend(1, l.span(id)) {
		return failed
	}
	if op.Arity() == 1 {
		return l.apply(op, l.span(id), first)
	}
	return l.aggregate(op, l.span(id), slices.Insert(l.each(rest, l.expression), 0, first))
}

// each lowers several expressions into a new slice.
func (l *lowerer) each(ids []syntax.ID, lower func(syntax.ID) value) []value {
	values := make([]value, len(ids))
	l.budget.steps += len(ids) // now, since the first may recur without end
	for i, id := range ids {
		values[i] = lower(id)
	}
	return values
}

// grouped lowers an expression in a place where [2+3] only groups, as an operand is.
func (l *lowerer) grouped(id syntax.ID) value {
	if l.kindOf(id) != syntax.Bracket {
		return l.expression(id)
	}
	outer := id
	for ; l.kindOf(id) == syntax.Bracket && l.kindOf(l.tree.Children(id)[0]) != syntax.List; l.budget.steps++ {
		id = l.tree.Children(id)[0]
	}
	v := l.expression(id)
	v.bracketed = id != outer && v.kind != kindList
	return v
}

// either accepts text that has two readings, if they surely agree.
func (l *lowerer) either(id syntax.ID) value {
	before := len(l.mistakes)
	readings := l.each(l.tree.Children(id), l.grouped)
	first, second := readings[0].settled(), readings[1].settled()
	if first.kind == kindFailed && second.kind == kindFailed || l.budget.isSpent() {
		return failed
	}
	l.mistakes = l.mistakes[:before]
	if first.kind == kindNumber && second.kind == kindNumber && first.angle == second.angle {
		if order, err := l.evaluator().Compare(first.node, second.node, l.span(id)); err == nil && order == 0 {
			return first
		}
	}
	refusal := *l.tree.Refusal(id)
	refusal.Source, refusal.Span = l.main.Source, l.place(refusal.Span)
	return l.report(&refusal)
}
