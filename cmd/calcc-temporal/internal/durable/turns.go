package durable

import (
	"context"
	"sync"

	"go.temporal.io/sdk/worker"
)

// maxBacklog is how many calls and slices may be waiting in a worker that asks for more.
const maxBacklog = 8

// turns caps a worker's calls, and keeps it from taking slices that would only
// queue for them. Those are better left to other workers; here each would cost a
// heartbeat, and be held up if this one died.
type turns struct {
	taken chan struct{} // holds a token for each call in progress

	mu      sync.Mutex
	backlog int
	eased   chan struct{} // closed once the backlog is short again; nil while it is
}

func newTurns(concurrency int) *turns { return &turns{taken: make(chan struct{}, concurrency)} }

// take waits for a turn, which the caller must then end.
func (t *turns) take(ctx context.Context) error {
	defer t.queue()()
	select {
	case t.taken <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (t *turns) end() { <-t.taken }

// queue adds to the backlog until leave is called.
func (t *turns) queue() (leave func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.backlog++; t.backlog == maxBacklog {
		t.eased = make(chan struct{})
	}
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.backlog--; t.backlog == maxBacklog-1 {
			close(t.eased)
			t.eased = nil
		}
	}
}

// crowded returns nil if the backlog is short, and otherwise a channel that closes when it is.
func (t *turns) crowded() <-chan struct{} {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.eased
}

// tuner gives the SDK a slot for each turn, since a slice may be a chain, but none while there is a backlog.
func (t *turns) tuner() (worker.WorkerTuner, error) {
	fixed, err := worker.NewFixedSizeTuner(worker.FixedSizeTunerOptions{NumActivitySlots: cap(t.taken)})
	if err != nil {
		return nil, err
	}
	return tuner{fixed, slots{fixed.GetActivityTaskSlotSupplier(), t}}, nil
}

type tuner struct {
	worker.WorkerTuner
	activities slots
}

func (t tuner) GetActivityTaskSlotSupplier() worker.SlotSupplier { return t.activities }

type slots struct {
	worker.SlotSupplier
	turns *turns
}

func (s slots) ReserveSlot(ctx context.Context, info worker.SlotReservationInfo) (*worker.SlotPermit, error) {
	if eased := s.turns.crowded(); eased != nil {
		select {
		case <-eased:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return s.SlotSupplier.ReserveSlot(ctx, info)
}

func (s slots) TryReserveSlot(info worker.SlotReservationInfo) *worker.SlotPermit {
	if s.turns.crowded() != nil {
		return nil
	}
	return s.SlotSupplier.TryReserveSlot(info)
}
