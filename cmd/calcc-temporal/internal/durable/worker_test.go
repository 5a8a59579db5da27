package durable

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/activity"

	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/running/platform"
	"github.com/calcc-dev/calcc/internal/serving/router"
	"github.com/calcc-dev/calcc/internal/serving/router/routertest"
)

func agentAt(url string) router.Agent {
	return router.Agent{ID: another, Registration: platform.Registration{Name: "another", MCPURL: url}}
}

func callsTo(t *testing.T, url string, concurrency int) *calls {
	agent := newCallee(url, []platform.Tool{
		{Name: "price", Annotations: []byte(`{"readOnlyHint": true}`)},
		{Name: "set", Annotations: []byte(`{"idempotentHint": true}`)},
		{Name: "pay", Annotations: []byte(`{"readOnlyHint": false}`)},
	})
	c := newCalls(concurrency, func(_ context.Context, id string) (callee, error) { return map[string]callee{another: agent}[id], nil })
	c.firstPause = time.Millisecond
	t.Cleanup(c.close)
	return c
}

// runSlices runs the activity for each slice in turn, with a record in place of a history.
// The first slice goes on from a heartbeat, if one is given.
func runSlices(t *testing.T, c *calls, tasks []compose.Task, heartbeat ...dispatch.Status) []dispatch.Status {
	positions, err := cut(tasks)
	require.NoError(t, err)
	s, chunks, err := prepare(tasks, positions, chunkBytes)
	require.NoError(t, err)
	r := &record{}
	require.NoError(t, r.begin(s, chunks[0]))
	for _, chunk := range chunks[1:] {
		require.NoError(t, r.receive(chunk))
	}
	runner := &sliceRunner{calls: c, history: func(context.Context, string, string, func(*record) bool) (*record, error) { return r, nil }}
	for slice := range positions {
		env := newSuite().NewTestActivityEnvironment()
		env.RegisterActivityWithOptions(runner.run, activity.RegisterOptions{Name: sliceType})
		if slice == 0 && heartbeat != nil {
			env.SetHeartbeatDetails(pack(heartbeat, sliceRoom))
		}
		returned, err := env.ExecuteActivity(sliceType, slice)
		require.NoError(t, err)
		require.NoError(t, returned.Get(&r.slices[slice].outcome))
	}
	statuses, err := r.statuses()
	require.NoError(t, err)
	return statuses
}

func completed(value any) dispatch.Status {
	return dispatch.Status{State: dispatch.Completed, Text: fmt.Sprint(value)}
}

func last(statuses []dispatch.Status) dispatch.Status { return statuses[len(statuses)-1] }

func TestResultsAndFailuresCrossSlices(t *testing.T) {
	c, tasks := callsTo(t, "", 4), tree(builtin, 2000)
	assert.Equal(t, completed(2001000), last(runSlices(t, c, tasks)))

	tasks[7] = binary(builtin, "divide", literal(1), literal(0))
	statuses := runSlices(t, c, tasks)
	assert.Contains(t, last(statuses).Text, "task 7 failed: division by zero")
	assert.Equal(t, completed(9), statuses[8])
}

func TestAttemptGoesOnFromTheHeartbeat(t *testing.T) {
	statuses := runSlices(t, callsTo(t, "", 1), chains(builtin, 1, 3),
		completed(100), dispatch.Status{State: dispatch.Executing}, dispatch.Status{State: dispatch.Pending})
	assert.Equal(t, []dispatch.Status{completed(100), completed(101), completed(102)}, statuses)
}

func TestHeartbeatOmitsWhatAnEndedAttemptFails(t *testing.T) {
	ctx, cutShort := context.WithCancel(t.Context())
	p, job := &progress{}, dispatch.Job{Tasks: chains(builtin, 1, 3), Positions: []int{0, 1, 2}, Known: map[int]dispatch.Status{}}
	require.NoError(t, p.track(ctx, &job, sliceRoom))
	dispatch.Run(ctx, func(ctx context.Context, call dispatch.Call) (string, error) {
		if strings.Contains(string(call.Args), `"a":1`) {
			cutShort()
			return "", ctx.Err()
		}
		return "1", nil
	}, job)
	saved, err := unpack(p.save())
	require.NoError(t, err)
	assert.Equal(t, []dispatch.Status{completed(1), {State: dispatch.Executing}, {State: dispatch.Pending}}, saved)
}

func TestOnlyALostCallIsRepeated(t *testing.T) {
	lost, verdict := fmt.Errorf("%w: reset", dispatch.ErrNoAnswer), errors.New("division by zero")
	c := callsTo(t, "", 1)
	for _, step := range []struct {
		why, workflow string
		answers       []error // the last one repeats
		tries         int
	}{
		{"a verdict is final", "a", []error{verdict}, 1},
		{"an outage is ridden out", "a", []error{lost, lost, nil}, 3},
		{"but not for ever", "a", []error{lost}, maxTries},
		{"and not twice for one workflow", "a", []error{lost}, 1},
		{"another has its own patience", "b", []error{lost, nil}, 2},
		{"an answer restores it", "a", []error{lost}, maxTries},
	} {
		tries := 0
		_, err := c.retry(t.Context(), step.workflow, another, func() bool { return true }, func() (string, error) {
			tries++
			return "", step.answers[min(tries, len(step.answers))-1]
		})
		assert.Equal(t, step.answers[len(step.answers)-1], err, step.why)
		assert.Equal(t, step.tries, tries, step.why)
	}
}

func TestCallWithEffectsIsRepeatedOnlyIfNotMade(t *testing.T) {
	for answer, want := range map[error]int{dispatch.ErrNoAnswer: 1, errors.Join(dispatch.ErrNoAnswer, dispatch.ErrNotMade): maxTries} {
		tries := 0
		_, err := callsTo(t, "", 1).retry(t.Context(), "a", another, func() bool { return false }, func() (string, error) {
			tries++
			return "", answer
		})
		assert.Equal(t, answer, err)
		assert.Equal(t, want, tries, answer)
	}
}

func TestResumedSliceMakesOnlyHarmlessCalls(t *testing.T) {
	with := func(agentID, tool string, params ...string) compose.Task {
		call := task(agentID, tool)
		for _, name := range params {
			call.Params = append(call.Params, compose.Param{Name: name, Value: literal(1)})
		}
		return call
	}
	after := func(parent int, call compose.Task) compose.Task {
		call.Parents = []int{parent}
		return call
	}
	job := dispatch.Job{Known: map[int]dispatch.Status{100: {State: dispatch.Failed}}, Observe: func(int, dispatch.Status) {}}
	steps := []struct {
		task    compose.Task
		unknown bool
	}{
		{with(builtin, "calculate", "expression"), false},
		{with(another, "add", "b", "a"), false},
		{with(another, "addList", "args"), false},
		{with(another, "price"), false},
		{with(another, "set"), true},
		{with(another, "add", "item", "count"), true},
		{with(another, "pay", "a", "b"), true},
		{after(6, with(another, "pay")), true}, // the lost attempt may have made both
		{after(3, with(another, "pay")), true}, // whatever the price does this time
		{after(100, with(another, "pay")), false},
		{after(9, with(another, "pay")), false},
	}
	for position, step := range steps {
		job.Tasks, job.Positions = append(job.Tasks, step.task), append(job.Positions, position)
	}
	callees, err := callsTo(t, "", 1).find(t.Context(), job.Tasks)
	require.NoError(t, err)
	callees.resume(&job)
	for position, step := range steps {
		assert.Equal(t, step.unknown, job.Known[position] == perhapsMade, "task %d", position)
	}
}

func TestMembersCrossSlices(t *testing.T) {
	agent := routertest.StartAgent(t, func(context.Context, dispatch.Call) (string, error) { return `{"high": 9, "wind": {"speed": 4}}`, nil })
	tasks := wide(another, 4*remoteWidth)
	member := func(task int, field string) compose.Value {
		return compose.Value{Ref: &compose.Reference{Task: task, Field: field, Type: compose.TypeNumber}}
	}
	var terms []compose.Value
	for i := range tasks {
		terms = append(terms, member(i, []string{"high", "wind.speed"}[i%2]))
	}
	assert.Equal(t, completed(2*remoteWidth*(9+4)), last(runSlices(t, callsTo(t, agent.URL, 4), append(tasks, sum(builtin, terms)))))
}

func TestAToolsNameCrossesSlices(t *testing.T) {
	agent := routertest.StartAgent(t, func(context.Context, dispatch.Call) (string, error) { return `{"add": 2}`, nil })
	tasks := funnel(another, 4*remoteWidth)
	tasks[4*remoteWidth].AgentID = builtin
	assert.Equal(t, completed(8*remoteWidth), last(runSlices(t, callsTo(t, agent.URL, 4), tasks)))
}

func TestDroppedConnectionIsNoFailure(t *testing.T) {
	agent := routertest.StartAgent(t, routertest.Calculate)
	var requests atomic.Int32
	flaky := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1)%6 == 0 {
			panic(http.ErrAbortHandler)
		}
		agent.Config.Handler.ServeHTTP(w, r)
	}))
	defer flaky.Close()
	assert.Equal(t, completed(12), last(runSlices(t, callsTo(t, flaky.URL, 1), chains(another, 1, 12))))
}

func TestConcurrencyIsCappedAcrossSlices(t *testing.T) {
	const concurrency = 3
	var open, over atomic.Int32
	c := callsTo(t, routertest.StartAgent(t, func(ctx context.Context, call dispatch.Call) (string, error) {
		if open.Add(1) > concurrency {
			over.Add(1)
		}
		defer open.Add(-1)
		time.Sleep(5 * time.Millisecond)
		return routertest.Calculate(ctx, call)
	}).URL, concurrency)
	var compositions sync.WaitGroup
	for range 4 {
		compositions.Go(func() { assert.Equal(t, completed(12), last(runSlices(t, c, wide(another, 12)))) })
	}
	compositions.Wait()
	assert.Zero(t, over.Load())
}

// noise is text that does not compress.
func noise(random *rand.Rand, n int) string {
	text := make([]byte, n)
	for i := range text {
		text[i] = byte(' ' + random.IntN(95))
	}
	return string(text)
}

func TestOutcomeFitsAPayload(t *testing.T) {
	random, p := rand.New(rand.NewPCG(5, 6)), &progress{room: room(1)}
	statuses := dispatch.Run(t.Context(), p.withinRoom(func(_ context.Context, call dispatch.Call) (string, error) {
		if strings.Contains(string(call.Args), "0,") {
			return noise(random, 50_000), nil
		}
		return "", errors.New(noise(random, 3000))
	}), dispatch.Job{Tasks: wide(builtin, maxSliceTasks), Limit: 1})

	packed := pack(statuses, p.room)
	assert.Less(t, len(packed), 2<<20)
	kept, err := unpack(packed)
	require.NoError(t, err)
	assert.Equal(t, statuses[0], kept[0], "a result is kept whole")
	assert.Contains(t, kept[1020].Text, "it has 50000 bytes", "or not at all")
}
