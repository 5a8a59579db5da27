package planner_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/internal/library/work"
	"github.com/calcc-dev/calcc/planner"
)

func TestNoModeIsBeatenAtItsOwnAim(t *testing.T) {
	t.Parallel()
	// In these, a version takes far fewer tasks once it is scheduled than was estimated.
	texts := slices.Repeat([]string{repeated("h = 1.1", "h = h*0.93 + (# + 0.37)", 100, "h")}, 3)
	for seed := range *cases {
		texts = append(texts, generate(seed, decimal).text)
	}
	for seed, text := range texts {
		opts := planner.Options{Target: builtin(t, []string{"edenlayer", "pi", "calcc"}[seed%3])}
		outcomes := planner.ArrangeModes(t.Context(), parse(t, text), opts)
		if outcomes[planner.AsWritten].Err != nil {
			continue
		}
		of := func(mode planner.Mode) planner.Cost { return outcomes[mode].Plan.Cost() }
		for _, other := range optimising {
			assert.LessOrEqual(t, of(planner.MinimizeRounds).Rounds, of(other).Rounds, text)
			assert.LessOrEqual(t, of(planner.MinimizeTasks).Tasks, of(other).Tasks, text)
			if c, written := of(other), of(planner.AsWritten); c.Tasks <= written.Tasks || 2*c.Tasks <= 3*written.Tasks && 2*c.Rounds <= written.Rounds {
				assert.LessOrEqual(t, of(planner.Default).Rounds, of(other).Rounds, text)
			}
		}
	}
}

func TestWorkStopsWhenTheCallerSaysSo(t *testing.T) {
	t.Parallel()
	program, stop := parse(t, mixedChain(3000)), errors.New("enough")
	pauses := 0
	ctx := work.WithPause(t.Context(), func(int64) error {
		if pauses++; pauses > 3 {
			return stop
		}
		return nil
	})
	for _, outcome := range planner.ArrangeModes(ctx, program, planner.Options{}) {
		assert.ErrorIs(t, outcome.Err, stop)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := planner.Arrange(ctx, program, planner.Options{})
	require.ErrorIs(t, err, context.Canceled)
}

func TestPrecomputedListsTheOutermostPartsThatAreUsed(t *testing.T) {
	t.Parallel()
	const text = "unused = sqrt(5); sqrt(sqrt(16) + 5) * 2.5 + 2^0.5"
	plan, err := compile(t, text, planner.Options{Precompute: true})
	require.NoError(t, err)
	var parts []string
	for _, part := range plan.Precomputed {
		parts = append(parts, text[part.Span.Start:part.Span.End])
	}
	assert.Equal(t, []string{"sqrt(sqrt(16) + 5)", "2^0.5"}, parts)
	assert.Equal(t, 3.0, plan.Precomputed[0].Value)
}
