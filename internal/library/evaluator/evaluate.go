package evaluator

import (
	"context"
	"slices"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/arith"
	"github.com/calcc-dev/calcc/internal/library/operation"
	"github.com/calcc-dev/calcc/internal/library/work"
)

// stepsPerNode is about what a node costs when its numbers are small.
const stepsPerNode = 30

// evaluate computes the whole program in math/big, as precisely as it takes to
// decide every node and to vouch for the wanted ones. It goes on, for as long as
// the budget lasts, until they are also settled.
func evaluate(
	ctx context.Context, p *graph.Graph, needs unknowns, wanted []graph.ID, settled func(*arith.Context, arith.Value) bool,
) ([]arith.Value, error) {
	slotOf, reused, count := assignSlots(p, wanted)
	e := evaluation{p, needs, arith.NewMeteredContext(work.NewMeter(ctx)), slotOf, reused, make([]arith.Value, count)}
	unsettled := func(v arith.Value) bool { return !settled(e.context, v) }
	var vouched []arith.Value
	for {
		culprit, ok := e.run(wanted)
		if ok {
			if vouched = e.gather(nil, wanted); !slices.ContainsFunc(vouched, unsettled) {
				return vouched, nil
			}
		}
		if e.context.Refine() {
			continue
		}
		if ok || vouched != nil && e.context.IsSpent() {
			return vouched, nil
		}
		return nil, refusal(p, culprit, e.context.Err())
	}
}

type evaluation struct {
	program *graph.Graph
	needs   unknowns
	context *arith.Context
	slotOf  []int32
	reused  []bool
	slots   []arith.Value
}

func (e *evaluation) at(id graph.ID) *arith.Value { return &e.slots[e.slotOf[id]] }

func (e *evaluation) gather(values []arith.Value, ids []graph.ID) []arith.Value {
	values = slices.Grow(values, len(ids))
	for _, id := range ids {
		values = append(values, *e.at(id))
	}
	return values
}

// run makes one pass at the context's precision, and stops at the first fault.
func (e *evaluation) run(wanted []graph.ID) (culprit graph.ID, ok bool) {
	p := e.program
	var args []arith.Value
	for id := graph.ID(0); id <= p.Root(); id++ {
		switch op, result := p.Nodes[id].Op, e.at(id); {
		case op == ast.Number:
			*result = literal(p, id)
		case e.needs.skips(p, id):
			*result = arith.Value{}
		default:
			args = e.gather(args[:0], p.Args(id))
			if *result = operation.Table[op].Exact(e.context, args); op == ast.Multiply && e.context.Err() == nil {
				id = e.multiplyRun(id)
			}
		}
		if e.context.Count(stepsPerNode); e.context.Err() != nil {
			return id, false
		}
	}
	for _, id := range wanted {
		if e.context.Vouch(*e.at(id)); e.context.Err() != nil {
			return id, false
		}
	}
	return 0, true
}
