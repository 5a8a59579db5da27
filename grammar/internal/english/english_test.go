package english_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/grammar"
)

// The cases in testdata are run with those of symbols, by the tests of package grammar.

func TestBothReadingsInAHintCanBeTyped(t *testing.T) {
	followUp := grammar.Options{Vars: map[string]number.Value{"ans": number.Int(7), "a": number.Int(1)}, Previous: "ans"}
	for path, opts := range map[string]grammar.Options{"testdata/refused.txt": {Vars: followUp.Vars}, "testdata/followups.txt": followUp} {
		cases, err := os.ReadFile(path)
		require.NoError(t, err)
		require.Contains(t, string(cases), twoWays)
		for line := range strings.Lines(string(cases)) {
			_, err := eval.Load(context.Background(), line, opts)
			if refusal, ok := errors.AsType[*ast.Error](err); ok && line[0] != '\t' && strings.HasSuffix(refusal.Message, twoWays) {
				for reading := range strings.SplitSeq(strings.TrimPrefix(refusal.Hint, "write "), " or ") {
					_, err := eval.Load(context.Background(), strings.Trim(reading, `"`), opts)
					assert.NoError(t, err, "%s, in the hint for %s", reading, line)
				}
			}
		}
	}
}

const twoWays = "can be read in two ways"

func TestUnknownWordsAreForAModel(t *testing.T) {
	_, err := eval.Load(context.Background(), "I have 3 apples and buy 2 more", grammar.Options{})
	var refusal *ast.Error
	require.ErrorAs(t, err, &refusal)
	assert.Equal(t, []ast.Remedy{{Kind: ast.RemedyAskModel}}, refusal.Remedies)
	assert.NotContains(t, refusal.Hint, "calcc")
}
