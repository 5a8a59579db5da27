package compose_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/calcc-dev/calcc/emit/compose"
)

// body spells out $ as the keys that every task has, and @N as a reference to task N.
func body(short string) []byte {
	pairs := []string{"$", `"agentId": "` + compose.DefaultAgentID + `", "operation": "tools/add"`}
	for i := range 10 {
		pairs = append(pairs, fmt.Sprint("@", i), fmt.Sprintf(`{"source": {"field": "0", "taskId": "%d"}, "type": "number"}`, i))
	}
	return []byte(strings.NewReplacer(pairs...).Replace(short))
}

const everything = `[
	{$, "parents": ["1"], "executeOnParentFailure": true, "params": {"b": @1, "args": [1, @1, [2], []], "none": []}},
	{$, "params": {"big": 12345678901234567890.50, "text": "a,\"]}:\\", "\u00e9\"": null, "data": {"source": {"url": "x"}}}}
]`

func Example() {
	tasks, err := compose.Decode([]byte(`[
		{"agentId": "ca1cca1c-0000-4000-8000-000000000001", "operation": "tools/add", "params": {"a": 1, "b": 2}},
		{"agentId": "ca1cca1c-0000-4000-8000-000000000001", "operation": "tools/add", "parents": ["0"],
		 "params": {"a": {"source": {"field": "0", "taskId": "0"}, "type": "number"}, "b": 4}}
	]`))
	if err == nil {
		err = compose.Validate(tasks)
	}
	if err != nil {
		panic(err)
	}
	arguments, err := tasks[1].Resolve(func(compose.Reference) (json.RawMessage, error) { return []byte(`"3"`), nil })
	fmt.Println(string(arguments), err)
	// Output: {"a":3,"b":4} <nil>
}

func TestAnyParametersSurvive(t *testing.T) {
	tasks, err := compose.Decode(body(everything))
	require.NoError(t, err)
	order, err := compose.Order(tasks)
	require.NoError(t, err)
	assert.Equal(t, []int{1, 0}, order)

	marshalled, err := json.Marshal(tasks)
	require.NoError(t, err)
	for _, text := range [][]byte{marshalled, compose.Append(nil, tasks, compose.Compact), compose.Append(nil, tasks, compose.Indented)} {
		assert.JSONEq(t, string(body(everything)), string(text))
		assert.Contains(t, string(text), "12345678901234567890.50")
		var again []compose.Task
		require.NoError(t, json.Unmarshal(text, &again))
		assert.Equal(t, tasks, again)
	}

	arguments, err := tasks[0].Resolve(func(compose.Reference) (json.RawMessage, error) { return []byte("0"), nil })
	require.NoError(t, err)
	assert.JSONEq(t, `{"b":0,"args":[1,0,[2],[]],"none":[]}`, string(arguments))

	_, err = tasks[0].Resolve(func(compose.Reference) (json.RawMessage, error) { return nil, errors.New("no such field") })
	assert.EqualError(t, err, `parameter "b": the result of task 1: no such field`)
}

func TestFaults(t *testing.T) {
	for _, c := range []struct{ body, want string }{
		{``, "the body is not JSON: line 1, column 1: unexpected end"},
		{"[\n  {},\n]", "the body is not JSON: line 3, column 1: invalid character ']'"},
		{`[] []`, "after top-level value"},
		{"[\"\xff\"]", "not UTF-8"},
		{strings.Repeat("[", 1e6), "exceeded max depth"},
		{`{$}`, "expected a JSON array of tasks"},
		{`[]`, "the body has no tasks"},
		{`[null]`, "task 0: a task must be a JSON object, not null"},
		{`[{$}, {"operation": "tools/add"}]`, `task 1: "agentId" is missing`},
		{`[{$, "Params": {}}]`, `task 0: unknown key "Params"`},
		{`[{$, "operation": "tools/mean"}]`, `task 0: "operation" is given twice`},
		{`[{$, "params": {"a": 1, "\u0061": 2}}]`, `task 0: parameter "a" is given twice`},
		{`[{$, "params": null}]`, `task 0: "params" must be a JSON object, not null`},
		{`[{$}, {$, "parents": [0]}]`, `task 1: parents: expected a task's position as a string, such as "0", found 0`},
		{`[{$}, {$, "parents": ["00"]}]`, `found "00"`},
		{`[{$, "params": {"a": {"source": {"field": "0", "taskId": "0"}}}}]`, `task 0: parameter "a": "type" is missing`},
		{`[{$, "params": {"a": [{"source": {"taskID": "0"}, "type": "number"}]}}]`, `source: unknown key "taskID"`},
		{`[{"agentId": "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx", "operation": "tools/add"}]`, "is not a UUID"},
		{`[{"agentId": "` + compose.DefaultAgentID + `", "operation": "add"}]`, `task 0: operation "add" is not a capability and a method`},
		{`[{$, "parents": ["1"]}]`, "task 0: parent 1 does not exist"},
		{`[{$}, {$, "parents": ["0", "0"]}]`, "task 1: parent 0 is listed twice"},
		{`[{$}, {$, "params": {"a": @0}}]`, `task 1: parameter "a" refers to task 0, which is missing from parents`},
		{`[{$, "params": {"a": [@7]}}]`, `task 0: parameter "a" refers to task 7, which does not exist`},
		{`[{$}, {$, "parents": ["0"], "params": {"a": {"source": {"field": "0", "taskId": "0"}, "type": "float"}}}]`, `has the type "float"`},
		{`[{$, "parents": ["0"]}]`, "task 0: its parents form a cycle: 0 → 0"},
		{`[{$, "parents": ["1"]}, {$, "parents": ["2"]}, {$, "parents": ["1"]}]`, "task 1: its parents form a cycle: 1 → 2 → 1"},
	} {
		tasks, err := compose.Decode(body(c.body))
		if err == nil {
			err = compose.Validate(tasks)
		}
		require.ErrorAs(t, err, new(*compose.Error), "%.80s", c.body)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestConvert(t *testing.T) {
	for _, c := range []struct {
		to          compose.Type
		value, want string
	}{
		{compose.TypeNumber, `"9007199254740993"`, `9007199254740993`},
		{compose.TypeNumber, `" 1e-7\n"`, `1e-7`},
		{compose.TypeString, `12`, `"12"`},
		{compose.TypeArray, `"[1, 2]"`, `[1,2]`},
		{compose.TypeBoolean, `true`, `true`},
	} {
		got, err := c.to.Convert([]byte(c.value))
		require.NoError(t, err)
		assert.Equal(t, c.want, string(got))
	}
	for _, value := range []string{``, `null`, `"null"`, `""`, `"NaN"`, `"Inf"`, `"0x1p4"`, `1e999`, `"1 2"`, `true`, `[1]`} {
		_, err := compose.Number([]byte(value))
		assert.Error(t, err, value)
	}
	_, err := compose.TypeString.Convert([]byte("null"))
	assert.Error(t, err)
}

func TestAppendNumber(t *testing.T) {
	for x, want := range map[float64]string{math.Copysign(0, -1): "0", -12: "-12", 0.1: "0.1", 1 << 60: "1152921504606846976", 1e21: "1e+21"} {
		assert.Equal(t, want, string(compose.AppendNumber(nil, x)))
	}
	rapid.Check(t, func(t *rapid.T) {
		x := rapid.Float64().Draw(t, "x")
		got, err := compose.Number(compose.AppendNumber(nil, x))
		require.NoError(t, err)
		require.Zero(t, got-x)
	})
}

func TestLongChainInReverse(t *testing.T) {
	tasks := make([]compose.Task, 100_000)
	for i := range tasks {
		tasks[i] = compose.Task{AgentID: compose.DefaultAgentID, Operation: "tools/add", Parents: []int{(i + 1) % len(tasks)}}
	}
	require.EqualError(t, compose.Validate(tasks), "task 0: its parents form a cycle: 0 → 1 → 2 → 3 → 4 → 5 → 6 → 7 → … → 0")

	tasks[len(tasks)-1].Parents = nil
	order, err := compose.Order(tasks)
	require.NoError(t, err)
	assert.Equal(t, len(tasks)-1, order[0])
}

// FuzzDecode holds the decoder to encoding/json: what it accepts, it has read as that does.
func FuzzDecode(f *testing.F) {
	f.Add(body(everything))
	f.Add(body(`[{$, "params": {"a": 1, "b": 2}}, {$, "parents": ["0"], "params": {"a": @0, "b": @0}}]`))
	f.Fuzz(func(t *testing.T, data []byte) {
		tasks, err := compose.Decode(data)
		if err != nil {
			return
		}
		var plain []struct {
			AgentID, Operation string
			Parents            []string
			Params             map[string]json.RawMessage
		}
		require.NoError(t, json.Unmarshal(data, &plain))
		require.Len(t, tasks, len(plain))
		for i, task := range tasks {
			require.Equal(t, plain[i].Operation, task.Operation)
			require.Len(t, task.Params, len(plain[i].Params))
			for j, parent := range plain[i].Parents {
				require.Equal(t, parent, strconv.Itoa(task.Parents[j]))
			}
		}
		again, err := compose.Decode(compose.Append(nil, tasks, compose.Indented))
		require.NoError(t, err)
		require.Equal(t, tasks, again)
		if order, err := compose.Order(tasks); err == nil {
			require.Len(t, order, len(tasks))
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	data := body(`[{$, "params": {"a": 10, "b": 5}}, {$, "params": {"a": 20, "b": 5}},
		{$, "parents": ["0", "1"], "params": {"a": @0, "b": @1}}, {$, "parents": ["2"], "params": {"a": @2, "b": 5}}]`)
	for b.Loop() {
		tasks, err := compose.Decode(data)
		if err != nil || compose.Validate(tasks) != nil {
			b.Fatal("refused")
		}
	}
}
