// Package client runs a plan, through a router or straight against its agents, and
// returns the answer only if package check passes it.
//
// A [Router] and a [Direct] keep their connections from one run to the next, set no
// deadline of their own, and are safe for concurrent use. Each task is sent once.
// One that fails or answers wrongly is reported as an
// *ast.Error, at the source text that produced it. No error holds the API key.
package client

import (
	"cmp"
	"context"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/emit"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/running/check"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/planner"
)

// Options configures a run. The zero value suits the agent inside calcc serve.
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

// noTask is the failed task of a run in which none has.
const noTask = -1

// conclude judges a run that has ended.
func (o Options) conclude(ctx context.Context, program *graph.Graph, plan *planner.Plan, failed int, status func(int) dispatch.Status) (check.Result, error) {
	run := check.Run{Program: program, Plan: plan, Limits: o.Limits, Status: status}
	if o.Steps != nil {
		o.Steps(run.Steps())
	}
	if failed != noTask {
		return check.Result{}, run.Blame(failed)
	}
	return run.Check(ctx)
}

const targetHint = "`calcc target from` drafts a target from the agent's own tools, for --target"
