package router

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/running/remote"
	"github.com/calcc-dev/calcc/internal/serving/gate"
)

// The bounds of a Memory.
const (
	maxAgents       = 256
	maxRunning      = 10_000 // compositions
	maxRunningTasks = 2 * MaxTasks
	maxRunningBytes = 256 << 20
	runTimeout      = 10 * time.Minute
	maxLongResults  = 4 << 20     // bytes, of one composition's results that are longer than a number
	lastFetch       = time.Second // how long a fresh result holds up Drain
)

// builtinLimit caps the calls of a composition for the built-in agent alone. Those
// wait for nothing but a processor, so more at once would only crowd other requests out.
const builtinLimit = 2

var (
	errRunTimeout = fmt.Errorf("the composition ran for more than %v", runTimeout)
	errTooLong    = fmt.Errorf("the results of one composition may take %d MiB more than its body", maxLongResults>>20)
	errNoRoom     = errors.New("the router has no room to keep this result")
)

// Memory is an Engine that keeps everything in this process, within fixed
// bounds, and loses it when the process ends.
type Memory struct {
	switchboard *Switchboard
	work        sync.WaitGroup

	mu       sync.Mutex
	agents   []Agent
	results  store
	running  struct{ compositions, tasks, bytes int }
	stopping bool
}

// NewMemory returns an empty engine.
func NewMemory(g *gate.Gate) *Memory {
	return &Memory{switchboard: NewSwitchboard(g), results: store{records: map[string]*record{}, room: maxKept}}
}

// Use sends the calls to a roster's agents through it. It is for before the first composition.
func (m *Memory) Use(roster *Roster) { m.switchboard.Roster = roster }

// Register implements Engine.
func (m *Memory) Register(_ context.Context, agent Agent) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.agents) == maxAgents {
		return fmt.Errorf("%w: it keeps at most %d agents", ErrFull, maxAgents)
	}
	m.agents = append(m.agents, agent)
	return nil
}

// Agents implements Engine.
func (m *Memory) Agents(context.Context) ([]Agent, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.agents), nil
}

// Start implements Engine.
func (m *Memory) Start(_ context.Context, c Composition) error {
	bytes := footprint(c)
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.stopping {
		return ErrStopping
	}
	if now := m.running; now.compositions == maxRunning || now.tasks+len(c.Tasks) > maxRunningTasks || now.bytes+bytes > maxRunningBytes {
		return fmt.Errorf("%w: %d tasks are in flight", ErrFull, now.tasks)
	}
	r, ok := m.results.add(c.ID, len(c.Tasks))
	if !ok {
		return fmt.Errorf("%w of results that have not been fetched", ErrFull)
	}
	count := func(sign int) {
		m.running.compositions += sign
		m.running.tasks += sign * len(c.Tasks)
		m.running.bytes += sign * bytes
	}
	count(+1)
	m.work.Go(func() {
		m.run(c, r)
		m.mu.Lock()
		defer m.mu.Unlock()
		count(-1)
		m.results.finish(r)
	})
	return nil
}

// footprint is about how many bytes a composition's parameters take.
func footprint(c Composition) int {
	const valueBytes = 64
	bytes := c.Size
	for _, task := range c.Tasks {
		for _, param := range task.Params {
			bytes += valueBytes * (1 + len(param.List))
		}
	}
	return bytes
}

func (m *Memory) run(c Composition, r *record) {
	ctx, cancel := context.WithTimeoutCause(context.Background(), runTimeout, errRunTimeout)
	defer cancel()
	caller := m.switchboard.Caller(c.Endpoints)
	allowance := maxLongResults + c.Size // or a short body could ask for a reply of any size
	call := func(ctx context.Context, call dispatch.Call) (string, error) {
		text, err := caller(ctx, call)
		if errors.Is(err, remote.ErrInTransit) && c.Reads(call) {
			text, err = caller(ctx, call)
		}
		size := len(text)
		if err != nil {
			size = len(err.Error())
		}
		if size > usualText {
			m.mu.Lock()
			defer m.mu.Unlock()
			if size > allowance {
				return "", dropped(err, errTooLong)
			}
			if !m.results.grow(r, size) {
				return "", dropped(err, errNoRoom)
			}
			allowance -= size
		}
		return text, err
	}
	limit := dispatch.DefaultLimit
	if len(c.Endpoints) == 0 {
		limit = builtinLimit
	}
	dispatch.Run(ctx, call, dispatch.Job{Tasks: c.Tasks, Schema: c.Schema, Limit: limit, Timed: true, Observe: func(position int, status dispatch.Status) {
		m.mu.Lock()
		defer m.mu.Unlock()
		r.statuses[position] = status
	}})
}

// dropped stands for an answer or an error that there is no room for, and keeps the call's fate.
func dropped(err, why error) error {
	if err == nil {
		return fmt.Errorf("%w: %w", dispatch.ErrNotKept, why)
	}
	for _, kind := range []error{dispatch.ErrNotMade, ast.ErrRefused} {
		if errors.Is(err, kind) {
			return kind
		}
	}
	return dispatch.ErrNoAnswer
}

// Status implements Engine.
func (m *Memory) Status(_ context.Context, id string, task int) (dispatch.Status, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	r := m.results.records[id]
	if r == nil || task >= len(r.statuses) {
		return dispatch.Status{}, ErrNotFound
	}
	if task == len(r.statuses)-1 && r.statuses[task].Finished() {
		m.results.markFetched(r)
	}
	return r.statuses[task], nil
}

// Wait implements Engine.
func (m *Memory) Wait(ctx context.Context, id string) ([]dispatch.Status, error) {
	m.mu.Lock()
	r := m.results.records[id]
	m.mu.Unlock()
	if r == nil {
		return nil, ErrNotFound
	}
	select {
	case <-r.done:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.results.markFetched(r)
	return r.statuses, nil
}

// Drain refuses new compositions, and waits for the running ones or for ctx to end.
// A client that is between two polls then has a moment to fetch its answer.
func (m *Memory) Drain(ctx context.Context) error {
	m.mu.Lock()
	m.stopping = true
	m.mu.Unlock()

	idle := make(chan struct{})
	go func() {
		m.work.Wait()
		m.switchboard.Close()
		for m.awaited() {
			time.Sleep(lastFetch / 100)
		}
		close(idle)
	}()
	select {
	case <-idle:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (m *Memory) awaited() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	newest := m.results.unfetched.Back()
	return newest != nil && time.Since(newest.Value.(*record).finished) < lastFetch
}
