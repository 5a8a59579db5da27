package eval

import (
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/prelude"
)

// A block whose condition or list is pending is put off, and each name that it binds
// becomes a hole: a future for what the block leaves there. The program goes on, so the
// reads of a loop's later turns start at once. If the block may jump, whatever it could
// skip is put off with it: the rest of the turn, of the loop, or of the function.

// suspension is a statement that waits for its subject, and what must wait with it.
type suspension struct {
	head    ast.ID
	subject value
	waits   []*future
	rest    []remainder // the innermost first
	jumps   flow        // those that may still leave it

	names, changes []string // that it binds, and those of them that it may change in part
	endsInFunction bool     // so its result is what that returns, and it leaves no holes
}

// remainder is some statements of a block, or else what is left of a loop.
type remainder struct {
	statements []ast.ID
	loop       *loop
}

// loop is a for or while statement under way.
type loop struct {
	node   ast.ID
	list   value // of a for
	next   int   // the position in it
	isLast bool  // only the current turn is left
	// watched are the lists that the for reads and its body changes.
	watched []watch
}

func (m *Interpreter) compound(id ast.ID) flow {
	checked := m.checked
	if !checked && !m.passesCheck(id) {
		return fails
	}
	m.checked = true
	m.budget.nesting++
	result := m.open(id, m.subject(id))
	if !checked {
		m.declareUnbound(m.summaryOf(id).binds)
	}
	m.budget.nesting--
	m.checked = checked
	return result
}

// declareUnbound notes the names that a block at the top level could have bound, and has not.
func (m *Interpreter) declareUnbound(names []string) {
	for _, name := range names {
		if _, home := m.frame.find(name); home == nil && !m.hasValue(name) && !prelude.IsConstant(name) && m.main.Env.Functions[name] == "" {
			m.frame.set(name, unbound)
		}
	}
}

// subject evaluates the condition of an if or a while, or the list of a for.
func (m *Interpreter) subject(id ast.ID) value {
	parts := m.tree.Children(id)
	if m.kindOf(id) == ast.ForStmt {
		return m.spelledOut(m.expression(parts[1]), id)
	}
	return m.tested(parts[0])
}

// open runs an if, a for or a while, given its subject.
func (m *Interpreter) open(id ast.ID, subject value) flow {
	waits := waitsAtTop(nil, subject)
	if waits == nil && m.kindOf(id) != ast.IfStmt {
		waits = m.loopNeeds(id, subject)
	}
	if waits != nil {
		m.suspension = &suspension{head: id, subject: subject, waits: waits, jumps: m.summaryOf(id).jumps}
		return m.closeIfWhole()
	}
	parts, span := m.tree.Children(id), m.header(id)
	if m.kindOf(id) == ast.ForStmt {
		if subject = m.asList(subject, true, span); subject.isFailed() {
			return fails
		}
		return m.turns(&loop{node: id, list: subject, watched: m.watchesOf(id)}, goesOn)
	}
	switch holds := m.asTruth(subject, m.span(parts[0])); {
	case holds.isFailed():
		return fails
	case holds.has(markTrue) && m.kindOf(id) == ast.WhileStmt:
		return m.turns(&loop{node: id, next: -1}, goesOn)
	case holds.has(markTrue):
		return m.statements(m.tree.Children(parts[1]), goesOn)
	case m.kindOf(id) == ast.IfStmt && parts[2] != ast.NoID:
		return m.statements(m.tree.Children(parts[2]), goesOn)
	}
	return goesOn
}

// loopNeeds makes a loop that calls no tool, and may end early, wait for all that it reads.
// No call is held back by that, and it is left as one loop, and not as a part of a turn.
func (m *Interpreter) loopNeeds(id ast.ID, subject value) []*future {
	if m.schedule.unfinished == 0 || m.assuming {
		return nil
	}
	body := bodyOf(m.tree, id)
	if m.kindOf(id) == ast.ForStmt && m.summaryOf(body).jumps&(breaks|returns) == 0 {
		return nil
	}
	reach := m.reachOf(m.partsLeft(id)...)
	if reach.calls {
		return nil
	}
	waits := m.waits(nil, subject)
	for f := m.frame.snapshot(reach.names); f != nil; f = f.parent {
		waits = m.waits(waits, f.values...)
	}
	return waits
}

func bodyOf(tree *ast.Program, loop ast.ID) ast.ID {
	parts := tree.Children(loop)
	return parts[len(parts)-1]
}

// partsLeft returns what a statement has still to evaluate once it has its subject.
func (m *Interpreter) partsLeft(id ast.ID) []ast.ID {
	switch parts := m.tree.Children(id); m.kindOf(id) {
	case ast.IfStmt:
		return parts[1:]
	case ast.ForStmt:
		return []ast.ID{parts[0], parts[2]}
	default:
		return parts
	}
}

// statements runs those of a block, given how the one before them ended.
func (m *Interpreter) statements(ids []ast.ID, result flow) flow {
	for ; result == goesOn && len(ids) > 0; ids = ids[1:] {
		if m.nextStatement(); !m.spend(1, m.span(ids[0])) {
			return fails
		}
		result = m.statement(ids[0])
	}
	if s := m.suspension; result == suspends && len(ids) > 0 {
		s.rest = append(s.rest, remainder{statements: ids})
		for _, id := range ids {
			s.jumps |= m.summaryOf(id).jumps
		}
	}
	return result
}

// turns runs what is left of a loop, given how its last turn ended.
func (m *Interpreter) turns(l *loop, result flow) flow {
	outer, body := m.place, bodyOf(m.tree, l.node)
	defer func() { m.scope, m.repeats, m.endless = outer.scope, outer.repeats, outer.endless }()
	if m.repeats = true; m.kindOf(l.node) == ast.WhileStmt {
		m.endless = m.header(l.node)
	}
	for ; ; result = m.statements(m.tree.Children(body), goesOn) {
		if s := m.suspension; result == suspends && s.jumps == continues {
			s.rest, s.jumps = append(s.rest, remainder{loop: &loop{node: l.node, isLast: true}}), 0
			result = m.closeIfWhole()
		} else if result == suspends {
			left := *l
			s.rest, s.jumps = append(s.rest, remainder{loop: &left}), (s.jumps|m.summaryOf(body).jumps)&returns
			m.scope = outer.scope
			return m.closeIfWhole()
		}
		switch {
		case result == returns || result == fails:
			return result
		case result == breaks || l.isLast || m.kindOf(l.node) == ast.ForStmt && l.next == l.list.length():
			if result == breaks || l.isLast {
				return goesOn
			}
			return m.checkWatches(l)
		case !m.spend(1, m.header(l.node)):
			return fails
		}
		m.scope = outer.scope
		if begun, result := m.beginTurn(l); !begun {
			return result
		}
	}
}

// beginTurn binds a for's variables, or tests a while's condition. If no turn begins, it returns how the loop ends.
func (m *Interpreter) beginTurn(l *loop) (begun bool, end flow) {
	parts := m.tree.Children(l.node)
	m.nextStatement()
	if m.kindOf(l.node) == ast.ForStmt {
		before := m.reports
		if m.checkWatches(l) != fails {
			m.match(parts[0], l.item(m), m.bindLocal)
		}
		return m.reports == before, fails
	}
	if l.next++; l.next == 0 { // open has tested it
		return true, goesOn
	}
	condition := m.subject(l.node)
	if condition.isPending() {
		return false, m.open(l.node, condition)
	}
	if condition = m.asTruth(condition, m.span(parts[0])); condition.isFailed() {
		return false, fails
	}
	return condition.has(markTrue), goesOn
}

// item takes the next item. A change to the list since is refused, unless a watch sees to it.
func (l *loop) item(m *Interpreter) value {
	l.next++
	if via := l.list.changedVia; via != nil && slices.ContainsFunc(l.watched, func(w watch) bool { return w.name == via.name }) {
		l.list = l.list.unmarked()
	}
	return m.itemAt(l.list, l.next-1, m.header(l.node))
}

// partsOf returns all the nodes that a suspension has still to evaluate.
func (m *Interpreter) partsOf(s *suspension) []ast.ID {
	parts := slices.Clone(m.partsLeft(s.head))
	for _, r := range s.rest {
		if parts = append(parts, r.statements...); r.loop != nil && !r.loop.isOver(m.tree) {
			parts = append(parts, m.partsLeft(r.loop.node)...)
		}
	}
	return parts
}

func (l *loop) isOver(tree *ast.Program) bool {
	return l.isLast || tree.Nodes[l.node].Kind == ast.ForStmt && l.next == l.list.length()
}

// closeIfWhole puts off the current suspension, unless a jump may leave it, and makes its holes.
func (m *Interpreter) closeIfWhole() flow {
	s := m.suspension
	if s.jumps != 0 {
		return suspends
	}
	block := m.putOffBlock()
	for i, name := range s.names {
		old, _ := m.frame.find(name)
		old = old.settled()
		hole := &future{form: formHole, node: s.head, from: i}
		hole.mayBeUnbound = !m.hasValue(name) || old.kind == kindUnbound || old.kind == kindPending && old.future.mayBeUnbound
		m.frame.set(name, m.putOff(hole, waitsAtTop(nil, block), block))
		m.frame.version++
	}
	return goesOn
}

func (m *Interpreter) putOffBlock() value {
	s := m.suspension
	m.suspension = nil
	statements := []ast.ID{s.head}
	for _, r := range s.rest {
		if statements = append(statements, r.statements...); r.loop != nil && !r.loop.isOver(m.tree) {
			statements = append(statements, r.loop.node)
		}
	}
	for _, id := range statements {
		s.names, s.changes = append(s.names, m.summaryOf(id).binds...), append(s.changes, m.summaryOf(id).changes...)
	}
	slices.Sort(s.names)
	s.names = slices.Compact(s.names)

	f := &future{form: formBlock, node: s.head, suspension: s}
	block := m.putOffPart(f, m.partsOf(s), s.waits, s.subject)
	for _, name := range s.names { // a name that it may leave alone keeps its value
		if i := m.frame.position(name); i >= 0 && f.frame.position(name) < 0 {
			m.frame.values[i].freeze()
			f.frame.set(name, m.frame.values[i])
		}
	}
	return block
}

// resume runs a suspension. It gives the values of its names, or what its function returns.
func (m *Interpreter) resume(s *suspension, subject value) value {
	result := m.open(s.head, subject.settled())
	for _, r := range s.rest {
		if r.loop == nil {
			result = m.statements(r.statements, result)
		} else {
			left := *r.loop
			result = m.turns(&left, result)
		}
	}
	if s.endsInFunction || result == fails {
		return m.resultOf(result)
	}
	values := make([]value, len(s.names))
	for i, name := range s.names {
		var ok bool
		if values[i], ok = m.lookup(name, m.span(s.head)); !ok {
			values[i] = unbound
		}
		values[i] = values[i].settled()
		values[i].freeze()
	}
	return value{traits: traits{kind: kindList}, compound: &compound{items: values, mayWait: true}}
}

// hole returns what a block has left in a name.
func (m *Interpreter) hole(f *future, block value) value {
	if block = block.settled(); block.isFailed() {
		return failed
	}
	return block.items[f.from]
}

// resultOf returns what a function gives, now or later, whose body has ended in this way.
func (m *Interpreter) resultOf(result flow) value {
	switch result {
	case returns:
		return m.returned
	case suspends:
		m.suspension.endsInFunction = true
		return m.putOffBlock()
	case fails:
		return failed
	}
	return null
}
