package planner

import (
	"slices"

	"github.com/calcc-dev/calcc/ast"
)

// spreader multiplies out brackets and finds common denominators where that
// saves rounds or tasks. Literals ride along in lists, so it is often free.
//
//	(a*b + c) * d / e + f  =>  (a*b*d + c*d + f*e) / e
//
// It works up from the leaves and keeps, for each value, a few options that
// trade tasks for rounds, so that the choice is made where the budget is known.
type spreader struct {
	sketchpad
	effort
	options []option // a stack of frontiers
	spare   int32    // tasks that the present region may add

	before, after ref // the last run's version and its result
}

// effort bounds the search, and says what it is for.
type effort struct {
	region     int32 // about how many operands are looked at together, which bounds the lists that are made
	width      int   // options kept for each value
	maxTerms   uint8 // the widest sum that is multiplied out
	roundPrice int32 // how many tasks a round is worth
	thorough   bool  // also try the moves that pay only when tasks are plentiful
}

func (c *compilation) effort() effort {
	switch {
	case c.thorough:
		return effort{region: 4 * usualRegion, width: 8, maxTerms: 128, roundPrice: 30, thorough: true}
	case c.mode == MinimizeTasks:
		return effort{region: usualRegion, width: 4, maxTerms: 16}
	default:
		return effort{region: usualRegion, width: 4, maxTerms: 16, roundPrice: 6}
	}
}

// explore pushes the frontier of r.
func (s *spreader) explore(r ref) {
	here := frontier{len(s.options)}
	n := s.at(r)
	kind, args := n.op, s.args(n)
	base, first := len(s.todo), len(s.stack)
	divisors := 0
	for _, arg := range args {
		switch {
		case !s.isLiteral(arg.ref):
			s.todo = append(s.todo, arg)
		case sideOf(kind, arg) > 0:
			s.stack = append(s.stack, arg)
		default:
			divisors++
		}
	}
	if len(s.stack) > first || divisors > 0 {
		above := s.sketchLiterals(r.id(), 1, s.pop(first))
		for i := 0; len(s.stack) < first+divisors; i++ {
			if s.isLiteral(args[i].ref) && args[i].count < 0 {
				s.push(args[i].ref, -args[i].count)
			}
		}
		s.consider(here, above, s.sketchLiterals(r.id(), -1, s.pop(first)))
	}
	// The latest operand comes last, to meet all the others as one.
	computed := s.todo[base:]
	s.sortByDepth(computed)
	for _, arg := range computed {
		next := frontier{len(s.options)}
		s.exploreOperand(kind, arg)
		if next == here {
			continue
		}
		merged := frontier{len(s.options)}
		for x := here.base; x < next.base; x++ {
			for y := next.base; y < merged.base; y++ {
				if kind == terms {
					s.add(merged, &s.options[x], &s.options[y])
				} else {
					s.multiply(merged, &s.options[x], &s.options[y])
				}
			}
		}
		if kind == terms && s.thorough {
			var room [32]option
			for _, o := range append(room[:0], s.options[merged.base:]...) {
				s.lift(merged, o)
			}
		}
		s.narrow(merged, here.base)
	}
	s.todo = s.todo[:base]
}

// sketchLiterals sketches the literals on one side of node n.
func (s *spreader) sketchLiterals(n id, side int32, list []operand) formRef {
	switch {
	case len(list) == 0:
		return unit
	case len(list) == 1 && abs(list[0].count) == 1:
		return s.leaf(list[0].ref.negIf(list[0].count < 0))
	}
	kind, count := s.nodes[n].op, 0
	for _, arg := range list {
		count += int(abs(arg.count))
	}
	m := notTerms
	if kind == terms {
		m = notFactors
	}
	if count > usualRegion {
		m = computed // too long to copy
	}
	return s.draw(literals, kind, s.shapeOf(kind, list), formRef(n), formRef(side), m)
}

// exploreOperand pushes the frontier of an operand, negated or inverted as its count says.
func (s *spreader) exploreOperand(kind ast.Op, arg operand) {
	here := frontier{len(s.options)}
	switch image := s.imageOf(arg.ref); {
	case abs(arg.count) > 1:
		power := operand{image, abs(arg.count)}
		r := s.draw(raised, factors, s.shapeOfOperand(factors, power), formRef(power.ref), formRef(power.count), computed)
		s.consider(here, r, unit)
	case s.at(arg.ref).absorbed:
		s.explore(arg.ref)
	default:
		leaf := s.leaf(image)
		if !leaf.isUnit() {
			s.form(leaf).total = s.at(arg.ref).privateTasks()
		}
		s.consider(here, leaf, unit)
	}
	if arg.count > 0 {
		return
	}
	if kind == terms {
		for i := here.base; i < len(s.options); i++ {
			s.options[i].num ^= 1
			s.options[i].whole ^= 1
		}
		return
	}
	inverted := frontier{len(s.options)}
	for i := here.base; i < inverted.base; i++ {
		s.consider(inverted, s.options[i].den, s.options[i].num)
	}
	s.narrow(inverted, here.base)
}

// add considers x+y as it stands, and over a common denominator.
func (s *spreader) add(into frontier, x, y *option) {
	s.consider(into, s.plus(x.whole, y.whole), unit)
	if x.den.isUnit() && y.den.isUnit() || s.isLongSum(x.den) || s.isLongSum(y.den) {
		return
	}
	den := s.times(x.den, y.den)
	left, right := s.times(x.num, y.den), s.times(y.num, x.den)
	s.consider(into, s.plus(left, right), den)
	if a, b := s.expand(left), s.expand(right); a != left || b != right {
		s.consider(into, s.plus(a, b), den)
	}
}

// multiply considers x*y as it stands, and with its sums multiplied out.
func (s *spreader) multiply(into frontier, x, y *option) {
	nums, dens := [2]formRef{s.times(x.num, y.num)}, [2]formRef{s.times(x.den, y.den)}
	nums[1], dens[1] = s.expand(nums[0]), s.expand(dens[0])
	distinct := slices.Compact(dens[:])
	for _, num := range slices.Compact(nums[:]) {
		for _, den := range distinct {
			s.consider(into, num, den)
		}
		if divided, ok := s.distribute(num, dens[0], -1); ok {
			s.consider(into, divided, unit)
		}
	}
}

// lift considers a sum over the divisor of its latest term.
func (s *spreader) lift(into frontier, o option) {
	if s.form(o.num).width < 2 {
		return
	}
	rest, latest := s.latestTerm(o.num)
	above, divisor, side := s.latestFactor(latest)
	if side > 0 || s.form(divisor).isMonomial() || s.isLongSum(divisor) {
		return
	}
	den, scaled := s.times(o.den, divisor), s.times(rest, divisor)
	s.consider(into, s.plus(scaled, above), den)
	s.consider(into, s.plus(s.expand(scaled), s.expand(above)), den)
}

// isLongSum reports whether f has too many terms to be copied. A list takes any
// number for one task, so no price stops 1+1/(1+1/(1+…)) from growing exponentially.
func (s *spreader) isLongSum(f formRef) bool { return s.countTerms(f) > usualRegion }

func (s *spreader) countTerms(r formRef) int {
	if f := s.form(r); f.kind == terms && f.how == joined {
		return s.countTerms(f.a) + s.countTerms(f.b)
	}
	return 1
}
