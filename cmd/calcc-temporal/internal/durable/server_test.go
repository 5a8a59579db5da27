package durable

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	enumspb "go.temporal.io/api/enums/v1"
	historypb "go.temporal.io/api/history/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"

	"github.com/calcc-dev/calcc/cmd/calcc-temporal/internal/devserver"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/serving/router"
	"github.com/calcc-dev/calcc/internal/serving/router/routertest"
)

// The tests of this file need a real server; see devserver.Start.

func newQueue(s *devserver.Server) Queue {
	return Queue{Client: s.Client, Namespace: client.DefaultNamespace, Name: rand.Text(), StoreKey: storeKey}
}

// startWorker returns the function that stops it, which the end of the test also calls.
func startWorker(t testing.TB, q Queue, concurrency int) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var working sync.WaitGroup
	working.Go(func() { assert.NoError(t, Work(ctx, q, concurrency, func() {})) })
	stop = func() {
		cancel()
		working.Wait()
	}
	t.Cleanup(stop)
	return stop
}

func start(t testing.TB, e *Engine, tasks []compose.Task) string {
	id := uuid.NewString()
	require.NoError(t, e.Start(t.Context(), router.Composition{ID: id, Tasks: tasks, Size: 250 * len(tasks)}))
	return id
}

func wait(t testing.TB, e *Engine, id string) []dispatch.Status {
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	statuses, err := e.Wait(ctx, id)
	require.NoError(t, err)
	return statuses
}

func status(t testing.TB, e *Engine, id string, task int) dispatch.Status {
	s, err := e.Status(t.Context(), id, task)
	require.NoError(t, err)
	return s
}

// runs returns the history of each run of a workflow, oldest first.
func runs(t testing.TB, q Queue, workflowID string) (all []*historypb.History) {
	for run := ""; all == nil || run != ""; {
		history := &historypb.History{}
		for events := q.Client.GetWorkflowHistory(t.Context(), workflowID, run, false, enumspb.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
			event, err := events.Next()
			require.NoError(t, err)
			history.Events = append(history.Events, event)
		}
		all = append([]*historypb.History{history}, all...)
		run = history.GetEvents()[0].GetWorkflowExecutionStartedEventAttributes().GetContinuedExecutionRunId()
	}
	return all
}

// holdSubtractions registers an agent that answers a subtraction only once it is released.
func holdSubtractions(t testing.TB, e *Engine) (release func()) {
	released := make(chan struct{})
	agent := routertest.StartAgent(t, func(ctx context.Context, call dispatch.Call) (string, error) {
		if call.Tool == "subtract" {
			select {
			case <-released:
			case <-ctx.Done():
			}
		}
		return routertest.Calculate(ctx, call)
	})
	require.NoError(t, e.Register(t.Context(), agentAt(agent.URL)))
	return func() { close(released) }
}

// subtractions is a wide plan for that agent. Task i gives i-1.
func subtractions(n int) (tasks []compose.Task) {
	for i := range n {
		tasks = append(tasks, binary(another, "subtract", literal(i), literal(1)))
	}
	return tasks
}

func TestContract(t *testing.T) {
	q := newQueue(devserver.Start(t))
	startWorker(t, q, dispatch.DefaultLimit)
	routertest.Run(t, NewEngine(q))
}

func TestLargePlans(t *testing.T) {
	q := newQueue(devserver.Start(t))
	startWorker(t, q, dispatch.DefaultLimit)
	list, total := longList(500_000)
	for _, c := range []struct {
		name  string
		tasks []compose.Task
		want  int
	}{
		{"tree of 50,001", tree(builtin, 25_001), 25_001 * 25_002 / 2},
		{"chain of 50,000", chains(builtin, 1, 50_000), 50_000},
		{"the most tasks, all parents of one", funnel(builtin, router.MaxTasks-1), router.MaxTasks * (router.MaxTasks - 1) / 2},
		{"heavy sharing", mesh(builtin, 4000, 5, 16), 1},
		{"a list beyond a payload", list, total},
	} {
		t.Run(c.name, func(t *testing.T) {
			id := start(t, NewEngine(q), c.tasks)
			assert.Equal(t, completed(c.want), last(wait(t, NewEngine(q), id)))
			assert.Equal(t, completed(c.want), status(t, NewEngine(q), id, len(c.tasks)-1))
		})
	}

	t.Run("long results", func(t *testing.T) {
		e := NewEngine(q)
		verbose := routertest.StartAgent(t, func(context.Context, dispatch.Call) (string, error) { return "1" + strings.Repeat("0", 600_000), nil })
		require.NoError(t, e.Register(t.Context(), agentAt(verbose.URL)))
		statuses := wait(t, e, start(t, e, append(wide(another, 2), calculate("1+1"))))
		kept, refused := statuses[0], statuses[1]
		if kept.State == dispatch.Failed {
			kept, refused = refused, kept
		}
		assert.Equal(t, 600_000, strings.Count(kept.Text, "0"))
		assert.Contains(t, refused.Text, "room to keep")
		assert.Equal(t, completed(2), statuses[2])
	})
}

func TestBusyWorkerLeavesSlicesToOthers(t *testing.T) {
	const slices, concurrency = 60, 64
	q := newQueue(devserver.Start(t))
	e, tasks := NewEngine(q), subtractions(slices*remoteWidth)
	release := holdSubtractions(t, e)
	startWorker(t, q, concurrency)
	id := start(t, e, tasks)

	// By the time of a second heartbeat, it has had the chance to take them all.
	time.Sleep(time.Second + heartbeatInterval)
	now, err := e.describe(t.Context(), id)
	require.NoError(t, err)
	taken := 0
	for _, activity := range now.GetPendingActivities() {
		if activity.GetState() == enumspb.PENDING_ACTIVITY_STATE_STARTED {
			taken++
		}
	}
	assert.Less(t, taken, slices/2)
	release()
	assert.Equal(t, completed(len(tasks)-2), last(wait(t, e, id)))
}

// The server's limits are scaled down, to a history that the plan and its results overflow.
func TestPlanBeyondOneHistory(t *testing.T) {
	const historyBytes = 250_000
	q := newQueue(devserver.Start(t, fmt.Sprint("limit.historySize.error=", historyBytes), "limit.historySize.suggestContinueAsNew=50000"))
	startWorker(t, q, dispatch.DefaultLimit)
	e, tasks := NewEngine(q), chains(builtin, 1, 25_000)
	e.chunkBytes = 30_000
	id := start(t, e, tasks)
	assert.Equal(t, completed(len(tasks)), last(wait(t, e, id)))

	size := 0
	for _, history := range runs(t, q, q.workflowID(id)) {
		size += history.Size()
	}
	assert.Greater(t, size, historyBytes)
}

// shortRuns makes a server suggest continuing as new after two slices or so.
const shortRuns = "limit.historyCount.suggestContinueAsNew=12"

func TestAnyRouterAnswersAtAnyTime(t *testing.T) {
	q := newQueue(devserver.Start(t, shortRuns))
	e := NewEngine(q)
	release := holdSubtractions(t, e)
	const length = 6 * maxSliceTasks
	tasks := chains(builtin, 1, length)
	tasks[length-2] = binary(another, "subtract", result(length-3), literal(-1))
	id := start(t, e, tasks)

	expect := func(when string, want map[int]dispatch.Status) {
		for task, want := range want {
			assert.Equal(t, want, status(t, e, id, task), "task %d, %s", task, when)
			assert.Equal(t, want, status(t, NewEngine(q), id, task), "task %d, %s, from a new router", task, when)
		}
	}
	expect("before any worker", map[int]dispatch.Status{0: {State: dispatch.Pending}})

	stop := startWorker(t, q, 4)
	for deadline := time.Now().Add(time.Minute); status(t, e, id, length-2).State != dispatch.Executing; time.Sleep(20 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "the subtraction was never seen executing")
	}
	expect("in the middle", map[int]dispatch.Status{0: completed(1), length - 3: completed(length - 2), length - 1: {State: dispatch.Pending}})

	release()
	wait(t, e, id)
	stop()
	expect("with no worker left", map[int]dispatch.Status{0: completed(1), length / 2: completed(length/2 + 1), length - 1: completed(length)})
	assert.Greater(t, len(runs(t, q, q.workflowID(id))), 2, "it continued as new")
}

func TestOperatorsAndRegistry(t *testing.T) {
	server := devserver.Start(t, "frontend.sendRawWorkflowHistory=true")

	t.Run("a terminated composition fails its tasks", func(t *testing.T) {
		q := newQueue(server)
		e := NewEngine(q)
		id := start(t, e, wide(builtin, 2))
		require.Equal(t, dispatch.Pending, status(t, e, id, 1).State)
		require.NoError(t, q.Client.TerminateWorkflow(t.Context(), q.workflowID(id), "", "test"))
		assert.Contains(t, status(t, e, id, 1).Text, "terminated")
		assert.Equal(t, dispatch.Failed, last(wait(t, e, id)).State)
	})

	t.Run("the registry is bounded, and emptied by ending it", func(t *testing.T) {
		q := newQueue(server)
		e, agent := NewEngine(q), agentAt("http://127.0.0.1/unused")
		agent.Description = strings.Repeat("x", maxRegistryBytes/8)
		for i := range 8 {
			agent.ID = fmt.Sprint(i)
			require.NoError(t, e.Register(t.Context(), agent))
		}
		require.NoError(t, e.Register(t.Context(), agent), "the same again takes no room")
		agent.ID = "one more"
		assert.ErrorIs(t, e.Register(t.Context(), agent), router.ErrFull)

		require.NoError(t, q.Client.TerminateWorkflow(t.Context(), e.id(), "", "test"))
		require.NoError(t, e.Register(t.Context(), agent))
		agents, err := NewEngine(q).Agents(t.Context())
		require.NoError(t, err)
		assert.Len(t, agents, 1)
	})

	t.Run("histories hold no key", func(t *testing.T) {
		q := newQueue(server)
		startWorker(t, q, 4)
		api := routertest.Start(t, NewEngine(q))
		agentID := api.Register(routertest.StartAgent(t, routertest.Calculate).URL + "?token=hidden")
		code, reply := api.Do("POST", "/tasks/compose?wait=true&api-key="+routertest.Key, routertest.Tutorial(agentID))
		require.Equal(t, http.StatusOK, code, reply)
		_, id, _ := strings.Cut(reply, `"taskId":"`)

		composition := runs(t, q, q.workflowID(id[:len(agentID)]))[0]
		r, err := record{}.then(composition.GetEvents())
		require.NoError(t, err)
		job, err := r.job(0)
		require.NoError(t, err)
		stored := composition.String() + string(compose.Append(nil, job.Tasks, compose.Compact))
		assert.NotRegexp(t, "hidden|"+routertest.Key+"|"+storeKey, stored+runs(t, q, registry{q}.id())[0].String())
	})

	t.Run("unfinished compositions are bounded over all routers", func(t *testing.T) {
		q := newQueue(server)
		q.Name += " /%_-.:"
		id := start(t, NewEngine(q), wide(builtin, 2000))
		compose := func(size int) error {
			e := NewEngine(q)
			e.large.limit = 1
			return e.Start(t.Context(), router.Composition{ID: uuid.NewString(), Tasks: wide(builtin, 1), Size: size})
		}
		running := func(want int64) func() bool {
			return func() bool {
				n, err := q.countRunning(t.Context(), largeCompositionType)
				return err == nil && n == want
			}
		}
		require.Eventually(t, running(1), time.Minute, 50*time.Millisecond)
		require.ErrorIs(t, compose(largeBytes+1), router.ErrFull)
		require.NoError(t, compose(largeBytes))

		startWorker(t, q, 4)
		wait(t, NewEngine(q), id)
		require.Eventually(t, running(0), time.Minute, 50*time.Millisecond)
		require.NoError(t, compose(largeBytes+1))
	})
}

func TestLostAttemptRepeatsNoCallWithEffects(t *testing.T) {
	server := devserver.Start(t)
	q := newQueue(server)
	e := NewEngine(q)
	var calls atomic.Int32
	agent := routertest.StartAgent(t, func(ctx context.Context, call dispatch.Call) (string, error) {
		calls.Add(1)
		return routertest.Calculate(ctx, call)
	})
	require.NoError(t, e.Register(t.Context(), agentAt(agent.URL)))
	startWorker(t, through(t, server, q, func(request, _ any, send func() error) error {
		switch request.(type) { // Temporal hears nothing of the first attempt
		case *workflowservice.RespondActivityTaskCompletedRequest, *workflowservice.RecordActivityTaskHeartbeatRequest:
			if calls.Load() <= 2 {
				return nil
			}
		}
		return send()
	}), 4)

	unknown := calculate("1+1")
	unknown.AgentID = another
	statuses := wait(t, e, start(t, e, append(wide(another, 1), unknown)))
	assert.Equal(t, completed(1), statuses[0])
	assert.Equal(t, perhapsMade, statuses[1])
	assert.EqualValues(t, 3, calls.Load(), "the addition twice, and the other once")
}
