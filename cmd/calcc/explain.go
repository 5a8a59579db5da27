package main

import (
	"bufio"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit"
	"github.com/calcc-dev/calcc/emit/picture"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/planner"
)

type explainCommand struct {
	input    inputFlags
	planning planFlags
	format   string
}

func newExplainCommand() *cobra.Command {
	var c explainCommand
	cmd := &cobra.Command{
		Use:   "explain [EXPR]",
		Short: "Show how an expression was read, its plan by rounds, and what each mode costs",
		Long: `Show how an expression was read, its plan by rounds, and what the plan costs beside
the other modes. Tasks are the bill, and rounds are the wait. The input is the
arguments, a file or stdin.`,
		Example: `  calcc explain '(10 + 5) * (20 - 5) / 5'
  calcc explain 'twenty percent of 150 plus 3'
  calcc explain --format svg '1000 * 1.05^10' > plan.svg`,
		RunE: c.run,
	}
	c.input.register(cmd)
	c.planning.register(cmd)
	cmd.Flags().StringVar(&c.format, "format", "text", "the output's `FORM`: text, mermaid, dot or svg")
	suggest(cmd, "format", "text", "mermaid", "dot", "svg")
	return cmd
}

func (c *explainCommand) run(cmd *cobra.Command, args []string) error {
	var draw func(io.Writer, *planner.Plan) error
	switch c.format {
	case "text":
		return c.explain(cmd, args)
	case "mermaid":
		draw = picture.Mermaid
	case "dot":
		draw = picture.DOT
	case "svg":
		draw = picture.SVG
	default:
		return usageErrorf("--format takes text, mermaid, dot or svg, not %q", c.format)
	}
	plan, err := c.planning.plan(cmd, &c.input, args)
	if err != nil {
		return err
	}
	return draw(cmd.OutOrStdout(), plan)
}

func (c *explainCommand) explain(cmd *cobra.Command, args []string) error {
	opts, err := c.planning.options()
	if err != nil {
		return err
	}
	program, err := c.input.program(cmd, args)
	if err != nil {
		return err
	}
	plan, err := c.input.compile(cmd, program, opts)
	if err != nil {
		return err
	}
	value, err := eval.Value(program)
	if err != nil {
		return c.input.locate(err)
	}

	out := bufio.NewWriter(cmd.OutOrStdout())
	fmt.Fprintf(out, "reading  %s\nvalue    %s\ntarget   %s\n\n", ast.Format(program), value, ast.Printable(plan.Target.Name))
	if err := emit.WriteRounds(out, plan); err != nil {
		return err
	}
	writeCosts(out, program, opts, plan.Cost())
	return out.Flush()
}

// writeCosts sets the cost of the plan that was asked for beside the other modes'.
func writeCosts(out *bufio.Writer, program *ast.Program, opts planner.Options, cost planner.Cost) {
	const row = "%-15s  %7v  %7v%s\n"
	fmt.Fprintf(out, "\n"+row, "mode", "tasks", "rounds", "")
	chosen := opts.Mode
	for _, opts.Mode = range []planner.Mode{planner.AsWritten, planner.Default, planner.MinimizeRounds, planner.MinimizeTasks} {
		if opts.Mode == chosen {
			fmt.Fprintf(out, row, chosen, cost.Tasks, cost.Rounds, "  (shown)")
		} else if other, err := planner.Compile(program, opts); err != nil {
			fmt.Fprintf(out, row, opts.Mode, "-", "-", "  refused at "+err.Error())
		} else {
			fmt.Fprintf(out, row, opts.Mode, other.Cost().Tasks, other.Cost().Rounds, "")
		}
	}
}
