package main

import (
	"errors"
	"io"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/command/batch"
)

// batchFormat is what a command writes for one line of a batch.
type batchFormat struct {
	result  func(dst []byte, program *ast.Program, line int) ([]byte, error)
	failure func(dst []byte, err error) []byte
}

// lineFailure returns the failure of a command whose lines are values.
func lineFailure(cmd *cobra.Command) func(dst []byte, err error) []byte {
	if wantsJSON(cmd) {
		return appendErrorJSON
	}
	return func(dst []byte, err error) []byte {
		return append(append(dst, "error: "...), ast.Printable(err.Error())...)
	}
}

// batch answers each line of the input as a program of its own.
func (in *inputFlags) batch(cmd *cobra.Command, args []string, format batchFormat) error {
	opts, err := in.resolve(cmd, args)
	if err != nil {
		return err
	}
	if err := in.vars.addTable(cmd, &opts, ""); err != nil {
		return err
	}
	answer := func(dst []byte, source string, line int) ([]byte, bool) {
		program, err := grammar.ParseContext(cmd.Context(), source, opts)
		if err == nil {
			var out []byte
			if out, err = format.result(dst, program, line); err == nil {
				return out, true
			}
		}
		if positioned, ok := errors.AsType[*ast.Error](err); ok {
			positioned.Shift(line - 1)
		}
		return format.failure(dst, err), false
	}
	workers := runtime.GOMAXPROCS(0)
	if opts.Caller != nil { // a line may have effects, which keep their order
		workers = 1
	}
	run := func(r io.Reader) error {
		badLines, err := batch.Run(cmd.OutOrStdout(), r, workers, grammar.MaxSource, answer)
		if err == nil && badLines > 0 {
			return errReported
		}
		return err
	}
	return in.calling(cmd, func() error {
		if in.file == "" {
			return run(strings.NewReader(strings.Join(args, " ")))
		}
		return withText(cmd, in.file, run)
	})
}
