package eval

import (
	"fmt"

	"github.com/calcc-dev/calcc/ast"
)

// collector gathers the items of a comprehension. Those of a record's are pairs of a key and a value.
type collector struct {
	node  ast.ID
	parts []value // lists, some of them pending, that come before items
	items []value
	count int
}

// clausesOf splits a comprehension into its one or two elements and its clauses.
func clausesOf(tree *ast.Program, id ast.ID) (elements, clauses []ast.ID) {
	parts := tree.Children(id)
	if tree.Nodes[id].Kind == ast.RecordCompExpr {
		return parts[:2], parts[2:]
	}
	return parts[:1], parts[1:]
}

// subjectOf returns the list of a ForClause, or the condition of an IfClause.
func subjectOf(tree *ast.Program, clause ast.ID) ast.ID {
	parts := tree.Children(clause)
	return parts[len(parts)-1]
}

func (m *Interpreter) comprehension(id ast.ID) value {
	_, clauses := clausesOf(m.tree, id)
	if len(clauses) > ast.MaxDepth { // each is inside the one before
		return m.halt(m.span(id), fmt.Sprintf("a comprehension may have at most %d clauses", ast.MaxDepth), "join its conditions with and")
	}
	return m.comprehend(id, 0, m.expression(subjectOf(m.tree, clauses[0])))
}

// comprehend lists the items that come of clause i and those after it, given its subject.
func (m *Interpreter) comprehend(id ast.ID, i int, subject value) value {
	c := collector{node: id}
	switch {
	case !m.follow(&c, i, subject):
		return failed
	case c.parts == nil:
		return m.list(c.items, m.span(id))
	case len(c.parts) == 1 && c.items == nil:
		return c.parts[0]
	}
	m.closePart(&c)
	return m.join(c.parts, id)
}

func (m *Interpreter) closePart(c *collector) {
	if c.items != nil {
		c.parts, c.items = append(c.parts, m.list(c.items, m.span(c.node))), nil
	}
}

// collect adds the element for each way through the clauses from i on, and reports whether all went well.
func (m *Interpreter) collect(c *collector, i int) bool {
	elements, clauses := clausesOf(m.tree, c.node)
	if i < len(clauses) {
		m.budget.nesting++
		ok := m.follow(c, i, m.expression(subjectOf(m.tree, clauses[i])))
		m.budget.nesting--
		return ok
	}
	item := m.expression(elements[0])
	if len(elements) == 2 {
		item = m.list([]value{item, m.expression(elements[1])}, m.span(c.node))
	}
	c.items = append(c.items, item)
	c.count++
	return !item.isFailed() && m.hasRoomFor(uint64(c.count), m.span(elements[0]))
}

// follow is collect, given the subject of clause i.
func (m *Interpreter) follow(c *collector, i int, subject value) bool {
	elements, clauses := clausesOf(m.tree, c.node)
	clause, span := clauses[i], m.span(clauses[i])
	if subject = m.spelledOut(subject, clause); subject.kind == kindPending {
		m.closePart(c)
		rest := append(append([]ast.ID(nil), elements...), clauses[i+1:]...)
		c.parts = append(c.parts, m.putOffPart(&future{form: formLoop, node: c.node, from: i}, rest, waitsAtTop(nil, subject), subject))
		return true
	}
	if m.kindOf(clause) == ast.IfClause {
		passes := m.asTruth(subject, span)
		return !passes.isFailed() && (!passes.has(markTrue) || m.collect(c, i+1))
	}
	if subject = m.asList(subject, true, span); subject.isFailed() {
		return false
	}
	outer := m.enterScope()
	defer m.leaveScope(outer)
	for j := range subject.length() {
		before := m.reports
		m.scope = outer.scope
		m.match(m.tree.Children(clause)[0], m.itemAt(subject, j, span), m.bindLocal)
		if m.reports != before || !m.collect(c, i+1) {
			return false
		}
	}
	return true
}
