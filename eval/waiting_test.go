package eval_test

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/library/reply"
)

var markedLiteral = regexp.MustCompile(`«[^»]*»`)

// withCalls has a tool answer about so many in ten of a generated program's literals.
func withCalls(program string, random *rand.Rand, inTen int) string {
	return markedLiteral.ReplaceAllStringFunc(program, func(literal string) string {
		if literal = strings.Trim(literal, "«»"); random.IntN(10) >= inTen {
			return literal
		}
		return "t." + []string{"read", "read", "read", "write"}[random.IntN(4)] + "(v=" + literal + ")"
	})
}

func echo(_ context.Context, _, _ string, args json.RawMessage) (ast.Data, error) {
	var given struct{ V json.RawMessage }
	if err := json.Unmarshal(args, &given); err != nil {
		return ast.Data{}, err
	}
	return reply.Decode(string(given.V))
}

var echoing = grammar.Options{Caller: echo, Agents: map[string]ast.Agent{"t": {Tools: func(context.Context) ([]ast.Tool, error) {
	return []ast.Tool{{Name: "read", ReadOnly: true}, {Name: "write"}}, nil
}}}}

// answerInAnyOrder echoes a program's calls, taking at random one of those that have started.
func answerInAnyOrder(ctx context.Context, source string, random *rand.Rand) (string, error) {
	program, err := grammar.Parse(source, echoing)
	if err != nil {
		return "", err
	}
	m, err := eval.Start(ctx, program, eval.Options{})
	if err != nil {
		return "", err
	}
	for started := []*eval.Call{}; ; {
		ready, err := m.Ready()
		if started = append(started, ready...); err != nil || len(started) == 0 {
			break
		}
		i := random.IntN(len(started))
		echoed, err := echo(ctx, "", "", started[i].Args)
		if err != nil {
			return "", err
		}
		m.Resume(started[i], echoed)
		started = slices.Delete(started, i, i+1)
	}
	result, err := m.Result()
	if err != nil {
		return "", err
	}
	return ast.FormatData(result.Answer), nil
}

// answersAlike holds a program whose values arrive late to the answer that it has when they are written out.
func answersAlike(t *testing.T, seed uint64) (compared bool) {
	program, random := generate(seed), rand.New(rand.NewPCG(seed, 1))
	want, err := answer(withCalls(program, random, 0), echoing)
	if err != nil {
		return false
	}
	source := withCalls(program, random, 1+random.IntN(6))
	got, err := answerInAnyOrder(t.Context(), source, random)
	require.NoError(t, err, "seed %d:\n%s", seed, source)
	require.Equal(t, want, got, "seed %d:\n%s", seed, source)
	got, err = answer(source, echoing)
	require.NoError(t, err, "seed %d, through the Caller", seed)
	require.Equal(t, want, got, "seed %d, through the Caller", seed)
	return true
}

func TestAnswersMayArriveInAnyOrder(t *testing.T) {
	const programs = 300
	compared := 0
	for seed := range uint64(programs) {
		if answersAlike(t, seed) {
			compared++
		}
	}
	require.Greater(t, compared, programs*2/3, "most programs should have an answer")
}

func FuzzAnswersInAnyOrder(f *testing.F) {
	f.Add(uint64(0))
	f.Fuzz(func(t *testing.T, seed uint64) { answersAlike(t, seed) })
}
