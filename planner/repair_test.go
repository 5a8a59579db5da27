package planner_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
	"github.com/calcc-dev/calcc/planner"
	"github.com/calcc-dev/calcc/planner/target"
)

func everyTool() planner.Options {
	t, _ := target.Builtin("calcc")
	return planner.Options{Target: t}
}

func TestRepairMovesThePoint(t *testing.T) {
	for text, want := range map[string]string{
		"1000000.10 - 1000000.05": "((1.0000001e+08 - 1.00000005e+08) / 100)",
		"0.1 + 0.2 - 0.3":         "(sum(1, 2, -3) / 10)",
		"0.1 + 0.2":               "(0.1 + 0.2)", // close enough as it is
	} {
		plan, err := compile(t, text, planner.Options{})
		require.NoError(t, err, text)
		assert.Equal(t, want, formula(plan))
	}
	_, err := compile(t, "1000000.10 - 1000000.05", planner.Options{Mode: planner.AsWritten})
	assert.ErrorContains(t, err, "the true value is 0.05")
	_, err = compile(t, "0.12345678901234567891 - 0.12345678901234567890", planner.Options{})
	assert.ErrorContains(t, err, "the true value is 0.00000000000000000001")
}

func TestMoneyIsNeverRefused(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, form := range []string{
		"round(%.2f * 0.15, 2)",
		"round(%.2f * 7.5%% / 12, 2)",
		"floor(%.2f / 0.05)",
		"mod(%.2f, 0.1)",
		"x = %.2f; ceil(x * 100)",
		"x = %.2f; tax = round(x * 0.0825, 2); x + tax, tax",
		"x = %.2f; (x + 1000000000) - 1000000000.01",
	} {
		for range 300 {
			program := parse(t, fmt.Sprintf(form, r.Float64()*500))
			plan, err := planner.Arrange(context.Background(), program, everyTool())
			require.NoError(t, err, program.Source)
			truth, err := evaluator.Answer(t.Context(), program)
			require.NoError(t, err)
			tasks := slices.Collect(plan.Answer.Numbers())
			for i, want := range slices.Collect(truth.Numbers()) {
				require.InDelta(t, want.Float64(), plan.Tasks[tasks[i]].Value, 1e-9*want.Float64(), program.Source)
			}
		}
	}
}

func TestRepairKeepsCallsInTheirPlace(t *testing.T) {
	program, err := eval.Load(context.Background(), "(1000000.10 - 1000000.05) * fx.rate()", grammar.Options{Agents: map[string]ast.Agent{"fx": {}}})
	require.NoError(t, err)
	plan, err := planner.Arrange(context.Background(), program, planner.Options{})
	require.NoError(t, err)
	call := slices.IndexFunc(plan.Tasks, func(task planner.Task) bool { return task.Call != nil })
	assert.Equal(t, ast.Call, program.Nodes[plan.Tasks[call].Node].Op)
	assert.True(t, slices.ContainsFunc(plan.Tasks, func(task planner.Task) bool { return task.Value == 0.05 }))
}
