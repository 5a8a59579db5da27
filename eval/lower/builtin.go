package lower

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/calcc-dev/calcc/ast"
)

// callLibrary applies a function of the library, for the call id. It keeps nothing of args.
func (l *lowerer) callLibrary(f *function, id ast.ID, args []value) value {
	span := l.span(id)
	switch {
	case l.mayBeProduct(f, id, args):
		name := ast.Clip(l.tree.Text(id))
		return l.refuse(ast.CodeAmbiguous, span, name+" is both a function and a variable here",
			fmt.Sprintf("write %s * (…) to multiply, or rename the variable", name))
	case f.name == "len" && l.mayJoinLists(l.tree.Children(id)[0]) && args[0].kind == kindList:
		return l.refuse(ast.CodeAmbiguous, span, "Python would join or repeat lists here, but calcc goes item by item",
			"add or multiply the lengths, as in len(xs) + len(ys)")
	case f.isOperation && f.rest != "":
		return l.aggregate(f.op, span, slices.Clone(args))
	case f.isOperation && len(args) > len(f.params): // add(1, 2, 3)
		v := args[0]
		for _, next := range args[1:] {
			v = l.binary(f.op, span, v, next)
		}
		return v
	case f.isOperation:
		return l.apply(f.op, span, args...)
	case f.source == "":
		return l.builtin(f.name, slices.Clone(args), span)
	}
	return l.callPrelude(f, slices.Clone(args), span)
}

// mayBeProduct reports whether a call such as sign(2 + 3) could multiply a variable.
// Nobody writes that of the classic functions, or of a list.
func (l *lowerer) mayBeProduct(f *function, id ast.ID, args []value) bool {
	return !f.isOperation && len(args) == 1 && args[0].kind != kindList && !args[0].settled().hasOpenShape() &&
		l.tree.Library(id) == ast.NoLibrary && !l.inLibrary && l.hasValue(l.tree.Text(id))
}

// mayJoinLists reports whether an argument is a sum or a product. Item by item
// those keep a list's length, so nobody who means that asks for it.
func (l *lowerer) mayJoinLists(arg ast.ID) bool {
	node := l.tree.Nodes[arg]
	return node.Kind == ast.OperationExpr && (node.Op == ast.Add || node.Op == ast.Multiply)
}

// callPrelude expands a definition of the prelude. It takes over args.
func (l *lowerer) callPrelude(f *function, args []value, span ast.Span) value {
	f.parseOnce.Do(func() { f.parseErr = f.parse(&Options{}) })
	if f.parseErr != nil {
		panic(fmt.Sprintf("lower: %s in the prelude: %v", f.name, f.parseErr))
	}
	switch fixed := len(f.params) - 1; {
	case !f.takesLists:
		return l.itemwise(args, span, func(args []value) value { return l.expand(f, args, span) })
	case f.rest == "":
		return l.expand(f, args, span)
	case len(args) == len(f.params) && l.refusesBrackets(args[fixed], span):
		return failed
	default:
		return l.flattened(args[fixed:], span, func(items []value) value {
			if len(items) == 0 {
				return l.noNumbers(f.name, span)
			}
			numbers := l.list(items, nil, span)
			return l.itemwise(args[:fixed], span, func(args []value) value {
				return l.expand(f, append(slices.Clip(args), numbers), span)
			})
		})
	}
}

// builtin applies what the prelude declares but the language cannot say. It takes over args.
func (l *lowerer) builtin(name string, args []value, span ast.Span) value {
	switch name {
	case "pi":
		return l.apply(ast.Pi, span)
	case "round":
		return l.apply(ast.RoundTo, span, args...)
	case "not":
		return l.not(args[0], span)
	case "len":
		return l.withLists(args, span, func(lists []value) value { return l.count(int64(len(lists[0].items)), span) })
	case "range":
		return l.withWholes(args, "each argument of range", span, func(n []int64) value { return l.pythonRange(n, span) })
	case "zip":
		return l.withLists(args, span, func(lists []value) value { return l.zip(lists, span) })
	case "cumsum":
		return l.withLists(args, span, func(lists []value) value { return l.runningSums(lists, span) })
	case "sorted":
		return l.withLists(args, span, func(lists []value) value {
			return l.withNumbers(slices.Clone(lists[0].items), span, func(items []value) value { return l.sorted(items, span) })
		})
	case "plain":
		return l.withWholes(args, "a count", span, func(n []int64) value { return l.count(n[0], span) })
	case "isKnown":
		x := args[0].settled()
		return truth(x.kind != kindCall && (x.kind != kindNumber || l.evaluator().IsKnown(x.node)))
	case "inDegrees":
		return truth(args[0].angle == ast.AngleDegrees)
	case "isList":
		return l.isList(args[0])
	case "undefined":
		return l.fail(ast.CodeDomain, span, args[0].text, args[1].text)
	case "ambiguous":
		return l.fail(ast.CodeAmbiguous, span, args[0].text, args[1].text)
	}
	panic("lower: the prelude declares " + name + ", which is not built in")
}

func (l *lowerer) isList(v value) value {
	if v = v.settled(); v.hasOpenShape() {
		return l.after([]value{v}, func(v []value) value { return l.isList(v[0]) })
	}
	return truth(v.kind == kindList)
}

func (l *lowerer) pythonRange(args []int64, span ast.Span) value {
	if len(args) == 1 {
		args = []int64{0, args[0]}
	}
	args = append(args, 1)
	start, stop, step := args[0], args[1], args[2]
	if step == 0 {
		return l.zeroStep(span)
	}
	return l.progression(start, step, stepsBetween(start, stop, step), span)
}

// zip refuses lists of unequal length, where Python would drop the extra items.
func (l *lowerer) zip(lists []value, span ast.Span) value {
	for _, list := range lists {
		if len(list.items) != len(lists[0].items) {
			return l.unequal(lists[0], list, span)
		}
	}
	rows := make([]value, len(lists[0].items))
	for i := range rows {
		row := make([]value, len(lists))
		for j, list := range lists {
			row[j] = list.items[i]
		}
		if rows[i] = l.list(row, nil, span); rows[i].kind == kindFailed {
			return failed
		}
	}
	return l.list(rows, nil, span)
}

func (l *lowerer) runningSums(lists []value, span ast.Span) value {
	return l.flattened(lists, span, func(items []value) value {
		for i := 1; i < len(items); i++ {
			items[i] = l.binary(ast.Add, span, items[i-1], items[i])
		}
		return l.list(items, nil, span)
	})
}

// sorted orders numbers by their true values, and keeps each one's formula.
func (l *lowerer) sorted(items []value, span ast.Span) value {
	l.commonAngle(items, span)
	type keyed struct {
		value
		key float64 // the nearest, which spares most exact comparisons; NaN if it is not at hand
	}
	order := make([]keyed, len(items))
	for i, item := range items {
		order[i] = keyed{item, math.NaN()}
		if n, ok := l.evaluator().Small(item.node); ok {
			order[i].key = n.Float64()
		}
	}
	ok := l.spend(stepsPerSorted*len(items), span)
	slices.SortFunc(order, func(a, b keyed) int {
		if a.key < b.key || a.key > b.key {
			return cmp.Compare(a.key, b.key)
		}
		if ok = ok && l.spend(1, span); !ok {
			return 0
		}
		sign, err := l.evaluator().Compare(a.node, b.node, span)
		if err != nil {
			l.undecided(err, span)
			ok = false
		}
		return sign
	})
	if !ok {
		return failed
	}
	for i := range items {
		items[i] = order[i].value
	}
	return l.list(items, nil, span)
}
