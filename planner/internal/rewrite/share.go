package rewrite

import (
	"iter"

	"github.com/calcc-dev/calcc/planner/internal/ir"
)

// Share computes once a pair of operands that several sums or products hold. It
// leaves a pair where it is unless taking it out saves a task, which it does not
// for operands that a list takes anyway.
//
//	x*y*a + 1/(x*y*b)  =>  t*a + 1/(t*b), where t = x*y
var Share = sharePass("share", false)

// ShareInTime is Share where that makes no sum or product later.
var ShareInTime = sharePass("share in time", true)

// maxPairing is the longest sum or product in which pairs are sought.
const maxPairing = 10

// pairing names two operands that stand together in a sum or product. It is the
// same for a-b and b-a, and for a/b and b/a.
type pairing uint64

func sharePass(name string, inTime bool) *Pass {
	return &Pass{Name: name, Run: func(c *Context, root ir.Ref) ir.Ref {
		counts := map[pairing]int{}
		for _, r := range c.Walk.Visit(&c.Graph, root) {
			for p := range c.pairings(r) {
				counts[p]++
			}
		}
		for _, r := range c.begin(root) {
			image := c.rebuild(r)
			for before := ir.Zero; before != image; {
				before, image = image, c.takeOutPair(image.Abs(), counts, inTime).NegIf(image.Negative())
			}
			c.images.Set(r, image)
		}
		return c.images.Of(root)
	}}
}

// takeOutPair makes one operand of the commonest pair in r that is worth it.
func (c *Context) takeOutPair(r ir.Ref, counts map[pairing]int, inTime bool) ir.Ref {
	best, most := r, 1
	for p, pair := range c.pairings(r) {
		count := counts[p]
		if count <= most || c.At(r).Size() == 2 {
			continue
		}
		side := max(pair[0].Count, pair[1].Count) // two divisors stay divisors, as one product
		m := c.Begin()
		c.pushWithout(c.Args(r), pair[:]...)
		pair[0].Count, pair[1].Count = pair[0].Count*side, pair[1].Count*side
		c.Push(c.Pair(c.Op(r), pair[0], pair[1]), side)
		if next := c.Combine(c.Op(r), m); c.Tasks(next) < c.Tasks(r) && (!inTime || c.Ready(next) <= c.Ready(r)) {
			best, most = next, count
		}
	}
	return best
}

// pairings yields each pair of r's operands that other nodes use too, with counts of 1 or -1.
func (c *Context) pairings(r ir.Ref) iter.Seq2[pairing, [2]ir.Operand] {
	return func(yield func(pairing, [2]ir.Operand) bool) {
		args := c.Args(r)
		if !c.Op(r).IsAlgebra() || len(args) > maxPairing || c.Tasks(r) == 1 && len(args) > 2 { // one list
			return
		}
		for i, a := range args {
			if c.Walk.Uses(a.Ref) < 2 {
				continue
			}
			for _, b := range args[:i] {
				if c.Walk.Uses(b.Ref) < 2 {
					continue
				}
				a.Count, b.Count = a.Side(), b.Side()
				// An operand is never negative here, which leaves the low bit of each half free.
				p := pairing(min(a.Ref, b.Ref).NegIf(c.Op(r) == ir.Sum))<<32 | pairing(max(a.Ref, b.Ref).NegIf(a.Count != b.Count))
				if !yield(p, [2]ir.Operand{a, b}) {
					return
				}
			}
		}
	}
}
