package client

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/running/agents"
	"github.com/calcc-dev/calcc/internal/running/check"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/running/remote"
	"github.com/calcc-dev/calcc/internal/serving/gate"
	"github.com/calcc-dev/calcc/internal/serving/router"
	"github.com/calcc-dev/calcc/internal/serving/router/routertest"
	"github.com/calcc-dev/calcc/planner"
)

// inStages runs a program as calcc run does, and counts its compositions.
func inStages(ctx context.Context, route Route, program *ast.Program, planning planner.Options, options Options) (_ Result, sent int, err error) {
	stages, err := Begin(ctx, program, planning, false)
	for ; err == nil; sent++ {
		var plan *planner.Plan
		if plan, err = stages.Next(ctx); plan == nil {
			return stages.Result(), sent, err
		}
		err = stages.Take(ctx, route.Send(ctx, plan, options))
	}
	return Result{}, sent, err
}

// eachRoute runs a test directly and through a router, with this calculator. The agent m
// answers m.calculate(expression=TEXT) with TEXT, and does its other tools rightly.
func eachRoute(t *testing.T, calculator dispatch.Caller, test func(t *testing.T, run func(source string, options Options) (answer string, calls int, err error))) {
	var calls atomic.Int32
	m := routertest.StartAgent(t, func(ctx context.Context, call dispatch.Call) (string, error) {
		calls.Add(1)
		var args struct{ Expression string }
		switch err := json.Unmarshal(call.Args, &args); {
		case args.Expression == "fail":
			return "", errors.New("closed today")
		case args.Expression != "":
			return strings.ReplaceAll(args.Expression, "'", `"`), err
		}
		return routertest.Calculate(ctx, call)
	})
	api := routertest.Start(t, router.NewMemory(gate.New()))
	viaRouter, err := NewRouter(api.URL, routertest.Key)
	require.NoError(t, err)
	set := agents.New([]agents.Entry{{Name: "m", ID: api.Register(m.URL), Address: &remote.Address{URL: m.URL}, Permissions: agents.Permissions{Reads: agents.Patterns{"*"}}}}, agents.Options{})
	defer set.Close()
	calculatorID := api.Register(routertest.StartAgent(t, calculator).URL)

	for name, route := range map[string]Route{"direct": &Direct{Calculator: calculator, Agents: set}, "router": viaRouter} {
		t.Run(name, func(t *testing.T) {
			test(t, func(source string, options Options) (string, int, error) {
				program, err := grammar.Parse(strings.ReplaceAll(source, "say(", "m.calculate(expression="), grammar.Options{Agents: set.Listed()})
				require.NoError(t, err, source)
				calls.Store(0)
				options.AgentID = calculatorID
				result, _, err := inStages(t.Context(), route, program, planner.Options{}, options)
				if err == nil {
					err = result.Unconfirmed
				}
				return result.String(), int(calls.Load()), err
			})
		})
	}
}

func TestCallsAreMadeOnceAndChecked(t *testing.T) {
	eachRoute(t, routertest.Calculate, func(t *testing.T, run func(string, Options) (string, int, error)) {
		for _, c := range []struct {
			source, want string
			calls        int
		}{
			{`say("2.5") * 10 + say("4") * 5`, "45", 2},
			{`say("7") - say("7")`, "0", 2},
			{`0 * say("7")`, "0", 1},
			{`p = say("7"); p * p, p, [p + 1, 2 * 3]`, "[49, 7, [8, 6]]", 1},
			{`w = say("{'high': 9, 'low': '2.5'}"); w.high - w.low, w.low`, `[6.5, "2.5"]`, 1},
			{`m.multiply(a=say("The result is 3."), b=1/4) + 1`, "1.75", 2},
			{`(say("0.1") + 0.2 - 0.3) * 1e7`, "0", 1},
			{`(0.1 + 0.2 - 0.3) * 1e7`, "0", 0},
		} {
			got, calls, err := run(c.source, Options{})
			require.NoError(t, err, c.source)
			assert.Equal(t, c.want, got, c.source)
			assert.Equal(t, c.calls, calls, c.source)
		}
	})
}

func TestAFailurePointsAtItsPlace(t *testing.T) {
	eachRoute(t, routertest.Calculate, func(t *testing.T, run func(string, Options) (string, int, error)) {
		for source, want := range map[string]string{
			`1 + 2 * say("fail")`:                        `^m.calculate\(expression="fail": task \d \(m.calculate\) failed: closed today$`,
			`say("fail") * 2, 3 + 4`:                     `^m.calculate.* failed: closed today$`,
			`1 + say("Done.")`:                           `^1 . m.calculate.*: expected a number, found the text "Done."$`,
			`m.add(a=1, b=say("null"))`:                  `the argument b does not fit m.add: null is not a number$`,
			`2 * say("{'a': 1}").b`:                      `^m.calculate.*: the record has no member b$`,
			`5 + 1 / say("0")`:                           `^1 / m.calculate.*"0": division by zero$`,
			`1 / (say("0.1") + 0.2 - 0.3)`:               `^1 / .*: division by zero$`,
			`1 / (say("1e-200") * 1e-200)`:               `\(divide\) failed: `,
			`say("1e-200") * 1e-200`:                     `answered 0 in float64, but the true value is outside its range$`,
			`say("1000000000.1") - 1000000000`:           `in float64, but the true value is 0.1$`,
			`say("9007199254740993") - 9000000000000000`: `answered 7199254740992 in float64, but the true value is 7199254740993$`,
		} {
			_, _, err := run(source, Options{})
			assert.Regexp(t, want, blamed(t, err), source)
		}
	})
}

// The call's answer would be right for what it was sent, so no check of the result could show a wrong argument.
func TestAnArgumentIsNotLeftToTheCalculator(t *testing.T) {
	eachRoute(t, except("multiply", "7", nil), func(t *testing.T, run func(string, Options) (string, int, error)) {
		answer, _, err := run(`m.sqrt(x=say("2") * 8) + 1`, Options{})
		require.NoError(t, err)
		assert.Equal(t, "5", answer)
	})
}

func TestLimitsApplyToTheAgentsAnswer(t *testing.T) {
	eachRoute(t, except("divide", "0.13", nil), func(t *testing.T, run func(string, Options) (string, int, error)) {
		for limits, accepted := range map[check.Limits]bool{
			{}: false, {Within: 0.005}: true, {Within: 0.0049}: false, {Tolerance: 0.05}: true, {Tolerance: 0.03}: false,
		} {
			for _, source := range []string{`1 / 8`, `say("1") / 8`} {
				_, _, err := run(source, Options{Limits: limits})
				assert.Equal(t, accepted, err == nil, "%s, %+v: %v", source, limits, err)
			}
		}
	})
}

func TestSteps(t *testing.T) {
	eachRoute(t, routertest.Calculate, func(t *testing.T, run func(string, Options) (string, int, error)) {
		var listing strings.Builder
		_, _, err := run(`say("{'n': 4, 'key': 'x'}").n * 2`, Options{Steps: func(steps []emit.Step) { require.NoError(t, emit.WriteSteps(&listing, steps)) }})
		require.NoError(t, err)
		assert.Regexp(t, `^t0 = m.calculate\(.*\) = \{"n": 4\}  \([\d.]+ ms\)\nt1 = multiply\((4, 2|2, 4)\) = 8  \([\d.]+ ms\)\n$`, listing.String())
	})
}
