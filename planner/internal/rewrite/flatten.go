package rewrite

import (
	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/planner/internal/ir"
)

// Flatten forgets the grouping of sums and products, and cancels what meets its
// opposite. A value with several users is still computed once.
//
//	(a - (b - c)) + (b + x*y/x)  =>  a + c + y
var Flatten = flattenPass("flatten", singleUses)

// Inline is Flatten, and also copies a shared sum into the sums that use it, and a
// shared product into the products, where it may cancel or balance better.
//
//	s = a + b; (s - a) * s  =>  b * (a + b)
var Inline = flattenPass("inline", allUses)

// FlattenProducts is Flatten, but sums keep their grouping. So a running total is still a
// value at each step of its recurrence, and not one sum at the end.
var FlattenProducts = flattenPass("flatten products", productsOnly)

// reach says which operands a sum or product takes over from those of its own kind.
type reach uint8

const (
	productsOnly reach = iota
	singleUses
	allUses
)

func (how reach) takes(kind ir.Op) bool { return how != productsOnly || kind == ir.Product }

func flattenPass(name string, how reach) *Pass {
	return &Pass{Name: name, Run: func(c *Context, root ir.Ref) ir.Ref { return c.flatten(root, how) }}
}

// part says how a node of the given version is flattened.
type part struct {
	kind  ir.Op // ir.Sum or ir.Product for a node that is one, or a task that may become one
	joins ir.Op // the same, if its one user may take over its operands
	inner bool  // that user does, so it needs no image
}

func (c *Context) flatten(root ir.Ref, how reach) ir.Ref {
	order, parts := c.begin(root), new(ir.Table[part])
	parts.Reset(&c.Graph)
	for _, r := range order {
		own, kind, guard := parts.At(r), c.At(r).Algebra(), c.Guards.Get(r)
		if !kind.IsAlgebra() || guard&ir.Frozen != 0 {
			continue
		}
		if own.kind = kind; guard == 0 && c.Walk.Uses(r) == 1 && how.takes(kind) {
			own.joins = kind
		}
		for _, arg := range c.Args(r) {
			if guard&ir.Paired == 0 && arg.Times() == 1 && !arg.Ref.Negative() {
				below := parts.At(arg.Ref)
				below.inner = below.joins == kind
			}
		}
	}
	for _, r := range order {
		own, guard := parts.Get(r), c.Guards.Get(r)
		if own.inner || guard&ir.Frozen != 0 {
			continue
		}
		var image ir.Ref
		if c.Span = c.At(r).Span; own.kind.IsAlgebra() {
			image = c.flatImage(r, parts, how)
		} else {
			image = c.otherImage(r, how)
		}
		if guard&ir.Fenced != 0 {
			image = c.Fence(image)
		}
		c.images.Set(r, image)
	}
	return c.images.Of(root)
}

// otherImage makes a product of a whole power, and leaves any other node in its shape.
func (c *Context) otherImage(r ir.Ref, how reach) ir.Ref {
	exponent, ok := c.WholePower(r)
	if !ok || exponent < 0 && !c.Has(ast.Divide) {
		return c.rebuild(r)
	}
	m := c.Begin()
	c.pushFlat(ir.Product, ir.Operand{Ref: c.Args(r)[0].Ref, Count: exponent}, how)
	return c.Combine(ir.Product, m)
}

func (c *Context) flatImage(r ir.Ref, parts *ir.Table[part], how reach) ir.Ref {
	kind, m := parts.Get(r).kind, c.Begin()
	todo := c.appendOperands(make([]ir.Operand, 0, 16), once(r))
	if last := len(todo) - 1; c.Guards.Get(r)&ir.Paired != 0 {
		a, b := todo[last], todo[last-1]
		a.Ref, b.Ref, todo = c.images.Of(a.Ref), c.images.Of(b.Ref), todo[:last-1]
		c.Push(c.Fence(c.Pair(kind, a, b)), 1)
	}
	for len(todo) > 0 {
		next := todo[len(todo)-1]
		switch todo = todo[:len(todo)-1]; {
		case c.IsLiteral(next.Ref):
			c.Push(next.Ref, next.Count)
		case parts.Get(next.Ref).inner:
			todo = c.appendOperands(todo, next)
		default:
			c.pushFlat(kind, next, how)
		}
	}
	return c.Combine(kind, m)
}

// appendOperands appends those of a sum or product, last first, and times its own count.
func (c *Context) appendOperands(todo []ir.Operand, of ir.Operand) []ir.Operand {
	args, later := c.Args(of.Ref), of.Count*c.At(of.Ref).TaskCount(1)
	for i := len(args) - 1; i > 0; i-- {
		todo = append(todo, ir.Operand{Ref: args[i].Ref, Count: args[i].Count * later})
	}
	return append(todo, ir.Operand{Ref: args[0].Ref, Count: args[0].Count * of.Count})
}

func (c *Context) pushFlat(kind ir.Op, arg ir.Operand, how reach) {
	if image := c.images.Of(arg.Ref); how == allUses || c.Walk.Uses(arg.Ref) == 1 && how.takes(kind) {
		c.Splice(kind, image, arg.Count)
	} else {
		c.Push(image, arg.Count)
	}
}
