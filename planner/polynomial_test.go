package planner_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/planner"
)

const polynomialVariables = "a = 1.37; b = 2.91; c = 0.58; d = 3.14; f = 1.83; g = 2.26; h = 0.79; "

func TestPolynomialsTakeFewTasks(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		text  string
		tasks int
	}{
		"resultant of a cubic and a quadratic": {`a^2*h^3 - a*b*g*h^2 - 2*a*c*f*h^2 + a*c*g^2*h + 3*a*d*f*g*h - a*d*g^3 +
			b^2*f*h^2 - b*c*f*g*h - 2*b*d*f^2*h + b*d*f*g^2 + c^2*f^2*h - c*d*f^2*g + d^2*f^3`, 33},
		"discriminant of a quartic": {`256*a^3*f^3 - 192*a^2*b*d*f^2 - 128*a^2*c^2*f^2 + 144*a^2*c*d^2*f - 27*a^2*d^4 +
			144*a*b^2*c*f^2 - 6*a*b^2*d^2*f - 80*a*b*c^2*d*f + 18*a*b*c*d^3 + 16*a*c^4*f - 4*a*c^3*d^2 - 27*b^4*f^2 +
			18*b^3*c*d*f - 4*b^3*d^3 - 4*b^2*c^3*f + b^2*c^2*d^2`, 52},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// A variable may be a bracket, which is best kept whole.
			program := parse(t, polynomialVariables+"d = 1.3*0.7 + 2.2; "+c.text)
			opts := planner.Options{Target: builtin(t, "pi"), Mode: planner.MinimizeTasks}
			plan, err := verified(t, program, opts)
			require.NoError(t, err)
			assert.LessOrEqual(t, plan.Cost().Tasks, c.tasks)

			without, err := planner.Hooks{Without: "polynomials"}.Compile(program, opts)
			require.NoError(t, err)
			assert.Less(t, plan.Cost().Tasks, without.Cost().Tasks)

			again, err := planner.Arrange(context.Background(), program, opts)
			require.NoError(t, err)
			assert.Equal(t, formula(plan), formula(again))
		})
	}
}

// randomPolynomial has every kind of term that the search must carry through: with
// divisors, high powers and brackets, repeated, and with no factor at all.
func randomPolynomial(r *rand.Rand, rare ...string) string {
	common := []string{"a", "b", "c", "d", "u", "a^2", "b^3"}
	rare = append(rare, "1", "2", "7", "c^17", "1/d", "1/u", "(a - f)", "(g + h)^2")
	terms := []string{"1", "a", "a", "u", "u"}[:r.IntN(6)]
	for range 8 + r.IntN(12) {
		factors := []string{rare[r.IntN(len(rare))]}
		for range 1 + r.IntN(4) {
			factors = append(factors, common[r.IntN(len(common))])
		}
		terms = append(terms, []string{"", "-"}[r.IntN(2)]+strings.Join(factors, "*"))
	}
	return strings.Join(terms, " + ")
}

func TestPolynomialsKeepTheValueForOtherNumbers(t *testing.T) {
	t.Parallel()
	const programs = 30
	searched := 0
	for seed := range uint64(programs) {
		r := rand.New(rand.NewPCG(seed, 0))
		text := fmt.Sprintf("%sp = %s; %s, p / (%s)", polynomialVariables, randomPolynomial(r), randomPolynomial(r, "p"), randomPolynomial(r))
		program := parse(t, text)
		switch seed % 3 {
		case 0:
			program = parse(t, "u = 1.09; "+text)
		case 1:
			program = withUnknowns(parse(t, "u = 1.09; "+text), everyOther)
		}
		opts := planner.Options{Target: builtin(t, []string{"pi", "calcc"}[seed%2]), Mode: planner.MinimizeTasks}
		_, err := verified(t, program, opts)
		require.NoError(t, err, text)
		if passesRun(program, opts)["polynomials"] {
			searched++
		}
	}
	assert.Greater(t, searched, programs/2)
}
