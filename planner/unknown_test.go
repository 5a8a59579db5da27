package planner_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/planner"
	"github.com/calcc-dev/calcc/planner/target"
)

// bounded is a task's true value, its float64 value, and the running error bound
// that takes 1e-13 for each rounding.
type bounded struct {
	truth *big.Rat
	value float64
	bound float64
}

func (b bounded) size() float64 {
	size, _ := b.truth.Float64()
	return math.Abs(size)
}

func leaf(x float64) bounded {
	truth, _ := new(big.Rat).SetString(fmt.Sprint(x))
	if x == math.Trunc(x) {
		return bounded{truth.SetFloat64(x), x, 0}
	}
	return bounded{truth, x, 1e-13 * math.Abs(x)}
}

// step applies one operation. It fails for a divisor that may be 0.
func step(op ast.Op, a, b bounded) (z bounded, ok bool) {
	z.truth = new(big.Rat)
	switch op {
	case ast.Add, ast.Sum, ast.Mean:
		z.truth.Add(a.truth, b.truth)
		z.bound = a.bound + b.bound
	case ast.Subtract, ast.SubtractList:
		z.truth.Sub(a.truth, b.truth)
		z.bound = a.bound + b.bound
	case ast.Multiply, ast.Product:
		z.truth.Mul(a.truth, b.truth)
		z.bound = a.size()*b.bound + b.size()*a.bound + a.bound*b.bound
	case ast.Max:
		if z = a; b.truth.Cmp(a.truth) > 0 {
			z = b
		}
		z.bound = max(a.bound, b.bound)
	default:
		if b.truth.Sign() == 0 || b.bound > 1e-3*b.size() {
			return z, false
		}
		z.truth.Quo(a.truth, b.truth)
		z.bound = (a.bound + z.size()*b.bound) / b.size()
	}
	z.bound += 1e-13 * z.size()
	return z, true
}

// execution is what came of running a plan on the replies of its calls.
type execution struct {
	answer  bounded
	bounded bool      // no divisor was near 0
	finite  bool      // in float64
	steps   []float64 // the operands of round and floor
	calls   []string
}

func execute(plan *planner.Plan, replies map[string]float64) execution {
	e, results := execution{bounded: true, finite: true}, make([]bounded, len(plan.Tasks))
	for i, task := range plan.Tasks {
		if task.Call != nil {
			results[i], e.calls = leaf(replies[task.Call.Tool]), append(e.calls, task.Call.Tool)
			continue
		}
		var args []bounded
		var values []float64
		for _, arg := range task.Args {
			if arg.Task == planner.Literal {
				args = append(args, leaf(arg.Value))
			} else {
				args = append(args, results[arg.Task])
			}
			values = append(values, args[len(args)-1].value)
		}
		value := task.Op.Float64(values)
		if math.IsInf(value, 0) || math.IsNaN(value) {
			return execution{calls: e.calls}
		}
		results[i] = e.apply(task.Op, args, value)
		results[i].value = value
	}
	e.answer = results[len(results)-1]
	return e
}

func (e *execution) apply(op ast.Op, args []bounded, value float64) bounded {
	z, rest, last := args[0], args[1:], op
	switch op {
	case ast.Round, ast.Floor:
		e.steps = append(e.steps, z.value)
		return leaf(value)
	case ast.Abs:
		return bounded{new(big.Rat).Abs(z.truth), 0, z.bound}
	case ast.Pow:
		op, last, rest = ast.Multiply, ast.Multiply, nil
		for range int(args[1].value) - 1 {
			rest = append(rest, z)
		}
	case ast.Mean:
		rest, last = append(rest, leaf(float64(len(args)))), ast.Divide
	}
	for i, arg := range rest {
		if i == len(rest)-1 {
			op = last
		}
		var ok bool
		z, ok = step(op, z, arg)
		e.bounded = e.bounded && ok
	}
	return z
}

// withFunctions turns some of a generated program's brackets into calls of functions and steps.
func withFunctions(text string, r *rand.Rand) string {
	var out strings.Builder
	for i, letter := range text {
		if letter == '(' && (i == 0 || text[i-1] != 'n') && r.IntN(8) == 0 {
			out.WriteString([]string{"abs", "round", "floor", "max"}[r.IntN(4)])
		}
		out.WriteRune(letter)
	}
	return out.String()
}

var replyKinds = []func(*rand.Rand) float64{
	func(r *rand.Rand) float64 { return math.Round(r.NormFloat64()*1e5) / 1e4 },
	func(r *rand.Rand) float64 { return float64(r.IntN(5) - 2) },
	func(r *rand.Rand) float64 { return float64(1_700_000_000+r.IntN(100)) * float64(1-2*r.IntN(2)) },
	func(r *rand.Rand) float64 { return (1 + float64(r.IntN(5))*1e-9) * float64(1-2*r.IntN(2)) },
}

func TestPlansAreSafeForAnyInputs(t *testing.T) {
	t.Parallel()
	compared, faulted := 0, 0
	for seed := range 3 * *cases {
		r, name := rand.New(rand.NewPCG(uint64(seed), 1)), []string{"edenlayer", "pi", "calcc"}[seed%3]
		text := generate(seed/3*4+seed%3, numberKinds[[]string{"decimals", "wholes"}[seed/3%2]]).text
		if name == "calcc" {
			text = withFunctions(text, r)
		}
		program := withUnknowns(parse(t, text), func(int) bool { return r.IntN(3) > 0 })
		outcomes := planner.ArrangeModes(t.Context(), program, planner.Options{Target: builtin(t, name)})
		written := outcomes[planner.AsWritten].Plan
		for trial := 0; written != nil && trial < 2*len(replyKinds); trial++ {
			replies := map[string]float64{}
			for _, task := range written.Tasks {
				if task.Call != nil {
					replies[task.Call.Tool] = replyKinds[trial%len(replyKinds)](r)
				}
			}
			want := execute(written, replies)
			for _, mode := range optimising {
				require.NoError(t, outcomes[mode].Err, text)
				got := execute(outcomes[mode].Plan, replies)
				about := fmt.Sprintf("%s, %s: %s at %v", name, mode, text, replies)
				if !want.finite && trial%len(replyKinds) == 1 && !strings.ContainsAny(text, ".n") {
					require.False(t, got.finite && got.bounded, "a division by zero is hidden in %s", about)
					faulted++
				}
				if !want.bounded || want.answer.size() > 1e100 {
					continue
				}
				require.True(t, got.finite, about)
				require.ElementsMatch(t, want.calls, got.calls, about)
				require.Subset(t, want.steps, got.steps, about)
				off, _ := distance(got.answer.value, want.answer.truth)
				require.LessOrEqual(t, off, want.answer.bound, about)
				compared++
			}
		}
	}
	assert.Greater(t, compared, 30**cases)
	assert.Positive(t, faulted)
}

func TestLongProgramsWithCalls(t *testing.T) {
	t.Parallel()
	for text, rounds := range map[string]int{
		`sum(data.price(item=k) * [3, 5, 12][k % 3] for k in 1..1000)`:                           12,
		`r = data.rate()/12; b(n) = if(n == 0, 3e5, b(n-1)*(1 + r) - 1896.2); b(360)`:            16,
		`r = data.rate(); b(n) = if(n == 0, 3e5, b(n-1) + b(n-1)*r - 1896.2); b(360)`:            16,
		`r = data.rate(); b(n) = if(n == 0, 1000, (b(n-1) + 100) / (1 + r)); b(200)`:             16,
		"k = data.weight(); s = 5; " + strings.Repeat("s = s + k*(data.next() - s); ", 60) + "s": 16,
	} {
		assert.LessOrEqual(t, cost(t, text, planner.Options{}).Rounds, rounds, text)
	}
}

// Gathered apart from its divisors, this product would overflow for large inputs.
func TestAPlanStaysInRangeWhereAsWrittenDoes(t *testing.T) {
	t.Parallel()
	factors, replies := make([]string, 40), map[string]float64{}
	for i := range factors {
		factors[i] = fmt.Sprintf("data.a%d() / data.b%d()", i, i)
		replies[fmt.Sprint("a", i)], replies[fmt.Sprint("b", i)] = 3e11, 2e11
	}
	for _, name := range []string{"pi", "calcc"} {
		plan, err := compile(t, strings.Join(factors, " * "), planner.Options{Target: builtin(t, name)})
		require.NoError(t, err)
		assert.InEpsilon(t, math.Pow(1.5, 40), execute(plan, replies).answer.value, 1e-12)
		assert.LessOrEqual(t, plan.Cost().Rounds, 9)
	}
}

// Without a subtract tool, a difference is written as a sum with a product by -1.
func TestADifferenceOfInputsStaysWholeWithNoSubtractTool(t *testing.T) {
	t.Parallel()
	every := everyTool().Target
	agent, err := target.New(target.Target{Name: "lists", ListReferences: true}, *every.Tool(ast.Sum), *every.Tool(ast.Product))
	require.NoError(t, err)
	plan, err := compile(t, "(data.end() - data.start()) * data.rate() + 3", planner.Options{Target: agent})
	require.NoError(t, err)
	got := execute(plan, map[string]float64{"end": 1_700_000_000_003, "start": 1_700_000_000_000, "rate": 0.37})
	assert.InEpsilon(t, 4.11, got.answer.value, 1e-13)
}

func TestEqualInputsBringADivisorToZero(t *testing.T) {
	t.Parallel()
	const inputs = "a = data.a(); b = data.b(); c = data.c(); d = data.d(); "
	for text, replies := range map[string]map[string]float64{
		"1 / ((a + c + d) - (b + c + d))":              {"a": 0.004, "b": 0.004, "c": 1, "d": 1000},
		"c / ((a*d + 0.3 + c) - (b*d + 0.3 + c))":      {"a": -0.5, "b": -0.5, "c": 2, "d": 0.05},
		"1 / (3 * (-(b + c + d) + (a + c + d)) * 1.5)": {"a": 0.004, "b": 0.004, "c": 1, "d": 1000},
	} {
		outcomes := planner.ArrangeModes(t.Context(), parse(t, inputs+text), everyTool())
		for _, mode := range optimising {
			require.NoError(t, outcomes[mode].Err, text)
			assert.False(t, execute(outcomes[mode].Plan, replies).finite, "%s, %s", mode, text)
		}
	}
}

func TestAPlanStaysInRangeForInputsOfUnlikeSize(t *testing.T) {
	t.Parallel()
	plan, err := compile(t, "a = data.a(); b = data.b(); c = data.c(); s(n) = if(n == 0, c, (s(n-1) + n) / (1 + a/b)); s(120)", everyTool())
	require.NoError(t, err)
	assert.InEpsilon(t, 0.05999975, execute(plan, map[string]float64{"a": 100, "b": 0.05, "c": 3}).answer.value, 1e-7)
}
