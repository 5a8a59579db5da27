package durable

import (
	"context"
	"fmt"
	"slices"
	"time"

	enumspb "go.temporal.io/api/enums/v1"
	historypb "go.temporal.io/api/history/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"

	"github.com/calcc-dev/calcc/internal/serving/router"
)

// The registry's bounds are far enough below Temporal's for routers to race past them unharmed.
const (
	maxAgents        = 256
	maxRegistryBytes = 8 << 20
	// registerTimeout outlasts a workflow task whose worker has died.
	registerTimeout = 30 * time.Second
)

// registry keeps a queue's agents, as the signals of one workflow that stays open.
type registry struct{ Queue }

func (r registry) id() string { return r.workflowID("agents") }

// Register returns once every router and worker would use the agent.
func (r registry) Register(ctx context.Context, agent router.Agent) error {
	stored, err := seal(agent, r.StoreKey)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, registerTimeout)
	defer cancel()
	isStored := func(a storedAgent) bool { return a.is(agent, r.StoreKey) }
	agents, size, err := r.read(ctx)
	if err != nil || slices.ContainsFunc(agents, isStored) {
		return err
	}
	replaces := slices.ContainsFunc(agents, func(a storedAgent) bool { return a.ID == agent.ID })
	if len(agents) >= maxAgents && !replaces || size >= maxRegistryBytes {
		return fmt.Errorf("%w: it keeps at most %d agents, in %d MiB", router.ErrFull, maxAgents, maxRegistryBytes>>20)
	}
	options := client.StartWorkflowOptions{TaskQueue: r.Name}
	if _, err := r.Client.SignalWithStartWorkflow(ctx, r.id(), agentSignal, stored, options, registryType); err != nil {
		return fromTemporal(err)
	}
	// Temporal keeps a signal out of the history while a workflow task is under way.
	for !slices.ContainsFunc(agents, isStored) {
		time.Sleep(rereadPause)
		if agents, _, err = r.read(ctx); err != nil {
			return err
		}
	}
	if replaces {
		time.Sleep(router.AgentMemory)
	}
	return nil
}

// Agents implements router.Engine. Only workers call agents, so it leaves URLs sealed.
func (r registry) Agents(ctx context.Context) (agents []router.Agent, err error) {
	stored, _, err := r.read(ctx)
	for _, agent := range stored {
		agents = append(agents, agent.Agent)
	}
	return agents, err
}

// callee looks an agent up for a worker.
func (r registry) callee(ctx context.Context, id string) (callee, error) {
	agents, _, err := r.read(ctx)
	for _, agent := range agents {
		if agent.ID == id {
			endpoint, err := agent.endpoint(r.StoreKey)
			return newCallee(endpoint, agent.Capabilities.Tools), err
		}
	}
	return callee{}, err
}

// read returns the latest registration of each id, and the bytes of them all. A registry that someone has closed holds none.
func (r registry) read(ctx context.Context) (agents []storedAgent, size int, err error) {
	events := r.Client.GetWorkflowHistory(ctx, r.id(), "", false, enumspb.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT)
	for events.HasNext() {
		event, err := events.Next()
		switch {
		case is[*serviceerror.NotFound](err):
			return nil, 0, nil
		case err != nil:
			return nil, 0, fromTemporal(err)
		case event.GetWorkflowExecutionTerminatedEventAttributes() != nil, event.GetWorkflowExecutionCanceledEventAttributes() != nil:
			return nil, 0, nil
		}
		signal := event.GetWorkflowExecutionSignaledEventAttributes()
		if signal.GetSignalName() != agentSignal {
			continue
		}
		agent, err := readAgent(signal)
		if err != nil {
			return nil, 0, fmt.Errorf("event %d of the registry: %w", event.GetEventId(), err)
		}
		agents = slices.DeleteFunc(agents, func(a storedAgent) bool { return a.ID == agent.ID })
		agents, size = append(agents, agent), size+signal.Size()
	}
	return agents, size, nil
}

func readAgent(signal *historypb.WorkflowExecutionSignaledEventAttributes) (agent storedAgent, err error) {
	err = converter.GetDefaultDataConverter().FromPayloads(signal.GetInput(), &agent)
	return agent, err
}
