package bench

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// BenchmarkLoops reports the time from text to the answer of a loop of 100,000 steps, how many times
// longer that is than one of 10,000, and how many times longer than starlark-go, whose decimals are float64.
func BenchmarkLoops(b *testing.B) {
	for _, loop := range []struct{ name, text string }{
		{"steps", "total = 0\nfor i in range(%d):\n    total += i * 0.25 + 1\nanswer = total"},
		{"branches", "total = 0\nfor i in range(%d):\n    if i %% 3 == 0:\n        total += i\nanswer = total"},
		{"appends", "xs = []\nfor i in range(%d):\n    xs.append(i * 2)\nanswer = len(xs)"},
	} {
		b.Run(loop.name, func(b *testing.B) {
			short, long := fmt.Sprintf(loop.text, 10_000), fmt.Sprintf(loop.text, 100_000)
			ns := race(b, each(b, []string{short}, value), each(b, []string{long}, value), func() {
				_, err := starlark.ExecFileOptions(&syntax.FileOptions{TopLevelControl: true, GlobalReassign: true}, new(starlark.Thread), "loop", long, nil)
				require.NoError(b, err)
			})
			b.ReportMetric(ns[1]/1e6, "ms")
			b.ReportMetric(ns[1]/ns[0], "growth-x")
			b.ReportMetric(ns[1]/ns[2], "of-starlark")
		})
	}
}
