package eval

import (
	"slices"

	"github.com/calcc-dev/calcc/ast"
)

// This file runs the statements that change part of a value: xs[i] = v, d[k] += v,
// xs.append(v) and xs.sort(). Each has as operands the value of its name, the keys that
// lead into that, and then its own arguments.

// pathOf returns the name that a pattern such as m[i].total begins with, and the steps from it.
func pathOf(tree *ast.Program, pattern ast.ID) (root ast.ID, steps []ast.ID) {
	for root = pattern; tree.Nodes[root].Kind == ast.IndexExpr || tree.Nodes[root].Kind == ast.MemberExpr; root = tree.Children(root)[0] {
		steps = append(steps, root)
	}
	slices.Reverse(steps)
	return root, steps
}

// patternOf returns what a change is made to. The change is an assignment's pattern, a method or an UpdateStmt.
func patternOf(tree *ast.Program, change ast.ID) ast.ID {
	if kind := tree.Nodes[change].Kind; kind == ast.MethodExpr || kind == ast.UpdateStmt {
		return tree.Children(change)[0]
	}
	return change
}

// target evaluates a pattern's name and keys. It returns nil after a mistake.
func (m *Interpreter) target(pattern ast.ID) (operands []value) {
	root, steps := pathOf(m.tree, pattern)
	if m.kindOf(root) != ast.NameExpr {
		m.refuse(ast.CodeSyntax, m.span(pattern), "only a name's value can be changed", "give it a name first")
		return nil
	}
	if _, home := m.frame.find(m.tree.Text(root)); home != m.frame && m.depth > 0 && m.hasValue(m.tree.Text(root)) {
		m.refuse(ast.CodeSyntax, m.span(root), "a function cannot change "+ast.Clip(m.tree.Text(root))+", which is bound outside it",
			"pass it in, and return the new value")
		return nil
	}
	operands = make([]value, 1, len(steps)+3)
	for _, step := range steps {
		if m.kindOf(step) == ast.MemberExpr {
			operands = append(operands, text(m.tree.Text(step)))
		} else {
			operands = append(operands, m.expression(m.tree.Children(step)[1]))
		}
	}
	if operands[0] = m.peek(root); slices.ContainsFunc(operands, value.isFailed) {
		return nil
	}
	return operands
}

// current returns the value that a target leads to, now or later.
func (m *Interpreter) current(pattern ast.ID, target []value) value {
	v := target[0]
	if len(target) > 1 {
		_, steps := pathOf(m.tree, pattern)
		for i, step := range steps {
			v = m.strict(step, []value{v, target[i+1]})
		}
	}
	return v
}

// change is pattern = v.
func (m *Interpreter) change(pattern ast.ID, v value) {
	if target := m.target(pattern); target != nil {
		m.commit(pattern, append(target, v))
	}
}

func (m *Interpreter) commit(change ast.ID, operands []value) value {
	root, _ := pathOf(m.tree, patternOf(m.tree, change))
	v := m.changed(change, operands)
	m.bind(m.tree.Text(root), v)
	return v
}

// update is pattern += v, and returns the new value.
func (m *Interpreter) update(id ast.ID) value {
	pattern, by := m.tree.Children(id)[0], m.tree.Children(id)[1]
	target := m.target(pattern)
	if target == nil {
		return failed
	}
	old := m.current(pattern, target).settled()
	var operand value
	if old.kind == kindList || old.kind == kindPending {
		operand = m.expression(by).settled()
	} else {
		operand = m.grouped(by).settled()
	}
	if m.joinsLists(id, []value{old, operand}) {
		target[0] = m.commit(id, append(target, operand))
		return m.current(pattern, target)
	}
	v := m.binary(id, old, operand)
	if len(target) == 1 {
		m.bind(m.tree.Text(pattern), v)
	} else if m.commit(pattern, append(target, v)).isFailed() {
		return failed
	}
	return v
}

// changeList is xs.append(v) or xs.sort(…).
func (m *Interpreter) changeList(id ast.ID) value {
	pattern, args := m.tree.Children(id)[0], m.tree.Children(id)[1:]
	if !m.checkMethod(id) {
		return failed
	}
	target := m.target(pattern)
	if target == nil {
		return failed
	}
	own := []value{null, truth(false)} // sort's keys and order
	for _, arg := range args {
		switch {
		case !m.isNamed(arg):
			own = []value{m.expression(arg)}
		case m.tree.Text(arg) == "key":
			own[0] = m.keys(m.tree.Children(arg)[0], m.current(pattern, target))
		default:
			own[1] = m.expression(m.tree.Children(arg)[0])
		}
	}
	if m.commit(id, append(target, own...)).isFailed() {
		return failed
	}
	return null
}

// changed returns the name's new value, now or later.
func (m *Interpreter) changed(change ast.ID, operands []value) value {
	if slices.ContainsFunc(operands, value.isFailed) {
		return failed
	}
	root, steps := pathOf(m.tree, patternOf(m.tree, change))
	keys, args := operands[1:1+len(steps)], operands[1+len(steps):]
	if change == patternOf(m.tree, change) { // the last key need not be there yet
		keys, args = keys[:len(keys)-1], operands[len(steps):]
	}
	if waits := m.changeNeeds(change, operands[0], keys, args); waits != nil {
		return m.putOff(&future{form: formChange, node: change}, waits, operands...)
	}
	return m.changeAt(operands[0], keys, m.tree.Text(root), change, args)
}

func (m *Interpreter) changeNeeds(change ast.ID, v value, keys, args []value) []*future {
	if m.schedule.unfinished == 0 {
		return nil
	}
	for _, key := range keys {
		if waits := waitsAtTop(nil, v, key); waits != nil {
			return waits
		}
		v = m.index(v.settled(), key.settled(), m.span(change))
	}
	switch {
	case m.kindOf(change) != ast.MethodExpr:
		return waitsAtTop(nil, v, args[0])
	case m.tree.Text(change) == "sort":
		return m.waits(m.waits(nil, v), args...)
	}
	return waitsAtTop(nil, v)
}

// changeAt makes a change to the part of v that some keys lead to.
func (m *Interpreter) changeAt(v value, keys []value, name string, change ast.ID, args []value) value {
	span := m.span(change)
	if v = m.structured(v, span); v.isFailed() {
		return failed
	} else if !v.hasItems() || v.kind == kindRecord && len(keys) == 0 && m.kindOf(change) == ast.MethodExpr {
		return m.mismatch(v, "a list", span, "start with an empty one, as in "+ast.Clip(name)+" = []")
	}
	if !v.isOwned && len(keys) == 0 && m.kindOf(change) == ast.MethodExpr && len(args) == 1 {
		return m.appended(v, args[0], name, span)
	}
	if v = m.own(v, name, span); v.isFailed() {
		return failed
	}
	var ok bool
	switch {
	case len(keys) > 0:
		key := keys[0].settled()
		ok = m.setItem(v, key, m.changeAt(m.index(v, key, span), keys[1:], name, change, args), span)
	case m.kindOf(change) == ast.UpdateStmt:
		ok = m.extend(v, m.items(args[0].settled(), span), span)
	case m.kindOf(change) != ast.MethodExpr:
		ok = m.setItem(v, args[0].settled(), args[1], span)
	case m.tree.Text(change) == "append":
		ok = m.extend(v, args, span)
	default:
		reverse := m.asTruth(args[1], span)
		sorted := m.sorted(v, args[0].settled(), reverse.has(markTrue), span)
		if ok = !sorted.isFailed() && !reverse.isFailed(); ok {
			v.items = sorted.items
		}
	}
	if !ok {
		return failed
	}
	return v
}

func (m *Interpreter) extend(list value, items []value, span ast.Span) bool {
	for _, item := range items {
		if list.items = append(list.items, item); !m.admit(list.compound, item, span) {
			return false
		}
	}
	return m.spend(len(items), span)
}

func (m *Interpreter) setItem(container, key, v value, span ast.Span) bool {
	if v.isFailed() {
		return false
	}
	if container.kind == kindRecord {
		return m.setMember(container, key, v, span)
	}
	i, ok := m.offset(container, key, span)
	return ok && m.replaceItem(container, i, v, span)
}

func (m *Interpreter) replaceItem(container value, i int, v value, span ast.Span) bool {
	container.size = max(container.size-container.items[i].weight(), 0)
	container.items[i] = v
	return m.admit(container.compound, v, span)
}

// weight is what an item adds to the size of its list.
func (v value) weight() int32 {
	if v.hasItems() {
		return 1 + v.size
	}
	return 1
}
