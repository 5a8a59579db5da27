package check

import (
	"math"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/planner/internal/ir"
)

const (
	// roundoff is the relative error of one rounding to float64.
	roundoff = 0x1p-53
	// nudge is the relative change in an operand by which a function's slope is measured.
	nudge = 0x1p-26
)

// bounds holds the running error bound of each known task of a plan: to first order, the
// most that one rounding of each number and each task can move its result.
type bounds struct {
	*ir.Graph
	ofTasks ir.Table[float64]
}

func boundsOf(g *ir.Graph, w *ir.Walk) *bounds {
	b := &bounds{Graph: g}
	for _, r := range w.Order {
		if n := g.At(r); n.Op == ir.Task && !n.Unknown {
			*b.ofTasks.At(r) = b.inherited(r)
		}
	}
	return b
}

func (b *bounds) of(r ir.Ref) float64 { return b.ofTasks.Get(r) + roundoff*math.Abs(b.Value(r)) }

// inherited returns the error that a task's operands may bring into it.
func (b *bounds) inherited(r ir.Ref) (bound float64) {
	n, args := b.At(r), b.Args(r)
	for i, arg := range args {
		switch x, off := b.Value(arg.Ref), b.of(arg.Ref); {
		case n.Algebra() == ir.Sum:
			bound += off
		case n.Fn == ast.Multiply:
			bound += off * math.Abs(b.Value(args[1-i].Ref))
		case n.Fn == ast.Mean:
			bound += off / float64(len(args))
		case n.Fn.IsStep() || x == 0:
		case n.Algebra() == ir.Product:
			bound += off * math.Abs(n.Value/x)
		case n.Fn.Arity() == ast.Variadic: // such as max, which picks one
			bound = max(bound, off)
		default:
			if slope := b.slope(r, i); isFinite(slope) {
				bound += off * math.Abs(slope)
			}
		}
	}
	return bound
}

// slope returns that of a function in its i'th operand, which is not 0.
func (b *bounds) slope(r ir.Ref, i int) float64 {
	var values []float64
	for _, arg := range b.Args(r) {
		values = append(values, b.Value(arg.Ref))
	}
	step := values[i] * nudge
	values[i] -= step
	return (b.At(r).Fn.Float64(values) - b.Value(r)) / step
}
