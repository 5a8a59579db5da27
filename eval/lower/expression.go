package lower

import (
	"slices"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
)

func (l *lowerer) expression(id ast.ID) value {
	node := &l.tree.Nodes[id]
	if !l.spend(1, l.place(node.Span)) {
		return failed
	}
	if node.Kind == ast.NumberLit {
		return l.number(id)
	}
	var v value
	l.budget.nesting++
	switch node.Kind {
	case ast.OperationExpr:
		v = l.operation(id)
	case ast.NameExpr:
		v = l.name(id)
	case ast.CallExpr:
		v = l.call(id)
	case ast.IfExpr, ast.AndExpr, ast.OrExpr, ast.ListCompExpr:
		v = l.lazy(id, node.Kind)
	default:
		v = l.other(id)
	}
	l.budget.nesting--
	return v
}

// other lowers the kinds that recursion seldom passes through, which keeps the
// stack frame of expression small.
func (l *lowerer) other(id ast.ID) value {
	children, span := l.tree.Children(id), l.span(id)
	switch kind := l.kindOf(id); kind {
	case ast.TextLit:
		return text(l.tree.Text(id))
	case ast.TrueLit, ast.FalseLit:
		return truth(kind == ast.TrueLit)
	case ast.DegreesExpr:
		return l.inDegrees(l.grouped(children[0]), span)
	case ast.EitherExpr:
		return l.either(id)
	case ast.CompareExpr:
		return l.comparison(id)
	case ast.NotExpr:
		return l.not(l.grouped(children[0]), span)
	case ast.ListExpr, ast.BracketExpr:
		return l.listLiteral(id)
	case ast.RangeExpr:
		return l.inclusiveRange(id)
	case ast.IndexExpr:
		return l.index(l.expression(children[0]), l.expression(children[1]), span)
	case ast.SliceExpr:
		return l.slice(id)
	case ast.ToolCallExpr:
		return l.toolCall(id)
	case ast.MemberExpr:
		return l.member(l.expression(children[0]), l.tree.Text(id), span)
	}
	return l.fail(ast.CodeSyntax, span, "this has no value here", "only the argument of a function or a tool can be named")
}

// lazy lowers a construct that may skip some of its parts, whose names must be bound all the same.
func (l *lowerer) lazy(id ast.ID, kind ast.NodeKind) value {
	checked := l.checked
	if !checked && !l.passesCheck(id) {
		return failed
	}
	l.checked = true
	var v value
	switch parts := l.tree.Children(id); kind {
	case ast.IfExpr:
		v = l.choose(l.grouped(parts[0]), parts)
	case ast.ListCompExpr:
		v = l.comprehension(parts[0], parts[1:])
	default:
		v = l.connect(l.grouped(parts[0]), parts, kind == ast.OrExpr)
	}
	l.checked = checked
	return v
}

// number adds a literal, just once however often its text is expanded.
func (l *lowerer) number(id ast.ID) value {
	if l.tree != l.main {
		if n, ok := l.tree.Number(id).Int64(); ok {
			return l.count(n, l.site)
		}
	}
	if l.locals == nil || l.tree != l.main {
		return l.literal(l.tree.Number(id), l.span(id))
	}
	if l.literals == nil {
		l.literals = make([]graph.ID, len(l.tree.Nodes))
	}
	if l.literals[id] == 0 {
		l.literals[id] = 1 + l.literal(l.tree.Number(id), l.span(id)).node
	}
	return numberAt(l.literals[id] - 1)
}

// operation walks down the first operands in a loop, since a flat sum is as deep as it is long.
func (l *lowerer) operation(id ast.ID) value {
	tree, mark := l.tree, len(l.spine)
	for tree.Nodes[id].Kind == ast.OperationExpr && len(tree.Children(id)) > 0 {
		l.spine = append(l.spine, id)
		id = tree.Children(id)[0]
	}
	l.budget.steps += max(len(l.spine)-mark-1, 0) // expression has counted one
	var v value
	if tree.Nodes[id].Kind == ast.OperationExpr {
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

func (l *lowerer) otherOperation(id ast.ID, first value) value {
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
func (l *lowerer) each(ids []ast.ID, lower func(ast.ID) value) []value {
	values := make([]value, len(ids))
	l.budget.steps += len(ids) // now, since the first may recur without end
	for i, id := range ids {
		values[i] = lower(id)
	}
	return values
}

// grouped lowers an expression in a place where [2+3] only groups, as an operand is.
func (l *lowerer) grouped(id ast.ID) value {
	if l.kindOf(id) != ast.BracketExpr {
		return l.expression(id)
	}
	outer := id
	for ; l.kindOf(id) == ast.BracketExpr && l.kindOf(l.tree.Children(id)[0]) != ast.ListExpr; l.budget.steps++ {
		id = l.tree.Children(id)[0]
	}
	v := l.expression(id)
	v.bracketed = id != outer && v.kind != kindList
	return v
}

// either accepts text that has two readings, if they surely agree.
func (l *lowerer) either(id ast.ID) value {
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
