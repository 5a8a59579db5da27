package check

import (
	"math"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/planner/internal/ir"
)

// Safe is the policy for a program with unknowns. Whatever they turn out to be, a
// plan makes each call once, divides by zero just when the source does, and rounds
// within the worst case of as written. That comes from the guards and from the normal
// form, in which no unknown cancels. Only the range of float64 is left to Check,
// which runs the plan on large and small inputs.
type Safe struct {
	// Known judges the answers that need no unknown.
	Known *Exact

	guards guards
	calls  int
	wanted [len(probes)][]float64 // the answers as written; empty if it fails that probe
	values ir.Table[float64]
	args   []float64
}

// probe gives each unknown a value of its own, between size and size*2^octaves.
type probe struct{ size, octaves float64 }

// probes span the inputs of ordinary size. Those between the ends matter to a long
// product, which is out of range at the ends even as written. The last two mix sizes,
// in opposite ways, so that a quotient of unknowns is not always near 1.
var probes = [...]probe{{1e-12, -1}, {1e-3, -1}, {10, -1}, {1e4, -1}, {1e12, -1}, {1e-3, 23}, {1e4, -23}}

const (
	// smallest is where float64 is about to lose digits to underflow.
	smallest = 1e-300
	// harmless is the relative change in an answer that an underflow may bring.
	harmless = 1e-9
)

// Reset makes s the policy for the plan as written, in which the pinned nodes must
// stay as they are. Known must have been reset for the same plan.
func (s *Safe) Reset(written *ir.Walk, pinned []ir.Operand) {
	g := &s.Known.Graph
	s.guards.find(s.Known.Model, written, pinned)
	s.calls = written.Count(g, ir.Call)
	for i, p := range probes {
		s.wanted[i] = s.wanted[i][:0]
		if finite, _ := s.run(written, p); finite {
			for _, answer := range g.Args(written.Root()) {
				s.wanted[i] = append(s.wanted[i], s.valueOf(answer.Ref, p))
			}
		}
	}
}

// Guards says how far each node of the plan as written may be rearranged.
func (s *Safe) Guards() ir.Table[ir.Guard] { return s.guards.of }

// Check runs the plan on each probe for which as written has an answer.
func (s *Safe) Check(w *ir.Walk) Fault {
	g, unsafe := &s.Known.Graph, Fault{Kind: Unsafe, Node: w.Root()}
	if fault := s.Known.Check(w); fault.Kind != None {
		return fault
	}
	if w.Count(g, ir.Call) != s.calls {
		return unsafe
	}
	for i, p := range probes {
		if len(s.wanted[i]) == 0 {
			continue
		}
		finite, underflows := s.run(w, p)
		if !finite {
			return unsafe
		}
		for j, answer := range g.Args(w.Root()) {
			if want := s.wanted[i][j]; underflows && math.Abs(s.valueOf(answer.Ref, p)-want) > harmless*math.Abs(want) {
				return unsafe
			}
		}
	}
	return Fault{}
}

// run works out the tasks that need an unknown, on the values of a probe.
func (s *Safe) run(w *ir.Walk, p probe) (finite, underflows bool) {
	g := &s.Known.Graph
	for _, r := range w.Order {
		n := g.At(r)
		if n.Op != ir.Task || !n.Unknown {
			continue
		}
		args, anyZero := s.args[:0], false
		for _, arg := range g.Args(r) {
			args = append(args, s.valueOf(arg.Ref, p))
			anyZero = anyZero || args[len(args)-1] == 0
		}
		value := 1.0 // a step is the same in every plan, and may refuse a made-up operand
		if !n.Fn.IsStep() {
			value = n.Fn.Float64(args)
		}
		if *s.values.At(r), s.args = value, args; !isFinite(value) {
			return false, false
		}
		underflows = underflows || math.Abs(value) < smallest && !anyZero && (n.Algebra() == ir.Product || n.Fn == ast.Pow)
	}
	return true, underflows
}

func (s *Safe) valueOf(r ir.Ref, p probe) float64 {
	n := s.Known.At(r)
	value := n.Value
	switch {
	case n.Unknown && n.Op == ir.Task:
		value = s.values.Get(r)
	case n.Unknown:
		// Each is different, so that none cancel.
		_, fraction := math.Modf(float64(n.Source) * math.Phi)
		value = p.size * math.Exp2(p.octaves*fraction)
	}
	if r.Negative() {
		return -value
	}
	return value
}
