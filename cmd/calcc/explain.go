package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/eval/graph"
	"github.com/calcc-dev/calcc/internal/library/evaluator"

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
	agent    agentFlag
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
  calcc explain --plan by-hand.json
  calcc explain --format svg '1000 * 1.05^10' > plan.svg`,
		RunE: c.run,
	}
	c.input.register(cmd)
	c.planning.register(cmd)
	c.agent.register(cmd)
	c.input.registerBody(cmd, replanUsage)
	cmd.Flags().StringVar(&c.format, "format", "text", "the output's `FORM`: text, mermaid, dot or svg")
	suggest(cmd, "format", "text", "mermaid", "dot", "svg")
	return cmd
}

var drawings = map[string]func(io.Writer, *planner.Plan) error{"mermaid": picture.Mermaid, "dot": picture.DOT, "svg": picture.SVG}

func (c *explainCommand) run(cmd *cobra.Command, args []string) error {
	draw, isDrawing := drawings[c.format]
	if !isDrawing && c.format != "text" {
		return usageErrorf("--format takes text, mermaid, dot or svg, not %q", c.format)
	}
	opts, err := c.planning.options()
	if err != nil {
		return err
	}
	opts.MaxCalls = c.input.maxCalls
	return c.input.withSubject(cmd, args, opts.Target, &c.agent, func(s subject) error {
		if !isDrawing {
			return explain(cmd, s, opts)
		}
		plan, err := compile(cmd, s, opts)
		if plan, err = orFirstStage(cmd, s, opts, plan, err); err != nil {
			return err
		} else if plan.Cut != nil {
			cmd.PrintErrf("note: this is stage 1 of a run, which ends%s\n", whyCut(plan.Cut))
		}
		return draw(cmd.OutOrStdout(), plan)
	})
}

func explain(cmd *cobra.Command, s subject, opts planner.Options) error {
	outcomes := s.planModes(cmd.Context(), opts)
	plan, err := orFirstStage(cmd, s, opts, outcomes[opts.Mode].Plan, outcomes[opts.Mode].Err)
	if err != nil {
		return err
	}
	warnIfRounded(cmd, plan, 0)
	program := plan.Graph
	reading, value := "", "not known until the calls are made"
	if plan.Calls != nil { // the graph may be only a stage, and does not show the order of calls
		reading = eval.Reading(cmd.Context(), s.program)
	} else if !slices.ContainsFunc(plan.Tasks, func(t planner.Task) bool { return t.IsExact() }) { // or the body's tasks say it better
		reading = graph.Format(program)
		if answer, err := evaluator.Answer(cmd.Context(), program); err == nil {
			value = ast.FormatData(answer)
			noteDoubt(cmd, answer, 0)
		} else if refusal, ok := errors.AsType[*ast.Error](err); !ok || refusal.Code != ast.CodeUnknownValue {
			return err
		}
	}

	out := bufio.NewWriter(cmd.OutOrStdout())
	label := "reading"
	for line := range strings.Lines(reading) {
		fmt.Fprintf(out, "%-7s  %s\n", label, ast.Printable(strings.TrimSuffix(line, "\n")))
		label = ""
	}
	if fmt.Fprintf(out, "value    %s\n", value); len(plan.Answer.Items) > 0 {
		fmt.Fprintf(out, "answers  %s\n", emit.FormatAnswers(plan))
	}
	fmt.Fprintf(out, "target   %s\n\n", ast.Printable(plan.Target.Name))
	if err := emit.WriteRounds(out, plan); err != nil {
		return err
	}
	if outcomes[opts.Mode].Err != nil {
		fmt.Fprintf(out, "\nstage 1 ends%s\ncalcc run plans the rest from its answers; no single body can do it.\n", whyCut(plan.Cut))
		return out.Flush()
	}
	writeCosts(out, outcomes, opts.Mode)
	if f := plan.Forgone; f != nil {
		fmt.Fprintf(out, "\nAccuracy rules out a plan of %d tasks in %d rounds; --within %v accepts it.\n", f.Tasks, f.Rounds, f.Within)
	}
	return out.Flush()
}

// orFirstStage returns a plan, or if that was refused and run would go in stages, the first of those.
func orFirstStage(cmd *cobra.Command, s subject, opts planner.Options, plan *planner.Plan, err error) (*planner.Plan, error) {
	refusal, ok := errors.AsType[*ast.Error](err)
	if !ok || s.program == nil || !slices.Contains(refusal.Remedies, ast.Remedy{Kind: ast.RemedyRunInStages}) {
		return plan, err
	}
	m, err := eval.Start(cmd.Context(), s.program, eval.Options{MaxCalls: opts.MaxCalls})
	if err != nil {
		return nil, err
	}
	if plan, err = planner.NextStage(cmd.Context(), m, opts); err == nil {
		plan.Cut = cmp.Or(plan.Cut, refusal)
	}
	return plan, err
}

// writeCosts sets the cost of the plan that was asked for beside the other modes'.
func writeCosts(out *bufio.Writer, outcomes []planner.Outcome, shown planner.Mode) {
	const row = "%-15s  %7v  %7v%s\n"
	fmt.Fprintf(out, "\n"+row, "mode", "tasks", "rounds", "")
	for _, mode := range []planner.Mode{planner.AsWritten, planner.Default, planner.MinimizeRounds, planner.MinimizeTasks} {
		if err := outcomes[mode].Err; err != nil {
			fmt.Fprintf(out, row, mode, "-", "-", "  refused at "+err.Error())
			continue
		}
		cost, mark := outcomes[mode].Plan.Cost(), ""
		if mode == shown {
			mark = "  (shown)"
		}
		fmt.Fprintf(out, row, mode, cost.Tasks, cost.Rounds, mark)
	}
}
