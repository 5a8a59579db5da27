package planner

import (
	"math"
	"math/bits"
	"slices"

	"github.com/calcc-dev/calcc/ast"
)

// literal returns the one node for a number.
func (g *graph) literal(value float64) ref {
	size := math.Abs(value)
	switch size {
	case 0:
		return zero
	case 1:
		return one.negIf(value < 0)
	}
	pattern := math.Float64bits(size)
	place := g.index.find(mix(pattern^pattern>>32), func(n id) bool { return g.nodes[n].op == ast.Number && g.nodes[n].value == size })
	if *place == 0 {
		var n *node
		*place, n = g.add(ast.Number)
		n.value, n.image, n.flaws = size, place.ref(), g.flawsOfValue(size)
	}
	return place.ref().negIf(value < 0)
}

// intern returns the one node for op on args, and whether it is new.
func (g *graph) intern(op ast.Op, args []operand) (ref, bool) {
	matches := func(n id) bool { return g.nodes[n].op == op && g.equal(op, g.args(&g.nodes[n]), args) }
	// Most nodes are the first to be built on their newest operand. That operand
	// remembers them, which spares them the index and its cache misses.
	newest := zero
	for _, arg := range args {
		newest = max(newest, arg.ref)
	}
	place := &g.at(newest).firstUser
	if *place != 0 && !matches(*place) {
		hash := uint32(op) // a sum, which ignores the operands' order as equal may
		for _, arg := range args {
			hash += mix(uint64(arg.ref)<<32 | uint64(uint32(arg.count)))
		}
		place = g.index.find(hash, matches)
	}
	if *place != 0 {
		return place.ref(), false
	}
	*place = id(len(g.nodes)) // before add, which may move the nodes
	added, n := g.add(op)
	n.first, n.size, n.span = int32(len(g.operands)), int32(len(args)), g.span
	g.operands = append(g.operands, args...)
	return added.ref(), true
}

func (g *graph) add(op ast.Op) (id, *node) {
	g.nodes = append(g.nodes, node{})
	n := &g.nodes[len(g.nodes)-1]
	n.op = op
	return id(len(g.nodes) - 1), n
}

func (g *graph) equal(op ast.Op, a, b []operand) bool {
	if len(a) != len(b) {
		return false
	}
	if slices.Equal(a, b) {
		return true
	}
	if !isSumOrProduct(op) {
		return (op == ast.Add || op == ast.Multiply) && a[0] == b[1] && a[1] == b[0]
	}
	for _, arg := range a {
		g.at(arg.ref).slot = arg.count
	}
	same := !slices.ContainsFunc(b, func(arg operand) bool { return g.at(arg.ref).slot != arg.count })
	for _, arg := range a {
		g.at(arg.ref).slot = 0
	}
	return same
}

func mix(x uint64) uint32 {
	const golden = 0x9e3779b97f4a7c15
	x *= golden
	return uint32((x ^ x>>32) * golden >> 32)
}

// index finds nodes by hash, with open addressing. A Go map cannot key on a list
// of operands, and is several times slower to clear and to fill.
type index struct {
	entries []entry
	used    int
}

type entry struct {
	hash uint32
	node id // 0 if the entry is free
}

func (x *index) reset(size int) {
	const least, most = 64, 1 << 16
	size = 1 << bits.Len(uint(min(max(size, least), most)-1))
	x.entries, x.used = slices.Grow(x.entries[:0], size)[:size], 0
	clear(x.entries)
}

// find returns the place of the matching node. If that holds 0, the caller must fill it.
func (x *index) find(hash uint32, matches func(id) bool) *id {
	if 2*x.used > len(x.entries) {
		x.grow()
	}
	for at := hash; ; at++ {
		switch e := &x.entries[at&uint32(len(x.entries)-1)]; {
		case e.node == 0:
			e.hash = hash
			x.used++
			return &e.node
		case e.hash == hash && matches(e.node):
			return &e.node
		}
	}
}

func (x *index) grow() {
	old := x.entries
	x.entries, x.used = make([]entry, 4*len(old)), 0
	for _, e := range old {
		if e.node != 0 {
			*x.find(e.hash, func(id) bool { return false }) = e.node
		}
	}
}
