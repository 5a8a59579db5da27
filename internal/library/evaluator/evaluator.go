// Package evaluator finds the true values of a program's nodes. Package eval is
// its public face.
//
// Every node that needs no unknown is evaluated, so a fault anywhere in the known
// parts of a program is refused, with an [*ast.Error] that points at it. Work
// ends with the error of its context once that has ended.
//
// Every node is first estimated in machine words (estimate.go), which settles most
// programs. What that leaves open is computed in math/big (compute.go), and again at
// higher precision until it is decided. [Prepared] repeats the estimates for many inputs.
package evaluator

import (
	"context"
	"slices"
	"sync"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/eval/graph"
	"github.com/calcc-dev/calcc/internal/library/arith"
	"github.com/calcc-dev/calcc/internal/library/work"
)

// Value returns the true value of one node.
func Value(ctx context.Context, p *graph.Graph, id graph.ID) (number.Value, error) {
	var one [1]number.Value
	_, err := Values(ctx, p, []graph.ID{id}, one[:0])
	return one[0], err
}

// Values appends the true values of some nodes to dst. It refuses them if together
// they would take too long to print.
func Values(ctx context.Context, p *graph.Graph, ids []graph.ID, dst []number.Value) ([]number.Value, error) {
	k := borrow(ctx, p)
	defer k.giveBack()
	return k.values(ids, dst)
}

// Truth is a node's true value, as closely as a float64 plan can be judged
// against it.
type Truth struct {
	// The value is about Hi+Lo. Past float64's range Hi is infinite; below it,
	// Hi is 0 but Zero is false.
	Hi, Lo float64
	// Err bounds the distance from Hi+Lo to the value. Within float64's normal
	// range it is under 1e-18 of a value that is not Zero.
	Err float64
	// Zero says that the value is zero: exactly, if it is also Whole, and
	// otherwise at the highest precision.
	Zero bool
	// Whole says that the value is exactly a whole number. Then Hi is that
	// number just when Lo and Err are 0. From 2^63 on, a whole number that was
	// reached through fractions or functions may go unnoticed, unless it is Hi.
	Whole bool
	// Unknown says that the node needs an input or a call. All else is then unset.
	Unknown bool
}

// Truths appends the truths of some nodes to dst. It refuses the faults that Values
// does, but not an unknown.
func Truths(ctx context.Context, p *graph.Graph, ids []graph.ID, dst []Truth) ([]Truth, error) {
	k := borrow(ctx, p)
	defer k.giveBack()
	return k.truths(ids, dst)
}

// idle spares a short formula the memory for its estimates, which would take longer than they do.
var idle = sync.Pool{New: func() any { return new(Incremental) }}

func borrow(ctx context.Context, p *graph.Graph) *Incremental {
	k := idle.Get().(*Incremental)
	k.program, k.context = p, *arith.NewMeteredContext(work.NewMeter(ctx))
	return k
}

func (k *Incremental) giveBack() {
	*k = Incremental{estimates: k.estimates[:0], operands: k.operands[:0]}
	idle.Put(k)
}

// Answer returns the true value of each of the graph's answers, in their shape.
func Answer(ctx context.Context, p *graph.Graph) (ast.Data, error) {
	if err := ctx.Err(); err != nil {
		return ast.Data{}, err
	}
	if err := checkText(p); err != nil {
		return ast.Data{}, err
	}
	values, err := Values(ctx, p, slices.Collect(p.Answer().Numbers()), nil)
	if err != nil {
		return ast.Data{}, err
	}
	return InShape(p.Answer(), values), nil
}

// InShape puts the values, in reading order, in the places of an answer's nodes.
func InShape(shape ast.Datum[graph.ID], values []number.Value) ast.Data {
	next := -1
	return ast.Map(shape, func(graph.ID) number.Value { next++; return values[next] })
}
