package eval_test

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/library/reply"
)

// TestCases runs testdata. A case is a line of input, and then indented lines
// that give its outcome. A further line of input opens with "| ". In readings.txt that is how the program was read, in
// calls.txt the answer and the calls that were made, and elsewhere the answer.
func TestCases(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txt")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			outcome := answered
			if filepath.Base(path) == "readings.txt" {
				outcome = read
			}
			want, err := os.ReadFile(path)
			require.NoError(t, err)
			var got strings.Builder
			for _, line := range caseLines.FindAllString(string(want), -1) {
				if line[0] != '\t' {
					got.WriteString(line)
				}
				if isInput(line) {
					for _, part := range outcome(t, sourceOf(line)) {
						got.WriteString("\t" + part + "\n")
					}
				}
			}
			if flag.Lookup("update").Value.String() == "true" {
				require.NoError(t, os.WriteFile(path, []byte(got.String()), 0o600))
				return
			}
			assert.Equal(t, string(want), got.String())
		})
	}
}

var caseLines = regexp.MustCompile(`.*\n(\| .*\n)*`)

func sourceOf(input string) string { return strings.TrimSpace(strings.ReplaceAll(input, "\n| ", "\n")) }

func isInput(line string) bool { return !strings.ContainsAny(line[:1], "#\t\n") }

// shop is an agent that notes the calls that it gets.
type shop struct {
	mu    sync.Mutex
	calls []string
}

var errClosed = errors.New("the shop is closed")

func (s *shop) options() grammar.Options {
	tools := []ast.Tool{
		{Name: "pay"}, {Name: "echo", ReadOnly: true, Params: []string{"n", "note", "dry-run"}, Required: []string{"n"}},
		{Name: "get-range", ReadOnly: true, Params: []string{}},
		{Name: "stock", ReadOnly: true}, {Name: "motto", ReadOnly: true}, {Name: "closed", ReadOnly: true},
		{Name: "order", Withheld: "it is not read-only"},
	}
	return grammar.Options{Caller: s.call, Agents: map[string]ast.Agent{
		"shop": {ID: "id", Tools: func(context.Context) ([]ast.Tool, error) { return tools, nil }},
	}}
}

func (s *shop) call(_ context.Context, _, tool string, args json.RawMessage) (ast.Data, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls = append(s.calls, tool+string(args))
	switch tool {
	case "get-range":
		return reply.Decode(`{"low": 3, "high": 10.5, "wind-speed": 7, "sky": "clear"}`)
	case "stock":
		return reply.Decode(`{"item": "pen", "left": 12}`)
	case "motto":
		return ast.Data{Kind: ast.KindText, Text: "cheap"}, nil
	case "pay":
		return reply.Decode("Payment sent")
	case "closed":
		return ast.Data{}, errClosed
	}
	var echo struct{ N json.Number }
	if err := json.Unmarshal(args, &echo); err != nil {
		return ast.Data{}, err
	}
	return reply.Decode(string(echo.N))
}

func answer(source string, opts grammar.Options) (string, error) {
	program, err := grammar.Parse(source, opts)
	if err != nil {
		return "", err
	}
	data, err := eval.Answer(context.Background(), program)
	return ast.FormatData(data), err
}

func answered(t *testing.T, source string) (lines []string) {
	var s shop
	if text, err := answer(source, s.options()); err != nil {
		lines = refused(t, err)
	} else if lines = []string{text}; s.calls == nil {
		assertReadsBack(t, source, text, s.options())
	}
	slices.Sort(s.calls)
	for _, call := range s.calls {
		lines = append(lines, "called "+call)
	}
	return lines
}

func assertReadsBack(t *testing.T, source, want string, opts grammar.Options) {
	program, err := eval.Load(context.Background(), source, opts)
	require.NoError(t, err)
	reading := graph.Format(program)
	got, err := answer(reading, grammar.Options{})
	assert.NoError(t, err, "%s reads as %.200s", source, reading)
	assert.Equal(t, want, got, "%s reads as %.200s", source, reading)
}

func read(t *testing.T, source string) []string {
	opts := new(shop).options()
	opts.Caller, opts.Inputs = nil, []string{"u", "w"}
	program, err := eval.Load(context.Background(), source, opts)
	if err != nil {
		return refused(t, err)
	}
	reading := graph.Format(program)
	again, err := eval.Load(context.Background(), reading, opts)
	if assert.NoError(t, err, reading) {
		assert.Equal(t, reading, graph.Format(again))
	}
	return []string{reading}
}

func refused(t *testing.T, err error) (lines []string) {
	var first *ast.Error
	require.ErrorAs(t, err, &first)
	for _, e := range append([]*ast.Error{first}, first.Others...) {
		lines = append(lines, fmt.Sprintf("%s at «%s»: %s", e.Code, e.Source[e.Span.Start:e.Span.End], e.Message))
		if e.Hint != "" {
			lines = append(lines, "hint: "+strings.ReplaceAll(e.Hint, "\n", "; "))
		}
		for _, remedy := range e.Remedies {
			lines = append(lines, fmt.Sprintf("remedy: %s %s", remedy.Kind, remedy.Name))
		}
	}
	return lines
}
