package eval

import (
	"fmt"
	"slices"

	"github.com/calcc-dev/calcc/ast"
)

// listLiteral evaluates a list that is written out. An item that is a name keeps it, to label an answer.
func (m *Interpreter) listLiteral(id ast.ID) value {
	items := m.tree.Children(id)
	if m.kindOf(id) == ast.BracketExpr && m.kindOf(items[0]) == ast.RangeExpr { // [1..5]
		return m.expression(items[0])
	}
	v := m.list(m.each(items, m.expression), m.span(id))
	for i, item := range items {
		if !m.repeats && !v.isFailed() && m.kindOf(item) == ast.NameExpr {
			if v.names == nil {
				v.names = make([]string, len(items))
			}
			v.names[i] = m.tree.Text(item)
		}
	}
	if m.inFormula(id) {
		v.marks |= markArray
	}
	return v
}

// inclusiveRange evaluates a..b. A computed range may well be empty, but 10..1 may be meant to count down.
func (m *Interpreter) inclusiveRange(id ast.ID, ends []value) value {
	span, written := m.span(id), m.tree.Children(id)
	n, ok := m.asWholes(ends, "the end of a range", span)
	switch {
	case !ok:
		return failed
	case n[0] <= n[1]:
		return m.progression(n[0], 1, uint64(n[1])-uint64(n[0])+1, span).with(markArray)
	case m.kindOf(written[0]) == ast.NumberLit && m.kindOf(written[1]) == ast.NumberLit && n[0]-1 > n[1]:
		return m.fail(ast.CodeAmbiguous, span, "this range could count down, or be empty",
			fmt.Sprintf("write range(%d, %d, -1) to count down", n[0], n[1]-1))
	}
	return m.list(nil, span).with(markArray)
}

func (m *Interpreter) asWholes(values []value, what string, span ast.Span) (wholes []int64, ok bool) {
	wholes = make([]int64, len(values))
	for i, v := range values {
		if wholes[i], ok = m.asWhole(v, what, span); !ok {
			return nil, false
		}
	}
	return wholes, true
}

func (m *Interpreter) pythonRange(args []value, span ast.Span) value {
	n, ok := m.asWholes(args, "each argument of range", span)
	if !ok {
		return failed
	}
	if len(n) == 1 {
		n = []int64{0, n[0]}
	}
	if n = append(n, 1); n[2] == 0 {
		return m.zeroStep(span)
	}
	return m.progression(n[0], n[2], stepsBetween(n[0], n[1], n[2]), span)
}

// progression lists count numbers, as literals.
func (m *Interpreter) progression(first, step int64, count uint64, span ast.Span) value {
	if !m.hasRoomFor(count, span) {
		return failed
	}
	items := make([]value, count)
	for i := range items {
		items[i] = m.count(first+int64(i)*step, span)
	}
	return m.list(items, span)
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

func (m *Interpreter) zeroStep(span ast.Span) value {
	return m.fail(ast.CodeDomain, span, "the step cannot be 0", "use a negative step to count down")
}

func (m *Interpreter) index(container, key value, span ast.Span) value {
	container = m.structured(container, span)
	if container.kind == kindRecord || key.kind == kindText && container.kind != kindList || key.kind == kindText && m.isWrapper(container, key.spelling()) {
		name, ok := m.keyName(key, span)
		if !ok {
			return failed
		}
		return m.member(container, name, span)
	}
	i, ok := m.offset(m.asList(container, false, span), key, span)
	if !ok {
		return failed
	}
	return m.itemAt(container, i, span)
}

// itemAt returns an item, which is an array if it is a row of one.
func (m *Interpreter) itemAt(container value, i int, span ast.Span) value {
	item := m.usable(m.items(container, span)[i], span)
	if item.kind == kindList {
		item.marks |= container.marks & markArray
	}
	return item
}

// offset returns the position in a list that an index stands for.
func (m *Interpreter) offset(list, index value, span ast.Span) (position int, ok bool) {
	if list.isFailed() {
		return 0, false
	}
	if index.kind == kindText && m.comparable(index, span).kind == kindText {
		return 0, !m.noMember(list, index.spelling(), span).isFailed()
	}
	i, ok := m.asWhole(index, "an index", span)
	length := int64(list.length())
	if ok && (i < -length || i >= length) {
		m.fail(faultCode(list), span, fmt.Sprintf("index %d is out of range in a list of %d", i, length), "indexes count from 0, and from -1 at the end")
		return 0, false
	}
	if i < 0 {
		i += length
	}
	return int(i), ok
}

// slice is xs[start:stop:step] as in Python, where a bound that was left out is null.
func (m *Interpreter) slice(list value, bounds []value, span ast.Span) value {
	if list = m.asList(list, false, span); list.isFailed() {
		return failed
	}
	step, length, ok := int64(1), int64(list.length()), true
	if bounds[2].kind != kindNull {
		if step, ok = m.asWhole(bounds[2], "an index", span); ok && step == 0 {
			return m.zeroStep(span)
		}
	}
	low, high := int64(0), length
	ends := [2]int64{low, high}
	if step < 0 {
		low, high = -1, length-1
		ends = [2]int64{high, low}
	}
	for i := 0; i < len(ends) && ok; i++ {
		if bounds[i].kind != kindNull {
			if ends[i], ok = m.asWhole(bounds[i], "an index", span); ends[i] < 0 {
				ends[i] += length
			}
			ends[i] = min(max(ends[i], low), high)
		}
	}
	if !ok {
		return failed
	}
	items, picked := m.items(list, span), make([]value, stepsBetween(ends[0], ends[1], step))
	for i := range picked {
		picked[i] = items[ends[0]+int64(i)*step]
		picked[i].freeze()
	}
	return m.list(picked, span).with(list.marks)
}

// spelledOut gives a pending list whose length is known its items, so that a loop over it need not wait.
func (m *Interpreter) spelledOut(v value, id ast.ID) value {
	if v = v.settled(); v.kind != kindPending || v.future.length == 0 {
		return v
	}
	items := make([]value, v.future.length-1)
	for i := range items {
		items[i] = m.item(v, i, id)
	}
	return m.list(items, m.span(id)).with(markArray)
}

// item returns item i of a list, now or later.
func (m *Interpreter) item(list value, i int, id ast.ID) value {
	if waits := waitsAtTop(nil, list); waits != nil {
		return m.putOff(&future{form: formItem, node: id, from: i}, waits, list)
	}
	if list = list.settled(); list.isFailed() {
		return failed
	}
	return m.itemAt(list, i, m.span(id))
}

// unpackable returns v if it is a list with an item for each part of a pattern.
func (m *Interpreter) unpackable(v value, pattern ast.ID) value {
	if waits := waitsAtTop(nil, v); waits != nil {
		return m.putOff(&future{form: formUnpack, node: pattern}, waits, v)
	}
	count, span := len(m.tree.Children(pattern)), m.span(pattern)
	switch v = m.structured(v, span); {
	case v.isFailed(), v.kind == kindList && v.length() == count:
		return v
	case v.kind == kindAssumed:
		return m.needsShape(v, span)
	}
	return m.fail(faultCode(v), span, fmt.Sprintf("these %d names are given %s", count, v.describe()), "give as many values as names"+m.shapeHint(v))
}

// join puts lists end to end, now or later.
func (m *Interpreter) join(lists []value, id ast.ID) value {
	if waits := waitsAtTop(nil, lists...); waits != nil {
		return m.putOff(&future{form: formJoin, node: id}, waits, lists...)
	}
	return m.concat(lists, m.span(id))
}

func (m *Interpreter) concat(lists []value, span ast.Span) value {
	var all []value
	for _, list := range lists {
		if list = m.asList(list, false, span); list.isFailed() || !m.hasRoomFor(uint64(len(all)+list.length()), span) {
			return failed
		}
		all = append(all, m.items(list, span)...)
	}
	return m.list(all, span)
}

// zip refuses lists of unequal length, where Python would drop the extra items.
func (m *Interpreter) zip(lists []value, span ast.Span) value {
	for i := range lists {
		if lists[i] = m.asList(lists[i], true, span); lists[i].isFailed() {
			return failed
		} else if lists[i].length() != lists[0].length() {
			return m.unequal(lists[0], lists[i], span, "; neighbours are zip(xs[:-1], xs[1:])")
		}
	}
	rows := make([]value, lists[0].length())
	for i := range rows {
		row := make([]value, len(lists))
		for j, list := range lists {
			row[j] = m.itemAt(list, i, span)
		}
		if rows[i] = m.list(row, span); rows[i].isFailed() {
			return failed
		}
	}
	return m.list(rows, span)
}

func (m *Interpreter) reversed(list value, span ast.Span) value {
	if list.isFailed() {
		return failed
	}
	items := slices.Clone(m.items(list, span))
	slices.Reverse(items)
	return m.list(items, span).with(list.marks)
}
