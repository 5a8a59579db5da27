package eval

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/eval/graph"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
)

// Prepared is a program that is ready to be evaluated for many values of its
// inputs. It is safe for concurrent use.
type Prepared struct {
	program *ast.Program
	shapes  *evaluator.Shapes // nil if the program may call a tool
}

// Prepare reads a program whose values for opts.Inputs will be given later, in that
// order. They may decide conditions, ranges and indexes: the program is then expanded
// once for each way that they do. It refuses a program that has a fault whatever
// numbers they are. It makes no call, and each evaluation makes its own.
func Prepare(ctx context.Context, source string, opts grammar.Options) (*Prepared, error) {
	opts.Inputs, opts.Agents = slices.Clone(opts.Inputs), maps.Clone(opts.Agents)
	opts.Vars, opts.Data, opts.Functions = maps.Clone(opts.Vars), maps.Clone(opts.Data), maps.Clone(opts.Functions)
	program, err := grammar.ParseContext(ctx, source, opts)
	if err != nil {
		return nil, err
	}
	p := &Prepared{program: program}
	if len(opts.Agents) > 0 && (len(opts.Functions) > 0 || slices.ContainsFunc(program.Nodes, func(n ast.Node) bool { return n.Kind == ast.ToolCallExpr })) {
		_, err = Start(ctx, program, Options{})
		if refusal, ok := errors.AsType[*ast.Error](err); ok && refusal.Code == ast.CodeUnknownValue {
			err = nil
		}
	} else {
		p.shapes, err = evaluator.NewShapes(ctx, opts.Inputs, func(ctx context.Context, trial *evaluator.Trial) (*graph.Graph, error) {
			return Try(ctx, program, trial)
		})
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

// Value is the function [Value] for these inputs.
func (p *Prepared) Value(inputs ...number.Value) (number.Value, error) {
	if shape := p.shape(context.Background(), inputs); shape != nil && shape.IsOneNumber() {
		var one [1]number.Value
		_, err := shape.Values(context.Background(), inputs, one[:0])
		return one[0], err
	}
	answer, err := p.Answer(context.Background(), inputs...)
	if err == nil && answer.Kind != ast.KindNumber {
		err = notOneNumber(p.program.Source)
	}
	return answer.Number, err
}

// Float64 returns the float64 nearest to what Value returns. It is the quicker of
// the two, and on most programs does not allocate.
func (p *Prepared) Float64(inputs ...number.Value) (float64, error) {
	if shape := p.shape(context.Background(), inputs); shape != nil {
		if nearest, ok := shape.Float64(inputs); ok {
			return nearest, nil
		}
	}
	v, err := p.Value(inputs...)
	return v.Float64(), err
}

// Answer is the function [Answer] for these inputs.
func (p *Prepared) Answer(ctx context.Context, inputs ...number.Value) (ast.Data, error) {
	if shape := p.shape(ctx, inputs); shape != nil {
		return shape.Answer(ctx, inputs)
	}
	data := make([]ast.Data, len(inputs))
	for i, input := range inputs {
		data[i] = ast.Scalar(input)
	}
	result, err := p.Run(ctx, Options{}, data...)
	if err != nil {
		return ast.Data{}, err
	}
	return result.Answer, nil
}

// Run is the function [Run] for these inputs, which may also be text or anything else that the program only compares or passes on.
func (p *Prepared) Run(ctx context.Context, opts Options, inputs ...ast.Data) (*Result, error) {
	program, env := *p.program, &p.program.Env
	if len(inputs) != len(env.Inputs) {
		return nil, fmt.Errorf("the program was prepared for %d inputs, not %d", len(env.Inputs), len(inputs))
	}
	program.Env.Inputs, program.Env.Data = nil, make(map[string]ast.Data, len(inputs)+len(env.Data))
	for i, name := range env.Inputs {
		program.Env.Data[name] = inputs[i]
	}
	maps.Copy(program.Env.Data, env.Data)
	return Run(ctx, &program, opts)
}

// shape returns the program as these inputs decide it, or nil if it must be run on them.
func (p *Prepared) shape(ctx context.Context, inputs []number.Value) *evaluator.Prepared {
	if p.shapes == nil || len(inputs) != len(p.program.Env.Inputs) {
		return nil
	}
	return p.shapes.Find(ctx, inputs)
}
