package bench

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/expr-lang/expr"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/planner"
)

var seed = flag.Uint64("seed", 1, "which inputs to generate")

func plan(text string, mode planner.Mode) error {
	program, err := grammar.Parse(text, grammar.Options{})
	if err != nil {
		return err
	}
	_, err = planner.Compile(program, planner.Options{Mode: mode})
	return err
}

func defaultPlan(text string) error { return plan(text, planner.Default) }

func value(text string) error {
	program, err := grammar.Parse(text, grammar.Options{})
	if err != nil {
		return err
	}
	v, err := eval.Value(program)
	_ = v.String()
	return err
}

func peer(text string) error {
	_, err := expr.Compile(text, expr.MaxNodes(0))
	return err
}

// inputs returns texts of about 2,000 operators in all. A random text may divide
// by zero or be too ill-conditioned to plan; a refusal is not what we are timing.
func inputs(tb testing.TB, s shape, operators int) (texts []string) {
	tb.Helper()
	r := rand.New(rand.NewPCG(*seed, uint64(operators)))
	wanted := max(1, 2000/operators)
	for tries := 0; len(texts) < wanted; tries++ {
		require.Less(tb, tries, 20*wanted+50, "too few of these inputs have a plan")
		if text := s.write(r, operators); defaultPlan(text) == nil {
			texts = append(texts, text)
		}
	}
	return texts
}

// race runs the jobs in turn, again and again, and returns the median time of
// each, so that a busy spell slows them alike.
func race(b *testing.B, jobs ...func()) []float64 {
	b.Helper()
	times := make([][]time.Duration, len(jobs))
	for b.Loop() {
		for i, job := range jobs {
			start := time.Now()
			job()
			times[i] = append(times[i], time.Since(start))
		}
	}
	medians := make([]float64, len(jobs))
	for i := range times {
		slices.Sort(times[i])
		medians[i] = float64(times[i][len(times[i])/2].Nanoseconds())
	}
	b.ReportMetric(0, "ns/op")
	return medians
}

func each(b *testing.B, texts []string, do func(string) error) func() {
	b.Helper()
	return func() {
		for _, text := range texts {
			if err := do(text); err != nil {
				b.Fatal(err)
			}
		}
	}
}

// BenchmarkAgainstExpr reports how many times faster than expr.Compile calcc
// gets from text to a checked plan, and to the printed true value.
func BenchmarkAgainstExpr(b *testing.B) {
	for _, set := range []struct {
		shape
		sizes []int
	}{
		{tree, []int{1, 4, 10, 30, 1000, 100_000}},
		{everyday, []int{1, 4, 10, 30}},
		{tutorial, []int{4}},
		{chain, []int{4, 10, 30, 1000}},
		{flatSum, []int{4, 30, 1000, 100_000}},
	} {
		for _, operators := range set.sizes {
			b.Run(fmt.Sprintf("%s/%d", set.name, operators), func(b *testing.B) {
				texts := inputs(b, set.shape, operators)
				ns := race(b, each(b, texts, peer), each(b, texts, defaultPlan), each(b, texts, value))
				b.ReportMetric(ns[0]/1e3/float64(len(texts)), "expr-µs")
				b.ReportMetric(ns[0]/ns[1], "plan-x")
				b.ReportMetric(ns[0]/ns[2], "value-x")
			})
		}
	}
}

// BenchmarkGrowth reports how many times longer 100,000 operators take than 10,000.
func BenchmarkGrowth(b *testing.B) {
	for _, s := range []shape{flatSum, tree, bindings} {
		for _, mode := range []planner.Mode{planner.Default, planner.MinimizeRounds, planner.MinimizeTasks} {
			b.Run(s.name+"/"+mode.String(), func(b *testing.B) {
				do := func(text string) error { return plan(text, mode) }
				ns := race(b, each(b, inputs(b, s, 10_000), do), each(b, inputs(b, s, 100_000), do))
				b.ReportMetric(ns[1]/1e6, "ms")
				b.ReportMetric(ns[1]/ns[0], "growth-x")
			})
		}
	}
}
