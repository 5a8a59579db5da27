package eval

import (
	"cmp"
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval/graph"
)

// operations makes a stage of single operations. It does each future's work on a Call
// node in place of each answer, which can be used as a number, picked from or passed on.
type operations struct {
	*staging
	values   map[*future]value
	copies   map[*compound]value
	nodes    map[graph.ID]*Call
	computes bool // some work has been taken that is more than picking a member
}

func (s *staging) byOperations() *Stage {
	o := &operations{staging: s, values: map[*future]value{}, copies: map[*compound]value{}, nodes: map[graph.ID]*Call{}}
	s.assuming = true
	defer func() { s.assuming = false }()
	s.walk(o)

	answer := ast.Datum[graph.ID]{Kind: ast.KindList}
	if s.cut == nil && s.Without == NoArithmetic {
		answer, s.cut = o.finalAnswer()
	}
	var others []graph.ID // every call is made, but arithmetic that nothing uses or waits for is not worth a task
	for node := range o.nodes {
		others = append(others, node)
	}
	slices.Sort(others)
	s.graph.SetAnswer(answer)
	g, moved := s.graph.Extract(others)
	stage := &Stage{Graph: g, Calls: map[graph.ID]*Call{}, Cut: s.cut}
	for node, call := range o.nodes {
		stage.Calls[moved[node]] = call
	}
	for i, name := range s.globals.names { // so that the graph reads as the program did
		if v := s.globals.values[i].settled(); v.kind == kindPending {
			if id, ok := moved[o.values[v.future].node]; ok && (o.values[v.future].kind == kindNumber || o.values[v.future].kind == kindAssumed) {
				g.Bindings = append(g.Bindings, graph.Binding{Name: name, Value: ast.Scalar(id)})
			}
		}
	}
	stage.Others = g.Unused()
	return stage
}

// attempt returns the mistake that some work makes, which is the stage's and not the program's.
func (o *operations) attempt(work func()) *ast.Error {
	reports := o.reports
	if work(); len(o.mistakes) == 0 || o.budget.isSpent() {
		return nil
	}
	refusal := o.mistakes[0]
	o.mistakes, o.reports = nil, reports
	return refusal
}

// assumed returns v with what the stage has for each future in it.
func (o *operations) assumed(v value) value {
	switch v = v.settled(); {
	case v.kind == kindPending:
		return o.values[v.future]
	case !v.hasItems() || !v.mayWait:
		return v
	}
	copied, ok := o.copies[v.compound]
	if !ok {
		c := *v.compound
		c.items, c.mayWait, c.identity, c.hasRoom = o.allAssumed(v.items), false, 0, false
		copied.compound = &c
		o.copies[v.compound] = copied
	}
	copied.traits = v.traits
	return copied
}

func (o *operations) allAssumed(values []value) []value {
	o.budget.steps += len(values) / itemsPerStep
	assumed := make([]value, len(values))
	for i, v := range values {
		assumed[i] = o.assumed(v)
	}
	return assumed
}

func (o *operations) assumedFrame(f *frame) *frame {
	if f == nil {
		return nil
	}
	return &frame{parent: o.assumedFrame(f.parent), names: slices.Clip(f.names), values: o.allAssumed(f.values)}
}

func (o *operations) work(f *future) *ast.Error {
	var v value
	refusal := o.attempt(func() { v = o.perform(f, o.allAssumed(f.operands), o.assumedFrame(f.frame)) })
	v.freeze()
	if refusal == nil && v.kind != kindAssumed && o.Without == AllArithmetic {
		return o.cutAt(o.spanOf(f, f.node), "the target cannot work this out until its values are known")
	}
	o.values[f], o.computes = v, o.computes || v.kind != kindAssumed
	return refusal
}

// assumedMember picks from what a call will answer. A plan reads w.wind.speed as the one member "wind.speed".
func (m *Interpreter) assumedMember(v value, name string, span ast.Span) value {
	call := v.node
	if m.graph.Nodes[call].Op == ast.Member {
		call, name = m.graph.Args(call)[0], m.graph.Name(call)+"."+name
	}
	m.budget.steps += len(name)
	v.node = m.graph.AddMember(call, name, span)
	return v
}

func (o *operations) calls(calls, after []*future, areWrites bool) *ast.Error {
	if areWrites && o.Staged && (o.computes || o.leavesPicksUnchecked(calls, after)) {
		return o.cutAt(calls[0].call.Span, calls[0].call.name()+" has effects, so it waits until all before it has been worked out exactly")
	}
	planned, operands := make([]graph.ToolCall, len(calls)), make([][]graph.ID, len(calls))
	for i, f := range calls {
		if refusal := o.attempt(func() { planned[i], operands[i] = o.arguments(f.call) }); refusal != nil {
			return refusal
		}
		// In float64 4.35*100 is not 435, and the answer to another question would be taken for the true one.
		if o.Staged && slices.ContainsFunc(operands[i], o.isArithmetic) {
			return o.cutAt(f.call.Span, f.call.name()+" waits until its arguments have been worked out exactly")
		}
	}
	waits := o.nodesOf(after)
	for i, f := range calls {
		own := slices.DeleteFunc(slices.Clone(waits), func(node graph.ID) bool { return slices.Contains(operands[i], node) })
		node := o.graph.AddCall(planned[i], f.call.Span, append(operands[i], own...)...)
		o.values[f], o.nodes[node] = value{traits: traits{kind: kindAssumed}, node: node}, f.call
	}
	return nil
}

func (o *operations) isArithmetic(node graph.ID) bool {
	op := o.graph.Nodes[node].Op
	return op != ast.Call && op != ast.Member && !o.isLiteralValue(numberAt(node))
}

// leavesPicksUnchecked reports whether a member could turn out to be missing after a write has gone.
func (o *operations) leavesPicksUnchecked(writes, after []*future) bool {
	return slices.ContainsFunc(after, func(f *future) bool {
		return f.form != formCall && (len(writes) > 1 || !slices.Contains(o.needs[writes[0]], f))
	})
}

// nodesOf returns the nodes, not yet known, that some futures come to. Where one has none, it gives those of what that needs.
func (o *operations) nodesOf(futures []*future) (nodes []graph.ID) {
	seen := map[*future]bool{}
	var add func(v value)
	add = func(v value) {
		if v.kind == kindAssumed || v.kind == kindNumber && !o.evaluator().IsKnown(v.node) {
			nodes = append(nodes, v.node)
		} else if v.hasItems() {
			for _, item := range v.items {
				add(item)
			}
		}
	}
	for futures = slices.Clone(futures); len(futures) > 0; futures = futures[1:] {
		if f := futures[0]; !seen[f] {
			seen[f] = true
			add(o.values[f])
			// Only an operator is sure to use all that it needs: xs[0] and len(xs) do not.
			if f.form != formCall && f.tree.Nodes[f.node].Kind != ast.OperationExpr {
				futures = append(futures, o.needs[f]...)
			}
		}
	}
	slices.Sort(nodes)
	return slices.Compact(nodes)
}

func (o *operations) arguments(call *Call) (planned graph.ToolCall, operands []graph.ID) {
	planned = call.planned()
	for i, arg := range call.future.operands {
		if call.leavesOut(i, arg) {
			continue
		}
		param, isLiteral := o.literalArgument(call, i)
		if !isLiteral {
			o.enterPlaceOf(call.future, nil)
			v := o.assumed(arg)
			param = ast.Map(o.datum(v, call.Span), func(node graph.ID) int {
				operands = append(operands, node)
				return len(operands) - 1
			})
			if param.Name = call.params[i]; v.has(markText) {
				planned.Refer(param.Number, ast.KindText)
			}
			if isFlat := v.kind == kindList && !slices.ContainsFunc(v.items, value.hasItems); v.hasItems() && o.Staged && (!isFlat || !o.ListReferences) {
				o.report(o.cutAt(call.Span, "a router cannot fill in the computed values in "+ast.Clip(param.Name)))
			}
		}
		planned.Params = append(planned.Params, param)
	}
	return planned, operands
}

// finalAnswer returns the program's answer, if it is numbers that a plan can compute.
func (o *operations) finalAnswer() (answer ast.Datum[graph.ID], cut *ast.Error) {
	none := ast.Datum[graph.ID]{Kind: ast.KindList}
	v := o.assumed(o.answer)
	if o.Staged && (!o.computes || !o.isComputed(v)) {
		return none, nil // it is read from the answers
	}
	if refusal := o.attempt(func() { answer = o.answerDatum(v) }); refusal != nil {
		return none, refusal
	}
	if v.kind == kindNull && !o.Staged { // the program is there for its calls
		return none, nil
	}
	if !answer.IsNumeric() {
		return none, cmp.Or(o.cut, o.unknownValue(o.answerSpan, "this answer holds more than numbers, and single operations give only those"))
	}
	return answer, nil
}

// isComputed reports whether v is one or more numbers, of which none is just a tool's answer, which could be anything.
func (o *operations) isComputed(v value) bool {
	if v.hasItems() && v.given == nil {
		return len(v.items) > 0 && !slices.ContainsFunc(v.items, func(item value) bool { return !o.isComputed(item) })
	}
	return v.kind == kindNumber
}
