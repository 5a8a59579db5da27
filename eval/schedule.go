package eval

import (
	"slices"

	"github.com/calcc-dev/calcc/ast"
)

// Calls keep to the order of the statements that make them. Each statement that leaves
// a future has a slot in one list, and the frontier is the first slot that may still
// write. Reads go out from any slot up to the frontier. Its writes go out together,
// once nothing else can move.
//
// The list is in the order that the program would run in if it never waited, so no future
// needs one of a later slot, unless that was made in resuming it. Statements that are
// resumed put their slots straight after their future's, and work that may do so ends its slot.

type slot struct {
	next     *slot
	futures  []*future // in the order that they were made, and nil once done
	writers  int       // those of them that are not done, and may write
	isPassed bool      // it is before the frontier

	reads, writes []*Call // that have their arguments, and wait for their turn
}

// moment is a place in the program's order.
type moment struct {
	slot     *slot // of the current statement or, if isFresh, the one before it
	isFresh  bool
	isInline bool    // the current statements are in a function that cannot write, and so count as part of its caller's
	thread   *thread // if the work was put off; see instant.go
}

type schedule struct {
	first, frontier *slot
	unfinished      int
	runnable        []*future

	calls      []*Call // all that the program has reached
	writeCount int
	startable  []*Call // reads whose turn has come
	held       int     // calls that wait in a slot
	inFlight   int
	sent       []*Call // the writes that were handed out, in order
	undeclared []string
}

// nextStatement notes that a statement begins.
func (m *Interpreter) nextStatement() { m.isFresh = m.isFresh || !m.isInline }

func (f *future) mayWrite() bool { return f.reach.writes }

// enter gives a new future the current statement's slot.
func (m *Interpreter) enter(f *future) {
	s := &m.schedule
	switch {
	case m.slot == nil:
		m.slot = new(slot)
		s.first, s.frontier = m.slot, m.slot
	case m.isFresh:
		m.slot.next = &slot{next: m.slot.next, isPassed: m.slot.isPassed}
		m.slot = m.slot.next
	}
	m.isFresh = false
	f.index, m.slot.futures = len(m.slot.futures), append(m.slot.futures, f)
	if s.unfinished++; f.mayWrite() {
		m.slot.writers++
	}
}

func (m *Interpreter) leave(f *future) {
	f.slot.futures[f.index] = nil // so that its result can be let go
	if m.schedule.unfinished--; f.mayWrite() {
		f.slot.writers--
	}
}

// queue holds a call that has its arguments until its turn.
func (s *schedule) queue(call *Call) {
	switch slot := call.future.slot; {
	case call.IsWrite:
		slot.writes, s.held = append(slot.writes, call), s.held+1
	case slot.isPassed:
		s.startable = append(s.startable, call)
	default:
		slot.reads, s.held = append(slot.reads, call), s.held+1
	}
}

// Ready goes on with the program, and returns the calls that may start now. Each is handed
// out once, and must be answered by Resume or Fail. After an error no more may be started.
func (m *Interpreter) Ready() ([]*Call, error) {
	s := &m.schedule
	m.catchUp()
	for s.frontier != nil {
		s.held -= len(s.frontier.reads)
		s.startable, s.frontier.reads = append(s.startable, s.frontier.reads...), nil
		if s.frontier.writers > 0 {
			break
		}
		s.frontier.isPassed, s.frontier = true, s.frontier.next
	}
	calls := slices.DeleteFunc(s.startable, (*Call).isAnswered)
	s.startable = nil
	if len(calls) == 0 && s.inFlight == 0 && s.frontier != nil {
		m.checkArithmetic()
		s.held -= len(s.frontier.writes)
		calls, s.frontier.writes = slices.DeleteFunc(s.frontier.writes, (*Call).isAnswered), nil
		slices.SortFunc(calls, func(a, b *Call) int { return a.position - b.position })
		s.noteWaiting(calls)
	}
	if err := m.Err(); err != nil {
		return nil, err
	}
	for _, call := range calls {
		call.isInFlight = true
	}
	s.inFlight += len(calls)
	return calls, nil
}

// noteWaiting remembers a tool that may well be a read, if taking it for a write has held calls apart.
func (s *schedule) noteWaiting(writes []*Call) {
	for _, call := range writes {
		if name := call.name(); s.held > 0 && call.isUndeclared && !call.isStatement && !slices.Contains(s.undeclared, name) {
			s.undeclared = append(s.undeclared, name)
		}
	}
}

// settleCall records what became of a call.
func (m *Interpreter) settleCall(call *Call, fate ast.Fate) {
	if call.isInFlight {
		call.isInFlight = false
		m.schedule.inFlight--
	}
	if call.fate = fate; call.IsWrite && fate != ast.FateNotMade {
		m.schedule.sent = append(m.schedule.sent, call)
	}
}

func (m *Interpreter) writes() []ast.Write {
	var writes []ast.Write
	for _, call := range m.schedule.sent {
		writes = append(writes, ast.Write{Call: call.String(), Fate: call.fate})
	}
	return writes
}

// WithWrites adds to an error the writes that the program has sent, so that nobody repeats them unawares.
func (m *Interpreter) WithWrites(err error) error { return ast.AfterWrites(err, m.writes()) }
