package eval

import (
	"cmp"
	"math"
	"slices"

	"github.com/calcc-dev/calcc/ast"
)

// keys applies the key= of min, max or sorted to each item of a list, now or later. The
// function then takes that list in its place, as it does any list that is given as its key=.
func (m *Interpreter) keys(key ast.ID, list value) value {
	if !isKeyFunction(m.tree, key) || m.kindOf(key) == ast.NameExpr && m.hasValue(m.tree.Text(key)) {
		return m.expression(key)
	}
	span := m.span(key)
	if list = m.spelledOut(list, key); list.kind == kindPending {
		return m.putOffPart(&future{form: formKeys, node: key}, []ast.ID{key}, waitsAtTop(nil, list), list)
	}
	if list = m.asList(list, true, span); list.isFailed() {
		return failed
	}
	keys := make([]value, list.length())
	for i := range keys {
		if keys[i] = m.keyOf(key, m.itemAt(list, i, span)); keys[i].isFailed() {
			return failed
		}
	}
	return m.list(keys, span)
}

// isKeyFunction is true of a lambda, a name and d.get.
func isKeyFunction(tree *ast.Program, key ast.ID) bool {
	kind := tree.Nodes[key].Kind
	return kind == ast.LambdaExpr || kind == ast.NameExpr || kind == ast.MemberExpr && tree.Text(key) == "get"
}

func (m *Interpreter) keyOf(key ast.ID, item value) value {
	span := m.span(key)
	switch parts := m.tree.Children(key); m.kindOf(key) {
	case ast.LambdaExpr:
		if len(parts) != 2 {
			return m.refuse(ast.CodeSyntax, span, "a key takes one item", "write key=lambda x: …")
		}
		outer := m.enterScope()
		m.bindLocal(m.tree.Text(parts[0]), item)
		v := m.expression(parts[1])
		m.leaveScope(outer)
		return v
	case ast.MemberExpr:
		return m.strict(key, []value{m.expression(parts[0]), item})
	}
	if f, home := m.userFunction(m.tree.Text(key), span); f != nil && f.accepts(1) {
		return m.expandOnce(f, home, append([]value{item}, f.defaults[len(f.defaults)-len(f.Params)+1:]...), span)
	} else if f != nil {
		return m.refuse(ast.CodeSyntax, span, "a key takes one item", "write key=lambda x: "+f.usage())
	}
	if m.libraryKey(key) == nil {
		return m.unbound(key)
	}
	return m.strict(key, []value{item, null})
}

// sorted orders items by their keys, and keeps each one's formula. Equal items keep their order.
func (m *Interpreter) sorted(list, keys value, reverse bool, span ast.Span) value {
	entries, ok := m.withKeys(list, keys, span)
	if ok = ok && m.spend(stepsPerSorted*len(entries), span); !ok {
		return failed
	}
	slices.SortFunc(entries, func(a, b keyed) int {
		sign := 0
		if ok {
			sign, ok = m.orderKeyed(&a, &b, span)
		}
		if reverse {
			sign = -sign
		}
		return cmp.Or(sign, a.position-b.position)
	})
	if !ok {
		return failed
	}
	items := make([]value, len(entries))
	for i, entry := range entries {
		items[i] = entry.item
	}
	return m.list(items, span)
}

// extreme returns the first of the items whose key is the least, or with sign 1 the greatest.
func (m *Interpreter) extreme(list, keys value, sign int, span ast.Span) (best value, found bool) {
	entries, ok := m.withKeys(list, keys, span)
	if !ok || len(entries) == 0 {
		return failed, !ok
	}
	at := 0
	for i := 1; i < len(entries); i++ {
		order, ok := m.orderKeyed(&entries[i], &entries[at], span)
		if !ok {
			return failed, true
		} else if order*sign > 0 {
			at = i
		}
	}
	return entries[at].item, true
}

type keyed struct {
	item, key value
	nearest   float64 // to the key, which spares most exact comparisons; NaN if it is not at hand
	position  int
}

// withKeys pairs the items of a list with their keys, which if null are the items.
func (m *Interpreter) withKeys(list, keys value, span ast.Span) (entries []keyed, ok bool) {
	list = m.asList(list, true, span)
	if keys.kind == kindNull {
		keys = list
	}
	if keys = m.asList(keys, false, span); list.isFailed() || keys.isFailed() {
		return nil, false
	}
	if list.length() != keys.length() {
		return nil, !m.unequal(list, keys, span, "").isFailed()
	}
	entries = make([]keyed, 0, list.length())
	for i := range list.length() {
		entry := keyed{m.itemAt(list, i, span), m.ordered(m.itemAt(keys, i, span), span), math.NaN(), i}
		switch {
		case entry.item.isFailed() || entry.key.isFailed():
			return nil, false
		case entry.key.kind == kindNull && keys.has(markColumn):
			m.missingCells++
			continue
		case entry.key.kind == kindNumber && entry.key.angle == ast.AngleNone:
			if n, ok := m.evaluator().Small(entry.key.node); ok {
				entry.nearest = n.Float64()
			}
		}
		entries = append(entries, entry)
	}
	return entries, true
}

func (m *Interpreter) orderKeyed(a, b *keyed, span ast.Span) (sign int, ok bool) {
	switch {
	case a.nearest < b.nearest || a.nearest > b.nearest:
		return cmp.Compare(a.nearest, b.nearest), true
	case a.key.kind == kindText && b.key.kind == kindText: // which spell no numbers
		return cmp.Compare(a.key.spelling(), b.key.spelling()), true
	case !m.spend(1, span):
		return 0, false
	}
	return m.order(a.key, b.key, span)
}

// leastOrGreatest is min or max with no key. Over numbers it is an operation, which a plan may leave to a tool.
func (m *Interpreter) leastOrGreatest(op ast.Op, args []value, span ast.Span) value {
	list := m.structured(args[0], span)
	if len(args) > 1 {
		list = m.list(slices.Clone(args), span)
	}
	if !list.hasItems() || list.length() == 0 || m.inLibrary {
		return m.aggregate(op, span, args)
	}
	if list.kind == kindRecord {
		return m.fail(ast.CodeAmbiguous, span, op.String()+" of a record could be of its keys or of its values", "add .keys() or .values()")
	}
	switch first := m.comparable(m.itemAt(list, 0, span), span); {
	case first.kind == kindText, first.isPlainList() && m.isPython():
		best, _ := m.extreme(list, null, signOf(op), span)
		return best
	case first.isPlainList() && len(args) == 1:
		return m.fail(ast.CodeAmbiguous, span, op.String()+" of a list of lists could be one of the lists, or one of their numbers",
			"give a key=, as in key=lambda row: row[0], or write np."+op.String()+"(m) for a number")
	}
	return m.aggregate(op, span, args)
}

func signOf(op ast.Op) int {
	if op == ast.Min {
		return -1
	}
	return 1
}
