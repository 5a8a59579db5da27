package eval

import (
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/prelude"
	"github.com/calcc-dev/calcc/internal/library/reply"
)

// choose goes on with a conditional, an "and" or an "or", given the value of its
// part i. It evaluates only the parts that are reached. As in Python, "and" and "or"
// give the operand that decides them.
func (m *Interpreter) choose(id ast.ID, i int, v value) value {
	kind, parts := formOf(m.tree, id), m.tree.Children(id)
	for ; kind == ast.IfExpr || i < len(parts)-1; i++ {
		if waits := waitsAtTop(nil, v); waits != nil {
			return m.putOffPart(&future{form: formChoice, node: id, from: i}, parts[i+1:], waits, v)
		}
		switch holds := m.asTruth(v, m.span(parts[i])); {
		case holds.isFailed():
			return failed
		case kind == ast.IfExpr && holds.has(markTrue):
			return m.expression(parts[1])
		case kind == ast.IfExpr:
			return m.expression(parts[2])
		case holds.has(markTrue) == (kind == ast.OrExpr):
			return v.settled()
		}
		v = m.tested(parts[i+1])
	}
	return v
}

// formOf returns a node's kind or, for if(…), and(…) and or(…), that of the same in words.
func formOf(tree *ast.Program, id ast.ID) ast.NodeKind {
	if tree.Nodes[id].Kind != ast.CallExpr {
		return tree.Nodes[id].Kind
	}
	kind, _ := prelude.Lookup(strings.ToLower(tree.Text(id)))[0].Form()
	return kind
}

func (m *Interpreter) not(v value, span ast.Span) value {
	if v = m.asTruth(v, span); v.isFailed() {
		return failed
	}
	return truth(!v.has(markTrue))
}

// chain goes on with a < b <= c from link i, and stops at the first that does not hold.
func (m *Interpreter) chain(id ast.ID, i int, left, right value) value {
	for parts := m.tree.Children(id); ; i++ {
		relation := m.tree.Relation(id, i)
		if waits := m.comparisonNeeds(relation, left, right); waits != nil {
			return m.putOffPart(&future{form: formCompare, node: id, from: i}, parts[i+2:], waits, left, right)
		}
		holds := m.relates(relation, left, right, m.span(id))
		if !holds.has(markTrue) || i+2 == len(parts) {
			return holds
		}
		left, right = right, m.compared(parts[i+2])
	}
}

func (m *Interpreter) comparisonNeeds(relation ast.Relation, left, right value) []*future {
	if relation >= ast.Is || relation >= ast.In && right.settled().kind == kindRecord {
		return waitsAtTop(nil, left, right)
	}
	return m.waits(nil, left, right)
}

func (m *Interpreter) relates(relation ast.Relation, left, right value, span ast.Span) value {
	if left, right = m.usable(left, span), m.usable(right, span); left.isFailed() || right.isFailed() {
		return failed
	}
	var holds, ok bool
	switch relation {
	case ast.Is, ast.IsNot:
		if ok = left.kind != kindAssumed; !ok {
			return m.needsShape(left, span)
		}
		holds = (left.kind == right.kind && left.has(markTrue) == right.has(markTrue)) == (relation == ast.Is)
	case ast.In, ast.NotIn:
		holds, ok = m.contains(right, left, span)
		holds = holds == (relation == ast.In)
	case ast.Equal, ast.NotEqual:
		if (left.kind == kindList) != (right.kind == kindList) && left.kind != kindNull && right.kind != kindNull || (left.marks|right.marks)&markArray != 0 {
			return m.fail(ast.CodeAmbiguous, span, "this could compare the whole list, or each of its items",
				"compare each item, as in [x == 1 for x in xs]")
		}
		holds, ok = m.equal(left, right, span)
		holds = holds == (relation == ast.Equal)
	default:
		var order int
		order, ok = m.order(left, right, span)
		holds = order < 0 && relation <= ast.LessOrEqual || order > 0 && relation >= ast.Greater ||
			order == 0 && (relation == ast.LessOrEqual || relation == ast.GreaterOrEqual)
	}
	if !ok {
		return failed
	}
	return truth(holds)
}

func (m *Interpreter) contains(container, x value, span ast.Span) (holds, ok bool) {
	switch container = m.structured(container, span); {
	case container.kind == kindRecord:
		key, ok := m.keyName(x, span)
		return ok && m.position(container, key, span) >= 0, ok
	case container.kind == kindText && x.kind == kindText:
		m.budget.read(container.spelling())
		return strings.Contains(container.spelling(), x.spelling()), true
	}
	i, ok := m.find(m.asList(container, false, span), x, 0, span)
	return i >= 0, ok
}

// find returns the first position, from start on, at which a list has x, or -1.
func (m *Interpreter) find(list, x value, start int, span ast.Span) (position int, ok bool) {
	if list.isFailed() {
		return -1, false
	}
	items := m.items(list, span)
	for i := start; i < len(items); i++ {
		if same, ok := m.equal(items[i], x, span); same || !ok {
			return i, ok
		}
	}
	return -1, true
}

// equal compares two texts as they are written, and a text with a number as the number that it spells.
func (m *Interpreter) equal(a, b value, span ast.Span) (same, ok bool) {
	if a, b = m.usable(a, span), m.usable(b, span); a.isFailed() || b.isFailed() || !m.spend(1, span) {
		return false, false
	}
	if b.kind == kindNumber || b.kind == kindAssumed {
		a, b = b, a
	}
	switch {
	case a.kind == kindAssumed && b.kind != kindNumber && b.kind != kindAssumed:
		return false, !m.needsShape(a, span).isFailed()
	case a.kind == kindNumber && b.kind == kindText:
		n, err := m.spelledNumber(b, span)
		if err != nil {
			return false, true
		}
		b = n
	case a.kind == kindNumber && (b.kind == kindNull || b.kind == kindList):
		return false, true
	case a.kind == kindNumber, a.kind == kindAssumed:
	case a.kind != b.kind:
		return false, true
	case a.kind == kindText:
		m.budget.read(a.spelling())
		if same = a.spelling() == b.spelling(); !same && m.tree.Spreadsheet && strings.EqualFold(a.spelling(), b.spelling()) {
			return false, !m.fail(ast.CodeAmbiguous, span, "these texts differ only in case, which Excel ignores", "leave out the opening = to tell them apart").isFailed()
		}
		return same, true
	case a.hasItems():
		return m.equalItems(a, b, span)
	default:
		return a.has(markTrue) == b.has(markTrue), true
	}
	order, ok := m.orderNumbers(a, b, span)
	return order == 0, ok
}

func (m *Interpreter) equalItems(a, b value, span ast.Span) (same, ok bool) {
	if a.length() != b.length() {
		return false, true
	}
	for i, item := range m.items(a, span) {
		if a.kind == kindRecord {
			if i = m.position(b, a.names[i], span); i < 0 {
				return false, true
			}
		}
		if same, ok = m.equal(item, m.items(b, span)[i], span); !same || !ok {
			return false, ok
		}
	}
	return true, true
}

// order returns the sign of a - b. Texts that spell no number, such as dates, go by their
// characters, and lists by their first items that differ.
func (m *Interpreter) order(a, b value, span ast.Span) (sign int, ok bool) {
	switch a, b = m.ordered(a, span), m.ordered(b, span); {
	case a.kind == kindText && b.kind == kindText:
		return strings.Compare(a.spelling(), b.spelling()), true
	case a.kind == kindList && b.kind == kindList && (a.marks|b.marks)&markArray == 0:
		as, bs := m.items(a, span), m.items(b, span)
		for i := range min(len(as), len(bs)) {
			if sign, ok = m.order(as[i], bs[i], span); sign != 0 || !ok || !m.spend(1, span) {
				return sign, ok
			}
		}
		return len(as) - len(bs), true
	case a.kind == kindBool && b.kind == kindBool:
		return int(a.marks&markTrue) - int(b.marks&markTrue), true
	}
	return m.orderNumbers(a, b, span)
}

// comparable reads a text that spells a number as that.
func (m *Interpreter) comparable(v value, span ast.Span) value {
	if v = m.usable(v, span); v.kind == kindText {
		if n, err := m.spelledNumber(v, span); err == nil {
			return n
		}
	}
	return v
}

func (m *Interpreter) orderNumbers(a, b value, span ast.Span) (sign int, ok bool) {
	pair := [2]value{a, b}
	if !m.asNumbers(pair[:], span) {
		return 0, false
	}
	if slices.ContainsFunc(pair[:], func(v value) bool { return v.angle != ast.AngleNone }) {
		m.commonAngle(pair[:], span)
	}
	sign, err := m.evaluator().Compare(pair[0].node, pair[1].node, span)
	if err != nil {
		m.undecided(err, span)
	}
	return sign, err == nil
}

// ordered is comparable for a value that is to be put in order. By its characters "9.5%" would come after "12.0%".
func (m *Interpreter) ordered(v value, span ast.Span) value {
	if v = m.comparable(v, span); v.kind == kindText && reply.IsAmount(v.spelling()) {
		return m.mismatch(v, "a number", span, "write number(x) to order by the number in it")
	} else if v.kind == kindText && reply.IsUnsortableDate(v.spelling()) {
		return m.mismatch(v, "text that can be put in order", span,
			`dates and times are in order only when written as "2025-09-15" and "09:30"; pick others with == or in`)
	}
	return v
}
