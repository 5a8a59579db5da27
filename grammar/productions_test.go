package grammar

import (
	"regexp"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// EBNF returns the grammar as participle prints it.
func EBNF() string {
	p := newParser()
	return p.lineGrammar().String() + "\n\n" + p.operandGrammar().String() + "\n"
}

// Otherwise the production never matches, and the refusal blames the input.
func TestEverySymbolInATagIsSpelled(t *testing.T) {
	word := regexp.MustCompile(`^[a-z]+$`)
	symbols := regexp.MustCompile(`"[^"]+"`).FindAllString(EBNF(), -1)
	require.NotEmpty(t, symbols)
	for _, quoted := range symbols {
		symbol, err := strconv.Unquote(quoted)
		require.NoError(t, err)
		if !word.MatchString(symbol) {
			assert.Contains(t, spellings, symbol, "add it to spellings in lexer.go")
		}
	}
}

// BenchmarkBuild times what a new parser costs.
func BenchmarkBuild(b *testing.B) {
	for b.Loop() {
		new(parser).lineGrammar()
	}
}
