package repl

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"unicode"

	"github.com/peterh/liner"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar"
)

// Whole sessions are tested through the command, in testdata/script/repl.txtar.

func TestComplete(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.MkdirAll("saved/older", 0o700))
	require.NoError(t, os.WriteFile("saved/one.json", nil, 0o600))
	s := Session{entry: entry{lines: []string{"if x:"}}}
	s.Memory.Bind(grammar.Options{Data: map[string]ast.Data{"squares": {}, "größe": {}, "sq\x1b[2J": {}}})
	for line, want := range map[string][]string{
		"√2 + sq| + 1":    {"√2 + sqrt( + 1", "√2 + squares + 1"},
		"2grö|":           {"2größe"},
		":s|":             {":save", ":save!", ":steps"},
		":forget sq|":     {":forget squares"},
		":load sa|":       {":load saved" + string(filepath.Separator)},
		":save saved/on|": {":save saved/one.json"},
		"medi|":           {"median("},
		"    |":           {"        "},
		"zz|":             nil,
	} {
		before, after, _ := strings.Cut(line, "|")
		head, completions, tail := s.complete(before+after, len([]rune(before)))
		var got []string
		for _, completion := range completions {
			got = append(got, head+completion+tail)
		}
		assert.Equal(t, want, got, line)
	}
}

func TestHistoryIsBoundedAndPrintable(t *testing.T) {
	path := filepath.Join(t.TempDir(), "calcc", "history")
	past := history(path)
	assert.Empty(t, past.load())
	for i := range 2 * liner.HistoryLimit {
		past.add(fmt.Sprint(i))
	}
	past.add("1 + \x1b[2J")

	lines := past.load()
	require.Len(t, lines, liner.HistoryLimit)
	assert.Equal(t, "1 + �[2J", lines[len(lines)-1])
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, liner.HistoryLimit, strings.Count(string(text), "\n"))
}

func TestNamesFromAFileStayText(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("m\u202e.json", []byte(`{"format": "calcc memory", "version": 1, "previous": "a\u001b[2J", "values": {"a\u001b[2J": "2"}}`), 0o600))
	var screen strings.Builder
	s := Session{Out: &screen, Notes: &screen, interactive: true, Report: func(_ int, failure error) { assert.NoError(t, failure) }}
	require.NoError(t, s.Read(t.Context(), strings.NewReader(":load m\u202e.json\n:vars\nnow double it\n")))
	assert.Contains(t, screen.String(), "\na�[2J = 2\n")
	assert.False(t, strings.ContainsFunc(screen.String(), func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }), screen.String())
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestFailureToWriteEndsAPipe(t *testing.T) {
	s := Session{Out: fullDisk{}, Notes: io.Discard}
	assert.ErrorIs(t, s.Read(t.Context(), strings.NewReader("x = 1\ny = 2\n")), syscall.ENOSPC)
	assert.Equal(t, []string{"x"}, s.Memory.Names())
}

func TestOverlongLineEndsAPipe(t *testing.T) {
	var s Session
	assert.EqualError(t, s.Read(t.Context(), strings.NewReader("\n"+strings.Repeat("1", 2*grammar.MaxSource))), "line 2 is longer than 4 MiB")
}

func TestRestOfAPastedBlockDoesNotRunAlone(t *testing.T) {
	var failures []error
	s := Session{Out: io.Discard, Notes: io.Discard, interactive: true, Report: func(_ int, failure error) { failures = append(failures, failure) }}
	require.NoError(t, s.Read(t.Context(), strings.NewReader("if 1 > 2:\n    x = 1\n\n    y = 2\nz = 3\n")))
	assert.Equal(t, []error{errStray}, failures)
	assert.Equal(t, []string{"z"}, s.Memory.Names())
}
