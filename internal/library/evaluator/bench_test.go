package evaluator_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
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
