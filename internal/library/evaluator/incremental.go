package evaluator

import (
	"context"
	"errors"
	"slices"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/internal/library/arith"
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
	trial   *Trial // usually nil
	context arith.Context

	// These are by node, as far as they have been needed.
	unknown   []bool
	estimates []arith.Estimate
	exact     []computed

	// suspects have no estimate, so they may have a fault, and have not been checked.
	suspects []graph.ID
	// isLastQuestion lets a value go once its users have it, so that memory does not follow the program's length.
	isLastQuestion bool

	scratch  scratch
	operands []*arith.Estimate
	args     []arith.Value
}

// NewIncremental returns an evaluator for p, which may grow but not otherwise change.
// The trial is nil, unless [Shapes] has handed one over.
func NewIncremental(ctx context.Context, p *graph.Graph, trial *Trial) *Incremental {
	return &Incremental{program: p, trial: trial, context: *arith.NewMeteredContext(work.NewMeter(ctx))}
}

// Check evaluates each node that is new since the last Check and needs no unknown,
// and returns the first fault. A known divisor of 0 is one whatever it divides.
func (k *Incremental) Check() error {
	_, err := k.settle(k.newSuspects(), nil, nil)
	if err == nil {
		k.suspects = nil
	}
	return err
}

func (k *Incremental) newSuspects() []graph.ID {
	if len(k.program.Nodes) > 0 {
		k.estimate(k.program.Root())
	}
	return k.suspects
}

// Sign returns -1, 0 or 1.
func (k *Incremental) Sign(id graph.ID) (sign int, err error) {
	defer func() { k.note(guard{a: id, b: graph.NoID, sign: sign}, err == nil) }()
	if err := k.needKnown(id); err != nil {
		return 0, err
	}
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
	if err := k.needKnown(a, b); err != nil {
		return 0, err
	}
	if x, y := k.alone(a, new(arith.Estimate)), k.alone(b, new(arith.Estimate)); x != nil && y != nil {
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
	_, aIsSmall := k.small(a)
	switch _, bIsSmall := k.small(b); {
	case aIsSmall && bIsSmall:
		sign, sure := k.estimate(a).Compare(k.estimate(b))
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
	if err := k.needKnown(id); err != nil {
		return 0, false, err
	}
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
	if err := k.needKnown(id); err != nil {
		return number.Value{}, err
	}
	if v, small := k.small(id); small {
		return number.Value(v), nil
	}
	values, err := k.settle(nil, []graph.ID{id}, (*arith.Context).IsSettled)
	if err != nil {
		return number.Value{}, err
	}
	v := k.printable(values[0])
	return v, k.refusal(id, k.context.Err())
}

// Small returns the node's value, if machine words find it exactly. It costs next to nothing.
func (k *Incremental) Small(id graph.ID) (number.Value, bool) {
	if k.varies(id) { // even on trial: the caller can do without, and the shape then fits more rows
		return number.Value{}, false
	}
	v, ok := k.small(id)
	return number.Value(v), ok
}

// decide puts a question about the nodes' values, at higher and higher precision,
// until it leaves no fault in the context.
func (k *Incremental) decide(question func([]arith.Value), ids ...graph.ID) error {
	for k.context.Restart(); ; {
		culprit, ok := k.compute(nil, ids)
		if ok {
			culprit = ids[0]
			question(k.gather(ids))
		}
		if err := k.context.Err(); err == nil || !k.context.Refine() {
			return k.refusal(culprit, err)
		}
	}
}
