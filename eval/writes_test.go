package eval_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/grammar"
)

type amount struct{ N int }

// bank pays in N seconds. It refuses to pay 7, and loses its answer to 9.
func bank() grammar.Options {
	return eval.WithTools(grammar.Options{}, map[string]eval.Func{
		"bank.echo": eval.Read(func(_ context.Context, in amount) (int, error) { return in.N, nil }),
		"bank.pay": eval.Write(func(ctx context.Context, in amount) (string, error) {
			select {
			case <-ctx.Done():
				return "", ctx.Err()
			case <-time.After(time.Duration(in.N) * time.Second):
			}
			return "sent", map[int]error{7: fmt.Errorf("%w: no funds", ast.ErrRefused), 9: errors.New("timed out")}[in.N]
		}),
	})
}

func run(ctx context.Context, source string, opts eval.Options) (*eval.Result, error) {
	program, err := grammar.Parse(source, bank())
	if err != nil {
		return nil, err
	}
	return eval.Run(ctx, program, opts)
}

func writesOf(t *testing.T, err error) (writes []string) {
	t.Helper()
	var refusal *ast.Error
	require.ErrorAs(t, err, &refusal)
	for _, write := range refusal.Writes {
		writes = append(writes, write.Call+" "+string(write.Fate))
	}
	return writes
}

func TestAnErrorSaysWhatBecameOfEachWrite(t *testing.T) {
	for source, want := range map[string][]string{
		"bank.pay(n=1); bank.pay(n=7); bank.pay(n=2)":               {"bank.pay(n=1) made", "bank.pay(n=7) refused"},
		"[bank.pay(n=k) for k in [7, 8, 9]]":                        {"bank.pay(n=7) refused", "bank.pay(n=8) made", "bank.pay(n=9) unknown"},
		"r = bank.pay(n=1); r.id":                                   {"bank.pay(n=1) made"},
		"bank.pay(n=1); 1 / bank.echo(n=0)":                         {"bank.pay(n=1) made"},
		"bank.pay(n=1); x = 1 / bank.echo(n=0); bank.pay(n=2)":      {"bank.pay(n=1) made"},
		"bank.pay(n=1); bank.echo(n=7)^(10^9)":                      {"bank.pay(n=1) made"},
		"bank.pay(n=1); 1/0":                                        nil,
		"[bank.pay(n=6 / bank.echo(n=k)) for k in [1, 0]]":          nil,
		"bank.pay(n=1); bank.pay(n=2) if bank.echo(n=1) else nope":  nil,
		"f(n) = bank.pay(n=1) and f(n + 1); bank.pay(n=9); f(1), 2": {"bank.pay(n=9) unknown"},
	} {
		synctest.Test(t, func(t *testing.T) {
			_, err := run(t.Context(), source, eval.Options{})
			assert.Equal(t, want, writesOf(t, err), source)
		})
	}
}

func TestAnInterruptedWriteHasAnUnknownFate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
		defer cancel()
		_, err := run(ctx, "bank.pay(n=1); bank.pay(n=5); bank.pay(n=2)", eval.Options{})
		require.ErrorIs(t, err, context.DeadlineExceeded)
		assert.Equal(t, []string{"bank.pay(n=1) made", "bank.pay(n=5) unknown"}, writesOf(t, err))
	})
}

func TestADryRunStopsAtTheFirstWrites(t *testing.T) {
	result, err := run(t.Context(), "[bank.pay(n=100 * bank.echo(n=k)) for k in 1..2]; bank.pay(n=3)", eval.Options{DryRun: true})
	require.NoError(t, err)
	assert.Equal(t, []ast.Write{{Call: "bank.pay(n=100)", Fate: ast.FateNotMade}, {Call: "bank.pay(n=200)", Fate: ast.FateNotMade}}, result.Withheld)
}

func TestCallsAreLimited(t *testing.T) {
	for source, made := range map[string]int{
		"[bank.pay(n=0) for k in 1..4]":            0,
		"f(n) = [bank.pay(n=0), f(n + 1)]; f(1)":   0,
		"f(n) = bank.pay(n=0) and f(n + 1); f(1)":  3,
		"while True:\n  x = bank.echo(n=1)\nx + 1": 0,
	} {
		_, err := run(t.Context(), source, eval.Options{MaxWrites: 3})
		assert.Equal(t, ast.CodeLimit, codeOf(err), source)
		assert.Len(t, writesOf(t, err), made, source)
	}
}

func TestWritesInAFunctionKeepTheirOrderWhenItsCallIsPutOff(t *testing.T) {
	const pay = "def f(x):\n  return bank.pay(n=x)\n"
	for source, want := range map[string]string{
		"if bank.echo(n=1) and f(3):\n  bank.pay(n=1)\n0":                 "3 1",
		"bank.pay(n=len([f(x) for x in range(3, bank.echo(n=5))]))":       "3 4 2",
		"for r in [f(x) for x in 2..bank.echo(n=3)]:\n  bank.pay(n=1)\n0": "2 3 1 1",
		"c = bank.echo(n=9)\n[f(x) for x in [3, 2, 1] if x < c]":          "3 2 1",
		"[bank.pay(n=x) for x in [3, 2, 1] if x < bank.echo(n=9)], f(0)":  "1 2 3 0",
	} {
		synctest.Test(t, func(t *testing.T) {
			result, err := run(t.Context(), pay+source, eval.Options{})
			require.NoError(t, err, source)
			var got []string
			for _, write := range result.Writes {
				got = append(got, strings.Trim(write.Call, "bank.py(=)"))
			}
			assert.Equal(t, want, strings.Join(got, " "), source)
		})
	}
}

func TestWhatCanBeFoundComesBeforeAWrite(t *testing.T) {
	for _, rest := range []string{"x / 0", "x + None", "[1, 2] + [3, 4]", "if x:\n  def f(): return 1\nf()"} {
		_, err := run(t.Context(), "x = bank.pay(n=0)\n"+rest, eval.Options{})
		assert.Empty(t, writesOf(t, err), rest)
	}
}

func TestAppendsThatWaitTakeLinearWork(t *testing.T) {
	result, err := run(t.Context(), "x = bank.echo(n=1)\nxs = []\nfor i in range(30000):\n  if x < i:\n    xs.append(i)\nlen(xs)", eval.Options{})
	require.NoError(t, err)
	assert.Equal(t, "29998", ast.FormatData(result.Answer))
}

func TestTheToolsThatHeldCallsBackAreNamed(t *testing.T) {
	for source, want := range map[string][]string{
		"a = shop.pay(); b = shop.pay(); [a, b]":   {"shop.pay"},
		"shop.pay(); shop.echo(n=1)":               nil,
		"[shop.pay(), shop.pay()]":                 nil,
		"a = shop.echo(n=1); b = shop.pay(n=a); b": nil,
	} {
		program, err := grammar.Parse(source, new(shop).options())
		require.NoError(t, err)
		result, err := eval.Run(t.Context(), program, eval.Options{})
		require.NoError(t, err)
		assert.Equal(t, want, result.Undeclared, source)
	}
}
