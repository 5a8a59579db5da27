package bench

import (
	"testing"

	"github.com/expr-lang/expr"
	"github.com/stretchr/testify/require"
)

// BenchmarkSeries times a sum of 100,000 terms from its text: its exact value and
// its plan, beside expr's float64 value.
func BenchmarkSeries(b *testing.B) {
	for name, texts := range map[string][2]string{
		"squares":  {"sum(k^2 for k in 1..100000)", "sum(1..100000, # ** 2)"},
		"decimals": {"sum(0.25 * k + 1.1 for k in 1..100000)", "sum(1..100000, 0.25 * # + 1.1)"},
		"harmonic": {"sum(1 / k for k in 1..100000)", "sum(1..100000, 1 / #)"},
	} {
		b.Run(name, func(b *testing.B) {
			times := race(b,
				func() { require.NoError(b, value(texts[0])) },
				func() { require.NoError(b, plan(texts[0])) },
				func() {
					program, err := expr.Compile(texts[1])
					require.NoError(b, err)
					_, err = expr.Run(program, nil)
					require.NoError(b, err)
				})
			const millisecond = 1e6
			b.ReportMetric(times[0]/millisecond, "value-ms")
			b.ReportMetric(times[1]/millisecond, "plan-ms")
			b.ReportMetric(times[2]/millisecond, "expr-ms")
		})
	}
}
