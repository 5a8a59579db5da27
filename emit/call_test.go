package emit_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/planner"
)

func planCalls(source, targetName string) *planner.Plan {
	opts := grammar.Options{Agents: map[string]ast.Agent{"shop": {ID: otherID}, "local": {}}, Inputs: []string{"rate"}}
	return must(planner.Arrange(context.Background(), must(eval.Load(context.Background(), source, opts)), planner.Options{Target: builtin(targetName)}))
}

func ExampleAnswers() {
	plan := mustPlan("sub = 3*19.99; sub, [sub/2, sub/3]", planner.Options{})
	fmt.Println(emit.Answers(plan))
	_ = emit.WriteRounds(os.Stdout, plan)
	// Output:
	// [{sub 0} {[1][0] 1} {[1][1] 2}]
	// round 1  t0 = multiply(3, 19.99)
	// round 2  t1 = divide(t0, 2)
	//          t2 = divide(t0, 3)
}

func TestTextStaysTextInABody(t *testing.T) {
	plan := planCalls(`shop.find(name='a"},{"x":1 \\ </b>', sizes=[1, "m", true], n=2)`, "edenlayer")
	var tasks []struct{ Params map[string]any }
	require.NoError(t, json.Unmarshal(must(emit.AppendCompose(nil, plan, calculatorID, compose.Indented)), &tasks))
	require.Len(t, tasks, 1)
	assert.Equal(t, map[string]any{"name": `a"},{"x":1 \ </b>`, "sizes": []any{1.0, "m", true}, "n": 2.0}, tasks[0].Params)
}

func TestWhatARouterCannotRunIsNotWritten(t *testing.T) {
	for source, want := range map[string]string{
		"local.get() + 1":             "the agent local has no id",
		"rate * 2":                    "the input rate needs a value",
		"shop.total(of=[1, 2.5 * 3])": `in shop.total, the list "of" holds a computed value`,
	} {
		_, err := emit.AppendCompose(nil, planCalls(source, "edenlayer"), calculatorID, compose.Compact)
		assert.ErrorContains(t, err, want, source)
	}
	assert.NoError(t, emit.Sendable(planCalls("shop.total(of=[1, 2.5 * 3])", "calcc")))
	assert.Error(t, emit.Sendable(planCalls("shop.total(of=[[1, 2.5 * 3], [4, 5]])", "calcc")))
}

func TestAWholeParameterHasNoExponent(t *testing.T) {
	for x, want := range map[float64]string{
		1e21:      "1000000000000000000000",
		-1.5e23:   "-150000000000000000000000",
		1 << 70:   "1180591620717411303424",
		1<<53 + 2: "9007199254740994",
		1e-7:      "1e-07",
	} {
		assert.Equal(t, want, string(compose.AppendOperand(nil, x)))
	}
	assert.Equal(t, "1000000000000000000000", string(must(compose.TypeNumber.Convert([]byte(`"1e+21"`)))))
	assert.Equal(t, "1.25e1", string(must(compose.TypeNumber.Convert([]byte(`1.25e1`)))))
}
