package bench

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/expr-lang/expr"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/eval/graph"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/planner"
)

var seed = flag.Uint64("seed", 1, "which inputs to generate")

func plan(text string) error {
	program, err := grammar.Parse(text, grammar.Options{})
	if err != nil {
		return err
	}
	_, err = planner.Compile(program, planner.Options{})
	return err
}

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
	program, err := expr.Compile(text, expr.MaxNodes(0))
	if err == nil {
		_, err = expr.Run(program, nil)
	}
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
		if text := s.write(r, operators); plan(text) == nil {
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

// BenchmarkAgainstExpr reports how many times faster than expr.Compile and expr.Run
// calcc gets from text to the printed true value.
func BenchmarkAgainstExpr(b *testing.B) {
	for _, set := range []struct {
		shape
		sizes []int
	}{
		{tree, []int{1, 4, 10, 30, 1000, 100_000}},
		{everyday, []int{1, 4, 10, 30}},
		{chain, []int{4, 10, 30, 1000}},
		{flatSum, []int{4, 30, 1000, 100_000}},
	} {
		for _, operators := range set.sizes {
			b.Run(fmt.Sprintf("%s/%d", set.name, operators), func(b *testing.B) {
				texts := inputs(b, set.shape, operators)
				ns := race(b, each(b, texts, peer), each(b, texts, value))
				b.ReportMetric(ns[0]/1e3/float64(len(texts)), "expr-µs")
				b.ReportMetric(ns[0]/ns[1], "value-x")
			})
		}
	}
}

// BenchmarkAgainstGCC reports the processor time of `compile --batch` as a part of GCC's on the same
// formulas, which are those of -lines if that is given.
func BenchmarkAgainstGCC(b *testing.B) {
	texts := slices.Concat(inputs(b, everyday, 4), inputs(b, tree, 30), inputs(b, chain, 30), inputs(b, tree, 300))
	if *lines != "" {
		file, err := os.ReadFile(*lines)
		require.NoError(b, err)
		texts = strings.Split(strings.TrimSpace(string(file)), "\n")
	}
	programs := make([]*graph.Graph, len(texts))
	for i, text := range texts {
		var err error
		programs[i], err = eval.Load(b.Context(), text, grammar.Options{})
		require.NoError(b, err)
	}
	var spent [2]time.Duration
	for calcc := build(b, "../../cmd/calcc"); b.Loop(); {
		ours := exec.Command(calcc, "compile", "--batch")
		ours.Stdin = strings.NewReader(strings.Join(texts, "\n"))
		for i, process := range []*exec.Cmd{ours, gcc(programs)} {
			require.NoError(b, process.Run())
			spent[i] += process.ProcessState.UserTime() + process.ProcessState.SystemTime()
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(spent[0].Seconds()/spent[1].Seconds(), "of-gcc")
}

// BenchmarkGrowth reports the time to plan 1,000 operators and 100,000, and how many times longer those take than 10,000.
func BenchmarkGrowth(b *testing.B) {
	for _, s := range []shape{flatSum, sumOfProducts, tree, bindings} {
		b.Run(s.name, func(b *testing.B) {
			job := func(operators int) func() { return each(b, inputs(b, s, operators)[:1], plan) }
			ns := race(b, job(1000), job(10_000), job(100_000))
			b.ReportMetric(ns[0]/1e6, "ms-for-1000")
			b.ReportMetric(ns[2]/1e6, "ms-for-100000")
			b.ReportMetric(ns[2]/ns[1], "growth-x")
		})
	}
}
