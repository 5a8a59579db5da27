package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestDocs runs the examples in the README and docs, each page in a directory of its own.
//
// In a block fenced as console, a line that opens with "$ " is a shell command
// (a backslash continues it), and the lines below are its stdout and stderr. A
// line of just "..." stands for any lines. A block whose fence has title="NAME"
// is saved as that file.
func TestDocs(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the examples are written for sh")
	}
	pages, err := filepath.Glob("../../docs/*.md")
	require.NoError(t, err)
	readme, err := filepath.Glob("../../README.md")
	require.NoError(t, err)
	for _, path := range append(pages, readme...) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			page, err := os.ReadFile(path)
			require.NoError(t, err)
			expect(t, path, runPage(t, string(page)))
		})
	}
}

func TestTheReadmesGoCodeIsARunnableExample(t *testing.T) {
	readme, err := os.ReadFile("../../README.md")
	require.NoError(t, err)
	examples, err := os.ReadFile("../../emit/emit_test.go")
	require.NoError(t, err)
	code := regexp.MustCompile("(?s)```go\n(.*?)```").FindSubmatch(readme)
	require.NotNil(t, code)
	assert.Contains(t, strings.ReplaceAll(string(examples), "\n\t", "\n"), string(code[1]))
}

var (
	fencedBlock = regexp.MustCompile("(?ms)^(```[^\n]*\n)(.*?)^```$")
	blockTitle  = regexp.MustCompile(`title="([^"/]+)"`)
	commandLine = regexp.MustCompile(`(?m)^\$ ((?:.*\\\n)*.*)\n`)
)

// runPage returns the page as it would be with every example right.
func runPage(t *testing.T, page string) string {
	dir := t.TempDir()
	return fencedBlock.ReplaceAllStringFunc(page, func(block string) string {
		parts := fencedBlock.FindStringSubmatch(block)
		fence, body := parts[1], parts[2]
		if title := blockTitle.FindStringSubmatch(fence); title != nil {
			require.NoError(t, os.WriteFile(filepath.Join(dir, title[1]), []byte(body), 0o600))
		}
		if fence != "```console\n" {
			return block
		}
		outputs := commandLine.Split(body, -1)
		require.Empty(t, outputs[0], "a console block opens with a command")
		actual := []string{fence}
		for i, command := range commandLine.FindAllStringSubmatch(body, -1) {
			output := runShell(t, dir, command[1])
			if shown := outputs[i+1]; abridges(shown, output) {
				output = shown
			}
			actual = append(actual, command[0], output)
		}
		return strings.Join(actual, "") + "```"
	})
}

func runShell(t *testing.T, dir, command string) string {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	shell := exec.CommandContext(ctx, "sh", "-c", command)
	shell.Dir, shell.WaitDelay = dir, time.Second
	for _, setting := range os.Environ() {
		if !strings.HasPrefix(setting, "CALCC_") {
			shell.Env = append(shell.Env, setting)
		}
	}
	output, err := shell.CombinedOutput()
	require.NoError(t, ctx.Err(), command)
	if err != nil { // an example may show a refusal, but then it has output to compare
		require.NotEmpty(t, output, "%s: %v", command, err)
	}
	return string(output)
}

func abridges(shown, output string) bool {
	pattern := strings.ReplaceAll(regexp.QuoteMeta("\n"+shown), "\n"+`\.\.\.`+"\n", "\n(?:.*\n)*")
	return regexp.MustCompile("^" + pattern + "$").MatchString("\n" + output)
}

// expect compares a file with what it should hold, or with -update rewrites it.
func expect(t *testing.T, path, actual string) {
	t.Helper()
	if *update {
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, []byte(actual), 0o644))
	}
	stored, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, string(stored), actual, "if the change is right: go test ./cmd/calcc -update")
}
