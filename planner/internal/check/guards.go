package check

import (
	"math"
	"math/bits"
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/planner/internal/cost"
	"github.com/calcc-dev/calcc/planner/internal/ir"
)

// guards works out what may be rearranged in a program with unknowns.
//
// Take each fenced or frozen node as a symbol, and multiply the rest out into terms.
// Passes add no term that another must cancel, so a plan's rounding error is a few
// last digits of the sum of those terms' sizes. The fences are placed so that the
// running error bound of as written is at least as large.
type guards struct {
	*cost.Model
	of    ir.Table[ir.Guard]
	facts ir.Table[facts]
}

type facts struct {
	// condition is, for a known task, how many times it magnifies its literals' relative errors.
	condition float64
	// bracket is the one sum, itself or among its factors, that may be multiplied out.
	bracket ir.Ref
	// divides says that it is a product with an unknown divisor.
	divides bool
	// exact says that for some inputs it has no rounding error at all.
	exact bool
	// fractional says that the arithmetic that gives it divides, or meets a number that is not whole.
	fractional bool
	// mustVanish says that if it is exactly 0 as written, it must be so in the plan.
	mustVanish bool
	// singular says that the program may fault where it is 0, as it does for a divisor.
	singular bool
	// shape is equal for two nodes that do the same arithmetic on any leaves, signs aside.
	shape uint64
}

// maxCondition is the worst condition at which a known part, rounded in any order,
// is still good to freeError.
const maxCondition = freeError / roundoff

func (s *guards) find(m *cost.Model, written *ir.Walk, pinned []ir.Operand) {
	s.Model = m
	s.of.Reset(&m.Graph)
	s.facts.Reset(&m.Graph)
	for _, part := range pinned {
		s.set(part.Ref, ir.Frozen)
	}
	for _, r := range written.Order {
		s.freezeIfSensitive(r)
		s.freezeArguments(r)
		s.noteShape(r)
	}
	for _, r := range slices.Backward(written.Order) {
		s.freezeTwins(r)
		if s.has(r, ir.Frozen) {
			for _, arg := range s.Args(r) {
				s.set(arg.Ref, ir.Frozen)
			}
		}
	}
	for _, r := range written.Order {
		s.noteExact(r)
		switch {
		case s.has(r, ir.Frozen):
		case s.At(r).Algebra() == ir.Sum:
			s.guardSum(r)
		case s.isProduct(r):
			s.guardProduct(r)
		}
	}
	for _, r := range slices.Backward(written.Order) {
		s.guardZeros(r)
	}
}

func (s *guards) has(r ir.Ref, guard ir.Guard) bool { return s.of.Get(r)&guard != 0 }

func (s *guards) set(r ir.Ref, guard ir.Guard) {
	if !s.IsLiteral(r) {
		*s.of.At(r) |= guard
	}
}

func (s *guards) isProduct(r ir.Ref) bool {
	_, isPower := s.WholePower(r)
	return isPower || s.At(r).Algebra() == ir.Product
}

// factors returns those of a task for which isProduct holds, with the exponent of the i'th.
func (s *guards) factors(r ir.Ref) (args []ir.Operand, count func(i int) int32) {
	if exponent, ok := s.WholePower(r); ok {
		return s.Args(r)[:1], func(int) int32 { return exponent }
	}
	return s.Args(r), s.At(r).TaskCount
}

// freezeIfSensitive freezes steps, and the parts that are accurate as
// written but might not be in another order.
func (s *guards) freezeIfSensitive(r ir.Ref) {
	n, condition := s.At(r), 1.0
	conditionOf := func(arg ir.Operand) float64 { return max(s.facts.Get(arg.Ref).condition, 1) }
	switch {
	case n.Op == ir.Task && n.Fn.IsStep():
		condition = math.Inf(1)
	case n.Unknown && n.Fn == ast.Subtract && s.Args(r)[0].Ref == s.Args(r)[1].Ref:
		condition = math.Inf(1) // x - x is exactly 0, however large x is
	case n.Unknown || n.Op != ir.Task:
	case n.Algebra() == ir.Sum || n.Fn == ast.Mean:
		condition = 0
		for _, arg := range s.Args(r) {
			condition += math.Abs(s.Value(arg.Ref)/n.Value) * conditionOf(arg)
		}
	case s.isProduct(r):
		args, count := s.factors(r)
		for i, arg := range args {
			condition += math.Abs(float64(count(i))) * (conditionOf(arg) - 1)
		}
	default: // a function may magnify any amount
		condition = math.Inf(1)
	}
	if !(condition <= maxCondition) {
		s.set(r, ir.Frozen)
		condition = 1 // it is now as good as a literal
	}
	s.facts.At(r).condition = condition
}

// freezeArguments freezes an argument of a call, where a last digit may matter, unless it is
// known and either is not whole or comes out whole in any order.
func (s *guards) freezeArguments(r ir.Ref) {
	n, own := s.At(r), s.facts.At(r)
	for _, arg := range s.Args(r) {
		below, value := s.facts.Get(arg.Ref), math.Abs(s.Value(arg.Ref))
		switch {
		case n.Op == ir.Task:
			own.fractional = own.fractional || below.fractional || isFractional(value) || n.Fn == ast.Divide || !n.Algebra().IsAlgebra()
		case n.Op != ir.Call:
		case s.At(arg.Ref).Unknown, !isFractional(value) && (below.fractional || value >= exactWholes):
			s.set(arg.Ref, ir.Frozen)
		}
	}
}

// unsigned returns x for a task such as -1*x or 0-x, which is how a negation is
// written, and so a subtraction where the target has none. Such a task never rounds.
func (s *guards) unsigned(r ir.Ref) ir.Ref {
	n, args, identity := s.At(r), s.Args(r), ir.Zero
	if n.Algebra() == ir.Product {
		identity = ir.One
	}
	switch {
	case len(args) != 2 || !n.Algebra().IsAlgebra():
		return r
	case args[1].Ref.Abs() == identity:
		return args[0].Ref
	case args[0].Ref.Abs() == identity && n.Fn != ast.Divide:
		return args[1].Ref
	default:
		return r
	}
}

func (s *guards) noteShape(r ir.Ref) {
	const mix = 0x9e3779b97f4a7c15
	shape := s.facts.Get(s.unsigned(r)).shape
	if s.Op(r) == ir.Task && s.unsigned(r) == r {
		for _, arg := range s.Args(r) { // added up, since a task's operands may have been sorted
			shape += s.facts.Get(arg.Ref).shape + 1
		}
		shape = bits.RotateLeft64((shape+uint64(s.At(r).Fn)<<32)*mix, 32)
	}
	s.facts.At(r).shape = shape
}

// freezeTwins freezes a divisor such as f(a) - f(b), which is exactly 0 whenever a
// equals b, whole or not, but only while both sides round alike.
func (s *guards) freezeTwins(r ir.Ref) {
	n, singular := s.At(r), s.facts.Get(r).singular
	if n.Op != ir.Task || !n.Unknown {
		return
	}
	args, count := s.sides(r)
	if n.Algebra() != ir.Sum && n.Fn != ast.Mean {
		for i, arg := range args {
			if singular || count(i) < 0 {
				s.facts.At(arg.Ref).singular = true
			}
		}
	} else if singular && len(args) == 2 && (n.TaskCount(1) < 0 || s.unsigned(args[0].Ref) != args[0].Ref || s.unsigned(args[1].Ref) != args[1].Ref) {
		if shape := s.facts.Get(args[0].Ref).shape; shape != 0 && shape == s.facts.Get(args[1].Ref).shape {
			s.set(r, ir.Frozen)
		}
	}
}

// sides returns a task's operands, with a negative count for each at whose zero
// it may fault: a divisor, or the operand of a function.
func (s *guards) sides(r ir.Ref) (args []ir.Operand, count func(i int) int32) {
	switch n := s.At(r); {
	case n.Algebra() == ir.Sum || n.Fn == ast.Mean:
		return s.Args(r), func(int) int32 { return 1 }
	case s.isProduct(r):
		return s.factors(r)
	default:
		return s.Args(r), func(int) int32 { return -1 }
	}
}

// isPlain reports whether r may be a whole number that no arithmetic has rounded.
func (s *guards) isPlain(r ir.Ref) bool {
	n := s.At(s.unsigned(r))
	return n.Op == ir.Task && n.Fn.IsStep() || n.Op < ir.Task && !isFractional(n.Value)
}

// guardSum keeps whole a sum of two plain numbers, the one sum whose error is bounded
// by its own size and not by that of its terms: end - start + 0.001.
func (s *guards) guardSum(r ir.Ref) {
	switch args := s.Args(r); {
	case len(args) < 2 || !s.isPlain(args[0].Ref) || !s.isPlain(args[1].Ref):
	case len(args) == 2:
		s.set(r, ir.Fenced)
		return
	default:
		s.set(r, ir.Paired)
	}
	s.facts.At(r).bracket = r
}

// guardProduct leaves one bracket open, since (a-b)*(c-d) multiplied out has terms far
// larger than its error bound. It fences a divisor that could be turned over, since
// a/(b/c) must fault where c is 0.
func (s *guards) guardProduct(r ir.Ref) {
	own := s.facts.Get(r)
	args, count := s.factors(r)
	for i, arg := range args {
		below := s.facts.Get(arg.Ref)
		if below.divides && count(i) < 0 {
			s.set(arg.Ref, ir.Fenced)
		}
		own.divides = own.divides || below.divides || count(i) < 0 && s.At(arg.Ref).Unknown
		switch {
		case below.bracket == ir.Zero || s.has(below.bracket, ir.Fenced):
		case count(i) != 1:
			s.set(below.bracket, ir.Fenced)
		case own.bracket == ir.Zero:
			own.bracket = below.bracket
		case s.Ready(below.bracket) > s.Ready(own.bracket):
			s.set(own.bracket, ir.Fenced)
			own.bracket = below.bracket
		default:
			s.set(below.bracket, ir.Fenced)
		}
	}
	*s.facts.At(r) = own
}

func (s *guards) noteExact(r ir.Ref) {
	all, canZero := true, false
	for i, arg := range s.Args(r) {
		exact := s.isExact(arg.Ref)
		all = all && exact
		canZero = canZero || exact && s.At(r).TaskCount(i) > 0 && (s.At(arg.Ref).Unknown || s.Value(arg.Ref) == 0)
	}
	s.facts.At(r).exact = all && !isFractional(s.At(r).Value) || canZero && s.isProduct(r)
}

func (s *guards) isExact(r ir.Ref) bool { return s.isPlain(r) || s.facts.Get(r).exact }

// guardZeros sees to it that a divisor, or a function's operand, that whole numbers
// bring to exactly 0 does not become noise. Its sums may be regrouped and its products
// too, which keeps whole numbers whole, but nothing is multiplied out.
func (s *guards) guardZeros(r ir.Ref) {
	n := s.At(r)
	if n.Op != ir.Task || !n.Unknown || s.has(r, ir.Frozen) {
		return
	}
	args, count := s.sides(r)
	vanishes := s.facts.Get(r).mustVanish
	for i, arg := range args {
		if !s.isExact(arg.Ref) || !vanishes && count(i) > 0 {
			continue
		}
		s.facts.At(arg.Ref).mustVanish = true
		if below := s.At(arg.Ref); vanishes && below.Op == ir.Task && (below.Algebra() == ir.Sum) != (n.Algebra() == ir.Sum) {
			s.set(arg.Ref, ir.Fenced)
		}
	}
}
