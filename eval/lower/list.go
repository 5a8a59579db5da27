package lower

import (
	"fmt"

	"github.com/calcc-dev/calcc/ast"
)

// listLiteral lowers a list that is written out. An item that is a name keeps it, to label an answer.
func (l *lowerer) listLiteral(id ast.ID) value {
	items := l.tree.Children(id)
	if l.kindOf(id) == ast.BracketExpr && l.kindOf(items[0]) == ast.RangeExpr { // [1..5]
		return l.expression(items[0])
	}
	var names []string
	for i, item := range items {
		if l.locals == nil && l.kindOf(item) == ast.NameExpr {
			if names == nil {
				names = make([]string, len(items))
			}
			names[i] = l.tree.Text(item)
		}
	}
	return l.list(l.each(items, l.expression), names, l.span(id))
}

// withLists hands args to then once they have all arrived, if they are lists. It takes over args.
func (l *lowerer) withLists(args []value, span ast.Span, then func([]value) value) value {
	for i := range args {
		switch args[i] = args[i].settled(); {
		case args[i].hasOpenShape():
			return l.after(args, func(args []value) value { return l.withLists(args, span, then) })
		case args[i].kind != kindList:
			return l.notAList(args[i], span)
		}
	}
	return then(args)
}

func (l *lowerer) notAList(v value, span ast.Span) value {
	if v.kind == kindFailed || l.refusesBrackets(v, span) {
		return failed
	}
	return l.fail(ast.CodeDomain, span, "expected a list, found "+v.describe(), "write a list as [1, 2, 3] or 1..3")
}

// withWholes hands then the values of args, which decide a shape. What names one of them in a message.
func (l *lowerer) withWholes(args []value, what string, span ast.Span, then func([]int64) value) value {
	return l.withNumbers(args, span, func(args []value) value {
		wholes := make([]int64, len(args))
		for i, arg := range args {
			n, ok, err := l.evaluator().Whole(arg.node)
			if err != nil {
				return l.undecided(err, span)
			}
			if !ok {
				return l.notWhole(arg, what, span)
			}
			wholes[i] = n
		}
		return then(wholes)
	})
}

func (l *lowerer) notWhole(v value, what string, span ast.Span) value {
	n, err := l.evaluator().Value(v.node)
	switch {
	case err != nil:
		return l.pass(err)
	case n.IsWhole():
		return l.fail(ast.CodeLimit, span, what+" is too large", "keep it within 18 digits")
	}
	return l.fail(ast.CodeDomain, span, fmt.Sprintf("%s must be a whole number, not %s", what, n), "round it first, or divide with //")
}

// inclusiveRange lowers a..b. A computed range may well be empty, but 10..1 may be meant to count down.
func (l *lowerer) inclusiveRange(id ast.ID) value {
	ends, span := l.tree.Children(id), l.span(id)
	literal := l.kindOf(ends[0]) == ast.NumberLit && l.kindOf(ends[1]) == ast.NumberLit
	return l.withWholes(l.each(ends, l.grouped), "the end of a range", span, func(n []int64) value {
		first, last := n[0], n[1]
		switch {
		case first <= last:
			return l.progression(first, 1, uint64(last)-uint64(first)+1, span)
		case literal && first-1 > last:
			return l.fail(ast.CodeAmbiguous, span, "this range could count down, or be empty",
				fmt.Sprintf("write range(%d, %d, -1) to count down", first, last-1))
		}
		return l.list(nil, nil, span)
	})
}

// progression lists count numbers, as literals.
func (l *lowerer) progression(first, step int64, count uint64, span ast.Span) value {
	if !l.hasRoomFor(count, span) || !l.spend(int(count), span) {
		return failed
	}
	items := make([]value, count)
	for i := range items {
		items[i] = l.count(first+int64(i)*step, span)
	}
	return l.list(items, nil, span)
}

// stepsBetween counts the numbers from start, by a step that is not 0, that come before stop.
func stepsBetween(start, stop, step int64) uint64 {
	if step < 0 {
		start, stop, step = stop, start, -step
	}
	if stop <= start {
		return 0
	}
	return (uint64(stop)-uint64(start)-1)/uint64(step) + 1
}

func (l *lowerer) zeroStep(span ast.Span) value {
	return l.fail(ast.CodeDomain, span, "the step cannot be 0", "use a negative step to count down")
}

func (l *lowerer) index(list, position value, span ast.Span) value {
	if position = position.settled(); position.kind == kindText {
		return l.member(list, position.text, span)
	}
	return l.withLists([]value{list}, span, func(lists []value) value {
		return l.withWholes([]value{position}, "an index", span, func(n []int64) value {
			items, i := lists[0].items, n[0]
			length := int64(len(items))
			if i < -length || i >= length {
				return l.fail(ast.CodeDomain, span, fmt.Sprintf("index %d is out of range in a list of %d", i, length),
					"indexes count from 0, and from -1 at the end")
			}
			return items[(i+length)%length]
		})
	})
}

// slice lowers xs[start:stop:step] as Python does.
func (l *lowerer) slice(id ast.ID) value {
	parts, span := l.tree.Children(id), l.span(id)
	list := l.expression(parts[0])
	bounds := l.each(parts[1:], func(part ast.ID) value {
		if part == ast.NoID {
			return l.count(1, span)
		}
		return l.grouped(part)
	})
	return l.withLists([]value{list}, span, func(lists []value) value {
		return l.withWholes(bounds, "an index", span, func(n []int64) value {
			items, step := lists[0].items, n[2]
			if step == 0 {
				return l.zeroStep(span)
			}
			ends := sliceEnds(int64(len(items)), step, n[:2], parts[1:3])
			count := int(stepsBetween(ends[0], ends[1], step))
			picked := make([]value, count)
			for i := range picked {
				picked[i] = items[ends[0]+int64(i)*step]
			}
			return l.list(picked, nil, span)
		})
	})
}

// sliceEnds returns where a slice starts and stops: the given indexes kept within
// the list, or its own ends where none is written.
func sliceEnds(length, step int64, given []int64, written []ast.ID) [2]int64 {
	low, high := int64(0), length
	ends := [2]int64{low, high}
	if step < 0 {
		low, high = -1, length-1
		ends = [2]int64{high, low}
	}
	for i, index := range given {
		if index < 0 {
			index += length
		}
		if written[i] != ast.NoID {
			ends[i] = min(max(index, low), high)
		}
	}
	return ends
}
