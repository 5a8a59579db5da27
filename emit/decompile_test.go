package emit_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/calcc-dev/calcc/eval/graph"
	"github.com/calcc-dev/calcc/internal/library/evaluator"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/planner"
)

const (
	calculatorID = "11111111-0000-4000-8000-000000000001"
	otherID      = "22222222-0000-4000-8000-000000000002"
)

// ref is a reference to a number.
func ref(task int, field string) string {
	return fmt.Sprintf(`{"source":{"field":%q,"taskId":"%d"},"type":"number"}`, field, task)
}

// task writes a task as AppendCompose does.
func task(agentID, tool, params string, parents ...int) string {
	var positions []string
	for _, parent := range parents {
		positions = append(positions, fmt.Sprintf(`"%d"`, parent))
	}
	if positions == nil {
		return fmt.Sprintf(`{"agentId":%q,"operation":"tools/%s","params":{%s}}`, agentID, tool, params)
	}
	return fmt.Sprintf(`{"agentId":%q,"operation":"tools/%s","parents":[%s],"params":{%s}}`, agentID, tool, strings.Join(positions, ","), params)
}

func body(tasks ...string) string { return "[" + strings.Join(tasks, ",") + "]" }

func replan(t *testing.T, text string) string {
	t.Helper()
	program, agentID, err := emit.Decompile([]byte(text), emit.DecompileOptions{})
	require.NoError(t, err)
	plan, err := planner.Arrange(context.Background(), program, planner.Options{})
	require.NoError(t, err)
	return string(must(emit.AppendCompose(nil, plan, agentID, compose.Compact)))
}

func TestDecompileLeavesOtherTasksAsTheyCame(t *testing.T) {
	lookUp := task(otherID, "price", `"id":12345678901234567890,"filter":{"open":null},"tags":["a",1.50]`)
	notify := func(total int) string {
		text := strings.Replace(ref(total, "0"), "number", "string", 1)
		return strings.Replace(task(otherID, "notify", `"text":`+text, 0, total), `,"params"`, `,"executeOnParentFailure":true,"params"`, 1)
	}
	assert.Equal(t,
		body(lookUp, task(calculatorID, "addList", `"args":[1.5,2,3]`), task(calculatorID, "multiply", `"a":`+ref(1, "0")+`,"b":`+ref(0, "last"), 0, 1), notify(1)),
		replan(t, body(
			lookUp,
			task(calculatorID, "add", `"a":1.5,"b":2`),
			task(calculatorID, "add", `"a":`+ref(1, "0")+`,"b":3`, 1),
			task(calculatorID, "multiply", `"a":`+ref(2, "0")+`,"b":`+ref(0, "last"), 0, 2),
			notify(2),
		)))
}

func TestDecompileKeepsTheOrderOfCalls(t *testing.T) {
	ordered := body(
		task(otherID, "open", ""),
		task(calculatorID, "add", `"a":1,"b":2`, 0),
		task(otherID, "pay", `"amount":`+ref(1, "0"), 1),
	)
	assert.Equal(t, ordered, replan(t, ordered))
}

func TestDecompileAnswersWithEachChildlessTask(t *testing.T) {
	program, _, err := emit.Decompile([]byte(body(
		task(calculatorID, "multiply", `"a":`+ref(2, "0")+`,"b":-0.1`, 2),
		task(calculatorID, "add", `"a":9007199254740993,"b":2`),
		task(calculatorID, "subtract", `"a":5,"b":2`),
	)), emit.DecompileOptions{})
	require.NoError(t, err)
	assert.Equal(t, "[-0.3, 9007199254740995]", ast.FormatData(must(evaluator.Answer(t.Context(), program))))
}

func TestDecompiledProgramGrowsAsTheBodyDoes(t *testing.T) {
	tasks := []string{task(otherID, "get", "")}
	for i := range 200 {
		tasks = append(tasks, task(calculatorID, "add", `"a":`+ref(i, "0")+`,"b":`+ref(i, "0"), i))
	}
	program, _, err := emit.Decompile([]byte(body(tasks...)), emit.DecompileOptions{})
	require.NoError(t, err)
	assert.Less(t, len(graph.Format(program)), 25*len(tasks))
}

func TestDecompileDoesNotGuessTheCalculator(t *testing.T) {
	text := []byte(body(task(otherID, "add", `"a":1,"b":2`), task(calculatorID, "add", `"a":`+ref(0, "0")+`,"b":2`, 0)))
	_, _, err := emit.Decompile(text, emit.DecompileOptions{})
	assert.ErrorContains(t, err, "both have tools of the target")

	for _, opts := range []emit.DecompileOptions{{AgentID: calculatorID}, {Names: map[string]string{otherID: "agent1"}}} {
		program, agentID, err := emit.Decompile(text, opts)
		require.NoError(t, err)
		assert.Equal(t, calculatorID, agentID)
		assert.Equal(t, "agent1.add(a=1, b=2) + 2", graph.Format(program))
	}
}

func TestAFaultOfADecompiledProgramPointsAtItsTask(t *testing.T) {
	faulty := task(calculatorID, "divide", `"a":`+ref(0, "0")+`,"b":0`, 0)
	program, _, err := emit.Decompile([]byte("[\n"+task(calculatorID, "add", `"a":1,"b":2`)+",\n  "+faulty+"]"), emit.DecompileOptions{})
	require.NoError(t, err)
	_, err = planner.Arrange(context.Background(), program, planner.Options{})
	var refusal *ast.Error
	require.ErrorAs(t, err, &refusal)
	assert.Equal(t, faulty, refusal.Source[refusal.Span.Start:refusal.Span.End])
}

func FuzzDecompile(f *testing.F) {
	f.Add(body(task(otherID, "get", `"k":[1,"x",{"y":null}]`), task(calculatorID, "mean", `"args":[1e3,`+ref(0, "x")+`]`, 0)))
	f.Add(body(task(calculatorID, "add", `"a":1,"b":-2`), task(otherID, "put", `"v":[`+ref(0, "0")+`]`, 0)))
	f.Fuzz(func(t *testing.T, text string) {
		program, _, err := emit.Decompile([]byte(text), emit.DecompileOptions{})
		if err != nil {
			return
		}
		assert.NotEmpty(t, graph.Format(program))
		if plan, err := planner.Arrange(context.Background(), program, planner.Options{}); err == nil {
			out := must(emit.AppendCompose(nil, plan, calculatorID, compose.Compact))
			require.True(t, json.Valid(out))
			assert.NoError(t, compose.Validate(must(compose.Decode(out))))
		}
	})
}
