package rewrite

import (
	"cmp"
	"slices"

	"github.com/calcc-dev/calcc/planner/internal/ir"
)

// Factor takes common factors and divisors out of sums, where that saves tasks.
//
//	a*x + b*x + c/d + e/d  =>  (a+b)*x + (c+e)/d
var Factor = factorPass("factor", false)

// FactorInTime is Factor where that makes no sum later.
var FactorInTime = factorPass("factor in time", true)

func factorPass(name string, inTime bool) *Pass {
	return &Pass{Name: name, Run: func(c *Context, root ir.Ref) ir.Ref {
		c.factorer.inTime = inTime
		return c.improve(root, ir.Sum, c.factorSum)
	}}
}

// maxFactors is the longest product that is searched for a common factor.
const maxFactors = 12

type factorer struct {
	inTime bool
	counts ir.Table[[2]int32] // terms that have a node as a factor and as a divisor; 0 between calls
	found  []occurrence       // a stack, since factorSum nests
}

// occurrence says that a term has a factor.
type occurrence struct {
	factor ir.Operand // its count is 1, or -1 for a divisor
	term   int32
	terms  int32 // how many terms have that factor
}

// factorsOf returns a term's factors; a term that is no product, or a very long one, is its own.
func (c *Context) factorsOf(term ir.Ref, room *[1]ir.Operand) []ir.Operand {
	if c.Op(term) == ir.Product && c.At(term).Size() <= maxFactors {
		return c.Args(term)
	}
	room[0] = once(term)
	return room[:]
}

// factorSum is the rule: it takes out each factor in turn, the most frequent first.
func (c *Context) factorSum(sum ir.Ref) ir.Ref {
	f := &c.factorer
	base := len(f.found)
	found := c.occurrences(c.Args(sum))
	if len(found) == 0 {
		return sum
	}
	// A common divisor always saves a task, so divisors go first.
	slices.SortFunc(found, func(a, b occurrence) int {
		return int(cmp.Or(a.factor.Count-b.factor.Count, b.terms-a.terms, int32(b.factor.Ref-a.factor.Ref), a.term-b.term))
	})
	// The terms are held in place of the sum while they are regrouped.
	m := c.Begin()
	c.PushAll(c.Args(sum))
	c.holdAll(c.Args(sum))
	c.release(sum)
	for len(found) > 0 {
		run := found[:found[0].terms]
		found = found[len(run):]
		c.factorOut(m, sum, run)
	}
	f.found = f.found[:base]

	regrouped := c.Begin()
	for i, term := range c.List(m) {
		if term != c.Args(sum)[i] && !c.isShared(term.Ref) {
			c.Splice(ir.Sum, term.Ref, term.Count)
		} else {
			c.Push(term.Ref, term.Count)
		}
	}
	next := c.Combine(ir.Sum, regrouped)
	c.hold(next)
	c.releaseAll(c.Pop(m))
	return next
}

// occurrences pushes on found, and returns, those of the factors that several terms have.
func (c *Context) occurrences(terms []ir.Operand) []occurrence {
	f := &c.factorer
	count := func(factor ir.Operand) *int32 { return &f.counts.At(factor.Ref)[(1-factor.Count)/2] }
	var room [1]ir.Operand
	base := len(f.found)
	for i, term := range terms {
		if term.Times() != 1 || term.Ref == ir.One {
			continue
		}
		for _, factor := range c.factorsOf(term.Ref, &room) {
			factor.Count = factor.Side()
			*count(factor)++
			f.found = append(f.found, occurrence{factor: factor, term: int32(i)})
		}
	}
	all := f.found[base:]
	for i := range all {
		all[i].terms = *count(all[i].factor)
	}
	repeated := all[:0]
	for _, o := range all {
		if *count(o.factor) = 0; o.terms > 1 {
			repeated = append(repeated, o)
		}
	}
	f.found = f.found[:base+len(repeated)]
	return repeated
}

// factorOut joins terms of the list at m that have one factor, if that pays. It tries
// all that are still as they were in sum, and then only those that it shortens.
func (c *Context) factorOut(m ir.Mark, sum ir.Ref, run []occurrence) {
	var room [2][8]int32
	all, shortened := room[0][:0], room[1][:0]
	for _, o := range run {
		if term := c.Args(sum)[o.term]; term == c.List(m)[o.term] {
			all = append(all, o.term)
		}
	}
	if len(all) < 2 || !c.Afford(len(c.List(m))) {
		return
	}
	for _, i := range all {
		if c.shortens(c.List(m)[i].Ref, run[0].factor) {
			shortened = append(shortened, i)
		}
	}
	group := all
	product, saved := c.weighGroup(m, sum, all)
	if 1 < len(shortened) && len(shortened) < len(all) {
		if other, more := c.weighGroup(m, sum, shortened); more > saved {
			group, product, saved = shortened, other, more
		}
	}
	// A whole sum that becomes a product for nothing may merge with its user.
	if saved < 0 || saved == 0 && len(group) < len(c.List(m)) {
		return
	}
	c.hold(product)
	for _, i := range group {
		c.release(c.List(m)[i].Ref)
		c.List(m)[i], product = once(product), ir.Zero
	}
}

// shortens reports whether the term needs fewer tasks without the factor.
func (c *Context) shortens(term ir.Ref, factor ir.Operand) bool {
	if c.Op(term) != ir.Product || c.isShared(term) {
		return false
	}
	m := c.Begin()
	c.pushWithout(c.Args(term), factor)
	_, tasks := c.Close(ir.Product, c.TallyOf(ir.Product, c.Pop(m)))
	return tasks < c.Tasks(term)
}

// weighGroup returns some terms of the list at m as one product, and the tasks that
// it would save, or -1 if it will not do. It leaves all as it was.
func (c *Context) weighGroup(m ir.Mark, sum ir.Ref, group []int32) (product ir.Ref, saved int32) {
	size := len(c.List(m))
	if !c.Afford(len(group) * maxFactors) {
		return ir.Zero, -1
	}
	_, joinsBefore := c.Close(ir.Sum, c.TallyOf(ir.Sum, c.List(m)))
	before := c.tasks + joinsBefore

	terms := c.Begin()
	for _, i := range group {
		c.Push(c.List(m)[i].Ref, c.List(m)[i].Count)
	}
	product = c.pullOut(terms)

	after := c.Begin()
	c.PushAll(c.List(m)[:size])
	replacement := product
	for _, i := range group {
		c.List(after)[i], replacement = once(replacement), ir.Zero
	}
	weight, joins := c.Close(ir.Sum, c.TallyOf(ir.Sum, c.Pop(after)))
	saved = before - c.tasks - joins

	c.holdAll(c.Pop(terms))
	c.release(product)
	if c.factorer.inTime && weight.Round() > c.Ready(sum) {
		return product, -1
	}
	return product, saved
}

// pullOut returns the terms at m as what they have in common times a sum, which is
// factored in turn. That is then held in their place.
func (c *Context) pullOut(terms ir.Mark) ir.Ref {
	var room [1]ir.Operand
	var commonRoom [maxFactors]ir.Operand
	group := c.List(terms)
	common := append(commonRoom[:0], c.factorsOf(group[0].Ref, &room)...)
	for _, term := range group[1:] {
		common = intersect(common, c.factorsOf(term.Ref, &room))
	}
	rests := c.Begin()
	for _, term := range group {
		m := c.Begin()
		c.pushWithout(c.factorsOf(term.Ref, &room), common...)
		if rest := c.Combine(ir.Product, m); c.isShared(rest) || c.isShared(term.Ref) {
			c.Push(rest, term.Count)
		} else {
			c.Splice(ir.Sum, rest, term.Count)
		}
	}
	inner := c.Combine(ir.Sum, rests)
	c.hold(inner)
	c.holdAll(common)
	c.releaseAll(group)
	if c.Op(inner) == ir.Sum {
		inner = c.factorSum(inner.Abs()).NegIf(inner.Negative())
	}
	m := c.Begin()
	c.PushAll(common)
	if c.isShared(inner) {
		c.Push(inner, 1)
	} else {
		c.Splice(ir.Product, inner, 1)
	}
	product := c.Combine(ir.Product, m)
	c.trade(inner, product)
	c.releaseAll(common)
	return product
}

// intersect keeps of the factors what others has too.
func intersect(factors, others []ir.Operand) []ir.Operand {
	kept := factors[:0]
	for _, factor := range factors {
		for _, other := range others {
			if other.Ref == factor.Ref && other.Side() == factor.Side() {
				kept = append(kept, ir.Operand{Ref: factor.Ref, Count: min(factor.Times(), other.Times()) * factor.Side()})
			}
		}
	}
	return kept
}
