// Package durable is a router.Engine on Temporal, and the worker that goes with it.
//
// A composition is a workflow, and each slice of it an activity. The workflow's
// history is the only store, and holds everything once: the plan, compressed and
// in chunks that each fit a payload, and each slice's results. The workflow itself
// only puts the slices in order, so continuing as new is cheap whatever the plan.
// A worker reads its slice's tasks and their parents' results from the history,
// so no payload grows with a long list or a result that many tasks share. A router
// reads statuses from it, and so needs no worker to answer.
//
// Only a call that is known to be harmless is ever made twice. A finished status is final.
package durable

import (
	"context"
	"slices"
	"strconv"
	"sync"
	"time"

	enumspb "go.temporal.io/api/enums/v1"
	workflowpb "go.temporal.io/api/workflow/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"

	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/serving/router"
)

// chunkBytes is below the size of payload that Temporal warns of.
const chunkBytes = 500_000

// Queue is a task queue. The routers and workers that share one are one service.
type Queue struct {
	Client    client.Client
	Namespace string // the client's
	Name      string // one that CheckQueueName accepts
	// StoreKey, if not empty, encrypts the URLs of agents. Routers and workers need the same one.
	StoreKey string
	// Roster, if not nil, has the headers that a worker sends to agents. They are never stored.
	Roster *router.Roster
}

// Engine implements router.Engine. It holds nothing that it cannot read again.
type Engine struct {
	registry
	histories histories
	glances   sync.Map // a composition's id to a recent *description
	waiters   waiters

	small, large admission

	cut        func([]compose.Task) ([][]int, error)
	chunkBytes int
}

// NewEngine returns an engine whose compositions the queue's workers run.
func NewEngine(q Queue) *Engine {
	return &Engine{
		registry: registry{q}, histories: histories{Queue: q}, cut: cut, chunkBytes: chunkBytes,
		waiters: waiters{longPolls: make(chan struct{}, maxLongPolls)},
		small:   admission{workflowType: compositionType, limit: maxUnfinished, count: q.countRunning},
		large:   admission{workflowType: largeCompositionType, limit: maxUnfinishedLarge, count: q.countRunning},
	}
}

func (q Queue) workflowID(composition string) string { return q.Name + "/" + composition }

// Start returns once Temporal has stored the whole plan.
func (e *Engine) Start(ctx context.Context, c router.Composition) error {
	kind := &e.small
	if c.Size > largeBytes {
		kind = &e.large
	}
	if err := kind.admit(ctx); err != nil {
		return err
	}
	positions, err := e.cut(c.Tasks)
	if err != nil {
		return err
	}
	s, chunks, err := prepare(c.Tasks, positions, e.chunkBytes)
	if err != nil {
		return err
	}
	options := client.StartWorkflowOptions{ID: e.workflowID(c.ID), TaskQueue: e.Name, WorkflowExecutionTimeout: runTimeout}
	run, err := e.Client.ExecuteWorkflow(ctx, options, kind.workflowType, s, chunks[0])
	for _, chunk := range chunks[1:] {
		if err == nil {
			err = e.Client.SignalWorkflow(ctx, run.GetID(), run.GetRunID(), chunkSignal, chunk)
		}
	}
	return fromTemporal(err)
}

// prepare returns what the workflow is sent. The largest body that a server takes
// fits a history even if it does not compress.
func prepare(tasks []compose.Task, positions [][]int, chunkBytes int) (schedule, [][]byte, error) {
	stored, err := writePlan(tasks, positions)
	chunks := slices.Collect(slices.Chunk(stored, chunkBytes))
	return schedule{Version: formatVersion, Tasks: len(tasks), After: prerequisites(tasks, positions), ChunksDue: len(chunks) - 1}, chunks, err
}

// Status asks Temporal nothing about a task that it has seen finished, and
// otherwise reads only the events that are new to it.
func (e *Engine) Status(ctx context.Context, id string, task int) (dispatch.Status, error) {
	if r := e.histories.peek(e.workflowID(id)); r != nil && task < r.tasks {
		if status, err := r.status(task); err != nil || status.Finished() {
			return status, err
		}
	}
	now, err := e.glance(ctx, id)
	if err != nil {
		return dispatch.Status{}, err
	}
	r, err := e.catchUp(ctx, now, task)
	if err != nil {
		return dispatch.Status{}, err
	}
	if task >= r.tasks {
		return dispatch.Status{}, router.ErrNotFound
	}
	status, err := r.status(task)
	if err != nil || status.Finished() || r.plan == nil {
		return status, err
	}

	at := r.plan.places[task]
	var heartbeat outcome
	err = converter.GetDefaultDataConverter().FromPayloads(pending(now, at.slice).GetHeartbeatDetails(), &heartbeat)
	if err != nil || len(heartbeat) == 0 {
		return status, err
	}
	statuses, err := unpack(heartbeat)
	if err != nil {
		return status, err
	}
	return statuses[at.index], nil
}

// catchUp reads a history as far as its description. If the task's slice was
// scheduled and is no longer pending, it also waits for the outcome, which
// Temporal holds back while a workflow task is under way.
func (e *Engine) catchUp(ctx context.Context, now *description, task int) (*record, error) {
	info := now.GetWorkflowExecutionInfo()
	return e.follow(ctx, now, func(r *record) bool {
		if r.lastEvent < info.GetHistoryLength() || info.GetStatus() != enumspb.WORKFLOW_EXECUTION_STATUS_RUNNING {
			return false
		}
		if r.plan == nil || task >= r.tasks {
			return true
		}
		slice := r.plan.places[task].slice
		s := r.slices[slice]
		return s.scheduled == 0 || s.scheduled > info.GetHistoryLength() || s.outcome != nil || s.lost || pending(now, slice) != nil
	})
}

// description is how the latest run of a workflow stands.
type description = workflowservice.DescribeWorkflowExecutionResponse

func (e *Engine) describe(ctx context.Context, id string) (*description, error) {
	described, err := e.Client.DescribeWorkflow(ctx, e.workflowID(id), "")
	if err != nil {
		return nil, fromTemporal(err)
	}
	return described.RawResponse, nil
}

// glance is describe for polling. A description costs Temporal time for each
// pending slice, so one with many is reused, for a millisecond a slice.
func (e *Engine) glance(ctx context.Context, id string) (*description, error) {
	const many = 16
	if recent, ok := e.glances.Load(id); ok {
		return recent.(*description), nil
	}
	now, err := e.describe(ctx, id)
	if n := len(now.GetPendingActivities()); n >= many {
		e.glances.Store(id, now)
		time.AfterFunc(time.Duration(n)*time.Millisecond, func() { e.glances.CompareAndDelete(id, now) })
	}
	return now, err
}

func (e *Engine) follow(ctx context.Context, now *description, enough func(*record) bool) (*record, error) {
	run := now.GetWorkflowExecutionInfo().GetExecution()
	r, err := e.histories.until(ctx, run.GetWorkflowId(), run.GetRunId(), enough)
	return r, fromTemporal(err)
}

func pending(now *description, slice int) *workflowpb.PendingActivityInfo {
	id := strconv.Itoa(slice)
	for _, activity := range now.GetPendingActivities() {
		if activity.GetActivityId() == id {
			return activity
		}
	}
	return nil
}
