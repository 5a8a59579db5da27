package eval

import (
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval/graph"
)

// StageOptions says what one composition can do.
type StageOptions struct {
	// Calculator, if set, is a tool that works out a program exactly. Each stretch
	// of arithmetic is then one call of it, and otherwise it is single operations.
	Calculator *Calculator
	// ListReferences says that a list among a call's arguments may hold computed numbers.
	ListReferences bool

	// Staged says that the caller will run the stage, and give its answers back. Known
	// arguments are then sent as their values, and a write only with its true arguments.
	Staged bool
	// Without leaves some single operations to a later stage, as when a target lacks their tool.
	Without Arithmetic
}

// Calculator is a tool that takes a program, and its named values as further parameters.
type Calculator struct{ Tool, Param string }

// Arithmetic is a part of a program's arithmetic.
type Arithmetic uint8

// The parts.
const (
	NoArithmetic Arithmetic = iota
	FinalArithmetic
	AllArithmetic
)

// Stage is as much of what is left of a program as one composition can do.
type Stage struct {
	// Graph has the calls and the arithmetic. Its answer is the program's, or else an empty list.
	Graph *graph.Graph
	// Others are the nodes that must be done though the answer does not wait for them.
	Others []graph.ID
	// Calls gives the call that each of the graph's Call nodes makes, unless that is an exact task.
	Calls map[graph.ID]*Call
	// Cut says why the stage does not reach the end of the program, or is nil.
	Cut *ast.Error
}

// Stage gives what is left as calls and arithmetic, for the planner. No call may be in flight.
// The program is left as it was, so the answers of the stage's calls can be given to Resume.
func (m *Interpreter) Stage(opts StageOptions) (*Stage, error) {
	m.catchUp()
	if m.schedule.calls == nil || m.Done() {
		return m.knownStage(opts)
	}
	if m.checkArithmetic(); m.hasFailed() {
		return nil, m.Err()
	}
	if steps := m.budget.steps; opts.Staged { // each stage has the same room, so that no run is refused for having had many
		defer m.budget.rewind(steps)
	}
	s := newStaging(m, opts)
	var stage *Stage
	if opts.Calculator != nil {
		stage = s.exactly()
	} else {
		stage = s.byOperations()
	}
	if err := m.Err(); err != nil {
		return nil, err
	}
	return stage, nil
}

// knownStage is the arithmetic of a program that waits for no call.
func (m *Interpreter) knownStage(opts StageOptions) (*Stage, error) {
	answer := m.settleAnswer()
	if err := m.Err(); err != nil {
		return nil, err
	}
	if m.graph.SetAnswer(answer); m.schedule.calls == nil {
		return &Stage{Graph: m.graph}, nil
	}
	// The caller has the true answer, and only single operations have anything left to show.
	computed := ast.Datum[graph.ID]{Kind: ast.KindList}
	for id := range answer.Numbers() {
		if opts.Calculator == nil && !m.isLiteralValue(numberAt(id)) {
			computed.Items = append(computed.Items, ast.Scalar(id))
		}
	}
	m.graph.SetAnswer(computed)
	g, _ := m.graph.Extract(nil)
	return &Stage{Graph: g}, nil
}

// staging goes through the futures in the order that Ready would, as if each call were answered at once.
type staging struct {
	*Interpreter
	StageOptions
	taker taker

	needs   map[*future][]*future
	users   map[*future][]*future
	missing map[*future]int // how many of its needs have not been taken, once its slot has been reached
	taken   map[*future]bool
	wanted  []*future // by the answer

	ready, writes []*future
	ends          []*future // taken, and perhaps waited for by nothing
	isAwaited     map[*future]bool
	lastWrites    []*future             // of the latest statement that has any
	follows       map[*future][]*future // the writes of earlier statements, for a read
	cut           *ast.Error
}

// taker adds futures to a stage, or says why it cannot.
type taker interface {
	work(f *future) *ast.Error
	// calls takes one read, or writes that run together. They must wait for some other futures too.
	calls(calls, after []*future, areWrites bool) *ast.Error
}

func newStaging(m *Interpreter, opts StageOptions) *staging {
	s := &staging{
		Interpreter: m, StageOptions: opts, wanted: m.waits(nil, m.answer),
		needs: map[*future][]*future{}, users: map[*future][]*future{}, missing: map[*future]int{},
		taken: map[*future]bool{}, isAwaited: map[*future]bool{}, follows: map[*future][]*future{},
	}
	for m.schedule.first != nil && m.schedule.first.next != nil && m.schedule.first.prune() == 0 {
		m.schedule.first = m.schedule.first.next
	}
	// Only a single body asks who uses a call. A stage looks no further than it gets.
	for slot := m.schedule.first; slot != nil && !opts.Staged; slot = slot.next {
		s.link(slot)
	}
	for _, f := range s.wanted {
		s.users[f] = append(s.users[f], nil)
	}
	return s
}

// link notes what the futures of a slot need.
func (s *staging) link(slot *slot) {
	slot.prune()
	for _, f := range slot.futures {
		needs := s.waits(nil, f.operands...)
		for names := f.frame; names != nil; names = names.parent {
			needs = s.waits(needs, names.values...)
		}
		s.needs[f] = needs
		for _, need := range needs {
			s.users[need] = append(s.users[need], f)
		}
	}
}

// prune forgets the futures that are done, and counts the others.
func (s *slot) prune() int {
	s.futures = slices.DeleteFunc(s.futures, func(f *future) bool { return f == nil })
	for i, f := range s.futures {
		f.index = i
	}
	return len(s.futures)
}

// isWrite guesses only where nobody has said anything of a tool, and nobody can be asked.
// Then a call is a read if its answer is used, and not just left as the last statement's.
func (s *staging) isWrite(f *future) bool {
	if f.form != formCall || !f.call.IsWrite {
		return false
	}
	if s.Staged || !f.call.isUndeclared || !f.call.isUnlisted {
		return true
	}
	users := s.users[f]
	return len(users) == 0 || len(users) == 1 && users[0] == nil && f.slot.next == nil && s.answer.settled().kind == kindPending
}

// walk offers the taker all that it can have.
func (s *staging) walk(t taker) {
	s.taker = t
	for slot := s.schedule.first; slot != nil && !s.budget.isSpent(); slot = slot.next {
		if s.Staged {
			s.link(slot)
		}
		for _, f := range slot.futures {
			s.reach(f)
			s.drain()
		}
		for ; len(s.writes) > 0 && s.cut == nil; s.drain() {
			s.takeWrites()
		}
		mayWrite := func(f *future) bool { return !s.taken[f] && (s.isWrite(f) || f.form != formCall && f.mayWrite()) }
		if slices.ContainsFunc(slot.futures, mayWrite) {
			return
		}
	}
}

func (s *staging) reach(f *future) {
	missing := 0
	for _, need := range s.needs[f] {
		if !s.taken[need] {
			missing++
		}
	}
	if s.missing[f] = missing; missing == 0 {
		s.ready = append(s.ready, f)
	}
	if f.form == formCall {
		s.follows[f] = s.lastWrites
	}
}

// drain takes all the reads and work that wait for nothing.
func (s *staging) drain() {
	for ; len(s.ready) > 0; s.ready = s.ready[1:] {
		var refusal *ast.Error
		switch f := s.ready[0]; {
		case s.isWrite(f):
			s.writes = append(s.writes, f)
			continue
		case f.form == formCall:
			refusal = s.taker.calls([]*future{f}, s.follows[f], false)
		case f.reach.calls:
			refusal = s.decidesCalls(f)
		default:
			refusal = s.taker.work(f)
		}
		if refusal == nil {
			s.take(s.ready[0], s.follows[s.ready[0]])
		} else if s.cut == nil {
			s.cut = refusal
		}
	}
}

func (s *staging) takeWrites() {
	writes, after := s.writes, s.looseEnds()
	if s.Staged {
		calls := make([]*Call, len(writes))
		for i, f := range writes {
			calls[i] = f.call
		}
		s.schedule.noteWaiting(calls)
	}
	if s.options.DryRun {
		s.cut = s.cutAt(writes[0].call.Span, writes[0].call.name()+" has effects, and this is a dry run")
		return
	}
	if s.cut = s.taker.calls(writes, after, true); s.cut != nil {
		return
	}
	s.writes, s.lastWrites = nil, writes
	for _, f := range writes {
		s.take(f, after)
	}
}

func (s *staging) take(f *future, after []*future) {
	s.taken[f], s.ends = true, append(s.ends, f)
	for _, earlier := range slices.Concat(s.needs[f], after) {
		s.isAwaited[earlier] = true
	}
	for _, user := range s.users[f] {
		if missing, isReached := s.missing[user]; isReached {
			if s.missing[user] = missing - 1; missing == 1 {
				s.ready = append(s.ready, user)
			}
		}
	}
}

// looseEnds returns the futures that have been taken, and that nothing waits for. All the others come before one of them.
func (s *staging) looseEnds() []*future {
	s.ends = slices.DeleteFunc(s.ends, func(f *future) bool { return s.isAwaited[f] })
	return slices.Clone(s.ends)
}

// spanOf returns where a future's node is in the user's text.
func (m *Interpreter) spanOf(f *future, node ast.ID) ast.Span {
	if f.tree != m.main {
		return f.site
	}
	return f.tree.Nodes[node].Span
}

func (s *staging) decidesCalls(f *future) *ast.Error {
	node := f.node
	switch parts := f.tree.Children(node); {
	case f.form == formChoice:
		node = parts[f.from]
	case f.form == formLoop:
		_, clauses := clausesOf(f.tree, node)
		node = subjectOf(f.tree, clauses[f.from])
	case f.form == formBlock && f.tree.Nodes[node].Kind == ast.ForStmt:
		node = parts[1]
	case f.form == formBlock:
		node = parts[0]
	}
	span := s.spanOf(f, node)
	return s.cutAt(span, s.main.Quote(span)+" decides which calls are made, and is not known until a tool has answered")
}

func (s *staging) cutAt(span ast.Span, message string) *ast.Error {
	return &ast.Error{
		Code: ast.CodeUnknownValue, Source: s.main.Source, Span: span, Message: message,
		Hint: "no single body can do that", Remedies: []ast.Remedy{{Kind: ast.RemedyRunInStages}},
	}
}

// literalArgument returns argument i of a call as JSON, if the plan has nothing to compute for it.
func (s *staging) literalArgument(call *Call, i int) (param ast.Datum[int], ok bool) {
	v := call.future.operands[i]
	if s.waits(nil, v) != nil || !s.Staged && !s.isLiteralValue(v) {
		return param, false
	}
	s.enterPlaceOf(call.future, nil)
	arg, ok := s.fitted(call, i)
	return ast.Datum[int]{Kind: ast.KindJSON, Name: call.params[i], Text: string(AppendJSON(nil, arg))}, ok
}

// isLiteralValue reports whether each number in v is a literal, with either sign.
func (m *Interpreter) isLiteralValue(v value) bool {
	switch v = v.settled(); {
	case v.kind == kindNumber:
		node := v.node
		for op := m.graph.Nodes[node].Op; op == ast.Name || op == ast.Neg; op = m.graph.Nodes[node].Op {
			node = m.graph.Args(node)[0]
		}
		return m.graph.Nodes[node].Op == ast.Number
	case v.hasItems() && v.given == nil:
		return !slices.ContainsFunc(v.items, func(item value) bool { return !m.isLiteralValue(item) })
	}
	return true
}

func (c *Call) planned() graph.ToolCall {
	return graph.ToolCall{Agent: c.Agent, AgentID: c.agentID, Tool: c.Tool, IsWrite: c.IsWrite && (!c.isUndeclared || !c.isUnlisted)}
}
