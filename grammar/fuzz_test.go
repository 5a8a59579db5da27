package grammar_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar"
)

// eachCase yields the input of every case in testdata/cases, with its file's path.
func eachCase(f *testing.F, yield func(path, source string)) {
	for _, path := range caseFiles(f) {
		for line := range strings.Lines(readFile(f, path)) {
			if source, ok := caseInput(line); ok {
				yield(path, source)
			}
		}
	}
}

const longestFuzzed = 400

// FuzzParse gives any bytes to Parse.
func FuzzParse(f *testing.F) {
	eachCase(f, func(path, source string) { f.Add(source, strings.Contains(path, "followups")) })
	f.Fuzz(func(t *testing.T, source string, followUp bool) {
		if len(source) <= longestFuzzed {
			_, _ = parseAndCheck(t, source, optionsFor(followUp))
		}
	})
}

// FuzzTree checks the tree alone, from cases that have data and blocks.
func FuzzTree(f *testing.F) {
	for line := range strings.Lines(readFile(f, treeCases)) {
		if source, ok := caseInput(line); ok {
			f.Add(whiteSpace.Replace(source))
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		grammar.Incomplete(source)
		program, err := grammar.Parse(source, optionsFor(false))
		if refusal, ok := errors.AsType[*ast.Error](err); ok {
			require.True(t, isWithin(refusal.Span, source) && refusal.Message != "" && refusal.Hint != "", "%#v", refusal)
			return
		}
		require.NoError(t, checkTree(program))
	})
}

// FuzzEnglish gives Parse sentences of words that it knows, which changing
// bytes at random would seldom make. Each pair of bytes picks a word.
func FuzzEnglish(f *testing.F) {
	var vocabulary []string
	index := map[string]int{}
	eachCase(f, func(path, source string) {
		if !strings.Contains(path, "english") {
			return
		}
		var picks []byte
		for word := range strings.FieldsSeq(strings.ReplaceAll(source, ",", " ,")) {
			if _, ok := index[word]; !ok {
				index[word], vocabulary = len(vocabulary), append(vocabulary, word)
			}
			picks = append(picks, byte(index[word]>>8), byte(index[word]))
		}
		f.Add(picks, strings.Contains(path, "followups"))
	})
	f.Fuzz(func(t *testing.T, picks []byte, followUp bool) {
		var words []string
		for i := 1; i < min(len(picks), longestFuzzed); i += 2 {
			words = append(words, vocabulary[(int(picks[i-1])<<8|int(picks[i]))%len(vocabulary)])
		}
		source := strings.Join(words, " ")
		_, _ = parseAndCheck(t, source, optionsFor(followUp))
	})
}

func optionsFor(followUp bool) grammar.Options {
	if followUp {
		return conversation
	}
	return grammar.Options{Agents: map[string]ast.Agent{"market": {}}}
}
