package evaluator_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
	"github.com/calcc-dev/calcc/internal/library/work"
)

func codeOf(err error) ast.Code {
	if refusal, ok := errors.AsType[*ast.Error](err); ok {
		return refusal.Code
	}
	return ""
}

func TestCompare(t *testing.T) {
	for source, want := range map[string]any{
		"(0.1 + 0.2) - 0.3":            0,
		"(1/3^50 * 3^50) - 1":          0,
		"sqrt(2)^2 - 2":                0,
		"ln(2.5) - ln(5/2)":            0,
		"pi - 22/7":                    -1,
		"exp(1e-200) - 1":              1,
		"(ln(2) + ln(3)) - ln(6)":      ast.CodeUndecidable,
		"1/0 - 1":                      ast.CodeDivisionByZero,
		"unused = 1/0; 2^100 - 2^99.5": 1,
	} {
		p := parse(t, source)
		sides := p.Args(p.Root())
		sign, err := evaluator.NewIncremental(t.Context(), p, nil).Compare(sides[0], sides[1], ast.Span{})
		if err != nil {
			assert.Equal(t, want, codeOf(err), source)
		} else {
			assert.Equal(t, want, sign, source)
		}
	}
}

func TestWhole(t *testing.T) {
	for source, want := range map[string]any{
		"7":               int64(7),
		"1e30/1e29":       int64(10),
		"log(1000, 10)":   int64(3),
		"2.5":             false,
		"2^64":            false,
		"exp(1e-100)":     false,
		"exp(ln(2))":      ast.CodeUndecidable,
		"sqrt(2 - 3) + 1": ast.CodeDomain,
	} {
		p := parse(t, source)
		switch n, ok, err := evaluator.NewIncremental(t.Context(), p, nil).Whole(p.Root()); {
		case err != nil:
			assert.Equal(t, want, codeOf(err), source)
		case ok:
			assert.Equal(t, want, n, source)
		default:
			assert.Equal(t, want, ok, source)
		}
	}
}

// Were each question to start from nothing, these would spend the budget many times over.
func TestQuestionsShareTheirWork(t *testing.T) {
	p := graph.New("", 0)
	k := evaluator.NewIncremental(t.Context(), p, nil)
	huge := p.Add(ast.Pow, ast.Span{}, p.AddNumber(number.Int(10), ast.Span{}), p.AddNumber(number.Int(400), ast.Span{}))
	for total, i := huge, 0; i < 20_000; i++ {
		total = p.Add(ast.Add, ast.Span{}, total, huge)
		sign, err := k.Sign(total)
		require.NoError(t, err)
		require.Equal(t, 1, sign)
	}
}

func TestCheckFindsFaultsAsNodesAreAdded(t *testing.T) {
	p := graph.New("x", 0)
	k := evaluator.NewIncremental(t.Context(), p, nil)
	x, two := p.AddInput("x", ast.Span{}), p.AddNumber(number.Int(2), ast.Span{})
	p.Add(ast.Divide, ast.Span{}, two, p.Add(ast.Divide, ast.Span{}, x, two))
	zero := p.Add(ast.Subtract, ast.Span{}, two, two)
	require.NoError(t, k.Check())
	p.Add(ast.Divide, ast.Span{}, x, zero)
	assert.Equal(t, ast.CodeDivisionByZero, codeOf(k.Check()))

	unused := parse(t, "y = sqrt(3 - pi); 1")
	assert.Equal(t, ast.CodeDomain, codeOf(evaluator.NewIncremental(t.Context(), unused, nil).Check()))
}

func TestUnknowns(t *testing.T) {
	p := graph.New("x", 0)
	x, two := p.AddInput("x", ast.Span{End: 1}), p.AddNumber(number.Int(2), ast.Span{})
	half, four := p.Add(ast.Divide, ast.Span{}, x, two), p.Add(ast.Multiply, ast.Span{}, two, two)
	inverse := p.Add(ast.Divide, ast.Span{}, four, half)

	k := evaluator.NewIncremental(t.Context(), p, nil)
	assert.True(t, k.IsKnown(four))
	_, err := k.Sign(inverse)
	assert.Equal(t, ast.CodeUnknownValue, codeOf(err))
	_, err = evaluator.Value(t.Context(), p, inverse)
	assert.EqualError(t, err, "1:1: the value of x is not known yet")

	truths, err := evaluator.Truths(t.Context(), p, []graph.ID{half, four}, nil)
	require.NoError(t, err)
	assert.Equal(t, []evaluator.Truth{{Unknown: true}, {Hi: 4, Whole: true}}, truths)

	p.Add(ast.Divide, ast.Span{}, half, p.Add(ast.Subtract, ast.Span{}, two, two))
	_, err = evaluator.Truths(t.Context(), p, nil, nil)
	assert.Equal(t, ast.CodeDivisionByZero, codeOf(err))
}

func TestWorkStopsWhenTold(t *testing.T) {
	for _, source := range []string{"200000!", "comb(400000, 200000)", strings.Repeat("1 + ", 50_000) + "1"} {
		var spent int64
		ctx := work.WithPause(t.Context(), func(steps int64) error { spent += steps; return context.Canceled })
		p := parse(t, source)
		_, err := evaluator.Value(ctx, p, p.Root())
		assert.ErrorIs(t, err, context.Canceled)
		assert.Less(t, spent, int64(3*work.Quantum))
	}
}
