package routertest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/running/platform"
)

// registerLoosely registers an agent's add with no annotations, and with a type only for the parameter id.
// The pattern is one that Go cannot compile.
func registerLoosely(api *API, url string) string {
	const registration = `{"name": "shop", "mcpUrl": %q, "capabilities": {"tools": [
		{"name": "add", "inputSchema": {"properties": {"id": {"type": "string", "pattern": "^(?!0)"}}}}]}}`
	return expect[struct{ ID string }](api, http.StatusCreated, "POST", "/agents", fmt.Sprintf(registration, url)).ID
}

func valuesOfEveryType(t *testing.T, api, _ *API) {
	answers := []string{`{"z":12345678901234567890.10,"a":[null,true,"7"]}`, `Payment sent`, `null`, `false`, `{"result": []}`, `1.50`}
	values := []string{answers[0], `"Payment sent"`, `null`, `false`, `[]`, `1.50`}
	id := registerLoosely(api, StartAgent(t, func(_ context.Context, c dispatch.Call) (string, error) {
		var args struct{ Answer *int }
		if err := json.Unmarshal(c.Args, &args); err != nil || args.Answer == nil {
			return string(c.Args), err
		}
		return answers[*args.Answer], nil
	}).URL)

	var tasks []compose.Task
	echo, want := compose.Task{AgentID: id, Operation: "tools/add"}, "{"
	refer := func(name string, task int) compose.Param {
		return compose.Param{Name: name, Value: compose.Value{Ref: &compose.Reference{Task: task, Field: "0", Type: compose.TypeNumber}}}
	}
	for i, value := range values {
		ask := compose.Param{Name: "answer", Value: compose.Value{Literal: fmt.Append(nil, i)}}
		tasks = append(tasks, compose.Task{AgentID: id, Operation: "tools/add", Params: []compose.Param{ask}})
		echo.Parents, echo.Params = append(echo.Parents, i), append(echo.Params, refer(fmt.Sprint("v", i), i))
		want += fmt.Sprintf(`"v%d":%s,`, i, value)
	}
	echo.Params = append(echo.Params, refer("id", len(values)-1))

	done := expect[[]struct{ Result map[string]json.RawMessage }](api, http.StatusOK, "POST", "/tasks/compose?wait=true", body(append(tasks, echo)...))
	for i, value := range append(values, want+`"id":"1.50"}`) {
		assert.Equal(t, value, string(done[i].Result["0"]), "%s", done[i].Result["error"])
	}
}

// dropCalls serves an agent behind a proxy that hangs up on the first n calls, and counts all of them.
func dropCalls(t *testing.T, agent *Agent, n int32) (url string, calls *atomic.Int32) {
	calls = new(atomic.Int32)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sent, _ := io.ReadAll(r.Body)
		if bytes.Contains(sent, []byte("tools/call")) && calls.Add(1) <= n {
			panic(http.ErrAbortHandler)
		}
		r.Body = io.NopCloser(bytes.NewReader(sent))
		agent.Config.Handler.ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL, calls
}

func lostReadIsTriedAgain(t *testing.T, api, _ *API) {
	url, calls := dropCalls(t, StartAgent(t, Calculate), 1)
	tasks := expect[[]task](api, http.StatusOK, "POST", "/tasks/compose?wait=true", body(call(api.Register(url), "add", 1, 2)))
	assert.Equal(t, []any{3.0}, results(tasks))
	assert.EqualValues(t, 2, calls.Load())
}

func fates(t *testing.T, api, _ *API) {
	agent := StartAgent(t, func(_ context.Context, c dispatch.Call) (string, error) {
		if string(c.Args) == `{"id":"declined"}` {
			return "", errors.New("declined")
		}
		return "Payment sent", nil
	})
	mute, lost := dropCalls(t, agent, math.MaxInt32)
	shop, muted := registerLoosely(api, agent.URL), registerLoosely(api, mute)
	pay := func(agentID, id string, parents ...int) compose.Task {
		param := compose.Param{Name: "id", Value: compose.Value{Literal: fmt.Appendf(nil, "%q", id)}}
		return compose.Task{AgentID: agentID, Operation: "tools/add", Parents: parents, Params: []compose.Param{param}}
	}
	var got []dispatch.Fate
	for _, task := range expect[[]platform.Task](api, http.StatusOK, "POST", "/tasks/compose?wait=true", body(
		pay(shop, "first"), pay(shop, "declined", 0), pay(shop, "third", 1), pay(muted, "lost"), pay(shop, "fifth", 3), call(builtin, "add", "0", 1),
	)) {
		status, err := task.Read()
		require.NoError(t, err)
		got = append(got, status.Fate())
	}
	assert.Equal(t, []dispatch.Fate{
		dispatch.FateMade, dispatch.FateFailed, dispatch.FateNotStarted, dispatch.FateUnknown, dispatch.FateNotStarted, dispatch.FateNotStarted,
	}, got)
	assert.EqualValues(t, 1, lost.Load())
}
