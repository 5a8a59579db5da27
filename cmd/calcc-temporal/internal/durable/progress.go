package durable

import (
	"context"
	"fmt"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"

	"github.com/calcc-dev/calcc/internal/running/dispatch"
)

// allHeartbeatBytes bounds the heartbeats of one composition together. They are
// part of its workflow's mutable state, of which Temporal allows 8 MB.
const allHeartbeatBytes = 4 << 20

// progress is how far an attempt at a slice has come. Heartbeats carry it to
// whoever polls a task, and to the next attempt, which does not repeat what is finished.
type progress struct {
	mu       sync.Mutex
	saved    outcome // what the last heartbeat held
	statuses []dispatch.Status
	room     int
	used     int // of room
}

func newProgress(ctx context.Context) *progress {
	p := &progress{}
	_ = activity.GetHeartbeatDetails(ctx, &p.saved) // a first attempt has none
	return p
}

// track tells a job what earlier attempts finished, and observes it from there.
func (p *progress) track(ctx context.Context, job *dispatch.Job, room int) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	statuses := make([]dispatch.Status, len(job.Tasks))
	if len(p.saved) > 0 {
		var err error
		if statuses, err = unpack(p.saved); err != nil {
			return err
		}
	}
	index := make(map[int]int, len(statuses))
	for i, position := range job.Positions {
		if !statuses[i].Finished() {
			statuses[i] = dispatch.Status{State: dispatch.Pending}
		} else if statuses[i].State == dispatch.Completed {
			p.used += cost(statuses[i].Text)
		}
		index[position], job.Known[position] = i, statuses[i]
	}
	p.statuses, p.room = statuses, room
	job.Observe = func(position int, status dispatch.Status) {
		if ctx.Err() != nil {
			return // what fails from now on, fails only in this attempt
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		p.statuses[index[position]] = status
	}
	return nil
}

// withinRoom fails a call whose result the history could not hold.
func (p *progress) withinRoom(call dispatch.Caller) dispatch.Caller {
	return func(ctx context.Context, c dispatch.Call) (string, error) {
		text, err := call(ctx, c)
		p.mu.Lock()
		defer p.mu.Unlock()
		if left := p.room - p.used; cost(text) > left {
			return "", fmt.Errorf("%w: it has %d bytes, and the router has room to keep %d", dispatch.ErrNotKept, len(text), max(left, usualText))
		}
		p.used += cost(text)
		return text, err
	}
}

func cost(result string) int {
	if len(result) <= usualText {
		return 0
	}
	return len(result)
}

// beat records heartbeats until it is stopped. A quick slice ends before the first.
func (p *progress) beat(ctx context.Context) (stop func()) {
	stopped := make(chan struct{})
	go func() {
		for pause := time.Second; ; pause = heartbeatInterval {
			select {
			case <-time.After(pause):
				activity.RecordHeartbeat(ctx, p.save())
			case stopped <- struct{}{}:
				return
			}
		}
	}()
	return func() { <-stopped }
}

// save returns the latest progress that was small enough for a heartbeat.
func (p *progress) save() outcome {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.statuses != nil {
		// A slice has the same share of this budget as of the one for results.
		if packed := pack(p.statuses, p.room); len(packed) <= p.room/(compositionRoom/allHeartbeatBytes) {
			p.saved = packed
		}
	}
	return p.saved
}
