package eval

import (
	"slices"

	"github.com/calcc-dev/calcc/ast"
)

// Values are never shared. xs.append(x) and d[k] = v give that one name a new value,
// in place if nothing else can hold the old one, and otherwise in a copy. The old one is
// then marked, and refused if it is read, since Python would show the change there too.

type sharing struct {
	isOwned    bool      // one name, or one such list, holds it, so it can be changed in place
	hasRoom    bool      // no other list uses the memory past its items
	changedVia *variable // what held it until that was changed
	seenAt     instant   // the latest at which it was read
}

type variable struct {
	name string
	at   instant // of the change
}

// freeze notes that something else may now hold v.
func (v value) freeze() {
	if v.compound != nil {
		v.isOwned = false
	}
}

// unmarked returns a list or a record as it was before it was changed.
func (v value) unmarked() value {
	if v.hasItems() && v.changedVia != nil {
		c := *v.compound
		c.sharing, v.compound = sharing{}, &c
	}
	return v
}

// checkUnchanged refuses a list or a record that an earlier statement has changed through another name.
func (m *Interpreter) checkUnchanged(v value, span ast.Span) bool {
	if !v.seenAt.isAfter(m.now()) {
		v.seenAt = m.now()
	}
	if v.changedVia == nil || !m.now().isAfter(v.changedVia.at) {
		return true
	}
	return !m.shared(v.changedVia.name, span).isFailed()
}

func (m *Interpreter) shared(name string, span ast.Span) value {
	return m.fail(ast.CodeAmbiguous, span, "a value here is changed through the name "+ast.Clip(name)+", and Python would show that through its other names too",
		"values are never shared: change it in its place, as in rows[i][k] = v, or change a .copy()")
}

// own returns a list or a record that the name can change in place.
func (m *Interpreter) own(v value, name string, span ast.Span) value {
	switch {
	case v.isOwned:
		return v
	case v.seenAt.isAfter(m.now()): // by a later statement, while this one was put off
		return m.shared(name, span)
	}
	owned := m.copyOf(v, span)
	if !owned.isFailed() {
		owned.isOwned, v.changedVia = true, &variable{name, m.tick()}
	}
	return owned
}

// appended returns a list that something else may hold, with one more item. The two share their
// memory if no other list has claimed the room, so that appends which were put off take linear time.
func (m *Interpreter) appended(v, item value, name string, span ast.Span) value {
	if v.seenAt.isAfter(m.now()) {
		return m.shared(name, span)
	}
	c := &compound{items: m.items(v, span), size: v.size, depth: v.depth, mayWait: v.mayWait}
	if c.hasRoom = true; !v.hasRoom {
		c.items = slices.Clip(c.items)
		m.budget.steps += len(c.items) / itemsPerStep
	}
	for i := 0; i < len(c.items) && !v.hasRoom; i++ {
		c.items[i].freeze()
	}
	item.freeze()
	v.hasRoom, v.changedVia = false, &variable{name, m.tick()}
	list := value{traits: v.traits, compound: c}
	if !m.extend(list, []value{item}, span) {
		return failed
	}
	return list
}

// copyOf copies the top level of a list or a record, as Python does. Anything else is its own copy.
func (m *Interpreter) copyOf(v value, span ast.Span) value {
	if v = m.structured(v, span); !v.hasItems() {
		return v
	}
	items := m.items(v, span)
	c := &compound{items: slices.Clone(items), size: v.size, depth: v.depth, mayWait: v.mayWait}
	if v.kind == kindRecord {
		c.names, c.keys = slices.Clone(v.names), slices.Clone(m.keyValues(v))
		m.budget.steps += len(items) / 2 // for those, and the index that will be made of them
	}
	for _, item := range items {
		item.freeze()
	}
	if !m.spend(stepsPerList+len(items)/itemsPerStep, span) {
		return failed
	}
	return value{traits: v.traits, compound: c}
}

// watch is a list or a record that a for goes through while its body changes it. Python would meet
// the new items, so the loop is refused if one that is still to come has changed.
type watch struct {
	name       string
	items      []value
	isReversed bool
}

func (m *Interpreter) watchesOf(loop ast.ID) (watches []watch) {
	subject := m.tree.Children(loop)[1]
	lists, function, kind := []ast.ID{subject}, "", kindList
	if m.kindOf(subject) == ast.CallExpr {
		if function = m.tree.Text(subject); function == "enumerate" || function == "zip" || function == "reversed" {
			lists = m.tree.Children(subject)
		}
	} else if m.kindOf(subject) == ast.MethodExpr && (m.tree.Text(subject) == "items" || m.tree.Text(subject) == "values") {
		lists, kind = m.tree.Children(subject)[:1], kindRecord
	}
	for _, id := range lists {
		if id != ast.NoID && m.kindOf(id) == ast.NameExpr && slices.Contains(m.summaryOf(loop).changes, m.tree.Text(id)) && !m.changesOnlyItsTurn(loop, m.tree.Text(id)) {
			if v, _ := m.lookup(m.tree.Text(id), m.span(id)); v.settled().kind == kind {
				watches = append(watches, watch{m.tree.Text(id), m.items(v.settled(), m.span(id)), function == "reversed"})
			}
		}
	}
	return watches
}

// changesOnlyItsTurn is true of "for k, v in d.items()" and "for k, v in enumerate(d)" if they change d
// only at d[k]. They need no watch, which would refuse a change that waits for a tool.
func (m *Interpreter) changesOnlyItsTurn(loop ast.ID, name string) bool {
	parts, body := m.tree.Children(loop), m.summaryOf(bodyOf(m.tree, loop))
	if m.kindOf(parts[0]) != ast.ListExpr || m.kindOf(parts[1]) == ast.NameExpr || len(m.tree.Children(parts[1])) != 1 ||
		m.tree.Text(parts[1]) != "items" && m.tree.Text(parts[1]) != "enumerate" {
		return false
	}
	key := m.tree.Typed(m.tree.Nodes[m.tree.Children(parts[0])[0]].Span)
	return !slices.Contains(body.binds, key) && !slices.ContainsFunc(body.parts, func(pattern ast.ID) bool {
		root, steps := pathOf(m.tree, pattern)
		return m.kindOf(root) == ast.NameExpr && m.tree.Text(root) == name &&
			(steps == nil || m.kindOf(steps[0]) != ast.IndexExpr || m.tree.Typed(m.tree.Nodes[m.tree.Children(steps[0])[1]].Span) != key)
	})
}

// checkWatches looks at the items that a for is about to take.
func (m *Interpreter) checkWatches(l *loop) flow {
	for _, w := range l.watched {
		now, _ := m.frame.find(w.name)
		if now = now.settled(); now.kind != kindPending && (!now.hasItems() || now.items == nil) {
			continue
		}
		i := l.next
		if w.isReversed {
			i = len(w.items) - 1 - i
		}
		if now.kind == kindPending || len(now.items) != len(w.items) || l.next < len(w.items) && now.items[i] != w.items[i] {
			m.fail(ast.CodeAmbiguous, m.header(l.node), "this loop changes "+ast.Clip(w.name)+" while it goes through it",
				"go through a copy, "+ast.Clip(w.name)+".copy(), or use a while loop")
			return fails
		}
	}
	return goesOn
}
