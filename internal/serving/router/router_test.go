package router_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/serving/gate"
	"github.com/calcc-dev/calcc/internal/serving/router"
	"github.com/calcc-dev/calcc/internal/serving/router/routertest"
)

func start(t testing.TB) *routertest.API { return routertest.Start(t, router.NewMemory(gate.New())) }

func task(agentID, tool, params string) string {
	return fmt.Sprintf(`{"agentId": %q, "operation": "tools/%s", "params": %s}`, agentID, tool, params)
}

func TestMemoryMeetsTheContract(t *testing.T) { routertest.Run(t, router.NewMemory(gate.New())) }

func TestRefusedTasks(t *testing.T) {
	const id = compose.DefaultAgentID
	api, tutorial := start(t), routertest.Tutorial(id)
	for _, c := range []struct {
		path, body string
		status     int
		message    string
	}{
		{"/tasks", `{`, 400, "not JSON"},
		{"/tasks", tutorial, 400, "must be a JSON object"},
		{"/tasks", task("me", "add", `{"a": 1, "b": 2}`), 422, "not a UUID"},
		{"/tasks", task(id, "teleport", `{}`), 422, "did not register"},
		{"/tasks", task(id, "add", `{"a": 1}`), 422, "missing"},
		{"/tasks", task(id, "add", `{"a": 1, "b": "2"}`), 422, "string"},
		{"/tasks", task(id, "add", `{"a": 1, "b": null}`), 422, "null"},
		{"/tasks", task(id, "add", `{"a": 1, "b": 1e999}`), 422, "1e999"},
		{"/tasks", task(id, "add", `{"a": 1, "b": 2, "c": 3}`), 422, "additional"},
		{"/tasks", task(id, "addList", `{"args": 5}`), 422, "array"},
		{"/tasks/compose", `[]`, 422, "no tasks"},
		{"/tasks/compose", strings.Replace(tutorial, `"parents":["2"]`, `"parents":["2","9"]`, 1), 422, "task 3: parent 9 does not exist"},
		{"/tasks/compose", strings.Replace(tutorial, `"parents":["0","1"]`, `"parents":["0","1","3"]`, 1), 422, "cycle"},
		{"/tasks/compose", strings.Replace(tutorial, `"b":{"source"`, `"c":{"source"`, 1), 422, "task 2: the params do not fit"},
	} {
		status, reply := api.Do("POST", c.path, c.body)
		assert.Equal(t, c.status, status, c.body)
		assert.Contains(t, reply, `{"error":"ValidationError","message":`)
		assert.Contains(t, reply, c.message)
	}
}

func TestTooManyValues(t *testing.T) {
	status, _ := start(t).Do("POST", "/tasks", task(compose.DefaultAgentID, "addList", `{"args": [`+strings.Repeat("1,", 2_000_000)+`1]}`))
	assert.Equal(t, http.StatusRequestEntityTooLarge, status)
}

func TestTooManyTasks(t *testing.T) {
	one := task("", "", "{}")
	status, reply := start(t).Do("POST", "/tasks/compose", "["+strings.Repeat(one+",", router.MaxTasks)+one+"]")
	assert.Equal(t, http.StatusRequestEntityTooLarge, status, reply)
}

func TestBodyAsAnEditorSavesIt(t *testing.T) {
	_, reply := start(t).Do("POST", "/tasks/compose?wait=true", "\uFEFF"+routertest.Tutorial(compose.DefaultAgentID)+"\r\n\r\n")
	assert.Contains(t, reply, `"0":45`)
}

func TestRegistration(t *testing.T) {
	api := start(t)
	with := func(urlKey, url, schema string) string {
		return fmt.Sprintf(`{"name": "n", %q: %q, "capabilities": {"tools": [{"name": "t", "inputSchema": %s}]}}`, urlKey, url, schema)
	}
	for body, want := range map[string]int{
		with("mcpUrl", api.URL, `{"type": "object"}`):                                                               201,
		with("mcpEndpoint", api.URL, `{"type": "object"}`):                                                          201,
		with("mcpUrl", api.URL, `{"$defs": {"n": {"type": "number"}}, "properties": {"a": {"$ref": "#/$defs/n"}}}`): 201,
		with("mcpUrl", "agent.js", `{}`):                                                                            400,
		with("mcpUrl", api.URL, `null`):                                                                             201,
		with("mcpUrl", api.URL, `{"$ref": "#"}`):                                                                    201,
		with("mcpUrl", api.URL, `{"$ref": "other.json"}`):                                                           201,
		with("mcpUrl", strings.Repeat("x", 300<<10), `{}`):                                                          413,
		`{"name": "n", "mcpUrl": "` + api.URL + `", "capabilities": {"tools": []}}`:                                 201,
		`{"name": "n", "mcpUrl": "` + api.URL + `"}`:                                                                400,
	} {
		status, reply := api.Do("POST", "/agents", body)
		assert.Equal(t, want, status, "%.200s: %s", body, reply)
	}
}

func TestAgentsAreNotFollowedToAnotherAddress(t *testing.T) {
	var followed atomic.Bool
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { followed.Store(true) }))
	defer elsewhere.Close()
	moved := httptest.NewServer(http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect))
	defer moved.Close()

	api := start(t)
	_, reply := api.Do("POST", "/tasks?wait=true", task(api.Register(moved.URL), "add", `{"a": 1, "b": 2}`))
	assert.Contains(t, reply, "Temporary Redirect")
	assert.False(t, followed.Load())
}

func composition(id string, tasks int, agentID, endpoint string) router.Composition {
	one, _ := compose.DecodeTask([]byte(task(agentID, "add", `{"a": 1, "b": 2}`)))
	c := router.Composition{ID: id, Endpoints: map[string]string{agentID: endpoint}}
	for i := range tasks {
		if c.Tasks = append(c.Tasks, one); i > 0 {
			c.Tasks[i].Parents = []int{0}
		}
	}
	return c
}

func TestDrainLetsAFreshAnswerBeFetched(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		engine, start := router.NewMemory(gate.New()), time.Now()
		require.NoError(t, engine.Start(t.Context(), composition("id", 1, compose.DefaultAgentID, "")))
		time.AfterFunc(500*time.Millisecond, func() { _, _ = engine.Status(t.Context(), "id", 0) })
		require.NoError(t, engine.Drain(t.Context()))
		assert.InDelta(t, 0.5, time.Since(start).Seconds(), 0.02)
	})
}

func TestTasksInFlightAreBoundedAndDrained(t *testing.T) {
	const agentID = "00000000-0000-4000-8000-000000000000"
	release := make(chan struct{})
	slow := routertest.StartAgent(t, func(context.Context, dispatch.Call) (string, error) {
		<-release
		return "", assert.AnError
	})
	engine := router.NewMemory(gate.New())
	api, tutorial := routertest.Start(t, engine), routertest.Tutorial(compose.DefaultAgentID)
	for _, id := range []string{"first", "second"} {
		require.NoError(t, engine.Start(t.Context(), composition(id, router.MaxTasks, agentID, slow.URL)))
	}
	status, _ := api.Do("POST", "/tasks/compose", tutorial)
	assert.Equal(t, http.StatusTooManyRequests, status)

	close(release)
	require.NoError(t, engine.Drain(t.Context()))
	last, err := engine.Status(t.Context(), "second", router.MaxTasks-1)
	require.NoError(t, err)
	assert.True(t, last.Finished())
	status, _ = api.Do("POST", "/tasks/compose", tutorial)
	assert.Equal(t, http.StatusServiceUnavailable, status)
}

func TestSearch(t *testing.T) {
	api := start(t)
	status, _ := api.Do("POST", "/agents", `{"name": "Market", "mcpUrl": "http://127.0.0.1:1/secret",
		"capabilities": {"tools": [{"name": "price", "description": "A share's latest quote", "inputSchema": {}}]}}`)
	require.Equal(t, http.StatusCreated, status)
	for query, want := range map[string][]string{
		"":                   {"calcc", "Market"},
		"query=market+QUOTE": {"Market"},
		"q=calculator":       {"calcc"},
		"query=secret":       {},
	} {
		status, reply := api.Do("GET", "/v1/agents/search?"+query, "")
		require.Equal(t, http.StatusOK, status)
		var found []struct{ Name string }
		require.NoError(t, json.Unmarshal([]byte(reply), &found))
		names := []string{}
		for _, agent := range found {
			names = append(names, agent.Name)
		}
		assert.Equal(t, want, names, query)
	}
}

func TestAShortBodyCannotAskForAHugeReply(t *testing.T) {
	api := start(t)
	long := strings.Repeat("9", 1<<20)
	id := api.Register(routertest.StartAgent(t, func(context.Context, dispatch.Call) (string, error) { return long, nil }).URL)
	tasks := slices.Repeat([]string{task(id, "add", `{"a": 1, "b": 2}`)}, 8)
	status, reply := api.Do("POST", "/tasks/compose?wait=true", "["+strings.Join(tasks, ",")+"]")
	require.Equal(t, http.StatusOK, status)
	assert.Equal(t, 4, strings.Count(reply, "may take 4 MiB more than its body"))
	assert.Less(t, len(reply), 9<<20)
}
