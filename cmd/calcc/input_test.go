package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/planner/target"
)

func TestBadInputIsRefusedAtItsPlace(t *testing.T) {
	for name, source := range map[string]string{
		"empty":         "",
		"brackets":      strings.Repeat("(", 1e6),
		"minus signs":   strings.Repeat("-", 1e6) + "1",
		"tower":         "9^9^9",
		"huge power":    "2^1000000000",
		"invalid UTF-8": "1 + \xff\x1b[2J",
		"too long":      strings.Repeat("1+", grammar.MaxSource/2) + "1",
	} {
		for _, command := range []string{"compile", "eval", "explain"} {
			t.Run(name+"/"+command, func(t *testing.T) {
				got := invoke(source, command)
				assert.Equal(t, exitBadInput, got.status)
				assert.Empty(t, got.stdout)
				assert.Regexp(t, `(?s)^1:\d+: .*\nhint: `, got.stderr)
				assert.Less(t, len(got.stderr), 600)
				assert.NotContains(t, got.stderr, "\x1b")
			})
		}
	}
}

func TestOverlongLineDoesNotStopABatch(t *testing.T) {
	got := invoke("1+1\n"+strings.Repeat("1+", grammar.MaxSource)+"1\n2+2\n", "eval", "--batch")
	assert.Equal(t, exitBadInput, got.status)
	assert.Regexp(t, `^2\nerror: 2:\d+: .*\n4\n$`, got.stdout)
}

func TestClosedOutputEndsQuietly(t *testing.T) {
	for _, args := range [][]string{{"compile"}, {"eval"}, {"explain"}, {"compile", "--batch"}, {"target", "list"}} {
		r, w, err := os.Pipe()
		require.NoError(t, err)
		require.NoError(t, r.Close())

		var stderr strings.Builder
		cmd := exec.CommandContext(t.Context(), "calcc", args...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(tutorial), w, &stderr
		assert.EqualError(t, cmd.Run(), "exit status 1", args)
		assert.Empty(t, stderr.String(), args)
		require.NoError(t, w.Close())
	}
}

func TestFilesAsTheyAreSaved(t *testing.T) {
	crlf := func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(s string) string {
			saved, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf(s))
			require.NoError(t, err)
			return saved
		}
	}
	pi, _ := target.Builtin("pi")
	for form, save := range map[string]func(string) string{
		"clean":            func(s string) string { return s },
		"BOM":              func(s string) string { return "\ufeff" + s },
		"CRLF":             crlf,
		"CR":               func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"UTF-16 LE":        utf16(unicode.LittleEndian),
		"UTF-16 BE":        utf16(unicode.BigEndian),
		"blank lines":      func(s string) string { return s + "\n  \n" },
		"no final newline": func(s string) string { return strings.TrimSuffix(s, "\n") },
	} {
		for _, c := range []struct{ command, text, want string }{
			{"eval --file", "# half\nr = 0.5\nr × 8\n", "4"},
			{"eval --batch", "1+1\n2+2\n", "2\n4"},
			{"eval a+b --vars", "a: 9007199254740993 # odd\nb: '0.10'\n", "9007199254740993.1"},
			{"eval --steps 1+2 --target", string(pi.YAML()), "t0 = addition-tool(1, 2) = 3\n3"},
			{"eval --plan", readTestdata(t, "tutorial.json"), "45"},
		} {
			path := filepath.Join(t.TempDir(), "saved")
			require.NoError(t, os.WriteFile(path, []byte(save(c.text)), 0o600))
			got := invoke("", append(strings.Fields(c.command), path)...)
			got.stdout = strings.TrimSpace(got.stdout)
			assert.Equal(t, outcome{stdout: c.want}, got, "%s: %s", form, c.command)
		}
	}
}
