package agents

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/running/platform"
	"github.com/calcc-dev/calcc/internal/running/remote"
	"github.com/calcc-dev/calcc/internal/running/remote/agenttest"
)

var operands = []byte(`{"a": 0.5, "b": 2}`)

func setAt(t testing.TB, url string, options Options) *Set {
	set := New([]Entry{{Name: "calc", Address: &remote.Address{URL: url}}}, options)
	t.Cleanup(set.Close)
	return set
}

func serve(t testing.TB, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestPlanningContactsNobody(t *testing.T) {
	url := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the agent was contacted") }))
	set := New([]Entry{{Name: "calc", Address: &remote.Address{URL: url}}, {Name: "calc", ID: "id"}}, Options{})
	defer set.Close()
	set.Attach(grammar.Options{})
	declared := set.Declared()["calc"]
	tools, err := declared.Tools(t.Context())
	require.NoError(t, err)
	assert.Empty(t, tools)
	assert.Equal(t, "id", declared.ID)
}

func TestAModelReachesOnlyReadOnlyTools(t *testing.T) {
	undeclared := setAt(t, serve(t, agenttest.Streamable(&agenttest.Calculator{Undeclared: true})), Options{})
	tools, err := undeclared.Limited().Listed()["calc"].Tools(t.Context())
	require.NoError(t, err)
	assert.Contains(t, tools[0].Withheld, "not known to be read-only")
	assert.Contains(t, undeclared.Limited().Overview(t.Context()), "calc lists no tool that may be used")
	_, err = undeclared.Limited().Call(t.Context(), "calc", "add", operands)
	require.ErrorIs(t, err, ast.ErrNotMade)
	_, err = undeclared.Call(t.Context(), "calc", "add", operands)
	require.NoError(t, err)

	var calculator agenttest.Calculator
	_, err = setAt(t, serve(t, agenttest.Callback(&calculator)), Options{Limited: true}).Call(t.Context(), "calc", "add", operands)
	require.ErrorContains(t, err, "none is known to be read-only")
	assert.Zero(t, calculator.Calls())

	declared := setAt(t, serve(t, agenttest.Streamable(&calculator)), Options{Limited: true})
	assert.Contains(t, declared.Overview(t.Context()), "calc.add(a: number, b: number)\n")
	got, err := declared.Call(t.Context(), "calc", "add", operands)
	require.NoError(t, err)
	assert.Equal(t, "2.5", ast.FormatData(got))
}

func TestCallsAreMadeAtOnce(t *testing.T) {
	const calls = 64
	var arrived sync.WaitGroup
	arrived.Add(calls)
	set := setAt(t, serve(t, agenttest.Streamable(&agenttest.Calculator{Result: func(float64) string {
		arrived.Done()
		arrived.Wait()
		return `{"content": [{"type": "text", "text": "1"}]}`
	}})), Options{})
	require.NoError(t, callAtOnce(t.Context(), set, calls))
}

func callAtOnce(ctx context.Context, set *Set, calls int) error {
	var group errgroup.Group
	for range calls {
		group.Go(func() error {
			_, err := set.Call(ctx, "calc", "add", operands)
			return err
		})
	}
	return group.Wait()
}

func TestACallThatHangsTimesOut(t *testing.T) {
	set := setAt(t, serve(t, agenttest.Streamable(&agenttest.Calculator{Result: func(float64) string {
		<-t.Context().Done()
		return "{}"
	}})), Options{Timeout: 50 * time.Millisecond})
	_, err := set.Call(t.Context(), "calc", "add", operands)
	require.ErrorIs(t, err, dispatch.ErrNoAnswer)
	require.ErrorContains(t, err, "timed out after 50ms")
}

func TestSignature(t *testing.T) {
	for schema, want := range map[string][]string{
		`{"properties": {"a": {}, "z": {}}, "required": ["z"]}`:   {"z", "a"},
		`{"type": "object", "additionalProperties": false}`:       {},
		`{"properties": {"a": {}}, "additionalProperties": true}`: nil,
		`{"type": "object"}`: nil,
		`[]`:                 nil,
	} {
		assert.Equal(t, want, Signature(platform.Tool{InputSchema: []byte(schema)}).Params, schema)
	}
}

// BenchmarkSlowAgent reports how many times longer 64 calls take than one, on an agent that takes 50 ms.
func BenchmarkSlowAgent(b *testing.B) {
	set := setAt(b, serve(b, agenttest.Streamable(&agenttest.Calculator{Result: func(float64) string {
		time.Sleep(50 * time.Millisecond)
		return `{"content": [{"type": "text", "text": "1"}]}`
	}})), Options{})
	var took [2]time.Duration
	for b.Loop() {
		for i, calls := range []int{1, 64} {
			start := time.Now()
			require.NoError(b, callAtOnce(b.Context(), set, calls))
			took[i] += time.Since(start)
		}
	}
	b.ReportMetric(took[1].Seconds()/took[0].Seconds(), "x-one")
}

// BenchmarkSlowPrograms reports how many times longer a program takes than its longest chain of calls, on such an agent.
func BenchmarkSlowPrograms(b *testing.B) {
	holdings := "[" + strings.Repeat(`{"symbol": 7, "qty": 2.5}, `, 199) + `{"symbol": 7, "qty": 1}]`
	set := setAt(b, serve(b, agenttest.Streamable(&agenttest.Calculator{Result: func(value float64) string {
		time.Sleep(50 * time.Millisecond)
		if value == 0 {
			return fmt.Sprintf(`{"content": [{"type": "text", "text": %q}]}`, holdings)
		}
		return `{"content": [{"type": "text", "text": "{\"price\": 19.99}"}]}`
	}})), Options{})
	for _, c := range []struct{ name, source, chain string }{
		{"holdings", "sum(h.qty * calc.add(a=h.symbol, b=0).price for h in calc.add(a=0, b=0))", "calc.add(a=calc.add(a=1, b=0).price, b=0)"},
		{"loop", "best = 0\nfor k in 1..20:\n  q = calc.add(a=k, b=0)\n  if q.price > best:\n    best = q.price\nbest", "calc.add(a=1, b=0)"},
	} {
		b.Run(c.name, func(b *testing.B) {
			var took [2]time.Duration
			for b.Loop() {
				for i, source := range []string{c.chain, c.source} {
					start := time.Now()
					program, err := grammar.Parse(source, set.Attach(grammar.Options{}))
					require.NoError(b, err)
					_, err = eval.Answer(b.Context(), program)
					require.NoError(b, err)
					took[i] += time.Since(start)
				}
			}
			b.ReportMetric(took[1].Seconds()/took[0].Seconds(), "x-chain")
		})
	}
}
