package agents

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/running/remote"
	"github.com/calcc-dev/calcc/internal/running/remote/agenttest"
)

func answering(result string) http.Handler {
	return agenttest.Streamable(&agenttest.Calculator{Result: func(float64) string { return result }})
}

func TestPermissions(t *testing.T) {
	calculator := agenttest.Calculator{Undeclared: true}
	set := New([]Entry{{
		Name: "calc", Address: &remote.Address{URL: serve(t, agenttest.Streamable(&calculator))},
		Permissions: Permissions{Reads: Patterns{"add", "divide"}, Writes: Patterns{"mul*"}, Exclude: Patterns{"divide"}},
	}}, Options{})
	defer set.Close()
	for set, want := range map[*Set]string{set: "add multiply subtract", set.Limited(): "add multiply"} {
		tools, err := set.Listed()["calc"].Tools(t.Context())
		require.NoError(t, err)
		overview := set.Overview(t.Context())
		for _, tool := range tools {
			allowed, before := strings.Contains(want, tool.Name), calculator.Calls()
			_, callErr := set.Call(t.Context(), "calc", tool.Name, operands)
			_, dispatchErr := set.Dispatch(t.Context(), dispatch.Call{AgentID: "calc", Tool: tool.Name, Args: operands})
			_, describeErr := set.Describe(t.Context(), "calc."+tool.Name)
			for i, did := range []bool{
				tool.Withheld == "", callErr == nil, dispatchErr == nil, describeErr == nil, calculator.Calls() > before,
				set.Offers(t.Context(), "calc", tool.Name) == nil, strings.Contains(overview, tool.Name),
			} {
				assert.Equal(t, allowed, did, "%s, check %d", tool.Name, i)
			}
			assert.Equal(t, tool.Name == "add" || tool.Name == "divide", tool.ReadOnly)
		}
	}
}

func TestOnlyAReadThatWasLostIsTriedAgain(t *testing.T) {
	for _, write := range []bool{false, true} {
		calculator := agenttest.Calculator{Undeclared: write}
		agent := agenttest.Streamable(&calculator)
		_, err := setAt(t, serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			before, reply := calculator.Calls(), httptest.NewRecorder()
			if agent.ServeHTTP(reply, r); before == 0 && calculator.Calls() == 1 {
				panic(http.ErrAbortHandler)
			}
			for name := range reply.Header() {
				w.Header().Set(name, reply.Header().Get(name))
			}
			w.WriteHeader(reply.Code)
			fmt.Fprint(w, reply.Body)
		})), Options{}).Call(t.Context(), "calc", "add", operands)
		if !write {
			require.NoError(t, err)
			assert.Equal(t, 2, calculator.Calls())
			continue
		}
		require.ErrorIs(t, err, dispatch.ErrNoAnswer)
		require.NotErrorIs(t, err, ast.ErrNotMade)
		require.NotErrorIs(t, err, ast.ErrRefused)
		assert.Equal(t, 1, calculator.Calls())
	}
}

func TestAReasonInStructuredContentIsShown(t *testing.T) {
	url := serve(t, answering(`{"isError": true, "content": [], "structuredContent": {"reason": "closed"}}`))
	_, err := setAt(t, url, Options{}).Call(t.Context(), "calc", "add", operands)
	require.ErrorIs(t, err, ast.ErrRefused)
	assert.ErrorContains(t, err, "closed")
}

func TestAReplyPastTheLimitIsRefused(t *testing.T) {
	url := serve(t, answering(`{"content": [{"type": "text", "text": "`+strings.Repeat("1", 17<<20)+`"}]}`))
	_, err := setAt(t, url, Options{}).Call(t.Context(), "calc", "add", operands)
	assert.ErrorContains(t, err, "its reply is larger than 16 MiB")
}

func TestAnAgentThatNeedsOAuthSaysSo(t *testing.T) {
	_, err := setAt(t, serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("WWW-Authenticate", `Bearer resource_metadata="http://`+r.Host+`/.well-known/oauth-protected-resource"`)
		w.WriteHeader(http.StatusUnauthorized)
	})), Options{}).Call(t.Context(), "calc", "add", operands)
	require.ErrorIs(t, err, ast.ErrNotMade)
	assert.ErrorContains(t, err, "OAuth")
}

func TestDescribeAfterAnEmptyPage(t *testing.T) {
	set := setAt(t, serve(t, agenttest.Streamable(&agenttest.Calculator{Page: func(cursor string) string {
		if cursor == "" {
			return `{"tools": [], "nextCursor": "2"}`
		}
		return `{"tools": [{"name": "get-forecast", "description": "The weather.\nUp to\u001b[2J a week.", "annotations": {"readOnlyHint": true},
			"inputSchema": {"type": "object", "required": ["at"], "properties": {
				"at": {"type": "object", "properties": {"lat": {"type": "number", "maximum": 90}}, "required": ["lat"]},
				"daily": {"type": "array", "items": {"enum": ["high", "rain"]}, "description": "What to give."}}},
			"outputSchema": {"type": "object", "properties": {"high": {"type": "number", "description": "In °C."}}, "required": ["high"]}}]}`
	}})), Options{})
	assert.Equal(t, "calc: it has not listed its tools yet", set.Known(1000))
	assert.Equal(t, `calc.get_forecast(at: {…}, daily?: ["high"|"rain"]) -> {high: number} # The weather.`, set.Overview(t.Context()))
	assert.Equal(t, "calc has: get_forecast", set.Known(20))

	whole, err := set.Describe(t.Context(), "calc.get_forecast")
	require.NoError(t, err)
	assert.Equal(t, `calc.get_forecast(at: {lat: number}, daily?: ["high"|"rain"]) -> {high: number}
The weather. Up to�[2J a week.
daily: What to give.
at.lat: (at most 90)
-> high: In °C.`, whole)
	_, err = set.Describe(t.Context(), "calc.forecast")
	assert.ErrorContains(t, err, "calc.get_forecast(")
}
