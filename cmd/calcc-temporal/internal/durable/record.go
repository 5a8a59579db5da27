package durable

import (
	"fmt"
	"slices"
	"strconv"

	enumspb "go.temporal.io/api/enums/v1"
	historypb "go.temporal.io/api/history/v1"
	"go.temporal.io/sdk/converter"

	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/running/remote"
)

// record is what a composition's history says, up to some event of some run.
// Once shared it never changes.
type record struct {
	tasks     int
	upload    []byte
	chunksDue int
	plan      *plan // nil until every chunk is in
	slices    []sliceRecord

	lastEvent int64
	closed    bool   // the run has no more events
	continued bool   // but the composition goes on in another
	fault     string // or it ended before its time, for this reason
}

type sliceRecord struct {
	scheduled int64 // the event of this run that scheduled it, or 0
	outcome   outcome
	lost      bool // its activity ended with no outcome
}

// then returns the record after more events. Those of a run that continues
// another are applied to the last record of that one.
func (r record) then(events []*historypb.HistoryEvent) (*record, error) {
	r.slices = slices.Clone(r.slices)
	for _, event := range events {
		if err := r.apply(event); err != nil {
			return nil, fmt.Errorf("event %d of the history: %w", event.GetEventId(), err)
		}
		r.lastEvent = event.GetEventId()
	}
	return &r, nil
}

func (r *record) apply(event *historypb.HistoryEvent) error {
	payloads := converter.GetDefaultDataConverter()
	switch event.GetEventType() {
	case enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_STARTED:
		var s schedule
		var chunk []byte
		if err := payloads.FromPayloads(event.GetWorkflowExecutionStartedEventAttributes().GetInput(), &s, &chunk); err != nil {
			return err
		}
		return r.begin(s, chunk)

	case enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_SIGNALED:
		if signal := event.GetWorkflowExecutionSignaledEventAttributes(); signal.GetSignalName() == chunkSignal && r.plan == nil {
			var chunk []byte
			if err := payloads.FromPayloads(signal.GetInput(), &chunk); err != nil {
				return err
			}
			return r.receive(chunk)
		}

	case enumspb.EVENT_TYPE_ACTIVITY_TASK_SCHEDULED:
		slice, err := strconv.Atoi(event.GetActivityTaskScheduledEventAttributes().GetActivityId())
		if err != nil {
			return err
		}
		r.slices[slice].scheduled = event.GetEventId()

	case enumspb.EVENT_TYPE_ACTIVITY_TASK_COMPLETED:
		completed := event.GetActivityTaskCompletedEventAttributes()
		return payloads.FromPayloads(completed.GetResult(), &r.scheduledBy(completed.GetScheduledEventId()).outcome)
	case enumspb.EVENT_TYPE_ACTIVITY_TASK_FAILED:
		r.scheduledBy(event.GetActivityTaskFailedEventAttributes().GetScheduledEventId()).lost = true
	case enumspb.EVENT_TYPE_ACTIVITY_TASK_TIMED_OUT:
		r.scheduledBy(event.GetActivityTaskTimedOutEventAttributes().GetScheduledEventId()).lost = true
	case enumspb.EVENT_TYPE_ACTIVITY_TASK_CANCELED:
		r.scheduledBy(event.GetActivityTaskCanceledEventAttributes().GetScheduledEventId()).lost = true

	case enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_COMPLETED:
		r.closed = true
	case enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_CONTINUED_AS_NEW:
		r.closed, r.continued = true, true
	case enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_FAILED:
		r.closed, r.fault = true, "failed"
		for cause := event.GetWorkflowExecutionFailedEventAttributes().GetFailure(); cause != nil; cause = cause.GetCause() {
			r.fault += ": " + remote.Excerpt(cause.GetMessage())
		}
	case enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_TIMED_OUT:
		r.closed, r.fault = true, "timed out"
	case enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_CANCELED:
		r.closed, r.fault = true, "was cancelled"
	case enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_TERMINATED:
		r.closed, r.fault = true, "was terminated"
	default:
	}
	return nil
}

func (r *record) scheduledBy(event int64) *sliceRecord {
	return &r.slices[slices.IndexFunc(r.slices, func(s sliceRecord) bool { return s.scheduled == event })]
}

func (r *record) begin(s schedule, chunk []byte) error {
	if s.Version != formatVersion {
		return fmt.Errorf("the composition is stored in format %d, and this release reads %d", s.Version, formatVersion)
	}
	if r.continued {
		r.closed, r.continued = false, false
		for slice := range r.slices {
			r.slices[slice].scheduled = 0
		}
		return nil
	}
	r.tasks, r.slices, r.chunksDue = s.Tasks, make([]sliceRecord, len(s.After)), 1+s.ChunksDue
	return r.receive(chunk)
}

func (r *record) receive(chunk []byte) (err error) {
	r.upload = append(r.upload, chunk...)
	if r.chunksDue--; r.chunksDue == 0 {
		r.plan, err = readPlan(r.upload)
	}
	return err
}

// ended reports whether the composition is over, and so every task finished.
func (r *record) ended() bool { return r.closed && !r.continued }

// status returns a task's status as far as the history tells, which is never Executing.
func (r *record) status(position int) (dispatch.Status, error) {
	return r.lookup()(position)
}

func (r *record) statuses() (all []dispatch.Status, err error) {
	all, status := make([]dispatch.Status, r.tasks), r.lookup()
	for position := range all {
		if all[position], err = status(position); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// job returns a slice with the statuses of its parents.
func (r *record) job(slice int) (dispatch.Job, error) {
	tasks, err := r.plan.tasks(slice)
	if err != nil {
		return dispatch.Job{}, err
	}
	known, status := map[int]dispatch.Status{}, r.lookup()
	for _, task := range tasks {
		for _, parent := range task.Parents {
			if known[parent], err = status(parent); err != nil {
				return dispatch.Job{}, err
			}
		}
	}
	return dispatch.Job{Tasks: tasks, Positions: r.plan.positions[slice], Known: known}, nil
}

// lookup returns a status function that unpacks each outcome once at most.
func (r *record) lookup() func(position int) (dispatch.Status, error) {
	unfinished := func(scheduled bool) dispatch.Status {
		switch {
		case !r.ended():
			return dispatch.Status{State: dispatch.Pending}
		case scheduled:
			return dispatch.Status{State: dispatch.Failed, Text: "not finished, because its workflow " + r.fault, Cause: dispatch.NoAnswer}
		}
		return dispatch.Status{State: dispatch.Failed, Text: "not run, because its workflow " + r.fault, Cause: dispatch.NotMade}
	}
	unpacked := map[int][]dispatch.Status{}
	return func(position int) (_ dispatch.Status, err error) {
		if r.plan == nil {
			return unfinished(false), nil
		}
		at := r.plan.places[position]
		if r.slices[at.slice].outcome == nil {
			return unfinished(r.slices[at.slice].scheduled != 0), nil
		}
		if unpacked[at.slice] == nil {
			if unpacked[at.slice], err = unpack(r.slices[at.slice].outcome); err != nil {
				return dispatch.Status{}, err
			}
		}
		return unpacked[at.slice][at.index], nil
	}
}

// size is about how many bytes the record holds.
func (r *record) size() int {
	const recordBytes, sliceBytes, taskBytes = 2 << 10, 400, 24
	size := recordBytes + cap(r.upload) + r.tasks*taskBytes
	for _, slice := range r.slices {
		size += sliceBytes + len(slice.outcome)
	}
	return size
}
