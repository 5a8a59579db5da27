package rewrite

import (
	"github.com/calcc-dev/calcc/planner/internal/ir"
)

// Cancel takes factors into a bracket where they meet their inverses.
//
//	(a/100 + b) * 100  =>  a + b*100
var Cancel = &Pass{Name: "cancel", Run: func(c *Context, root ir.Ref) ir.Ref {
	return c.improve(root, ir.Product, func(r ir.Ref) ir.Ref {
		if c.At(r).Size() > maxOperands {
			return r
		}
		for _, bracket := range c.Args(r) {
			if next := c.cancelIn(r, bracket); next != r && c.prefer(r, next) == next {
				return next
			}
		}
		return r
	})
}}

// maxOperands is the widest sum or product that a pass takes apart operand by operand.
const maxOperands = 32

func (c *Context) cancelIn(product ir.Ref, bracket ir.Operand) ir.Ref {
	if c.Op(bracket.Ref) != ir.Sum || bracket.Times() != 1 || c.At(bracket.Ref).Size() > maxOperands {
		return product
	}
	var room [maxOperands]ir.Operand
	moved := room[:0]
	for _, factor := range c.Args(product) {
		if c.cancels(factor, bracket) {
			moved = append(moved, factor)
		}
	}
	if len(moved) == 0 {
		return product
	}
	terms := c.Begin()
	for _, term := range c.Args(bracket.Ref) {
		m := c.Begin()
		c.Splice(ir.Product, term.Ref, 1)
		for _, factor := range moved {
			c.Push(factor.Ref, factor.Count*bracket.Count)
		}
		c.Splice(ir.Sum, c.Combine(ir.Product, m), term.Count)
	}
	scaled := c.Combine(ir.Sum, terms)
	m := c.Begin()
	c.pushWithout(c.Args(product), append(moved, bracket)...)
	c.Splice(ir.Product, scaled, bracket.Count)
	return c.Combine(ir.Product, m)
}

// cancels reports whether a factor would meet its inverse in a term of the bracket beside it.
func (c *Context) cancels(factor, bracket ir.Operand) bool {
	if c.At(factor.Ref).Unknown || factor.Ref >= bracket.Ref {
		return false
	}
	var room [1]ir.Operand
	for _, term := range c.Args(bracket.Ref) {
		for _, own := range c.factorsOf(term.Ref, &room) {
			if own.Ref == factor.Ref && own.Side()*bracket.Count != factor.Side() {
				return true
			}
		}
	}
	return false
}
