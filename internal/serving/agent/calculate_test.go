package agent

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	answers "github.com/calcc-dev/calcc/internal/library/reply"
	"github.com/calcc-dev/calcc/internal/running/agents"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/running/remote"
	"github.com/calcc-dev/calcc/internal/serving/gate"
)

func TestNotes(t *testing.T) {
	for _, c := range []struct{ tool, args, text, note string }{
		{"calculate", `{"expression": "[1, 2] * 3"}`, "[3, 6]", ""},
		{"calculate", `{"expression": "sin(2)^2 + cos(2)^2 - 1"}`, "0", "e-"},
		{"plan", `{"expression": "1 + 2"}`, "tools/add", ""},
		{"plan", `{"expression": "sub = 3*4; tax = sub/8; sub, tax"}`, "tools/divide", "[sub: t0, tax: t1]"},
		{"plan", `{"expression": "123456789 * 987654321"}`, "tools/multiply", "rounded"},
		{"plan", `{"expression": "9007199254740993 - 9000000000000000", "within": 2}`, "tools/subtract", ""},
	} {
		got, err := New(gate.New()).answer(t.Context(), dispatch.Call{Tool: c.tool, Args: []byte(c.args)}, false)
		require.NoError(t, err, c.args)
		assert.Contains(t, got.text, c.text, c.args)
		assert.Contains(t, got.note, c.note, c.args)
		assert.Equal(t, c.note == "", got.note == "", c.args)
	}
}

func TestOnlyReadOnlyToolsAreCalledUnlessTheUserAllowsMore(t *testing.T) {
	var orders atomic.Int32
	shop := mcp.NewServer(&mcp.Implementation{Name: "shop"}, nil)
	shop.AddTool(&mcp.Tool{Name: "place-order", InputSchema: map[string]any{"type": "object"}},
		func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			orders.Add(1)
			return Result("21", nil), nil
		})
	listening := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return shop }, nil))
	defer listening.Close()
	entry := agents.Entry{Name: "shop", ID: "11111111-2222-4333-8444-555555555555", Address: &remote.Address{URL: listening.URL}}

	for _, writes := range []bool{false, true} {
		if writes {
			entry.Writes = agents.Patterns{"place_*"}
		}
		set := agents.New([]agents.Entry{entry}, agents.Options{Limited: true})
		a, err := NewWith(gate.New(), Options{Agents: set})
		require.NoError(t, err)
		order := []byte(`{"expression": "shop.place_order(n=1) * 2"}`)

		body, err := a.Call(t.Context(), dispatch.Call{Tool: "plan", Args: order})
		require.NoError(t, err)
		assert.Contains(t, body, "tools/place-order")
		assert.Zero(t, orders.Load())

		_, err = a.Call(t.Context(), dispatch.Call{Tool: "calculate", Args: order})
		require.ErrorContains(t, err, "shop", "a router's task calls nobody")
		_, err = a.answer(t.Context(), dispatch.Call{Tool: "calculate", Args: []byte(`{"expression": "shop.place_order(n=n)", "n": 1}`)}, false)
		require.ErrorContains(t, err, "shop", "nor does one with values")

		if got, err := a.answer(t.Context(), dispatch.Call{Tool: "calculate", Args: order}, false); writes {
			require.NoError(t, err)
			assert.Equal(t, "42", got.text)
		} else {
			require.ErrorContains(t, err, "read-only")
		}
		assert.Equal(t, !writes, a.byName["calculate"].describe().Annotations.ReadOnlyHint)
		set.Close()
	}
	assert.EqualValues(t, 1, orders.Load())
}

func TestAnExactTaskGivesEachValueBackAsItIs(t *testing.T) {
	served := httptest.NewServer(New(gate.New()).Handler())
	defer served.Close()
	overMCP := remote.NewAgent(remote.Address{URL: served.URL})
	defer overMCP.Close()
	long := "[" + strings.Repeat("19.99, ", maxAnswer) + "1]"
	for _, value := range []string{`9007199254740993`, `"12"`, `"[1]"`, `null`, `{"result": 5}`, `{"data": "[1]"}`, `{"b": 1, "a": [true]}`, long, `{"a": 1, "b": ` + long + `}`} {
		for _, call := range []dispatch.Caller{New(gate.New()).Call, overMCP.Call} {
			text, err := call(t.Context(), dispatch.Call{Tool: "calculate", Args: []byte(`{"expression": "v1", "v1": ` + value + `}`)})
			require.NoError(t, err)
			got, err := answers.Field(text, answers.Whole)
			require.NoError(t, err)
			assert.Equal(t, value, ast.FormatData(got))
		}
	}
	got, err := New(gate.New()).answer(t.Context(), dispatch.Call{Tool: "calculate", Args: []byte(`{"expression": "v1", "v1": ` + long + `}`)}, false)
	require.NoError(t, err)
	assert.Less(t, len(got.abridged), 2*maxAnswer)
	assert.Contains(t, got.abridged, "abridged")
}
