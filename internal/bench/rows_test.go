package bench

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/vm"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/grammar"
)

var columns = []string{"price", "qty", "rate", "fee", "size", "years"}

func randomRow(r *rand.Rand) []string {
	return []string{
		fmt.Sprintf("%.2f", 1+2000*r.Float64()), fmt.Sprint(1 + r.IntN(500)), fmt.Sprintf("%.4f", 0.005+0.2*r.Float64()),
		fmt.Sprintf("%.2f", 0.5+30*r.Float64()), decimal(r), fmt.Sprint(1 + r.IntN(30)),
	}
}

// formula is written so that calcc, DuckDB and expr all read it, unless it has a spelling for expr.
type formula struct{ name, text, forExpr string }

// randomFormula is a random tree over the columns, that does not divide by zero whatever they hold.
func randomFormula(r *rand.Rand, operators int) formula {
	leaf := func(r *rand.Rand) string {
		if r.IntN(5) == 0 {
			return roundNumber(r)
		}
		return columns[r.IntN(len(columns))]
	}
	for {
		text := randomTree(r, operators, leaf)
		program, err := grammar.Parse(text, grammar.Options{Vars: rowVars(randomRow(r))})
		if err == nil {
			_, err = eval.Value(program)
		}
		if err == nil {
			return formula{name: fmt.Sprint("random/", operators), text: text}
		}
	}
}

func rowVars(cells []string) map[string]number.Value {
	vars := map[string]number.Value{}
	for i, cell := range cells {
		vars[columns[i]], _ = number.Parse(cell)
	}
	return vars
}

func formulas() []formula {
	r := rand.New(rand.NewPCG(*seed, 0))
	return []formula{
		randomFormula(r, 5), randomFormula(r, 10), randomFormula(r, 15),
		{name: "invoice", text: "price * qty * (1 - rate) * 1.0825 + fee"},
		{name: "margin", text: "(price * qty - fee * qty - size) / (price * qty) * 100"},
		{name: "interest", text: "price * (1 + rate)^years - price - fee"},
		{name: "loan", text: "price * 100 * (rate / 12) / (1 - (1 + rate / 12)^(-12 * years))"},
		{name: "distance", text: "((price - qty)^2 + (fee - size)^2)^0.5"},
		{name: "growth", text: "((price + fee) / price)^(1 / years) - 1"},
		{name: "condition", text: "if(qty > 100, price * qty * (1 - rate), price * qty + fee)", forExpr: "qty > 100 ? price * qty * (1 - rate) : price * qty + fee"},
	}
}

// writeRows writes a line for each of so many random rows, under a first line if there is one.
func writeRows(b *testing.B, name, first string, count int, line func(cells []string) string) string {
	b.Helper()
	r, text := rand.New(rand.NewPCG(*seed, 1)), []byte(first)
	for range count {
		text = append(append(text, line(randomRow(r))...), '\n')
	}
	path := filepath.Join(b.TempDir(), name)
	require.NoError(b, os.WriteFile(path, text, 0o600))
	return path
}

func writeTable(b *testing.B, count int) string {
	b.Helper()
	return writeTableOfKind(b, 0, count)
}

// BenchmarkPrepared reports how many times faster than vm.Run a prepared program gets from a row's
// values to the float64 nearest to the true value, and to that value itself.
func BenchmarkPrepared(b *testing.B) {
	const count = 2000
	r := rand.New(rand.NewPCG(*seed, 1))
	values, envs := make([][]number.Value, count), make([]map[string]any, count)
	for i := range count {
		vars := rowVars(randomRow(r))
		envs[i] = map[string]any{}
		for _, name := range columns {
			values[i], envs[i][name] = append(values[i], vars[name]), vars[name].Float64()
		}
	}
	for _, f := range formulas() {
		b.Run(f.name, func(b *testing.B) {
			prepared, err := eval.Prepare(b.Context(), f.text, grammar.Options{Inputs: columns})
			require.NoError(b, err)
			compiled, err := expr.Compile(cmp.Or(f.forExpr, f.text), expr.Env(envs[0]))
			require.NoError(b, err)
			var machine vm.VM
			ns := race(b, func() {
				for _, env := range envs {
					_, _ = machine.Run(compiled, env)
				}
			}, func() {
				for _, row := range values {
					_, _ = prepared.Float64(row...) // a few rows may divide by zero
				}
			}, func() {
				for _, row := range values {
					_, _ = prepared.Value(row...)
				}
			})
			b.ReportMetric(ns[0]/count, "expr-ns")
			b.ReportMetric(ns[0]/ns[1], "float64-x")
			b.ReportMetric(ns[0]/ns[2], "value-x")
		})
	}
}

// BenchmarkCompileRows reports how many times faster compile --rows is than compile --batch on the same rows, at 30 operators.
func BenchmarkCompileRows(b *testing.B) {
	const count = 5000
	table, calcc, word := writeTable(b, count), build(b, "../../cmd/calcc"), regexp.MustCompile(`[a-z]+`)
	r := rand.New(rand.NewPCG(*seed, 2))
	for range 3 {
		f := randomFormula(r, 30)
		lines := writeRows(b, "lines", "", count, func(cells []string) string {
			return word.ReplaceAllStringFunc(f.text, func(name string) string { return cells[slices.Index(columns, name)] })
		})
		b.Run(f.name, func(b *testing.B) {
			ns := race(b, command(b, lines, calcc, "compile", "--batch"), command(b, table, calcc, "compile", "--rows", "-", f.text))
			b.ReportMetric(ns[0]/1e3/count, "batch-µs/row")
			b.ReportMetric(ns[0]/ns[1], "rows-x")
		})
	}
}
