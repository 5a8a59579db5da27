package grammar_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/library/work"
)

func TestNamesTheCauseOfNULBytes(t *testing.T) {
	_, refusal := parseAndCheck(t, "2\x00*\x003\x00", grammar.Options{})
	require.NotNil(t, refusal)
	assert.Contains(t, refusal.Message, "UTF-16")
}

func TestSpansAreInTheTextAsTyped(t *testing.T) {
	for source, want := range map[string][]string{
		"($1,200 − 2) × 5%":       {"1,200", "2", "$1,200 − 2", "5%", "($1,200 − 2) × 5%"},
		`\frac{1}{2 - 2}`:         {"1", "2", "2", "2 - 2", `\frac{1}{2 - 2}`},
		"what is ten over (zero)": {"ten", "zero", "ten over (zero)"},
	} {
		program, err := eval.Load(context.Background(), source, grammar.Options{})
		require.NoError(t, err)
		var got []string
		for _, node := range program.Nodes {
			got = append(got, source[node.Span.Start:node.Span.End])
		}
		assert.Equal(t, want, got)
	}
}

func TestVariablesAreBoundOnFirstUse(t *testing.T) {
	third, err := number.Int(1).Div(number.Int(3))
	require.NoError(t, err)
	vars := map[string]number.Value{"a": number.Int(-2), "b": third, "e": number.Int(5), "x": number.Int(4), "unused": number.Int(9)}
	for source, want := range map[string]string{
		"b + a * a":         "b = 1/3; a = -2; b + a * a",
		"a = 7; a":          "a = 7; a",
		"e + 3x":            "e = 5; x = 4; e + 3 * x",
		"add a and twice x": "a = -2; x = 4; a + 2 * x",
	} {
		program, err := eval.Load(context.Background(), source, grammar.Options{Vars: vars})
		require.NoError(t, err)
		assert.Equal(t, want, graph.Format(program))
	}
}

func TestEndsInBinding(t *testing.T) {
	for source, want := range map[string]bool{"x = 3*4": true, "x = 3*4;\n": true, "x = 3*4; x": false} {
		program, err := eval.Load(context.Background(), source, conversation)
		require.NoError(t, err)
		assert.Equal(t, want, program.EndsInBinding, source)
	}
}

func TestFollowUpsNeedAnAnswer(t *testing.T) {
	for _, source := range []string{"* 2", "double it"} {
		_, err := eval.Load(context.Background(), source, grammar.Options{Previous: "ans"})
		assert.Error(t, err, source)
	}
}

func TestTextAsItIsCopied(t *testing.T) {
	for source, want := range map[string]string{
		"1\u00a0+\u202f2\u200b":    "1 + 2",
		"1\u202f234\u00a0567 * 2":  "1234567 * 2",
		"\ufeffa = 1\r\n\r\na\r\n": "a = 1; a",
		"a = 1 # one\ra\t+ 1":      "a = 1; a + 1",
	} {
		program, refusal := parseAndCheck(t, source, grammar.Options{})
		require.Nil(t, refusal, source)
		assert.Equal(t, want, graph.Format(program))
	}
	for _, source := range []string{"", " \n", "1 + \xff", "1\x00", "1\u200b2", "\u202e1 - 2"} {
		_, refusal := parseAndCheck(t, source, grammar.Options{})
		require.NotNil(t, refusal, source)
		assert.Equal(t, ast.CodeSyntax, refusal.Code, source)
	}
}

func TestNestingIsLimited(t *testing.T) {
	for open, closing := range map[string]string{
		"(": ")", "-": "", "$": "", "2^": "", "√": "", "abs(": ")", `\sin\,`: "", `\frac{1}{`: "}",
	} {
		_, err := eval.Load(context.Background(), strings.Repeat(open, 10*grammar.MaxDepth)+"1", grammar.Options{})
		var refusal *ast.Error
		require.ErrorAs(t, err, &refusal, open)
		assert.Equal(t, ast.CodeLimit, refusal.Code, open)

		_, err = eval.Load(context.Background(), strings.Repeat(open, grammar.MaxDepth)+"1"+strings.Repeat(closing, grammar.MaxDepth), grammar.Options{})
		assert.NoError(t, err, open)
	}
}

func TestSizeIsLimited(t *testing.T) {
	const deep = grammar.MaxDepth + 2
	for _, source := range []string{
		strings.Repeat(" ", grammar.MaxSource) + "1",
		"1" + strings.Repeat(" plus 1", 5000),
		"[" + strings.Repeat("[1],", 250_001) + "1]",
		strings.Repeat("{1}+", 500_001) + "1",
		strings.Repeat("a=", 300_000) + "1",
		"xs = [1, 2]; xs" + strings.Repeat("[0]", deep),
		"1 if " + strings.Repeat("not ", deep) + "1 > 2 else 0",
		strings.Repeat("1 if 1 > 2 else ", deep) + "0",
		"[1 for k in " + strings.Repeat("[1] for k in ", deep) + "[1]]",
	} {
		_, err := eval.Load(context.Background(), source, grammar.Options{})
		var refusal *ast.Error
		require.ErrorAs(t, err, &refusal)
		assert.Equal(t, ast.CodeLimit, refusal.Code)
	}
}

func TestFlatProgramsHaveNoDepthLimit(t *testing.T) {
	const n = 10 * grammar.MaxDepth
	for _, source := range []string{
		"1" + strings.Repeat(" + 1", n),
		"1" + strings.Repeat(" mod 2", n),
		"sum(1" + strings.Repeat(", 1", 3*n) + ")",
		strings.ReplaceAll(chainOfBindings(n), "\n", "; "),
	} {
		program, err := eval.Load(context.Background(), source, grammar.Options{})
		require.NoError(t, err)
		assert.True(t, source == graph.Format(program), source[:20]) //nolint:testifylint // a diff would be megabytes
	}
}

func TestReadingStopsWhenItsCallerGoes(t *testing.T) {
	gone := errors.New("the caller has gone")
	ctx := work.WithPause(t.Context(), func(int64) error { return gone })
	_, err := eval.Load(ctx, strings.Repeat("abs(1) + ", 1000)+"(", grammar.Options{})
	assert.ErrorIs(t, err, gone)
}

func TestIndependentMistakesAreReportedTogether(t *testing.T) {
	_, refusal := parseAndCheck(t, "foo + bar", grammar.Options{})
	require.NotNil(t, refusal)
	require.Len(t, refusal.Others, 1)
	assert.Equal(t, "bar has no value", refusal.Others[0].Message)
}

// Each of these would outlast the test's deadline if a failed alternative were retried.
func TestEnglishDoesNotBacktrack(t *testing.T) {
	for _, phrase := range []string{"the sum of 1 and ", "( 1 plus ", "square root of ", "1 less than ", "half of ", "2 to the power of ", "add 1, "} {
		_, err := eval.Load(context.Background(), strings.Repeat(phrase, 300)+"times times", grammar.Options{})
		assert.Error(t, err, phrase)
	}
}

func TestParseIsSafeForConcurrentUse(t *testing.T) {
	var group sync.WaitGroup
	for source, want := range map[string]string{"a = 1; a + 2": "a = 1; a + 2", "six times 7": "6 * 7", "add 1 and 2": "1 + 2", "abs(3 - 4)": "abs(3 - 4)"} {
		group.Go(func() {
			for range 200 {
				program, err := eval.Load(context.Background(), source, grammar.Options{})
				if assert.NoError(t, err) {
					assert.Equal(t, want, graph.Format(program))
				}
			}
		})
	}
	group.Wait()
}
