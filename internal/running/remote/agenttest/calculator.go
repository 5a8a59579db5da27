// Package agenttest has an agent of each kind that calcc speaks to, for tests. They
// are written without the SDK, and refuse whatever the real ones refuse.
package agenttest

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"
)

// Calculator has the tools add, subtract, multiply and divide.
type Calculator struct {
	// Undeclared leaves out that the tools are read-only.
	Undeclared bool
	// Lists makes each tool take one list, called numbers, in place of a and b.
	Lists bool
	// Result gives the JSON of a tools/call result; nil means the number in a text item.
	Result func(value float64) string
	// Page, if not nil, gives the JSON of each tools/list result.
	Page func(cursor string) string

	calls atomic.Int64
}

// Calls counts the calls that reached a tool.
func (c *Calculator) Calls() int { return int(c.calls.Load()) }

var operations = map[string]func(a, b float64) float64{
	"add":      func(a, b float64) float64 { return a + b },
	"subtract": func(a, b float64) float64 { return a - b },
	"multiply": func(a, b float64) float64 { return a * b },
	"divide":   func(a, b float64) float64 { return a / b },
}

func (c *Calculator) calculate(tool string, args json.RawMessage) (float64, error) {
	c.calls.Add(1)
	var given struct {
		A, B    *float64
		Numbers []float64
	}
	if err := json.Unmarshal(args, &given); err != nil {
		return 0, err
	}
	if !c.Lists && given.A != nil && given.B != nil {
		given.Numbers = []float64{*given.A, *given.B}
	}
	switch {
	case operations[tool] == nil:
		return 0, errors.New("unknown tool " + tool)
	case len(given.Numbers) == 0:
		return 0, errors.New("an operand is missing")
	case tool == "divide" && slices.Contains(given.Numbers[1:], 0):
		return 0, errors.New("division by zero")
	}
	value := given.Numbers[0]
	for _, x := range given.Numbers[1:] {
		value = operations[tool](value, x)
	}
	return value, nil
}

type request struct {
	JSONRPC string
	ID      json.RawMessage
	Method  string
	Params  struct {
		Name, Cursor string
		Arguments    json.RawMessage
	}
}

const version = "2025-06-18"

// respond returns the JSON-RPC response to a request.
func (c *Calculator) respond(r request) string {
	result := func(body string) string { return fmt.Sprintf(`{"jsonrpc": "2.0", "id": %s, "result": %s}`, r.ID, body) }
	switch r.Method {
	case "initialize":
		return result(`{"protocolVersion": "` + version + `", "capabilities": {"tools": {}}, "serverInfo": {"name": "mock", "version": "1"}}`)
	case "tools/list":
		if c.Page != nil {
			return result(c.Page(r.Params.Cursor))
		}
		return result(c.tools())
	case "tools/call":
		switch value, err := c.calculate(r.Params.Name, r.Params.Arguments); {
		case err != nil:
			return rpcError(string(r.ID), -32603, err.Error())
		case c.Result != nil:
			return result(c.Result(value))
		default:
			return result(fmt.Sprintf(`{"content": [{"type": "text", "text": "%v"}]}`, value))
		}
	}
	return rpcError(string(r.ID), -32601, "Method not found")
}

func rpcError(id string, code int, message string) string {
	return fmt.Sprintf(`{"jsonrpc": "2.0", "id": %s, "error": {"code": %d, "message": %q}}`, id, code, message)
}

func (c *Calculator) tools() string {
	schema := `{"type": "object", "properties": {"a": {"type": "number"}, "b": {"type": "number"}}, "required": ["a", "b"]}`
	if c.Lists {
		schema = `{"type": "object", "properties": {"numbers": {"type": "array", "items": {"type": "number"}}}, "required": ["numbers"]}`
	}
	var tools []any
	for _, name := range slices.Sorted(maps.Keys(operations)) {
		tools = append(tools, map[string]any{"name": name, "inputSchema": json.RawMessage(schema), "annotations": map[string]bool{"readOnlyHint": !c.Undeclared}})
	}
	list, _ := json.Marshal(map[string]any{"tools": tools}) // the schemas are valid
	return string(list)
}
