// Package eval finds the true value of a program.
//
// Decimals are exact, and irrational values carry bounds; see package number.
// Every node is evaluated, unused bindings included, so a fault anywhere in the
// source is refused, with an [*ast.Error] that points at it. So is a result
// whose digits are not sure, a program that passes a limit of size or work, and
// an answer that needs an input or a call.
package eval

import (
	"context"

	"github.com/calcc-dev/calcc/eval/graph"
	"github.com/calcc-dev/calcc/eval/lower"
	"github.com/calcc-dev/calcc/grammar"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
)

// Expand works through a program's lists, functions and conditions, and returns the calls and arithmetic that are left.
func Expand(ctx context.Context, program *ast.Program) (*graph.Graph, error) {
	return lower.Program(ctx, program, &program.Env)
}

// Try is [Expand] for a program whose inputs may decide its shape. The trial, unless it is nil, makes those decisions.
func Try(ctx context.Context, program *ast.Program, trial *evaluator.Trial) (*graph.Graph, error) {
	return lower.Try(ctx, program, &program.Env, trial)
}

// Load parses a source and expands it.
func Load(ctx context.Context, source string, opts grammar.Options) (*graph.Graph, error) {
	program, err := grammar.ParseContext(ctx, source, opts)
	if err != nil {
		return nil, err
	}
	return Expand(ctx, program)
}

// Value returns the true value of a program whose answer is one number.
func Value(program *ast.Program) (number.Value, error) {
	p, err := Expand(context.Background(), program)
	if err != nil {
		return number.Value{}, err
	}
	answer := p.Answer()
	if answer.Kind != ast.KindNumber {
		return number.Value{}, notOneNumber(p)
	}
	return evaluator.Value(context.Background(), p, answer.Number)
}

func notOneNumber(p *graph.Graph) error {
	return &ast.Error{Code: ast.CodeDomain, Source: p.Source, Span: ast.Span{End: int32(len(p.Source))}, Message: "the answer is not one number"}
}

// Answer returns the true value of each of the program's answers, in their
// shape. It gives up with the error of ctx once that has ended.
func Answer(ctx context.Context, program *ast.Program) (ast.Data, error) {
	p, err := Expand(ctx, program)
	if err != nil {
		return ast.Data{}, err
	}
	return evaluator.Answer(ctx, p)
}
