package main

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"unicode"

	"github.com/calcc-dev/calcc/eval"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/command/textfile"
	"github.com/calcc-dev/calcc/internal/running/agents"
)

// stdinName stands for standard input in place of an input file.
const stdinName = "-"

// inputFlags finds a command's program: in its arguments, a file or stdin.
type inputFlags struct {
	vars   varFlags
	agents agentsFlags
	body   string // the file given to --plan
	table  string // the file given to --rows
	// listTools, if set, lets the program's calls be checked against the agents' tools.
	listTools func(*agents.Set) map[string]ast.Agent

	set        *agents.Set // after reading, the agents; a command that calls them closes it
	maxCalls   int
	makesCalls bool   // itself, and not through a plan
	file       string // after reading, the file that the program came from, if any
	// sending is held, for reading, by each plan that is running.
	sending sync.RWMutex
}

func (in *inputFlags) register(cmd *cobra.Command) {
	acceptExpression(cmd)
	cmd.Flags().StringVarP(&in.file, "file", "f", "", "read the input from `FILE`")
	in.vars.register(cmd)
	registerMaxCalls(cmd, &in.maxCalls)
	if in.makesCalls {
		in.agents.registerCalling(cmd)
	} else {
		in.agents.register(cmd)
	}
}

// withProgram reads and parses the input, and hands it to use, whose errors it places in the input.
func (in *inputFlags) withProgram(cmd *cobra.Command, args []string, use func(*ast.Program) error) error {
	source, opts, err := in.source(cmd, args)
	if err != nil {
		return err
	}
	return in.calling(cmd, func() error {
		program, err := grammar.ParseContext(cmd.Context(), source, opts)
		if err == nil {
			err = use(program)
		}
		if _, inProgram := errors.AsType[*ast.Error](err); !inProgram {
			return err
		}
		return in.locate(hintAtSlip(cmd, args, in.vars.blame(err)))
	})
}

// calling does work that may contact agents, and spares other work the cost of catching signals.
func (in *inputFlags) calling(cmd *cobra.Command, work func() error) error {
	if len(in.set.Names()) == 0 && in.listTools == nil {
		return work()
	}
	return untilInterruptedAfter(cmd, &in.sending, work)
}

// source reads the input and its variables.
func (in *inputFlags) source(cmd *cobra.Command, args []string) (string, grammar.Options, error) {
	opts, err := in.resolve(cmd, args)
	source := strings.Join(args, " ")
	if err == nil && in.file != "" {
		var text []byte
		text, err = readText(cmd, in.file, grammar.MaxSource+1) // one byte too many is enough for the grammar to refuse it
		source = string(text)
	}
	if err == nil {
		err = in.vars.addTable(cmd, &opts, source)
	}
	return source, opts, err
}

// locate adds the name of the program's file to an error about the program.
func (in *inputFlags) locate(err error) error { return inFile(in.file, err) }

// resolve loads the variables and the agents, and sets file unless the arguments are the input.
func (in *inputFlags) resolve(cmd *cobra.Command, args []string) (grammar.Options, error) {
	if in.file != "" && len(args) > 0 {
		return grammar.Options{}, usageErrorf("give an expression or --file, not both")
	}
	if err := checkMaxCalls(in.maxCalls); err != nil {
		return grammar.Options{}, err
	}
	opts, err := in.vars.withoutTable()
	if err != nil {
		return opts, err
	}
	if in.set, err = in.agents.open(); err != nil {
		return opts, err
	}
	opts.Agents = in.set.Declared()
	switch {
	case in.file != "":
	case cmd.Flags().Changed("file"):
		err = usageErrorf("--file needs the name of a file")
	case len(args) == 0:
		in.file = stdinName
	case len(args) == 1 && (args[0] == stdinName || namesFile(args[0], opts)):
		in.file = args[0]
	}
	if in.listTools != nil {
		opts.Agents = in.listTools(in.set)
	}
	if in.makesCalls && len(opts.Agents) > 0 { // only now, since namesFile must make none
		opts = in.set.Attach(opts)
	}
	return opts, err
}

// namesFile lets an expression win, so that a file called 1+2 cannot change what 1+2 means.
func namesFile(arg string, opts grammar.Options) bool {
	if info, err := os.Stat(arg); (err != nil || info.IsDir()) && !looksLikeFile(arg) {
		return false
	}
	return !isProgram(arg, opts)
}

// isProgram reports whether a source can be read, and has all its names bound.
func isProgram(source string, opts grammar.Options) bool {
	program, err := grammar.Parse(source, opts)
	if err == nil {
		_, err = eval.Start(context.Background(), program, eval.Options{})
	}
	return err == nil
}

// looksLikeFile is true of sums.txt, whose fault is not an unbound name if there is no such file.
func looksLikeFile(arg string) bool {
	extension := filepath.Ext(arg)
	return len(extension) > 2 && strings.TrimRightFunc(extension, unicode.IsLetter) == "." && !strings.ContainsAny(arg, " +*^(=")
}

// withText passes the text of a file, or of stdin, to use.
func withText(cmd *cobra.Command, path string, use func(io.Reader) error) error {
	return withBytes(cmd, path, func(r io.Reader) error { return use(textfile.NewReader(r)) })
}

func withBytes(cmd *cobra.Command, path string, use func(io.Reader) error) error {
	if path == stdinName {
		if stdin, ok := cmd.InOrStdin().(*os.File); ok && term.IsTerminal(int(stdin.Fd())) {
			cmd.PrintErrln("calcc: reading from the terminal; end with Ctrl-D")
		}
		return use(cmd.InOrStdin())
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return use(file)
}

// readText returns at most limit bytes of the text of a file, or of stdin.
func readText(cmd *cobra.Command, path string, limit int64) (text []byte, err error) {
	err = withText(cmd, path, func(r io.Reader) error {
		text, err = io.ReadAll(io.LimitReader(r, limit))
		return err
	})
	return text, err
}

func registerMaxCalls(cmd *cobra.Command, most *int) {
	cmd.Flags().IntVar(most, "max-calls", eval.DefaultMaxCalls, "refuse a program that makes more than `N` calls to other agents")
}

func checkMaxCalls(most int) error {
	if most < 1 {
		return usageErrorf("--max-calls must be at least 1")
	}
	return nil
}
