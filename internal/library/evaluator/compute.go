package evaluator

import (
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval/graph"
	"github.com/calcc-dev/calcc/internal/library/arith"
	"github.com/calcc-dev/calcc/internal/library/operation"
)

// stepsPerNode is about what a node costs when its numbers are small.
const stepsPerNode = 30

// computed is what math/big has found of a node.
type computed struct {
	value  arith.Value
	users  int32 // still to come, in the pass under way
	level  int8  // of precision
	isHeld bool
	isDue  bool // in the pass under way
}

// compute finds the suspects and the wanted nodes in math/big, at the context's
// precision, with whatever they need. It stops at the first fault, and returns its node.
func (k *Incremental) compute(suspects, wanted []graph.ID) (culprit graph.ID, ok bool) {
	if len(suspects)+len(wanted) == 0 {
		return graph.NoID, true
	}
	due := k.missing(suspects, wanted)
	defer func() {
		for _, id := range due {
			k.exact[id].users, k.exact[id].isDue = 0, false
		}
	}()
	for i := 0; i < len(due); i++ {
		id := due[i]
		op, args := k.program.Nodes[id].Op, k.program.Args(id)
		v := operation.Table[op].Exact(&k.context, k.gather(args))
		k.release(args)
		if op == ast.Multiply && k.context.Err() == nil {
			var covered int
			v, covered = k.multiplyRun(v, due[i:])
			i += covered
		}
		if k.context.Count(stepsPerNode); k.context.Err() == nil {
			k.hold(due[i], v)
		}
		if k.context.Err() != nil {
			return due[i], false
		}
	}
	return graph.NoID, true
}

// missing returns, in order, the nodes that a pass must compute, and counts their users.
func (k *Incremental) missing(suspects, wanted []graph.ID) (due []graph.ID) {
	k.exact = roomForNodes(k.exact, k.program)[:len(k.program.Nodes)]
	need := func(ids []graph.ID, users int32) {
		for _, id := range ids {
			if _, atHand := k.lookUp(id); atHand {
				continue
			}
			if k.exact[id].users += users; !k.exact[id].isDue {
				k.exact[id].isDue, due = true, append(due, id)
			}
		}
	}
	need(suspects, 0)
	need(wanted, 1)
	for opened := 0; opened < len(due); { // which grows meanwhile
		need(k.program.Args(due[opened]), 1)
		opened++
	}
	slices.Sort(due)
	return due
}

// lookUp returns the node's value, if it is at hand and precise enough.
func (k *Incremental) lookUp(id graph.ID) (arith.Value, bool) {
	if found := &k.exact[id]; found.isHeld {
		return found.value, !found.value.IsBounded() || int(found.level) >= k.context.Level()
	}
	if v, ok := k.leaf(id); ok {
		return v, true
	}
	return k.small(id)
}

// gather returns the values of nodes that are at hand, until the next call.
func (k *Incremental) gather(ids []graph.ID) []arith.Value {
	k.args = k.args[:0]
	for _, id := range ids {
		v, _ := k.lookUp(id)
		k.args = append(k.args, v)
	}
	return k.args
}

// hold keeps a node's value, unless nothing more will need it.
func (k *Incremental) hold(id graph.ID, v arith.Value) {
	k.drop(id)
	if c := &k.exact[id]; c.users > 0 || !k.isLastQuestion {
		c.value, c.level, c.isHeld = v, int8(k.context.Level()), true
		k.context.Hold(k.sizeOf(id))
	}
}

// release says that one user of each node is done with it.
func (k *Incremental) release(ids []graph.ID) {
	for _, id := range ids {
		if c := &k.exact[id]; c.isDue {
			if c.users--; c.users == 0 && k.isLastQuestion {
				k.drop(id)
			}
		}
	}
}

func (k *Incremental) drop(id graph.ID) {
	k.context.Hold(-k.sizeOf(id))
	k.exact[id].value, k.exact[id].isHeld = arith.Value{}, false
}

func (k *Incremental) sizeOf(id graph.ID) int {
	if k.program.Nodes[id].Op == ast.Name { // it shares its operand's memory
		return 0
	}
	return k.exact[id].value.Size()
}

// multiplyRun carries v, the product at due[0], on through the nodes after it that
// only multiply it by whole numbers, as in 1*2*3*…, and says how many they are. The
// factors go to ast.Product together, since a running product takes quadratic time.
func (k *Incremental) multiplyRun(v arith.Value, due []graph.ID) (product arith.Value, covered int) {
	if !grows(v) {
		return v, 0
	}
	factors := []arith.Value{v}
	for ; covered+1 < len(due) && k.exact[due[covered]].users == 1; covered++ {
		op, args := k.program.Nodes[due[covered+1]].Op, k.program.Args(due[covered+1])
		if op != ast.Name && op != ast.Multiply || args[0] != due[covered] {
			break
		}
		if op == ast.Multiply {
			factor, atHand := k.lookUp(args[1])
			if !atHand || !grows(factor) {
				break
			}
			factors = append(factors, factor)
			k.release(args[1:])
		}
	}
	if len(factors) == 1 {
		return v, 0
	}
	return operation.Table[ast.Product].Exact(&k.context, factors), covered
}

// grows reports whether a product with this factor is as large as its parts, so
// that it passes the limit in one grouping only if it does in all.
func grows(factor arith.Value) bool { return factor.IsWhole() && factor.Sign() != 0 }
