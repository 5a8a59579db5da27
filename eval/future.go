package eval

import (
	"slices"

	"github.com/calcc-dev/calcc/ast"
)

// A tool's answer is a pending value, and so is whatever needs one. Work that meets
// a pending value is put off as a future, and the program goes on without it, so every
// call that is sure to be reached is found at once. A future is plain data: a node of
// the tree and the values that it has so far. So it can be resumed when they arrive,
// or be handed to the planner as part of what is left.

// form says what work a future stands for.
type form uint8

const (
	formCall    form = iota // a call of a tool, on the operands
	formStrict              // the node, on all its operands
	formItem                // item `from` of the operand, which is a list
	formUnpack              // the operand, as a list with an item for each part of the node, a pattern
	formJoin                // the operands, which are lists, end to end
	formCompare             // a chain of comparisons from link `from`, given that link's two operands
	formChoice              // a conditional, "and" or "or", given its operand `from`
	formLoop                // a comprehension from clause `from`, given that clause's list or condition
	formKeys                // the node, a key=, applied to each item of the operand
	formChange              // the first operand as the node, a statement, changes it; see change.go
	formBlock               // the statements of a suspension, given the first one's subject
	formHole                // what the operand, such a block, leaves in its name `from`
)

type future struct {
	form     form
	node     ast.ID
	from     int
	operands []value
	place    // whose frame, if the work looks up names, is a snapshot

	at           instant
	call         *Call
	suspension   *suspension
	reach        reach // what the part of the tree that is put off may do
	mayBeUnbound bool  // of a hole
	length       int   // one more than that of the list that it will be, if that is known

	index   int // in its slot
	missing int // how many futures it waits for
	waiters []*future
	isDone  bool
	result  value // which may be pending in its turn
}

// settled returns what v has turned out to be, or the future that it waits for.
func (v value) settled() value {
	if v.kind != kindPending || !v.future.isDone {
		return v
	}
	return v.future.outcome()
}

func (f *future) outcome() value {
	v := f.result
	for v.kind == kindPending && v.future.isDone {
		v = v.future.result
	}
	f.result = v
	return v
}

func (v value) isPending() bool { return v.settled().kind == kindPending }

// waits appends the futures that some values wait for, at any level.
func (m *Interpreter) waits(futures []*future, values ...value) []*future {
	for _, v := range values {
		switch v = v.settled(); {
		case v.kind == kindPending:
			futures = append(futures, v.future)
		case v.hasItems() && v.mayWait:
			before := len(futures)
			if m.spend(1+len(v.items)/itemsPerStep, m.answerSpan) {
				futures = m.waits(futures, v.items...)
				v.mayWait = len(futures) > before
			}
		}
	}
	return futures
}

// waitsAtTop is waits for values whose items do not matter yet.
func waitsAtTop(futures []*future, values ...value) []*future {
	for _, v := range values {
		if v = v.settled(); v.kind == kindPending {
			futures = append(futures, v.future)
		}
	}
	return futures
}

// putOff returns what f will give once some futures are done. It copies operands.
func (m *Interpreter) putOff(f *future, waits []*future, operands ...value) value {
	f.operands = slices.Clone(operands)
	for _, operand := range operands {
		operand.freeze()
	}
	m.enter(f)
	frame := f.frame
	f.place, f.frame = m.place, frame
	f.at = m.tick()
	m.await(f, waits)
	return value{traits: traits{kind: kindPending}, compound: &compound{future: f}}
}

func (m *Interpreter) await(f *future, waits []*future) {
	for _, other := range waits {
		other.waiters = append(other.waiters, f)
	}
	if f.missing = len(waits); f.missing == 0 {
		m.schedule.runnable = append(m.schedule.runnable, f)
	}
	m.budget.steps += stepsPerFuture + len(waits)/2
}

// putOffPart is putOff for work that has still to evaluate some nodes, and so must keep the names that they use.
func (m *Interpreter) putOffPart(f *future, nodes []ast.ID, waits []*future, operands ...value) value {
	f.reach = m.reachOf(nodes...)
	f.frame = m.frame.snapshot(f.reach.names)
	m.budget.steps += len(f.reach.names)
	if f.reach.calls {
		m.memo.effects++
	}
	v := m.putOff(f, waits, operands...)
	if f.reach.writes && f.reach.hasDefs { // their statements will come next, before the rest of this one
		m.nextStatement()
	}
	return v
}

// catchUp does all the work that waits for nothing.
func (m *Interpreter) catchUp() {
	for s := &m.schedule; len(s.runnable) > 0 && !m.hasFailed(); {
		f := s.runnable[0]
		s.runnable[0], s.runnable = nil, s.runnable[1:]
		if f.form == formCall {
			m.prepare(f)
		} else {
			m.resolve(f, m.perform(f, f.operands, f.frame))
		}
	}
}

// enterPlaceOf goes back to where a future was put off.
func (m *Interpreter) enterPlaceOf(f *future, names *frame) {
	m.place = f.place
	m.frame, m.thread = names, f.at.resumed()
}

// perform does a future's work, which may well be put off again.
func (m *Interpreter) perform(f *future, operands []value, names *frame) value {
	m.enterPlaceOf(f, names)
	switch f.form {
	case formItem:
		return m.item(operands[0], f.from, f.node)
	case formUnpack:
		return m.unpackable(operands[0], f.node)
	case formJoin:
		return m.join(operands, f.node)
	case formCompare:
		return m.chain(f.node, f.from, operands[0], operands[1])
	case formChoice:
		return m.choose(f.node, f.from, operands[0])
	case formLoop:
		return m.comprehend(f.node, f.from, operands[0])
	case formKeys:
		return m.keys(f.node, operands[0])
	case formChange:
		return m.changed(f.node, operands)
	case formBlock:
		return m.resume(f.suspension, operands[0])
	case formHole:
		return m.hole(f, operands[0])
	}
	return m.strict(f.node, operands)
}

// resolve gives f its result.
func (m *Interpreter) resolve(f *future, result value) {
	waiters := f.waiters
	m.leave(f)
	result.freeze()
	f.isDone, f.result, f.waiters = true, result, nil
	if f.form != formCall {
		f.operands, f.frame, f.suspension = nil, nil, nil
	}
	if result = result.settled(); result.kind == kindPending {
		result.future.waiters = append(result.future.waiters, waiters...)
		return
	}
	for _, waiter := range waiters {
		if waiter.missing--; waiter.missing == 0 {
			m.schedule.runnable = append(m.schedule.runnable, waiter)
		}
	}
}
