package rewrite

import (
	"slices"

	"github.com/calcc-dev/calcc/planner/internal/ir"
)

// Fraction brings every sum over a common denominator, so that once it has been
// expanded, terms of different fractions can cancel.
//
//	1/(x + 1) - 1/x  =>  (x - (x + 1)) / ((x + 1)*x)
var Fraction = &Pass{Name: "fraction", Run: func(c *Context, root ir.Ref) ir.Ref {
	return c.apply(root, ir.Sum, c.overOneDivisor)
}}

// maxDivisors is the most that a common denominator may have.
const maxDivisors = 6

func (c *Context) overOneDivisor(sum ir.Ref) ir.Ref {
	var room [maxDivisors]ir.Operand
	var one [1]ir.Operand
	common := room[:0] // with their negative counts
	for _, term := range c.Args(sum) {
		for _, factor := range c.factorsOf(term.Ref, &one) {
			switch i := slices.IndexFunc(common, func(other ir.Operand) bool { return other.Ref == factor.Ref }); {
			case factor.Count > 0:
			case i >= 0:
				common[i].Count = min(common[i].Count, factor.Count)
			case len(common) == maxDivisors:
				return sum
			default:
				common = append(common, factor)
			}
		}
	}
	if len(common) == 0 || !c.Afford(c.At(sum).Size()*len(common)) {
		return sum
	}
	terms := c.Begin()
	for _, term := range c.Args(sum) {
		m, own := c.Begin(), c.factorsOf(term.Ref, &one)
		c.pushWithout(own, common...)
		for _, divisor := range common {
			if !slices.ContainsFunc(own, func(factor ir.Operand) bool { return factor.Ref == divisor.Ref }) {
				c.Push(divisor.Ref, -divisor.Count)
			}
		}
		c.Splice(ir.Sum, c.Combine(ir.Product, m), term.Count)
	}
	numerator := c.Combine(ir.Sum, terms)
	m := c.Begin()
	c.Splice(ir.Product, numerator, 1)
	c.PushAll(common)
	return c.Combine(ir.Product, m)
}
