package rewrite

import (
	"slices"

	"github.com/calcc-dev/calcc/planner/internal/cost"
	"github.com/calcc-dev/calcc/planner/internal/ir"
)

// Most sums that people write are short, and few of those can be made shorter. This
// file tells which, so that the rest are spared the passes that search.

// fractionTasks is what two fractions take over a common denominator, (a*d + c*b)/(b*d).
const fractionTasks = 5

// IsShort reports whether a version costs so little that a common denominator
// can save neither rounds nor tasks, unless something then cancels.
func IsShort(c cost.Cost) bool { return c.Rounds <= nestedRounds && c.Tasks < fractionTasks }

// maySpread reports whether Spread could find a cheaper form of a version.
func (c *Context) maySpread(root ir.Ref) bool {
	switch now, t := c.Estimate(root), c.TraitsOf(root); {
	case now.Rounds < nestedRounds: // two lists and a task to join them
		return false
	case !IsShort(now) || t.Has(Unit) || c.Walk.Reuses > 1:
		return true
	case c.Target.ListReferences:
		return c.anywhere(root, ir.Product, (*Context).hasFactorToOpen)
	default:
		return !t.Has(DividedTerm) && c.anywhere(root, ir.Product, (*Context).opensToTwoLists)
	}
}

func (c *Context) hasFactorToOpen(product ir.Ref) bool {
	return c.factorTraits(c.Args(product)).Has(Nested)
}

// opensToTwoLists reports whether a product is like (a*b + c)*d.
func (c *Context) opensToTwoLists(product ir.Ref) bool {
	factors := c.Args(product)
	return slices.ContainsFunc(factors, func(f ir.Operand) bool { return c.mayOpen(f.Ref) && c.At(f.Ref).Size() == 2 }) &&
		!slices.ContainsFunc(factors, func(f ir.Operand) bool { return f.Count < 0 })
}
