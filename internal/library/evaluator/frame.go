package evaluator

import (
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/eval/graph"
	"github.com/calcc-dev/calcc/internal/library/arith"
	"github.com/calcc-dev/calcc/internal/library/operation"
)

// frame is the room in which a prepared program is estimated for one set of inputs.
// It has a step for each operation that needs them, with every operand already looked up.
type frame struct {
	at    []*arith.Estimate // by node
	first *step
	next  *step // the first that is not done
	scratch

	appendNumber func([]byte, graph.ID) []byte // kept, so that no row allocates it
	unprinted    bool                          // it has met a number that machine words cannot print
}

type step struct {
	id       graph.ID
	op       *operation.Definition
	result   *arith.Estimate
	operands []*arith.Estimate
	next     *step

	// Nearly every step is settled by quick(result, x, y), where a call of apply would cost as much as its arithmetic.
	quick func(z, x, y *arith.Estimate) bool
	x, y  *arith.Estimate
}

func newStep(id graph.ID, op *operation.Definition, result *arith.Estimate, operands []*arith.Estimate) *step {
	s := &step{id: id, op: op, result: result, operands: operands, quick: op.Pair}
	if op.Pair != nil {
		s.x, s.y = operands[0], operands[1]
	} else {
		s.quick = func(z, _, _ *arith.Estimate) bool { return op.Quick != nil && op.Quick(z, operands) }
	}
	return s
}

// sharpenConstants settles once what would otherwise send every evaluation to math/big.
// It reports whether each node that needs no input then has an estimate.
func (k *Incremental) sharpenConstants() bool {
	for id := range graph.ID(len(k.program.Nodes)) {
		if k.varies(id) {
			continue
		}
		estimated := k.fill(id) // again, since its operands may have improved
		if estimated && !k.estimates[id].MayHideExact() {
			continue
		}
		var better arith.Estimate
		if v, err := k.settle(nil, []graph.ID{id}, (*arith.Context).ZeroIsSettled); err == nil && better.Set(v[0]) {
			k.estimates[id] = better
		} else if !estimated {
			return false
		}
	}
	return true
}

// newFrame takes the estimates of the nodes that are not unknown, which is nil if none is.
func newFrame(p *graph.Graph, constants []arith.Estimate, unknown []bool) *frame {
	slots := slices.Clone(constants)
	f := &frame{at: make([]*arith.Estimate, len(slots))}
	end := &f.first
	type formula struct {
		op   ast.Op
		x, y *arith.Estimate
	}
	earlier := map[formula]*arith.Estimate{} // the library's definitions repeat themselves
	for id := range graph.ID(len(slots)) {
		op, args := p.Nodes[id].Op, p.Args(id)
		if f.at[id] = &slots[id]; op == ast.Name {
			f.at[id] = f.at[args[0]]
		}
		if op == ast.Name || op == ast.Input || unknown == nil || !unknown[id] {
			continue
		}
		if len(args) == 2 {
			key := formula{op, f.at[args[0]], f.at[args[1]]}
			if earlier[key] != nil {
				f.at[id] = earlier[key]
				continue
			}
			earlier[key] = f.at[id]
		}
		operands := make([]*arith.Estimate, len(args))
		for i, arg := range args {
			operands[i] = f.at[arg]
		}
		*end = newStep(id, &operation.Table[op], f.at[id], operands)
		end = &(*end).next
	}
	return f
}

// begin sets the inputs.
func (f *frame) begin(inputs []graph.ID, values []number.Value) bool {
	f.next = f.first
	for i, id := range inputs {
		if id != graph.NoID && !f.at[id].Set(arith.Value(values[i])) {
			return false
		}
	}
	return true
}

// advance estimates the nodes up to last.
func (f *frame) advance(last graph.ID) bool {
	s := f.next
	for ; s != nil && s.id <= last; s = s.next {
		if isSettled := s.quick(s.result, s.x, s.y) && !s.result.MayHideExact(); !isSettled && !f.apply(s.op, s.result, s.operands) {
			return false
		}
	}
	f.next = s
	return true
}
