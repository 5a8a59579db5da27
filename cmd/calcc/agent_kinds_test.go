package main

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/internal/running/remote/agenttest"
	"github.com/calcc-dev/calcc/internal/serving/router/routertest"
)

// Each kind is drafted, run directly, registered, and run through the router, with no editing.
func TestEachKindOfAgent(t *testing.T) {
	t.Parallel()
	routerURL := newServeProcess(t).listen(t)
	text := func(format string) *agenttest.Calculator {
		return &agenttest.Calculator{Result: func(x float64) string { return fmt.Sprintf(format, x) }}
	}
	for name, c := range map[string]struct {
		agent *agenttest.Calculator
		serve func(*agenttest.Calculator) http.Handler
		flags []string
		draft string // is in the target
		want  string
	}{
		"array":    {serve: agenttest.Array},
		"callback": {serve: agenttest.Callback},
		"SSE":      {serve: agenttest.SSE},
		"lost session": {serve: func(c *agenttest.Calculator) http.Handler {
			return agenttest.Forgetful(agenttest.Streamable(c), 5)
		}, flags: []string{"--concurrency", "1"}},
		"busy":                {serve: func(c *agenttest.Calculator) http.Handler { return agenttest.Busy(agenttest.Streamable(c), 7, "") }},
		"structured":          {agent: text(`{"content": [{"type": "text", "text": "Done."}], "structuredContent": {"result": %v}}`), draft: "field: result"},
		"structured and text": {agent: text(`{"content": [{"type": "text", "text": "%.1f"}], "structuredContent": {"value": %[1]v, "ms": 0.25}}`), draft: "field: value"},
		"nested":              {agent: text(`{"content": [{"type": "text", "text": "{\"data\": {\"value\": %v}, \"id\": 90}"}]}`), draft: `field: "data.value"`},
		"sentence":            {agent: text(`{"content": [{"type": "text", "text": "The result of 2 operands is %v."}]}`)},
		"number as text":      {agent: text(`{"content": [{"type": "text", "text": %v}]}`)},
		"lists only":          {agent: &agenttest.Calculator{Lists: true}, draft: "list: true"},
		"rounded":             {agent: text(`{"content": [{"type": "text", "text": "%.2f"}]}`), flags: []string{"--within", "0.005"}, want: "32.14"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const source = "(10 + 5) * (20 - 5) / 7"
			if c.serve == nil {
				c.serve = agenttest.Streamable
			}
			c.agent = cmp.Or(c.agent, &agenttest.Calculator{})
			want := cmp.Or(c.want, "32.142857142857146")
			server := httptest.NewServer(c.serve(c.agent))
			defer server.Close()
			defer server.CloseClientConnections() // the router keeps an event stream open

			drafted := succeed(t, "calcc", "target", "from", server.URL)
			assert.Contains(t, drafted, c.draft)
			run := append([]string{"run", "--as-written", "--target", writeFile(t, "drafted.yaml", drafted), source}, c.flags...)
			id := succeed(t, "calcc", "register", "--url", routerURL, "--mcp", server.URL)
			for _, where := range [][]string{{"--mcp", server.URL}, {"--url", routerURL, "--agent-id", id}} {
				before := c.agent.Calls()
				assert.Equal(t, want, succeed(t, "calcc", slices.Concat(run, where)...))
				assert.Equal(t, 4, c.agent.Calls()-before, "each task is called once")
			}
		})
	}
}

func writeFile(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestBearerToken(t *testing.T) {
	t.Parallel()
	const token = "sk-right-token"
	server := httptest.NewServer(agenttest.Bearer(agenttest.Streamable(&agenttest.Calculator{}), token))
	defer server.Close()
	run := func(token string, args ...string) (*process, int) {
		p := newProcess(t, "calcc", args...)
		p.Env = append(p.Env, "CALCC_MCP_TOKEN="+token)
		return p, p.status(t)
	}
	for _, args := range [][]string{{"run", "--mcp", server.URL, "6 * 7"}, {"target", "from", server.URL}, {"register", "--dry-run", "--mcp", server.URL}} {
		p, status := run(token, args...)
		assert.Zero(t, status, p.stderr.String())
		assert.NotContains(t, p.stdout.String(), token)

		p, status = run("sk-wrong-token", args...)
		assert.Equal(t, exitRemote, status)
		assert.Contains(t, p.stderr.String(), "401 Unauthorized: no such token: Bearer [key]; set CALCC_MCP_TOKEN")
	}

	// A router is given the token for one URL, and sends it to no other.
	file := writeFile(t, "mcp.json", `{"mcpServers": {"calc": {"url": "`+server.URL+`/mcp", "headers": {"Authorization": "Bearer ${TOKEN}"}}}}`)
	serving := newProcess(t, "calcc", "serve", "--addr", "127.0.0.1:0", "--agents", file)
	serving.Env = append(serving.Env, "TOKEN="+token)
	api := routertest.At(t, serving.listen(t))
	for path, want := range map[string]int{"/mcp": 0, "/other": exitRemote} {
		p, status := run("", "run", "--url", api.URL, "--agent-id", api.Register(server.URL+path), "6 * 7")
		assert.Equal(t, want, status, p.stderr.String())
	}
}

// Each answer is in the form of a popular server's.
func TestEachKindOfAnswer(t *testing.T) {
	t.Parallel()
	text := func(text string) string { return fmt.Sprintf(`{"content": [{"type": "text", "text": %q}]}`, text) }
	for name, c := range map[string]struct{ result, use, want, refusal string }{
		"a fault with no isError": {result: text(`{"status": 401, "code": "unauthorized"}`), use: "x * 2", refusal: "401"},
		"timing beside the data":  {result: text(`{"generationtime_ms": 0.2, "daily": {"high": [7]}}`), use: "x * 2", refusal: "daily: {high: [1 of number]}"},
		"a null beside a number":  {result: text(`{"price": null, "volume": 1200}`), use: "x.price * 2", refusal: "null"},
		"a complaint in words":    {result: text("Insufficient funds: balance is 12.50"), use: "x * 2", refusal: "Insufficient funds"},
		"decimals as text":        {result: text(`[{"sum": "350.10"}]`), use: "x[0].sum * 2", want: "700.2"},
		"a wrapper":               {result: `{"content": [], "structuredContent": {"result": {"high": 7}}}`, use: "x.high + x.result.high", want: "14"},
		"a file as text":          {result: `{"content": [], "structuredContent": {"content": "[1, 2]\n"}}`, use: "sum(x)", want: "3"},
		"an embedded resource":    {result: `{"content": [{"type": "resource", "resource": {"uri": "file:///a", "text": "[1, 2]"}}]}`, use: "sum(x)", want: "3"},
		"a reason beside isError": {result: `{"content": [], "isError": true, "structuredContent": {"reason": "closed"}}`, use: "x", refusal: "closed"},
		"nothing":                 {result: `{"content": []}`, use: "x", want: "null"},
		"text with control codes": {result: `{"content": [{"type": "text", "text": "a\u001b[2J\u202e"}]}`, use: "x", want: `"a\u001b[2J\u202e"`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := httptest.NewServer(agenttest.Streamable(&agenttest.Calculator{Result: func(float64) string { return c.result }}))
			defer server.Close()
			p := newProcess(t, "calcc", "eval", "--agent", "t="+server.URL, "x = t.add(a=1, b=2); "+c.use)
			assert.Equal(t, c.refusal == "", p.status(t) == 0, p.stderr.String())
			assert.Equal(t, c.want, strings.TrimSpace(p.stdout.String()))
			assert.Contains(t, p.stderr.String(), c.refusal)
		})
	}
}
