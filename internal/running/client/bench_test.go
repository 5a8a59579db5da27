package client

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/running/remote"
	"github.com/calcc-dev/calcc/internal/serving/gate"
	"github.com/calcc-dev/calcc/internal/serving/router"
	"github.com/calcc-dev/calcc/internal/serving/router/routertest"
	"github.com/calcc-dev/calcc/planner"
)

// BenchmarkSlowAgent runs plans on an MCP agent that takes 50 ms a call, over
// loopback HTTP. x-ideal is the time over rounds × 50 ms, and x-sooner is how many
// times sooner the chain ends when rearranged than as written.
func BenchmarkSlowAgent(b *testing.B) {
	const delay = 50 * time.Millisecond
	slow := routertest.StartAgent(b, func(ctx context.Context, call dispatch.Call) (string, error) {
		time.Sleep(delay)
		return routertest.Calculate(ctx, call)
	})
	session := remote.NewAgent(remote.Address{URL: slow.URL})
	defer session.Close()
	api := routertest.Start(b, router.NewMemory(gate.New()))
	viaRouter, err := NewRouter(api.URL, routertest.Key)
	require.NoError(b, err)

	chain := strings.Repeat("(", 30) + "100"
	for i := range 30 {
		chain += fmt.Sprintf(" * 1.%02d + %d)", i+1, 7*i+3)
	}
	options := Options{AgentID: api.Register(slow.URL)}
	for _, route := range []struct {
		name string
		Route
	}{
		{"mcp", &Direct{Calculator: session.Call}},
		{"router", viaRouter},
	} {
		var asWritten float64
		for _, c := range []struct {
			name, source string
			mode         planner.Mode
		}{{"tutorial", tutorial, planner.Default}, {"chain-as-written", chain, planner.AsWritten}, {"chain-rounds", chain, planner.MinimizeRounds}} {
			b.Run(route.name+"/"+c.name, func(b *testing.B) {
				plan := compile(b, c.source, c.mode)
				for b.Loop() {
					_, err := Run(b.Context(), route, plan, options)
					require.NoError(b, err)
				}
				each, rounds := b.Elapsed().Seconds()/float64(b.N), float64(plan.Cost().Rounds)
				b.ReportMetric(rounds, "rounds")
				b.ReportMetric(each/(rounds*delay.Seconds()), "x-ideal")
				if c.mode == planner.AsWritten {
					asWritten = each
				} else if asWritten > 0 {
					b.ReportMetric(asWritten/each, "x-sooner")
				}
			})
		}
	}
}
