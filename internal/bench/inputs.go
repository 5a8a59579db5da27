// Package bench times calcc beside expr-lang/expr and GCC on the same text. It is a
// module of its own, so that the peer stays out of calcc's go.mod.
package bench

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A shape writes one expression with that many operators.
type shape struct {
	name  string
	write func(r *rand.Rand, operators int) string
}

var (
	// tree is a random tree over decimals that seldom repeat.
	tree = shape{"tree", func(r *rand.Rand, operators int) string { return randomTree(r, operators, decimal) }}
	// everyday is a random tree over the round numbers of word problems, which repeat.
	everyday = shape{"everyday", func(r *rand.Rand, operators int) string { return randomTree(r, operators, roundNumber) }}
	// chain applies one step after another to a running value: the planner's hardest work.
	chain = shape{"chain", func(r *rand.Rand, operators int) string {
		var text strings.Builder
		text.WriteString(strings.Repeat("(", operators) + decimal(r))
		for range operators {
			text.WriteString(operator(r) + decimal(r) + ")")
		}
		return text.String()
	}}
	flatSum = shape{"sum", func(r *rand.Rand, operators int) string {
		terms := make([]string, operators+1)
		for i := range terms {
			terms[i] = decimal(r)
		}
		return strings.Join(terms, " + ")
	}}
	sumOfProducts = shape{"products", func(r *rand.Rand, operators int) string {
		terms := make([]string, (operators+1)/2)
		for i := range terms {
			terms[i] = decimal(r) + "*" + decimal(r)
		}
		return strings.Join(terms, " + ")
	}}
	// bindings is a chain spelled as names, which has no limit on its length.
	bindings = shape{"bindings", func(r *rand.Rand, operators int) string {
		var text strings.Builder
		fmt.Fprintf(&text, "x0 = %s; ", decimal(r))
		for i := range operators {
			fmt.Fprintf(&text, "x%d = x%d%s%s; ", i+1, i, []string{" * ", " + ", " / ", " - "}[i%4], decimal(r))
		}
		fmt.Fprintf(&text, "x%d", operators)
		return text.String()
	}}
)

func decimal(r *rand.Rand) string { return fmt.Sprintf("%.3f", 0.5+9*r.Float64()) }

func roundNumber(r *rand.Rand) string {
	return fmt.Sprint((1 + r.IntN(12)) * []int{1, 1, 5, 10, 100}[r.IntN(5)])
}

func operator(r *rand.Rand) string { return []string{" + ", " - ", " * ", " / "}[r.IntN(4)] }

func randomTree(r *rand.Rand, operators int, number func(*rand.Rand) string) string {
	operand := func(operators int) string {
		if operators == 0 {
			return number(r)
		}
		return "(" + randomTree(r, operators, number) + ")"
	}
	left := r.IntN(operators)
	return operand(left) + operator(r) + operand(operators-1-left)
}
