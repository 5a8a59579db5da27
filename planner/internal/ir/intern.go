package ir

import (
	"math"
	"slices"
)

// intern returns the one node that equals n on args, and whether it is new. Unless they are
// ordered, the operands may come in any order.
func (g *Graph) intern(n Node, args []Operand, ordered bool) (Ref, bool) {
	hash := uint64(n.Source)<<16 + uint64(n.Fn)<<8 + uint64(n.Op) + mix(math.Float64bits(n.Value))
	for _, arg := range args {
		if ordered {
			hash *= 31
		}
		hash += mix(uint64(uint32(arg.Ref)) | uint64(arg.Count)<<32)
	}
	key := uint32(mix(hash))
	place := g.index.place(key, func(old Ref) bool { return g.equal(old, &n, args, ordered) })
	if place.node != Zero {
		return place.node, false
	}
	if n.Op != Const {
		n.Value = math.NaN()
	}
	r := ID(len(g.nodes)).Ref()
	n.Span, n.Unknown = g.Span, n.Unknown || g.anyUnknown(args)
	n.first, n.end = int32(len(g.operands)), int32(len(g.operands)+len(args))
	g.nodes, g.operands, g.position = append(g.nodes, n), append(g.operands, args...), append(g.position, 0)
	if *place = (entry{key, r}); 2*len(g.nodes) > len(g.index) {
		g.index = g.index.grown()
	}
	return r, true
}

// equal reports whether r is the node n on args.
func (g *Graph) equal(r Ref, n *Node, args []Operand, ordered bool) bool {
	old, own := g.At(r), g.Args(r)
	switch {
	case old.Op != n.Op || old.Fn != n.Fn || old.Source != n.Source || len(own) != len(args):
		return false
	case n.Op == Const:
		return old.Value == n.Value
	case slices.Equal(own, args):
		return true
	case ordered:
		return false
	case len(args) == 2:
		return own[0] == args[1] && own[1] == args[0]
	}
	for _, arg := range own {
		g.position[arg.Ref.ID()] = arg.Count
	}
	same := !slices.ContainsFunc(args, func(arg Operand) bool { return g.position[arg.Ref.ID()] != arg.Count })
	for _, arg := range own {
		g.position[arg.Ref.ID()] = 0
	}
	return same
}

// mix scatters the bits of a hash.
func mix(x uint64) uint64 {
	x *= 0x9e3779b97f4a7c15
	return x ^ x>>32
}

// index finds nodes by hash, with open addressing. Its length is a power of two. With a
// Go map in its place, a large program takes a quarter longer.
type index []entry

type entry struct {
	hash uint32
	node Ref // Zero if the entry is free
}

// place returns the entry of the node that matches, or else a free one.
func (x index) place(hash uint32, matches func(Ref) bool) *entry {
	for i := int(hash); ; i++ {
		if e := &x[i&(len(x)-1)]; e.node == Zero || e.hash == hash && matches(e.node) {
			return e
		}
	}
}

func (x index) grown() index {
	next := make(index, 4*len(x))
	for _, e := range x {
		if e.node != Zero {
			*next.place(e.hash, func(Ref) bool { return false }) = e
		}
	}
	return next
}
