package eval_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/eval/graph"
	"github.com/calcc-dev/calcc/grammar"

	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/work"
)

// FuzzInterpreter checks that any text gives a program that is well formed, or an error that points into it.
func FuzzInterpreter(f *testing.F) {
	paths, err := filepath.Glob("testdata/*.txt")
	require.NoError(f, err)
	for _, path := range paths {
		cases, err := os.ReadFile(path)
		require.NoError(f, err)
		for _, line := range caseLines.FindAllString(string(cases), -1) {
			if isInput(line) {
				f.Add(sourceOf(line), len(line)%2 == 0, len(line)%3 == 0)
			}
		}
	}
	f.Fuzz(checkProgram)
}

func checkProgram(t *testing.T, source string, makeCalls, keep bool) {
	opts := new(shop).options()
	if opts.KeepBindings = keep; !makeCalls {
		opts.Caller, opts.Inputs = nil, []string{"u", "w"}
	}
	ctx := work.WithPause(t.Context(), func(int64) error { return context.DeadlineExceeded })
	var program *graph.Graph
	tree, err := grammar.ParseContext(ctx, source, opts)
	if err == nil && makeCalls {
		var result *eval.Result
		if result, err = eval.Run(ctx, tree, eval.Options{}); err == nil {
			program = result.Graph
		}
	} else if err == nil {
		program, err = eval.Expand(ctx, tree)
	}
	if refusal, ok := errors.AsType[*ast.Error](err); ok {
		require.LessOrEqual(t, int(refusal.Span.End), len(source), source)
		return
	} else if err != nil {
		require.Equal(t, context.DeadlineExceeded, err, source)
		return
	}
	for id, node := range program.Nodes {
		args := program.Args(graph.ID(id))
		isSound := int(node.Span.End) <= len(source) &&
			(len(args) == node.Op.Arity() || node.Op.Arity() == ast.Variadic && (len(args) > 0 || node.Op == ast.Call))
		for _, arg := range args {
			isSound = isSound && int(arg) < id
		}
		require.True(t, isSound, "node %d of %s", id, source)
	}
	require.NotEmpty(t, graph.Format(program), source)
}
