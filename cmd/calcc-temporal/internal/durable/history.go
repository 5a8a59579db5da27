package durable

import (
	"context"
	"errors"
	"sync"
	"time"

	commonpb "go.temporal.io/api/common/v1"
	historypb "go.temporal.io/api/history/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
)

const (
	// pollTimeout is the SDK's own for a long poll of a history.
	pollTimeout = 65 * time.Second
	// generationBytes is half of what a process keeps of the histories that it has read.
	generationBytes = 64 << 20
)

// histories reads compositions' histories, each event once however many ask. It
// is only a cache: two generations of readers, of which the older is dropped
// when the younger is full.
type histories struct {
	Queue

	mu           sync.Mutex
	young, old   map[string]*reader // by workflow id
	bytesOfYoung int
}

// reader follows one run. It reads only while someone wants more than it has.
type reader struct {
	workflowID, runID string
	page              *page // the latest; histories.mu guards it
}

// page is a reader's state after one call to Temporal.
type page struct {
	record  *record
	token   []byte
	reading *reading // of the next page, if that is under way
}

type reading struct {
	done chan struct{}
	err  error
}

// peek returns what is already known of a workflow, or nil.
func (h *histories) peek(workflowID string) *record {
	h.mu.Lock()
	defer h.mu.Unlock()
	if r := h.find(workflowID); r != nil && r.page.record.lastEvent > 0 {
		return r.page.record
	}
	return nil
}

// until returns the first record of a run that is enough, or else its last.
func (h *histories) until(ctx context.Context, workflowID, runID string, enough func(*record) bool) (*record, error) {
	h.mu.Lock()
	r := h.find(workflowID)
	if r == nil || r.runID != runID {
		r = newReader(workflowID, runID)
		h.keep(r, r.page.record.size())
	}
	h.mu.Unlock()
	return h.follow(ctx, r, enough)
}

func newReader(workflowID, runID string) *reader {
	return &reader{workflowID: workflowID, runID: runID, page: &page{record: &record{}}}
}

func (h *histories) follow(ctx context.Context, r *reader, enough func(*record) bool) (*record, error) {
	for {
		h.mu.Lock()
		p := r.page
		if p.record.closed || p.record.lastEvent > 0 && enough(p.record) {
			h.mu.Unlock()
			return p.record, nil
		}
		if p.reading == nil {
			p.reading = &reading{done: make(chan struct{})}
			go h.advance(r, p)
		}
		next := p.reading
		h.mu.Unlock()

		select {
		case <-next.done:
			if next.err != nil {
				return nil, next.err
			}
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// advance reads the page after p. Others may be waiting for it, so no caller's context ends it.
func (h *histories) advance(r *reader, p *page) {
	ctx, cancel := context.WithTimeout(context.Background(), pollTimeout)
	defer cancel()
	next, err := h.read(ctx, r, p)

	h.mu.Lock()
	defer h.mu.Unlock()
	p.reading.err = err
	close(p.reading.done)
	p.reading = nil
	switch {
	case err == nil:
		r.page = next
		if h.young[r.workflowID] == r {
			h.keep(r, next.record.size()-p.record.size())
		}
	case !is[*serviceerror.Unavailable](err) && !is[*serviceerror.ResourceExhausted](err):
		r.page = &page{record: &record{}} // the token may be of no more use, as after a failover
	}
}

// read calls the service directly, because the SDK's iterator cannot be put down and taken up again.
func (h *histories) read(ctx context.Context, r *reader, p *page) (*page, error) {
	reply, err := h.Client.WorkflowService().GetWorkflowExecutionHistory(ctx, &workflowservice.GetWorkflowExecutionHistoryRequest{
		Namespace:     h.Namespace,
		Execution:     &commonpb.WorkflowExecution{WorkflowId: r.workflowID, RunId: r.runID},
		NextPageToken: p.token,
		WaitNewEvent:  true,
		SkipArchival:  true,
	})
	if err != nil {
		return nil, err
	}
	events := reply.GetHistory().GetEvents()
	for _, blob := range reply.GetRawHistory() { // a server may be set to send this instead
		var batch historypb.History
		if err := batch.Unmarshal(blob.GetData()); err != nil {
			return nil, err
		}
		events = append(events, batch.GetEvents()...)
	}

	before := p.record
	if len(events) > 0 {
		if earlier := events[0].GetWorkflowExecutionStartedEventAttributes().GetContinuedExecutionRunId(); earlier != "" {
			if before, err = h.follow(ctx, newReader(r.workflowID, earlier), never); err != nil {
				return nil, err
			}
		}
	}
	after, err := before.then(events)
	if err == nil && !after.closed && len(reply.GetNextPageToken()) == 0 {
		err = errors.New("the history stops before the end of its run")
	}
	return &page{record: after, token: reply.GetNextPageToken()}, err
}

// never is for reading a run to its end.
func never(*record) bool { return false }

func (h *histories) find(workflowID string) *reader {
	if r := h.young[workflowID]; r != nil {
		return r
	}
	r := h.old[workflowID]
	if r != nil {
		h.keep(r, r.page.record.size())
	}
	return r
}

// keep puts a reader in the young generation, and counts bytes that it has added to it.
func (h *histories) keep(r *reader, added int) {
	if h.bytesOfYoung += added; h.young == nil || h.bytesOfYoung > generationBytes {
		h.young, h.old, h.bytesOfYoung = map[string]*reader{}, h.young, r.page.record.size()
	}
	h.young[r.workflowID] = r
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
