package client

import (
	"context"
	"slices"
	"time"

	"github.com/calcc-dev/calcc/internal/running/dispatch"
)

// A router cannot be told to stop, so a composition goes on after its run has failed or
// been given up. This file finds out what became of its tasks, and executes none.

// status returns how a task stands, and asks about one that has not been seen to finish, once.
func (p *poller) status(ctx context.Context, task int) dispatch.Status {
	t := &p.tasks[task]
	if !t.status.Finished() && !t.asked {
		t.asked = true
		_ = p.look(ctx, task, false) // without it, the blame only falls on a later task
	}
	if t.done && !t.status.Finished() {
		return dispatch.Status{State: dispatch.Failed, Cause: dispatch.NotKept, Text: "it completed, and its result could not be fetched"}
	}
	return t.status
}

// hearOut waits until some tasks have finished or never can. It gives up once nothing has been seen running for a while.
func (p *poller) hearOut(ctx context.Context, wanted []int) {
	matters := make([]bool, len(p.tasks))
	for _, task := range wanted {
		matters[task] = true
	}
	for task, t := range slices.Backward(p.tasks) {
		for _, parent := range t.parents {
			matters[parent] = matters[parent] || matters[task]
		}
	}
	for _, task := range slices.Backward(wanted) { // one that has completed speaks for all its ancestors
		if !p.tasks[task].done && p.status(ctx, task).State == dispatch.Completed {
			p.markDone(task)
		}
	}
	const pause = 50 * time.Millisecond
	for running := time.Now(); p.dropDoomed(wanted) && time.Since(running) < grace && ctx.Err() == nil; time.Sleep(pause) {
		for task := range p.tasks {
			t := &p.tasks[task]
			if !matters[task] || !p.couldRun(task) {
				continue
			}
			if !t.status.Finished() && p.look(ctx, task, false) != nil {
				return
			}
			if t.status.State == dispatch.Completed {
				p.markDone(task)
			}
			if t.status.State == dispatch.Completed || t.status.State == dispatch.Executing {
				running = time.Now()
			}
		}
	}
}

// dropDoomed marks the descendants of failed tasks, which a router may leave pending or
// fail without a cause. It reports whether any of the wanted tasks may still run.
func (p *poller) dropDoomed(wanted []int) bool {
	for task := range p.tasks {
		t := &p.tasks[task]
		for _, parent := range t.parents {
			if failure := p.tasks[parent].status; failure.State == dispatch.Failed && !t.done {
				t.status = failure.Inherited(parent)
			}
		}
	}
	return slices.ContainsFunc(wanted, func(task int) bool { return !p.tasks[task].done && !p.tasks[task].status.Finished() })
}
