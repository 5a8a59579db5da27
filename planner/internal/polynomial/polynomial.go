// Package polynomial finds short ways to evaluate polynomials with two-operand sums
// and products: it tries many Horner orders, and improves the best by simulated annealing.
//
// A coefficient is a variable like any other, so the result holds for all numbers. No
// term is added that another must cancel, so the rounding error stays within that of
// adding up the terms. The same input always gives the same result.
package polynomial

import "github.com/calcc-dev/calcc/planner/internal/ir"

// Term is a product of variables, each listed as often as it is a factor.
type Term struct {
	Factors  []int
	Negative bool
}

// Problem is some polynomials to be computed together. Each has some terms, and no two alike.
type Problem struct {
	Sums [][]Term
	// Variables is how many there are. They are numbered from 0.
	Variables int
	// Known is how many steps are known to be enough. A first form with no fewer is not improved.
	Known int
}

// A small problem has few forms, so each search takes steps in proportion to the square of
// the size, until that passes baseSteps and stepsPerFactor for each factor. A step is
// one change tried by anneal, or the nesting of factorsPerStep factors.
const (
	baseSteps, stepsPerFactor = 60_000, 8
	factorsPerStep            = 4
)

// Solve makes c compute the polynomials in as few steps as it can find. If the budget
// says that the work should stop, c computes them in more.
func (c *Circuit) Solve(p Problem, budget *ir.Budget) {
	c.budget = budget
	size := c.load(p)
	spare := c.tasks - (p.Variables - len(p.Sums)) // beyond those that only take in each variable
	if spare <= 0 || c.tasks >= p.Known {
		return
	}
	steps, variables := baseSteps+stepsPerFactor*size, len(c.horner.order)
	c.reorder(min(2*variables*variables, steps*factorsPerStep/(size+1)), size)
	c.anneal(min(10*c.tasks*spare, steps))
}
