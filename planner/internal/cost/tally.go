package cost

import (
	"math/bits"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/planner/internal/ir"
)

// Tally sums up some operands of a sum or a product. Two tallies join in constant
// time, so a pass can price many rewrites and build only the best.
type Tally struct {
	paired Weight // of the operands that are joined two at a time
	latest rounds // of the listed results
	tasks  int32  // in the operands, with one more for each that is paired
	counts counts
}

// rounds holds one for the factors or terms, and one for the divisors.
type rounds struct{ above, below int32 }

// counts has two bits each for literals and results that a list takes, which count
// up to two, and one for paired operands. Its high byte is for divisors.
type counts uint16

const (
	aLiteral counts = 1 << iota
	moreLiterals
	aResult
	moreResults
	aPaired

	above = 0xff
	below = 8 // the shift from one side to the other
)

// listed returns how many operands a side's list takes: 0, 1, or 2 for any more.
func (c counts) listed() int32 { return int32(min(bits.OnesCount8(uint8(c&^aPaired)), 2)) }

func (c counts) join(d counts) counts {
	const ones = (aLiteral | aResult) * (1 | 1<<below)
	return c | d | c&d&ones<<1
}

// Join returns the tally of the operands of both.
func (t Tally) Join(u Tally) Tally {
	return Tally{
		t.paired.Plus(u.paired),
		rounds{max(t.latest.above, u.latest.above), max(t.latest.below, u.latest.below)},
		t.tasks + u.tasks,
		t.counts.join(u.counts),
	}
}

// Inverse turns the factors of a product into divisors, and its divisors into factors.
func (t Tally) Inverse() Tally {
	t.latest.above, t.latest.below = t.latest.below, t.latest.above
	t.counts = t.counts<<below | t.counts>>below
	return t
}

// Literal returns the tally of one literal in a sum or a product.
func (m *Model) Literal(kind ir.Op) Tally {
	if m.Lists(kind) == NoLists {
		return Tally{paired: 1, tasks: 1, counts: aPaired}
	}
	return Tally{counts: aLiteral}
}

// Result returns the tally of one value that takes so many tasks, and is ready in that round.
func (m *Model) Result(kind ir.Op, ready, tasks int32) Tally {
	if m.Lists(kind) == AnyLists {
		return Tally{latest: rounds{above: ready}, tasks: tasks, counts: aResult}
	}
	return Tally{paired: WeightOf(ready), tasks: tasks + 1, counts: aPaired}
}

// Method is a way to bring an operand into its sum or product, as often as its count says.
type Method uint8

// The methods.
const (
	Repeat   Method = iota // x*x*x, in a list if one takes x
	Multiply               // 3*x
	Raise                  // pow(x, 3)
	Square                 // x*(x*x), one square for each bit of the count
)

// Method returns how arg is brought into a sum or product of that many operands.
func (m *Model) Method(kind ir.Op, arg ir.Operand, operands int) Method {
	times, most := arg.Times(), int32(2)
	switch {
	case times <= 2:
		return Repeat
	case m.IsListed(kind, arg.Ref) && m.IsLiteral(arg.Ref):
		most = m.maxListed
	case m.IsListed(kind, arg.Ref):
		most = min(m.maxListed, maxListedResult)
	}
	switch {
	case kind == ir.Product && m.has[ast.Pow] && (times > most || operands == 1):
		return Raise
	case times <= most:
		return Repeat
	case kind == ir.Sum:
		return Multiply
	default:
		return Square
	}
}

// IsListed reports whether the list tool for that kind takes r.
func (m *Model) IsListed(kind ir.Op, r ir.Ref) bool {
	lists := m.Lists(kind)
	return lists == AnyLists || lists == LiteralLists && m.IsLiteral(r)
}

// TallyOf returns the tally of operands whose own tasks are paid for. It passes over
// those that the normal form would drop: a count of 0, and a term that is 0.
func (m *Model) TallyOf(kind ir.Op, args []ir.Operand) (total Tally) {
	lists, divisors := m.Lists(kind), int32(0)
	if kind == ir.Product {
		divisors = below
	}
	for _, arg := range args {
		side := arg.Count >> 31 & divisors
		// The commonest operands are added in place, which is several times faster than Join.
		switch literal := m.IsLiteral(arg.Ref); {
		case arg.Count == 0 || arg.Ref == ir.Zero && kind == ir.Sum:
		case arg.Times() == 1 && literal && lists != NoLists:
			total.counts = total.counts.join(aLiteral << side)
		case arg.Times() == 1 && lists != AnyLists:
			total.paired = total.paired.Plus(WeightOf(m.Ready(arg.Ref)))
			total.tasks++
			total.counts |= aPaired << side
		case side == below:
			total = total.Join(m.repeated(kind, arg, len(args)).Inverse())
		default:
			total = total.Join(m.repeated(kind, arg, len(args)))
		}
	}
	return total
}

// repeated returns the tally of an operand, as often as its count says.
func (m *Model) repeated(kind ir.Op, arg ir.Operand, operands int) Tally {
	ready, once := m.Ready(arg.Ref), m.Literal(kind)
	if !m.IsLiteral(arg.Ref) {
		once = m.Result(kind, ready, 0)
	}
	if arg.Times() == 1 {
		return once
	}
	switch m.Method(kind, arg, operands) {
	case Repeat:
		return once.Join(once) // a list counts no further
	case Multiply, Raise:
		return m.Result(kind, ready+1, 1)
	}
	times := uint32(arg.Times())
	squarings := int32(bits.Len32(times)) - 1
	total := m.Result(kind, ready+squarings, squarings)
	for rest := times &^ (1 << squarings); rest != 0; rest &= rest - 1 {
		if rest&1 == 1 {
			total = total.Join(once)
		} else {
			total = total.Join(m.Result(kind, ready+int32(bits.TrailingZeros32(rest)), 0))
		}
	}
	return total
}

// Close returns the weight of a whole sum or product, and the tasks that compute it.
func (m *Model) Close(kind ir.Op, t Tally) (Weight, int32) {
	if m.Lists(kind) == AnyLists {
		return t.closeLists()
	}
	// One literal is ready at once, and any more are one task, ready in round 1. So each
	// counts 1 in both weight and tasks, as does the 1 of 1/x.
	extra := int32(bits.OnesCount16(uint16(t.counts &^ (aPaired | aPaired<<below))))
	if t.counts&above == 0 {
		extra++
	}
	return t.paired.Plus(Weight(extra)), t.tasks + extra - 1
}

func (t Tally) closeLists() (Weight, int32) {
	_, ready, tasks := t.division()
	if t.counts>>below == 0 && ready > t.latest.above {
		return WeightOf(ready - 1).Plus(1), t.tasks + tasks // a list has room for any more
	}
	return WeightOf(ready), t.tasks + tasks
}

// Division says where a product divides, if its list takes results.
type Division uint8

// The places, for a*x/b/y where x and y are results.
const (
	DivideLast  Division = iota // (a*x) / (b*y)
	DivideFirst                 // x * (a / (b*y)), if x is late
	DivideTwice                 // (a*x/b) / y, if y is late and the only such divisor
)

// Division returns the place that gives the product soonest.
func (t Tally) Division() Division {
	place, _, _ := t.division()
	return place
}

func (t Tally) division() (place Division, ready, tasks int32) {
	factors, divisors := (t.counts & above).listed(), (t.counts >> below).listed()
	ready, tasks = t.latest.above+factors/2, factors/2
	if divisors == 0 {
		return DivideLast, ready, tasks
	}
	divisor := t.latest.below + divisors/2
	ready, tasks = max(ready, divisor)+1, tasks+divisors/2+1
	if first := max(t.latest.above, divisor+1) + 1; first < ready {
		return DivideFirst, first, tasks
	}
	if divisors > 1 && t.counts>>below&(aResult|moreResults) == aResult {
		rest := Tally{latest: rounds{above: t.latest.above}, counts: t.counts &^ (aResult << below)}
		if _, restReady, restTasks := rest.division(); max(restReady, t.latest.below)+1 < ready {
			return DivideTwice, max(restReady, t.latest.below) + 1, restTasks + 1
		}
	}
	return DivideLast, ready, tasks
}

// Again returns the tally of a second use of operands that a list takes, whose tasks are paid for.
func (t Tally) Again() Tally {
	t.tasks = 0
	return t
}
