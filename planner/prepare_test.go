package planner_test

import (
	"context"
	"fmt"
	"log"
	"sync"
	"testing"

	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/planner"
)

func ExamplePrepare() {
	ctx, inputs := context.Background(), []string{"price", "quantity"}
	program, err := grammar.Parse("price * quantity * 1.25", grammar.Options{Inputs: inputs})
	if err != nil {
		log.Fatal(err)
	}
	prepared, err := planner.Prepare(ctx, program, planner.Options{}, inputs...)
	if err != nil {
		log.Fatal(err)
	}
	for quantity := range int64(2) {
		plan, err := prepared.Plan(ctx, number.Int(8), number.Int(quantity+1))
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%v in %+v\n", plan.Value(), plan.Cost())
	}
	// Output:
	// 10 in {Tasks:1 Rounds:1}
	// 20 in {Tasks:1 Rounds:1}
}

func TestAPreparedPlanIsCheckedForEachRow(t *testing.T) {
	for text, rows := range map[string]map[[2]string]string{
		"a - b": {
			{"5", "-2.5"}:                     "7.5",
			{"1000000.10", "1000000.05"}:      "0.05", // only a plan of its own is accurate
			{"9007199254740993", "9e15"}:      "1:1: the plan would give 7199254740992, but the true value is 7199254740993",
			{"1e400", "9.99999999999999e399"}: "1:1: the plan would overflow float64",
		},
		"-a / b": {{"0", "4"}: "0", {"1", "0"}: "1:1: division by zero"},
		"a ^ b":  {{"3", "2"}: "9", {"2", "-3"}: "0.125"}, // the exponent decides the shape
	} {
		program, err := grammar.Parse(text, grammar.Options{Inputs: []string{"a", "b"}})
		require.NoError(t, err)
		prepared, err := planner.Prepare(t.Context(), program, planner.Options{}, "b", "a")
		require.NoError(t, err)
		var group sync.WaitGroup
		for row, want := range rows {
			group.Go(func() {
				a, _ := number.Parse(row[0])
				b, _ := number.Parse(row[1])
				if plan, err := prepared.Plan(t.Context(), b, a); err != nil {
					assert.Regexp(t, "^"+want, err.Error(), row)
				} else {
					assert.Equal(t, want, fmt.Sprint(plan.Value()), row)
				}
			})
		}
		group.Wait()
		_, err = prepared.Plan(t.Context())
		assert.ErrorContains(t, err, "prepared for 2 inputs")
	}
}

// Each row is checked, so its plan need not keep to what is safe for unknowns.
func TestAPreparedPlanIsAsGoodAsARowsOwn(t *testing.T) {
	const text = "a / (b / c) + (a - b) * c - a * c"
	inputs := []string{"a", "b", "c"}
	values, vars := make([]number.Value, 3), map[string]number.Value{}
	for i, digits := range []string{"7.3", "1.9", "4.7"} {
		values[i], _ = number.Parse(digits)
		vars[inputs[i]] = values[i]
	}
	compile := func(opts grammar.Options) (*graph.Graph, *planner.Plan) {
		program, err := eval.Load(context.Background(), text, opts)
		require.NoError(t, err)
		plan, err := planner.Arrange(context.Background(), program, planner.Options{})
		require.NoError(t, err)
		return program, plan
	}
	_, own := compile(grammar.Options{Vars: vars})
	program, safe := compile(grammar.Options{Inputs: inputs})
	require.NotEqual(t, own.Cost(), safe.Cost())

	prepared, err := planner.PrepareGraph(t.Context(), program, planner.Options{}, inputs...)
	require.NoError(t, err)
	plan, err := prepared.Plan(t.Context(), values...)
	require.NoError(t, err)
	assert.Equal(t, own.Cost(), plan.Cost())
	assert.InEpsilon(t, own.Value(), plan.Value(), 1e-13)
}
