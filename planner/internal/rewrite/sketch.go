package rewrite

import (
	"math"
	"slices"

	"github.com/calcc-dev/calcc/planner/internal/cost"
	"github.com/calcc-dev/calcc/planner/internal/ir"
)

// sketch is an expression that is not in the graph yet: a binary tree that knows what
// it would cost once flattened. Making one takes constant time, so Spread can try
// many and build the few that it keeps.
type sketch struct {
	tally  cost.Tally  // as a sum or product of its own kind
	weight cost.Weight // of that whole tally
	tasks  int32
	ready  int32
	a, b   sketchRef
	built  ir.Ref // its node in the graph, or unbuilt
	kind   ir.Op  // Sum, Product, Const for any literal, or Task for a value that is used whole
	how    construction
	terms  uint8 // how many it would spread over
	flags  sketchFlags
}

// sketchRef is a position in sketcher.sketches with a sign, like an ir.Ref.
type sketchRef int32

const (
	unit    sketchRef = 0 // the number 1, which costs nothing as a factor
	unbuilt ir.Ref    = -1
)

func (r sketchRef) isUnit() bool { return r>>1 == 0 }

type construction uint8

const (
	existing construction = iota // the node in built
	literals                     // those of node a's operands that are literals, on side b
	raised                       // node a to the power b
	joined                       // a plus b, or a times b
	divided                      // a over b
	copied                       // a again, or a taken whole
)

// sketchFlags says what is in a sketch. Those of a product are the union of its halves'.
type sketchFlags uint8

const (
	// notPlain says that it is neither a literal nor a sum of literals.
	notPlain sketchFlags = 1 << iota
	// notListed says that it cannot join a product's list for nothing.
	notListed
	// hasBracket says that it is a sum to multiply out, or has one as a factor.
	hasBracket
)

type sketcher struct {
	*Context
	// resultFlags are those of a computed value that is used whole.
	resultFlags sketchFlags
	divides     bool // some sketch does
}

func (s *sketcher) clear() {
	s.sketches = append(s.sketches[:0], sketch{weight: 1, built: ir.One, kind: ir.Const, terms: 1})
	s.divides = false
	if s.resultFlags = notPlain; s.Lists(ir.Product) != cost.AnyLists {
		s.resultFlags |= notListed
	}
}

func (s *sketcher) at(r sketchRef) *sketch { return &s.sketches[r>>1] }

func (s *sketcher) is(r sketchRef, flag sketchFlags) bool { return s.at(r).flags&flag != 0 }

func (s *sketcher) draw(how construction, kind ir.Op, t cost.Tally, a, b sketchRef, flags sketchFlags) sketchRef {
	weight, tasks := s.Close(kind, t)
	return s.add(sketch{tally: t, weight: weight, tasks: tasks, ready: weight.Round(), a: a, b: b, built: unbuilt, kind: kind, how: how, terms: 1, flags: flags})
}

// leaf sketches a literal, or a node that is paid for.
func (s *sketcher) leaf(of ir.Ref) sketchRef {
	sign := sketchRef(of & 1)
	if of.Abs() == ir.One {
		return unit | sign
	}
	ready := s.Ready(of)
	k := sketch{weight: cost.WeightOf(ready), ready: ready, built: of.Abs(), kind: ir.Const, terms: 1}
	if !s.IsLiteral(of) {
		k.kind, k.flags = ir.Task, s.resultFlags
	} else if s.Lists(ir.Product) == cost.NoLists {
		k.flags = notListed
	}
	return s.add(k) | sign
}

// twice returns two uses of a factor, which between them pay for it once.
func (s *sketcher) twice(r sketchRef) (first, second sketchRef) {
	k := *s.at(r)
	if k.tasks == 0 {
		return r, r
	}
	first, k.a, k.how = r, r&^1, copied
	if k.kind == ir.Product && k.flags&notListed == 0 {
		k.tally, k.flags = k.tally.Again(), k.flags&^hasBracket
		k.weight, k.tasks = s.Close(ir.Product, k.tally)
	} else {
		k.kind, k.weight, k.terms, k.flags = ir.Task, cost.WeightOf(k.ready), 1, s.resultFlags
		first = s.add(k) | r&1
		k.tasks = 0
	}
	return first, s.add(k) | r&1
}

func (s *sketcher) add(k sketch) sketchRef {
	if len(s.sketches) == cap(s.sketches) { // append would grow it by only a quarter
		s.sketches = slices.Grow(s.sketches, len(s.sketches))
	}
	s.sketches = append(s.sketches, k)
	return sketchRef(len(s.sketches)-1) << 1
}

// as returns the tally of k as a part of a sum or product.
func (s *sketcher) as(kind ir.Op, k *sketch) cost.Tally {
	switch k.kind {
	case kind:
		return k.tally
	case ir.Const:
		return s.Literal(kind)
	default:
		return s.Result(kind, k.ready, k.tasks)
	}
}

func (s *sketcher) plus(a, b sketchRef) sketchRef {
	x, y := s.at(a), s.at(b)
	flags, terms := s.resultFlags|hasBracket, min(int(x.terms)+int(y.terms), math.MaxUint8)
	if (x.flags|y.flags)&notPlain == 0 {
		flags = s.resultFlags &^ notPlain
	}
	r := s.draw(joined, ir.Sum, s.as(ir.Sum, x).Join(s.as(ir.Sum, y)), a, b, flags)
	s.at(r).terms = uint8(terms)
	return r
}

func (s *sketcher) times(a, b sketchRef) sketchRef {
	if a.isUnit() || b.isUnit() {
		return a ^ b
	}
	x, y := s.at(a), s.at(b)
	t := s.as(ir.Product, x).Join(s.as(ir.Product, y))
	return s.draw(joined, ir.Product, t, a&^1, b&^1, x.flags|y.flags|notPlain) | (a^b)&1
}

func (s *sketcher) over(a, b sketchRef) sketchRef {
	if b.isUnit() {
		return a ^ b
	}
	x, y := s.at(a), s.at(b)
	t := s.as(ir.Product, y).Inverse()
	s.divides = true
	if !a.isUnit() {
		t = s.as(ir.Product, x).Join(t)
	}
	return s.draw(divided, ir.Product, t, a&^1, b&^1, x.flags|y.flags|notPlain|notListed) | (a^b)&1
}

// scale multiplies r by factor for side 1, and divides it for side -1.
func (s *sketcher) scale(r, factor sketchRef, side int32) sketchRef {
	if side < 0 {
		return s.over(r, factor)
	}
	return s.times(r, factor)
}

// side returns the side of a product's second half.
func (k *sketch) side() int32 {
	if k.how == divided {
		return -1
	}
	return 1
}

func (s *sketcher) isSum(r sketchRef) bool { return s.at(r).kind == ir.Sum && s.at(r).how == joined }

// halves returns those of a sum, with its sign on each.
func (s *sketcher) halves(sum sketchRef) (a, b sketchRef) {
	k := s.at(sum)
	return k.a ^ sum&1, k.b ^ sum&1
}

// build adds a sketch to the graph.
func (s *sketcher) build(r sketchRef) ir.Ref {
	switch k := s.at(r); {
	case k.built != unbuilt:
	case k.how == copied:
		k.built = s.build(k.a)
	default:
		m := s.Begin()
		s.pushOperands(k, 1)
		k.built = s.Combine(k.kind, m)
	}
	return s.at(r).built.NegIf(r&1 == 1)
}

func (s *sketcher) pushOperands(k *sketch, count int32) {
	switch k.how {
	case literals:
		for _, arg := range s.Args(ir.Ref(k.a)) {
			if s.IsLiteral(arg.Ref) && sideOf(k.kind, arg) == int32(k.b) {
				s.Push(arg.Ref, arg.Count*int32(k.b)*count)
			}
		}
	case raised:
		s.Push(ir.Ref(k.a), int32(k.b)*count)
	case copied:
		s.pushOperands(s.at(k.a), count)
	default:
		s.pushHalf(k.kind, k.a, count)
		s.pushHalf(k.kind, k.b, count*k.side())
	}
}

func (s *sketcher) pushHalf(kind ir.Op, r sketchRef, count int32) {
	switch k := s.at(r); {
	case k.kind == kind && r&1 == 1: // only a term has a sign of its own
		s.pushOperands(k, -count)
	case k.kind == kind:
		s.pushOperands(k, count)
	case k.kind == ir.Task:
		s.Push(s.build(r), count)
	default: // cancelling may leave it of this kind after all
		s.Splice(kind, s.build(r), count)
	}
}

// sideOf returns -1 for a divisor, and 1 for any other operand.
func sideOf(kind ir.Op, arg ir.Operand) int32 {
	if kind == ir.Product {
		return arg.Side()
	}
	return 1
}

// termWeight returns what r adds to the weight of a sum.
func (s *sketcher) termWeight(r sketchRef) cost.Weight {
	if k := s.at(r); k.kind != ir.Sum {
		return cost.WeightOf(k.ready)
	}
	return s.at(r).weight
}
