package ir

import (
	"math"
	"math/bits"
	"slices"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
)

// label is what tells apart two nodes on the same operands.
type label struct {
	Op     Op
	Fn     ast.Op
	Source graph.ID
}

// order says whether a node's operands may be swapped. Its value is what the hash
// is multiplied by between them, so that with 1 any order gives the same hash.
type order uint64

const unordered, ordered order = 1, 31

// orderOf returns unordered for add and multiply, and otherwise ordered, without a branch.
func orderOf(fn ast.Op) order {
	const commutative = 1<<ast.Add | 1<<ast.Multiply
	return ordered - (ordered-unordered)*(order(commutative)>>fn&1)
}

// intern returns the one node for a label on args, and whether it is new.
func (g *Graph) intern(l label, args []Operand, by order) (Ref, bool) {
	hash := l.hash(args, by)
	for place := g.index.first(hash); ; place = g.index.next(place) {
		switch e := &g.index.entries[place]; {
		case e.node == 0:
			r, n := g.add(e, hash, l)
			n.Value, n.Unknown = math.NaN(), g.hasUnknowns && g.anyUnknown(args)
			if g.setOperands(n, args); l.Op > Input {
				g.computed = append(g.computed, r.ID())
			}
			return r, true
		case e.hash == hash && g.equal(e.node.Ref(), l, args, by):
			return e.node.Ref(), false
		}
	}
}

func (l label) hash(args []Operand, by order) uint32 {
	sum := uint64(l.Source)<<16 | uint64(l.Fn)<<8 | uint64(l.Op)
	for _, arg := range args {
		sum = sum*uint64(by) + mix(uint64(uint32(arg.Ref))|uint64(arg.Count)<<32)
	}
	return finish(sum)
}

// add appends a node, and lists it in a free entry of the index. The caller sets its value and operands.
func (g *Graph) add(e *entry, hash uint32, l label) (Ref, *Node) {
	id := len(g.nodes)
	*e = entry{hash, ID(id)}
	if id == cap(g.nodes) || 2*id > len(g.index.entries) {
		g.grow()
	}
	g.nodes = g.nodes[:id+1]
	n := &g.nodes[id]
	n.Op, n.Fn, n.Source, n.Span, g.ops[id] = l.Op, l.Fn, l.Source, g.Span, l.Op
	return ID(id).Ref(), n
}

// grow makes room for one more node, and keeps the index no more than half full.
func (g *Graph) grow() {
	if len(g.nodes) == cap(g.nodes) {
		g.makeRoom(2 * len(g.nodes))
	}
	if 2*len(g.nodes) > len(g.index.entries) {
		g.index.grow()
	}
}

func (g *Graph) setOperands(n *Node, args []Operand) {
	if len(args) >= spilled {
		n.size, n.own[0].Count, n.own[1].Count = spilled, int32(len(g.operands)), int32(len(g.operands)+len(args))
		g.operands = append(g.operands, args...)
		return
	}
	n.size = uint8(len(args))
	for i, arg := range args { //nolint:staticcheck // for so few, copy is slower
		n.own[i] = arg
	}
}

// equal reports whether r is the node for a label on operands b.
func (g *Graph) equal(r Ref, l label, b []Operand, by order) bool {
	n, a := g.At(r), g.Args(r)
	switch {
	case l != label{n.Op, n.Fn, n.Source}:
		return false
	case slices.Equal(a, b):
		return true
	case by == ordered || len(a) != len(b):
		return false
	case len(a) == 2:
		return a[0] == b[1] && a[1] == b[0]
	}
	for _, arg := range a {
		g.position[arg.Ref.ID()] = arg.Count
	}
	same := !slices.ContainsFunc(b, func(arg Operand) bool { return g.position[arg.Ref.ID()] != arg.Count })
	for _, arg := range a {
		g.position[arg.Ref.ID()] = 0
	}
	return same
}

const golden = 0x9e3779b97f4a7c15

// mix scatters the bits of one part of a hash, and finish those of their sum.
func mix(x uint64) uint64 {
	x *= golden
	return x ^ x>>32
}

func finish(sum uint64) uint32 { return uint32(sum * golden >> 32) }

// index finds nodes by hash, with open addressing. A Go map cannot key on a list
// of operands, and is several times slower to clear and to fill.
type index struct {
	entries []entry
	spare   []entry // the table before it last grew, whose memory serves again
}

type entry struct {
	hash uint32
	node ID // 0 if the entry is free
}

func (x *index) reset(size int) {
	const least, most = 128, 1 << 20
	size = 1 << bits.Len(uint(min(max(2*size, least), most)-1))
	x.entries = slices.Grow(x.entries[:0], size)[:size]
	clear(x.entries)
}

// first returns the place to look for a hash, and next the one to try after that.
func (x *index) first(hash uint32) int { return int(hash) & (len(x.entries) - 1) }

func (x *index) next(place int) int { return (place + 1) & (len(x.entries) - 1) }

func (x *index) grow() {
	old := x.entries
	x.entries, x.spare = emptied(x.spare, 4*len(old))[:4*len(old)], old
	clear(x.entries)
	for _, e := range old {
		if e.node == 0 {
			continue
		}
		place := x.first(e.hash)
		for x.entries[place].node != 0 {
			place = x.next(place)
		}
		x.entries[place] = e
	}
}
