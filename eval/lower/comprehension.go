package lower

import (
	"fmt"
	"slices"

	"github.com/calcc-dev/calcc/ast"
)

// collector gathers the items of a comprehension.
type collector struct {
	element ast.ID
	items   []value
	// gaps are the positions in items of pending lists, which are to be spliced in.
	gaps []int
}

func (l *lowerer) comprehension(element ast.ID, clauses []ast.ID) value {
	if len(clauses) > ast.MaxDepth { // each is inside the one before
		return l.halt(l.span(element), fmt.Sprintf("a comprehension may have at most %d clauses", ast.MaxDepth),
			"join its conditions with and")
	}
	c := collector{element: element}
	return l.gathered(&c, l.collect(&c, clauses))
}

// collect adds the element for each way through the clauses, and reports whether all went well.
func (l *lowerer) collect(c *collector, clauses []ast.ID) bool {
	if len(clauses) == 0 {
		item := l.expression(c.element)
		c.items = append(c.items, item)
		return item.kind != kindFailed && l.hasRoomFor(uint64(len(c.items)), l.span(c.element))
	}
	subject := l.tree.Children(clauses[0])
	l.budget.nesting++
	ok := l.follow(c, clauses, l.expression(subject[len(subject)-1]))
	l.budget.nesting--
	return ok
}

// follow is collect, given the list or the condition of the first clause.
func (l *lowerer) follow(c *collector, clauses []ast.ID, subject value) bool {
	clause, span := clauses[0], l.span(clauses[0])
	if subject = subject.settled(); subject.kind == kindPending {
		element := c.element
		c.gaps = append(c.gaps, len(c.items))
		c.items = append(c.items, l.afterDecision(subject, func(subject value) value {
			rest := collector{element: element}
			return l.gathered(&rest, l.follow(&rest, clauses, subject))
		}))
		return true
	}
	if l.kindOf(clause) == ast.IfClause {
		passes := l.asTruth(subject, span)
		return passes.kind != kindFailed && (!passes.truth || l.collect(c, clauses[1:]))
	}
	if subject.kind != kindList {
		l.notAList(subject, span)
		return false
	}
	locals, scope := l.locals, l.scope
	for _, item := range subject.items {
		before := l.reports
		l.match(l.tree.Children(clause)[0], item, l.bindLocal)
		ok := l.reports == before && l.collect(c, clauses[1:])
		if l.locals, l.scope = locals, scope; !ok {
			return false
		}
	}
	return true
}

// gathered returns the list of what c has collected.
func (l *lowerer) gathered(c *collector, ok bool) value {
	span := l.span(c.element)
	switch {
	case !ok:
		return failed
	case c.gaps == nil:
		return l.list(c.items, nil, span)
	}
	return l.splice(c.items, c.gaps, span)
}

func (l *lowerer) splice(items []value, gaps []int, span ast.Span) value {
	lists := make([]value, len(gaps))
	for i, gap := range gaps {
		lists[i] = items[gap]
	}
	return l.withLists(lists, span, func(lists []value) value {
		var all []value
		next := 0
		for i, gap := range gaps {
			all = append(append(all, items[next:gap]...), lists[i].items...)
			next = gap + 1
		}
		return l.list(slices.Concat(all, items[next:]), nil, span)
	})
}
