package planner

import (
	"math/bits"

	"github.com/calcc-dev/calcc/ast"
)

// shape predicts what schedule will make of a sum or a product. Two shapes join
// in constant time, so a pass can weigh many rewrites and build only the best.
// It sees no sharing, which is why the last word goes to the emitted graph.
type shape struct {
	weight weight // of the operands that no list takes
	tasks  int32  // in those operands, with one more for each to join it
	// listed and listedBelow count the operands and the divisors that go into a
	// list, up to 2. That is also what they add to weight and to tasks: one
	// literal is ready at once, and any more are one task that is ready in round 1.
	listed, listedBelow uint8
	above, below        bool // it has a factor; it has a divisor
}

// operandShape returns the shape of a sum or product of one computed value.
func (t *tools) operandShape(depth, tasks int32) shape {
	if t.wide {
		return shape{weight: weightOf(depth), tasks: tasks, listed: 1, above: true}
	}
	return shape{weight: weightOf(depth), tasks: tasks + 1, above: true}
}

func (s shape) inverse() shape {
	s.listed, s.listedBelow, s.above, s.below = s.listedBelow, s.listed, s.below, s.above
	return s
}

func (t *tools) join(a, b shape) shape {
	if t.wide {
		a.weight = max(a.weight, b.weight)
	} else {
		a.weight = a.weight.plus(b.weight)
	}
	a.tasks += b.tasks
	a.listed, a.listedBelow = min(2, a.listed+b.listed), min(2, a.listedBelow+b.listedBelow)
	a.above, a.below = a.above || b.above, a.below || b.below
	return a
}

// load returns the whole weight of s, and the tasks that compute it.
func (t *tools) load(s shape) (weight, int32) {
	if t.wide {
		return wideLoad(s)
	}
	extra := int32(s.listed + s.listedBelow)
	if !s.above {
		extra++ // the 1 of 1/x
	}
	return s.weight.plus(weight(extra)), s.tasks + extra - 1
}

// wideLoad is load where one list takes all the factors and another the divisors.
func wideLoad(s shape) (weight, int32) {
	depth, tasks := s.weight.depth(), s.tasks+int32(s.listed/2+s.listedBelow/2)
	if tasks > s.tasks {
		depth++
	}
	if s.below {
		depth, tasks = depth+1, tasks+1
	}
	return weightOf(depth), tasks
}

// close returns the round in which s is ready, and the tasks that compute it.
func (t *tools) close(s shape) (depth, tasks int32) {
	w, tasks := t.load(s)
	return w.depth(), tasks
}

// shapeOf returns the shape of terms or factors whose operands are paid for.
func (g *graph) shapeOf(kind ast.Op, args []operand) shape {
	var total shape
	for _, arg := range args {
		total = g.join(total, g.shapeOfOperand(kind, arg))
	}
	return total
}

func (g *graph) shapeOfOperand(kind ast.Op, arg operand) shape {
	n, count := g.at(arg.ref), abs(arg.count)
	var s shape
	switch {
	case n.op == ast.Number && g.lists(kind) && count <= maxRepeats:
		s = shape{listed: uint8(min(2, count)), above: true}
	case count == 1:
		s = g.operandShape(n.depth, 0)
	case g.wide:
		s = g.operandShape(n.depth, 0)
		s.listed = 2
	default: // by squaring
		squarings := int32(bits.Len32(uint32(count))) - 1
		s = g.operandShape(n.depth+squarings, squarings)
		for rest := uint32(count) &^ (1 << squarings); rest != 0; rest &= rest - 1 {
			s = g.join(s, g.operandShape(n.depth+int32(bits.TrailingZeros32(rest)), 0))
		}
	}
	if kind == factors && arg.count < 0 {
		return s.inverse()
	}
	return s
}

// estimate predicts the cost of scheduling root.
func (g *graph) estimate(root ref) Cost {
	tasks := 0
	for _, n := range g.live(root) {
		tasks += int(max(1, g.nodes[n].tasks))
	}
	return Cost{Tasks: max(1, tasks), Rounds: int(max(1, g.at(root).depth))}
}
