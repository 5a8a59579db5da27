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
	if negative {
		return r.Neg()
	}
	return r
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
	Source  graph.ID // of an Input, a Call or a Member
	Span    ast.Span
	// Value is a Const's number, or what the agent answers to a Task on known
	// Consts and Tasks. Otherwise it is NaN.
	Value float64

	first, end int32 // of its operands, in Graph.operands
}

// Size returns the number of operands.
func (n *Node) Size() int { return int(n.end - n.first) }

// Graph is a set of nodes.
type Graph struct {
	// Span is given to new nodes.
	Span ast.Span
	// MaxTimes is the largest coefficient of a term, which the plan may hold as a literal.
	MaxTimes int32
	Budget

	nodes    []Node
	operands []Operand
	index    index
	stack    []Operand // operand lists under construction, innermost last
	values   []float64 // one task's operands
	position []int32   // by node; all 0 between calls of merge and equal
}

// NewGraph returns a graph of 0 and 1, to work for ctx on a program of about size nodes.
func NewGraph(ctx context.Context, size int) Graph {
	g := Graph{
		MaxTimes: MaxCount, Budget: Budget{left: size}, index: make(index, 256),
		nodes: append(make([]Node, 0, 2*size+2), Node{}, Node{Value: 1}), position: make([]int32, 2),
	}
	g.meter.Reset(ctx)
	return g
}

// Len returns the number of nodes in all versions.
func (g *Graph) Len() int { return len(g.nodes) }

// At returns the node that r refers to. The caller must not change it.
func (g *Graph) At(r Ref) *Node { return &g.nodes[r.ID()] }

// Op returns the kind of r's node.
func (g *Graph) Op(r Ref) Op { return g.At(r).Op }

// Args returns the operands of r's node. The caller must not change them.
func (g *Graph) Args(r Ref) []Operand { return g.operands[g.At(r).first:g.At(r).end] }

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
func (g *Graph) Value(r Ref) float64 {
	if r.Negative() {
		return 0 - g.At(r).Value
	}
	return g.At(r).Value + 0
}

// Const returns the one node for a number.
func (g *Graph) Const(value float64) Ref {
	switch math.Abs(value) {
	case 0:
		return Zero
	case 1:
		return One.NegIf(value < 0)
	}
	r, _ := g.intern(Node{Op: Const, Value: math.Abs(value)}, nil, true)
	return r.NegIf(value < 0)
}

// Unknown returns the Input, Call or Member for a node of the program.
func (g *Graph) Unknown(op Op, source graph.ID, args ...Operand) Ref {
	r, _ := g.intern(Node{Op: op, Source: source, Unknown: true}, args, true)
	return r
}

// Task returns the call of fn on args, whether or not the target has such a tool.
func (g *Graph) Task(fn ast.Op, args ...Operand) Ref {
	r, fresh := g.intern(Node{Op: Task, Fn: fn}, args, fn != ast.Add && fn != ast.Multiply)
	if !fresh || g.At(r).Unknown {
		return r
	}
	g.values = g.values[:0]
	for _, arg := range args {
		if g.Op(arg.Ref) > Task {
			return r
		}
		g.values = append(g.values, g.Value(arg.Ref))
	}
	g.At(r).Value = fn.Float64(g.values)
	return r
}

// Fence returns r as a value that passes take whole. It may still be rewritten inside.
func (g *Graph) Fence(r Ref) Ref {
	fence, _ := g.intern(Node{Op: Fence}, []Operand{{r.Abs(), 1}}, true)
	return fence.NegIf(r.Negative())
}

// Answers returns the root of the version that has these answers.
func (g *Graph) Answers(args ...Operand) Ref {
	root, _ := g.intern(Node{Op: Answers}, args, true)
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
