package rewrite

import (
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/planner/internal/cost"
	"github.com/calcc-dev/calcc/planner/internal/ir"
)

// Most sums that people write are short, and few of those can be made shorter. A short
// version has so few shapes that the ones which gain can be listed, and the rest spared
// the search. The lists come from trial and are no proof; short_test.go in the planner
// holds them to the full search.

// NoteShort looks at the flat version of a program. It is short if it is known, takes less than two
// fractions would, has no Counts, and like the plan as written repeats little. The
// target must have the four operators, and no lists of results.
func (c *Context) NoteShort(flat ir.Ref, now cost.Cost) {
	c.Walk.Visit(&c.Graph, flat)
	if now.Rounds <= nestedRounds && now.Tasks < fractionTasks && !c.At(flat).Unknown &&
		c.writtenRepeatsLittle && c.repeatsLittle() && !c.TraitsOf(flat).Has(Counts) &&
		c.Has(ast.Add) && c.Has(ast.Subtract) && c.Has(ast.Multiply) && c.Has(ast.Divide) && !c.Target.ListReferences {
		c.short = flat
	}
}

// repeatsLittle reports whether the visited version shares no result, and uses at most one number twice.
func (c *Context) repeatsLittle() bool { return c.Walk.Reuses <= 1 && c.Walk.FanOut == 1 }

// IsShort reports whether NoteShort has found a version short.
func (c *Context) IsShort(root ir.Ref) bool { return root == c.short }

// shortMaySpread reports whether a short version has a product like (a*b + c)*d, and no fraction in a sum.
func (c *Context) shortMaySpread(root ir.Ref) bool {
	return !c.TraitsOf(root).Has(DividedTerm) && c.anywhere(root, ir.Product, func(c *Context, product ir.Ref) bool {
		factors := c.Args(product)
		return slices.ContainsFunc(factors, func(f ir.Operand) bool { return c.mayOpen(f.Ref) && c.At(f.Ref).Size() == 2 }) &&
			!slices.ContainsFunc(factors, func(f ir.Operand) bool { return f.Count < 0 })
	})
}

// shortMayCancel is false for a short version like (x + a)*b/x, where the x would only leave a 1 behind.
func (c *Context) shortMayCancel(root ir.Ref) bool { return c.TraitsOf(root).Has(ProductTerm) }

// shortMayFactor is false for two terms like the x*a + x of a longer sum, since x*(a + 1) takes as many tasks.
func (c *Context) shortMayFactor(terms []ir.Operand, group []int32) bool {
	a, b := terms[group[0]].Ref, terms[group[1]].Ref
	return len(terms) == 2 || !c.IsLiteral(min(a, b)) || !c.AllLiteral(c.Args(max(a, b)))
}
