package rewrite

import (
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/planner/internal/ir"
)

// Flatten forgets the grouping of sums and products, and cancels what meets its
// opposite. A value with several users is still computed once.
//
//	(a - (b - c)) + (b + x*y/x)  =>  a + c + y
var Flatten = &Pass{Name: "flatten", Run: func(c *Context, root ir.Ref) ir.Ref { return c.flatten(root, false) }}

// Inline is Flatten, and also copies a shared sum into the sums that use it, and a
// shared product into the products, where it may cancel or balance better.
//
//	s = a + b; (s - a) * s  =>  b * (a + b)
var Inline = &Pass{Name: "inline", Run: func(c *Context, root ir.Ref) ir.Ref { return c.flatten(root, true) }}

type flattener struct {
	inner ir.Table[bool] // a part of its one user's sum or product, which needs no image
	todo  []ir.Operand
}

func (c *Context) flatten(root ir.Ref, inline bool) ir.Ref {
	f, order := &c.flattener, c.begin(root)
	f.inner.Reset(&c.Graph)
	for _, r := range order {
		if kind := c.algebra(r); kind.IsAlgebra() && c.Guards.Get(r)&ir.Paired == 0 {
			for _, arg := range c.Args(r) {
				if c.algebra(arg.Ref) == kind && c.Walk.Uses(arg.Ref) == 1 && c.Guards.Get(arg.Ref) == 0 && arg.Times() == 1 {
					*f.inner.At(arg.Ref) = !arg.Ref.Negative()
				}
			}
		}
	}
	for _, r := range order {
		if f.inner.Get(r) || c.Guards.Get(r)&ir.Frozen != 0 {
			continue
		}
		c.Span = c.At(r).Span
		image := c.flatImage(r, inline)
		if c.Guards.Get(r)&ir.Fenced != 0 {
			image = c.Fence(image)
		}
		c.images.Set(r, image)
	}
	return c.images.Of(root)
}

// algebra returns ir.Sum or ir.Product for a node that is one, or a task that may become one.
func (c *Context) algebra(r ir.Ref) ir.Op {
	if c.Guards.Get(r)&ir.Frozen != 0 {
		return ir.Task
	}
	return c.At(r).Algebra()
}

func (c *Context) flatImage(r ir.Ref, inline bool) ir.Ref {
	kind, m := c.algebra(r), c.Begin()
	if exponent, ok := c.WholePower(r); ok && (exponent >= 0 || c.Has(ast.Divide)) {
		c.pushFlat(ir.Product, ir.Operand{Ref: c.Args(r)[0].Ref, Count: exponent}, inline)
		return c.Combine(ir.Product, m)
	}
	if !kind.IsAlgebra() {
		return c.rebuild(r)
	}
	f := &c.flattener
	f.todo = c.appendOperands(f.todo[:0], once(r))
	if last := len(f.todo) - 1; c.Guards.Get(r)&ir.Paired != 0 {
		a, b := f.todo[last], f.todo[last-1]
		a.Ref, b.Ref, f.todo = c.images.Of(a.Ref), c.images.Of(b.Ref), f.todo[:last-1]
		c.Push(c.Fence(c.Pair(kind, a, b)), 1)
	}
	for len(f.todo) > 0 {
		next := f.todo[len(f.todo)-1]
		if f.todo = f.todo[:len(f.todo)-1]; f.inner.Get(next.Ref) {
			f.todo = c.appendOperands(f.todo, next)
		} else {
			c.pushFlat(kind, next, inline)
		}
	}
	return c.Combine(kind, m)
}

// appendOperands appends those of a sum or product, last first, and times its own count.
func (c *Context) appendOperands(todo []ir.Operand, of ir.Operand) []ir.Operand {
	n := c.At(of.Ref)
	for i, arg := range slices.Backward(c.Args(of.Ref)) {
		todo = append(todo, ir.Operand{Ref: arg.Ref, Count: arg.Count * n.TaskCount(i) * of.Count})
	}
	return todo
}

func (c *Context) pushFlat(kind ir.Op, arg ir.Operand, inline bool) {
	if image := c.images.Of(arg.Ref); inline || c.Walk.Uses(arg.Ref) == 1 {
		c.Splice(kind, image, arg.Count)
	} else {
		c.Push(image, arg.Count)
	}
}
