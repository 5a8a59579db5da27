package eval

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval/graph"
	"github.com/calcc-dev/calcc/internal/library/reply"
)

// exact makes a stage in which each stretch of arithmetic is one call of a Calculator. No
// such task feeds another: one that needs a value works it out again, from the tools' answers.
type exact struct {
	*staging
	out      *graph.Graph
	position map[*future]int // in the order that they were taken
	groups   []group
	nodes    map[*future]graph.ID // of the calls
	tasks    map[string]*task     // of reads' arguments, by the calls that they need
	rework   int                  // how many futures the writes' tasks hold between them
}

// mostRework bounds a stage that writes a running total, each of whose tasks works it out from the start.
const mostRework = 20_000

// group is one read, or writes that run together, and what else they wait for.
type group struct {
	calls, after []*future
	areWrites    bool
}

// task is an exact task.
type task struct {
	results []value
	names   []string  // of the results, if there are several
	checks  []*future // work that it does only to fail if that does
	span    ast.Span
	node    graph.ID
	isAdded bool
}

// reference is where a call's argument comes from.
type reference struct {
	call   *future // or else
	task   *task
	member string
	kind   ast.Kind
}

func (s *staging) exactly() *Stage {
	x := &exact{
		staging: s, out: graph.New(s.main.Source, len(s.needs)),
		position: map[*future]int{}, nodes: map[*future]graph.ID{}, tasks: map[string]*task{},
	}
	s.walk(x)
	references, guards := map[*future][]*reference{}, make([]*task, len(x.groups))
	for i, g := range x.groups { // first, since reads may share a task
		guards[i] = x.shareOut(g, references)
	}
	stage := &Stage{Graph: x.out, Calls: map[graph.ID]*Call{}, Cut: s.cut}
	for i, g := range x.groups {
		waits := x.callNodes(g.after)
		if guards[i] != nil {
			waits = []graph.ID{x.taskNode(guards[i], waits)}
		}
		for _, f := range g.calls {
			x.nodes[f] = x.callNode(f.call, references[f], waits)
			stage.Calls[x.nodes[f]] = f.call
		}
	}
	x.out.SetAnswer(ast.Datum[graph.ID]{Kind: ast.KindList})
	if s.cut == nil {
		x.addAnswer()
	}
	stage.Others = x.out.Unused()
	return stage
}

func (x *exact) work(f *future) *ast.Error {
	x.position[f] = len(x.position)
	return nil
}

func (x *exact) calls(calls, after []*future, areWrites bool) *ast.Error {
	for _, f := range calls {
		if cut := x.spellingCut(f.call); cut != nil {
			return cut
		}
	}
	if areWrites && x.Staged {
		if x.rework > mostRework {
			return x.cutAt(calls[0].call.Span, "more exact tasks would repeat too much of the work before them")
		}
		var needed []*future
		for _, f := range calls {
			needed = x.waits(needed, f.operands...)
		}
		x.rework += len(x.closure(needed))
	}
	for _, f := range calls {
		x.position[f] = len(x.position)
	}
	x.groups = append(x.groups, group{calls, after, areWrites})
	return nil
}

// shareOut finds where each argument of a group comes from. For writes it returns
// the one task, if they need any, that does all their arithmetic and all that came before.
func (x *exact) shareOut(g group, references map[*future][]*reference) (guard *task) {
	guard = &task{span: g.calls[0].call.Span}
	var passed []*future
	for _, f := range g.calls {
		references[f] = make([]*reference, len(f.operands))
		for i, arg := range f.operands {
			if _, isLiteral := x.literalArgument(f.call, i); isLiteral {
				continue
			}
			r := passedOn(arg)
			if r == nil {
				r = &reference{task: guard, kind: kindOfResult(arg)}
				if !g.areWrites {
					r.task = x.taskFor(arg, f.call.Span)
				}
				r.member = r.task.add(arg, f.call.params[i])
			}
			if references[f][i] = r; r.task != nil || len(g.calls) == 1 {
				passed = x.waits(passed, arg)
			}
		}
	}
	if guard.checks = workAmong(g.after, passed); guard.results == nil && guard.checks == nil {
		return nil
	}
	return guard
}

// workAmong returns those futures that are no calls, less some.
func workAmong(futures, less []*future) (work []*future) {
	isLeftOut := make(map[*future]bool, len(less))
	for _, f := range less {
		isLeftOut[f] = true
	}
	for _, f := range futures {
		if f.form != formCall && !isLeftOut[f] {
			work = append(work, f)
		}
	}
	return work
}

// passedOn returns the reference for a value that is just a call's answer, or one member of it.
func passedOn(v value) *reference {
	if v = v.settled(); v.kind != kindPending {
		return nil
	}
	f := v.future
	if f.form == formCall {
		return &reference{call: f}
	} else if f.form != formStrict || len(f.operands) == 0 {
		return nil
	}
	r := passedOn(f.operands[0])
	switch kind := f.tree.Nodes[f.node].Kind; {
	case r == nil || r.kind == ast.KindText:
		return nil
	case kind == ast.CallExpr && f.tree.Text(f.node) == "str":
		r.kind = ast.KindText
		return r
	case r.member != "":
		return nil
	case kind == ast.MemberExpr && len(f.operands) == 1:
		r.member = f.tree.Text(f.node)
	case kind == ast.IndexExpr && f.operands[1].kind == kindText:
		r.member = f.operands[1].spelling()
	}
	if r.member == "" || r.member == reply.Whole || strings.Contains(r.member, ".") { // a field could mean something else
		return nil
	}
	return r
}

// kindOfResult says what a value's making shows it to be, and otherwise a number.
func kindOfResult(v value) ast.Kind {
	switch v = v.settled(); v.kind {
	case kindList:
		return ast.KindList
	case kindRecord:
		return ast.KindObject
	case kindPending:
	default:
		return ast.KindNumber
	}
	switch f, kind := v.future, v.future.tree.Nodes[v.future.node].Kind; {
	case f.form == formLoop, f.form == formJoin, f.length > 0, kind == ast.SliceExpr:
		return ast.KindList
	case f.form == formCompare, kind == ast.NotExpr:
		return ast.KindBool
	case kind == ast.RecordExpr, kind == ast.RecordCompExpr:
		return ast.KindObject
	case f.form == formStrict && kind == ast.CallExpr && f.tree.Text(f.node) == "str":
		return ast.KindText
	}
	return ast.KindNumber
}

// taskFor returns the task for a read's argument. Those that need the same calls share one, which holds none back.
func (x *exact) taskFor(arg value, span ast.Span) *task {
	var key []byte
	for _, f := range x.closure(x.waits(nil, arg)) {
		if f.form == formCall {
			key = append(strconv.AppendInt(key, int64(x.position[f]), 10), ' ')
		}
	}
	if x.tasks[string(key)] == nil {
		x.tasks[string(key)] = &task{span: span}
	}
	return x.tasks[string(key)]
}

// add returns the member that will hold v, if the task comes to have several results.
func (t *task) add(v value, name string) string {
	name = identifier(name) + "_" + strconv.Itoa(len(t.names)+1)
	t.results, t.names = append(t.results, v), append(t.names, name)
	return name
}

// closure returns, in order, some futures and the work that they need, as far back as the calls.
func (x *exact) closure(futures []*future) (all []*future) {
	seen := map[*future]bool{}
	for stack := slices.Clone(futures); len(stack) > 0; x.budget.steps++ {
		f := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !seen[f] {
			if seen[f], all = true, append(all, f); f.form != formCall {
				stack = append(stack, x.needs[f]...)
			}
		}
	}
	slices.SortFunc(all, func(a, b *future) int { return cmp.Compare(x.position[a], x.position[b]) })
	return all
}

func (x *exact) callNodes(futures []*future) (nodes []graph.ID) {
	for _, f := range futures {
		if f.form == formCall {
			nodes = append(nodes, x.nodes[f])
		}
	}
	return nodes
}

func (x *exact) callNode(call *Call, references []*reference, waits []graph.ID) graph.ID {
	planned, operands := call.planned(), []graph.ID(nil)
	for i, r := range references {
		if call.leavesOut(i, call.future.operands[i]) {
			continue
		}
		if r == nil {
			param, _ := x.literalArgument(call, i)
			planned.Params = append(planned.Params, param)
			continue
		}
		node := x.nodes[r.call]
		if r.task != nil {
			node = x.taskNode(r.task, nil)
		}
		if r.member != "" && (r.task == nil || len(r.task.results) > 1) {
			node = x.out.AddMember(node, r.member, call.Span)
		}
		planned.Refer(len(operands), r.kind)
		planned.Params, operands = append(planned.Params, ast.Datum[int]{Name: call.params[i], Number: len(operands)}), append(operands, node)
	}
	return x.out.AddCall(planned, call.Span, append(operands, waits...)...)
}

// taskNode adds an exact task when it is first needed.
func (x *exact) taskNode(t *task, waits []graph.ID) graph.ID {
	if t.isAdded {
		return t.node
	}
	w := newWriter(x)
	expression := w.program(t)
	planned := graph.ToolCall{Tool: x.Calculator.Tool, IsExact: true}
	planned.Params = []ast.Datum[int]{{Kind: ast.KindText, Name: x.Calculator.Param, Text: expression}}
	var operands []graph.ID
	for _, p := range w.params {
		if p.call == nil {
			planned.Params = append(planned.Params, ast.Datum[int]{Kind: ast.KindJSON, Name: p.name, Text: p.json})
			continue
		}
		planned.Refer(len(operands), p.kind)
		planned.Params, operands = append(planned.Params, ast.Datum[int]{Name: p.name, Number: len(operands)}), append(operands, x.nodes[p.call])
	}
	if len(w.params) == 0 { // by its values the calculator knows a task from a model's question, whose answer it may abridge
		planned.Params = append(planned.Params, ast.Datum[int]{Kind: ast.KindJSON, Name: w.freshName("exact", ""), Text: "true"})
	}
	x.spend(len(expression)/writtenPerStep, t.span)
	t.node, t.isAdded = x.out.AddCall(planned, t.span, append(operands, waits...)...), true
	return t.node
}

// addAnswer adds the task that gives the answer, and does all the work that nothing else has done.
func (x *exact) addAnswer() {
	ends, answer := x.looseEnds(), x.answer.settled()
	checks := workAmong(ends, x.wanted)
	switch isCall := answer.kind == kindPending && answer.future.form == formCall; {
	case isCall && len(ends) == 1 && ends[0] == answer.future:
		x.out.SetAnswer(ast.Scalar(x.nodes[answer.future]))
	case x.Staged && (isCall || x.wanted == nil): // the caller has the answer once it has the tools'
	default:
		t := &task{results: []value{answer}, checks: checks, span: x.answerSpan}
		x.out.SetAnswer(ast.Scalar(x.taskNode(t, x.callNodes(ends))))
	}
}

// identifier spells a name as a program can.
func identifier(name string) string {
	name = strings.Trim(strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, fmt.Sprintf("%.40s", name)), "_")
	if name == "" || name[0] <= '9' {
		return "v" + name
	}
	return name
}
