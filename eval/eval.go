// Package eval is the one interpreter. It finds the true value of a program, or what is
// left of one for the planner.
//
// Decimals are exact, and irrational values carry bounds; see package number. A fault
// anywhere but in a branch not taken is refused, with an [*ast.Error] that points at it.
// So is a result whose digits are not sure, and a program that passes a limit of size or work.
//
// An [Interpreter] does no I/O. [Run] drives one, and makes its calls through the program's Caller.
//
//	interpreter.go  Start, Resume and Result
//	statement.go    statements; block.go has loops and branches, and expression.go the rest
//	future.go       work that waits for a tool's answer
//	schedule.go     Ready: which calls may start
//	stage.go        Stage: what is left, as calls and arithmetic
package eval

import (
	"context"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/eval/graph"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
)

// Value returns the true value of a program whose answer is one number.
func Value(program *ast.Program) (number.Value, error) {
	answer, err := Answer(context.Background(), program)
	if err == nil && answer.Kind != ast.KindNumber {
		err = notOneNumber(program.Source)
	}
	return answer.Number, err
}

func notOneNumber(source string) error {
	return &ast.Error{Code: ast.CodeDomain, Source: source, Span: ast.Span{End: int32(len(source))}, Message: "the answer is not one number"}
}

// Answer is [Run], for the answer alone.
func Answer(ctx context.Context, program *ast.Program) (ast.Data, error) {
	result, err := Run(ctx, program, Options{})
	if err != nil {
		return ast.Data{}, err
	}
	return result.Answer, nil
}

// Expand returns a whole program as calls and single operations, and makes no call.
// It refuses one whose shape an answer or an input decides, with ast.CodeUnknownValue.
func Expand(ctx context.Context, program *ast.Program) (*graph.Graph, error) {
	return Try(ctx, program, nil)
}

// Try is [Expand] for a program whose inputs may decide its shape. The trial, unless it is nil, makes those decisions.
func Try(ctx context.Context, program *ast.Program, trial *evaluator.Trial) (*graph.Graph, error) {
	m, err := start(ctx, program, Options{}, trial)
	if err != nil {
		return nil, err
	}
	stage, err := m.Stage(StageOptions{})
	if err != nil {
		return nil, err
	} else if stage.Cut != nil {
		return nil, stage.Cut
	}
	return stage.Graph, nil
}

// Load parses a source and expands it.
func Load(ctx context.Context, source string, opts grammar.Options) (*graph.Graph, error) {
	program, err := grammar.ParseContext(ctx, source, opts)
	if err != nil {
		return nil, err
	}
	return Expand(ctx, program)
}
