package evaluator_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
	"github.com/calcc-dev/calcc/internal/library/work"
)

func parse(t require.TestingT, source string) *graph.Graph {
	p, err := eval.Load(context.Background(), source, grammar.Options{})
	require.NoError(t, err)
	return p
}

func measure(p *graph.Graph) (evaluator.Truth, error) {
	truths, err := evaluator.Truths(context.Background(), p, []graph.ID{p.Root()}, make([]evaluator.Truth, 0, 1))
	if err != nil {
		return evaluator.Truth{}, err
	}
	return truths[0], nil
}

// outcome is the printed value, or the code of the refusal, which Truths must share.
func outcome(t *testing.T, p *graph.Graph) string {
	t.Helper()
	v, err := trueValue(p)
	truth, measureErr := measure(p)
	require.Equal(t, err, measureErr)
	if err != nil {
		var refusal *ast.Error
		require.ErrorAs(t, err, &refusal)
		return string(refusal.Code)
	}
	assert.Equal(t, v.Float64(), truth.Hi)
	assert.Equal(t, v.Sign() == 0, truth.Zero)
	return v.String()
}

// Each line of a file in testdata is "program => value" or "program => error code".
func TestCases(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txt")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		for line := range strings.Lines(string(text)) {
			if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
				continue
			}
			source, want, _ := strings.Cut(line, " => ")
			t.Run(source, func(t *testing.T) { assert.Equal(t, want, outcome(t, parse(t, source))) })
		}
	}
}

func TestFaultPointsAtItsPlace(t *testing.T) {
	for source, place := range map[string]string{
		"2 + 0 * sqrt(1 - 5)":   "sqrt(1 - 5)",
		"unused = 3 / 0; 7":     "3 / 0",
		"x = 9; 1 + x^x^x + 2":  "x^x^x",
		"1 + floor(exp(ln(7)))": "floor(exp(ln(7)))",
	} {
		_, err := trueValue(parse(t, source))
		var refusal *ast.Error
		require.ErrorAs(t, err, &refusal)
		assert.Equal(t, place, source[refusal.Span.Start:refusal.Span.End])
	}
}

func TestTruths(t *testing.T) {
	for source, want := range map[string]evaluator.Truth{
		"0.1 + 0.2 - 0.3":      {Zero: true, Whole: true},
		"7.5 * 4":              {Hi: 30, Whole: true},
		"2^53 + 1":             {Hi: 1 << 53, Lo: 1, Whole: true},
		"2^100":                {Hi: 1 << 100, Whole: true},
		"1e30 / 7 * 14 / 1e28": {Hi: 200, Whole: true},
		"(1e8 * 0.2)^3":        {Hi: 8e21, Whole: true},
		"-1e400":               {Hi: math.Inf(-1), Whole: true},
		"1e-400":               {Err: math.SmallestNonzeroFloat64},
	} {
		got, err := measure(parse(t, source))
		require.NoError(t, err)
		assert.Equal(t, want, got, source)
	}
}

func TestValues(t *testing.T) {
	for source, want := range map[string][]string{
		"a = 1/4; b = a*2; a+b":     {"0.25", "0.5"},
		"a = ln(2); b = 2^64; a*b":  {"0.6931471805599453", "18446744073709551616"},
		"a = 3; b = 1/3^50; a+b+1":  {"3", "1.3929555690985384e-24"},
		"a = 1e30; b = a; b - 1e30": {"1" + strings.Repeat("0", 30), "1" + strings.Repeat("0", 30)},
	} {
		p := parse(t, source)
		values, err := evaluator.Values(context.Background(), p, []graph.ID{p.Bindings[0].Value.Number, p.Bindings[1].Value.Number}, nil)
		require.NoError(t, err)
		assert.Equal(t, want, []string{values[0].String(), values[1].String()})
	}
}

// A result that is saved and used again must keep its exactness, or its doubt.
func TestResultAsVariable(t *testing.T) {
	for _, c := range []struct{ first, then, want string }{
		{"1/3^50", "x * 3^50", "1"},
		{"pi/6", "floor(2*sin(x))", "1"},
		{"ln(2)", "exp(x) - 2", "undecidable"},
		{"ln(2)", "exp(x)", "2.0000000000000000"},
		{"ln(2)", "x - x", "0"},
		{"ln(2) + ln(3) - ln(6)", "x * 1e100", "0"},
		{"ln(2) + ln(3) - ln(6)", "x * 1e5000", "undecidable"},
		{"ln(2) + ln(3) - ln(6)", "ceil(x)", "undecidable"},
		{"x = pi;" + strings.Repeat("x = (x + 2/x)/2;", 8) + "x", "x - sqrt(2)", "undecidable"},
		{"ln(2) + ln(3) - ln(6)", "1/x", "undecidable"},
		{"exp(1e-100)", "x - 1", "1e-100"},
		{"sin(1)", "x + 1e-70 - x", "undecidable"},
	} {
		first, err := trueValue(parse(t, c.first))
		require.NoError(t, err)
		text, err := first.MarshalText()
		require.NoError(t, err)
		var saved number.Value
		require.NoError(t, saved.UnmarshalText(text))

		for _, x := range []number.Value{first, saved} {
			p, err := eval.Load(context.Background(), c.then, grammar.Options{Vars: map[string]number.Value{"x": x}})
			require.NoError(t, err)
			assert.Equal(t, c.want, outcome(t, p), c)
		}
	}
}

func TestWorkIsBudgeted(t *testing.T) {
	_, err := trueValue(parse(t, "x = 2^3000000; "+strings.Repeat("x + 1 - x + ", 10_000)+"1"))
	require.ErrorContains(t, err, "too much work")
}

// Bounds could not round a balance that ends in exactly half a cent.
func TestRoundedBalanceStaysExact(t *testing.T) {
	v, err := trueValue(parse(t, "b = 1000\nfor k in range(50000):\n  b = round(b * 1.01, 2)\nb"))
	require.NoError(t, err)
	assert.Equal(t, "1.1713608775080324e+219", v.String())
	assert.Equal(t, "-333333333333333333333333333334", outcome(t, parse(t, "round(-(1e30 + 0.5) / 3)")))
}

func TestAnswerTooLargeToPrint(t *testing.T) {
	for _, source := range []string{
		"x = 7^999999; [x for k in 1..1000]",
		"x = 7^999999/3; [x for k in 1..10000]",
		"[1e999999 for k in 1..1000]",
		"[k! for k in 1..7000]",
	} {
		_, err := evaluator.Answer(t.Context(), parse(t, source))
		assert.ErrorContains(t, err, "too large to print", "%.50s", source)
	}

	p, text := graph.New("", 0), ast.Datum[graph.ID]{Kind: ast.KindText, Text: strings.Repeat("a", 100_000)}
	p.SetAnswer(ast.Datum[graph.ID]{Kind: ast.KindList, Items: slices.Repeat([]ast.Datum[graph.ID]{text}, 1000)})
	_, err := evaluator.Answer(t.Context(), p)
	assert.ErrorContains(t, err, "too large to print")

	p = parse(t, "x = (1 + 1/3^20)^1000; [x for k in 1..10000]")
	answer, err := evaluator.Answer(t.Context(), p)
	require.NoError(t, err)
	assert.ErrorContains(t, evaluator.CheckInFull(t.Context(), p, answer), "too large to print")
}

func TestHugeNumbersHeldAtOnceAreLimited(t *testing.T) {
	_, err := trueValue(parse(t, "x = 2^3000000; sum(x + k for k in 1..1000)"))
	assert.ErrorContains(t, err, "too many huge numbers")
}

// A condition in each step must not start the balance from nothing, in fractions or in bounds.
func TestLoopsGrowLinearly(t *testing.T) {
	cost := func(steps int) (spent int64) {
		ctx := work.WithPause(t.Context(), func(steps int64) error { spent += steps; return nil })
		p := graph.New("", 0)
		k := evaluator.NewIncremental(ctx, p, nil)
		rate := p.Add(ast.Divide, ast.Span{}, p.AddNumber(number.Int(1001), ast.Span{}), p.AddNumber(number.Int(7), ast.Span{}))
		for balance := rate; steps > 0; steps-- {
			balance = p.Add(ast.Add, ast.Span{}, p.Add(ast.Multiply, ast.Span{}, balance, p.Add(ast.Sqrt, ast.Span{}, rate)), rate)
			sign, err := k.Sign(balance)
			require.NoError(t, errors.Join(err, k.Check()))
			require.Equal(t, 1, sign)
		}
		return spent
	}
	assert.Less(t, cost(20_000), 5*cost(5_000))
}

func TestLongProductOfWholeNumbers(t *testing.T) {
	var source strings.Builder
	for factor := 1; factor <= 60_000; factor++ {
		fmt.Fprint(&source, factor, "*")
	}
	assert.Equal(t, "1", outcome(t, parse(t, source.String()+"1 - 60000! + 1")))
	assert.Equal(t, "0", outcome(t, parse(t, "1e400 * 0 * 1e600000 * 1e600000")))

	p := parse(t, "1e30 * 2 * 3 * 5")
	values, err := evaluator.Values(context.Background(), p, []graph.ID{p.Args(p.Root())[0]}, nil)
	require.NoError(t, err)
	assert.Equal(t, 6e30, values[0].Float64())
}

func TestLongProgramKeepsWhatItNeeds(t *testing.T) {
	p := parse(t, "first = 1/8; x = 0;"+strings.Repeat("unused = x*9; x = mean(x, x + 4) - 1;", 5000)+"x + first")
	values, err := evaluator.Values(context.Background(), p, []graph.ID{p.Bindings[3].Value.Number, p.Root()}, nil)
	require.NoError(t, err)
	assert.Equal(t, []string{"1", "5000.125"}, []string{values[0].String(), values[1].String()})

	p = parse(t, "first = 1/8; x = 0;"+strings.Repeat("unused = x*9; x = sum(x, 1, x) - x;", 5000)+"x + first")
	assert.Equal(t, "5000.125", outcome(t, p))
}

func TestFractionsGoOnAsBounds(t *testing.T) {
	v, err := trueValue(parse(t, "x = 1 + 1/3^20;"+strings.Repeat(" x = x*x;", 30)+" x"))
	require.NoError(t, err)
	assert.Equal(t, "1.3606277139143184", v.String())
	assert.False(t, v.IsExact())
}

func trueValue(p *graph.Graph) (number.Value, error) {
	return evaluator.Value(context.Background(), p, p.Answer().Number)
}
