package planner_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/planner"
)

var everyTarget = []string{"pi", "edenlayer", "calcc"}

// repeated writes a recurrence out, with each # in the step replaced by its number.
func repeated(start, step string, steps int, answer string) string {
	text := start + "; "
	for i := range steps {
		text += strings.ReplaceAll(step, "#", fmt.Sprint(i+1)) + "; "
	}
	return text + answer
}

func TestEverydayRecurrencesAreShortByDefault(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		text   string
		rounds int
	}{
		"paid-off loan":        {repeated("b = 20000", "b = b*1.005 - 386.66", 60, "b"), 9},
		"paid-off mortgage":    {repeated("b = 250000", "b = b*1.005 - 1791.08", 240, "b"), 20},
		"at a yearly rate":     {repeated("b = 300000; r = 0.065/12", "b = b*(1 + r) - 2236.72", 240, "b"), 20},
		"uneven deposits":      {repeated("b = 1.1", "b = b*1.0025 + #.37", 100, "b"), 12},
		"Fibonacci":            {repeated("a = 0; b = 1", "c = a + b; a = b; b = c", 60, "b"), 14},
		"two stocks":           {repeated("a = 120.5; b = 80.25", "c = 0.9*a + 0.04*b; b = 0.1*a + 0.96*b; a = c", 120, "a, b"), 17},
		"a spring":             {repeated("x = 1.5; s = 0.2", "y = x + 0.01*s; s = s - 0.01*(4.1*x + 0.3*s); x = y", 100, "x"), 20},
		"Holt's smoothing":     {repeated("l = 99.5; t = 1.2", "k = 0.3*10#.5 + (1 - 0.3)*(l + t); t = 0.1*(k - l) + (1 - 0.1)*t; l = k", 48, "l + t"), 25},
		"four values":          {repeated("a = 1.5; b = 2.5; c = 3.5; d = 4.5", "n = 0.5*d + 0.3*c + 0.15*b + 0.04*a; a = b; b = c; c = d; d = n", 100, "d"), 26},
		"stocks from an agent": {repeated("a = data.a(); b = data.b(); k = data.k()", "c = k*a + 0.04*b; b = 0.1*a + 0.96*b; a = c", 120, "b"), 19},
		"total interest":       {repeated("b = 200000; paid = 0", "i = b*0.004; paid = paid + i; b = b + i - 1500", 120, "paid"), 17},
		"every balance":        {"b(n) = if(n == 0, 5000, b(n-1)*1.004 + 200); [b(n) for n in 1..60]", 14},
	} {
		for _, agent := range everyTarget {
			plan, err := verified(t, parse(t, c.text), planner.Options{Target: builtin(t, agent)})
			require.NoError(t, err, name)
			assert.LessOrEqual(t, plan.Cost().Rounds, c.rounds, "%s on %s", name, agent)
		}
	}
}

// Each step takes some of the last values, with a coefficient or none, and now and then is not linear.
func TestRandomSystemsKeepTheirValue(t *testing.T) {
	t.Parallel()
	r := rand.New(rand.NewPCG(15, 16))
	for seed := range *cases / 4 {
		values, text := 1+r.IntN(5), "x0 = 1.5; x1 = 0.75; x2 = 2.25; x3 = 1.25; x4 = 0.35; "
		var step string
		for i := range 40 {
			if i == 0 || r.IntN(12) == 0 {
				step = decimal(r)
				for range 1 + r.IntN(3) {
					step += fmt.Sprintf([]string{" + 0.31*x%d", " - x%d/7.5", " + (x%d - 0.2)*(1 - 0.7)", " + x%d", " + 1/(x%d^2 + 1)"}[r.IntN(4+i%2)], r.IntN(values))
				}
			}
			text += fmt.Sprintf("x%d = %s; ", i%values, step)
		}
		program := parse(t, text+[]string{"x0", "x0, x1", "x0*x1 + x2"}[r.IntN(3)])
		if seed%2 == 0 {
			program = withUnknowns(program, everyOther)
		}
		_, err := verified(t, program, planner.Options{Target: builtin(t, everyTarget[seed%3])})
		require.NoError(t, err, text)
	}
}

func TestAPlanNamesAShorterOneThatAccuracyRulesOut(t *testing.T) {
	t.Parallel()
	const text = "b(n) = if(n == 0, 1234567890123, b(n-1)*3 - 2469135780246); b(20)" // exact only step by step
	plan, err := compile(t, text, planner.Options{})
	require.NoError(t, err)
	require.NotNil(t, plan.Forgone)
	shorter, err := compile(t, text, planner.Options{Within: plan.Forgone.Within})
	require.NoError(t, err)
	assert.LessOrEqual(t, shorter.Cost().Rounds, plan.Forgone.Rounds)
	assert.Nil(t, shorter.Forgone)
}
