package planner

import (
	"cmp"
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
}

// effort bounds the search, and says what it is for.
type effort struct {
	width      int   // options kept for each value
	maxTerms   uint8 // the widest sum that is multiplied out
	roundPrice int32 // how many tasks a round is worth
}

// explore pushes the frontier of r.
func (s *spreader) explore(r ref) {
	here := frontier{len(s.options)}
	n := s.at(r)
	kind, args := n.op, s.args(n)
	if above, below := s.literalsOf(r.id(), 1), s.literalsOf(r.id(), -1); above != unit || below != unit {
		s.consider(here, above, below, 0)
	}
	base := len(s.todo)
	for _, arg := range args {
		if !s.isLiteral(arg.ref) {
			s.todo = append(s.todo, arg)
		}
	}
	// The latest operand comes last, to meet all the others as one.
	computed := s.todo[base:]
	slices.SortStableFunc(computed, func(a, b operand) int { return cmp.Compare(s.at(a.ref).depth, s.at(b.ref).depth) })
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
					s.add(merged, s.options[x], s.options[y])
				} else {
					s.multiply(merged, s.options[x], s.options[y])
				}
			}
		}
		s.narrow(merged, here.base)
	}
	s.todo = s.todo[:base]
}

// literalsOf sketches the literals on one side of node n, or returns unit for none.
func (s *spreader) literalsOf(n id, side int32) formRef {
	kind := s.nodes[n].op
	var total shape
	var last operand
	count := int32(0)
	for _, arg := range s.args(&s.nodes[n]) {
		if s.isLiteral(arg.ref) && sideOf(kind, arg) == side {
			last = operand{arg.ref, arg.count * side}
			total = s.join(total, s.shapeOfOperand(kind, last))
			count += abs(arg.count)
		}
	}
	switch count {
	case 0:
		return unit
	case 1:
		return s.leaf(last.ref.negIf(last.count < 0))
	}
	r, f := s.draw(literals, kind, total, formRef(n), formRef(side))
	f.simple = count <= maxRegion
	return r
}

// exploreOperand pushes the frontier of an operand, negated or inverted as its count says.
func (s *spreader) exploreOperand(kind ast.Op, arg operand) {
	here := frontier{len(s.options)}
	switch image := s.imageOf(arg.ref); {
	case abs(arg.count) > 1:
		power := operand{image, abs(arg.count)}
		r, _ := s.draw(raised, factors, s.shapeOfOperand(factors, power), formRef(power.ref), formRef(power.count))
		s.consider(here, r, unit, 0)
	case s.at(arg.ref).absorbed:
		s.explore(arg.ref)
	default:
		s.consider(here, s.leaf(image), unit, 0)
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
		s.consider(inverted, s.options[i].den, s.options[i].num, s.options[i].paid)
	}
	s.narrow(inverted, here.base)
}

// add considers x+y as it stands, and over a common denominator.
func (s *spreader) add(into frontier, x, y option) {
	paid := x.paid + y.paid
	s.consider(into, s.plus(x.whole, y.whole), unit, paid)
	if x.den>>1 == unit && y.den>>1 == unit {
		return
	}
	xDen, xPaid := s.reusable(x.den)
	yDen, yPaid := s.reusable(y.den)
	paid += xPaid + yPaid
	den := s.times(xDen, yDen)
	s.consider(into, s.plus(s.times(x.num, yDen), s.times(y.num, xDen)), den, paid)
	if s.spreads(x.num, yDen) || s.spreads(y.num, xDen) {
		s.consider(into, s.plus(s.distribute(x.num, yDen, 1), s.distribute(y.num, xDen, 1)), den, paid)
	}
}

// multiply considers x*y as it stands, and with each sum in it multiplied out.
func (s *spreader) multiply(into frontier, x, y option) {
	var nums, dens [3]scaled
	for _, num := range s.products(nums[:0], x.num, y.num) {
		for _, den := range s.products(dens[:0], x.den, y.den) {
			paid := x.paid + y.paid + num.paid + den.paid
			s.consider(into, num.form, den.form, paid)
			if s.spreads(num.form, den.form) {
				divisor, once := s.reusable(den.form)
				s.consider(into, s.distribute(num.form, divisor, -1), unit, paid+once)
			}
		}
	}
}

// scaled is a form with the tasks of the values that it reuses.
type scaled struct {
	form formRef
	paid int32
}

func (s *spreader) products(ways []scaled, a, b formRef) []scaled {
	ways = append(ways, scaled{s.times(a, b), 0})
	for _, pair := range [...][2]formRef{{a, b}, {b, a}} {
		if s.spreads(pair[0], pair[1]) {
			factor, once := s.reusable(pair[1])
			ways = append(ways, scaled{s.distribute(pair[0], factor, 1), once})
		}
	}
	return ways
}

// spreads reports whether factor could be taken into the terms of sum. It is
// pointless unless the sum is the later of the two.
func (s *spreader) spreads(sum, factor formRef) bool {
	f := s.form(sum)
	return f.width > 1 && f.width <= s.maxTerms && factor>>1 != unit && s.form(factor).load < f.load
}

// distribute multiplies or divides the terms of sum by factor. Literals go into
// every term; anything else costs a task for each, so it goes into the latest
// term and into the rest as one.
func (s *spreader) distribute(sum, factor formRef, side int32) formRef {
	switch {
	case s.form(sum).width == 1 || factor>>1 == unit:
		return s.scale(sum, factor, side)
	case s.form(factor).simple && s.productLists:
		a, b := s.parts(sum)
		return s.plus(s.distribute(a, factor, side), s.distribute(b, factor, side))
	}
	rest, latest := s.byLoad(sum)
	for s.form(latest).width > 1 {
		var lighter formRef
		lighter, latest = s.byLoad(latest)
		rest = s.plus(rest, lighter)
	}
	return s.plus(s.scale(rest, factor, side), s.scale(latest, factor, side))
}

func (s *spreader) scale(f, factor formRef, side int32) formRef {
	if side < 0 {
		return s.over(f, factor)
	}
	return s.times(f, factor)
}

func (s *spreader) byLoad(sum formRef) (lighter, heavier formRef) {
	a, b := s.parts(sum)
	if s.form(a).load > s.form(b).load {
		return b, a
	}
	return a, b
}
