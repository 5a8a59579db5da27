// Package schedule turns a version's sums and products into a target's tasks.
//
// Which operands go into lists, and how powers are raised, is the cost model's
// decision. The rest are joined in pairs, always the two that are ready first, which
// gives each sum or product the fewest rounds that its operands allow:
//
//	a + b + x + c + y  =>  (addList(a, b, c) + x) + y
package schedule

import (
	"math/rand/v2"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/planner/internal/ir"
)

// Order picks among schedules that round differently. Any past the two named here
// is a shuffle of the operands that costs the same as Usual, and repeats.
type Order uint8

const (
	// Usual keeps the source's order among operands that are ready together, but
	// multiplies before it divides, which keeps whole numbers exact.
	Usual Order = iota
	// Source joins a product's neighbours as the source has them, even if that costs more.
	Source
)

// Scheduler schedules the versions of one graph. Its zero value needs only a Builder.
type Scheduler struct {
	Builder
	order  Order
	random rand.PCG
	images ir.Images
	wanted ir.Table[int8] // the sign with which a task or an answer takes a node, if one does
	shared ir.Table[bool] // tasks that have several users, so that changing one means copying it

	args          []ir.Operand // the images of one node's operands
	ready, joined []ir.Operand // two queues, each in order of rounds
	above, below  []ir.Operand // lists being filled
}

// Schedule returns the root of a plan for the version that w has visited.
func (s *Scheduler) Schedule(w *ir.Walk, order Order) (root ir.Ref) {
	s.order = order
	s.random.Seed(uint64(order), 0)
	s.images.Reset(&s.Graph)
	s.shared.Reset(&s.Graph)
	s.wanted.Reset(&s.Graph)
	for _, r := range w.Order {
		if s.Op(r) <= ir.Answers {
			for _, arg := range s.Args(r) {
				*s.wanted.At(arg.Ref) = 1 - 2*int8(arg.Ref&1)
			}
		}
	}
	for _, r := range w.Order {
		s.Span = s.At(r).Span
		root = s.node(r)
		s.images.Set(r, root)
		if w.Uses(r) > 1 {
			*s.shared.At(root) = true
		}
	}
	return root
}

func (s *Scheduler) node(r ir.Ref) ir.Ref {
	switch s.Op(r) {
	case ir.Sum:
		// A sum is computed with the sign that a tool wants of it. Otherwise its first
		// term is made positive, as the source's nearly always is.
		first := s.Args(r)[0]
		flip := first.Count < 0 != (s.images.Of(first.Ref).Negative() && !s.IsLiteral(first.Ref))
		if sign := s.wanted.Get(r); sign != 0 {
			flip = sign < 0
		}
		return s.sum(s.operands(r), flip).NegIf(flip)
	case ir.Product:
		return s.product(s.operands(r))
	case ir.Fence:
		return s.images.Of(s.Args(r)[0].Ref)
	}
	m := s.Begin()
	for _, arg := range s.Args(r) {
		image := s.settle(s.images.Of(arg.Ref))
		if s.Op(r) == ir.Answers {
			image = s.Answer(image)
		}
		s.Push(image, 1)
	}
	return s.With(r, m)
}

// operands returns the images of r's operands, until the next call.
func (s *Scheduler) operands(r ir.Ref) []ir.Operand {
	args := s.args[:0]
	for _, arg := range s.Args(r) {
		args = append(args, ir.Operand{Ref: s.images.Of(arg.Ref), Count: arg.Count})
	}
	for i := len(args) - 1; i > 0 && s.order > Source; i-- {
		j := s.random.Uint64() % uint64(i+1)
		args[i], args[j] = args[j], args[i]
	}
	s.args = args
	return args
}

// balance joins the ready operands, always the two that are ready first.
func (s *Scheduler) balance(kind ir.Op) ir.Operand {
	ready, joined := s.ready, s.joined[:0]
	if len(ready) == 2 {
		return s.joinTwo(kind, ready[0], ready[1])
	}
	s.SortByReady(ready)
	next := 0
	earliest := func() (first ir.Operand) {
		if next == len(joined) || len(ready) > 0 && s.Ready(ready[0].Ref) <= s.Ready(joined[next].Ref) {
			first, ready = ready[0], ready[1:]
			return first
		}
		next++
		return joined[next-1]
	}
	for range len(ready) - 1 {
		a := earliest()
		b := earliest()
		joined = append(joined, s.joinTwo(kind, a, b))
	}
	s.joined = joined
	return earliest()
}

// joinTwo makes one task. A sign that it cannot take stays on the result, as does
// the count -1 of a product of two divisors.
func (s *Scheduler) joinTwo(kind ir.Op, a, b ir.Operand) ir.Operand {
	switch {
	case kind == ir.Product && a.Count == b.Count:
		return ir.Operand{Ref: s.Binary(ast.Multiply, a.Ref, b.Ref), Count: a.Count}
	case kind == ir.Product && a.Count > 0:
		return once(s.Binary(ast.Divide, a.Ref, b.Ref))
	case kind == ir.Product:
		return once(s.Binary(ast.Divide, b.Ref, a.Ref))
	case a.Ref.Negative() == b.Ref.Negative():
		return once(s.Binary(ast.Add, a.Ref.Abs(), b.Ref.Abs()).NegIf(a.Ref.Negative()))
	case a.Ref.Negative():
		a, b = b, a
	}
	if s.Has(ast.Subtract) {
		return once(s.Binary(ast.Subtract, a.Ref, b.Ref.Abs()))
	}
	return once(s.Binary(ast.Add, a.Ref, s.settle(b.Ref)))
}
