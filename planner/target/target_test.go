package target_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/planner/target"
)

func ExampleNew() {
	t, err := target.New(target.Target{Name: "adder"},
		target.Tool{Op: ast.Add, Name: "plus", Params: []string{"left", "right"}})
	if err != nil {
		panic(err)
	}
	fmt.Printf("%s", t.YAML())
	// Output:
	// version: 1
	// name: adder
	// listReferences: false
	// integersOnly: false
	// result:
	//   field: "0"
	// tools:
	//   add:
	//     name: plus
	//     params: [left, right]
}

func ExampleBuiltin() {
	pi, _ := target.Builtin("pi")
	fmt.Println(pi.Tool(ast.Divide).Name, pi.Tool(ast.Divide).Params, pi.Tool(ast.Mean) != nil)
	// Output: division-tool [x y] false
}

func TestBuiltinsReadBack(t *testing.T) {
	for _, name := range target.Names() {
		builtin, ok := target.Builtin(name)
		require.True(t, ok)
		assert.Equal(t, name, builtin.Name)
		again, err := target.Parse(string(builtin.YAML()))
		require.NoError(t, err)
		assert.Equal(t, builtin, again)
	}
}

func TestOurAgentHasEveryFunctionAndRunsDefaultPlans(t *testing.T) {
	ours, _ := target.Builtin("calcc")
	for op := range ast.Functions() {
		assert.NotNil(t, ours.Tool(op), op)
	}
	for tool := range target.Default().Tools() {
		assert.Equal(t, tool, ours.Tool(tool.Op))
	}
}

// The sample stands for the files that users keep: it must open in every release.
func TestVersion1StillOpens(t *testing.T) {
	text, err := os.ReadFile("testdata/version1.yaml")
	require.NoError(t, err)
	got, err := target.Parse(string(text))
	require.NoError(t, err)

	fixed := map[string]any{"op": "+", "scale": json.Number("12345678901234567890.125"), "code": "7", "exact": true}
	want, err := target.New(
		target.Target{Name: "sample", Description: "Every key", ListReferences: true, IntegersOnly: true, Result: target.Result{Field: "value", After: "is"}},
		target.Tool{Op: ast.Add, Name: "calc", Params: []string{"x", "y"}, Fixed: fixed},
		target.Tool{Op: ast.Sum, Name: "total", Params: []string{"numbers"}},
	)
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

func TestAnyNameSurvivesYAML(t *testing.T) {
	for _, name := range []string{"y", "null", "1e5", "007", "a,b", "a]", "#x", "a:b", "*x", "&x", "!x", `"`, "'", `\`, "{", "é", "<<", "~", "-", "a\nb: c", " a ", "\x1b[2J"} {
		want, err := target.New(target.Target{Name: name, Description: name, Result: target.Result{Field: name, After: name}},
			target.Tool{Op: ast.Abs, Name: "abs", Params: []string{name}, Fixed: map[string]any{name + "2": name}})
		require.NoError(t, err)
		got, err := target.Parse(string(want.YAML()))
		require.NoError(t, err, "%s", want.YAML())
		assert.Equal(t, want, got, "%s", want.YAML())
	}
}

func TestFaultsArePositioned(t *testing.T) {
	const head = "version: 1\nname: mine\n"
	const add = "tools:\n  add: {name: add, params: [a, b]}\n"
	for text, want := range map[string]string{
		"":                                   `1:1: expected a target file with "version: 1"`,
		"name: x\nversion: 2\nnovel: true\n": `2:1: expected a target file with "version: 1"`,
		"- add\n":                            "1:1: expected lines of the form name: value",
		"version: 1\n" + add:                 "1:1: the target has no name",
		head:                                 "1:1: the target has no tools",
		head + "name: again\n":               `3:1: mapping key "name" already defined at [2:1]`,
		head + "lists: true\n" + add:         `3:1: unknown field "lists"`,
		head + "integersOnly: maybe\n" + add: "3:15: expected true or false",
		head + add + "---\n" + head:          "5:1: the file holds a second YAML document",

		head + "tools:\n  plus: {name: add, params: [a, b]}":                           `4:3: "plus" is not an operation`,
		head + "tools:\r\n  # é\r\n  add: {name: é, params: [a]}":                      "5:18: params must hold one name for each operand of add: 2, not 1",
		head + "tools:\n  addList: {name: s, params: [a, b]}":                          "4:22: sum takes a list, so params must hold one name, not 2",
		head + "tools:\n  add: {params: [a, b]}":                                       "4:3: the tool for add needs a name, without spaces",
		head + "tools:\n  add: {name: f, params: [a, a]}":                              `4:18: add names the argument "a" twice`,
		head + "tools:\n  add: {name: f, parms: [a, b]}":                               `4:18: unknown field "parms"`,
		head + "tools:\n  add: {name: f, params: [a, b], fixed: {c: [1]}}":             `4:34: the fixed argument "c" must be text, a number, true or false`,
		head + add + "  subtract: {name: add, params: [a, b]}":                         `5:14: add and subtract both call "add", and no fixed argument tells them apart`,
		head + "tools:\n  avg: {name: f, params: [a]}\n  mean: {name: g, params: [a]}": "5:3: mean is described twice",
	} {
		_, err := target.Parse(text)
		var positioned *ast.Error
		if assert.ErrorAs(t, err, &positioned, text) {
			assert.EqualError(t, positioned, want, text)
		}
	}
}

func TestResultNumber(t *testing.T) {
	plain, sentence := target.Result{}, target.Result{After: "="}
	for text, want := range map[string]float64{"8": 8, "-2.5\n": -2.5, "1e+21": 1e21, `"12"`: 12} {
		got, err := plain.Number(text)
		require.NoError(t, err)
		assert.Equal(t, want, got)
		got, err = sentence.Number("5 add 3 = " + text)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	for _, text := range []string{"", "null", "NaN", "Infinity", "0x1p4", "1e999", "8 apples", "Error: Cannot divide by zero."} {
		_, err := plain.Number(text)
		assert.Error(t, err, text)
		_, err = sentence.Number("1 divide 0 = " + text)
		assert.Error(t, err, text)
	}
	_, err := sentence.Number("It is 8")
	assert.Error(t, err)
}

func FuzzParse(f *testing.F) {
	for _, name := range target.Names() {
		builtin, _ := target.Builtin(name)
		f.Add(string(builtin.YAML()))
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := target.Parse(text)
		if err != nil {
			require.ErrorAs(t, err, new(*ast.Error))
			return
		}
		_, err = target.Parse(string(parsed.YAML()))
		require.NoError(t, err)
	})
}

func TestTwoOperandsInAList(t *testing.T) {
	const file = "version: 1\nname: lists\nlistReferences: true\ntools:\n  divide: {name: divide, params: [numbers], list: true}\n"
	parsed, err := target.Parse(file)
	require.NoError(t, err)
	assert.True(t, parsed.Tool(ast.Divide).TakesList())
	for want, text := range map[string]string{
		"needs listReferences: true":  strings.Replace(file, "listReferences: true\n", "", 1),
		"an operation on two numbers": strings.Replace(file, "divide:", "sqrt:", 1),
		"must hold one name":          strings.Replace(file, "[numbers]", "[a, b]", 1),
	} {
		_, err := target.Parse(text)
		assert.ErrorContains(t, err, want)
	}
}
