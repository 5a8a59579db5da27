package client

import (
	"errors"
	"flag"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/internal/library/reply"
	"github.com/calcc-dev/calcc/planner"
	"github.com/calcc-dev/calcc/planner/target"
)

var (
	programs  = flag.Uint64("programs", 150, "how many programs to generate")
	firstSeed = flag.Uint64("seed", 0, "the seed of the first")
)

// outcome is what one way of running a program came to.
type outcome struct {
	Answer        string
	Reads, Writes []string
}

func (s *shop) outcome(answer string) outcome {
	reads, writes := s.take()
	return outcome{respelled(answer), reads, writes}
}

func TestEvalRunAndThePostedBodyAgree(t *testing.T) {
	s := openShop(t)
	calcc, _ := target.Builtin("calcc")
	var answered, posted, staged uint64
	for seed := *firstSeed; seed < *firstSeed+*programs; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			source := generate(seed)
			t.Log("\n" + source)
			program := s.parse(t, source)
			result, fault := eval.Run(t.Context(), program, eval.Options{MaxCalls: 300})
			if fault != nil {
				s.take()
				_, _, err := inStages(t.Context(), s.direct, program, planner.Options{Target: calcc, MaxCalls: 300}, Options{})
				s.take()
				require.Error(t, err, "eval: %v", fault)
				t.Skip(fault)
			}
			want := s.outcome(string(eval.AppendJSON(nil, result.Answer)))
			if len(want.Reads)+len(want.Writes) == 0 {
				t.Skip("it makes no call")
			}
			answered++

			for _, way := range []struct {
				route  Route
				target *target.Target
			}{{s.direct, calcc}, {s.router, calcc}, {s.direct, target.Default()}} {
				result, sent, err := inStages(t.Context(), way.route, program, planner.Options{Target: way.target}, Options{})
				got := s.outcome("")
				require.NoError(t, err, "%T, %s", way.route, way.target.Name)
				if got.Answer = respelled(string(eval.AppendJSON(nil, result.True.Answer))); way.target == calcc {
					require.NoError(t, result.Unconfirmed)
					staged += uint64(min(sent-1, 1))
				} else { // where float64 computes a read's arguments
					require.Len(t, got.Reads, len(want.Reads))
					got.Reads = want.Reads
				}
				require.Equal(t, want, got, "%T, %s", way.route, way.target.Name)
			}

			plan, err := planner.Compile(program, planner.Options{Target: calcc})
			if refusal, ok := errors.AsType[*ast.Error](err); ok && refusal.Code == ast.CodeUnknownValue {
				require.Contains(t, refusal.Message, "decides which calls are made")
				return
			}
			require.NoError(t, err)
			ended := s.router.Send(t.Context(), plan, Options{})
			got := s.outcome("")
			require.NoError(t, ended.failure(plan))
			answer, err := reply.Field(ended.status(len(plan.Tasks)-1).Text, reply.Whole)
			require.NoError(t, err)
			got.Answer = string(eval.AppendJSON(nil, answer))
			require.Equal(t, want, got, "the posted body")
			posted++
		})
	}
	t.Logf("%d programs answered, %d as one body, and %d runs took several stages", answered, posted, staged)
	assert.Greater(t, min(answered/2, posted, staged), *programs/8)
}
