package lower

import (
	"fmt"
	"slices"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
)

// binary is apply, with a short way for two plain numbers.
func (l *lowerer) binary(op ast.Op, span ast.Span, a, b value) value {
	if op <= ast.Pow && a.isPlain() && b.isPlain() {
		return numberAt(l.add(op, span, a.node, b.node))
	}
	return l.apply(op, span, a, b)
}

func (v value) isPlain() bool { return v.traits == traits{kind: kindNumber} }

// apply adds an operation of fixed arity, for each item of any lists among args.
func (l *lowerer) apply(op ast.Op, span ast.Span, args ...value) value {
	for _, arg := range args {
		if arg.kind != kindNumber {
			return l.itemwise(slices.Clone(args), span, func(args []value) value {
				return l.computeLater(op, span, args)
			})
		}
	}
	return l.compute(op, span, args)
}

// computeLater is compute for values that are no lists, but may not be numbers yet. It takes over args.
func (l *lowerer) computeLater(op ast.Op, span ast.Span, args []value) value {
	if !slices.ContainsFunc(args, value.isNoNumber) {
		return l.compute(op, span, args)
	}
	return l.withNumbers(args, span, func(args []value) value { return l.compute(op, span, args) }).noList()
}

func (v value) isNoNumber() bool { return v.kind != kindNumber }

// compute adds an operation on numbers. It may change args.
func (l *lowerer) compute(op ast.Op, span ast.Span, args []value) value {
	angle, ok := l.angleOf(op, span, args)
	if !ok {
		return failed
	}
	result := value{traits: traits{kind: kindNumber, angle: angle}}
	nodes := make([]graph.ID, 0, len(args))
	for _, arg := range args {
		nodes = append(nodes, arg.node)
		result.bracketed = result.bracketed || arg.bracketed && (op == ast.Add || op == ast.Multiply)
	}
	result.node = l.add(op, span, nodes...)
	return result
}

// itemwise calls f on args or, if some are lists, on each position of them in
// turn, and lists the results. It takes over args.
func (l *lowerer) itemwise(args []value, span ast.Span, f func([]value) value) value {
	model, isOpen := failed, false // the first list, and whether another argument may become one
	for i := range args {
		switch args[i] = args[i].settled(); {
		case args[i].kind == kindFailed:
			return failed
		case args[i].hasOpenShape():
			isOpen = true
		case args[i].kind == kindList && model.kind != kindList:
			model = args[i]
		}
	}
	switch {
	case isOpen && (model.kind != kindList || len(model.items) == 0):
		return l.after(args, func(args []value) value { return l.itemwise(args, span, f) })
	case model.kind != kindList:
		return f(args)
	}
	return l.eachItem(model, args, span, f)
}

// eachItem is itemwise, given a list among args.
func (l *lowerer) eachItem(model value, args []value, span ast.Span, f func([]value) value) value {
	for _, arg := range args {
		if !l.pairsWith(model, arg, span) {
			return failed
		}
	}
	results, rows := make([]value, len(model.items)), []value(nil)
	for i := range results {
		if len(rows) == 0 {
			const rowsAtOnce = 256
			rows = make([]value, min(len(results)-i, rowsAtOnce)*len(args))
		}
		row := rows[:len(args):len(args)]
		rows = rows[len(args):]
		for j, arg := range args {
			row[j] = l.partnerOf(model, i, arg, span)
		}
		if results[i] = l.itemwise(row, span, f); results[i].kind == kindFailed || !l.spend(stepsPerItem, span) {
			return failed
		}
	}
	return l.list(results, nil, span)
}

// partnerOf returns the part of v that goes with item i of a list. It does not
// wait to learn whether v is a list, so the calls in that item can start.
func (l *lowerer) partnerOf(list value, i int, v value, span ast.Span) value {
	switch {
	case v.kind == kindList:
		return v.items[i]
	case v.hasOpenShape():
		return l.after([]value{v}, func(v []value) value {
			if !l.pairsWith(list, v[0], span) {
				return failed
			}
			return l.partnerOf(list, i, v[0], span)
		})
	}
	return v
}

// pairsWith reports whether it is clear what goes with each item of list, and refuses otherwise.
func (l *lowerer) pairsWith(list, other value, span ast.Span) bool {
	switch {
	case other.bracketed:
		l.fail(ast.CodeAmbiguous, span, "the square brackets could group, or make a list of one",
			"use round brackets to group; + does not join lists")
	case other.kind != kindList:
		return true
	case len(other.items) != len(list.items):
		l.unequal(list, other, span)
	case len(list.items) > 0 && differInDepth(list.items[0].settled(), other.items[0].settled()):
		l.fail(ast.CodeAmbiguous, span, "a list could go with the rows of a list of lists, or with its columns",
			"say which, as in [row * v for row in m]")
	default:
		return true
	}
	return false
}

func differInDepth(a, b value) bool {
	return (a.kind == kindList) != (b.kind == kindList) && !a.hasOpenShape() && !b.hasOpenShape()
}

func (l *lowerer) unequal(a, b value, span ast.Span) value {
	return l.fail(ast.CodeDomain, span, fmt.Sprintf("the lists have %d and %d items", len(a.items), len(b.items)),
		"lists go together item by item, so they must be equally long")
}

// aggregate adds an operation on all the numbers in args, which it takes over.
func (l *lowerer) aggregate(op ast.Op, span ast.Span, args []value) value {
	if len(args) == 1 && op != ast.Sum && l.refusesBrackets(args[0], span) {
		return failed
	}
	return l.flattened(args, span, func(items []value) value {
		switch {
		case len(items) > 0:
			return l.computeLater(op, span, items)
		case op == ast.Sum:
			return l.literal(number.Int(0), span)
		case op == ast.Product:
			return l.literal(number.Int(1), span)
		}
		return l.noNumbers(op.String(), span)
	})
}

func (l *lowerer) noNumbers(function string, span ast.Span) value {
	return l.fail(ast.CodeDomain, span, function+" of an empty list has no value", "give it at least one number")
}

// refusesBrackets refuses a number such as [100]*5 where a list could be meant.
func (l *lowerer) refusesBrackets(v value, span ast.Span) bool {
	if v.bracketed {
		l.fail(ast.CodeAmbiguous, span, "the square brackets could group, or make a list to repeat",
			"use round brackets to group; write [x for i in 1..n] to repeat x")
	}
	return v.bracketed
}

// flattened hands then the values in args at every level, once it is known which are lists.
func (l *lowerer) flattened(args []value, span ast.Span, then func([]value) value) value {
	items := args
	if slices.ContainsFunc(args, value.isNoNumber) {
		items = l.appendLeaves(nil, args, span)
	}
	switch {
	case l.budget.isSpent() || slices.ContainsFunc(items, func(v value) bool { return v.kind == kindFailed }):
		return failed
	case slices.ContainsFunc(items, value.hasOpenShape):
		return l.after([]value{l.arrived(items, span)}, func([]value) value { return l.flattened(items, span, then) })
	}
	return then(items)
}

func (l *lowerer) appendLeaves(leaves, values []value, span ast.Span) []value {
	if !l.spend(len(values), span) {
		return leaves
	}
	leaves = slices.Grow(leaves, len(values))
	for _, v := range values {
		if v = v.settled(); v.kind == kindList {
			leaves = l.appendLeaves(leaves, v.items, span)
		} else {
			leaves = append(leaves, v)
		}
	}
	return leaves
}
