// Package routertest holds the contract that every router.Engine must meet, as
// tests over HTTP, and the loopback routers and agents that those tests use.
package routertest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/serving/router"
)

// Run tests an engine, which may already hold agents and tasks.
func Run(t *testing.T, engine router.Engine) {
	for _, c := range []struct {
		name string
		test func(t *testing.T, api, replica *API)
	}{
		{"both dialects", bothDialects},
		{"wait", wait},
		{"parents after children", parentsAfterChildren},
		{"registered agent", registeredAgent},
		{"execute is idempotent", executeIsIdempotent},
		{"own parents only", ownParentsOnly},
		{"failure reaches descendants only", failureReachesDescendantsOnly},
		{"tool error is final", toolErrorIsFinal},
		{"unreachable agent", unreachableAgent},
		{"values of every type", valuesOfEveryType},
		{"fates", fates},
		{"a lost read is tried again", lostReadIsTriedAgain},
		{"long chain", longChain},
		{"not found", notFound},
	} {
		t.Run(c.name, func(t *testing.T) { c.test(t, Start(t, engine), Start(t, engine)) })
	}
}

// call returns a task of two operands. One that is a string, such as "0", refers to that parent.
func call(agentID, tool string, a, b any) compose.Task {
	task := compose.Task{AgentID: agentID, Operation: compose.ToolPrefix + tool}
	for i, operand := range []any{a, b} {
		value := compose.Value{Literal: fmt.Append(nil, operand)}
		if position, ok := operand.(string); ok {
			ref := &compose.Reference{Field: "0", Type: compose.TypeNumber}
			ref.Task, _ = strconv.Atoi(position)
			task.Parents, value = append(task.Parents, ref.Task), compose.Value{Ref: ref}
		}
		task.Params = append(task.Params, compose.Param{Name: "ab"[i : i+1], Value: value})
	}
	return task
}

func body(tasks ...compose.Task) string { return string(compose.Append(nil, tasks, compose.Compact)) }

// Tutorial returns the compose body of (10 + 5) * (20 - 5) / 5.
func Tutorial(agentID string) string {
	return body(call(agentID, "add", 10, 5), call(agentID, "subtract", 20, 5), call(agentID, "multiply", "0", "1"), call(agentID, "divide", "2", 5))
}

func results(tasks []task) (all []any) {
	for _, task := range tasks {
		all = append(all, task.Result.First)
	}
	return all
}

const builtin = compose.DefaultAgentID

func bothDialects(t *testing.T, api, replica *API) {
	for _, prefix := range []string{"", "/v1"} {
		created := expect[[]task](api, http.StatusCreated, "POST", prefix+"/tasks/compose", Tutorial(builtin))
		require.Len(t, created, 4)
		assert.Equal(t, []string{"pending", "pending"}, []string{created[0].State, created[0].Status})

		id := created[3].TaskID
		replica.finish(id)
		assert.JSONEq(t, `{"taskId": "`+id+`", "state": "completed", "status": "completed",
			"result": {"0": 45, "type": "tool", "data": {"content": [{"type": "text", "text": "45"}]}}}`,
			string(expect[json.RawMessage](replica, http.StatusOK, "GET", prefix+"/tasks/"+id, "")))
		assert.EqualValues(t, 225, replica.finish(created[2].TaskID).Result.First)
	}
}

func wait(t *testing.T, api, _ *API) {
	tasks := expect[[]task](api, http.StatusOK, "POST", "/tasks/compose?wait=true", Tutorial(builtin))
	assert.Equal(t, []any{15.0, 15.0, 225.0, 45.0}, results(tasks))
}

func parentsAfterChildren(t *testing.T, api, _ *API) {
	tasks := expect[[]task](api, http.StatusOK, "POST", "/tasks/compose?wait=true",
		body(call(builtin, "multiply", "2", 2), call(builtin, "add", 1, 2), call(builtin, "add", "1", 4)))
	assert.Equal(t, []any{14.0, 3.0, 7.0}, results(tasks))
}

func registeredAgent(t *testing.T, api, replica *API) {
	agent := StartAgent(t, Calculate)
	id := api.Register(agent.URL + "/hidden/mcp?token=hidden")

	_, listed := replica.Do("GET", "/v1/agents", "")
	assert.Contains(t, listed, id)
	assert.Contains(t, listed, builtin)
	assert.NotContains(t, listed, "hidden")

	tasks := expect[[]task](replica, http.StatusOK, "POST", "/tasks/compose?wait=true", Tutorial(strings.ToUpper(id)))
	assert.EqualValues(t, 45, tasks[3].Result.First)
	assert.GreaterOrEqual(t, len(agent.Headers()), 4)
	assert.NotContains(t, fmt.Sprint(agent.Headers()), Key)
}

func executeIsIdempotent(t *testing.T, api, replica *API) {
	var calls atomic.Int32
	id := api.Register(StartAgent(t, func(ctx context.Context, c dispatch.Call) (string, error) {
		calls.Add(1)
		return Calculate(ctx, c)
	}).URL)
	one, err := json.Marshal(call(id, "add", 5, 3))
	require.NoError(t, err)
	created := expect[task](api, http.StatusCreated, "POST", "/v1/tasks", string(one))
	for range 3 {
		status, _ := replica.Do("POST", "/v1/tasks/"+created.TaskID+"/execute", "{}")
		assert.Contains(t, []int{http.StatusOK, http.StatusAccepted}, status)
		assert.EqualValues(t, 8, api.finish(created.TaskID).Result.First)
	}
	assert.EqualValues(t, 1, calls.Load())
}

// The subtraction stays open until a task two rounds deep, which does not need it, has been called.
func ownParentsOnly(t *testing.T, api, replica *API) {
	reached, release := make(chan struct{}, 1), make(chan struct{})
	id := api.Register(StartAgent(t, func(ctx context.Context, c dispatch.Call) (string, error) {
		switch c.Tool {
		case "subtract":
			select {
			case <-release:
			case <-ctx.Done():
			}
		case "multiply":
			reached <- struct{}{}
		}
		return Calculate(ctx, c)
	}).URL)
	created := expect[[]task](api, http.StatusCreated, "POST", "/tasks/compose",
		body(call(id, "subtract", 9, 1), call(id, "add", 1, 2), call(id, "multiply", "1", 2), call(id, "add", "0", "2")))
	select {
	case <-reached:
	case <-time.After(20 * time.Second):
		require.Fail(t, "a task waited for one that is not its parent")
	}
	open := expect[task](replica, http.StatusAccepted, "GET", "/tasks/"+created[3].TaskID, "")
	assert.Contains(t, []string{"pending", "executing"}, open.State)

	close(release)
	assert.EqualValues(t, 14, replica.finish(created[3].TaskID).Result.First)
}

func failureReachesDescendantsOnly(t *testing.T, api, _ *API) {
	cleanup := call(builtin, "add", 2, 2)
	cleanup.Parents, cleanup.ExecuteOnParentFailure = []int{0}, true
	tasks := expect[[]task](api, http.StatusOK, "POST", "/tasks/compose?wait=true", body(
		call(builtin, "divide", 1, 0), call(builtin, "add", 1, 2), call(builtin, "add", "0", "1"), call(builtin, "add", "2", 1), cleanup))

	assert.Equal(t, []any{nil, 3.0, nil, nil, 4.0}, results(tasks))
	assert.Contains(t, tasks[0].Result.Error, "division by zero")
	for _, descendant := range tasks[2:4] {
		assert.Equal(t, "failed", descendant.State)
		assert.Contains(t, descendant.Result.Error, "task 0 failed: division by zero")
	}
}

func toolErrorIsFinal(t *testing.T, api, _ *API) {
	var calls atomic.Int32
	id := api.Register(StartAgent(t, func(context.Context, dispatch.Call) (string, error) {
		calls.Add(1)
		return "", errors.New("out of beads")
	}).URL)
	tasks := expect[[]task](api, http.StatusOK, "POST", "/tasks/compose?wait=true", body(call(id, "add", 1, 2)))
	assert.Equal(t, "out of beads", tasks[0].Result.Error)
	assert.EqualValues(t, 1, calls.Load())
}

func unreachableAgent(t *testing.T, api, _ *API) {
	broken := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer broken.Close()
	tasks := expect[[]task](api, http.StatusOK, "POST", "/tasks/compose?wait=true", Tutorial(api.Register(broken.URL+"/hidden?token=hidden")))
	for _, task := range tasks {
		assert.Equal(t, "failed", task.State)
		assert.Contains(t, task.Result.Error, dispatch.ErrNoAnswer.Error())
		assert.NotContains(t, task.Result.Error, "hidden")
	}
}

func longChain(t *testing.T, api, _ *API) {
	const length = 3000
	chain := []compose.Task{call(builtin, "add", 0, 1)}
	for i := 1; i < length; i++ {
		chain = append(chain, call(builtin, "add", strconv.Itoa(i-1), 1))
	}
	tasks := expect[[]task](api, http.StatusOK, "POST", "/tasks/compose?wait=true", body(chain...))
	assert.EqualValues(t, length, tasks[length-1].Result.First)
	assert.EqualValues(t, length/2, api.finish(tasks[length/2-1].TaskID).Result.First)
}

func notFound(t *testing.T, api, _ *API) {
	const unknown = "00000000-0000-4000-8000-000000000000"
	last := expect[[]task](api, http.StatusOK, "POST", "/tasks/compose?wait=true", Tutorial(builtin))[3].TaskID
	for _, id := range []string{"nonsense", unknown + ".0", last + "0"} {
		expect[any](api, http.StatusNotFound, "GET", "/tasks/"+id, "")
		expect[any](api, http.StatusNotFound, "POST", "/tasks/"+id+"/execute", "{}")
	}
	_, refusal := api.Do("POST", "/tasks/compose", Tutorial(unknown))
	assert.Contains(t, refusal, `"error":"NotFound"`)
}
