package planner

import (
	"context"
	"errors"
	"math/bits"
	"slices"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
	"github.com/calcc-dev/calcc/planner/internal/ir"
	"github.com/calcc-dev/calcc/planner/internal/schedule"
)

// maxWrittenTasks stops expansions early. It is above MaxTasks because a list
// tool can take a long sum down to one task.
const maxWrittenTasks = 2*MaxTasks + MaxTasks/4

// writer makes the plan as written: one task for each operator, in the source's
// grouping. A task that the target cannot run is left for the check to find, since
// no answer may need it.
type writer struct {
	schedule.Builder
	*request
	// replaced holds nodes that have been planned already, by their position.
	replaced map[graph.ID]ir.Ref

	// An unknown x^0 is written 0*x+1, which makes the calls in x, unless dropsZeroPowers is set.
	hasZeroPower, dropsZeroPowers bool

	refs        []ir.Ref // by graph.ID
	members     map[member]ir.Ref
	factorials  []ir.Ref // factorials[n] is n!
	precomputed map[graph.ID]bool
	unfit       []bool // by node, as far as Precompute has asked: it needs a missing tool
	values      *evaluator.Incremental
	err         error
}

// request is what the caller asked for.
type request struct {
	ctx     context.Context
	program *graph.Graph
	opts    Options
}

type member struct {
	call ir.Ref
	name string
}

// write returns the root of the plan for the given answers.
func (w *writer) write(answers []graph.ID) (ir.Ref, error) {
	w.refs = slices.Grow(w.refs[:0], len(w.program.Nodes))[:len(w.program.Nodes)]
	w.factorials = append(w.factorials[:0], ir.One, ir.One)
	w.members, w.precomputed, w.unfit, w.err = nil, nil, w.unfit[:0], nil
	g, p := &w.Graph, w.program
	room, terms := g.Len()+maxWrittenTasks, 1
	for i := range p.Nodes {
		id, node := graph.ID(i), &p.Nodes[i]
		if g.Span = node.Span; node.Op == ast.Number {
			w.refs[id] = g.Const(p.Number(id).Float64())
			room++
			continue
		}
		sources := p.Args(id)
		w.refs[id] = w.node(id, node.Op, sources)
		if terms += max(len(sources)-1, 0); g.Len() > room {
			return ir.Zero, w.tooManyTasks()
		}
		if w.err != nil {
			return ir.Zero, w.err
		}
	}
	// A count says how often the source repeats a term. Names could double one without end.
	w.MaxTimes = int32(min(max(terms, 2), ir.MaxCount))
	m := w.Begin()
	for _, id := range answers {
		w.Span = w.program.Nodes[id].Span
		w.Push(w.Answer(w.refs[id]), 1)
	}
	return w.Answers(w.Pop(m)...), w.Spend(len(w.refs))
}

func (w *writer) node(id graph.ID, op ast.Op, sources []graph.ID) ir.Ref {
	if r, ok := w.replaced[id]; ok {
		return r
	}
	var r ir.Ref
	switch op {
	case ast.Name:
		return w.refs[sources[0]]
	case ast.Input:
		return w.Unknown(ir.Input, id)
	case ast.Member:
		return w.member(id, w.refs[sources[0]])
	case ast.Pi, ast.E:
		return w.Const(op.Float64(nil))
	case ast.Neg:
		r = w.Opposite(w.refs[sources[0]])
	case ast.Add, ast.Subtract, ast.Multiply, ast.Divide:
		r = w.Binary(op, w.refs[sources[0]], w.refs[sources[1]])
	default:
		r = w.function(id, op, sources)
	}
	if w.opts.Precompute && !w.At(r).Unknown && w.isUnfit(r) {
		return w.precompute(id, r)
	}
	return r
}

func (w *writer) member(id graph.ID, call ir.Ref) ir.Ref {
	key := member{call, w.program.Name(id)}
	if w.members == nil {
		w.members = map[member]ir.Ref{}
	}
	if _, ok := w.members[key]; !ok {
		w.members[key] = w.Unknown(ir.Member, id, ir.Operand{Ref: call, Count: 1})
	}
	return w.members[key]
}

func (w *writer) function(id graph.ID, op ast.Op, sources []graph.ID) ir.Ref {
	m := w.Begin()
	defer w.Pop(m)
	for _, source := range sources {
		w.Push(w.refs[source], 1)
	}
	args := w.List(m)
	switch {
	case op == ast.Call:
		return w.Unknown(ir.Call, id, args...)
	case op == ast.Pow && args[1].Ref == ir.Zero && w.At(args[0].Ref).Unknown:
		if w.hasZeroPower = true; w.dropsZeroPowers {
			return ir.One
		}
		return w.Binary(ast.Add, w.Binary(ast.Multiply, ir.Zero, args[0].Ref), ir.One)
	case !w.Accepts(op, args):
		if r, ok := w.expand(op, args, sources); ok {
			return r
		}
	}
	return w.Task(op, args...)
}

// expand spells an operation that the target lacks in others, where that is exact.
func (w *writer) expand(op ast.Op, args []ir.Operand, sources []graph.ID) (ir.Ref, bool) {
	switch op {
	case ast.Sum:
		return w.Fold(ast.Add, args), true
	case ast.SubtractList:
		return w.Fold(ast.Subtract, args), true
	case ast.Product:
		return w.Fold(ast.Multiply, args), true
	case ast.Mean:
		return w.Binary(ast.Divide, w.Fold(ast.Add, args), w.Const(float64(len(args)))), true
	case ast.FloorDivide:
		return w.Task(ast.Floor, ir.Operand{Ref: w.Binary(ast.Divide, args[0].Ref, args[1].Ref), Count: 1}), w.Has(ast.Floor)
	}
	deciding := shapeOperands(op, sources)
	if len(deciding) == 0 || slices.ContainsFunc(deciding, func(id graph.ID) bool { return !w.evaluator().IsKnown(id) }) {
		return ir.Zero, false
	}
	switch op {
	case ast.Min, ast.Max:
		return w.refs[w.pick(op, sources)], true
	case ast.Abs:
		if w.sign(w.evaluator().Sign(sources[0])) < 0 {
			return w.Opposite(args[0].Ref), true
		}
		return args[0].Ref, true
	case ast.Sign:
		return w.Const(float64(w.sign(w.evaluator().Sign(sources[0])))), true
	}
	n, ok := w.whole(deciding[0])
	switch {
	case !ok:
		return ir.Zero, false
	case op == ast.Pow:
		return w.power(args[0].Ref, n), true
	case op == ast.Factorial:
		return w.factorial(min(n, MaxTasks)), n <= MaxTasks
	}
	k, ok := w.whole(deciding[1])
	if op == ast.Comb && k <= n {
		k = min(k, n-k)
	}
	if !ok || k <= n && k > MaxTasks {
		return ir.Zero, false
	}
	return w.choose(n, k, op == ast.Comb), true
}

// shapeOperands returns those operands of op whose values decide how it is expanded.
func shapeOperands[T any](op ast.Op, operands []T) []T {
	switch op {
	case ast.Pow:
		return operands[1:]
	case ast.Factorial, ast.Comb, ast.Perm, ast.Min, ast.Max, ast.Abs, ast.Sign:
		return operands
	default:
		return nil
	}
}

func (w *writer) evaluator() *evaluator.Incremental {
	if w.values == nil {
		w.values = evaluator.NewIncremental(w.ctx, w.program, nil)
	}
	return w.values
}

// note keeps an error of the evaluator's, unless it only left a question open.
func (w *writer) note(err error) {
	if refusal, ok := errors.AsType[*ast.Error](err); w.err == nil && (!ok || refusal.Code != ast.CodeUndecidable) {
		w.err = err
	}
}

// sign returns 0 for a sign that cannot be told, where either choice is as good.
func (w *writer) sign(sign int, err error) int {
	if w.note(err); err != nil {
		return 0
	}
	return sign
}

func (w *writer) whole(id graph.ID) (int64, bool) {
	n, ok, err := w.evaluator().Whole(id)
	w.note(err)
	return n, ok
}

// pick returns the operand that min or max gives.
func (w *writer) pick(op ast.Op, sources []graph.ID) graph.ID {
	best := sources[0]
	for _, next := range sources[1:] {
		if sign := w.sign(w.evaluator().Compare(next, best, w.Span)); sign != 0 && (sign > 0) == (op == ast.Max) {
			best = next
		}
	}
	return best
}

// power squares and multiplies.
func (w *writer) power(base ir.Ref, exponent int64) ir.Ref {
	if exponent == 0 {
		return ir.One
	}
	size := uint64(max(exponent, -exponent))
	result := base
	for bit := bits.Len64(size) - 2; bit >= 0; bit-- {
		result = w.Binary(ast.Multiply, result, result)
		if size>>bit&1 == 1 {
			result = w.Binary(ast.Multiply, result, base)
		}
	}
	if exponent < 0 {
		return w.Binary(ast.Divide, ir.One, result)
	}
	return result
}

func (w *writer) factorial(n int64) ir.Ref {
	for k := len(w.factorials); int64(k) <= n; k++ {
		w.factorials = append(w.factorials, w.times(w.factorials[k-1], int64(k)))
	}
	return w.factorials[n]
}

// choose counts the ways to pick k of n. Each step gives a whole number, so it is exact while it can be.
func (w *writer) choose(n, k int64, unordered bool) ir.Ref {
	if k > n {
		return ir.Zero
	}
	ways := ir.One
	for i := range k {
		if ways = w.times(ways, n-i); unordered && i > 0 {
			ways = w.Binary(ast.Divide, ways, w.Const(float64(i+1)))
		}
	}
	return ways
}

func (w *writer) times(product ir.Ref, n int64) ir.Ref {
	if product == ir.One {
		return w.Const(float64(n))
	}
	return w.Binary(ast.Multiply, product, w.Const(float64(n)))
}
