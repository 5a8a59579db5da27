package evaluator_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/eval/graph"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
)

type generator struct{ *rand.Rand }

func (g generator) decimal() string  { return fmt.Sprintf("%.3f", 1+9*g.Float64()) }
func (g generator) operator() string { return string("+-*/"[g.IntN(4)]) }

func (g generator) tree(operators int) string {
	if operators == 0 {
		return g.decimal()
	}
	left := g.IntN(operators)
	return "(" + g.tree(left) + g.operator() + g.tree(operators-1-left) + ")"
}

func (g generator) flat(operators int) string {
	var text strings.Builder
	for range operators {
		text.WriteString(g.decimal() + g.operator())
	}
	return text.String() + g.decimal()
}

func (g generator) chain(operators int) string {
	var text strings.Builder
	for range operators {
		text.WriteString("x = x" + g.operator() + g.decimal() + ";")
	}
	return "x = " + g.decimal() + ";" + text.String() + "x"
}

func BenchmarkEval(b *testing.B) {
	g := generator{rand.New(rand.NewPCG(1, 2))}
	for _, operators := range []int{4, 30, 1000, 100_000} {
		benchmark(b, fmt.Sprint("tree/", operators), g.tree(operators))
		benchmark(b, fmt.Sprint("flat/", operators), g.flat(operators))
		benchmark(b, fmt.Sprint("chain/", operators), g.chain(operators))
	}
	benchmark(b, "whole", "(10 + 5) * (20 - 5) / 5")
	benchmark(b, "interest", "1000 * (1 + 0.04/12)^360")
	benchmark(b, "circle", "pi * 2.5^2")
	benchmark(b, "physics", "6.674e-11 * 5.972e24 / 6371000^2")
	benchmark(b, "hypotenuse", "sqrt(3.1^2 + 4.7^2)")
	benchmark(b, "gaussian", "x = 2.236; exp(-x^2/2) / sqrt(2*pi)")
	benchmark(b, "functions", "sin(1.2) + ln(3.4) * atan(0.7)")
}

func benchmark(b *testing.B, name, source string) {
	p := parse(b, source)
	b.Run("Measure/"+name, func(b *testing.B) {
		for b.Loop() {
			if _, err := measure(p); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("Value/"+name, func(b *testing.B) {
		for b.Loop() {
			if v, err := trueValue(p); err != nil || v.String() == "" {
				b.Fatal(err)
			}
		}
	})
}

// BenchmarkRows times one row of a table, from its numbers to its printed answer.
func BenchmarkRows(b *testing.B) {
	r := rand.New(rand.NewPCG(3, 4))
	names, rows := []string{"a", "b", "r", "q", "n"}, make([][]number.Value, 1000)
	for i := range rows {
		cells := fmt.Sprintf("%.2f %.2f %.4f %d %d", 100+9e4*r.Float64(), 100+9e4*r.Float64(), 0.001+0.1*r.Float64(), 2+r.IntN(29), 12*(1+r.IntN(30)))
		for cell := range strings.FieldsSeq(cells) {
			v, _ := number.Parse(cell)
			rows[i] = append(rows[i], v)
		}
	}
	for _, formula := range [][2]string{
		{"invoice", "round(a * q * (1 + r), 2)"},
		{"margin", "(a - b) / a * 100"},
		{"loan", "a * r / (1 - (1 + r)^-n)"},
		{"monthly", "a * (r/12) / (1 - (1 + r/12)^-n)"},
		{"pmt", "PMT(r/12, n, a)"},
		{"cents", "round(PMT(r/12, n, a), 2)"},
		{"compound", "a * (1 + r/12)^n"},
		{"growth", "(b/a)^(1/q) - 1"},
		{"annualised", "((b/a)^(365/(n + 400)) - 1) * 100"},
		{"power", "a^r"},
		{"continuous", "a * exp(r*q)"},
		{"logarithm", "ln(b/a) / q"},
		{"distance", "sqrt(a^2 + b^2)"},
		{"tiered", "if(a > 50000, a * 0.9, a) * q"},
	} {
		b.Run(formula[0], func(b *testing.B) {
			program, err := grammar.Parse(formula[1], grammar.Options{Inputs: names})
			require.NoError(b, err)
			shapes, err := evaluator.NewShapes(b.Context(), names, func(ctx context.Context, trial *evaluator.Trial) (*graph.Graph, error) {
				return eval.Try(ctx, program, trial)
			})
			require.NoError(b, err)
			text, printer := make([]byte, 0, 64), new(evaluator.Printer)
			for i := 0; b.Loop(); i++ {
				row := rows[i%len(rows)]
				shape := shapes.Find(b.Context(), row)
				if _, ok := printer.Append(text, shape, row); !ok {
					_, err := shape.Answer(b.Context(), row)
					require.NoError(b, err)
				}
			}
		})
	}
}
