package eval_test

import (
	"context"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
)

// term is a random expression: its text, and its meaning for a value of x.
// The meaning calls the shop wherever the program reaches a call.
type term struct {
	text  string
	value func(x func() *big.Int) *big.Int
}

type generator struct {
	*rand.Rand
	functions []term
	calls     []string // those that the meaning has made
	withCalls bool
}

func once(t term, x func() *big.Int) func() *big.Int {
	v := t.value(x)
	return func() *big.Int { return v }
}

func (g *generator) term(depth int) term {
	if depth == 0 {
		if n := g.Int64N(5); n > 0 {
			return term{fmt.Sprint(n), func(func() *big.Int) *big.Int { return big.NewInt(n) }}
		}
		return term{"x", func(x func() *big.Int) *big.Int { return x() }}
	}
	a, b, c := g.term(depth-1), g.term(g.IntN(depth)), g.term(g.IntN(depth))
	write := func(format string, value func(x func() *big.Int) *big.Int) term {
		return term{fmt.Sprintf(format, a.text, b.text, c.text), value}
	}
	switch choice := g.IntN(8); {
	case choice == 0:
		return write("if(%[1]s < %[2]s, %[3]s, 0)", func(x func() *big.Int) *big.Int {
			if a.value(x).Cmp(b.value(x)) < 0 {
				return c.value(x)
			}
			return new(big.Int)
		})
	case choice == 1:
		return write("(%[3]s * [%[1]s, 1])[mod(%[2]s, 2)]", func(x func() *big.Int) *big.Int {
			factor, item := c.value(x), a.value(x)
			if b.value(x).Bit(0) == 1 {
				return factor
			}
			return new(big.Int).Mul(factor, item)
		})
	case choice == 2:
		return write("sum(%[1]s for x in [%[2]s, 2] if %[3]s > 1)", func(x func() *big.Int) *big.Int {
			sum := new(big.Int)
			for _, item := range []func() *big.Int{once(b, x), func() *big.Int { return big.NewInt(2) }} {
				if c.value(item).Cmp(big.NewInt(1)) > 0 {
					sum.Add(sum, a.value(item))
				}
			}
			return sum
		})
	case choice == 3:
		return write("median(%s, %s, %s)", func(x func() *big.Int) *big.Int {
			return slices.SortedFunc(slices.Values([]*big.Int{a.value(x), b.value(x), c.value(x)}), (*big.Int).Cmp)[1]
		})
	case choice == 4 && len(g.functions) > 0:
		i := g.IntN(len(g.functions))
		return write(fmt.Sprint("f", i, "(%[1]s)"), func(x func() *big.Int) *big.Int { return g.functions[i].value(once(a, x)) })
	case choice < 7 && g.withCalls:
		return write("shop.echo(n=%[1]s)", func(x func() *big.Int) *big.Int {
			n := a.value(x)
			g.calls = append(g.calls, fmt.Sprintf(`echo{"n": %v}`, n))
			return n
		})
	}
	return write("(%[1]s - %[2]s)", func(x func() *big.Int) *big.Int { return new(big.Int).Sub(a.value(x), b.value(x)) })
}

func TestRandomProgramsKeepTheirMeaningAndTheirCalls(t *testing.T) {
	for seed := range uint64(1000) {
		g := generator{Rand: rand.New(rand.NewPCG(seed, 14)), withCalls: seed%2 == 0}
		source := "x = 3; "
		for i := range 2 {
			body := g.term(2)
			g.functions = append(g.functions, body)
			source += fmt.Sprintf("f%d(x) = %s; ", i, body.text)
		}
		last := g.term(4)
		source += last.text
		want := last.value(func() *big.Int { return big.NewInt(3) }).String()

		var s shop
		got, err := answer(source, s.options())
		require.NoError(t, err, source)
		require.Equal(t, want, got, source)
		require.ElementsMatch(t, g.calls, s.calls, source)

		// Planned first and called later, it has the same value.
		opts := s.options()
		opts.Caller = nil
		program, err := eval.Load(context.Background(), source, opts)
		if codeOf(err) == ast.CodeUnknownValue {
			continue
		}
		require.NoError(t, err, source)
		got, err = answer(graph.Format(program), s.options())
		require.NoError(t, err, source)
		require.Equal(t, want, got, source)
	}
}
