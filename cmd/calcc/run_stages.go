package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/semaphore"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit"
	"github.com/calcc-dev/calcc/internal/command/hint"
	"github.com/calcc-dev/calcc/internal/running/check"
	"github.com/calcc-dev/calcc/internal/running/client"
	"github.com/calcc-dev/calcc/planner"
)

// running is the run of one program, row or body.
type running struct {
	*runCommand
	cmd      *cobra.Command
	options  client.Options
	line     int                 // of the row, or 0
	requests *semaphore.Weighted // that the rows share

	spent  time.Duration // of --timeout
	stages []stageSteps  // for --steps
}

type stageSteps struct {
	steps []emit.Step
	cut   *ast.Error
}

func (c *runCommand) newRunning(cmd *cobra.Command, agentID string) *running {
	options := client.Options{AgentID: agentID, Concurrency: c.concurrency, Limits: check.Limits{Within: c.planning.within}}
	if cmd.Flags().Changed("tolerance") { // its default is for float64's own error, and would let an agent's pass
		options.Limits.Tolerance = c.planning.tolerance
	}
	return &running{runCommand: c, cmd: cmd, options: options}
}

// body runs a compose body's plan, and returns its answer.
func (r *running) body(s subject, opts planner.Options) ([]byte, error) {
	plan, err := s.plan(r.cmd.Context(), opts)
	if err != nil {
		return nil, err
	}
	var result check.Result
	err = r.send(plan, func(ctx context.Context, ended client.Ended) (err error) {
		result, err = ended.Check(ctx, plan)
		return err
	})
	if err != nil {
		return nil, err
	}
	warnIfRounded(r.cmd, &planner.Plan{Rounded: plan.Rounded || result.Rounded}, r.line)
	return []byte(result.String()), nil
}

// program runs a program, stage by stage, and appends its answer.
func (r *running) program(dst []byte, program *ast.Program, opts planner.Options) ([]byte, error) {
	stages, err := client.Begin(r.cmd.Context(), program, opts, r.dryRun)
	if err != nil {
		return nil, err
	}
	for rounded := false; ; {
		plan, err := stages.Next(r.cmd.Context())
		switch {
		case err != nil && r.cmd.Context().Err() != nil:
			return nil, interruption(err)
		case err != nil:
			return nil, err
		case plan == nil:
			return r.appendResult(dst, stages.Result(), rounded), nil
		}
		if err := r.send(plan, stages.Take); err != nil {
			return nil, stages.WithWrites(err)
		}
		rounded = plan.Rounded
	}
}

func (r *running) appendResult(dst []byte, result client.Result, rounded bool) []byte {
	if result.True == nil {
		warnIfRounded(r.cmd, &planner.Plan{Rounded: rounded || result.Checked.Rounded}, r.line)
		return append(dst, result.String()...)
	}
	if undeclared := result.True.Undeclared; undeclared != nil {
		r.advice.Do(func() { r.cmd.PrintErrln("note:", hint.Undeclared(undeclared)) })
	}
	if result.True.Withheld != nil {
		return appendWithheld(dst, result.True.Withheld, r.line)
	}
	for _, note := range result.True.Notes {
		r.cmd.PrintErrf("note: %s%s\n", onLine(r.line), note)
	}
	if result.Unconfirmed != nil {
		r.cmd.PrintErrf("note: %sthe answer was worked out here from the tools' answers, and the agent has not confirmed it: %s\n",
			onLine(r.line), ast.Printable(result.Unconfirmed.Error()))
	}
	return append(dst, result.String()...)
}

// send runs one plan within what is left of the timeout, and has it judged. Connections stay open for the next.
func (r *running) send(plan *planner.Plan, judge func(context.Context, client.Ended) error) error {
	direct := r.direct
	direct.Agents = r.input.set
	var route client.Route = &direct
	if r.router != nil {
		if err := emit.Sendable(plan); err != nil {
			return usageErrorf("%w", err)
		}
		route = r.router
	}
	options, cost, erase := r.options, plan.Cost(), func() {}
	if r.requests == nil {
		options.Progress, erase = showProgress(r.cmd, cost)
	} else {
		options.Concurrency = min(r.concurrency, cost.Tasks-cost.Rounds+1) // the widest that it can be
		if err := r.requests.Acquire(r.cmd.Context(), int64(options.Concurrency)); err != nil {
			return err
		}
		defer r.requests.Release(int64(options.Concurrency))
	}
	defer erase()
	if r.steps {
		options.Steps = func(steps []emit.Step) { r.stages = append(r.stages, stageSteps{steps, plan.Cut}) }
	}
	r.input.sending.RLock()
	defer r.input.sending.RUnlock()
	defer func(start time.Time) { r.spent += time.Since(start) }(time.Now())
	return r.timeout.after(r.cmd, r.spent, func(ctx context.Context) error { return r.withStatus(judge(ctx, route.Send(ctx, plan, options))) })
}

// withStatus marks the errors of a run that are the program's own, and so no remote failure.
func (r *running) withStatus(err error) error {
	positioned, ok := errors.AsType[*ast.Error](err)
	if !ok || positioned.Code == ast.CodeStopped {
		return err
	}
	if _, isTasks := check.Blamed(err); !isTasks || positioned.Code == ast.CodeBadCall {
		return statusError{exitStatus(err), r.input.locate(err)}
	}
	return r.input.locate(err)
}

func (r *running) writeSteps(w io.Writer) {
	for i, stage := range r.stages {
		_ = emit.WriteSteps(w, stage.steps) // the answer's line reports a writer's fault
		if i < len(r.stages)-1 {
			fmt.Fprintf(w, "stage %d ends%s\n", i+1, whyCut(stage.cut))
		}
	}
}

// whyCut words the reason why a stage ends before its program does.
func whyCut(cut *ast.Error) string {
	if cut == nil {
		return ", and the rest is planned from its answers"
	}
	return " at " + cut.Error()
}

// showProgress keeps a count of finished tasks on a terminal, and does nothing elsewhere.
func showProgress(cmd *cobra.Command, cost planner.Cost) (update func(done int), erase func()) {
	status := newStatusLine(cmd)
	if status == nil {
		return nil, func() {}
	}
	update = func(done int) { status.show("tasks %d/%d, rounds %d", done, cost.Tasks, cost.Rounds) }
	update(0)
	return update, status.erase
}
