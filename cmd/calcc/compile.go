package main

import (
	"github.com/spf13/cobra"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/planner"
)

type compileCommand struct {
	input    inputFlags
	planning planFlags
	agent    agentFlag
	compact  bool
	batch    bool
}

func newCompileCommand() *cobra.Command {
	var c compileCommand
	cmd := &cobra.Command{
		Use:   "compile [EXPR]",
		Short: "Write the compose JSON that computes an expression",
		Long: `Write the body for POST /tasks/compose that computes an expression in the fewest
rounds, then the fewest tasks. The plan is first run in float64 and compared with
the true value. The input is the arguments, a file or stdin.`,
		Example: `  calcc compile '(10 + 5) * (20 - 5) / 5' > compose.json
  calcc compile --minimize rounds --var x=1.5 '((2x + 3)x + 4)x + 5'
  calcc compile --target calcc 'sqrt(3^2 + 4^2)'
  calcc compile --batch -f expressions.txt`,
		RunE: c.run,
	}
	c.input.register(cmd)
	c.planning.register(cmd)
	c.agent.register(cmd)
	cmd.Flags().BoolVar(&c.compact, "compact", false, "write the JSON on one line")
	cmd.Flags().BoolVar(&c.batch, "batch", false, `compile each line, and write a line for each: the body or {"error":...}`)
	return cmd
}

func (c *compileCommand) run(cmd *cobra.Command, args []string) error {
	agentID, err := c.agent.id()
	if err != nil {
		return err
	}
	if c.batch {
		return c.runBatch(cmd, args, agentID)
	}
	plan, err := c.planning.plan(cmd, &c.input, args)
	if err != nil {
		return err
	}
	style := compose.Indented
	if c.compact {
		style = compose.Compact
	}
	return emit.WriteCompose(cmd.OutOrStdout(), plan, agentID, style)
}

func (c *compileCommand) runBatch(cmd *cobra.Command, args []string, agentID string) error {
	opts, err := c.planning.options()
	if err != nil {
		return err
	}
	if err := emit.Composable(opts.Target); err != nil {
		return err
	}
	return c.input.batch(cmd, args, batchFormat{
		result: func(dst []byte, program *ast.Program, line int) ([]byte, error) {
			plan, err := planner.Compile(program, opts)
			if err != nil {
				return nil, err
			}
			if plan.Rounded {
				cmd.PrintErrf("warning: line %d: %s\n", line, roundedWarning)
			}
			return emit.AppendCompose(dst, plan, agentID, compose.Compact)
		},
		failure: appendErrorJSON,
	})
}
