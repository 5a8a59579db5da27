package planner_test

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/planner"
)

func cost(t *testing.T, text string, opts planner.Options) planner.Cost {
	t.Helper()
	plan, err := compile(t, text, opts)
	require.NoError(t, err)
	return plan.Cost()
}

// Operands ready in rounds dᵢ cannot be summed in pairs before round ⌈log₂ Σ 2^dᵢ⌉.
func TestASumTakesTheFewestRoundsThatItsTermsAllow(t *testing.T) {
	t.Parallel()
	r := rand.New(rand.NewPCG(7, 8))
	for range 200 {
		var terms []string
		weight := uint(0)
		for i := range 2 + r.IntN(20) {
			rounds := r.IntN(6)
			// Repeated squaring leaves nothing to regroup.
			terms = append(terms, fmt.Sprintf("1.0%02d^%d", i+1, 1<<rounds))
			weight += 1 << rounds
		}
		text := strings.Join(terms, " + ")
		require.Equal(t, bits.Len(weight-1), cost(t, text, planner.Options{Target: builtin(t, "pi")}).Rounds, text)
	}
}

func TestHornerOfDegree64(t *testing.T) {
	t.Parallel()
	r := rand.New(rand.NewPCG(9, 10))
	text := decimal(r)
	for range 64 {
		text = "(" + text + " * x + " + decimal(r) + ")"
	}
	// With a literal x every term is one list, so even the default has the tasks for it.
	assert.LessOrEqual(t, cost(t, "x = 0.93; "+text, planner.Options{}).Rounds, 8)
	for _, name := range []string{"edenlayer", "pi", "calcc"} {
		for _, x := range []string{"0.93", "0.9 + 0.03"} {
			opts := planner.Options{Target: builtin(t, name), Mode: planner.MinimizeRounds}
			assert.LessOrEqual(t, cost(t, "x = "+x+"; "+text, opts).Rounds, 14, "%s, x = %s", name, x)
		}
	}
}

// mixedChain adds, multiplies, divides and inverts, so that nothing cancels.
func mixedChain(steps int) string {
	r := rand.New(rand.NewPCG(11, 12))
	var text strings.Builder
	text.WriteString("x0 = 1.5; ")
	for i := range steps {
		step := []string{"x%[1]d + %[2]s", "x%[1]d + %[2]s", "x%[1]d * %[2]s", "x%[1]d / %[2]s", "%[2]s / x%[1]d"}[r.IntN(5)]
		fmt.Fprintf(&text, "x%d = %s; ", i+1, fmt.Sprintf(step, i, decimal(r)))
	}
	fmt.Fprintf(&text, "x%d", steps)
	return text.String()
}

func TestLongChains(t *testing.T) {
	t.Parallel()
	assert.LessOrEqual(t, cost(t, mixedChain(1000), planner.Options{Mode: planner.MinimizeRounds}).Rounds, 40)
	assert.LessOrEqual(t, cost(t, mixedChain(1000), planner.Options{}).Rounds, 300)
	// At this length the matrices overflow unless they are rescaled.
	assert.LessOrEqual(t, cost(t, mixedChain(20_000), planner.Options{Mode: planner.MinimizeRounds}).Rounds, 60)
}

func TestAWideProductOfFractionsDoesNotOverflow(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&text, "%d.25 / %d.75 * ", 1000+i, 1000+i)
	}
	assert.LessOrEqual(t, cost(t, text.String()+"3", planner.Options{}).Rounds, 10)
}

func TestTooManyTasksAreRefused(t *testing.T) {
	t.Parallel()
	for text, opts := range map[string]planner.Options{
		strings.Repeat("1+", planner.MaxTasks+1) + "1": {Mode: planner.AsWritten},
		"sum(k*1.1 + k/7 for k in 1..260000)":          {Target: builtin(t, "pi"), Within: 1e-20}, // though it is also inaccurate
	} {
		_, err := compile(t, text, opts)
		var refusal *ast.Error
		require.ErrorAs(t, err, &refusal)
		assert.Equal(t, ast.CodeLimit, refusal.Code)
	}
}

// The powers of one base must share their work, or the balanced sum is over budget.
func TestPresentValueOfManyPayments(t *testing.T) {
	t.Parallel()
	r := rand.New(rand.NewPCG(13, 14))
	for _, payments := range []int{30, 360, 5000} {
		terms := make([]string, payments)
		for i := range terms {
			terms[i] = fmt.Sprintf("%s / d^%d", decimal(r), i+1)
		}
		rounds := cost(t, "d = 1 + 0.001; "+strings.Join(terms, " + "), planner.Options{}).Rounds
		assert.LessOrEqual(t, rounds, 3*bits.Len(uint(payments)), "%d payments", payments)
	}
}

// A list takes any number of literals for one task, so tasks alone put no bound on lists.
func TestListsStayInProportionToTheSource(t *testing.T) {
	t.Parallel()
	terms := make([]string, 2000)
	for i := range terms {
		terms[i] = fmt.Sprint(i + 2)
	}
	sum := "x = " + strings.Join(terms, "+") + ";" + strings.Repeat("x = x + x;", 9)
	for _, text := range []string{sum + "x", sum + "x / 1024000", "x = 1;" + strings.Repeat("x = 1 + 1/x;", 60) + "x"} {
		for _, mode := range []planner.Mode{planner.Default, planner.MinimizeRounds, planner.MinimizeTasks} {
			plan, err := compile(t, text, planner.Options{Mode: mode})
			require.NoError(t, err)
			operands := 0
			for _, task := range plan.Tasks {
				operands += len(task.Args)
			}
			assert.Less(t, operands, 20_000+8*len(text))
		}
	}
}

func TestEverySpellingOfAnAffineStepIsShortened(t *testing.T) {
	t.Parallel()
	for _, step := range []string{
		"b = b*(1 + r) - 1896.20",
		"b = b + b*r - 1896.20",
		"interest = b*r; principal = 1896.20 - interest; b = b - principal",
		"b = (b + 100) / (1 + r)",
		"b = (b + 100)*1.02 - b*0.019",
		"b = b - r*(b - 20.5)",
	} {
		for _, steps := range []int{24, 150, 240} {
			text := "r = 0.065/12; b = 300000; " + strings.Repeat(step+"; ", steps) + "b"
			for _, name := range []string{"edenlayer", "pi", "calcc"} {
				got := cost(t, text, planner.Options{Target: builtin(t, name)})
				assert.LessOrEqual(t, got.Rounds, 2*bits.Len(uint(steps))+4, "%d times %s on %s", steps, step, name)
			}
		}
	}
}

func TestEveryBalanceOfALoanComesFromOneShortPlan(t *testing.T) {
	t.Parallel()
	const text = "r = 0.065/12; b(n) = if(n == 0, 300000, b(n-1)*(1 + r) - 1896.20); [b(n) for n in 1..360]"
	plan, err := compile(t, text, planner.Options{Mode: planner.MinimizeRounds, Within: 0.005})
	require.NoError(t, err)
	assert.LessOrEqual(t, plan.Cost().Rounds, 40)
	balance := 300000.0
	for task := range plan.Answer.Numbers() {
		balance = balance*(1+0.065/12) - 1896.20
		require.InDelta(t, balance, plan.Tasks[task].Value, 0.005)
	}
}
