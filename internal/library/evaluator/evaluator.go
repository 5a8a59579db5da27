// Package evaluator finds the true values of a program's nodes. Package eval is
// its public face.
//
// Every node that needs no unknown is evaluated, so a fault anywhere in the known
// parts of a program is refused, with an [*ast.Error] that points at it. Work
// ends with the error of its context once that has ended.
//
// Most programs are settled by one pass in machine words. The rest are
// evaluated in math/big, and again at higher precision until they are decided.
package evaluator

import (
	"context"
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/internal/library/arith"
)

// Value returns the true value of one node.
func Value(ctx context.Context, p *graph.Graph, id graph.ID) (number.Value, error) {
	var one [1]number.Value
	_, err := Values(ctx, p, []graph.ID{id}, one[:0])
	return one[0], err
}

// Values appends the true values of some nodes to dst.
func Values(ctx context.Context, p *graph.Graph, ids []graph.ID, dst []number.Value) ([]number.Value, error) {
	needs := findUnknowns(p)
	for _, id := range ids {
		if needs.unknown(id) {
			return nil, needs.refusal(p, id)
		}
	}
	s, err := estimate(ctx, p, needs, ids)
	if err != nil {
		return nil, err
	}
	defer s.release()
	if values, ok := s.appendValues(dst, p, ids); ok {
		return values, nil
	}
	values, err := evaluate(ctx, p, needs, ids, (*arith.Context).IsSettled)
	for _, v := range values {
		dst = append(dst, number.Value(v))
	}
	return dst, err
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

// Truths appends the truths of some nodes to dst. It refuses what Values
// refuses, but for unknowns, and on most programs does not allocate.
func Truths(ctx context.Context, p *graph.Graph, ids []graph.ID, dst []Truth) ([]Truth, error) {
	needs := findUnknowns(p)
	s, err := estimate(ctx, p, needs, ids)
	if err != nil {
		return nil, err
	}
	defer s.release()
	truths, ok := s.appendTruths(dst, ids)
	if !ok {
		values, err := evaluate(ctx, p, needs, ids, (*arith.Context).ZeroIsSettled)
		if err != nil {
			return nil, err
		}
		truths = dst
		for _, v := range values {
			truths = append(truths, truthOf(v))
		}
	}
	for i, id := range ids {
		if needs.unknown(id) {
			truths[len(dst)+i] = Truth{Unknown: true}
		}
	}
	return truths, nil
}

func truthOf(v arith.Value) Truth {
	hi, lo, err := v.Split()
	return Truth{Hi: hi, Lo: lo, Err: err, Zero: v.Sign() == 0, Whole: v.IsWhole()}
}

func literal(p *graph.Graph, id graph.ID) arith.Value { return arith.Value(p.Number(id)) }

// Answer returns the true value of each of the graph's answers, in their shape.
func Answer(ctx context.Context, p *graph.Graph) (ast.Data, error) {
	if err := ctx.Err(); err != nil {
		return ast.Data{}, err
	}
	answer := p.Answer()
	if answer.Kind == ast.KindNumber {
		v, err := Value(ctx, p, answer.Number)
		return ast.Data{Number: v, Name: answer.Name, Angle: answer.Angle}, err
	}
	values, err := Values(ctx, p, slices.Collect(answer.Numbers()), nil)
	if err != nil {
		return ast.Data{}, err
	}
	return InShape(answer, values), nil
}
