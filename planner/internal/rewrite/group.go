package rewrite

import (
	"cmp"
	"slices"

	"github.com/calcc-dev/calcc/planner/internal/cost"
	"github.com/calcc-dev/calcc/planner/internal/ir"
)

// Group takes common factors out of two terms at a time, where their product is ready
// no later than the two would be added. A term seldom fills its last round, and so
// two may fit where one did. It factors for rounds, as Factor does for tasks.
//
//	a + b*x + c*x^2 + d*x^3 + e*x^4  =>  a + b*x + c*x^2 + x^3*(d + e*x)
var Group = &Pass{Name: "group", Run: func(c *Context, root ir.Ref) ir.Ref {
	if c.Lists(ir.Sum) == cost.AnyLists { // any number of terms is one round
		return root
	}
	return c.apply(root, ir.Sum, func(r ir.Ref) ir.Ref {
		for before := ir.Zero; before != r && c.Op(r) == ir.Sum; {
			before, r = r, c.groupPairs(r.Abs()).NegIf(r.Negative())
		}
		return r
	})
}}

type groupTerm struct {
	factors uint64 // a bit for each, by its hash
	ready   int32
}

// maxGap is how many rounds apart two terms may be. One far earlier weighs next to nothing.
const maxGap = 3

// maxPartners is how many terms each is tried with. Neighbours in the source have most in common.
const maxPartners = 6

type termPair struct {
	i, j   int32
	gain   int32 // in weight, as a logarithm
	common int32 // how many factors
}

// groupPairs joins the pairs of terms that gain most, each term at most once.
func (c *Context) groupPairs(sum ir.Ref) ir.Ref {
	terms := c.Args(sum)
	if !c.Afford(len(terms) * len(terms) / 16) { // most pairs take one test of bits
		return sum
	}
	pairs := c.findPairs(terms)
	if len(pairs) == 0 {
		return sum
	}
	slices.SortFunc(pairs, func(a, b termPair) int { return int(cmp.Or(b.gain-a.gain, b.common-a.common, b.j-a.j, b.i-a.i)) })
	m := c.Begin()
	c.PushAll(terms)
	for _, p := range pairs {
		// A pair that gains nothing waits, since it could take a term from one that does next time.
		if list := c.List(m); list[p.i] == terms[p.i] && list[p.j] == terms[p.j] && (p.gain > 0 || pairs[0].gain == 0) {
			joined := c.joinTerms(terms[p.i], terms[p.j])
			c.List(m)[p.i], c.List(m)[p.j] = once(joined), ir.Operand{}
		}
	}
	return c.Combine(ir.Sum, m)
}

func (c *Context) findPairs(terms []ir.Operand) (pairs []termPair) {
	seen := make([]groupTerm, len(terms))
	var room [1]ir.Operand
	for j, term := range terms {
		next := groupTerm{ready: c.Ready(term.Ref)}
		if term.Times() == 1 {
			for _, factor := range c.factorsOf(term.Ref, &room) {
				next.factors |= 1 << (factor.Ref.NegIf(factor.Count < 0) % 63)
			}
		}
		for i, tried := j-1, 0; i >= 0 && tried < maxPartners; i-- {
			earlier := seen[i]
			if earlier.factors&next.factors == 0 || max(earlier.ready-next.ready, next.ready-earlier.ready) > maxGap || !c.Afford(1) {
				continue
			}
			tried++
			apart := cost.WeightOf(earlier.ready).Plus(cost.WeightOf(next.ready))
			ready, common := c.priceJoin(terms[i].Ref, term.Ref)
			if together := cost.WeightOf(ready); common > 0 && together <= apart {
				pairs = append(pairs, termPair{int32(i), int32(j), apart.Log() - together.Log(), common})
			}
		}
		seen[j] = next
	}
	return pairs
}

// commonFactors appends those of two terms to dst.
func (c *Context) commonFactors(dst []ir.Operand, a, b ir.Ref) []ir.Operand {
	var room [1]ir.Operand
	dst = append(dst, c.factorsOf(a, &room)...)
	return intersect(dst, c.factorsOf(b, &room))
}

// pushRest pushes a term's factors, less the common ones.
func (c *Context) pushRest(term ir.Ref, common []ir.Operand) {
	var room [1]ir.Operand
	c.pushWithout(c.factorsOf(term, &room), common...)
}

// priceJoin returns when joinTerms would be ready, and how many factors it would take out.
func (c *Context) priceJoin(a, b ir.Ref) (ready, factors int32) {
	var room [maxFactors]ir.Operand
	common := c.commonFactors(room[:0], a, b)
	for _, factor := range common {
		factors += factor.Times()
	}
	if factors == 0 {
		return 0, 0
	}
	var inner cost.Tally
	for _, term := range [...]ir.Ref{a, b} {
		m := c.Begin()
		c.pushRest(term, common)
		rest := c.Pop(m)
		switch {
		case len(rest) == 0:
			inner = inner.Join(c.Literal(ir.Sum))
		case len(rest) > 1 || rest[0].Count != 1:
			weight, _ := c.Close(ir.Product, c.TallyOf(ir.Product, rest))
			inner = inner.Join(c.Result(ir.Sum, weight.Round(), 0))
		case c.Op(rest[0].Ref) == ir.Sum:
			inner = inner.Join(c.TallyOf(ir.Sum, c.Args(rest[0].Ref)))
		default:
			inner = inner.Join(c.TallyOf(ir.Sum, rest))
		}
	}
	weight, _ := c.Close(ir.Sum, inner)
	weight, _ = c.Close(ir.Product, c.TallyOf(ir.Product, common).Join(c.Result(ir.Product, weight.Round(), 0)))
	return weight.Round(), factors
}

// joinTerms returns two terms as what they have in common times the sum of the rest.
func (c *Context) joinTerms(a, b ir.Operand) ir.Ref {
	var room [maxFactors]ir.Operand
	common := c.commonFactors(room[:0], a.Ref, b.Ref)
	rests := c.Begin()
	for _, term := range [...]ir.Operand{a, b} {
		m := c.Begin()
		c.pushRest(term.Ref, common)
		c.Splice(ir.Sum, c.Combine(ir.Product, m), term.Count)
	}
	inner := c.Combine(ir.Sum, rests)
	m := c.Begin()
	c.PushAll(common)
	c.Splice(ir.Product, inner, 1)
	return c.Combine(ir.Product, m)
}
