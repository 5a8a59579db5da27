package evaluator

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/internal/library/arith"
	"github.com/calcc-dev/calcc/internal/library/work"
)

// Prepared evaluates one program for many values of its inputs, from any number
// of goroutines. What needs no input is estimated once. Each method must be
// given a value for each input.
type Prepared struct {
	program *graph.Graph
	names   []string
	inputs  []graph.ID // for each name; NoID if the program does not use it
	shape   ast.Datum[graph.ID]
	answers []graph.ID // the numbers in shape
	guards  []guard    // if it comes from a trial, and is then right only for values that pass them

	frames *sync.Pool // nil if they are of no use
}

// Prepare takes the names of the inputs in the order in which their values will
// come. It refuses a program that needs anything else, or has a fault whatever they are.
func Prepare(ctx context.Context, p *graph.Graph, names []string) (*Prepared, error) {
	pr := &Prepared{
		program: p, names: names, shape: p.Answer(),
		inputs: slices.Repeat([]graph.ID{graph.NoID}, len(names)), answers: slices.Collect(p.Answer().Numbers()),
	}
	k := NewIncremental(ctx, p, nil)
	for id := range graph.ID(len(p.Nodes)) {
		if p.Nodes[id].Op == ast.Input && slices.Contains(names, p.Name(id)) {
			pr.inputs[slices.Index(names, p.Name(id))] = id
		} else if isSupplied(p, id) {
			return nil, k.needKnown(id)
		}
	}
	if err := cmp.Or(checkText(p), k.Check()); err != nil {
		return nil, err
	}
	// A longer program is no cheap source for a value in full, and must heed its context.
	if len(p.Nodes)*stepsPerNode < work.Quantum && k.sharpenConstants() {
		pr.frames = &sync.Pool{New: func() any { return newFrame(p, k.estimates, k.unknown) }}
	}
	return pr, nil
}

// Program returns the program, with its inputs.
func (pr *Prepared) Program() *graph.Graph { return pr.program }

// Names returns the names of the inputs, in the order of their values.
func (pr *Prepared) Names() []string { return pr.names }

// IsOneNumber reports whether the program's answer is.
func (pr *Prepared) IsOneNumber() bool { return pr.shape.Kind == ast.KindNumber }

// Answer returns the true value of each of the program's answers, in their shape.
func (pr *Prepared) Answer(ctx context.Context, inputs []number.Value) (ast.Data, error) {
	var room [4]number.Value
	values, err := pr.Values(ctx, inputs, room[:0])
	if err != nil {
		return ast.Data{}, err
	}
	return InShape(pr.shape, values), nil
}

// Values appends to dst the true value of each number in the program's answer.
func (pr *Prepared) Values(ctx context.Context, inputs, dst []number.Value) ([]number.Value, error) {
	var inFull *row
	values, ok := quickly(pr, inputs, dst, func(i int, x *arith.Estimate) (number.Value, bool) {
		if _, exact := x.Exact(); !exact && inFull == nil {
			inFull = &row{pr, slices.Clone(inputs)}
		}
		v, ok := x.Value(inFull, i)
		return number.Value(v), ok
	})
	if ok {
		return values, nil
	}
	return NewIncremental(ctx, pr.program, newTrial(pr.names, inputs)).values(pr.answers, dst)
}

// row finds in full an answer for one set of inputs. Most are never asked, so it is small.
type row struct {
	*Prepared
	values []number.Value
}

func (r *row) Value(index int) (arith.Value, error) {
	return (&later{program: r.program, trial: newTrial(r.names, r.values), ids: r.answers[index:][:1]}).Value(0)
}

// Truths appends to dst the truth of each number in the program's answer.
func (pr *Prepared) Truths(ctx context.Context, inputs []number.Value, dst []Truth) ([]Truth, error) {
	if truths, ok := quickly(pr, inputs, dst, quickTruth); ok {
		return truths, nil
	}
	return NewIncremental(ctx, pr.program, newTrial(pr.names, inputs)).truths(pr.answers, dst)
}

// quickly appends what quick makes of each answer's estimate, if machine words are enough for all.
func quickly[T any](pr *Prepared, inputs []number.Value, dst []T, quick func(int, *arith.Estimate) (T, bool)) ([]T, bool) {
	f := pr.run(inputs)
	if f == nil {
		return nil, false
	}
	defer pr.frames.Put(f)
	for i, id := range pr.answers {
		result, ok := quick(i, f.at[id])
		if dst = append(dst, result); !ok {
			return nil, false
		}
	}
	return dst, true
}

// Float64 returns the float64 nearest to an answer that is one number, if machine words are enough for that.
func (pr *Prepared) Float64(inputs []number.Value) (nearest float64, ok bool) {
	f := pr.run(inputs)
	if f == nil {
		return 0, false
	}
	defer pr.frames.Put(f)
	if !pr.IsOneNumber() {
		return 0, false
	}
	return f.at[pr.shape.Number].Float64()
}

// run returns a frame in which every node is estimated, or nil.
func (pr *Prepared) run(inputs []number.Value) *frame {
	return pr.frameIf(inputs, func(f *frame) bool { return f.advance(pr.program.Root()) })
}

// frameIf returns a frame for the inputs if it passes a test, and otherwise nil. The caller puts it back.
func (pr *Prepared) frameIf(inputs []number.Value, passes func(*frame) bool) *frame {
	if pr.frames == nil {
		return nil
	}
	f := pr.frames.Get().(*frame)
	if f.begin(pr.inputs, inputs) && passes(f) {
		return f
	}
	pr.frames.Put(f)
	return nil
}
