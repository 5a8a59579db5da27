package planner_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/planner"
	"github.com/calcc-dev/calcc/planner/target"
)

var cases = flag.Int("cases", 80, "how many programs each property test generates")

var optimising = []planner.Mode{planner.Default, planner.MinimizeRounds, planner.MinimizeTasks}

// generated is a program's text with its value, worked out here in big.Rat.
type generated struct {
	text  string
	value *big.Rat
}

// generator writes programs with sharing, signs, powers and lists, and never a division by zero.
type generator struct {
	*rand.Rand
	numbers  []string
	bindings []generated
	source   strings.Builder
}

func generate(seed int, number func(*rand.Rand) string) generated {
	g := generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}
	size := 1 + g.IntN([]int{5, 12, 40, 200}[seed%4])
	for range 1 + g.IntN(2*size) {
		g.numbers = append(g.numbers, number(g.Rand))
	}
	for i := range g.IntN(4) {
		bound := g.expression(g.IntN(4))
		fmt.Fprintf(&g.source, "v%d = %s; ", i, bound.text)
		g.bindings = append(g.bindings, generated{fmt.Sprint("v", i), bound.value})
	}
	result := g.expression(size)
	return generated{g.source.String() + result.text, result.value}
}

func (g *generator) expression(size int) generated {
	if size == 0 {
		if len(g.bindings) > 0 && g.IntN(4) == 0 {
			return g.bindings[g.IntN(len(g.bindings))]
		}
		text := g.numbers[g.IntN(len(g.numbers))]
		value, _ := new(big.Rat).SetString(text)
		return generated{text, value}
	}
	left := []int{0, size - 1, size - 1, g.IntN(size)}[g.IntN(4)]
	a, b, value := g.expression(left), g.expression(size-1-left), new(big.Rat)
	infix := func(sign string) string { return "(" + a.text + sign + b.text + ")" }
	switch choice := g.IntN(20); {
	case choice < 4:
		return generated{infix(" + "), value.Add(a.value, b.value)}
	case choice < 8:
		return generated{infix(" - "), value.Sub(a.value, b.value)}
	case choice < 12 && b.value.Sign() != 0:
		return generated{infix(" / "), value.Quo(a.value, b.value)}
	case choice == 12:
		return generated{"(-" + infix(" + ") + ")", value.Neg(value.Add(a.value, b.value))}
	case choice == 13:
		value.Add(a.value, b.value)
		return generated{"mean(" + a.text + ", " + b.text + ")", value.Quo(value, big.NewRat(2, 1))}
	case choice == 14 && size < 4:
		exponent := 2 + g.IntN(6)
		value.Set(b.value)
		for range exponent {
			value.Mul(value, a.value)
		}
		return generated{infix(fmt.Sprintf("^%d * ", exponent)), value}
	default:
		return generated{infix(" * "), value.Mul(a.value, b.value)}
	}
}

func decimal(r *rand.Rand) string { return fmt.Sprintf("%d.%03d", r.IntN(10), 1+r.IntN(999)) }

var numberKinds = map[string]func(*rand.Rand) string{
	"decimals": decimal,
	"wholes":   func(r *rand.Rand) string { return fmt.Sprint(r.IntN(13) * []int{1, 1, 10, 100}[r.IntN(4)]) },
	"huge and tiny": func(r *rand.Rand) string {
		return fmt.Sprintf("%se%d", decimal(r), []int{0, 0, 8, -8, 150, -150, 300, -300}[r.IntN(8)])
	},
	"ill-conditioned": func(r *rand.Rand) string {
		return []string{"1", "1.000000001", "0.999999999", "1e16", "9007199254740993", "0.1", "0.2", "0.3", "1e-9"}[r.IntN(9)]
	},
}

func builtin(t *testing.T, name string) *target.Target {
	t.Helper()
	found, ok := target.Builtin(name)
	require.True(t, ok, name)
	return found
}

// run executes a plan afresh, holding it to the shape that Plan promises.
func run(t *testing.T, plan *planner.Plan) float64 {
	t.Helper()
	results, rounds, used := make([]float64, len(plan.Tasks)), make([]int, len(plan.Tasks)), map[int]bool{}
	for i, task := range plan.Tasks {
		require.NotNil(t, plan.Target.Tool(task.Op))
		var values []float64
		for _, arg := range task.Args {
			if arg.Task != planner.Literal {
				require.Less(t, arg.Task, i)
				require.True(t, task.Op.Arity() != ast.Variadic || plan.Target.ListReferences)
				require.Equal(t, results[arg.Task], arg.Value)
				rounds[i], used[arg.Task] = max(rounds[i], rounds[arg.Task]), true
			}
			require.True(t, !plan.Target.IntegersOnly || arg.Value == math.Trunc(arg.Value))
			values = append(values, arg.Value)
		}
		results[i] = task.Op.Float64(values)
		rounds[i]++
		require.False(t, math.IsInf(results[i], 0) || math.IsNaN(results[i]))
		require.Equal(t, rounds[i], task.Round)
	}
	require.Len(t, used, len(plan.Tasks)-1)
	return results[len(results)-1]
}

// distance returns |x - truth|, and that relative to truth.
func distance(x float64, truth *big.Rat) (absolute, relative float64) {
	gap := new(big.Rat).Sub(new(big.Rat).SetFloat64(x), truth)
	absolute, _ = gap.Abs(gap).Float64()
	if truth.Sign() == 0 {
		return absolute, absolute
	}
	relative, _ = gap.Quo(gap, truth).Float64()
	return absolute, math.Abs(relative)
}

// risk returns the running error bound of a plan of arithmetic, means and whole powers.
func risk(plan *planner.Plan) float64 {
	inherited := make([]float64, len(plan.Tasks))
	for i, task := range plan.Tasks {
		for j, arg := range task.Args {
			off := 0x1p-53 * math.Abs(arg.Value)
			if arg.Task != planner.Literal {
				off += inherited[arg.Task]
			}
			switch {
			case task.Op == ast.Multiply:
				off *= task.Args[1-j].Value
			case task.Op == ast.Divide && j == 0:
				off /= task.Args[1].Value
			case task.Op == ast.Divide:
				off *= task.Value / arg.Value
			case task.Op == ast.Pow && j == 0:
				off *= task.Args[1].Value * math.Pow(arg.Value, task.Args[1].Value-1)
			case task.Op == ast.Pow && task.Value != 0:
				off *= task.Value * math.Log(math.Abs(task.Args[0].Value))
			case task.Op == ast.Mean:
				off /= float64(len(task.Args))
			}
			inherited[i] += math.Abs(off)
		}
	}
	return inherited[len(inherited)-1] + 0x1p-53*math.Abs(plan.Value())
}

func TestGuarantees(t *testing.T) {
	t.Parallel()
	for kind, number := range numberKinds {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			planned := 0
			for seed := range *cases {
				names := target.Names()
				for _, name := range []string{"edenlayer", names[seed/4%len(names)]} {
					planned += checkGuarantees(t, generate(seed, number), builtin(t, name))
				}
			}
			assert.Greater(t, planned, *cases)
		})
	}
}

func checkGuarantees(t *testing.T, source generated, agent *target.Target) (planned int) {
	t.Helper()
	program := parse(t, source.text)
	outcomes := planner.ArrangeModes(t.Context(), program, planner.Options{Target: agent})
	written, writtenErr := outcomes[planner.AsWritten].Plan, outcomes[planner.AsWritten].Err
	var byDefault planner.Cost
	for _, mode := range optimising {
		about := fmt.Sprintf("%s, %s: %s", agent.Name, mode, source.text)
		plan, err := outcomes[mode].Plan, outcomes[mode].Err
		if err != nil {
			_, refused := errors.AsType[*ast.Error](err)
			require.True(t, refused, about)
			require.Error(t, writtenErr, "only as written has a plan for %s", about)
			continue
		}
		planned++
		absolute, relative := distance(run(t, plan), source.value)
		require.LessOrEqual(t, relative, planner.DefaultTolerance, about)
		again, _ := planner.Arrange(context.Background(), program, planner.Options{Target: agent, Mode: mode})
		require.True(t, slices.EqualFunc(plan.Tasks, again.Tasks, func(a, b planner.Task) bool {
			return a.Op == b.Op && slices.Equal(a.Args, b.Args)
		}), about)
		if writtenErr != nil {
			continue
		}
		writtenAbsolute, _ := distance(run(t, written), source.value)
		if writtenAbsolute == 0 && source.value.IsInt() {
			require.Zero(t, absolute, about)
		}
		// The planner knows the truth to 1e-18, not to the last digit.
		require.True(t, absolute <= max(writtenAbsolute, risk(written))*(1+1e-4) || source.value.Sign() != 0 && relative <= 1e-13*(1+1e-4), about)
		limit := written.Cost()
		switch mode {
		case planner.Default:
			if byDefault = plan.Cost(); 2*byDefault.Rounds <= limit.Rounds {
				limit.Tasks += limit.Tasks / 2
			}
		case planner.MinimizeRounds:
			limit = planner.Cost{Tasks: 3 * limit.Tasks, Rounds: byDefault.Rounds}
		case planner.MinimizeTasks:
			limit = planner.Cost{Tasks: min(byDefault.Tasks, limit.Tasks), Rounds: math.MaxInt}
		}
		require.LessOrEqual(t, plan.Cost().Tasks, limit.Tasks, about)
		require.LessOrEqual(t, plan.Cost().Rounds, limit.Rounds, about)
	}
	return planned
}

// With 2 to 9 each used once nothing repeats, so a plan that held any count, or
// that leaned on 2+3 being 5, would go wrong once the numbers were other ones.
func TestSmallWholeNumbersAreNeverAddedUp(t *testing.T) {
	t.Parallel()
	var tools []target.Tool
	for _, op := range []ast.Op{ast.Add, ast.Subtract, ast.Multiply, ast.Divide, ast.Sum, ast.Product} {
		tools = append(tools, *target.Default().Tool(op))
	}
	withoutMean, err := target.New(target.Target{Name: "without-mean"}, tools...)
	require.NoError(t, err)
	other := func(x float64) float64 {
		if math.Abs(x) <= 1 {
			return x
		}
		return math.Copysign(math.Sqrt(math.Abs(x)+0.5), x)
	}
	withOthers := func(plan *planner.Plan) float64 {
		results := make([]float64, len(plan.Tasks))
		for i, task := range plan.Tasks {
			var values []float64
			for _, arg := range task.Args {
				if arg.Task == planner.Literal {
					values = append(values, other(arg.Value))
				} else {
					values = append(values, results[arg.Task])
				}
			}
			results[i] = task.Op.Float64(values)
		}
		return results[len(results)-1]
	}
	r := rand.New(rand.NewPCG(5, 6))
	for i := range *cases {
		text, _ := distinctTree(r, 1+i%7, new(1))
		for strings.Contains(text, ".") {
			dot := strings.Index(text, ".")
			text = text[:dot] + text[dot+4:]
		}
		written, err := compile(t, text, planner.Options{Target: withoutMean, Mode: planner.AsWritten})
		if err != nil {
			continue // a division by zero
		}
		plan, err := compile(t, text, planner.Options{Target: withoutMean, Mode: optimising[i%3]})
		require.NoError(t, err, text)
		require.InEpsilon(t, withOthers(written), withOthers(plan), 1e-9, "%s became %s", text, formula(plan))
	}
}
