package planner

import (
	"math"
	"slices"

	"github.com/calcc-dev/calcc/ast"
)

// id is a position in graph.nodes.
type id int32

// ref is a node or its negative. Signs travel on references so that x and -x
// are one node, and most of them end up inside a literal at no cost.
type ref int32

const (
	zero ref = 0
	one  ref = 2
)

func (n id) ref() ref        { return ref(n << 1) }
func (r ref) id() id         { return id(r >> 1) }
func (r ref) negative() bool { return r&1 != 0 }
func (r ref) abs() ref       { return r &^ 1 }
func (r ref) neg() ref       { return r ^ 1 }

func (r ref) negIf(negative bool) ref {
	if negative {
		return r.neg()
	}
	return r
}

// operand is a term of a sum with its coefficient, or a factor of a product
// with its exponent: a-b and a/b both have the counts 1 and -1.
type operand struct {
	ref   ref
	count int32
}

// A node is a literal (ast.Number), a tool call, or one of the two forms that
// the passes work on, which have any number of operands and no grouping.
const (
	terms   ast.Op = math.MaxUint8
	factors ast.Op = math.MaxUint8 - 1
)

func isSumOrProduct(op ast.Op) bool { return op == terms || op == factors }

type node struct {
	op          ast.Op
	absorbed    bool  // the running pass handles it as a part of its user
	shared      bool  // it has several users; for a literal, as of the last flatten
	flaws       flaws // of a literal or a task, with those of all that it needs
	firstUser   id    // see intern
	first, size int32 // its operands in graph.operands
	depth       int32 // the round in which it is ready: exact for a task, an estimate otherwise
	tasks       int32 // estimated tasks that join the operands of terms or factors
	span        ast.Span
	value       float64 // exact for a literal or a task; see graph.sized for the others

	uses  int32 // set by live
	image ref   // what the running pass made of it; a literal is its own image
	slack int32 // set by findSlack
	bulk  int32 // set by cutRegions: the operands in its region, from it down
	slot  int32 // scratch for one function at a time, which leaves it 0
}

// graph holds every version of one expression. Equal nodes are stored once and
// operands come first, so a version is just its root and a pass is a loop.
type graph struct {
	tools
	nodes    []node
	operands []operand
	index    index

	sized bool     // shorten may run, so sums and products need a rough value
	epoch int32    // what markRepeats leaves in the uses of a literal that it has met
	span  ast.Span // given to new nodes
	size  int      // of the program
	steps int      // what is left for work that could outgrow the input

	order  []id      // the result of live
	listed ref       // the root that it was for
	stack  []operand // operand lists under construction, innermost last
	todo   []operand
	found  []occurrence
	pairs  []pairing
	values []float64
}

func (g *graph) reset(size int) {
	g.nodes = append(emptied(g.nodes, 2*size), node{}, node{value: 1, image: one})
	g.operands = emptied(g.operands, 2*size)
	g.order, g.stack = g.order[:0], g.stack[:0]
	g.size, g.listed, g.epoch = size, zero, 0
	g.refill()
	g.index.reset(2 * size)
}

// emptied returns an empty buffer with that much room. Unlike slices.Grow it
// writes nothing, so the room that goes unused takes no memory.
func emptied[T any](buffer []T, room int) []T {
	if cap(buffer) < room {
		return make([]T, 0, room)
	}
	return buffer[:0]
}

// refill renews the budget, in proportion to the input.
func (g *graph) refill() { g.steps = 20_000 + 8*g.size }

// spend reports whether the budget covers that many more steps.
func (g *graph) spend(steps int) bool {
	if steps > g.steps {
		return false
	}
	g.steps -= steps
	return true
}

func (g *graph) at(r ref) *node { return &g.nodes[r.id()] }

func (g *graph) args(n *node) []operand { return g.operands[n.first : n.first+n.size] }

func (g *graph) isLiteral(r ref) bool { return g.at(r).op == ast.Number }

func (g *graph) value(r ref) float64 {
	if r.negative() {
		return 0 - g.at(r).value // never -0
	}
	return g.at(r).value
}

// imageOf returns what the running pass made of r.
func (g *graph) imageOf(r ref) ref { return g.at(r).image.negIf(r.negative()) }

// live lists the computed nodes that root needs, operands first, and counts
// their uses. The list and the counts last until the next call.
func (g *graph) live(root ref) []id {
	if root.abs() == g.listed {
		return g.order
	}
	g.listed = root.abs()
	nodes, order := g.nodes, g.order
	for _, n := range order {
		nodes[n].uses = 0
	}
	order = order[:0]
	if !g.isLiteral(root) {
		nodes[root.id()].uses = 1
		for n, pending := root.id(), 1; pending > 0; n-- {
			user := &nodes[n]
			if user.uses <= 0 {
				continue
			}
			pending--
			order = append(order, n)
			for _, arg := range g.args(user) {
				if below := &nodes[arg.ref.id()]; below.op != ast.Number {
					if below.uses++; below.uses == 1 {
						pending++
					}
				}
			}
		}
	}
	slices.Reverse(order)
	g.order = order
	return order
}
