package durable

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/serving/gate"
	"github.com/calcc-dev/calcc/internal/serving/router"
)

// A call that gets no answer, and is safe to repeat, is made maxTries times, with pauses that double from about firstPause.
const (
	maxTries   = 5
	firstPause = 500 * time.Millisecond
)

// calls makes all of a worker's calls to agents.
type calls struct {
	switchboard *router.Switchboard
	turns       *turns
	firstPause  time.Duration
	lookUp      func(ctx context.Context, agentID string) (callee, error)

	callees sync.Map // by agent id, for router.AgentMemory
	// givenUp maps an agent that has stopped answering to the workflow that found
	// it so. That one's other calls are tried once each, until any is answered,
	// or a wide plan and a dead agent would keep the worker for hours.
	givenUp sync.Map
}

func newCalls(concurrency int, lookUp func(context.Context, string) (callee, error)) *calls {
	return &calls{switchboard: router.NewSwitchboard(gate.New()), turns: newTurns(concurrency), firstPause: firstPause, lookUp: lookUp}
}

func (c *calls) close() { c.switchboard.Close() }

// caller returns the caller for some tasks of a workflow.
func (c *calls) caller(workflowID string, callees callees) dispatch.Caller {
	endpoints := map[string]string{}
	for id, agent := range callees {
		endpoints[id] = agent.endpoint
	}
	put := c.switchboard.Caller(endpoints)
	return func(ctx context.Context, call dispatch.Call) (string, error) {
		if call.AgentID != compose.DefaultAgentID && endpoints[call.AgentID] == "" {
			return "", fmt.Errorf("%w: agent %s is no longer registered", dispatch.ErrNotMade, call.AgentID)
		}
		harmless := func() bool {
			var args map[string]json.RawMessage
			return json.Unmarshal(call.Args, &args) == nil && callees.harmless(call.AgentID, call.Tool, slices.Collect(maps.Keys(args)))
		}
		return c.retry(ctx, workflowID, call.AgentID, harmless, func() (string, error) {
			if err := c.turns.take(ctx); err != nil {
				return "", err
			}
			defer c.turns.end()
			return put(ctx, call)
		})
	}
}

// find returns the tasks' agents. Their URLs come from the registry, so that a
// token in one stays out of every composition's history.
func (c *calls) find(ctx context.Context, tasks []compose.Task) (callees, error) {
	callees := callees{compose.DefaultAgentID: builtinCallee()}
	for _, task := range tasks {
		id := task.AgentID
		if _, found := callees[id]; found {
			continue
		}
		if known, ok := c.callees.Load(id); ok {
			callees[id] = known.(callee)
			continue
		}
		agent, err := patiently(ctx, func() (callee, error) { return c.lookUp(ctx, id) })
		if err != nil {
			return nil, err
		}
		if callees[id] = agent; agent.endpoint != "" {
			c.callees.Store(id, agent)
			time.AfterFunc(router.AgentMemory, func() { c.callees.Delete(id) })
		}
	}
	return callees, nil
}

// retry repeats a call that got no answer, if it surely was not made or is harmless. Temporal's own
// retries would repeat the whole slice, and so hold its other tasks up or tell them of a failure too soon.
func (c *calls) retry(ctx context.Context, workflowID, agentID string, harmless func() bool, try func() (string, error)) (string, error) {
	pauses := &backoff.ExponentialBackOff{InitialInterval: c.firstPause, RandomizationFactor: 0.25, Multiplier: 2, MaxInterval: time.Minute}
	for tries := 1; ; tries++ {
		text, err := try()
		if ctx.Err() != nil {
			return text, err
		}
		if !errors.Is(err, dispatch.ErrNoAnswer) {
			c.givenUp.Delete(agentID)
			return text, err
		}
		if !errors.Is(err, dispatch.ErrNotMade) && !harmless() {
			return text, err
		}
		if by, _ := c.givenUp.Load(agentID); tries == maxTries || tries == 1 && by == workflowID {
			c.givenUp.Store(agentID, workflowID)
			return text, err
		}
		select {
		case <-time.After(pauses.NextBackOff()):
		case <-ctx.Done():
			return text, err
		}
	}
}
