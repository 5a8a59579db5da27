package dispatch

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/running/schema"
)

// pass returns what a tool is given for a parameter with this schema, or why it is not called.
func pass(t *testing.T, answer, param, wanted string) string {
	tasks, err := compose.Decode(fmt.Appendf(nil, `[{"agentId": "", "operation": "tools/get_price"},
		{"agentId": "", "operation": "tools/use", "parents": ["0"], "params": {"x": %s}}]`, param))
	require.NoError(t, err)
	job := Job{Tasks: tasks}
	if wanted != "" {
		const defs = `{"id": {"type": "string"}, "loop": {"$ref": "#/$defs/loop"}}`
		job.Schema = func(*compose.Task) *schema.Schema {
			return schema.Read(fmt.Appendf(nil, `{"$defs": %s, "properties": {"x": %s}}`, defs, wanted))
		}
	}
	var given string
	statuses := Run(t.Context(), func(_ context.Context, call Call) (string, error) {
		if call.Tool == "use" {
			given = string(call.Args[len(`{"x":`) : len(call.Args)-1])
		}
		return answer, nil
	}, job)
	if statuses[1].State == Failed {
		assert.Equal(t, FateNotStarted, statuses[1].Fate())
		return refused
	}
	return given
}

const refused = "refused"

func ref(field, typ string) string {
	return fmt.Sprintf(`{"source": {"field": %q, "taskId": "0"}, "type": %q}`, field, typ)
}

func TestTheReceivingSchemaDecidesAType(t *testing.T) {
	const (
		record   = `{"z":12345678901234567890.10,"a":[null,true,"7"]}`
		number   = `{"type": "number"}`
		text     = `{"type": "string"}`
		optional = `{"anyOf": [{"$ref": "#/$defs/id"}, {"type": "null"}]}`
		either   = `{"type": ["string", "integer"]}`
	)
	whole := ref("0", "number")
	for _, c := range []struct{ answer, param, schema, want string }{
		{record, whole, `{}`, record},
		{record, whole, `{"$ref": "#/$defs/loop"}`, record},
		{record, whole, `{"type": "object"}`, record},
		{record, whole, number, refused},
		{record, ref("z", "string"), number, `12345678901234567890.10`},
		{record, ref("a", "number"), `true`, `[null,true,"7"]`},
		{record, ref("b", "number"), `{}`, refused},
		{`Payment sent`, whole, `{}`, `"Payment sent"`},
		{`Payment sent`, whole, `{"enum": ["Payment sent"]}`, `"Payment sent"`},
		{`Payment sent`, whole, number, refused},
		{`Payment sent`, whole, ``, refused},
		{`1.50`, ref("0", "string"), `{}`, `"1.50"`},
		{`1.50`, whole, text, `"1.50"`},
		{`1.50`, ref("0", "string"), ``, `"1.50"`},
		{`"350.00"`, whole, number, `350.00`},
		{`"350.00"`, whole, either, `"350.00"`},
		{`7`, whole, either, `7`},
		{`1e21`, whole, number, `1000000000000000000000`},
		{`12e3`, whole, `{}`, `12e3`},
		{`{"result": "Oslo"}`, whole, `{}`, `"Oslo"`},
		{`{"result": [1.50, null]}`, whole, `{}`, `[1.50,null]`},
		{`{"result": ` + record + `}`, ref("z", "number"), number, `12345678901234567890.10`},
		{`{"result": 7}`, ref("result", "number"), number, `7`},
		{`{"result": 0, "error": "closed"}`, ref("result", "number"), number, refused},
		{`{"file": "{\"a\": 1}"}`, whole, `{}`, `{"a":1}`},
		{`{"price": 7}`, whole, number, `7`},
		{`{"price": 7}`, whole, `{}`, `{"price":7}`},
		{`{"status": 401}`, whole, number, refused},
		{`The sum of 1 and 2 is 3.`, whole, number, `3`},
		{`7`, whole, optional, `"7"`},
		{`7`, whole, `{"type": "array"}`, refused},
		{`null`, whole, `{}`, `null`},
		{`null`, whole, optional, `null`},
		{`null`, whole, number, refused},
		{`null`, whole, text, refused},
		{`true`, whole, `{"type": "boolean"}`, `true`},
		{`true`, whole, number, refused},
		{`7`, "[" + whole + "]", `{"anyOf": [{"items": ` + text + `}, {"type": "null"}]}`, `["7"]`},
		{record, "[1," + whole + "]", `{"type": "array"}`, "[1," + record + "]"},
	} {
		assert.Equal(t, c.want, pass(t, c.answer, c.param, c.schema), "%+v", c)
	}
}
