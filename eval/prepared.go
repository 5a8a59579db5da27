package eval

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
)

// Prepared is a program that is ready to be evaluated for many values of its
// inputs. It is safe for concurrent use.
type Prepared struct {
	source string
	opts   grammar.Options
	shapes *evaluator.Shapes
}

// Prepare reads a program whose values for opts.Inputs will be given later, in that
// order. They may decide conditions, ranges and indexes: the source is then read
// once for each way that they do. It refuses a program that has a fault whatever
// they are. It makes no calls, and neither does the result.
func Prepare(ctx context.Context, source string, opts grammar.Options) (*Prepared, error) {
	opts.Inputs, opts.Caller, opts.Agents = slices.Clone(opts.Inputs), nil, nil
	opts.Vars, opts.Data, opts.Functions = maps.Clone(opts.Vars), maps.Clone(opts.Data), maps.Clone(opts.Functions)
	program, err := grammar.ParseContext(ctx, source, opts)
	if err != nil {
		return nil, err
	}
	shapes, err := evaluator.NewShapes(ctx, opts.Inputs, func(ctx context.Context, trial *evaluator.Trial) (*graph.Graph, error) {
		return Try(ctx, program, trial)
	})
	if err != nil {
		return nil, err
	}
	return &Prepared{source, opts, shapes}, nil
}

// Value is the function [Value] for these inputs.
func (p *Prepared) Value(inputs ...number.Value) (number.Value, error) {
	shape, err := p.shape(context.Background(), inputs)
	if err != nil {
		return number.Value{}, err
	}
	if !shape.IsOneNumber() {
		return number.Value{}, notOneNumber(shape.Program().Source)
	}
	var one [1]number.Value
	_, err = shape.Values(context.Background(), inputs, one[:0])
	return one[0], err
}

// Float64 returns the float64 nearest to what Value returns. It is the quicker of
// the two, and on most programs does not allocate.
func (p *Prepared) Float64(inputs ...number.Value) (float64, error) {
	shape, err := p.shape(context.Background(), inputs)
	if err != nil {
		return 0, err
	}
	if nearest, ok := shape.Float64(inputs); ok {
		return nearest, nil
	}
	v, err := p.Value(inputs...)
	return v.Float64(), err
}

// Answer is the function [Answer] for these inputs.
func (p *Prepared) Answer(ctx context.Context, inputs ...number.Value) (ast.Data, error) {
	shape, err := p.shape(ctx, inputs)
	if err != nil {
		return ast.Data{}, err
	}
	return shape.Answer(ctx, inputs)
}

// shape returns the program as these inputs decide it.
func (p *Prepared) shape(ctx context.Context, inputs []number.Value) (*evaluator.Prepared, error) {
	if len(inputs) != len(p.opts.Inputs) {
		return nil, fmt.Errorf("the program was prepared for %d inputs, not %d", len(p.opts.Inputs), len(inputs))
	}
	if shape := p.shapes.Find(ctx, inputs); shape != nil {
		return shape, nil
	}
	return p.readWith(ctx, inputs)
}

// readWith is for inputs that no shape fits.
func (p *Prepared) readWith(ctx context.Context, inputs []number.Value) (*evaluator.Prepared, error) {
	opts := p.opts
	opts.Inputs, opts.Data = nil, map[string]ast.Data{}
	for i, name := range p.opts.Inputs {
		opts.Data[name] = ast.Scalar(inputs[i])
	}
	maps.Copy(opts.Data, p.opts.Data)
	program, err := Load(ctx, p.source, opts)
	if err != nil {
		return nil, err
	}
	return evaluator.Prepare(ctx, program, nil)
}
