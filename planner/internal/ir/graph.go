// Package ir is the graph that the planner works on.
//
// One Graph holds every version of a program. Nodes are only ever appended, never
// changed; operands come before their users; and equal nodes are stored once. So a
// version is just its root, an Answers node, and a pass is a loop that returns
// another root. Whatever a pass notes about a node goes in a Table of its own.
//
// The package knows nothing of targets or costs.
package ir

import (
	"context"
	"math"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
)

// ID is a node's position in its graph.
type ID int32

// Ref is a node or its negative. Signs travel on references so that x and -x are
// one node, and most of them end up inside a literal at no cost.
type Ref int32

// Every graph starts with these two numbers.
const (
	Zero Ref = 0
	One  Ref = 2
)

// Ref returns the node with no sign.
func (n ID) Ref() Ref { return Ref(n << 1) }

// ID returns the node that r refers to.
func (r Ref) ID() ID { return ID(r >> 1) }

// Negative reports whether r has a minus sign.
func (r Ref) Negative() bool { return r&1 != 0 }

// Abs returns r without its sign.
func (r Ref) Abs() Ref { return r &^ 1 }

// Neg returns r with the other sign.
func (r Ref) Neg() Ref { return r ^ 1 }

// NegIf returns r with the other sign if negative holds.
func (r Ref) NegIf(negative bool) Ref {
	var sign Ref
	if negative {
		sign = 1
	}
	return r ^ sign
}

// Operand is a term of a sum with its coefficient, or a factor of a product with
// its exponent: a-b and a/b both have the counts 1 and -1. Elsewhere the count is 1.
type Operand struct {
	Ref   Ref
	Count int32
}

// Times returns how often the operand occurs, whatever the sign of its count.
func (o Operand) Times() int32 { return max(o.Count, -o.Count) }

// Side returns the sign of the count, 1 or -1.
func (o Operand) Side() int32 { return o.Count>>31 | 1 }

// Op is a kind of node.
type Op uint8

// A plan is made of the kinds up to Answers. Passes work on the last three, which
// the scheduler turns into tasks.
const (
	Const   Op = iota // a number that is not negative
	Input             // a number that is filled in before the plan is sent
	Member            // one member of what its operand, a Call, answers
	Call              // a call of another agent's tool; each in the source is its own
	Task              // a call of the target's tool for Node.Fn
	Answers           // the root: its operands are the program's answers
	Sum               // any number of terms, in no grouping
	Product           // any number of factors and divisors, in no grouping
	Fence             // its operand, which no pass may combine with what is outside
)

func (op Op) String() string {
	return [...]string{"const", "input", "member", "call", "task", "answers", "Sum", "Product", "fence"}[op]
}

// IsAlgebra reports whether op is Sum or Product.
func (op Op) IsAlgebra() bool { return op == Sum || op == Product }

// Node is a value. All its fields are settled when it is made.
type Node struct {
	Op      Op
	Fn      ast.Op   // of a Task
	Unknown bool     // it needs an Input or a Call
	size    uint8    // of own, or spilled
	Source  graph.ID // of an Input, a Call or a Member
	Span    ast.Span
	// Value is a Const's number, or what the agent answers to a Task on known
	// Consts and Tasks. Otherwise it is NaN.
	Value float64

	// own holds up to two operands. For more, its counts are their bounds in Graph.operands.
	own [2]Operand
}

// spilled is the size of a node whose operands are in Graph.operands.
const spilled = 3

// Size returns the number of operands.
func (n *Node) Size() int {
	if n.size < spilled {
		return int(n.size)
	}
	return int(n.own[1].Count - n.own[0].Count)
}

// Graph is a set of nodes. The zero Graph is ready after Reset.
type Graph struct {
	// Span is given to new nodes.
	Span ast.Span
	// MaxTimes is the largest coefficient of a term, which the plan may hold as a literal.
	MaxTimes int32
	// Overflows says that some known Const or Task, in some version, is not finite.
	Overflows bool
	Budget

	hasUnknowns bool
	generation  uint64 // counts the calls of Reset, so that a Walk can tell
	nodes       []Node
	computed    []ID
	operands    []Operand
	index       index
	stack       []Operand // operand lists under construction, innermost last
	values      []float64

	// These two are by node, for as many as nodes has room for.
	ops      []Op    // each node's again, packed, since that is asked for most
	position []int32 // all 0 between calls of merge and equal
}

// Reset empties the graph, to work for ctx on a program of about size nodes.
func (g *Graph) Reset(ctx context.Context, size int) {
	g.left, g.generation = size, g.generation+1
	g.meter.Reset(ctx)
	size *= 2
	if cap(g.nodes) <= size+1 {
		g.nodes = []Node{{}, {Value: 1}}
		g.makeRoom(size + 2)
	}
	g.nodes, g.computed = g.nodes[:2], g.computed[:0]
	g.operands, g.stack = emptied(g.operands, size), g.stack[:0]
	g.MaxTimes, g.Overflows, g.hasUnknowns = MaxCount, false, false
	g.index.reset(size)
}

// makeRoom moves the nodes to where there is room for so many.
func (g *Graph) makeRoom(room int) {
	g.nodes = append(make([]Node, 0, room), g.nodes...)
	g.ops, g.position = resized(g.ops, room), resized(g.position, room)
}

func resized[T any](old []T, size int) []T {
	rows := make([]T, size)
	copy(rows, old)
	return rows
}

// emptied returns an empty buffer with that much room. Unlike slices.Grow it
// writes nothing, so the room that goes unused takes no memory.
func emptied[T any](buffer []T, room int) []T {
	if cap(buffer) < room {
		return make([]T, 0, room)
	}
	return buffer[:0]
}

// Len returns the number of nodes in all versions.
func (g *Graph) Len() int { return len(g.nodes) }

// Computed returns the nodes of all versions that are not literals, in order.
func (g *Graph) Computed() []ID { return g.computed }

// At returns the node that r refers to. The caller must not change it.
func (g *Graph) At(r Ref) *Node { return &g.nodes[uint32(r)>>1] }

// Op returns the kind of r's node.
func (g *Graph) Op(r Ref) Op { return g.ops[uint32(r)>>1] }

// Args returns the operands of r's node. The caller must not change them.
func (g *Graph) Args(r Ref) []Operand {
	n := g.At(r)
	if n.size < spilled {
		return n.own[:n.size]
	}
	return g.operands[n.own[0].Count:n.own[1].Count]
}

// IsLiteral reports whether r is written into a plan as a plain number.
func (g *Graph) IsLiteral(r Ref) bool { return g.Op(r) <= Input }

// AllLiteral reports whether every operand is a literal.
func (g *Graph) AllLiteral(args []Operand) bool {
	for _, arg := range args {
		if !g.IsLiteral(arg.Ref) {
			return false
		}
	}
	return true
}

// Value returns the Value of r's node with r's sign, and never -0.
func (g *Graph) Value(r Ref) float64 { return g.At(r).valueAs(r) }

// valueAs moves the sign of r into the top bit, which is a float64's sign.
func (n *Node) valueAs(r Ref) float64 {
	return math.Float64frombits(math.Float64bits(n.Value)^uint64(r)<<63) + 0
}

// Const returns the one node for a number.
func (g *Graph) Const(value float64) Ref {
	size := math.Abs(value)
	switch size {
	case 0:
		return Zero
	case 1:
		return One.NegIf(value < 0)
	}
	pattern := math.Float64bits(size)
	hash := finish(mix(pattern ^ pattern>>32))
	for place := g.index.first(hash); ; place = g.index.next(place) {
		switch e := &g.index.entries[place]; {
		case e.node == 0:
			g.noteSize(size)
			r, n := g.add(e, hash, label{Op: Const})
			n.Value, n.size, n.Unknown = size, 0, false
			return r.NegIf(value < 0)
		case e.hash == hash && g.nodes[e.node].Op == Const && g.nodes[e.node].Value == size:
			return e.node.Ref().NegIf(value < 0)
		}
	}
}

// Unknown returns the Input, Call or Member for a node of the program.
func (g *Graph) Unknown(op Op, source graph.ID, args ...Operand) Ref {
	r, _ := g.intern(label{op, 0, source}, args, ordered)
	g.At(r).Unknown, g.hasUnknowns = true, true
	return r
}

// Task returns the call of fn on args, whether or not the target has such a tool.
func (g *Graph) Task(fn ast.Op, args ...Operand) Ref {
	r, fresh := g.intern(label{Op: Task, Fn: fn}, args, orderOf(fn))
	n := g.At(r)
	if !fresh || n.Unknown {
		return r
	}
	if len(g.values) < len(args) {
		g.values = make([]float64, 2*len(args))
	}
	values := g.values[:len(args)]
	for i, arg := range args {
		operand := g.At(arg.Ref)
		if operand.Op > Task {
			return r
		}
		values[i] = operand.valueAs(arg.Ref)
	}
	n.Value = fn.Float64(values)
	g.noteSize(math.Abs(n.Value))
	return r
}

func (g *Graph) noteSize(size float64) {
	if !(size <= math.MaxFloat64) {
		g.Overflows = true
	}
}

// Fence returns r as a value that passes take whole. It may still be rewritten inside.
func (g *Graph) Fence(r Ref) Ref {
	fence, _ := g.intern(label{Op: Fence}, []Operand{{r.Abs(), 1}}, ordered)
	return fence.NegIf(r.Negative())
}

// Answers returns the root of the version that has these answers.
func (g *Graph) Answers(args ...Operand) Ref {
	root, _ := g.intern(label{Op: Answers}, args, ordered)
	return root
}

// With returns a node like r's on the operands pushed since m.
func (g *Graph) With(r Ref, m Mark) Ref {
	n := g.At(r)
	if n.Op.IsAlgebra() {
		return g.Combine(n.Op, m)
	}
	switch args := g.Pop(m); n.Op {
	case Task:
		return g.Task(n.Fn, args...)
	case Answers:
		return g.Answers(args...)
	case Fence:
		return g.Fence(args[0].Ref)
	default:
		return g.Unknown(n.Op, n.Source, args...)
	}
}

// Guard says how far a node of the plan as written may be rearranged.
type Guard uint8

// The guards. A node with none is free.
const (
	Paired Guard = 1 << iota // a list whose first two operands are joined first, and then Fenced
	Fenced                   // it is rearranged only inside
	Frozen                   // it stays as written, with all that it needs
)
