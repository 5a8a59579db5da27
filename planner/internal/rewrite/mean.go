package rewrite

import (
	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/planner/internal/ir"
)

// Mean spends one task on a sum that is divided by the number of its terms.
//
//	(a + b + c) / 3 * x  =>  mean(a, b, c) * x
var Mean = &Pass{Name: "mean", Run: func(c *Context, root ir.Ref) ir.Ref {
	if !c.Has(ast.Mean) {
		return root
	}
	return c.apply(root, ir.Product, c.takeMean)
}}

func (c *Context) takeMean(product ir.Ref) ir.Ref {
	factors := c.Args(product)
	if len(factors) > maxOperands {
		return product
	}
	for _, sum := range factors {
		count := c.meanCount(sum)
		if count == 0 {
			continue
		}
		for _, divisor := range factors {
			if divisor.Side() == sum.Side() || c.Op(divisor.Ref) != ir.Const || c.Value(divisor.Ref) != float64(count) || !c.Afford(count) {
				continue
			}
			m := c.Begin()
			c.pushWithout(factors, sum, ir.Operand{Ref: divisor.Ref, Count: divisor.Side()})
			c.Push(c.meanOf(sum.Ref), sum.Count)
			return c.Combine(ir.Product, m)
		}
	}
	return product
}

// meanCount returns the number of terms in a factor that the mean tool could take, or 0.
func (c *Context) meanCount(factor ir.Operand) (count int) {
	if c.Op(factor.Ref) != ir.Sum || factor.Times() != 1 || !c.Accepts(ast.Mean, c.Args(factor.Ref)) {
		return 0
	}
	for _, term := range c.Args(factor.Ref) {
		count += int(term.Times())
	}
	return count
}

func (c *Context) meanOf(sum ir.Ref) ir.Ref {
	m := c.Begin()
	for _, term := range c.Args(sum) {
		for range term.Times() {
			c.Push(term.Ref.NegIf(term.Count < 0), 1)
		}
	}
	return c.Task(ast.Mean, c.Pop(m)...)
}
