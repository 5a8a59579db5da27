package remote

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/internal/running/dispatch"
)

// newAgent returns a server that keeps sessions, with a tool for each way of answering.
func newAgent() http.Handler {
	s := mcp.NewServer(&mcp.Implementation{Name: "agent"}, nil)
	text := []mcp.Content{&mcp.TextContent{Text: "3"}}
	for name, result := range map[string]*mcp.CallToolResult{
		"text":       {Content: text},
		"structured": {StructuredContent: map[string]int{"sum": 3}},
		"error":      {Content: text, IsError: true},
		"empty":      {},
		"throw":      nil,
	} {
		s.AddTool(&mcp.Tool{Name: name, InputSchema: map[string]string{"type": "object"}}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			if result == nil {
				return nil, errors.New("bad\x1b[2J\ndivisor")
			}
			return new(*result), nil
		})
	}
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s }, nil)
}

// serve returns a way to call an agent through a pool, and a way to replace that agent.
func serve(t *testing.T) (call func(tool string) (string, error), replace func(http.Handler)) {
	var current atomic.Pointer[http.Handler]
	current.Store(new(newAgent()))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { (*current.Load()).ServeHTTP(w, r) }))
	t.Cleanup(server.Close)
	var pool Pool
	t.Cleanup(pool.Close)
	return func(tool string) (string, error) {
		return pool.Call(t.Context(), server.URL+"/hidden?key=hidden", dispatch.Call{Tool: tool, Args: []byte("{}")})
	}, func(handler http.Handler) { current.Store(&handler) }
}

func TestAnswersAndVerdicts(t *testing.T) {
	call, _ := serve(t)
	for tool, want := range map[string]string{"text": "3", "structured": `{"sum":3}`, "empty": "null"} {
		got, err := call(tool)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	for tool, want := range map[string]string{
		"error":   "3",
		"throw":   "bad\uFFFD[2J divisor",
		"missing": `unknown tool "missing"`,
	} {
		_, err := call(tool)
		require.EqualError(t, err, want)
		require.NotErrorIs(t, err, dispatch.ErrNoAnswer)
	}
}

func TestRecoversFromEachOutage(t *testing.T) {
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
	}
	for name, outage := range map[string]http.HandlerFunc{
		"dropped":      func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"unavailable":  status(http.StatusServiceUnavailable),
		"unauthorized": status(http.StatusUnauthorized),
		"not MCP":      func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<html>")) },
	} {
		t.Run(name, func(t *testing.T) {
			call, replace := serve(t)
			_, err := call("text")
			require.NoError(t, err)

			replace(outage)
			for range 2 { // in the open session, and then while opening another
				_, err = call("text")
				require.ErrorIs(t, err, dispatch.ErrNoAnswer)
				assert.NotContains(t, err.Error(), "hidden")
			}
			replace(newAgent())
			_, err = call("text")
			require.NoError(t, err)
		})
	}
}

func TestARestartBetweenCallsGoesUnnoticed(t *testing.T) {
	call, replace := serve(t)
	for range 3 {
		_, err := call("text")
		require.NoError(t, err)
		replace(newAgent())
	}
}

// When a stream cannot be resumed, the SDK quotes the whole URL.
func TestErrorsShowOnlyTheHost(t *testing.T) {
	err := Address{}.explain(t.Context(), "", lost{errors.New(`Get "http://hidden@localhost/hidden/mcp?key=hidden": refused`)})
	assert.EqualError(t, err, `no answer from the agent: Get "http://localhost": refused`)
}

func TestExcerptIsShort(t *testing.T) {
	assert.Equal(t, strings.Repeat("é", 300)+"…", Excerpt(strings.Repeat("é", 1000)))
}
