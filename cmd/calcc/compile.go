package main

import (
	"encoding/json"
	"sync"

	"github.com/spf13/cobra"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/emit"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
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
the true value; where it calls other agents it cannot be, and is rearranged only
with caution. The input is the arguments, a file or stdin.`,
		Example: `  calcc compile '(10 + 5) * (20 - 5) / 5' > compose.json
  calcc compile --minimize rounds --var x=1.5 '((2x + 3)x + 4)x + 5'
  calcc compile --target calcc 'sqrt(3^2 + 4^2)'
  calcc compile --agent market=$ID 'market.price(symbol="AAPL")*10 + 25'
  calcc compile --plan by-hand.json
  calcc compile --batch -f expressions.txt`,
		RunE: c.run,
	}
	c.input.register(cmd)
	c.planning.register(cmd)
	c.agent.register(cmd)
	cmd.Flags().BoolVar(&c.compact, "compact", false, "write the JSON on one line")
	cmd.Flags().BoolVar(&c.batch, "batch", false, `compile each line, and write a line for each: the body or {"error":...}`)
	c.input.registerRows(cmd)
	c.input.registerBody(cmd, replanUsage)
	return cmd
}

func (c *compileCommand) run(cmd *cobra.Command, args []string) error {
	opts, err := c.planning.options()
	if err != nil {
		return err
	}
	opts.MaxCalls = c.input.maxCalls
	if c.batch || cmd.Flags().Changed("rows") {
		return c.runLines(cmd, args, opts)
	}
	style := compose.Indented
	if c.compact {
		style = compose.Compact
	}
	return c.input.withSubject(cmd, args, opts.Target, &c.agent, func(s subject) error {
		plan, err := compile(cmd, s, opts)
		if err != nil {
			return err
		}
		if err := emit.WriteCompose(cmd.OutOrStdout(), plan, s.agentID, style); err != nil {
			return err
		}
		reportAnswers(cmd, plan, 0)
		return nil
	})
}

func (c *compileCommand) runLines(cmd *cobra.Command, args []string, opts planner.Options) error {
	agentID, err := c.agent.id()
	if err != nil {
		return err
	}
	if err := emit.Composable(opts.Target); err != nil {
		return err
	}
	format := batchFormat{
		result: func(dst []byte, program *ast.Program, line int) ([]byte, error) {
			plan, err := planner.CompileContext(cmd.Context(), program, opts)
			if err != nil {
				return nil, err
			}
			return appendBodyLine(cmd, dst, plan, agentID, line)
		},
		failure: appendErrorJSON,
	}
	if c.batch {
		return c.input.batch(cmd, args, format)
	}
	var templates sync.Map // of *planner.Prepared, by shape
	prepared := func(dst []byte, shape *evaluator.Prepared, values []number.Value, line int) ([]byte, bool) {
		template, ok := templates.Load(shape)
		if !ok {
			var err error
			if template, err = planner.PrepareGraph(cmd.Context(), shape.Program(), opts, shape.Names()...); err != nil {
				return nil, false
			}
			templates.Store(shape, template)
		}
		plan, err := template.(*planner.Prepared).Plan(cmd.Context(), values...)
		if err == nil {
			dst, err = appendBodyLine(cmd, dst, plan, agentID, line)
		}
		return dst, err == nil
	}
	return c.input.rows(cmd, args, rowFormat{batchFormat: format, prepared: prepared, variesByShape: true})
}

// appendBodyLine appends the body for one line of a batch or a table.
func appendBodyLine(cmd *cobra.Command, dst []byte, plan *planner.Plan, agentID string, line int) ([]byte, error) {
	dst, err := emit.AppendCompose(dst, plan, agentID, compose.Compact)
	if err == nil {
		warnIfRounded(cmd, plan, line)
		reportAnswers(cmd, plan, line)
	}
	return dst, err
}

// reportAnswers says on stderr which task holds which answer, if there are several.
func reportAnswers(cmd *cobra.Command, plan *planner.Plan, line int) {
	switch {
	case plan.Answer.Kind == ast.KindNumber, len(plan.Answer.Items) == 0:
	case wantsJSON(cmd):
		text, _ := json.Marshal(struct { // only strings and integers
			Line    int           `json:"line,omitempty"`
			Answers []emit.Answer `json:"answers"`
		}{line, emit.Answers(plan)})
		cmd.PrintErrf("%s\n", text)
	default:
		cmd.PrintErrf("%sanswers: %s\n", onLine(line), emit.FormatAnswers(plan))
	}
}
