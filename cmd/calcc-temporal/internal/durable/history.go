package durable

import (
	"context"
	"slices"
	"sync"
	"time"

	commonpb "go.temporal.io/api/common/v1"
	historypb "go.temporal.io/api/history/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"

	"github.com/calcc-dev/calcc/internal/library/recent"
)

const (
	readTimeout = time.Minute
	// A page counts batches of events. A reader that is behind asks for a small one first.
	firstPage   = 4
	largestPage = 256
	maxShift    = 16
	// rereadPause follows a read that found nothing new.
	rereadPause = 25 * time.Millisecond
	// generationBytes is half of what a process keeps of the histories that it has read.
	generationBytes = 64 << 20
)

// histories reads compositions' histories, once however many ask, and never by
// a long poll, of which Temporal allows few. It is only a cache.
type histories struct {
	Queue

	mu      sync.Mutex
	readers recent.Map[string, *reader] // by workflow id
}

// reader follows one run. It reads only while someone wants more than it has.
type reader struct {
	workflowID, runID string

	// histories.mu guards these.
	record  *record
	reading *reading // if one is under way
	// shift changes the size of pages after each failed read. A server that crashed may have left a batch
	// that it never committed, and on SQL, a backward read fails whenever a page ends with that one.
	shift int32
}

type reading struct {
	done chan struct{}
	err  error
}

// peek returns what is already known of a workflow, or nil.
func (h *histories) peek(workflowID string) *record {
	h.mu.Lock()
	defer h.mu.Unlock()
	if r := h.find(workflowID); r != nil && r.record.lastEvent > 0 {
		return r.record
	}
	return nil
}

// until returns the first record of a run that is enough, or else its last. It waits for a busy Temporal.
func (h *histories) until(ctx context.Context, workflowID, runID string, enough func(*record) bool) (*record, error) {
	h.mu.Lock()
	r := h.find(workflowID)
	if r == nil || r.runID != runID {
		r = newReader(workflowID, runID)
		h.keep(r)
	}
	h.mu.Unlock()
	return h.follow(ctx, r, enough)
}

func newReader(workflowID, runID string) *reader {
	return &reader{workflowID: workflowID, runID: runID, record: &record{}}
}

func (h *histories) follow(ctx context.Context, r *reader, enough func(*record) bool) (*record, error) {
	return patiently(ctx, func() (*record, error) {
		for {
			known, next := h.want(r, enough)
			if next == nil {
				return known, nil
			}
			select {
			case <-next.done:
				if next.err != nil {
					return nil, next.err
				}
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		}
	})
}

// want returns a reader's record if that will do, and otherwise the reading to wait for.
func (h *histories) want(r *reader, enough func(*record) bool) (*record, *reading) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if r.record.closed || r.record.lastEvent > 0 && enough(r.record) {
		return r.record, nil
	}
	if r.reading == nil {
		r.reading = &reading{done: make(chan struct{})}
		go h.advance(r, r.record, r.shift)
	}
	return nil, r.reading
}

// advance brings a reader up to date. Others may be waiting for it, so no caller's context ends it.
func (h *histories) advance(r *reader, before *record, shift int32) {
	ctx, cancel := context.WithTimeout(context.Background(), readTimeout)
	defer cancel()
	after, err := h.read(ctx, r, before, shift)
	if err == nil && after.lastEvent == before.lastEvent {
		time.Sleep(rereadPause)
	}

	h.mu.Lock()
	defer h.mu.Unlock()
	r.reading.err = err
	close(r.reading.done)
	r.reading = nil
	switch {
	case err == nil:
		r.record = after
		if kept, _ := h.readers.Get(r.workflowID); kept == r {
			h.keep(r)
		}
	case isBusy(err):
		r.shift = (shift + 1) % maxShift
	default:
		r.record = &record{} // it may no longer be a part of the history, as after a failover
	}
}

// read returns a record with the events that have followed it.
func (h *histories) read(ctx context.Context, r *reader, before *record, shift int32) (*record, error) {
	events, err := h.eventsAfter(ctx, r, before.lastEvent, shift)
	if err != nil {
		return nil, err
	}
	if len(events) > 0 {
		if earlier := events[0].GetWorkflowExecutionStartedEventAttributes().GetContinuedExecutionRunId(); earlier != "" {
			if before, err = h.follow(ctx, newReader(r.workflowID, earlier), never); err != nil {
				return nil, err
			}
		}
	}
	return before.then(events)
}

// errGap is for a read that skipped a batch. Like a busy Temporal, it is worth another try.
var errGap = serviceerror.NewUnavailable("a read of the history missed some of its events")

// eventsAfter reads backwards, since only a long poll can be resumed where it stopped.
func (h *histories) eventsAfter(ctx context.Context, r *reader, last int64, shift int32) (events []*historypb.HistoryEvent, err error) {
	request := &workflowservice.GetWorkflowExecutionHistoryReverseRequest{
		Namespace:       h.Namespace,
		Execution:       &commonpb.WorkflowExecution{WorkflowId: r.workflowID, RunId: r.runID},
		MaximumPageSize: largestPage - shift,
	}
	if last > 0 {
		request.MaximumPageSize = firstPage + shift
	}
	for {
		reply, err := h.Client.WorkflowService().GetWorkflowExecutionHistoryReverse(ctx, request)
		if err != nil {
			return nil, err
		}
		for _, event := range reply.GetHistory().GetEvents() {
			if n := len(events); n > 0 && event.GetEventId() != events[n-1].GetEventId()-1 {
				return nil, errGap
			}
			if event.GetEventId() > last {
				events = append(events, event)
			}
			if event.GetEventId() <= last+1 {
				slices.Reverse(events)
				return events, nil
			}
		}
		if request.NextPageToken = reply.GetNextPageToken(); len(request.NextPageToken) == 0 || len(reply.GetHistory().GetEvents()) == 0 {
			return nil, errGap
		}
		request.MaximumPageSize = min(4*request.MaximumPageSize, largestPage-shift)
	}
}

// never is for reading a run to its end.
func never(*record) bool { return false }

func (h *histories) find(workflowID string) *reader {
	r, _ := h.readers.Get(workflowID)
	if r != nil {
		h.keep(r)
	}
	return r
}

func (h *histories) keep(r *reader) { h.readers.Put(r.workflowID, r, r.record.size(), generationBytes) }
