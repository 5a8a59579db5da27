package ir

import (
	"math"
	"math/bits"
	"slices"

	"github.com/calcc-dev/calcc/ast"
)

// label is what tells apart two nodes on the same operands.
type label struct {
	Op     Op
	Fn     ast.Op
	Source ast.ID
}

// intern returns the one node for a label on args, and whether it is new.
func (g *Graph) intern(l label, args []Operand) (Ref, bool) {
	sum := uint64(l.Source)<<16 | uint64(l.Fn)<<8 | uint64(l.Op)
	step := l.step()
	for _, arg := range args {
		sum = sum*step + mix(uint64(uint32(arg.Ref))|uint64(arg.Count)<<32)
	}
	hash := finish(sum)
	for place := g.index.first(hash); ; place = g.index.next(place) {
		switch e := &g.index.entries[place]; {
		case e.node == 0:
			if l.Op > Input {
				g.computed = append(g.computed, ID(len(g.nodes)))
			}
			return g.add(e, hash, l, math.NaN(), args), true
		case e.hash == hash && g.equal(e.node.Ref(), l, args):
			return e.node.Ref(), false
		}
	}
}

// step is what the hash is multiplied by between operands: 1 if their order makes no difference.
func (l label) step() uint64 {
	const ops, fns = 1<<Sum | 1<<Product, 1<<ast.Add | 1<<ast.Multiply
	return 31 - 30*((uint64(ops)>>l.Op|uint64(fns)>>l.Fn)&1)
}

// add appends a node, and lists it in a free entry of the index.
func (g *Graph) add(e *entry, hash uint32, l label, value float64, args []Operand) Ref {
	id, first := len(g.nodes), len(g.operands)
	if id == cap(g.nodes) {
		g.makeRoom(2 * id)
	}
	g.nodes = g.nodes[:id+1]
	n := &g.nodes[id]
	n.Op, n.Fn, n.Source, n.Span, n.Value = l.Op, l.Fn, l.Source, g.Span, value
	n.first, n.end = uint32(first), uint32(first+len(args))
	n.Unknown = g.hasUnknowns && g.anyUnknown(args)
	g.ops[id], *e = l.Op, entry{hash, ID(id)}
	for _, arg := range args { // most lists are too short to pay for a call of copy
		g.operands = append(g.operands, arg)
	}
	if g.index.room--; g.index.room < 0 {
		g.index.grow()
	}
	return ID(id).Ref()
}

// equal reports whether r is the node for a label on operands b.
func (g *Graph) equal(r Ref, l label, b []Operand) bool {
	n, a := g.At(r), g.Args(r)
	switch {
	case l != label{n.Op, n.Fn, n.Source}:
		return false
	case slices.Equal(a, b):
		return true
	case l.step() != 1 || len(a) != len(b):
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
	room    int     // how many more it takes before it is half full
}

type entry struct {
	hash uint32
	node ID // 0 if the entry is free
}

func (x *index) reset(size int) {
	const least, most = 128, 1 << 20
	size = 1 << bits.Len(uint(min(max(2*size, least), most)-1))
	x.entries, x.room = slices.Grow(x.entries[:0], size)[:size], size/2
	clear(x.entries)
}

// first returns the place to look for a hash, and next the one to try after that.
func (x *index) first(hash uint32) int { return int(hash) & (len(x.entries) - 1) }

func (x *index) next(place int) int { return (place + 1) & (len(x.entries) - 1) }

func (x *index) grow() {
	old := x.entries
	x.entries, x.spare = emptied(x.spare, 4*len(old))[:4*len(old)], old
	clear(x.entries)
	x.room += (len(x.entries) - len(old)) / 2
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
