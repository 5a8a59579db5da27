package table_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/command/table"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
)

func outcome(answer ast.Data, err error) string {
	if err != nil {
		return err.Error()
	}
	return ast.FormatData(answer)
}

// A shape must give a row just what the row's own program gives it.
func TestShapesAgreeWithOwnPrograms(t *testing.T) {
	const rowCount = 200
	r, text := rand.New(rand.NewPCG(1, 2)), "a,b,n,kind,c\n"
	for range rowCount {
		text += fmt.Sprintf("%g,%g,%d,%s,%s\n", float64(r.IntN(9)-3)/2, float64(r.IntN(5))/4, r.IntN(7)-1,
			[]string{"D", "C", "7", "", fmt.Sprint("shop ", r.IntN(999))}[r.IntN(5)], []string{"", "-", "0", "2.5", "(3)"}[r.IntN(5)])
	}
	for _, source := range []string{
		"if(a > b, a - b, 1/b)",
		"if(a, 1/a, 0) + if(a < b < n or n == 2, 10, 20)",
		"sum(a*k for k in 1..n), len(range(n))",
		"[10, 20, 30, 40][n] + [1, 2][2*b]",
		"median(a, b, n), sorted([a, n])",
		"f(k) = if(k < 2, a, f(k-1) + f(k-2)); f(n)",
		"f(x) = if(x > 0, x, -x/2); f(a) - f(b)",
		"if(n > 0, PMT(b, n, 100), sign(a))",
		"if(sqrt(b) > a/3, comb(n + 1, 2), 0)",
		`if(kind == "D", -a, a) + if(kind in ["C", "7"], n, 0)`,
		`(c or 0) - (a or n), c is None, kind`,
		`{"kind": kind or "none", "twice": 2 * a if kind != "C" else c}`,
	} {
		formula, err := table.NewFormula(t.Context(), strings.NewReader(text), table.Options{}, source, grammar.Options{})
		require.NoError(t, err, source)
		rows, _ := formula.Next()
		require.Len(t, rows, rowCount)
		shared, printer := 0, new(evaluator.Printer)
		for _, row := range rows {
			shape, values := formula.Shape(t.Context(), new(table.Room), &row, true)
			if shape == nil {
				continue
			}
			text, ok := printer.Append(nil, shape, values)
			if !ok {
				continue
			}
			shared++
			own, err := formula.Program(t.Context(), new(table.Room), &row)
			require.NoError(t, err, "%s at %v", source, values)
			require.Equal(t, outcome(eval.Answer(t.Context(), own)), string(text), "%s at %v", source, values)
		}
		require.Greater(t, shared, rowCount/4, source)
	}
}
