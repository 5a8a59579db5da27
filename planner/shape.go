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
	sides  sides
}

// sides says what stands above the fraction line in its low half, and below it
// in its high half. It counts the operands that go into a list up to two, since
// one literal is ready at once, and any more are one task, ready in round 1. So
// each of those bits adds 1 to the weight and 1 to the tasks.
type sides uint8

const (
	listsOne sides = 1 << iota
	listsMore
	occupied

	below = 4 // the shift from one side to the other
)

// literalShape is the shape of one literal that a list can take.
var literalShape = shape{sides: occupied | listsOne}

// operandShape returns the shape of a sum or product of one computed value.
func (t *tools) operandShape(depth, tasks int32) shape {
	if t.wide {
		return shape{weightOf(depth), tasks, occupied | listsOne}
	}
	return shape{weightOf(depth), tasks + 1, occupied}
}

func (s shape) inverse() shape {
	s.sides = s.sides<<below | s.sides>>below
	return s
}

func (t *tools) join(a, b shape) shape {
	w := max(a.weight, b.weight)
	if !t.wide {
		w = a.weight.plus(b.weight)
	}
	return shape{w, a.tasks + b.tasks, a.sides.join(b.sides)}
}

func (a sides) join(b sides) sides { return a | b | a&b&(listsOne|listsOne<<below)<<1 }

// load returns the whole weight of s, and the tasks that compute it.
func (t *tools) load(s shape) (weight, int32) {
	if t.wide {
		return wideLoad(s)
	}
	// With nothing above the line, the 1 of 1/x counts as a literal.
	extra := int32(bits.OnesCount8(uint8(s.sides&^(occupied<<below) ^ occupied)))
	return s.weight.plus(weight(extra)), s.tasks + extra - 1
}

// wideLoad is load where one list takes all the factors and another the divisors.
func wideLoad(s shape) (weight, int32) {
	lists := int32(bits.OnesCount8(uint8(s.sides & (listsMore | listsMore<<below))))
	divisions := int32(s.sides / (occupied << below))
	return weightOf(s.weight.depth() + min(lists, 1) + divisions), s.tasks + lists + divisions
}

// close returns the round in which s is ready, and the tasks that compute it.
func (t *tools) close(s shape) (depth, tasks int32) {
	w, tasks := t.load(s)
	return w.depth(), tasks
}

// shapeOf returns the shape of terms or factors whose operands are paid for.
func (g *graph) shapeOf(kind ast.Op, args []operand) shape {
	var total shape
	lists := g.lists(kind)
	for _, arg := range args {
		if lists && abs(arg.count) == 1 && g.isLiteral(arg.ref) { // most operands, so spelled out
			total.sides = total.sides.join(literalShape.sides << (below * (1 - sideOf(kind, arg)) / 2))
		} else {
			total = g.join(total, g.shapeOfOperand(kind, arg))
		}
	}
	return total
}

func (g *graph) shapeOfOperand(kind ast.Op, arg operand) shape {
	n, count := g.at(arg.ref), abs(arg.count)
	var s shape
	switch listed := n.op == ast.Number && g.lists(kind) && count <= maxRepeats; {
	case listed || g.wide:
		if s = literalShape; !listed {
			s = g.operandShape(n.depth, 0)
		}
		if count > 1 {
			s.sides |= listsMore
		}
	case count == 1:
		s = g.operandShape(n.depth, 0)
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
