// Package check decides whether a plan may be sent.
//
// The search is given a Policy, and knows nothing else about accuracy. Exact runs a
// plan as the agent will and compares it with the true values. Safe is for programs
// with unknowns, which cannot be run: it restricts what passes may do instead.
package check

import (
	"math"

	"github.com/calcc-dev/calcc/planner/internal/cost"
	"github.com/calcc-dev/calcc/planner/internal/ir"
)

// Policy says which plans are acceptable for one program.
type Policy interface {
	// Guards says how far each node of the plan as written may be rearranged.
	Guards() ir.Table[ir.Guard]
	// Check returns the zero Fault if the plan that w has visited is acceptable.
	Check(w *ir.Walk) Fault
}

// Kind is a reason to reject a plan.
type Kind uint8

// The kinds of fault.
const (
	None       Kind = iota
	NoTool          // the target has none that takes a task's operands
	Fractional      // the target takes only whole numbers
	Overflow        // a number is not finite
	Inaccurate      // an answer is too far from its true value
	Unsafe          // the plan might fail for some inputs where as written does not
)

// Fault is the first reason to reject a plan.
type Fault struct {
	Kind Kind
	Node ir.Ref // the task at fault, or the inaccurate answer
	// The rest is for Inaccurate.
	Answer int     // its position
	Miss   float64 // its error, as a part of the true value
	Within float64 // the least Limits.Within that would accept the plan
	Strict bool    // a wider tolerance would not accept it
}

// Closer reports whether f is the better of two faults to tell the user about.
func (f Fault) Closer(than Fault) bool {
	const nowhereNear = 0.5 // such a miss says less than an overflow does
	switch {
	case f.Kind != Inaccurate:
		return false
	case than.Kind == Inaccurate:
		// Another answer may be at fault only for rounding worse than as written.
		return f.Answer == than.Answer && f.Miss < than.Miss
	default:
		return f.Miss < nowhereNear
	}
}

// runnable finds the first task that the agent could not run, and else the first that overflows.
func runnable(m *cost.Model, w *ir.Walk) (Kind, ir.Ref) {
	for _, r := range w.Order {
		switch n := m.At(r); {
		case n.Op != ir.Task:
		case !m.Accepts(n.Fn, m.Args(r)):
			return NoTool, r
		case m.Target.IntegersOnly && (isFractional(n.Value) || hasFractional(&m.Graph, m.Args(r))):
			return Fractional, r
		}
	}
	for _, r := range w.Order {
		if n := m.At(r); n.Op == ir.Task && !n.Unknown && !isFinite(n.Value) || hasInfinite(&m.Graph, m.Args(r)) {
			return Overflow, r
		}
	}
	return None, ir.Zero
}

func hasFractional(g *ir.Graph, args []ir.Operand) bool {
	for _, arg := range args {
		if isFractional(g.At(arg.Ref).Value) {
			return true
		}
	}
	return false
}

func hasInfinite(g *ir.Graph, args []ir.Operand) bool {
	for _, arg := range args {
		if g.At(arg.Ref).Value > math.MaxFloat64 {
			return true
		}
	}
	return false
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// isFractional is false for NaN, which stands for a value that is not known.
func isFractional(x float64) bool { return math.Abs(x-math.Trunc(x)) > 0 }
