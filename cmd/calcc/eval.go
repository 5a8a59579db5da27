package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/spf13/cobra"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/emit"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
)

type evalCommand struct {
	input    inputFlags
	planning planFlags
	exact    bool
	steps    bool
	batch    bool
	csv      bool
}

func newEvalCommand() *cobra.Command {
	c := evalCommand{input: inputFlags{makesCalls: true}}
	cmd := &cobra.Command{
		Use:   "eval [EXPR]",
		Short: "Print the true value of an expression, or run a compose body",
		Long: `Print the true value of an expression: decimals are exact, and whole numbers print
in full. Calls to other agents are made as many at once as their order allows. The
input is the arguments, a file or stdin. The flags that choose a plan change what
--steps lists, and never the value.

With --plan, check any compose body against the target and run it here as the
agent would, in float64. An answer too far from the true value is refused.`,
		Example: `  calcc eval '0.1 + 0.2'
  calcc eval --exact '1/3 + 1/4'
  calcc eval --steps '(10 + 5) * (20 - 5) / 5'
  calcc eval 'xs = [12, 15, 11, 19]; mean(xs), stdev(xs)'
  calcc eval --agents mcp.json 'weather.now(city="Oslo").high * 9/5 + 32'
  calcc eval --plan compose.json
  calcc eval --rows orders.csv 'unit_price * qty * (1 + tax_rate)'
  calcc eval --batch < expressions.txt`,
		RunE: c.run,
	}
	c.input.register(cmd)
	c.planning.register(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&c.exact, "exact", false, "print a fraction in lowest terms")
	flags.BoolVar(&c.steps, "steps", false, "first list the plan's tasks with their values")
	flags.BoolVar(&c.batch, "batch", false, "evaluate each line, and write a line for each: the value or error: ...")
	c.input.registerRows(cmd)
	flags.BoolVar(&c.csv, "csv", false, "with --rows, write the table again with the answers in added columns")
	c.input.registerBody(cmd, "check and run the compose body in `FILE` (- for stdin)")
	cmd.MarkFlagsMutuallyExclusive("batch", "steps")
	cmd.MarkFlagsMutuallyExclusive("csv", "exact") // a spreadsheet takes 1/3 for a date
	for _, other := range []string{"exact", "minimize", "as-written", "precompute"} {
		cmd.MarkFlagsMutuallyExclusive("plan", other)
	}
	return cmd
}

func (c *evalCommand) run(cmd *cobra.Command, args []string) error {
	defer func() { c.input.set.Close() }()
	opts, err := c.planning.options()
	switch {
	case err != nil:
		return err
	case c.csv && !cmd.Flags().Changed("rows"):
		return usageErrorf("--csv adds columns to a table; name it with --rows")
	case cmd.Flags().Changed("plan"):
		return c.runBody(cmd, args, opts)
	case c.batch:
		return c.input.batch(cmd, args, c.lineFormat(cmd))
	case cmd.Flags().Changed("rows"):
		return c.runRows(cmd, args)
	}
	program, err := c.input.program(cmd, args)
	if err != nil {
		return err
	}
	value, err := c.lineFormat(cmd).result(nil, program, 0)
	if err != nil {
		return c.input.locate(err)
	}
	if !c.steps {
		return writeResult(cmd, nil, string(value))
	}
	plan, err := c.input.compile(cmd, program, opts)
	if err != nil {
		if len(c.input.set.Names()) > 0 && !wantsJSON(cmd) { // asking again would repeat them
			cmd.PrintErrf("note: the calls have been made, and the value is %s\n", value)
		}
		return err
	}
	return writeResult(cmd, emit.Steps(plan), string(value))
}

// noteDoubt gives on stderr the bound of a whole number, such as 0, that is not proved.
func noteDoubt(cmd *cobra.Command, answer ast.Data, line int) {
	if note := eval.Note(answer); note != "" {
		cmd.PrintErrf("note: %s%s\n", onLine(line), note)
	}
}

// fractions prints each answer in lowest terms.
func fractions(ctx context.Context, program *graph.Graph, answer ast.Data) (text string, err error) {
	if err := evaluator.CheckInFull(ctx, program, answer); err != nil {
		return "", err
	}
	nodes := slices.Collect(program.Answer().Numbers())
	text = string(answer.Append(nil, func(dst []byte, value number.Value) []byte {
		fraction, ok := value.Fraction()
		if !ok && err == nil {
			err = &ast.Error{
				Code:    ast.CodeNotFraction,
				Source:  program.Source,
				Span:    program.Nodes[nodes[0]].Span,
				Message: "the value is not known as an exact fraction",
				Hint:    fmt.Sprintf("without --exact it is %.50s", value),
			}
		}
		nodes = nodes[1:]
		return append(dst, fraction...)
	}))
	return text, err
}

func (c *evalCommand) lineFormat(cmd *cobra.Command) batchFormat {
	return batchFormat{
		result: func(dst []byte, program *graph.Graph, line int) ([]byte, error) {
			answer, err := evaluator.Answer(cmd.Context(), program)
			if err != nil {
				return nil, err
			}
			return c.appendAnswer(cmd, dst, program, answer, line)
		},
		failure: lineFailure(cmd),
	}
}

func (c *evalCommand) appendAnswer(cmd *cobra.Command, dst []byte, program *graph.Graph, answer ast.Data, line int) ([]byte, error) {
	if c.exact {
		text, err := fractions(cmd.Context(), program, answer)
		return append(dst, text...), err
	}
	noteDoubt(cmd, answer, line)
	return answer.Append(dst, func(dst []byte, v number.Value) []byte { return v.Append(dst) }), nil
}

func writeResult(cmd *cobra.Command, steps []emit.Step, value string) error {
	if err := emit.WriteSteps(cmd.OutOrStdout(), steps); err != nil {
		return err
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), value)
	return err
}
