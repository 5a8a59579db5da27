package bench

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

var lines = flag.String("lines", "", "a file of expressions, one a line, in place of generated ones")

// build compiles the command in dir, as the README installs it.
func build(b *testing.B, dir string) string {
	b.Helper()
	binary := filepath.Join(b.TempDir(), "command")
	compiler := exec.Command("go", "build", "-o", binary, ".")
	compiler.Dir, compiler.Env = dir, append(os.Environ(), "CGO_ENABLED=0")
	output, err := compiler.CombinedOutput()
	require.NoError(b, err, "%s", output)
	return binary
}

// command returns a job that runs a program on the input file, and discards its output.
func command(b *testing.B, input, binary string, args ...string) func() {
	b.Helper()
	return counted(b, new(time.Duration), input, os.DevNull, binary, args...)
}

// counted is command with a file for the output, and adds each run's processor time to spent.
func counted(b *testing.B, spent *time.Duration, input, output, binary string, args ...string) func() {
	b.Helper()
	return func() {
		stdin, err := os.Open(input)
		require.NoError(b, err)
		defer stdin.Close()
		stdout, err := os.Create(output)
		require.NoError(b, err)
		defer stdout.Close()
		process := exec.Command(binary, args...)
		var stderr strings.Builder
		process.Stdin, process.Stdout, process.Stderr = stdin, stdout, &stderr
		// A few random rows may be refused, which is said on stdout alone.
		if err := process.Run(); process.ProcessState.ExitCode() != 1 || stderr.Len() > 0 {
			require.NoError(b, err, "%.200s", stderr.String())
		}
		*spent += process.ProcessState.UserTime() + process.ProcessState.SystemTime()
	}
}

// BenchmarkStartUp reports the whole command's time over that of an empty Go program.
func BenchmarkStartUp(b *testing.B) {
	ns := race(b,
		command(b, os.DevNull, build(b, "empty")),
		command(b, os.DevNull, build(b, "../../cmd/calcc"), "compile", "(10 + 5) * (20 - 5) / 5"))
	b.ReportMetric(ns[1]/1e6, "ms")
	b.ReportMetric(ns[1]/ns[0], "of-empty")
}

// BenchmarkBatch reports the wall time of `eval --batch` over that of a loop of expr.Compile and expr.Run.
func BenchmarkBatch(b *testing.B) {
	input := *lines
	if input == "" {
		input = filepath.Join(b.TempDir(), "lines")
		text := strings.Repeat(strings.Join(inputs(b, everyday, 4), "\n")+"\n", 40)
		require.NoError(b, os.WriteFile(input, []byte(text), 0o600))
	}
	calcc := build(b, "../../cmd/calcc")
	ns := race(b,
		command(b, input, build(b, "exprloop")),
		command(b, input, calcc, "eval", "--batch"))
	b.ReportMetric(ns[0]/1e6, "expr-ms")
	b.ReportMetric(ns[1]/ns[0], "eval-of-expr")
}
