package durable

import (
	"context"
	"errors"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/calcc-dev/calcc/internal/running/dispatch"
)

const (
	// heartbeatInterval leaves room for two heartbeats to be lost or late.
	heartbeatInterval = 3 * time.Second
	// stopTimeout is how long the running slices get to finish when a worker is stopped.
	stopTimeout = 30 * time.Second
)

// Work runs the queue's compositions until ctx ends, with at most concurrency
// calls to agents at once. It calls started once it is polling.
func Work(ctx context.Context, q Queue, concurrency int, started func()) error {
	calls := newCalls(concurrency, registry{q}.callee)
	defer calls.close()
	calls.switchboard.Roster = q.Roster
	tuner, err := calls.turns.tuner()
	if err != nil {
		return err
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	w := worker.New(q.Client, q.Name, worker.Options{
		Tuner:                        tuner,
		MaxHeartbeatThrottleInterval: heartbeatInterval,
		WorkerStopTimeout:            stopTimeout,
		DisableRegistrationAliasing:  true, // one function has two names
		// By default, a stale count of this worker's own backlog can draw every poller away from the shared queue for a minute.
		WorkflowTaskPollerBehavior: worker.NewPollerBehaviorAutoscaling(worker.PollerBehaviorAutoscalingOptions{InitialNumberOfPollers: 2, MaximumNumberOfPollers: 4}),
		OnFatalError:               func(err error) { fail(fatalError{err}) },
	})
	s := &sliceRunner{calls: calls, history: (&histories{Queue: q}).until}
	registerWorkflows(w)
	w.RegisterActivityWithOptions(s.run, activity.RegisterOptions{Name: sliceType})

	if err := w.Start(); err != nil {
		return err
	}
	started()
	<-ctx.Done()
	w.Stop()
	fatal, _ := errors.AsType[fatalError](context.Cause(ctx))
	return fatal.error
}

type fatalError struct{ error }

func registerWorkflows(w interface {
	RegisterWorkflowWithOptions(any, workflow.RegisterOptions)
}) {
	for _, name := range []string{compositionType, largeCompositionType} {
		w.RegisterWorkflowWithOptions(runComposition, workflow.RegisterOptions{Name: name})
	}
	w.RegisterWorkflowWithOptions(keepAgents, workflow.RegisterOptions{Name: registryType})
}

// sliceRunner has the one activity.
type sliceRunner struct {
	calls   *calls
	history func(ctx context.Context, workflowID, runID string, enough func(*record) bool) (*record, error)
}

// run gives a slice to the dispatcher. A task's failure is part of the outcome:
// an error means that this attempt was cut short, and that another should go on from it.
func (s *sliceRunner) run(ctx context.Context, slice int) (outcome, error) {
	progress := newProgress(ctx)
	defer progress.beat(ctx)()

	ready := sync.OnceFunc(s.calls.turns.queue()) // it stands for its calls until it can make them
	defer ready()

	// All that a slice needs is recorded before it is scheduled.
	run := activity.GetInfo(ctx).WorkflowExecution
	r, err := s.history(ctx, run.ID, run.RunID, func(r *record) bool { return r.slices[slice].scheduled != 0 })
	if err != nil {
		return nil, err
	}
	job, err := r.job(slice)
	if err != nil {
		return nil, err
	}
	limit := room(len(r.slices))
	if err := progress.track(ctx, &job, limit); err != nil {
		return nil, err
	}
	callees, err := s.calls.find(ctx, job.Tasks)
	if err != nil {
		return nil, err
	}
	if activity.GetInfo(ctx).Attempt > 1 {
		callees.resume(&job)
	}
	ready()
	job.Limit, job.Schema = cap(s.calls.turns.taken), callees.schema
	statuses := dispatch.Run(ctx, progress.withinRoom(s.calls.caller(run.ID, callees)), job)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return pack(statuses, limit), nil
}
