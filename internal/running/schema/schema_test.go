package schema

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/reply"
)

const (
	number = `{"type": "number"}`
	text   = `{"type": "string"}`
	leg    = `{"type": "object", "required": ["km"], "additionalProperties": false, "properties": {
		"km": {"type": "integer", "exclusiveMinimum": 0, "description": "How far."}, "by": {"enum": ["air", "sea"], "default": "air"}}}`
	tree = `{"anyOf": [{"type": "array", "items": {"$ref": "#/$defs/tree"}}, {"type": "array", "items": {"$ref": "#/$defs/tree"}}]}`
)

func withParameter(x string) *Schema {
	return Read([]byte(`{"$defs": {"leg": ` + leg + `, "tree": ` + tree + `, "loop": {"$ref": "#/$defs/loop"}}, "properties": {"x": ` + x + `}}`))
}

func TestFit(t *testing.T) {
	const legs = `{"anyOf": [{"type": "array", "items": {"allOf": [{"$ref": "#/$defs/leg"}]}}, {"type": "null"}]}`
	deep := strings.Repeat("[", 60) + "1" + strings.Repeat("]", 60)
	for _, c := range [][3]string{
		{number, `"350.00"`, `350`},
		{number, `"n/a"`, `the text "n/a" is not a number`},
		{number, `null`, `null is not a number`},
		{number, `{"price": 4.5}`, `4.5`},
		{number, `{"volume": 4}`, `a record is not a number: {volume: number}`},
		{text, `1.50`, `"1.50"`},
		{text, `{"a":1}`, `"{\"a\":1}"`},
		{text, `true`, `expected text, not true`},
		{`{"type": ["string", "integer"]}`, `"7"`, `"7"`},
		{`{"type": ["string", "integer"]}`, `7`, `7`},
		{`{"type": "integer"}`, `7.5`, `expected a whole number, not 7.5`},
		{`{"type": "boolean"}`, `"true"`, `true`},
		{`{"enum": ["1", "2"]}`, `2`, `"2"`},
		{`{"type": "string", "nullable": true}`, `null`, `null`},
		{`{"type": "number", "multipleOf": 0.01, "minimum": 0, "exclusiveMinimum": true}`, `19.99`, `19.99`},
		{`{"type": "string", "pattern": "^\\d+$"}`, `"a"`, `expected text that matches "^\\d+$", not "a"`},
		{`{"type": "string", "pattern": "^(?!\\.)\\w+@"}`, `"a@b.example"`, `"a@b.example"`},
		{`{"$ref": "#/$defs/loop"}`, `"7"`, `"7"`},
		{`{"$ref": "#/$defs/tree"}`, deep, deep},
		{legs, `[{"km": "12", "by": "sea"}]`, `[{"km": 12, "by": "sea"}]`},
		{legs, `"[{\"km\": 1}]"`, `[{"km": 1}]`},
		{legs, `[{"km": 1}, {"km": 0}]`, `item 1: member km: expected more than 0, not 0`},
		{legs, `[{"km": 1, "by": "road"}]`, `item 0: member by: expected "air" or "sea", not "road"`},
		{legs, `[{"by": "air"}]`, `item 0: the record needs the member km`},
		{legs, `[{"km": 1, "via": 2}]`, `item 0: expected {km: integer, by?: "air"|"sea"}, which has no member via`},
	} {
		value, err := reply.Decode(c[1])
		require.NoError(t, err)
		value.Name = "get_price"
		if fitted, err := withParameter(c[0]).Fit("x", value); err != nil {
			assert.EqualError(t, err, c[2])
		} else {
			assert.Equal(t, c[2], ast.FormatData(fitted))
		}
	}
}

func TestOutlineAndNotes(t *testing.T) {
	s := withParameter(`{"type": "array", "items": {"$ref": "#/$defs/leg"}, "maxItems": 3}`)
	assert.Equal(t, `x?: [{…}]`, s.Parameters(0))
	assert.Equal(t, `x?: [{km: integer, by?: "air"|"sea"}]`, s.Parameters(1))
	assert.Equal(t, []string{"x: (a length of at most 3)", "x[].km: How far. (more than 0)", `x[].by: (default "air")`}, s.Notes(1))
}

func FuzzSchema(f *testing.F) {
	f.Add(leg, `{"km": 1}`)
	f.Add(tree, `[[1]]`)
	f.Add(`{"$ref": "#"}`, `{"x": {"x": 1}}`)
	f.Fuzz(func(t *testing.T, x, given string) {
		s := withParameter(x)
		require.NotContains(t, s.Parameters(5), "\n")
		s.Notes(5)
		if value, err := reply.Decode(given); err == nil {
			if fitted, err := s.Fit("x", value); err == nil {
				_, err = s.Fit("x", fitted)
				require.NoError(t, err, "what was fitted fits")
			}
		}
	})
}
