package check

import (
	"math"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
	"github.com/calcc-dev/calcc/planner/internal/cost"
	"github.com/calcc-dev/calcc/planner/internal/ir"
)

const (
	// freeError is the relative error that rearranging may always bring.
	freeError = 1e-13
	// A true zero has no relative error; it tolerates noise of zeroNoise times
	// the largest number met on the way, up to maxZeroNoise.
	zeroNoise    = 1e-12
	maxZeroNoise = 1e-9
	// exactWholes is where float64 stops holding every whole number.
	exactWholes = 1 << 53
)

// Limits are the errors that the user accepts.
type Limits struct {
	Tolerance float64 // relative
	Within    float64 // absolute; if not 0, it replaces every other rule
}

// Exact is the policy for answers whose true values are known. It passes over any others.
type Exact struct {
	*cost.Model
	limits  Limits
	answers []answer
	largest ir.Table[float64] // the largest operand at or under a task
	whole   ir.Table[bool]    // a task is reached through whole numbers, with no division
}

type answer struct {
	evaluator.Truth
	// exact says that nothing but the true value will do.
	exact bool
	// allowed is the error up to which a rearranged plan risks no more than as written does.
	allowed float64
}

func (a *answer) errorOf(value float64) float64 { return math.Abs(value - a.Hi - a.Lo) }

// Reset makes e the policy for the plan as written, whose answers have these true values.
func (e *Exact) Reset(m *cost.Model, written *ir.Walk, truths []evaluator.Truth, limits Limits) {
	e.Model, e.limits, e.answers = m, limits, e.answers[:0]
	marked, risks := false, boundsOf(&m.Graph, written)
	for i, arg := range e.Args(written.Root()) {
		e.answers = append(e.answers, answer{})
		a := &e.answers[i]
		a.Truth, a.allowed = truths[i], math.Inf(1)
		off := a.errorOf(e.Value(arg.Ref))
		if risk := max(off, risks.of(arg.Ref)); isFinite(risk) {
			a.allowed = max(risk, freeError*math.Abs(a.Hi))
		}
		if a.exact = a.Whole && off == 0; a.Whole && !a.exact && math.Abs(a.Hi) < exactWholes {
			if !marked {
				e.markWhole(written)
			}
			a.exact, marked = e.whole.Get(arg.Ref), true
		}
	}
}

// Insist accepts nothing but the true value for the i'th answer.
func (e *Exact) Insist(i int) { e.answers[i].exact = true }

func (e *Exact) markWhole(w *ir.Walk) {
	e.whole.Reset(&e.Graph)
	for _, r := range w.Order {
		args := e.Args(r)
		// Dividing by 1 or -1 is how some targets copy and negate.
		whole := e.At(r).Fn != ast.Mean && (e.At(r).Fn != ast.Divide || args[1].Ref.Abs() == ir.One) && !hasFractional(&e.Graph, args)
		for _, arg := range args {
			whole = whole && (e.IsLiteral(arg.Ref) || e.whole.Get(arg.Ref))
		}
		*e.whole.At(r) = whole
	}
}

// Guards allows any rearrangement, since the result is run and compared.
func (*Exact) Guards() ir.Table[ir.Guard] { return ir.Table[ir.Guard]{} }

// Check runs the plan.
func (e *Exact) Check(w *ir.Walk) Fault {
	if kind, node := runnable(e.Model, w); kind != None {
		return Fault{Kind: kind, Node: node}
	}
	measured := false
	for i, arg := range e.Args(w.Root()) {
		a := &e.answers[i]
		off, passes := a.errorOf(e.Value(arg.Ref)), false
		// Divided, since the product would vanish for a tiny truth and let a 0 pass.
		miss := (off + a.Err) / math.Abs(a.Hi)
		switch {
		case a.Unknown:
			passes = true
		case e.limits.Within > 0:
			passes = off+a.Err <= e.limits.Within
		case !(off <= a.allowed):
		case a.exact || a.Zero && off == 0:
			passes = off == 0
		case a.Zero:
			if !measured {
				e.measure(w)
			}
			passes, measured = off <= min(zeroNoise*e.largest.Get(arg.Ref), maxZeroNoise), true
		default:
			passes = miss <= e.limits.Tolerance
		}
		if !passes {
			if a.Zero {
				miss = off
			}
			return Fault{Kind: Inaccurate, Node: arg.Ref, Answer: i, Miss: miss, Within: e.largestError(w), Strict: a.exact && e.limits.Within == 0}
		}
	}
	return Fault{}
}

func (e *Exact) largestError(w *ir.Walk) (largest float64) {
	for i, arg := range e.Args(w.Root()) {
		if a := &e.answers[i]; !a.Unknown {
			largest = max(largest, a.errorOf(e.Value(arg.Ref))+a.Err)
		}
	}
	return largest
}

// NoWorse reports whether a value for the i'th answer, from a plan that another
// policy has accepted, is as good as this one demands of a rearranged plan.
func (e *Exact) NoWorse(i int, value float64) bool {
	a := &e.answers[i]
	off := a.errorOf(value)
	return a.Unknown || e.limits.Within > 0 || off <= a.allowed && (!a.exact || off == 0)
}

// Surely reports whether Exact would accept a value, and not call it rounded,
// whatever the plan as written gives.
func (l Limits) Surely(truth evaluator.Truth, value float64) bool {
	a := answer{Truth: truth}
	switch off := a.errorOf(value) + a.Err; {
	case math.Abs(a.Hi) >= exactWholes:
		return false
	case l.Within > 0:
		return off <= l.Within
	case a.Whole || a.Zero:
		return off == 0
	default:
		return off/math.Abs(a.Hi) <= min(freeError, l.Tolerance)
	}
}

func (e *Exact) measure(w *ir.Walk) {
	e.largest.Reset(&e.Graph)
	for _, r := range w.Order {
		for _, arg := range e.Args(r) {
			*e.largest.At(r) = max(e.largest.Get(r), e.largest.Get(arg.Ref), math.Abs(e.Value(arg.Ref)))
		}
	}
}

// Rounds reports whether the plan under root gives, for some answer, only a
// neighbour of a whole number that is too large for float64.
func (e *Exact) Rounds(root ir.Ref) bool {
	for i, arg := range e.Args(root) {
		if a := &e.answers[i]; a.Whole && math.Abs(a.Hi) >= exactWholes && (a.errorOf(e.Value(arg.Ref)) != 0 || a.Err != 0) {
			return true
		}
	}
	return false
}
