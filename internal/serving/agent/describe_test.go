package agent

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/internal/running/agents"
	"github.com/calcc-dev/calcc/internal/running/remote"
	"github.com/calcc-dev/calcc/internal/running/remote/agenttest"
	"github.com/calcc-dev/calcc/internal/serving/gate"
)

func TestASlowAgentIsPickedUpWhenItIsReady(t *testing.T) {
	ready, calculator := make(chan struct{}), agenttest.Streamable(&agenttest.Calculator{})
	slow := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-ready:
			calculator.ServeHTTP(w, r)
		case <-t.Context().Done():
		}
	}))
	t.Cleanup(slow.Close)
	set := agents.New([]agents.Entry{{Name: "slow", Address: &remote.Address{URL: slow.URL}}}, agents.Options{Limited: true})
	defer set.Close()
	a, err := NewWith(gate.New(), Options{Agents: set, Tools: []string{"calculate", "describe"}})
	require.NoError(t, err)

	in, toServer := io.Pipe()
	fromServer, out := io.Pipe()
	go func() { _ = a.ServeStream(t.Context(), in, out) }() // the client sees any failure
	changed := make(chan struct{}, 10)
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changed <- struct{}{} },
	})
	session, err := client.Connect(t.Context(), &mcp.IOTransport{Reader: fromServer, Writer: toServer}, &mcp.ClientSessionOptions{ProtocolVersion: "2025-11-25"})
	require.NoError(t, err)
	defer session.Close()
	description := func() string {
		list, err := session.ListTools(t.Context(), nil)
		require.NoError(t, err)
		require.Len(t, list.Tools, 2)
		return list.Tools[0].Description
	}
	assert.Contains(t, description(), "slow: it has not listed its tools yet")

	close(ready)
	<-changed
	assert.Contains(t, description(), "slow.add(a: number, b: number)")
	described, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "describe", Arguments: map[string]string{"tool": "slow.add"}})
	require.NoError(t, err)
	assert.Equal(t, Result("slow.add(a: number, b: number)\nIt does not say what it answers: call it alone to see its members.", nil).Content, described.Content)
}

// A client gives a model this list at every turn. Its JSON has about four bytes to a token.
func TestCalculateAndPlanTakeUnder600Tokens(t *testing.T) {
	a, err := NewWith(gate.New(), Options{Tools: []string{"calculate", "plan"}})
	require.NoError(t, err)
	request := httptest.NewRequest(http.MethodPost, Path, strings.NewReader(`{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}`))
	request.Header.Set("Content-Type", "application/json")
	reply := httptest.NewRecorder()
	a.Handler().ServeHTTP(reply, request)
	assert.Contains(t, reply.Body.String(), `"name":"plan"`)
	assert.Less(t, reply.Body.Len(), 600*4)
}
