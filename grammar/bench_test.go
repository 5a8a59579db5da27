package grammar_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/grammar"
)

// randomTree writes an expression with the given number of operators.
func randomTree(out *strings.Builder, random *rand.Rand, operators int) {
	if operators == 0 {
		fmt.Fprint(out, 1+random.IntN(999))
		return
	}
	left := random.IntN(operators)
	out.WriteString("(")
	randomTree(out, random, left)
	fmt.Fprintf(out, " %c ", "+-*/"[random.IntN(4)])
	randomTree(out, random, operators-1-left)
	out.WriteString(")")
}

func tree(operators int) string {
	var out strings.Builder
	randomTree(&out, rand.New(rand.NewPCG(1, 2)), operators)
	return out.String()
}

func chainOfBindings(n int) string {
	var out strings.Builder
	out.WriteString("a0 = 1\n")
	for i := range n {
		fmt.Fprintf(&out, "a%d = a%d + %d\n", i+1, i, i%97)
	}
	fmt.Fprintf(&out, "a%d", n)
	return out.String()
}

// BenchmarkMisspelling times a refusal with a suggestion, whose search is bounded.
func BenchmarkMisspelling(b *testing.B) {
	for _, names := range []int{10, 500, 10_000} {
		opts := grammar.Options{Vars: map[string]number.Value{}}
		for i := range names {
			opts.Vars[fmt.Sprint("name", i)] = number.Int(1)
		}
		b.Run(fmt.Sprint(names), func(b *testing.B) {
			for b.Loop() {
				if _, err := grammar.Parse("nmae7 + 1", opts); err == nil {
					b.Fatal("nmae7 has a value")
				}
			}
		})
	}
}

func BenchmarkParse(b *testing.B) {
	for _, input := range []struct{ name, source string }{
		{"plain/4", "(10 + 5) * (20 - 5) / 5"},
		{"plain/30", tree(30)},
		{"plain/1000", tree(1000)},
		{"plain/100000", tree(100_000)},
		{"plain/decimals", "(7.636 * 5.850) + (0.25 - 12.5) / (3.125 + 4.75 * 1.5)"},
		{"plain/calls", "r = 0.05; n = 12; sqrt(1000*(1 + r/n)^n) + mean(1.5, 2.25, n)"},
		{"plain/bindings", chainOfBindings(100_000)},
		{"plain/largest", strings.Repeat("1+", grammar.MaxSource/2-1) + "1"},
		{"pasted", "($1,200.50 + $300) × 12% ÷ 4 – 3²"},
		{"latex", `\[ \left(\frac{3}{4} + \sqrt{16}\right) \cdot 2^{3} \]`},
		{"english/question", "What is twenty-one times 4 plus 15% of 80?"},
		{"english/steps", "Take 10, add 5, subtract 2, multiply by 6, and divide by 3"},
	} {
		b.Run(input.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := grammar.Parse(input.source, grammar.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
