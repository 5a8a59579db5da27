package client

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/calcc-dev/calcc/eval"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/serving/router/routertest"
	"github.com/calcc-dev/calcc/planner"
)

const tutorial = "(10 + 5) * (20 - 5) / 5"

func compile(t testing.TB, source string, mode planner.Mode) *planner.Plan {
	program, err := eval.Load(context.Background(), source, grammar.Options{})
	require.NoError(t, err)
	plan, err := planner.Arrange(context.Background(), program, planner.Options{Mode: mode})
	require.NoError(t, err)
	return plan
}

// except is a right calculator, but for what one tool answers.
func except(tool, text string, err error) dispatch.Caller {
	return func(ctx context.Context, call dispatch.Call) (string, error) {
		if call.Tool == tool {
			return text, err
		}
		return routertest.Calculate(ctx, call)
	}
}

// blamed returns the source text that an error points at, and its message.
func blamed(t *testing.T, err error) string {
	var positioned *ast.Error
	require.ErrorAs(t, err, &positioned)
	return fmt.Sprintf("%s: %s", strings.Trim(positioned.Source[positioned.Span.Start:positioned.Span.End], "()"), positioned.Message)
}

func TestBlamesTheFirstTaskToGoWrong(t *testing.T) {
	plan := compile(t, tutorial, planner.Default)
	for want, call := range map[string]dispatch.Caller{
		"20 - 5: task 1 (subtract) failed: out of beads":                   except("subtract", "", errors.New("out of beads")),
		"20 - 5: task 1 (subtract) answered 16, but should answer 15":      except("subtract", "16", nil),
		`10 + 5: task 0 (add) failed: the agent answered "null", which`:    except("add", "null", nil),
		`10 + 5: task 0 (add) failed: the agent answered "1e999", which`:   except("add", "1e999", nil),
		"task 3 (divide) answered 45.00000000000001, but should answer 45": except("divide", "45.00000000000001", nil),
	} {
		_, err := Run(t.Context(), &Direct{Calculator: call}, plan, Options{})
		assert.Contains(t, blamed(t, err), want)
	}
}

func TestAnotherAgentsRounding(t *testing.T) {
	for _, c := range []struct {
		source, tool, answer string
		accepted             bool
	}{
		{"1/3", "divide", "0.333333333333333", true},
		{"1/3", "divide", "0.3333", false},
		{"0.1 + 0.2", "add", "0.3", true},
		{"1000000.1 - 1000000", "subtract", "0.1", true},
		{"1000000.1 - 1000000", "subtract", "0.1000001", false},
		{"1000000000000000 + 1", "add", "1000000000000002", false},
	} {
		plan := compile(t, c.source, planner.AsWritten)
		_, err := Run(t.Context(), &Direct{Calculator: except(c.tool, c.answer, nil)}, plan, Options{})
		assert.Equal(t, c.accepted, err == nil, "%v: %v", c, err)
	}
}

func TestNoCallIsPaidForAfterAFailure(t *testing.T) {
	plan := compile(t, "1*2 + 3*4 + 5*6", planner.AsWritten)
	var calls atomic.Int32
	direct := Direct{Calculator: func(context.Context, dispatch.Call) (string, error) {
		calls.Add(1)
		return "", assert.AnError
	}}
	_, err := Run(t.Context(), &direct, plan, Options{Concurrency: 1})
	require.Error(t, err)
	assert.EqualValues(t, 1, calls.Load())
}
