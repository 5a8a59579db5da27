package rewrite

import (
	"math"
	"slices"

	"github.com/calcc-dev/calcc/planner/internal/ir"
)

// Shorten regroups long chains, after Brent (1974). Along a chain each step maps the
// running value x to (ax+b)/(cx+d), and such maps compose as 2×2 matrices do, in any
// grouping. So the steps can be composed while x is still on its way, which turns
// Horner's rule into Estrin's, and equal steps into repeated squaring:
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
	Allowance int
	// Block, unless it is 0, is about the most steps that are composed together. Fewer round less.
	Block int
	// NearOne keeps a-1 in place of a, at twice the rounds. Squaring doubles the error
	// of a, but not that of a-1, so a long loan keeps its last digits.
	NearOne bool
}

const (
	// minChain is the fewest steps that are worth regrouping.
	minChain = 4
	// budgetTries is how often the part of each chain is cut to fit the budget, and
	// budgetMargin how far below the budget each try aims, since cost is not quite linear.
	budgetTries, budgetMargin = 3, 0.95
)

func (c *Context) shorten(root ir.Ref, how Regrouping) ir.Ref {
	if c.Ready(root) <= minChain || how.NearOne && c.At(root).Unknown { // a-1+1 would lose a small a
		return root
	}
	before, budget := c.Estimate(root), how.Allowance*c.Written.Tasks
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
	values []float64        // by node; see approximate
}

func (s *shortener) run(root ir.Ref) ir.Ref {
	order := s.begin(root)
	s.chains.Reset(&s.Graph)
	s.findSlack(&s.slack)
	s.findLinks(order)
	for _, r := range order {
		s.Span = s.At(r).Span
		link, linked := s.link(r)
		if !linked {
			s.images.Set(r, s.rebuild(r))
			if s.next.Get(r) != ir.Zero {
				s.startChain(r, root)
			}
			continue
		}
		ch := s.chains.Get(link.Ref)
		*s.chains.At(r) = ch
		if ch.plain > 0 {
			ch.plain--
			s.images.Set(r, s.rebuild(r))
			s.restart(ch, s.images.Of(r))
			continue
		}
		s.extend(ch, s.stepOf(r, link))
		switch {
		case s.next.Get(r) == ir.Zero:
			s.images.Set(r, s.finish(ch))
		case s.Walk.Uses(r) > 1:
			s.images.Set(r, s.prefix(ch, len(ch.blocks)-1))
		}
	}
	if next := s.images.Of(root); next != root {
		return s.flatten(next, false)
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
		if s.Op(r).IsAlgebra() && link.Times() == 1 && !s.IsLiteral(link.Ref) && length.Get(r) >= length.Get(link.Ref) {
			*s.next.At(link.Ref), *length.At(link.Ref) = r, length.Get(r)+1
		}
	}
}

// link returns the operand through which r continues a chain.
func (s *shortener) link(r ir.Ref) (link ir.Operand, ok bool) {
	link = s.latest(r)
	return link, s.next.Get(link.Ref) == r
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
	ch := &chain{plain: steps - regrouped}
	s.restart(ch, s.images.Of(first))
	*s.chains.At(first) = ch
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
		return matrix{b: others, c: ir.One}
	}
}

// chain holds the steps so far as a few blocks, each of a lower rank than the one
// before, like the bits of a binary counter. The first is the running value itself.
// Where other nodes use the steps' values, this is Brent and Kung's parallel prefix.
type chain struct {
	plain  int // steps still to be left as they are
	blocks []block
}

// block is some steps composed.
type block struct {
	matrix
	rank  int32  // about half the round in which it is ready, since composing takes two
	steps int    // how many
	after matrix // the running value after it, as a constant map; the zero matrix until asked for
}

// valueRank is above any block's, so that the running value meets the steps only once
// they are composed. It may well be late, and equal steps stay in equal blocks.
const valueRank = math.MaxInt32 - 1

func (s *shortener) restart(ch *chain, x ir.Ref) {
	constant := matrix{b: x, d: ir.One}
	ch.blocks = append(ch.blocks[:0], block{matrix: constant, rank: valueRank, after: constant})
}

func (s *shortener) extend(ch *chain, step matrix) {
	next := block{matrix: step, rank: max(s.Ready(step.a), s.Ready(step.b)) / 2, steps: 1}
	for len(ch.blocks) > 1 && ch.blocks[len(ch.blocks)-2].rank <= next.rank {
		s.join(ch)
		s.carry(ch)
	}
	ch.blocks = append(ch.blocks, next)
	s.carry(ch)
	if last := len(ch.blocks) - 1; s.Block > 0 && ch.blocks[last].steps >= s.Block {
		s.restart(ch, s.prefix(ch, last))
	}
}

// carry joins blocks until the last is of a lower rank than the one before.
func (s *shortener) carry(ch *chain) {
	for n := len(ch.blocks); n > 1 && ch.blocks[n-2].rank <= ch.blocks[n-1].rank; n-- {
		s.join(ch)
	}
}

// join composes the last two blocks.
func (s *shortener) join(ch *chain) {
	n := len(ch.blocks)
	first, second := &ch.blocks[n-2], ch.blocks[n-1]
	*first = block{matrix: s.compose(second.matrix, first.matrix), rank: max(first.rank, second.rank) + 1, steps: first.steps + second.steps}
	if ch.blocks = ch.blocks[:n-1]; n == 2 {
		first.after = first.matrix
	}
}

// prefix returns the running value after block i.
func (s *shortener) prefix(ch *chain, i int) ir.Ref {
	from := i
	for ch.blocks[from].after == (matrix{}) {
		from--
	}
	for ; from < i; from++ {
		ch.blocks[from+1].after = s.compose(ch.blocks[from+1].matrix, ch.blocks[from].after)
	}
	return s.quotient(ch.blocks[i].after.b, ch.blocks[i].after.d)
}

// finish returns the chain's last value.
func (s *shortener) finish(ch *chain) ir.Ref {
	for len(ch.blocks) > 1 {
		s.join(ch)
	}
	return s.prefix(ch, 0)
}
