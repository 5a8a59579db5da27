package planner_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/planner"
	costs "github.com/calcc-dev/calcc/planner/internal/cost"
	"github.com/calcc-dev/calcc/planner/internal/ir"
)

var dump = flag.String("dump", "", "a case as in testdata/plans.txt, whose every version TestDump prints")

// go test ./planner -run Dump -v -dump '(2*3 + 4) * 5 | pi rounds'
func TestDump(t *testing.T) {
	if *dump == "" {
		t.Skip("no -dump")
	}
	text, opts := readCase(t, *dump)
	hooks := planner.Hooks{Trace: func(pass string, m *costs.Model, root ir.Ref) {
		var w ir.Walk
		w.Visit(&m.Graph, root)
		fmt.Printf("# %s %+v\n%s\n", pass, m.Total(&w), m.Dump(root))
	}}
	plan, err := hooks.Compile(parse(t, text), opts)
	require.NoError(t, err)
	fmt.Printf("%+v\n", plan.Cost())
}

// verified compiles a program, and holds every version to the graph's invariants and
// to the fingerprint of as written. A pass with faulty algebra would otherwise only
// lose its plans to the check, unseen.
func verified(t *testing.T, program *graph.Graph, opts planner.Options) (*planner.Plan, error) {
	t.Helper()
	var want string
	return planner.Hooks{Trace: func(pass string, g *costs.Model, root ir.Ref) {
		if pass == "as written" {
			want = g.Fingerprint(root)
		}
		if err := g.Verify(root); err != nil {
			t.Fatalf("%s broke the graph of %s: %v\n%s", pass, program.Source, err, g.Dump(root))
		}
		if g.Fingerprint(root) != want {
			t.Fatalf("%s changed the value of %s:\n%s", pass, program.Source, g.Dump(root))
		}
	}}.Compile(program, opts)
}

func TestEveryPassKeepsTheValueForOtherNumbers(t *testing.T) {
	t.Parallel()
	for seed := range *cases {
		program := parse(t, generate(seed, decimal).text)
		if seed%5 == 0 {
			program = withUnknowns(program, everyOther)
		}
		for _, name := range []string{"edenlayer", "calcc", "pi"} {
			_, _ = verified(t, program, planner.Options{Target: builtin(t, name), Mode: optimising[seed%3]})
		}
	}
}

// eachCase yields the lines of a file in testdata that are neither comments nor outcomes.
func eachCase(t *testing.T, name string, do func(line string)) {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	for line := range strings.Lines(string(text)) {
		if !strings.ContainsRune("#\t\n", rune(line[0])) {
			do(strings.TrimSpace(line))
		}
	}
}

func TestEachStrategyWinsSomewhere(t *testing.T) {
	t.Parallel()
	var covered []string
	eachCase(t, "strategies.txt", func(line string) {
		name, rest, _ := strings.Cut(line, ": ")
		text, opts := readCase(t, rest)
		with, err := verified(t, parse(t, text), opts)
		require.NoError(t, err, line)
		without, err := planner.Hooks{Without: name}.Compile(parse(t, text), opts)
		require.NoError(t, err, line)
		const useless = "%s: the plan is no worse without this strategy; -dump shows whether its passes ran"
		if covered = append(covered, name); opts.Mode == planner.MinimizeTasks {
			assert.Lessf(t, with.Cost().Tasks, without.Cost().Tasks, useless, line)
		} else {
			assert.Lessf(t, with.Cost().Rounds, without.Cost().Rounds, useless, line)
		}
	})
	names, _ := planner.Strategies()
	assert.Subset(t, covered, names)
}

// passesRun returns the passes that make a new version of the program, whether or not it has a plan.
func passesRun(program *graph.Graph, opts planner.Options) map[string]bool {
	ran := map[string]bool{}
	_, _ = planner.Hooks{Trace: func(pass string, _ *costs.Model, _ ir.Ref) { ran[pass] = true }}.Compile(program, opts)
	return ran
}

func TestEachPassChangesSomeGoldenCase(t *testing.T) {
	t.Parallel()
	ran := map[string]bool{}
	eachCase(t, "plans.txt", func(line string) {
		text, opts := readCase(t, line)
		maps.Copy(ran, passesRun(parse(t, text), opts))
	})
	_, passes := planner.Strategies()
	for _, pass := range passes {
		assert.True(t, ran[pass], pass)
	}
}
