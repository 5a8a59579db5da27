package remote

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/running/remote/agenttest"
)

var addition = dispatch.Call{Tool: "add", Args: []byte(`{"a": 1, "b": 2}`)}

func agentAt(t *testing.T, handler http.Handler) *Agent {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	agent := NewAgent(Address{URL: server.URL})
	t.Cleanup(agent.Close)
	return agent
}

func TestEachKindGivesItsOwnVerdict(t *testing.T) {
	for _, serve := range []func(*agenttest.Calculator) http.Handler{agenttest.Streamable, agenttest.SSE, agenttest.Array, agenttest.Callback} {
		var calculator agenttest.Calculator
		agent := agentAt(t, serve(&calculator))
		_, err := agent.List(t.Context())
		require.NoError(t, err)
		assert.Zero(t, calculator.Calls(), "finding out the kind calls no tool")

		_, err = agent.Call(t.Context(), dispatch.Call{Tool: "divide", Args: []byte(`{"a": 1, "b": 0}`)})
		require.EqualError(t, err, "division by zero")
		require.NotErrorIs(t, err, dispatch.ErrNoAnswer)
	}
}

func TestStructuredNumbersKeepTheirDigits(t *testing.T) {
	const answer = `{"result":9007199254740993.000000000000000001}`
	calculator := agenttest.Calculator{Result: func(float64) string { return `{"structuredContent": ` + answer + `}` }}
	got, err := agentAt(t, agenttest.Streamable(&calculator)).Call(t.Context(), addition)
	require.NoError(t, err)
	assert.Equal(t, answer, got)
}

// The calls that were under way when the session lapsed were made, and the rest were not.
func TestALostSessionRepeatsNoCallThatWasMade(t *testing.T) {
	calculator := agenttest.Calculator{Result: func(float64) string {
		time.Sleep(20 * time.Millisecond)
		return `{"content": [{"type": "text", "text": "3"}]}`
	}}
	agent := agentAt(t, agenttest.Forgetful(agenttest.Streamable(&calculator), 11))
	var calls errgroup.Group
	for range 20 {
		calls.Go(func() error {
			_, err := agent.Call(t.Context(), addition)
			return err
		})
	}
	require.NoError(t, calls.Wait())
	assert.Equal(t, 20, calculator.Calls())
}

func TestALostAnswerIsNotAskedForAgain(t *testing.T) {
	for _, serve := range []func(*agenttest.Calculator) http.Handler{agenttest.Streamable, agenttest.Array} {
		calculator := agenttest.Calculator{Result: func(float64) string { panic(http.ErrAbortHandler) }}
		_, err := agentAt(t, serve(&calculator)).Call(t.Context(), addition)
		require.ErrorIs(t, err, dispatch.ErrNoAnswer)
		require.NotErrorIs(t, err, dispatch.ErrNotMade)
		assert.Equal(t, 1, calculator.Calls())
	}
}

func TestAServerErrorGivesTheAgentsReason(t *testing.T) {
	var broken atomic.Bool
	working := agenttest.Streamable(&agenttest.Calculator{})
	agent := agentAt(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if broken.Swap(false) {
			http.Error(w, "the database is down", http.StatusInternalServerError)
			return
		}
		working.ServeHTTP(w, r)
	}))
	_, err := agent.List(t.Context())
	require.NoError(t, err)
	broken.Store(true)
	_, err = agent.Call(t.Context(), addition)
	require.EqualError(t, err, "no answer from the agent: 500 Internal Server Error: the database is down")
	require.NotErrorIs(t, err, dispatch.ErrNotMade)
	_, err = agent.Call(t.Context(), addition)
	require.NoError(t, err)
}

func TestRetryAfterIsObeyed(t *testing.T) {
	t.Parallel()
	var calculator agenttest.Calculator
	start := time.Now()
	got, err := agentAt(t, agenttest.Busy(agenttest.Streamable(&calculator), 3, "1")).Call(t.Context(), addition)
	require.NoError(t, err)
	assert.Equal(t, "3", got)
	assert.GreaterOrEqual(t, time.Since(start), time.Second)

	_, err = agentAt(t, agenttest.Busy(agenttest.Streamable(&calculator), 3, "3600")).Call(t.Context(), addition)
	require.ErrorIs(t, err, dispatch.ErrNotMade)
	require.ErrorContains(t, err, "429 Too Many Requests")
	assert.Equal(t, 1, calculator.Calls())
}

func TestAStreamCannotSendUsToAnotherHost(t *testing.T) {
	var reached atomic.Bool
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
	defer other.Close()
	mux := http.NewServeMux()
	mux.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "event: endpoint\ndata: %s\n\n", other.URL)
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	_, err := agentAt(t, mux).Call(t.Context(), addition)
	require.ErrorContains(t, err, "another host")
	assert.False(t, reached.Load())
}

func TestARedirectIsFollowedOnlyWithinTheHost(t *testing.T) {
	var calculator agenttest.Calculator
	mux := http.NewServeMux()
	mux.Handle("/mcp/", agenttest.Array(&calculator))
	mux.Handle("/{$}", http.RedirectHandler("/mcp/", http.StatusTemporaryRedirect))
	moved := agentAt(t, mux)
	_, err := moved.Call(t.Context(), addition)
	require.NoError(t, err)

	_, err = agentAt(t, http.RedirectHandler(moved.address.URL+"/mcp/", http.StatusTemporaryRedirect)).Call(t.Context(), addition)
	require.ErrorContains(t, err, "Temporary Redirect")
	assert.Equal(t, 1, calculator.Calls())
}

func TestAComplaintDoesNotRepeatTheKey(t *testing.T) {
	const key = "the-secret-key"
	calculator := agenttest.Calculator{Result: func(float64) string {
		return `{"content": [{"type": "text", "text": "` + strings.Repeat("x", 190) + key + ` has expired"}]}`
	}}
	agent := agentAt(t, agenttest.Streamable(&calculator))
	agent.address.Secrets = []string{key}
	got, err := agent.Call(t.Context(), addition)
	require.NoError(t, err)
	assert.Contains(t, got, "x[key] has expired")
}

// A router shows such an error to clients from whom it keeps the agent's URL.
func TestAKeyInTheURLIsNotRepeated(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, "Cannot POST "+r.URL.RequestURI()+"; bad key "+r.FormValue("key"), http.StatusNotFound)
	}))
	defer server.Close()
	for _, rest := range []string{"/s/the-secret-key/mcp", "/mcp?v=1&key=the-secret-key"} {
		agent := NewAgent(Address{URL: server.URL + rest})
		_, err := agent.Call(t.Context(), addition)
		agent.Close()
		require.ErrorContains(t, err, "404 Not Found: Cannot POST")
		assert.NotContains(t, err.Error(), "secret")
	}
}

func TestAHungAgentEndsWithItsCaller(t *testing.T) {
	release := make(chan struct{})
	agent := agentAt(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-release }))
	defer close(release)
	ctx, cancel := context.WithTimeoutCause(t.Context(), 10*time.Millisecond, assert.AnError)
	defer cancel()
	_, err := agent.Call(ctx, addition)
	require.ErrorIs(t, err, dispatch.ErrNotMade)
	require.ErrorContains(t, err, assert.AnError.Error())
}
