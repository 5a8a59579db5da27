package emit_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/emit"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/planner"
	"github.com/calcc-dev/calcc/planner/target"
)

const tutorial = "(10 + 5) * (20 - 5) / 5"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func mustPlan(source string, opts planner.Options) *planner.Plan {
	return must(planner.Arrange(context.Background(), must(eval.Load(context.Background(), source, grammar.Options{})), opts))
}

func builtin(name string) *target.Target {
	t, _ := target.Builtin(name)
	return t
}

func ExampleWriteCompose() {
	program, err := grammar.Parse("1 + 2 + 3", grammar.Options{})
	if err != nil {
		panic(err)
	}
	plan, err := planner.Compile(program, planner.Options{})
	if err != nil {
		panic(err)
	}
	if err := emit.WriteCompose(os.Stdout, plan, compose.DefaultAgentID, compose.Indented); err != nil {
		panic(err)
	}
	// Output:
	// [
	//   {
	//     "agentId": "ca1cca1c-0000-4000-8000-000000000001",
	//     "operation": "tools/addList",
	//     "params": {
	//       "args": [1, 2, 3]
	//     }
	//   }
	// ]
}

func ExampleWriteRounds() {
	plan := mustPlan("(1 + 2) * 3 / (9 - 5)", planner.Options{Mode: planner.AsWritten})
	if err := emit.WriteRounds(os.Stdout, plan); err != nil {
		panic(err)
	}
	// Output:
	// round 1  t0 = add(1, 2)
	//          t2 = subtract(9, 5)
	// round 2  t1 = multiply(t0, 3)
	// round 3  t3 = divide(t1, t2)
}

func TestEveryWayOfWritingALongBodyAgrees(t *testing.T) {
	source := "x = 1 + 2; x*x" + strings.Repeat(" + sum(x, 0.5, x)", 2000)
	plan := mustPlan(source, planner.Options{Mode: planner.AsWritten, Target: builtin("calcc")})
	for _, style := range []compose.Style{compose.Compact, compose.Indented} {
		want := string(compose.Append(nil, emit.Tasks(plan, compose.DefaultAgentID), style))
		var written strings.Builder
		require.NoError(t, emit.WriteCompose(&written, plan, compose.DefaultAgentID, style))
		assert.Zero(t, strings.Compare(want+"\n", written.String()))
		assert.Zero(t, strings.Compare(want, string(must(emit.AppendCompose(nil, plan, compose.DefaultAgentID, style)))))
	}
}

func TestRunNamesTheTaskAndItsFault(t *testing.T) {
	const ref = `{"source": {"field": "0", "taskId": "0"}, "type": "number"}`
	for _, c := range []struct{ target, tool, params, want string }{
		{"edenlayer", "sqrt", `"a": 4`, `unknown tool "tools/sqrt"; the target edenlayer has add, addList, divide,`},
		{"edenlayer", "add", `"a": 1`, `add needs the parameter "b"`},
		{"edenlayer", "add", `"a": 1, "y": 2`, `add has no parameter "y"; it takes a and b`},
		{"edenlayer", "add", `"a": 1, "b": "2"`, `parameter "b": expected a number, found the text "2"`},
		{"edenlayer", "add", `"a": 1, "b": null`, `parameter "b": expected a JSON number, found null`},
		{"edenlayer", "add", `"a": 1, "b": [2]`, `parameter "b": expected a number, found a list`},
		{"edenlayer", "add", `"a": 1, "b": 1e999`, `parameter "b": 1e999 is beyond the range of float64`},
		{"edenlayer", "add", `"a": 1, "b": ` + strings.Replace(ref, "number", "string", 1), `parameter "b": the reference's type must be "number"`},
		{"edenlayer", "add", `"a": 1, "b": ` + strings.Replace(ref, `"0"`, `"text"`, 1), `parameter "b": the reference's field must be "0"`},
		{"edenlayer", "mean", `"args": []`, `parameter "args" must be a list of one or more numbers`},
		{"edenlayer", "mean", `"args": [` + ref + `]`, `parameter "args" holds a reference`},
		{"edenlayer", "divide", `"a": 1, "b": ` + ref, "division by zero: divide(1, 0)"},
		{"edenlayer", "multiply", `"a": 1e200, "b": 1e200`, "the result is infinite, or overflows float64"},
		{"calcc", "sqrt", `"x": -1`, "the result is undefined: sqrt(-1)"},
		{"toolfuse", "add", `"a": 1, "b": 0.5`, "the target toolfuse takes only whole numbers"},
		{"agent-tars", "calculator", `"a": 1, "b": 2, "operation": "pow"`, `calculator needs a parameter "operation"`},
		{"agent-tars", "calculator", `"a": 1, "operation": "multiply"`, `calculator needs the parameter "b"`},
		{"agent-tars", "calculator", `"a": 1, "operation": "add", "b": ` + ref, `parameter "b": the target agent-tars answers with a sentence`},
	} {
		agent := builtin(c.target)
		tasks := emit.Tasks(mustPlan("0", planner.Options{Target: agent}), compose.DefaultAgentID)
		second := fmt.Appendf(nil, `{"agentId": %q, "operation": "tools/%s", "parents": ["0"], "params": {%s}}`, compose.DefaultAgentID, c.tool, c.params)
		_, err := emit.Run(append(tasks, must(compose.DecodeTask(second))), agent)
		assert.ErrorContains(t, err, "task 1: "+c.want)
	}
}

func BenchmarkAppendCompose(b *testing.B) {
	plan := mustPlan(tutorial, planner.Options{})
	var body []byte
	for b.Loop() {
		body = must(emit.AppendCompose(body[:0], plan, compose.DefaultAgentID, compose.Compact))
	}
}

// BenchmarkRunBody is the work of calcc eval --plan.
func BenchmarkRunBody(b *testing.B) {
	plan := mustPlan("0.5"+strings.Repeat(" + 1.5", 100_000), planner.Options{Mode: planner.AsWritten})
	body := must(emit.AppendCompose(nil, plan, compose.DefaultAgentID, compose.Compact))
	b.SetBytes(int64(len(body)))
	for b.Loop() {
		must(emit.Run(must(compose.Decode(body)), plan.Target))
	}
}
