package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/planner/target"
)

// maxBody has room for the largest plan, indented.
const maxBody = 384 << 20

type evalCommand struct {
	input    inputFlags
	planning planFlags
	exact    bool
	steps    bool
	batch    bool
	body     string
}

func newEvalCommand() *cobra.Command {
	var c evalCommand
	cmd := &cobra.Command{
		Use:   "eval [EXPR]",
		Short: "Print the true value of an expression, or run a compose body",
		Long: `Print the true value of an expression: decimals are exact, and whole numbers print
in full. The input is the arguments, a file or stdin. The flags that choose a plan
change what --steps lists, and never the value.

With --plan, check any compose body against the target and run it here as the
agent would, in float64.`,
		Example: `  calcc eval '0.1 + 0.2'
  calcc eval --exact '1/3 + 1/4'
  calcc eval --steps '(10 + 5) * (20 - 5) / 5'
  calcc eval --plan compose.json
  calcc eval --batch < expressions.txt`,
		RunE: c.run,
	}
	c.input.register(cmd)
	c.planning.register(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&c.exact, "exact", false, "print a fraction in lowest terms")
	flags.BoolVar(&c.steps, "steps", false, "first list the plan's tasks with their values")
	flags.BoolVar(&c.batch, "batch", false, "evaluate each line, and write a line for each: the value or error: ...")
	flags.StringVar(&c.body, "plan", "", "check and run the compose body in `FILE` (- for stdin)")
	cmd.MarkFlagsMutuallyExclusive("batch", "steps")
	for _, other := range []string{"batch", "exact", "file", "var", "vars", "minimize", "as-written", "precompute", "tolerance"} {
		cmd.MarkFlagsMutuallyExclusive("plan", other)
	}
	return cmd
}

func (c *evalCommand) run(cmd *cobra.Command, args []string) error {
	opts, err := c.planning.options()
	switch {
	case err != nil:
		return err
	case cmd.Flags().Changed("plan"):
		return c.runBody(cmd, args, opts.Target)
	case c.batch:
		return c.runBatch(cmd, args)
	}
	program, err := c.input.program(cmd, args)
	if err != nil {
		return err
	}
	value, err := c.value(program)
	if err != nil {
		return c.input.locate(err)
	}
	if !c.steps {
		return writeResult(cmd, nil, value)
	}
	plan, err := c.input.compile(cmd, program, opts)
	if err != nil {
		return err
	}
	return writeResult(cmd, emit.Steps(plan), value)
}

func (c *evalCommand) value(program *ast.Program) (string, error) {
	value, err := eval.Value(program)
	if err != nil {
		return "", err
	}
	if !c.exact {
		return value.String(), nil
	}
	if fraction, ok := value.Fraction(); ok {
		return fraction, nil
	}
	return "", &ast.Error{
		Code:    ast.CodeNotFraction,
		Source:  program.Source,
		Span:    program.Nodes[program.Root()].Span,
		Message: "the value is not known as an exact fraction",
		Hint:    fmt.Sprintf("without --exact it is %.50s", value),
	}
}

func (c *evalCommand) runBatch(cmd *cobra.Command, args []string) error {
	format := batchFormat{
		result: func(dst []byte, program *ast.Program, _ int) ([]byte, error) {
			value, err := c.value(program)
			return append(dst, value...), err
		},
		failure: func(dst []byte, err error) []byte { return append(append(dst, "error: "...), err.Error()...) },
	}
	if wantsJSON(cmd) {
		format.failure = appendErrorJSON
	}
	return c.input.batch(cmd, args, format)
}

func (c *evalCommand) runBody(cmd *cobra.Command, args []string, t *target.Target) error {
	if len(args) > 0 || c.body == "" {
		return usageErrorf("--plan takes a file, or - for stdin, in place of an expression")
	}
	text, err := readText(cmd, c.body, maxBody+1)
	if err != nil {
		return err
	}
	if len(text) > maxBody {
		return inFile(c.body, fmt.Errorf("the body is longer than %d MiB", maxBody>>20))
	}
	tasks, err := compose.Decode(text)
	if err != nil {
		return inFile(c.body, err)
	}
	steps, err := emit.Run(tasks, t)
	if err != nil {
		return inFile(c.body, err)
	}
	answer := steps[len(steps)-1]
	if unused := emit.Unused(steps); len(unused) > 0 {
		cmd.PrintErrf("warning: the answer is task %d's, and nothing uses the result of task %d\n", answer.Task, unused[0])
	}
	if !c.steps {
		steps = nil
	}
	return writeResult(cmd, steps, string(compose.AppendNumber(nil, answer.Value)))
}

func writeResult(cmd *cobra.Command, steps []emit.Step, value string) error {
	if err := emit.WriteSteps(cmd.OutOrStdout(), steps); err != nil {
		return err
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), value)
	return err
}
