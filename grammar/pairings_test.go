package grammar_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/stretchr/testify/assert"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar"
)

// shorthands are written about a hole, □. A space that the notation needs is _.
var shorthands = []string{
	"□ (3)", "□ pi", "(3) □", "ln_□", "sqrt_□", "√ □", "□ %", "□ °", "□_million", "□ × 10^5", "□ / 7", "1 / □",
	"□_1/4", "□ ¼", "6 ^ □", "□ ²", "□ !", "$ □", "- □", `\sum_{k=1}^{2}_□`,
}

var operators = []string{"+", "-", "*", "x", "/", "÷", "//", "%", "_mod_", "^"}

func tight(shorthand, hole string) string {
	return spaced(strings.ReplaceAll(shorthand, " ", ""), hole)
}

func spaced(shorthand, hole string) string {
	return strings.NewReplacer("□", hole, "_{", "_{", "_", " ").Replace(shorthand)
}

// TestPairings puts each shorthand beside each operator and inside each other
// shorthand, with spaces and without. The golden file has the reading of every
// pair that is accepted, and each should be the one that an ordinary reader would give.
func TestPairings(t *testing.T) {
	var got strings.Builder
	seen := map[string]bool{}
	try := func(source string) {
		source = strings.Join(strings.Fields(source), " ")
		if !seen[source] {
			seen[source] = true
			if program, refusal := parseAndCheck(t, source, grammar.Options{}); program != nil {
				fmt.Fprintf(&got, "%s\t%s\n", source, graph.Format(program))
			} else if strings.HasSuffix(refusal.Message, "can be read in two ways") && int(refusal.Span.End-refusal.Span.Start) == len(source) {
				checkHintCanBeTyped(t, refusal)
			}
		}
	}
	for _, shorthand := range shorthands {
		inner := tight(shorthand, "2")
		fmt.Fprintf(&got, "# %s\n", inner)
		for _, op := range operators {
			for _, outer := range []string{"19 " + op + " □", "□ " + op + " 5"} {
				try(tight(outer, inner))
				try(spaced(outer, inner))
			}
		}
		for _, outer := range shorthands {
			try(tight(outer, inner))
			try(spaced(outer, inner))
		}
	}
	checkGolden(t, "testdata/pairings.txt", got.String())
}

// checkHintCanBeTyped checks that each reading in a hint is accepted.
func checkHintCanBeTyped(t *testing.T, refusal *ast.Error) {
	t.Helper()
	for reading := range strings.SplitSeq(strings.TrimPrefix(refusal.Hint, "write "), " or ") {
		_, err := eval.Load(context.Background(), reading, grammar.Options{})
		assert.NoError(t, err, "%s: %s", refusal.Source, refusal.Hint)
	}
}
