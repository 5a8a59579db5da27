package draft

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/running/platform"
	"github.com/calcc-dev/calcc/internal/serving/agent"
	"github.com/calcc-dev/calcc/internal/serving/gate"
	"github.com/calcc-dev/calcc/planner/target"
)

const (
	number = `{"type": "number"}`
	whole  = `{"type": "integer"}`
	list   = `{"type": "array", "items": {"type": "number"}}`
)

// tool requires each of its parameters, which are given as a name and then a schema.
func tool(name string, params ...string) platform.Tool {
	properties, required := map[string]json.RawMessage{}, []string{}
	for pair := range slices.Chunk(params, 2) {
		properties[pair[0]], required = json.RawMessage(pair[1]), append(required, pair[0])
	}
	schema, _ := json.Marshal(map[string]any{"type": "object", "properties": properties, "required": required})
	return platform.Tool{Name: name, InputSchema: schema, ReadOnly: true}
}

func each(names string, params ...string) (tools []platform.Tool) {
	for name := range strings.FieldsSeq(names) {
		tools = append(tools, tool(name, params...))
	}
	return tools
}

func TestDerivesEachBuiltInTarget(t *testing.T) {
	for name, tools := range map[string][]platform.Tool{
		"edenlayer":        append(each("add subtract multiply divide", "a", number, "b", number), each("addList multiplyList mean", "args", list)...),
		"edenlayer-sample": append(each("add subtract multiply", "a", number, "b", number), each("addList multiplyList subtractList", "args", list)...),
		"pi":               each("addition-tool subtraction-tool multiplication-tool division-tool", "x", number, "y", number),
		"toolfuse":         each("add", "a", whole, "b", whole),
		"agent-tars":       each("calculator", "operation", `{"type": "string", "enum": ["add", "subtract", "multiply", "divide"]}`, "a", number, "b", number),
		"single-tool": each("CalculatorTool", "operand2", number, "operand1", number,
			"operation", `{"type": "string", "description": "One of 'add', 'subtract', 'multiply' and 'divide'"}`),
	} {
		want, _ := target.Builtin(name)
		got, notes, err := Target(t.Context(), Agent{Name: name, Tools: tools})
		require.NoError(t, err)
		assert.Empty(t, notes)
		got.Description, got.Result.After = want.Description, want.Result.After // the usual reading finds that number too
		assert.Equal(t, string(want.YAML()), string(got.YAML()))
	}
}

func TestDerivesOurOwnAgentByCallingIt(t *testing.T) {
	got, notes, err := Target(t.Context(), Agent{Tools: agent.Registration("").Capabilities.Tools, Call: agent.New(gate.New()).Call})
	require.NoError(t, err)
	want, _ := target.Builtin("calcc")
	assert.Equal(t, slices.Collect(want.Tools()), slices.Collect(got.Tools()))
	assert.Equal(t, want.Calculate, got.Calculate)
	assert.Len(t, notes, 1, "plan")
}

func placements(t *target.Target) (lines []string) {
	for tool := range t.Tools() {
		lines = append(lines, fmt.Sprint(tool.Op, " ", tool.Name, tool.Params))
	}
	return lines
}

func TestSchemasCountAsWellAsNames(t *testing.T) {
	opaque := tool("op7", "p", number, "q", number)
	opaque.Description = "Multiplies two numbers together."
	got, notes, err := Target(t.Context(), Agent{Tools: []platform.Tool{
		tool("add", "values", list),
		tool("math_sum", "a", number, "b", number),
		tool("plus", "a", number, "b", number),
		tool("divideNumbers", "divisor", number, "dividend", `{"anyOf": [{"type": "number"}, {"type": "string"}]}`),
		opaque,
		tool("add_tax", "price", number, "rate", number),
		tool("subtract", "a", number, "b", number, "account", `{"type": "string"}`),
		tool("sqrt", "a", number, "b", number),
		tool("log", "x", number),
		tool("mod", "a", whole, "b", whole),
	}})
	require.NoError(t, err)
	assert.Equal(t, []string{"add math_sum[a b]", "multiply op7[p q]", "divide divideNumbers[dividend divisor]", "sum add[values]"}, placements(got))
	assert.Equal(t, []string{
		`left out "plus": "math_sum" already does add`,
		`left out "add_tax": it does not name an operation that calcc knows`,
		`left out "subtract": it needs "account", which is neither an operand nor the name of an operation`,
		`left out "sqrt": it takes 2 numbers, and sqrt takes 1`,
		`left out "log": a logarithm with no base may be natural or common`,
		`left out "mod": it takes only whole numbers, unlike the other tools`,
	}, notes)
}

func TestCallsSettleWhatNamesCannot(t *testing.T) {
	call := func(_ context.Context, call dispatch.Call) (string, error) {
		var x struct{ P, Q float64 }
		err := json.Unmarshal(call.Args, &x)
		require.NotEqual(t, "transfer", call.Tool, "only tools that look like arithmetic are called")
		answers := map[string]float64{"subtract": x.Q - x.P, "log": math.Log10(x.P), "mod": math.Mod(x.P, x.Q), "sin": math.Sin(x.P * math.Pi / 180)}
		return fmt.Sprint("Result: ", answers[call.Tool]), err
	}
	got, notes, err := Target(t.Context(), Agent{Call: call, Tools: append(each("subtract mod transfer", "p", number, "q", number), each("log sin", "p", number)...)})
	require.NoError(t, err)
	assert.Equal(t, []string{"subtract subtract[q p]", "log10 log[p]"}, placements(got))
	require.Len(t, notes, 4)
	assert.Contains(t, notes[3], "answers with a sentence")
	assert.Equal(t, `left out "mod": given {"p":-7,"q":2} it answered "Result: -1", and mod gives 1`, notes[0])
}

func TestOnlyReadOnlyToolsAreCalled(t *testing.T) {
	tools := each("add subtract", "p", number, "q", number)
	tools[0].ReadOnly = false
	got, notes, err := Target(t.Context(), Agent{Tools: tools, Call: func(_ context.Context, call dispatch.Call) (string, error) {
		assert.Equal(t, "subtract", call.Tool)
		return "Result: -9", nil
	}})
	require.NoError(t, err)
	assert.Equal(t, []string{"add add[p q]", "subtract subtract[p q]"}, placements(got))
	require.Len(t, notes, 2)
	assert.Contains(t, notes[1], "read-only: add;")
}

// Whatever a file holds, a draft made from it must read back as the same target.
func FuzzDecode(f *testing.F) {
	tools, _ := json.Marshal(append(each("add", "a: #", number, "b", `{"$ref": "#/properties/a: #"}`), tool("calc", "n", list, "op", `{"enum": ["*", "mean"]}`)))
	for _, form := range []string{`%s`, `{"tools": %s}`, `{"result": {"tools": %s}}`, `{"name": "a\nb", "capabilities": {"tools": %s}}`} {
		text := fmt.Appendf(nil, form, tools)
		described, err := Decode(text)
		require.NoError(f, err)
		require.Len(f, described.Tools, 2)
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		described, _ := Decode(text)
		if drafted, _, err := Target(t.Context(), described); err == nil {
			read, err := target.Parse(string(drafted.YAML()))
			require.NoError(t, err)
			require.Equal(t, drafted, read)
		}
	})
}

func TestAnOutputSchemaNamesTheResultWithoutACall(t *testing.T) {
	tools := each("add subtract", "a", number, "b", number)
	for i := range tools {
		tools[i].OutputSchema = []byte(`{"properties": {"a": ` + number + `, "total": ` + number + `, "unit": {"type": "string"}}}`)
	}
	got, _, err := Target(t.Context(), Agent{Tools: tools})
	require.NoError(t, err)
	assert.Equal(t, "total", got.Result.Field)
}

func TestToolsThatNameTheirResultsDifferently(t *testing.T) {
	got, notes, err := Target(t.Context(), Agent{Tools: each("add divide", "a", number, "b", number), Call: func(_ context.Context, call dispatch.Call) (string, error) {
		return map[string]string{"add": `{"sum": -5}`, "divide": `{"quotient": -2.33}`}[call.Tool], nil
	}})
	require.NoError(t, err)
	assert.Equal(t, []string{"add add[a b]", "divide divide[a b]"}, placements(got))
	assert.Equal(t, target.Result{Field: target.DefaultField}, got.Result)
	require.Len(t, notes, 1)
	assert.Contains(t, notes[0], "rounds its answers")
}
