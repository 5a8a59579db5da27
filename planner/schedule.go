package planner

import (
	"cmp"
	"math"
	"slices"

	"github.com/calcc-dev/calcc/ast"
)

// style selects among schedules of the same sums and products.
type style struct {
	// fewTasks takes the shortest route to a power even if it is deeper.
	fewTasks bool
	// inOrder joins neighbours as the source has them, which rounds differently.
	inOrder bool
}

// scheduler turns sums and products into tasks. Literals go into lists, and the
// two operands that are ready first are joined first, which gives each sum or
// product the fewest rounds that its operands allow.
//
//	a + b + x + c + y  =>  (addList(a, b, c) + x) + y
type scheduler struct {
	*graph
	style
	ready, joined []operand // two queues, each in order of depth
	above, below  []operand // lists being filled
}

func (s *scheduler) schedule(root ref, how style) ref {
	s.style = how
	order := s.live(root)
	for _, n := range order {
		s.span = s.nodes[n].span
		var image ref
		switch args := s.args(&s.nodes[n]); s.nodes[n].op {
		case terms:
			// The source's first term is seldom negative, so this restores its signs.
			flip := args[0].count < 0
			image = s.sum(args, flip).negIf(flip)
		case factors:
			image = s.product(args)
		default:
			image = s.withOperands(&s.nodes[n], func(_ int, arg ref) ref { return s.settle(s.imageOf(arg)) })
		}
		s.setImage(n, image)
	}
	return s.answer(s.settle(s.imageOf(root)))
}

func (s *scheduler) sum(args []operand, flip bool) ref {
	s.ready, s.above = s.ready[:0], s.above[:0]
	for _, arg := range args {
		term := operand{s.imageOf(arg.ref).negIf(arg.count < 0 != flip), 1}
		count := abs(arg.count)
		if count > shortList && !s.spend(int(count)) { // bindings can repeat far more terms than the source has
			term.ref, count = s.binary(ast.Multiply, s.literal(float64(count)), term.ref), 1
		}
		queue := &s.ready
		if s.sumLists && s.isLiteral(term.ref) {
			queue = &s.above
		}
		for range count {
			*queue = append(*queue, term)
		}
	}
	switch {
	case s.sumLists && s.target.ListReferences && len(s.ready) > 0 && len(s.ready)+len(s.above) > 2:
		return s.wideSum()
	case len(s.above) > 2:
		s.ready = append(s.ready, operand{s.list(ast.Add, s.above), 1})
	default:
		s.ready = append(s.ready, s.above...)
	}
	return s.balance(terms).ref
}

// wideSum takes all the terms in one list if their signs allow it, or else in two.
func (s *scheduler) wideSum() ref {
	literals, minuses := len(s.above), 0
	for _, term := range s.ready {
		if term.ref.negative() {
			minuses++
		}
	}
	flip := 2*minuses > len(s.ready) && minuses != len(s.ready)-1 || len(s.ready) == 1 && minuses == 1
	for i := range s.above {
		s.above[i].ref = s.above[i].ref.negIf(flip)
	}
	s.below = s.below[:0]
	for _, term := range s.ready {
		if r := term.ref.negIf(flip); r.negative() {
			s.below = append(s.below, operand{r.abs(), 1})
		} else {
			s.above = append(s.above, operand{r, 1})
		}
	}
	if len(s.below) > 0 && len(s.above) == literals+1 && s.has(ast.SubtractList) {
		s.ready = append(s.ready[:0], s.above[literals])
		for _, term := range s.below {
			s.ready = append(s.ready, operand{term.ref, -1})
		}
		for _, term := range s.above[:literals] {
			s.ready = append(s.ready, operand{term.ref.neg(), -1})
		}
		return s.task(ast.SubtractList, s.ready).negIf(flip)
	}
	s.below = slices.DeleteFunc(s.below, func(term operand) bool {
		negated, ok := s.sinkSign(term.ref, false, signSearchDepth)
		if ok {
			s.above = append(s.above, operand{negated, 1})
		}
		return ok
	})
	total := s.list(ast.Add, s.above)
	if len(s.below) > 0 {
		total = s.binary(ast.Subtract, total, s.list(ast.Add, s.below))
	}
	return total.negIf(flip)
}

// listRange is how far from 1 the product of a list may stray, so that
// gathering the factors apart from the divisors does not overflow.
const listRange = 1e100

func (s *scheduler) product(args []operand) ref {
	s.ready, s.above, s.below = s.ready[:0], s.above[:0], s.below[:0]
	negative := false
	sizeAbove, sizeBelow := 1.0, 1.0
	for _, arg := range args {
		factor, count := s.imageOf(arg.ref), abs(arg.count)
		negative = negative != (factor.negative() && count&1 == 1)
		factor = factor.abs()
		listed := s.productLists && (s.target.ListReferences || s.isLiteral(factor)) && !s.inOrder
		if !listed || count > 1 && (count > maxRepeats || count > shortList && !s.isLiteral(factor) || !s.spend(int(count))) {
			s.power(factor, arg.count)
			continue
		}
		list, size := &s.above, &sizeAbove
		if arg.count < 0 {
			list, size = &s.below, &sizeBelow
		}
		for range count {
			*list = append(*list, operand{factor, 1})
			*size *= math.Abs(s.value(factor))
		}
		if len(s.above) > 0 && len(s.below) > 0 && (strays(sizeAbove) || strays(sizeBelow)) {
			s.enqueue(s.binary(ast.Divide, s.list(ast.Multiply, s.above), s.list(ast.Multiply, s.below)), 1)
			s.above, s.below, sizeAbove, sizeBelow = s.above[:0], s.below[:0], 1, 1
		}
	}
	if len(s.above) > 0 {
		s.enqueue(s.list(ast.Multiply, s.above), 1)
	}
	if len(s.below) > 0 {
		s.enqueue(s.list(ast.Multiply, s.below), -1)
	}
	if !slices.ContainsFunc(s.ready, func(factor operand) bool { return factor.count > 0 }) {
		s.enqueue(one, 1)
	}
	return s.balance(factors).ref.negIf(negative)
}

func strays(size float64) bool { return size > listRange || size < 1/listRange }

func (s *scheduler) enqueue(r ref, count int32) { s.ready = append(s.ready, operand{r, count}) }

// balance joins the ready operands, always the two that are ready first.
func (s *scheduler) balance(kind ast.Op) operand {
	ready, joined := s.ready, s.joined[:0]
	if len(ready) == 2 {
		return s.joinTwo(kind, ready[0], ready[1])
	}
	if kind == factors && !s.inOrder {
		// Multiplying before dividing keeps whole numbers exact.
		slices.SortStableFunc(ready, func(a, b operand) int { return cmp.Compare(b.count, a.count) })
	}
	s.sortByDepth(ready)
	next := 0
	earliest := func() (first operand) {
		if next == len(joined) || len(ready) > 0 && s.at(ready[0].ref).depth <= s.at(joined[next].ref).depth {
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

// joinTwo emits one task. A sign that it cannot take stays on the result, as
// does the count -1 of a product of two divisors.
func (s *scheduler) joinTwo(kind ast.Op, a, b operand) operand {
	switch {
	case kind == factors && a.count == b.count:
		return operand{s.binary(ast.Multiply, a.ref, b.ref), a.count}
	case kind == factors && a.count > 0:
		return operand{s.binary(ast.Divide, a.ref, b.ref), 1}
	case kind == factors:
		return operand{s.binary(ast.Divide, b.ref, a.ref), 1}
	case a.ref.negative() == b.ref.negative():
		return operand{s.binary(ast.Add, a.ref.abs(), b.ref.abs()).negIf(a.ref.negative()), 1}
	case a.ref.negative():
		a, b = b, a
	}
	if s.has(ast.Subtract) {
		return operand{s.binary(ast.Subtract, a.ref, b.ref.abs()), 1}
	}
	return operand{s.binary(ast.Add, a.ref, s.settle(b.ref)), 1}
}
