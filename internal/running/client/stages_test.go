package client

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/internal/running/check"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/serving/router/routertest"
	"github.com/calcc-dev/calcc/planner"
	"github.com/calcc-dev/calcc/planner/target"
)

func on(name string) planner.Options {
	t, _ := target.Builtin(name)
	return planner.Options{Target: t}
}

func (s *shop) routes() map[string]Route {
	return map[string]Route{"direct": s.direct, "router": s.router}
}

func writesIn(t *testing.T, err error) []ast.Write {
	var refusal *ast.Error
	require.ErrorAs(t, err, &refusal)
	return refusal.Writes
}

func TestFewestCompositions(t *testing.T) {
	s := openShop(t)
	for _, c := range []struct {
		source, target string
		want           int
	}{
		{"sum(t.price(k=i) * i for i in 1..1000)", "calcc", 1},
		{"sum(i.qty * t.price(k=i.id) for i in t.items(k=1))", "calcc", 2},
		{"o = t.items(k=1); t.pay(cents=round(100 * sum(i.price for i in o))); t.put(v=o[0].id)", "calcc", 1},
		{"t.pay(cents=1) if t.price(k=1) > 0 else 0", "calcc", 2},
		{"s = 0\nfor i in 1..200:\n    s += t.price(k=i) / 3\n    t.put(v=s)\ns", "calcc", 2}, // each task adds from the start
		{"t.price(k=1) * 2 + t.price(k=2)", "edenlayer", 1},
		{"t.item(k=1)", "edenlayer", 1},
		{"t.pay(cents=t.price(k=1) * 100)", "edenlayer", 2},
		{"mean(t.numbers(k=1))", "edenlayer", 2},
		{"t.price(k=t.numbers(k=1) / 2) + 1", "edenlayer", 2}, // a list comes where a number was planned for
	} {
		want, err := eval.Run(t.Context(), s.parse(t, c.source), eval.Options{})
		require.NoError(t, err)
		calls := s.outcome("")
		for name, route := range s.routes() {
			result, sent, err := inStages(t.Context(), route, s.parse(t, c.source), on(c.target), Options{})
			require.NoError(t, err, "%s: %s", name, c.source)
			require.NoError(t, result.Unconfirmed, "%s: %s", name, c.source)
			assert.Equal(t, ast.FormatData(want.Answer), result.String(), "%s: %s", name, c.source)
			assert.Equal(t, c.want, sent, "%s: %s", name, c.source)
			assert.Equal(t, calls, s.outcome(""), "%s: %s", name, c.source)
		}
	}
	plan, err := planner.Compile(s.parse(t, "sum(t.price(k=i) * i for i in 1..1000)"), on("calcc"))
	require.NoError(t, err)
	assert.Equal(t, planner.Cost{Tasks: 1001, Rounds: 2}, plan.Cost())
}

func TestAFailureListsTheWrites(t *testing.T) {
	s := openShop(t)
	const first = "t.put(v=floor(t.price(k=1) / 1000) + 7); "
	made := ast.Write{Call: "t.put(v=7)", Fate: ast.FateMade}
	for _, c := range []struct {
		source, says string
		writes       []ast.Write
	}{
		{first + "t.decline(v=2); t.put(v=3)", "t.decline(v=2: task", []ast.Write{made, {Call: "t.decline(v=2)", Fate: ast.FateRefused}}},
		{first + "t.put(v=1 / (t.price(k=2) * 0))", "1 / (t.price(k=2) * 0: division by zero", []ast.Write{made}},
		{first + "[t.put(v=i.cost) for i in t.items(k=1)]", "i.cost: the record has no member cost", []ast.Write{made}},
	} {
		for name, route := range s.routes() {
			for _, target := range []string{"calcc", "edenlayer"} {
				_, _, err := inStages(t.Context(), route, s.parse(t, c.source), on(target), Options{})
				assert.Contains(t, blamed(t, err), c.says, "%s, %s", name, target)
				assert.Equal(t, c.writes, writesIn(t, err), "%s, %s: %s", name, target, c.source)
				assert.Len(t, s.outcome("").Writes, len(c.writes))
			}
		}
	}
}

func TestAWriteIsHeardOut(t *testing.T) {
	s := openShop(t)
	for name, route := range s.routes() {
		for _, source := range []string{"[t.put(v=1), t.decline(v=2)]", "t.put(v=1)"} {
			ctx, interrupt := context.WithCancel(t.Context())
			s.onCall(func(tool string) {
				if tool == "put" {
					if source[0] == 't' {
						time.Sleep(100 * time.Millisecond) // until the router's reply to the composition has been read
						interrupt()
					}
					time.Sleep(100 * time.Millisecond)
				} else {
					time.Sleep(20 * time.Millisecond)
				}
			})
			result, _, err := inStages(ctx, route, s.parse(t, source), on("calcc"), Options{})
			interrupt()
			if err == nil { // the only call was made
				assert.Equal(t, []ast.Write{{Call: "t.put(v=1)", Fate: ast.FateMade}}, result.True.Writes)
			} else {
				assert.Contains(t, writesIn(t, err), ast.Write{Call: "t.put(v=1)", Fate: ast.FateMade}, "%s: %s", name, source)
			}
		}
	}
}

func TestAnExactTaskIsChecked(t *testing.T) {
	s := openShop(t)
	wrong := &Direct{Calculator: except("calculate", "696", nil), Agents: s.set}
	_, _, err := inStages(t.Context(), wrong, s.parse(t, "t.pay(cents=t.price(k=1) * 0 + 697)"), on("calcc"), Options{})
	assert.Contains(t, blamed(t, err), "task 1 (calculate) answered 696, but should answer 697")
	assert.Equal(t, []ast.Write{{Call: "t.pay(cents=696)", Fate: ast.FateMade}}, writesIn(t, err))
	task, _ := check.Blamed(err)
	assert.Equal(t, 1, task)

	_, _, err = inStages(t.Context(), wrong, s.parse(t, "t.price(k=1) * 0 + 696.000000000000000001"), on("calcc"), Options{})
	assert.Contains(t, blamed(t, err), "should answer 696.000000000000000001")
}

func TestItNeverWritesAndThenRefusesAnAnswerThatItHas(t *testing.T) {
	s := openShop(t)
	broken := &Direct{Calculator: func(context.Context, dispatch.Call) (string, error) { return "", assert.AnError }, Agents: s.set}
	for _, c := range []struct {
		route                Route
		source, target, says string
	}{
		{s.direct, "sqrt(t.put(v=1) * 0 + 16)", "edenlayer", "no sqrt tool"},
		{broken, "sqrt(t.put(v=1) * 0 + 16)", "calcc", assert.AnError.Error()},
		{s.direct, "p = t.price(k=1); 4 * p / ((p + 1e20) - 1e20)", "edenlayer", "division by zero"},
	} {
		result, _, err := inStages(t.Context(), c.route, s.parse(t, c.source), on(c.target), Options{})
		require.NoError(t, err)
		assert.Equal(t, "4", result.String())
		assert.ErrorContains(t, result.Unconfirmed, c.says)
	}
}

// ignoringPrefer makes calcc's router one that holds no poll open, and so is paced.
type ignoringPrefer struct{}

func (ignoringPrefer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Del("Prefer")
	return http.DefaultTransport.RoundTrip(r)
}

func TestStagesThroughAPacedRouter(t *testing.T) {
	s := openShop(t)
	paced, err := NewRouter(s.api.URL, routertest.Key)
	require.NoError(t, err)
	paced.http = &http.Client{Transport: ignoringPrefer{}}
	result, sent, err := inStages(t.Context(), paced, s.parse(t, "len([t.put(v=x * 0) for x in t.numbers(k=1)[:2]])"), on("calcc"), Options{})
	require.NoError(t, err)
	assert.Equal(t, "2 in 2 compositions: put{\"v\": 0} put{\"v\": 0}", fmt.Sprintf("%s in %d compositions: %s", result, sent, strings.Join(s.outcome("").Writes, " ")))
	assert.True(t, paced.pace.applies())
}

func TestANumberGoesToATextParameterAsItWasWritten(t *testing.T) {
	s := openShop(t)
	for source, want := range map[string]string{
		`t.label(text=1.50 if t.flag(k=1) else 1.50)`:                              `label{"text": "1.50"}`,
		`t.label(text=t.codes()[0])`:                                               `label{"text": "2.50"}`,
		`t.label(text=t.codes()[0] * 1)`:                                           `label{"text": "2.5"}`,
		`c = t.codes(); t.put(v=1) if c else 0; t.label(text=c[t.count(k=1) * 0])`: `label{"text": "2.50"}`,
	} {
		for name, route := range s.routes() {
			_, _, err := inStages(t.Context(), route, s.parse(t, source), on("calcc"), Options{})
			require.NoError(t, err, "%s: %s", name, source)
			assert.Contains(t, s.outcome("").Writes, want, "%s: %s", name, source)
		}
	}
}

func TestAFailedBodyListsItsCalls(t *testing.T) {
	s := openShop(t)
	for name, route := range s.routes() {
		stages, err := Begin(t.Context(), s.parse(t, "t.put(v=7); t.decline(v=2); t.put(v=3)"), on("calcc"), false)
		require.NoError(t, err)
		plan, err := stages.Next(t.Context())
		require.NoError(t, err)
		plan.Calls = nil // as in a plan that was read from a body
		_, err = Run(t.Context(), route, plan, Options{})
		assert.Equal(t, []ast.Write{{Call: "t.put(v=7)", Fate: ast.FateMade}, {Call: "t.decline(v=2)", Fate: ast.FateRefused}}, writesIn(t, err), name)
	}
}
