package emit_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
	"github.com/calcc-dev/calcc/planner"
	"github.com/calcc-dev/calcc/planner/target"
)

// programs generates expressions in the operations that a target has.
func programs(t *target.Target) *rapid.Generator[string] {
	forms := []string{"(%[1]s + %[2]s)", "%[1]s + %[2]s + %[1]s", "sum(%[1]s, 3, %[2]s)"}
	for _, more := range []struct {
		needs ast.Op
		forms []string
	}{
		{ast.Subtract, []string{"(%[1]s - %[2]s)", "%[1]s - %[2]s"}},
		{ast.Multiply, []string{"%[1]s * %[2]s", "-(%[1]s) * (%[2]s)", "(%[1]s)^3", "(%[1]s) * (%[2]s) + 7 * (%[1]s)"}},
		{ast.Divide, []string{"%[1]s / (%[2]s)", "mean(%[1]s, %[2]s, 5)"}},
		{ast.Sqrt, []string{"sqrt(abs(%[1]s))", "max(%[1]s, %[2]s)", "atan(%[1]s)"}},
	} {
		if t.Tool(more.needs) != nil {
			forms = append(forms, more.forms...)
		}
	}
	var expression func(r *rapid.T, depth int) string
	expression = func(r *rapid.T, depth int) string {
		if depth > 0 {
			left, right := expression(r, depth-1), expression(r, rapid.IntRange(0, depth-1).Draw(r, "depth"))
			return fmt.Sprintf(rapid.SampledFrom(forms).Draw(r, "form"), left, right)
		}
		digits := rapid.IntRange(-20, 500).Draw(r, "digits")
		if t.IntegersOnly || rapid.Bool().Draw(r, "whole") {
			return fmt.Sprintf("(%d)", digits)
		}
		return fmt.Sprintf("(%de-2)", digits)
	}
	return rapid.Custom(func(r *rapid.T) string { return expression(r, rapid.IntRange(0, 5).Draw(r, "depth")) })
}

func TestEmittedBodiesGiveTheTrueValue(t *testing.T) {
	const seeds = 300
	for _, name := range target.Names() {
		// The body for an agent that answers in sentences is still worth checking.
		agent := *builtin(name)
		agent.Result.After = ""
		generator := programs(&agent)
		for _, mode := range []planner.Mode{planner.Default, planner.MinimizeRounds, planner.MinimizeTasks, planner.AsWritten} {
			t.Run(name+"/"+mode.String(), func(t *testing.T) {
				planned := 0
				for seed := range seeds {
					if checkBody(t, generator.Example(seed), planner.Options{Target: &agent, Mode: mode}) {
						planned++
					}
				}
				require.Greater(t, planned, seeds*8/10, "too many refusals for the test to mean much")
			})
		}
	}
}

// checkBody reports whether the source had a plan.
func checkBody(t *testing.T, source string, opts planner.Options) bool {
	program, err := eval.Load(context.Background(), source, grammar.Options{})
	require.NoError(t, err, source)
	plan, err := planner.Arrange(context.Background(), program, opts)
	if err != nil {
		require.ErrorAs(t, err, new(*ast.Error), source)
		return false
	}
	truth, err := evaluator.Value(t.Context(), program, program.Root())
	require.NoError(t, err, "%s has a plan but no value", source)

	tasks, err := compose.Decode(must(emit.AppendCompose(nil, plan, compose.DefaultAgentID, compose.Compact)))
	require.NoError(t, err, source)
	steps, err := emit.Run(tasks, opts.Target)
	require.NoError(t, err, source)
	require.Equal(t, emit.Steps(plan), steps, source)
	require.Empty(t, emit.Unused(steps), source)

	want, allowed := truth.Float64(), planner.DefaultTolerance
	if want != 0 {
		allowed *= math.Abs(want)
	}
	require.InDelta(t, want, steps[len(steps)-1].Value, allowed, source)
	return true
}
