package rewrite

import (
	"github.com/calcc-dev/calcc/planner/internal/ir"
)

// Expand multiplies out every bracket, shared or not, so that like terms meet.
//
//	(a + b)*(a - b) + b*b  =>  a*a
var Expand = expandPass("expand", false)

// ExpandResults is Expand, but leaves whole each sum of plain numbers.
//
//	s*(s*a + t*b) + t*(s*b + t*c)  =>  s*s*a + 2*s*t*b + t*t*c, where s = 1 - t
var ExpandResults = expandPass("expand results", true)

// maxExpansion is the most terms that one product is multiplied out to.
const maxExpansion = 64

// expander keeps each sum and product as a list of terms, and makes a node of it only
// where it is used whole. In a node a term's count would become one of its factors,
// and could no longer be told from a number of the source.
type expander struct {
	*Context
	keepPlainSums bool
	lists         ir.Table[termList]
	terms         []ir.Operand
}

type termList struct {
	first, end int32 // in terms
	open       bool  // false for a node that is used whole
	built      bool  // its image is set
}

func expandPass(name string, keepPlainSums bool) *Pass {
	return &Pass{Name: name, Run: func(c *Context, root ir.Ref) ir.Ref {
		e := &expander{Context: c, keepPlainSums: keepPlainSums}
		for _, r := range c.begin(root) {
			c.Span = c.At(r).Span
			e.visit(r)
		}
		return c.images.Of(root)
	}}
}

// opens reports whether a factor is a bracket to multiply out.
func (e *expander) opens(factor ir.Operand) bool {
	return e.Op(factor.Ref) == ir.Sum && factor.Count > 0 && (!e.keepPlainSums || !e.AllLiteral(e.Args(factor.Ref)))
}

func (e *expander) visit(r ir.Ref) {
	m := e.Begin()
	switch {
	case e.opens(once(r)) && e.pushSum(r), e.Op(r) == ir.Product && e.pushProduct(r):
		first := len(e.terms)
		e.terms = append(e.terms, e.Pop(m)...)
		*e.lists.At(r) = termList{first: int32(first), end: int32(len(e.terms)), open: true}
	default:
		e.Pop(m)
		for _, arg := range e.Args(r) {
			e.whole(arg.Ref)
		}
		e.images.Set(r, e.rebuild(r))
	}
}

// whole returns the image of r as one node.
func (e *expander) whole(r ir.Ref) ir.Ref {
	if list := e.lists.At(r); list.open && !list.built {
		list.built = true
		m := e.Begin()
		e.PushAll(e.terms[list.first:list.end])
		e.images.Set(r.Abs(), e.Combine(ir.Sum, m))
	}
	return e.images.Of(r)
}

// termsOf returns the terms that r has been multiplied out to.
func (e *expander) termsOf(r ir.Ref, room *[1]ir.Operand) []ir.Operand {
	if list := e.lists.Get(r); list.open {
		return e.terms[list.first:list.end]
	}
	room[0] = once(e.images.Of(r))
	return room[:]
}

// pushTerm pushes a term with the product of two counts, unless that is too large a count.
func (e *expander) pushTerm(term ir.Ref, a, b int32) bool {
	e.Push(term, a*b)
	count := int64(a) * int64(b)
	return max(count, -count) <= int64(e.MaxTimes)
}

func (e *expander) pushSum(sum ir.Ref) bool {
	var room [1]ir.Operand
	m := e.Begin()
	for _, arg := range e.Args(sum) {
		terms := e.termsOf(arg.Ref, &room)
		if !e.AffordCopy(len(terms)) {
			return false
		}
		for _, term := range terms {
			if !e.pushTerm(term.Ref, term.Count, arg.Count) {
				return false
			}
		}
	}
	e.MergeTerms(m)
	return true
}

func (e *expander) pushProduct(product ir.Ref) bool {
	isOpen := func(factor ir.Operand) bool { return factor.Count > 0 && e.lists.Get(factor.Ref).open }
	m := e.Begin()
	for _, factor := range e.Args(product) {
		if !isOpen(factor) {
			e.Splice(ir.Product, e.whole(factor.Ref), factor.Count)
		}
	}
	e.Push(e.Combine(ir.Product, m), 1)
	for _, factor := range e.Args(product) {
		for i := int32(0); i < factor.Count && isOpen(factor); i++ {
			if !e.multiplyBy(m, e.termsOf(factor.Ref, nil)) {
				return false
			}
		}
	}
	return true
}

// multiplyBy replaces the terms since m by each of them times each of others.
func (e *expander) multiplyBy(m ir.Mark, others []ir.Operand) bool {
	var room [maxExpansion]ir.Operand
	size := len(e.List(m)) * len(others)
	if size > maxExpansion {
		return false
	}
	for _, x := range append(room[:0], e.Pop(m)...) {
		for _, y := range others {
			factors := e.Begin()
			e.Splice(ir.Product, x.Ref, 1)
			e.Splice(ir.Product, y.Ref, 1)
			length := len(e.List(factors))
			term := e.Combine(ir.Product, factors)
			if !e.Afford(length) || !e.pushTerm(term, x.Count, y.Count) {
				return false
			}
		}
	}
	e.MergeTerms(m)
	return true
}
