package router

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/emit/compose"
)

const (
	bounded = `{"$schema": "http://json-schema.org/draft-04/schema#", "type": "object", "required": ["a", "op"],
		"properties": {"a": {"type": "number", "minimum": 10}, "op": {"enum": ["root"]}}}`
	reference = `{"source": {"field": "0", "taskId": "0"}, "type": "number"}`
)

func checkParams(schema, params string) error {
	task, err := compose.DecodeTask([]byte(`{"agentId": "", "operation": "", "params": ` + params + `}`))
	if err != nil {
		return err
	}
	return newSignature([]byte(schema)).check(&task)
}

func TestOnlyWhatIsKnownIsChecked(t *testing.T) {
	require.NoError(t, checkParams(bounded, `{"a": 10, "op": "root"}`))
	require.NoError(t, checkParams(bounded, `{"a": `+reference+`, "op": "root"}`))
	require.ErrorContains(t, checkParams(bounded, `{"a": 9, "op": "root"}`), "minimum")
	require.ErrorContains(t, checkParams(bounded, `{"a": `+reference+`, "op": "other"}`), "enum")
	require.ErrorContains(t, checkParams(bounded, `{"a": `+reference+`}`), "required")
	require.NoError(t, checkParams(bounded, `{"a": 10, "op": `+reference+`}`))
	require.ErrorContains(t, checkParams(bounded, `{"a": 9, "op": `+reference+`}`), "minimum")
	require.ErrorContains(t, checkParams(`{"additionalProperties": false}`, `{"a": [`+reference+`]}`), "additional")
	require.NoError(t, checkParams(`{"additionalProperties": true}`, `{"a": `+reference+`, "b": 1e999}`))
}

func TestSchemaThatCannotBeCompiledIsLeftToTheAgent(t *testing.T) {
	const email = `{"required": ["to"], "properties": {"to": {"type": "string", "pattern": "^(?!x).+@.+$"}}}`
	require.NoError(t, checkParams(email, `{"to": "x"}`))
	require.ErrorContains(t, checkParams(email, `{}`), "required")
}

// No schema may crash or hang the check.
func FuzzSchema(f *testing.F) {
	f.Add(bounded, `{"a": `+reference+`, "op": "root"}`)
	f.Add(`{"$defs": {"a": {"$ref": "#/$defs/b"}, "b": {"anyOf": [{"$ref": "#/$defs/a"}]}}, "$ref": "#/$defs/a"}`, `{}`)
	f.Add(`{"$id": "urn:a", "allOf": [{"$id": "urn:a", "$ref": "#/not"}], "not": {"items": [true]}}`, `{"a": [1]}`)
	f.Add(`{"$REF": "#"}`, `{}`)
	f.Add(`{"$ref": "#/$defs/a", "$defs": {"a": {"$ref": "#/$defs/a"}}, "$defs": {"b": {}}}`, `{}`)
	f.Fuzz(func(_ *testing.T, schema, params string) { _ = checkParams(schema, params) })
}
