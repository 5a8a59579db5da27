package evaluator

import (
	"context"
	"errors"
	"slices"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/internal/library/arith"
	"github.com/calcc-dev/calcc/internal/library/operation"
	"github.com/calcc-dev/calcc/internal/library/work"
)

// Incremental answers the questions that decide a program's shape, such as a
// condition or an index, while nodes are still being appended to it.
//
// A node is computed at most once at each precision, and all questions share one
// budget. Every answer is proved: one that the bounds leave open is an error. So
// is an unknown, or a fault, in what the question needs; other nodes may have either.
type Incremental struct {
	program *graph.Graph
	context *arith.Context
	needs   unknowns
	trial   *Trial   // usually nil
	checked graph.ID // how many nodes Check has passed

	scratch   scratch
	pages     []*[pageSize]arith.Estimate // which, unlike one slice, are never copied as they grow
	estimated []bool                      // whether the pages hold the node

	exact   map[graph.ID]computed
	pending []graph.ID
	args    []arith.Value
}

const pageSize = 32

// computed is a value, and the level of precision that it was found at.
type computed struct {
	value arith.Value
	level int
}

// NewIncremental returns an evaluator for p, which may grow but not otherwise change.
// The trial is nil, unless [Shapes] has handed one over.
func NewIncremental(ctx context.Context, p *graph.Graph, trial *Trial) *Incremental {
	return &Incremental{program: p, context: arith.NewMeteredContext(work.NewMeter(ctx)), trial: trial}
}

// IsKnown reports whether the node needs no input and no call.
func (k *Incremental) IsKnown(id graph.ID) bool { return k.trial != nil || !k.varies(id) }

func (k *Incremental) varies(id graph.ID) bool {
	if !k.program.HasUnknowns() {
		return false
	}
	k.needs = k.needs.extend(k.program, id)
	return k.needs[id]
}

// Check evaluates each node that is new since the last Check and needs no unknown,
// and returns the first fault. A known divisor of 0 is one whatever it divides.
func (k *Incremental) Check() error {
	p := k.program
	for ; k.checked <= p.Root(); k.checked++ {
		id := k.checked
		var err error
		switch {
		case !k.varies(id):
			if k.estimate(id) == nil {
				err = k.decide(func([]arith.Value) {}, id)
			}
		case !k.needs.skips(p, id):
			err = k.decide(func(x []arith.Value) { k.context.Div(arith.Value{}, x[0]) }, p.Args(id)[1])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// leaf returns the value of a literal, or of an input on trial.
func (k *Incremental) leaf(id graph.ID) (arith.Value, bool) {
	switch op := k.program.Nodes[id].Op; {
	case op == ast.Number:
		return literal(k.program, id), true
	case op == ast.Input && k.trial != nil:
		return k.trial.value(k.program.Name(id)), true
	}
	return arith.Value{}, false
}

// Sign returns -1, 0 or 1.
func (k *Incremental) Sign(id graph.ID) (sign int, err error) {
	defer func() { k.note(guard{a: id, b: graph.NoID, sign: sign}, err == nil) }()
	if x := k.estimate(id); x != nil {
		if sign, sure := x.Sign(); sure {
			return sign, nil
		}
	}
	err = k.decide(func(x []arith.Value) { sign = k.context.Compare(x[0], arith.Value{}) }, id)
	return sign, err
}

// Compare returns the sign of a-b. If that cannot be told, the error points at span.
func (k *Incremental) Compare(a, b graph.ID, span ast.Span) (sign int, err error) {
	defer func() { k.note(guard{a: a, b: b, sign: sign}, err == nil) }()
	if x, y := k.estimate(a), k.estimate(b); x != nil && y != nil {
		if sign, sure := x.Compare(y); sure {
			return sign, nil
		}
	}
	open := false
	err = k.decide(func(x []arith.Value) {
		budget := maxLikeness
		if !k.alike(a, b, &budget) {
			sign = k.context.Compare(x[0], x[1])
			open = k.context.Err() != nil
		}
	}, a, b)
	if refused, ok := errors.AsType[*ast.Error](err); ok && open {
		refused.Span = span
	}
	return sign, err
}

// maxLikeness is the most pairs of nodes that alike looks at.
const maxLikeness = 256

// alike reports whether two nodes are the same formula, which proves them equal
// where bounds cannot: ln(2) == ln(2).
func (k *Incremental) alike(a, b graph.ID, budget *int) bool {
	p := k.program
	if *budget--; a == b || *budget < 0 {
		return a == b
	}
	switch x, y := k.exactEstimate(a), k.exactEstimate(b); {
	case x != nil && y != nil:
		sign, sure := x.Compare(y)
		return sure && sign == 0
	case p.Nodes[a].Op == ast.Name:
		return k.alike(p.Args(a)[0], b, budget)
	case p.Nodes[b].Op == ast.Name:
		return k.alike(a, p.Args(b)[0], budget)
	}
	return p.Nodes[a].Op == p.Nodes[b].Op && p.Nodes[a].Op != ast.Number && p.Nodes[a].Op != ast.Input &&
		slices.EqualFunc(p.Args(a), p.Args(b), func(x, y graph.ID) bool { return k.alike(x, y, budget) })
}

// Whole returns the node's value, if that is a whole number that fits.
func (k *Incremental) Whole(id graph.ID) (n int64, ok bool, err error) {
	defer func() { k.note(guard{a: id, b: graph.NoID, whole: n}, ok) }()
	if v, small := k.small(id); small {
		n, ok = v.Int64()
		return n, ok, nil
	}
	err = k.decide(func(x []arith.Value) {
		if k.context.IsWhole(x[0]) {
			n, ok = x[0].Int64()
		}
	}, id)
	return n, ok, err
}

// Value returns the node's true value, for a message or a call's argument. To decide by it, use the other methods.
func (k *Incremental) Value(id graph.ID) (number.Value, error) {
	k.note(guard{a: id, b: graph.NoID}, false)
	v, small := k.small(id)
	if small {
		return number.Value(v), nil
	}
	err := k.decide(func(x []arith.Value) {
		v = x[0]
		k.context.Vouch(v)
	}, id)
	return number.Value(v), err
}

// Small returns the node's value, if machine words find it exactly. It costs next to nothing.
func (k *Incremental) Small(id graph.ID) (number.Value, bool) {
	if k.trial != nil && k.varies(id) { // the caller can do without, and the shape then fits more rows
		return number.Value{}, false
	}
	v, ok := k.small(id)
	return number.Value(v), ok
}

func (k *Incremental) small(id graph.ID) (arith.Value, bool) {
	x := new(arith.Estimate)
	if v, isLeaf := k.leaf(id); isLeaf { // spares a pass over the nodes before it
		x.Set(v)
	} else if x = k.estimate(id); x == nil {
		return arith.Value{}, false
	}
	return x.Exact()
}

func (k *Incremental) exactEstimate(id graph.ID) *arith.Estimate {
	if _, ok := k.small(id); !ok {
		return nil
	}
	return k.estimate(id)
}

// estimate estimates all nodes up to this one, and returns its estimate if it has one.
func (k *Incremental) estimate(id graph.ID) *arith.Estimate {
	for next := graph.ID(len(k.estimated)); next <= id; next++ {
		if next%pageSize == 0 {
			k.pages = append(k.pages, new([pageSize]arith.Estimate))
		}
		k.estimated = append(k.estimated, k.fill(next))
	}
	if !k.estimated[id] {
		return nil
	}
	return k.slot(id)
}

func (k *Incremental) slot(id graph.ID) *arith.Estimate { return &k.pages[id/pageSize][id%pageSize] }

func (k *Incremental) fill(id graph.ID) bool {
	op, s := k.program.Nodes[id].Op, &k.scratch
	if v, isLeaf := k.leaf(id); isLeaf || op == ast.Input || op == ast.Call {
		return isLeaf && k.slot(id).Set(v)
	}
	s.operands = s.operands[:0]
	for _, arg := range k.program.Args(id) {
		if !k.estimated[arg] {
			return false
		}
		s.operands = append(s.operands, k.slot(arg))
	}
	return s.apply(&operation.Table[op], k.slot(id), s.operands)
}

// decide puts a question about the nodes' values, at higher and higher precision,
// until it leaves no fault in the context.
func (k *Incremental) decide(question func([]arith.Value), ids ...graph.ID) error {
	for _, id := range ids {
		if !k.IsKnown(id) {
			return k.needs.refusal(k.program, id)
		}
	}
	for k.context.Restart(); ; {
		culprit := k.compute(ids)
		if k.context.Err() == nil {
			question(k.gather(ids))
		}
		if err := k.context.Err(); err == nil || !k.context.Refine() {
			return refusal(k.program, culprit, err)
		}
	}
}

// compute finds the nodes, and what they need, at the context's precision. It
// returns the node that met a fault, or else the first.
func (k *Incremental) compute(ids []graph.ID) (culprit graph.ID) {
	p := k.program
	if k.exact == nil {
		k.exact = map[graph.ID]computed{}
	}
	for k.pending = append(k.pending[:0], ids...); len(k.pending) > 0; {
		top := len(k.pending) - 1
		id := k.pending[top]
		if _, done := k.lookUp(id); done {
			k.pending = k.pending[:top]
			continue
		}
		for _, arg := range slices.Backward(p.Args(id)) {
			if _, done := k.lookUp(arg); !done {
				k.pending = append(k.pending, arg)
			}
		}
		if len(k.pending) > top+1 {
			continue
		}
		v := operation.Table[p.Nodes[id].Op].Exact(k.context, k.gather(p.Args(id)))
		if k.context.Count(stepsPerNode); k.context.Err() != nil {
			return id
		}
		k.exact[id] = computed{v, k.context.Level()}
	}
	return ids[0]
}

// lookUp returns the node's value, if it is at hand and precise enough.
func (k *Incremental) lookUp(id graph.ID) (arith.Value, bool) {
	if v, ok := k.leaf(id); ok {
		return v, true
	}
	if v, ok := k.small(id); ok {
		return v, true
	}
	found, ok := k.exact[id]
	return found.value, ok && (!found.value.IsBounded() || found.level >= k.context.Level())
}

func (k *Incremental) gather(ids []graph.ID) []arith.Value {
	k.args = k.args[:0]
	for _, id := range ids {
		v, _ := k.lookUp(id)
		k.args = append(k.args, v)
	}
	return k.args
}
