package planner

import (
	"iter"
	"slices"
)

// maxPairing is the longest sum or product in which share looks for pairs.
const maxPairing = 10

// pairing names two operands that stand together in a sum or product. It is the
// same for a-b and b-a, and for a/b and b/a.
type pairing uint64

// share computes once a pair of operands that several sums or products hold.
//
//	x*y*a + 1/(x*y*b)  =>  t*a + 1/(t*b), where t = x*y
//
// It leaves a pair where it is unless taking it out saves a task, which it does
// not for literals that a list takes anyway.
func (c *compilation) share(root ref) ref {
	held := c.pairs[:0]
	for _, n := range c.live(root) {
		for p := range c.pairings(&c.nodes[n]) {
			held = append(held, p)
		}
	}
	c.pairs = held
	slices.Sort(held)
	common := held[:0]
	for i := 1; i < len(held); i++ {
		if held[i] == held[i-1] {
			common = append(common, held[i])
		}
	}
	if len(common) == 0 {
		return root
	}
	return c.rewrite(root, func(r ref) ref {
		for before := zero; before != r; {
			before, r = r, c.takeOutPair(r, common)
		}
		return r
	})
}

// takeOutPair makes one operand of the first common pair in r that is worth it.
func (c *compilation) takeOutPair(r ref, common []pairing) ref {
	n := c.at(r)
	for p, pair := range c.pairings(n) {
		if _, ok := slices.BinarySearch(common, p); !ok || n.size == 2 {
			continue
		}
		side := int32(1) // two divisors stay divisors, as one product
		if pair[0].count < 0 && pair[1].count < 0 {
			side = -1
		}
		base := len(c.stack)
		c.stack = append(c.stack, c.args(n)...)
		c.push(pair[0].ref, -pair[0].count)
		c.push(pair[1].ref, -pair[1].count)
		inner := len(c.stack)
		c.push(pair[0].ref, pair[0].count*side)
		c.push(pair[1].ref, pair[1].count*side)
		c.push(c.combine(n.op, inner), side)
		next := c.combine(n.op, base)
		if made := c.at(next); made.tasks < n.tasks && (made.depth <= n.depth || c.mode == MinimizeTasks) {
			return next.negIf(r.negative())
		}
	}
	return r
}

// pairings yields each pair of n's operands that other nodes use too, with counts of 1 or -1.
func (g *graph) pairings(n *node) iter.Seq2[pairing, [2]operand] {
	return func(yield func(pairing, [2]operand) bool) {
		if !isSumOrProduct(n.op) || n.size > maxPairing {
			return
		}
		args := g.args(n)
		for i, a := range args {
			if !g.isShared(a) {
				continue
			}
			for _, b := range args[:i] {
				if !g.isShared(b) {
					continue
				}
				a.count, b.count = a.count/abs(a.count), b.count/abs(b.count)
				// An operand is never negative here, which leaves the low bit of each half free.
				p := pairing(min(a.ref, b.ref)|ref(n.op&1))<<32 | pairing(max(a.ref, b.ref).negIf(a.count != b.count))
				if !yield(p, [2]operand{a, b}) {
					return
				}
			}
		}
	}
}
