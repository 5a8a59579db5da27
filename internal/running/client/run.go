// Package client runs a program or a plan, through a router or straight against its
// agents, and returns the answer only if it passes its checks.
//
// [Stages] plans a program a composition at a time, and a [Route] runs each. A [Router]
// and a [Direct] keep their connections from one run to the next, set no deadline of
// their own, and are safe for concurrent use. A task that fails or answers wrongly is
// reported as an *ast.Error, at the source text that produced it. No error holds the API key.
package client

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/calcc-dev/calcc/emit"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/running/check"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/planner"
)

// Options configures the run of one plan. The zero value suits the agent inside calcc serve.
type Options struct {
	AgentID     string // of the calculator; empty means compose.DefaultAgentID
	Concurrency int    // calls or requests at once; 0 means dispatch.DefaultLimit
	Limits      check.Limits
	// Progress, if not nil, is told how many tasks are known to be done. It must not block.
	Progress func(done int)
	// Steps, if not nil, is given the tasks that completed, even by a run that fails.
	Steps func([]emit.Step)
}

func (o Options) tasks(plan *planner.Plan) []compose.Task {
	return emit.Tasks(plan, cmp.Or(o.AgentID, compose.DefaultAgentID))
}

func (o Options) report(done int) {
	if o.Progress != nil {
		o.Progress(done)
	}
}

// Route runs plans.
type Route interface {
	// Send runs a plan, once, until it has ended or some task has failed. What
	// it returns may ask a router for more, so it must be used while ctx lasts.
	Send(ctx context.Context, plan *planner.Plan, options Options) Ended
}

// Ended is how a plan's tasks stood when its run ended.
type Ended struct {
	options Options
	status  func(task int) dispatch.Status
	failed  int   // the first task that was seen to fail, or noTask
	err     error // why the run was given up, if it was
	// await, if not nil, waits a while for some tasks that a router may still be running.
	await func(tasks []int)
}

// noTask is the failed task of a run in which none has.
const noTask = -1

// EndedWith describes a run that someone else has made.
func EndedWith(statuses []dispatch.Status, options Options) Ended {
	return Ended{
		options: options, status: func(task int) dispatch.Status { return statuses[task] },
		failed: slices.IndexFunc(statuses, func(s dispatch.Status) bool { return s.State == dispatch.Failed }),
	}
}

// neverBegun describes a run that was refused before any task could start.
func neverBegun(err error) Ended {
	return Ended{failed: noTask, err: err, status: func(int) dispatch.Status { return dispatch.Status{State: dispatch.Failed, Cause: dispatch.NotMade} }}
}

func (e Ended) run(plan *planner.Plan) check.Run {
	return check.Run{Program: plan.Graph, Plan: plan, Limits: e.options.Limits, Status: e.status}
}

// failure returns why a run did not reach its end, or nil.
func (e Ended) failure(plan *planner.Plan) error {
	if e.err == nil && e.failed != noTask {
		return e.run(plan).Blame(e.failed)
	}
	return e.err
}

func (e Ended) reportSteps(plan *planner.Plan) {
	if e.options.Steps != nil && e.err == nil {
		e.options.Steps(e.run(plan).Steps())
	}
}

// Check judges the run of a plan that is the whole of its program.
func (e Ended) Check(ctx context.Context, plan *planner.Plan) (result check.Result, err error) {
	e.reportSteps(plan)
	if err = e.failure(plan); err == nil {
		result, err = e.run(plan).Check(ctx)
	}
	if err != nil {
		return check.Result{}, e.withWrites(err, plan)
	}
	return result, nil
}

// Run sends a plan that is the whole of its program, and checks the answer.
func Run(ctx context.Context, route Route, plan *planner.Plan, options Options) (check.Result, error) {
	return route.Send(ctx, plan, options).Check(ctx, plan)
}

// grace is how long a run that has been stopped still waits to hear what became of its writes.
const grace = 5 * time.Second

// lingering returns a context that ends some time after ctx does, unless it is released first.
func lingering(ctx context.Context) (late context.Context, release func() bool) {
	late, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	return late, context.AfterFunc(ctx, func() { time.AfterFunc(grace, func() { cancel(context.Cause(ctx)) }) })
}

// isWrite is true of a call that may have effects, as any in a body may.
func isWrite(plan *planner.Plan, task int) bool {
	t := &plan.Tasks[task]
	if t.Call == nil || t.Call.IsExact {
		return false
	}
	call := plan.Calls[t.Node]
	return call == nil || call.IsWrite
}

const targetHint = "`calcc target from` drafts a target from the agent's own tools, for --target"
