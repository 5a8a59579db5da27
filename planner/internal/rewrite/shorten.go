package rewrite

import (
	"math"
	"slices"

	"github.com/calcc-dev/calcc/planner/internal/ir"
)

// Shorten regroups long chains, after Brent (1974). Along a chain each step maps the
// running value x to (ax+b)/(cx+d), or is affine in a few running values (see system.go).
// Such maps compose as matrices do, in any grouping. So the steps can be composed while x
// is still on its way, which turns Horner's rule into Estrin's, and equal steps into squaring:
//
//	((a*x + b)*x + c)*x + d  =>  (a*x + b)*(x*x) + (c*x + d)
//
// That costs tasks, so where they would pass the allowance, only the last part of each
// chain is regrouped.
func Shorten(name string, how Regrouping) *Pass {
	return &Pass{Name: name, Run: func(c *Context, root ir.Ref) ir.Ref { return c.shorten(root, how) }}
}

// Regrouping says how far Shorten goes.
type Regrouping struct {
	// Allowance is how many times the tasks of as written it may spend.
	Allowance float64
	// NearOne keeps a-1 in place of a, at twice the rounds, in blocks of up to that many steps.
	// Squaring doubles the error of a, but not that of a-1, so a long loan keeps its last digits.
	NearOne int
}

const (
	// minChain is the fewest steps that are worth regrouping.
	minChain = 4
	// minNearOne is the fewest rounds at which squaring loses enough for NearOne to matter.
	minNearOne = 48
	// budgetTries is how often the part of each chain is cut to fit the budget, and
	// budgetMargin how far below the budget each try aims, since cost is not quite linear.
	budgetTries, budgetMargin = 3, 0.95
)

func (c *Context) shorten(root ir.Ref, how Regrouping) ir.Ref {
	if c.Ready(root) <= minChain || how.NearOne > 0 && (c.Ready(root) < minNearOne || c.At(root).Unknown) { // a-1+1 would lose a small a
		return root
	}
	before, budget := c.Estimate(root), int(how.Allowance*float64(c.Written.Tasks))
	s := &shortener{Context: c, Regrouping: how, part: 1}
	for range budgetTries {
		next := s.run(root)
		after := c.Estimate(next)
		if after.Tasks <= budget {
			return next
		}
		if budget <= before.Tasks {
			break
		}
		s.part *= budgetMargin * float64(budget-before.Tasks) / float64(after.Tasks-before.Tasks)
	}
	return root
}

type shortener struct {
	*Context
	Regrouping
	part   float64          // of each chain that is regrouped
	next   ir.Table[ir.Ref] // the user that continues a node's chain
	length ir.Table[int32]  // of the chain from a node on
	slack  ir.Table[int32]
	chains ir.Table[*chain] // that a node is the latest step of
	steps  ir.Table[*step]  // of a system, that gives a node
	values []float64        // by node; see approximate
}

func (s *shortener) run(root ir.Ref) ir.Ref {
	order := slices.Clone(s.begin(root))
	slices.SortStableFunc(order, func(a, b ir.Ref) int { return int(s.Ready(a) - s.Ready(b)) })
	s.chains.Reset(&s.Graph)
	s.steps.Reset(&s.Graph)
	s.findSlack(&s.slack)
	s.findSystems(order)
	s.findLinks(s.Walk.Order)
	for _, r := range order {
		s.Span = s.At(r).Span
		link := s.latest(r)
		if s.next.Get(link.Ref) == r {
			s.continueChain(r, link)
			continue
		}
		if st := s.steps.Get(r); st == nil {
			s.images.Set(r, s.rebuild(r))
		} else if !st.taken {
			s.take(st)
		}
		if s.next.Get(r) != ir.Zero {
			s.startChain(r, root)
		}
	}
	if next := s.images.Of(root); next != root {
		return s.flatten(next, singleUses)
	}
	return root
}

// findSlack notes for each node of the version how many rounds later it could be,
// and still not be the latest operand on its way to the root.
func (c *Context) findSlack(slack *ir.Table[int32]) {
	order := c.Walk.Order
	slack.Reset(&c.Graph)
	for _, r := range order[:len(order)-1] {
		*slack.At(r) = math.MaxInt32
	}
	for _, r := range slices.Backward(order) {
		latest := slack.Get(r) + c.Ready(c.latest(r).Ref)
		for _, arg := range c.Args(r) {
			*slack.At(arg.Ref) = min(slack.Get(arg.Ref), latest-c.Ready(arg.Ref))
		}
	}
}

// findLinks joins each node to one of the users that it is the latest operand of:
// the one with the longest way still to go.
func (s *shortener) findLinks(order []ir.Ref) {
	length := &s.length
	length.Reset(&s.Graph)
	s.next.Reset(&s.Graph)
	for _, r := range slices.Backward(order) {
		link := s.latest(r)
		if s.Op(r).IsAlgebra() && s.steps.Get(r) == nil && link.Times() == 1 && !s.IsLiteral(link.Ref) && length.Get(r) >= length.Get(link.Ref) {
			*s.next.At(link.Ref), *length.At(link.Ref) = r, length.Get(r)+1
		}
	}
}

func (s *shortener) startChain(first, root ir.Ref) {
	steps, last := 0, first
	for ; s.next.Get(last) != ir.Zero; last = s.next.Get(last) {
		steps++
	}
	regrouped := int(s.part * float64(steps))
	// A chain with slack matters only if it would be late once the others are short.
	if regrouped < minChain || float64(s.slack.Get(last)) > s.part*float64(s.Ready(root)) {
		regrouped = 0
	}
	ch := &chain{plain: steps - regrouped, left: regrouped}
	ch.restart(constant(s.images.Of(first)))
	*s.chains.At(first) = ch
}

func (s *shortener) continueChain(r ir.Ref, link ir.Operand) {
	ch := s.chains.Get(link.Ref)
	if *s.chains.At(r) = ch; ch.plain > 0 {
		ch.plain--
		s.images.Set(r, s.rebuild(r))
		ch.restart(constant(s.images.Of(r)))
		return
	}
	if s.extend(ch, s.stepOf(r, link)); ch.left == 0 || s.Walk.Uses(r) > 1 {
		after := s.prefix(ch)
		s.images.Set(r, s.quotient(after.rows[1][0], after.rows[0][0]))
	}
}

// stepOf returns what node r does to its link.
func (s *shortener) stepOf(r ir.Ref, link ir.Operand) matrix {
	m := s.Begin()
	for _, arg := range s.Args(r) {
		if arg != link {
			s.Push(s.images.Of(arg.Ref), arg.Count)
		}
	}
	switch others := s.Combine(s.Op(r), m); {
	case s.Op(r) == ir.Sum:
		return s.affine(ir.One.NegIf(link.Count < 0), others)
	case link.Count > 0 && s.At(others).Unknown && s.Op(others) == ir.Product:
		// Powers of 1/d can only vanish harmlessly, where those of d could overflow.
		return s.affine(s.Fence(others), ir.Zero)
	case link.Count > 0:
		return s.affine(others, ir.Zero)
	default:
		return matrix{rows: [maxValues + 1]row{unitRow(1), {others}}, size: 2, steps: 1}
	}
}
