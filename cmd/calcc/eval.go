package main

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/spf13/cobra"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/emit"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/internal/command/hint"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
)

type evalCommand struct {
	input    inputFlags
	planning planFlags
	exact    bool
	steps    bool
	batch    bool
	csv      bool
	dryRun   bool
	advice   sync.Once // on marking tools as reads
}

func newEvalCommand() *cobra.Command {
	c := &evalCommand{input: inputFlags{makesCalls: true}}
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
	flags.BoolVar(&c.dryRun, "dry-run", false, "make the reads, list the first writes that would follow, and stop")
	c.input.registerRows(cmd)
	flags.BoolVar(&c.csv, "csv", false, "with --rows, write the table again with the answers in added columns")
	c.input.registerBody(cmd, "check and run the compose body in `FILE` (- for stdin)")
	cmd.MarkFlagsMutuallyExclusive("batch", "steps")
	cmd.MarkFlagsMutuallyExclusive("csv", "dry-run")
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
	return c.input.withProgram(cmd, args, func(program *ast.Program) error {
		result, err := c.evaluate(cmd, program)
		if err != nil {
			return err
		}
		value, err := c.appendResult(cmd, nil, result, 0)
		if err != nil {
			return err
		}
		var steps []emit.Step
		if c.steps && result.Withheld == nil {
			plan, err := compile(cmd, subject{body: result.Graph}, opts)
			if err != nil && len(c.input.set.Names()) > 0 && !wantsJSON(cmd) { // asking again would repeat them
				cmd.PrintErrf("note: the calls have been made, and the value is %s\n", value)
			}
			if err != nil {
				return ast.AfterWrites(err, result.Writes)
			}
			steps = emit.Steps(plan)
		}
		return writeResult(cmd, steps, string(value))
	})
}

func (c *evalCommand) evaluate(cmd *cobra.Command, program *ast.Program) (*eval.Result, error) {
	result, err := eval.Run(cmd.Context(), program, eval.Options{MaxCalls: c.input.maxCalls, DryRun: c.dryRun})
	if err == nil && result.Undeclared != nil {
		c.advice.Do(func() { cmd.PrintErrln("note:", hint.Undeclared(result.Undeclared)) })
	}
	return result, err
}

// appendResult appends the answer, or the writes at which a dry run stopped.
func (c *evalCommand) appendResult(cmd *cobra.Command, dst []byte, result *eval.Result, line int) ([]byte, error) {
	if result.Withheld != nil {
		return appendWithheld(dst, result.Withheld, line), nil
	}
	printNotes(cmd, result, line)
	dst, err := c.appendAnswer(cmd, dst, result.Graph, result.Answer)
	return dst, ast.AfterWrites(err, result.Writes)
}

func printNotes(cmd *cobra.Command, result *eval.Result, line int) {
	for _, note := range result.Notes {
		cmd.PrintErrf("note: %s%s\n", onLine(line), note)
	}
}

// appendWithheld gives each write a line, unless all are to share one line of a batch or a table.
func appendWithheld(dst []byte, writes []ast.Write, line int) []byte {
	for i, write := range writes {
		if i > 0 && line == 0 {
			dst = append(dst, '\n')
		} else if i > 0 {
			dst = append(dst, "; "...)
		}
		dst = append(dst, "would call "+ast.Printable(write.Call)...)
	}
	return dst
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
		result: func(dst []byte, program *ast.Program, line int) ([]byte, error) {
			result, err := c.evaluate(cmd, program)
			if err != nil {
				return nil, err
			}
			return c.appendResult(cmd, dst, result, line)
		},
		failure: lineFailure(cmd),
	}
}

func (c *evalCommand) appendAnswer(cmd *cobra.Command, dst []byte, program *graph.Graph, answer ast.Data) ([]byte, error) {
	if c.exact {
		text, err := fractions(cmd.Context(), program, answer)
		return append(dst, text...), err
	}
	return answer.Append(dst, func(dst []byte, v number.Value) []byte { return v.Append(dst) }), nil
}

func writeResult(cmd *cobra.Command, steps []emit.Step, value string) error {
	if err := emit.WriteSteps(cmd.OutOrStdout(), steps); err != nil {
		return err
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), value)
	return err
}
