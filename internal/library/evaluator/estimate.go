package evaluator

import (
	"runtime"
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval/graph"
	"github.com/calcc-dev/calcc/internal/library/arith"
	"github.com/calcc-dev/calcc/internal/library/operation"
)

// hugeGrowth is so many nodes that their estimates take more than 128 MiB.
const hugeGrowth = 2_000_000

// estimate works through the nodes up to this one in machine words, and returns
// its estimate. That is nil if it needs more than machine words, or has a fault.
func (k *Incremental) estimate(id graph.ID) *arith.Estimate {
	if len(k.program.Nodes)-cap(k.estimates) > hugeGrowth {
		runtime.GC() // or what built the graph is still in memory beside its estimates
	}
	k.estimates = roomForNodes(k.estimates, k.program)
	for next := graph.ID(len(k.estimates)); next <= id; next++ {
		k.estimates = k.estimates[:next+1]
		if k.context.Count(stepsPerNode); k.context.IsStopped() || !k.fill(next) {
			k.estimates[next] = arith.Estimate{}
			k.suspects = append(k.suspects, next)
		}
	}
	if !k.estimates[id].IsSet() {
		return nil
	}
	return &k.estimates[id]
}

// roomForNodes grows a slice as the graph has grown, which is by doubling.
func roomForNodes[T any](byNode []T, p *graph.Graph) []T {
	if cap(byNode) >= len(p.Nodes) {
		return byNode
	}
	return slices.Grow(byNode, min(cap(p.Nodes), len(p.Nodes)+len(byNode))-len(byNode))
}

func (k *Incremental) fill(id graph.ID) bool {
	z := &k.estimates[id]
	if v, isLeaf := k.leaf(id); isLeaf {
		return z.Set(v)
	}
	k.operands = k.operands[:0]
	for _, arg := range k.program.Args(id) {
		if !k.estimates[arg].IsSet() {
			return false
		}
		k.operands = append(k.operands, &k.estimates[arg])
	}
	return k.scratch.apply(&operation.Table[k.program.Nodes[id].Op], z, k.operands)
}

// leaf returns the value of a node that has no operands to work on: a literal, an
// input on trial, or else 0 in place of an unknown.
func (k *Incremental) leaf(id graph.ID) (arith.Value, bool) {
	switch op := k.program.Nodes[id].Op; {
	case op == ast.Number:
		return arith.Value(k.program.Number(id)), true
	case k.trial == nil:
		return arith.Value{}, k.varies(id) && !k.dividesByKnown(id)
	case op == ast.Input:
		return k.trial.value(k.program.Name(id)), true
	default:
		return arith.Value{}, op == ast.Call || op == ast.Member
	}
}

// small returns the node's value, if machine words find it exactly.
func (k *Incremental) small(id graph.ID) (arith.Value, bool) {
	x := k.alone(id, new(arith.Estimate))
	if x == nil {
		return arith.Value{}, false
	}
	return x.Exact()
}

// alone is estimate, but puts a literal's in room, which spares a pass over the nodes before it.
func (k *Incremental) alone(id graph.ID, room *arith.Estimate) *arith.Estimate {
	if k.program.Nodes[id].Op != ast.Number {
		return k.estimate(id)
	}
	if !room.Set(arith.Value(k.program.Number(id))) {
		return nil
	}
	return room
}

// scratch is the room for calls into the table of operations.
type scratch struct {
	values  []arith.Value
	context arith.Context
}

// apply sets z by the operation's quick meaning, or by its exact one where that
// does better at no cost.
func (s *scratch) apply(op *operation.Definition, z *arith.Estimate, operands []*arith.Estimate) bool {
	estimated := op.Pair != nil && op.Pair(z, operands[0], operands[1]) || op.Quick != nil && op.Quick(z, operands)
	return estimated && !z.MayHideExact() || s.applyExactly(op, z, operands) || estimated
}

// applyExactly leaves z as it is if it fails.
func (s *scratch) applyExactly(op *operation.Definition, z *arith.Estimate, operands []*arith.Estimate) bool {
	s.values = s.values[:0]
	for _, operand := range operands {
		v, exact := operand.Exact()
		if !exact {
			return false
		}
		s.values = append(s.values, v)
	}
	// A Context with no budget manages sqrt(16) and gcd(6, 9), and gives up on sin(1).
	s.context = arith.Context{}
	var exact arith.Estimate
	result := op.Exact(&s.context, s.values)
	return s.context.Err() == nil && exact.Set(result) && z.Copy(&exact)
}
