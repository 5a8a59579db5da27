package ast_test

import (
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/arith"
	"github.com/calcc-dev/calcc/internal/library/operation"
)

func TestConstantsNameTheirEntries(t *testing.T) {
	assert.Equal(t,
		"[number name input call member pi e negate add subtract multiply divide floorDivide mod pow factorial sum product "+
			"subtractList mean abs floor sqrt cbrt exp ln log log10 log2 min max ceil trunc round roundTo sign comb perm atan2]",
		fmt.Sprintf("%v", []ast.Op{
			ast.Number, ast.Name, ast.Input, ast.Call, ast.Member, ast.Pi, ast.E, ast.Neg, ast.Add, ast.Subtract, ast.Multiply,
			ast.Divide, ast.FloorDivide, ast.Mod, ast.Pow, ast.Factorial, ast.Sum, ast.Product, ast.SubtractList, ast.Mean,
			ast.Abs, ast.Floor, ast.Sqrt, ast.Cbrt, ast.Exp, ast.Ln, ast.Log, ast.Log10, ast.Log2, ast.Min, ast.Max, ast.Ceil,
			ast.Trunc, ast.Round, ast.RoundTo, ast.Sign, ast.Comb, ast.Perm, ast.Atan2,
		}))
}

func TestLookup(t *testing.T) {
	for op := range ast.Functions() {
		for _, name := range append(op.Aliases(), op.String()) {
			found, ok := ast.Lookup(strings.ToUpper(name))
			assert.True(t, ok && found == op, name)
		}
	}
	for _, name := range []string{"", "pi", "negate", "sinus", strings.Repeat("sin", 9)} {
		_, ok := ast.Lookup(name)
		assert.False(t, ok, name)
	}
}

// The two meanings of each function must agree, on its values and on its faults.
func TestMeaningsAgree(t *testing.T) {
	samples := []float64{-7, -1, -0.75, 0, 0.25, 1, 2, 2.5, 12}
	var operands [3][][]float64
	for _, a := range samples {
		operands[1] = append(operands[1], []float64{a})
		for _, b := range samples {
			operands[2] = append(operands[2], []float64{a, b})
			operands[0] = append(operands[0], []float64{a, b, 6})
		}
	}
	operands[0] = append(operands[0], operands[1]...)

	for op := range ast.Functions() {
		for _, floats := range operands[max(0, op.Arity())] {
			var values []arith.Value
			for _, f := range floats {
				v, err := arith.Parse(strconv.FormatFloat(f, 'f', -1, 64))
				require.NoError(t, err)
				values = append(values, v)
			}
			c := arith.NewContext()
			want, got := operation.Table[op].Exact(c, values).Float64(), op.Float64(floats)
			if c.Err() != nil {
				assert.True(t, math.IsNaN(got) || math.IsInf(got, 0), "%v%v = %v", op, floats, got)
			} else {
				assert.InDelta(t, want, got, 1e-14*math.Abs(want), "%v%v", op, floats)
			}
		}
	}
}

// The planner runs tasks on whatever an earlier overflow left.
func TestFloat64TakesAnyOperand(t *testing.T) {
	odd := []float64{math.NaN(), math.Inf(1), math.Inf(-1), math.MaxFloat64, 5e-324, 0, 1, -1, 3, 0.5}
	for op := range ast.Functions() {
		for _, a := range odd {
			for _, b := range odd {
				assert.NotPanics(t, func() { op.Float64([]float64{a, b}) }, "%v(%v, %v)", op, a, b)
			}
		}
	}
}

func TestFloat64IsExactWherePeopleExpect(t *testing.T) {
	for _, c := range []struct {
		name string
		args []float64
		want float64
	}{
		{"log", []float64{1000, 10}, 3},
		{"log", []float64{243, 3}, 5},
		{"log10", []float64{1e15}, 15},
		{"log10", []float64{0.001}, -3},
		{"log2", []float64{5e-324}, -1074},
		{"pow", []float64{10, 33}, 1e33},
		{"pow", []float64{10, -300}, 1e-300},
		{"pow", []float64{1000, 1.0 / 3}, 10},
		{"factorial", []float64{25}, 15511210043330985984000000},
		{"factorial", []float64{171}, math.Inf(1)},
		{"floorDivide", []float64{1, 0.1}, 10},
		{"mod", []float64{1, 0.1}, 0},
		{"mod", []float64{1e18, 7}, 1},
		{"roundTo", []float64{1.005, 2}, 1.01},
		{"roundTo", []float64{1.5, 1e18}, 1.5},
	} {
		op, _ := ast.Lookup(c.name)
		assert.Equal(t, c.want, op.Float64(c.args), c)
	}
}

func TestManualListsEveryFunction(t *testing.T) {
	page, err := os.ReadFile("../docs/functions.md")
	require.NoError(t, err)
	_, section, _ := strings.Cut(string(page), "\n## Operations\n")
	section, _, _ = strings.Cut(section, "\n## ")
	for op := range ast.Functions() {
		for _, name := range append(op.Aliases(), op.String()) {
			assert.Regexp(t, "`"+name+"[`(]", section, "docs/functions.md should list %s", name)
		}
	}
}
