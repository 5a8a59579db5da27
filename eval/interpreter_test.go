package eval_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/library/work"
)

func codeOf(err error) ast.Code {
	if refusal, ok := errors.AsType[*ast.Error](err); ok {
		return refusal.Code
	}
	return ""
}

func TestEveryFunctionOfThePreludeExpands(t *testing.T) {
	lists := map[string]string{"numbers": "2, 3", "lists": "[1, 2]", "xs": "[2, 3]", "ys": "[4, 5]", "ddof": "ddof=1", "key": "key=abs", "default": "default=0", "reverse": "reverse=true", "value": `"at 1"`, "after": `"at"`}
	for name, overloads := range eval.Signatures() {
		for _, params := range overloads {
			args := make([]string, len(params))
			for i, param := range params {
				args[i] = cmp.Or(lists[param], "1")
			}
			call := name + "(" + strings.Join(args, ", ") + ")"
			if name[0] != '=' {
				call = "y = " + call // which may be a condition
			}
			if _, err := eval.Load(context.Background(), call, grammar.Options{KeepBindings: true}); err != nil {
				assert.Contains(t, []string{"npv", "ATAN2", "dict", "mode", "np.sort", "np.choose", "np.concatenate", "SORT", "=LEN", "=CONCAT"}, name, "%s: %v", call, err)
			}
		}
	}
}

func TestSeveralAnswersKeepTheirNames(t *testing.T) {
	program, err := eval.Load(context.Background(), "sub = 2; tax = 1; sub, sub + tax, tax", grammar.Options{})
	require.NoError(t, err)
	var names []string
	for _, item := range program.Answer().Items {
		names = append(names, item.Name)
	}
	assert.Equal(t, []string{"sub", "", "tax"}, names)
}

// prompt keeps each line's bindings for the next, as a REPL does.
type prompt struct{ grammar.Options }

func (p *prompt) enter(t *testing.T, line string) string {
	t.Helper()
	program, err := grammar.Parse(line, p.Options)
	require.NoError(t, err)
	result, err := eval.Run(t.Context(), program, eval.Options{})
	require.NoError(t, err)
	for _, binding := range result.Bindings {
		if binding.Definition != "" {
			p.Functions[binding.Name] = binding.Definition
		} else {
			p.Data[binding.Name] = binding.Value
		}
	}
	return ast.FormatData(result.Answer)
}

func TestBindingsCanBeGivenBack(t *testing.T) {
	var s shop
	p := prompt{s.options()}
	p.KeepBindings, p.Data, p.Functions = true, map[string]ast.Data{}, map[string]string{}
	p.enter(t, `xs = [4]; a = 30°; note = "hi"; r = shop.get_range(); f(x) = x * len(xs) + r.low`)
	assert.Equal(t, "3.5", p.enter(t, "f(sin(a))"))
	assert.Equal(t, `["hi", {"low": 3, "high": 10.5, "wind-speed": 7, "sky": "clear"}]`, p.enter(t, "note, r"))
	p.enter(t, "xs = 1..3")
	assert.Equal(t, "9", p.enter(t, "f(shop.echo(n=2, note=note))"))
	assert.Equal(t, []string{"get-range{}", `echo{"n": 2, "note": "hi"}`}, s.calls)

	p.Functions["g"], p.Functions["h"] = "g(x) = 1 / x", "2 +"
	_, err := answer("1 + g(0)", p.Options)
	assert.EqualError(t, err, "1:5: division by zero, for x = 0")
	_, err = answer("h(0)", p.Options)
	assert.ErrorContains(t, err, "1:1: the definition of h cannot be read")
}

// slowly answers every call with 1 after a second, and notes how many were in flight.
func slowly(most *atomic.Int64) grammar.Options {
	var mu sync.Mutex
	inFlight := int64(0)
	count := func(change int64) {
		mu.Lock()
		defer mu.Unlock()
		inFlight += change
		most.Store(max(most.Load(), inFlight))
	}
	return grammar.Options{
		Agents: map[string]ast.Agent{"a": {Reads: func(tool string) bool { return tool != "put" }}},
		Caller: func(ctx context.Context, _, tool string, _ json.RawMessage) (ast.Data, error) {
			count(1)
			defer count(-1)
			wait := map[string]time.Duration{"get": time.Second, "put": time.Second, "slow": 3 * time.Second}[tool]
			if wait == 0 {
				return ast.Data{}, errClosed
			}
			select {
			case <-time.After(wait):
				return ast.Scalar(number.Int(1)), nil
			case <-ctx.Done():
				return ast.Data{}, ctx.Err()
			}
		},
	}
}

func TestCallsStartAsSoonAsTheirOrderAllows(t *testing.T) {
	for source, seconds := range map[string]float64{
		"sum(a.get() for k in 1..64)":                                                               1,
		"sum(if(a.get() > 0, k, 0) for k in 1..64)":                                                 1,
		"sum(a.get() for k in 1..64 if a.get() > 0)":                                                2,
		"if(a.get() > 0, 1, 2) * [a.get(), a.get()]":                                                1,
		"a.get() * [a.get(), a.get()]":                                                              1,
		"a.slow() + a.get(n=a.get(n=a.get()))":                                                      3,
		"a.slow(), if(a.get() > 0, [a.get(n=a.get()),], 0)":                                         3,
		"sum(a.slow(), if(a.get() > 0, [a.get(), a.get()], 0))":                                     3,
		"a.put(); a.get()":                                                                          2,
		"a.slow(); a.put()":                                                                         4,
		"x = a.get(); y = a.get(); a.put(n=x); a.get() + a.get()":                                   3,
		"[a.put(n=a.get()) for k in 1..9]":                                                          2,
		"for k in 1..3:\n  a.put()":                                                                 3,
		"t = 0\nfor k in 1..20:\n  t += a.get()":                                                    1,
		"best = 0\nfor k in 1..20:\n  x = a.get()\n  if x > best:\n    best = x\nbest":              1,
		"t = 0\nfor k in 1..20:\n  if a.get() < 0:\n    continue\n  t += a.get()":                   2,
		"t = 0\nwhile t < 3:\n  t += a.get()":                                                       3,
		"def f(k):\n  x = a.get()\n  if x > k:\n    return 0\n  return x\nsum(f(k) for k in 1..20)": 1,
		"max(1..20, key=lambda k: a.get())":                                                         1,
		"sum(a.get() for k in 1..1000)":                                                             4,
	} {
		synctest.Test(t, func(t *testing.T) { // whose clock moves only when all goroutines wait
			var most atomic.Int64
			start := time.Now()
			_, err := answer(source, slowly(&most))
			require.NoError(t, err)
			assert.Equal(t, seconds, time.Since(start).Seconds(), source)
			assert.LessOrEqual(t, most.Load(), int64(256))
		})
	}
}

func TestAFailedCallEndsTheOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		_, err := answer("a.slow() + a.broken()", slowly(new(atomic.Int64)))
		assert.ErrorIs(t, err, errClosed)
		assert.Equal(t, ast.CodeRemote, codeOf(err))
		assert.Zero(t, time.Since(start))

		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		program, err := grammar.Parse("a.slow()", slowly(new(atomic.Int64)))
		require.NoError(t, err)
		_, err = eval.Answer(ctx, program)
		assert.Equal(t, context.DeadlineExceeded, err)
	})
}

func TestExpansionStopsWhenItsCallerGoes(t *testing.T) {
	ctx := work.WithPause(t.Context(), func(int64) error { return errClosed })
	_, err := eval.Load(ctx, "sum(k^2 for k in 1..100000)", grammar.Options{})
	assert.Equal(t, errClosed, err)
}

func TestDeepRecursion(t *testing.T) {
	const source = "b(n) = if(n == 0, 0, b(n-1) + n); b(100_000)"
	got, err := answer(source, grammar.Options{})
	require.NoError(t, err)
	assert.Equal(t, "5000050000", got)
	assertReadsBack(t, "b(n) = if(n == 0, 0, 1 - b(n-1)); b(20001)", "1", grammar.Options{})
}

func TestExpansionIsLimited(t *testing.T) {
	for _, source := range []string{
		"sum(k for k in 1..10^12)",
		"len(range(-9 * 10^18, 9 * 10^18))",
		"f(x) = f(x + 1); f(0)",
		"f(x) = f([x, 1]); f(0)",
		"f(x) = [f(x + 1)" + strings.Repeat(", 1", 10_000) + "]; f(0)",
		"f(x) = " + strings.Repeat("-", 1000) + "f(x + 1); f(0)",
		"f(x) = " + strings.Repeat("[", 1000) + "f(x + 1)" + strings.Repeat("]", 1000) + " + 1; f(0)",
		"xs = 1..10^4; sum(1 for a in xs for b in xs if false)",
		"a = [1, 1]; " + strings.Repeat("a = [a, a]; ", 40) + "a",
	} {
		_, err := eval.Load(context.Background(), source, grammar.Options{})
		assert.Equal(t, ast.CodeLimit, codeOf(err), source)
	}
}

func TestAReadingGrowsWithTheProgram(t *testing.T) {
	program, err := eval.Load(context.Background(), "f(n) = if(n == 0, 1, f(n-1) * f(n-1)); f(1000)", grammar.Options{})
	require.NoError(t, err)
	assert.Less(t, len(graph.Format(program)), 30*1000)
}

func BenchmarkExpansion(b *testing.B) {
	for name, source := range map[string]string{
		"sum":       "sum(k^2 for k in 1..%d)",
		"items":     "sum((1..%d) * 2 + 1)",
		"recursion": "b(n) = if(n == 0, 1000, b(n-1) * 1.01 - 300); b(%d)",
		"median":    "median(mod(k * 7919, 10007) for k in 1..%d)",
	} {
		for _, n := range []int{1000, 100_000} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				for text := fmt.Sprintf(source, n); b.Loop(); {
					_, err := eval.Load(context.Background(), text, grammar.Options{})
					require.NoError(b, err)
				}
			})
		}
	}
}
