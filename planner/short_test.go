package planner_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/planner"
	"github.com/calcc-dev/calcc/planner/target"
)

func smallTree(r *rand.Rand, operators int) string {
	if operators == 0 {
		return []string{"1", "2", "3", "7", "12", "30", "365", "0.03", "0.5", "19.99"}[r.IntN(10)]
	}
	left := r.IntN(operators)
	return fmt.Sprintf("(%s %c %s)", smallTree(r, left), "+-*/"[r.IntN(4)], smallTree(r, operators-1-left))
}

func TestShortcutsLoseNothingToTheFullSearch(t *testing.T) {
	t.Parallel()
	noMultiply, err := target.Parse(`{version: 1, name: lists, tools: {
		add: {name: add, params: [a, b]}, product: {name: product, params: [numbers]}, divide: {name: divide, params: [a, b]}}}`)
	require.NoError(t, err)
	targets := []*target.Target{builtin(t, "edenlayer"), builtin(t, "pi"), builtin(t, "calcc"), noMultiply}
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 200 * *cases {
		text := smallTree(r, 3+r.IntN(3))
		program, opts := parse(t, text), planner.Options{Target: targets[r.IntN(len(targets))], Mode: optimising[r.IntN(len(optimising))]}
		if i%4 == 0 {
			program = withUnknowns(program, everyOther)
		}
		full, err := planner.Hooks{Without: "shortcuts"}.Compile(program, opts)
		if err != nil {
			continue
		}
		plan, err := planner.Arrange(context.Background(), program, opts)
		require.NoError(t, err, text)
		got, want := plan.Cost(), full.Cost()
		if opts.Mode == planner.MinimizeTasks {
			got, want = planner.Cost{Tasks: got.Rounds, Rounds: got.Tasks}, planner.Cost{Tasks: want.Rounds, Rounds: want.Tasks}
		}
		assert.True(t, got.Rounds < want.Rounds || got.Rounds == want.Rounds && got.Tasks <= want.Tasks,
			"%s on %s, %s: %v, but %v without shortcuts", text, opts.Target.Name, opts.Mode, plan.Cost(), full.Cost())
	}
}
