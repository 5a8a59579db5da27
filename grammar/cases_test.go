package grammar_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/grammar"
)

var update = flag.Bool("update", false, "rewrite the expectations in testdata")

// conversation is the options of a prompt that has just answered 7.
var conversation = grammar.Options{
	Vars:         map[string]number.Value{"ans": number.Int(7)},
	Previous:     "ans",
	KeepBindings: true,
}

// TestCases runs testdata/cases, and those of English. A case is a line of input, with ⏎ for a line
// end, and then indented lines that give its reading or its refusal.
func TestCases(t *testing.T) {
	for _, path := range caseFiles(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			opts := optionsFor(filepath.Base(path) == "followups.txt")
			var got strings.Builder
			for line := range strings.Lines(readFile(t, path)) {
				if line[0] != '\t' {
					got.WriteString(line)
				}
				if source, ok := caseInput(line); ok {
					got.WriteString(outcome(t, source, opts))
				}
			}
			checkGolden(t, path, got.String())
		})
	}
}

func TestTheGrammarIsPrinted(t *testing.T) { checkGolden(t, "testdata/grammar.ebnf", grammar.EBNF()) }

func checkGolden(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(got), 0o600))
	}
	assert.Equal(t, readFile(t, path), got)
}

func caseFiles(t testing.TB) []string {
	var all []string
	for _, pattern := range []string{"testdata/cases/*.txt", "internal/english/testdata/*.txt"} {
		paths, err := filepath.Glob(pattern)
		require.NoError(t, err)
		require.NotEmpty(t, paths)
		all = append(all, paths...)
	}
	return all
}

func readFile(t testing.TB, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func caseInput(line string) (source string, ok bool) {
	return strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "⏎", "\n"), !strings.ContainsAny(line[:1], "#\t\n")
}

func outcome(t *testing.T, source string, opts grammar.Options) string {
	program, refusal := parseAndCheck(t, source, opts)
	if refusal == nil {
		return "\t" + graph.Format(program) + "\n"
	}
	return describeRefusal(source, refusal)
}

func describeRefusal(source string, refusal *ast.Error) string {
	text := fmt.Sprintf("\t%s at «%s»: %s\n", refusal.Code,
		strings.ReplaceAll(source[refusal.Span.Start:refusal.Span.End], "\n", "⏎"), refusal.Message)
	if !strings.HasPrefix(refusal.Hint, "write it as arithmetic") {
		text += "\thint: " + refusal.Hint + "\n"
	}
	return text
}
