package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
	"github.com/calcc-dev/calcc/planner"
)

// runBody is eval --plan: it runs a compose body in float64, as the agent would.
func (c *evalCommand) runBody(cmd *cobra.Command, args []string, opts planner.Options) error {
	text, err := c.input.readBody(cmd, args)
	if err != nil {
		return err
	}
	tasks, err := compose.Decode(text)
	if err != nil {
		return c.input.locate(err)
	}
	steps, err := emit.Run(tasks, opts.Target)
	if err != nil {
		return c.input.locate(err)
	}
	answer := steps[len(steps)-1]
	if err := checkBody(cmd, tasks, answer, opts); err != nil {
		return c.input.locate(err)
	}
	if unused := emit.Unused(steps); len(unused) > 0 {
		cmd.PrintErrf("warning: the answer is task %d's, and nothing uses the result of task %d\n", answer.Task, unused[0])
	}
	if !c.steps {
		steps = nil
	}
	return writeResult(cmd, steps, string(compose.AppendNumber(nil, answer.Value)))
}

// checkBody holds a body that has run to its true value, as any plan is held.
func checkBody(cmd *cobra.Command, tasks []compose.Task, answer emit.Step, opts planner.Options) error {
	for i := range tasks { // they all ran on one calculator, and none failed
		tasks[i].AgentID, tasks[i].ExecuteOnParentFailure = compose.DefaultAgentID, false
	}
	program, _, err := emit.Decompile(compose.Append(nil, tasks, compose.Compact), emit.DecompileOptions{Target: opts.Target})
	if err != nil {
		return err
	}
	program.SetAnswer(ast.Scalar(program.Root())) // the last to run
	truth, err := evaluator.Answer(cmd.Context(), program)
	if err == nil {
		opts.Mode = planner.AsWritten
		_, err = planner.Arrange(cmd.Context(), program, opts)
	}
	if refusal, ok := errors.AsType[*ast.Error](err); ok { // its place is in our copy of the body
		return &compose.Error{Task: answer.Task, Message: "its float64 answer cannot be trusted: " + refusal.Message}
	}
	if err == nil && truth.Number.Float64() != answer.Value {
		cmd.PrintErrf("note: float64 has rounded the answer; the true value is %s\n", truth.Number)
	}
	return err
}
