package router

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/running/platform"
	"github.com/calcc-dev/calcc/internal/running/remote"
	"github.com/calcc-dev/calcc/internal/running/schema"
	"github.com/calcc-dev/calcc/internal/serving/server"
)

const (
	// maxPreferredWait caps the header "Prefer: wait=SECONDS".
	maxPreferredWait = 30
	// maxValues bounds the memory of a decoded body, where "1," takes many times its two bytes.
	maxValues = 2_000_000
)

func (rt *router) createTask(w http.ResponseWriter, r *http.Request) {
	decode := func(body []byte) ([]compose.Task, error) {
		task, err := compose.DecodeTask(body)
		return []compose.Task{task}, err
	}
	if status, tasks := rt.submit(w, r, decode); tasks != nil {
		server.WriteJSON(w, status, tasks[0])
	}
}

func (rt *router) compose(w http.ResponseWriter, r *http.Request) {
	if status, tasks := rt.submit(w, r, compose.Decode); tasks != nil {
		server.WriteJSON(w, status, tasks)
	}
}

// submit starts the tasks of a request and returns what to say of them. If it
// refuses them, it answers the request and returns none.
func (rt *router) submit(w http.ResponseWriter, r *http.Request, decode func([]byte) ([]compose.Task, error)) (int, []platform.Task) {
	body, ok := server.ReadBody(w, r)
	if !ok {
		return 0, nil
	}
	c := Composition{ID: newUUID(), Size: len(body)}
	err := rt.gate.Do(r.Context(), len(body), func() (err error) {
		if bytes.Count(body, []byte{','}) >= maxValues {
			return tooLarge(fmt.Errorf("the body holds more than %d values", maxValues))
		}
		if c.Tasks, err = decode(body); err != nil {
			return malformed(err)
		}
		return rt.check(r.Context(), &c)
	})
	if err == nil {
		err = rt.engine.Start(r.Context(), c)
	}
	if err != nil {
		answer(w, 0, nil, err)
		return 0, nil
	}

	tasks := make([]platform.Task, len(c.Tasks))
	if wait, _ := strconv.ParseBool(r.URL.Query().Get("wait")); wait {
		if statuses, err := rt.engine.Wait(r.Context(), c.ID); err == nil {
			for i, status := range statuses {
				tasks[i] = platform.NewTask(taskID(c.ID, i), status)
			}
			return http.StatusOK, tasks
		}
		// The tasks were accepted all the same, so the client must have their ids.
	}
	for i := range tasks {
		tasks[i] = platform.NewTask(taskID(c.ID, i), dispatch.Status{State: dispatch.Pending})
	}
	return http.StatusCreated, tasks
}

// check validates a composition against its agents' schemas, and notes their endpoints.
func (rt *router) check(ctx context.Context, c *Composition) error {
	if len(c.Tasks) > MaxTasks {
		return tooLarge(fmt.Errorf("the composition has %d tasks, and this router takes %d", len(c.Tasks), MaxTasks))
	}
	if err := compose.Validate(c.Tasks); err != nil {
		return invalid(err)
	}
	callees := map[string]*callee{}
	c.Endpoints = map[string]string{}
	c.Schema = func(task *compose.Task) *schema.Schema {
		name, _ := task.Tool()
		return callees[task.AgentID].tools[name].schema
	}
	c.Reads = func(call dispatch.Call) bool { return callees[call.AgentID].tools[call.Tool].reads }
	for i := range c.Tasks {
		task := &c.Tasks[i]
		task.AgentID = strings.ToLower(task.AgentID)
		callee := callees[task.AgentID]
		if callee == nil {
			var err error
			if callee, err = rt.callee(ctx, task.AgentID); err != nil {
				return fmt.Errorf("task %d: %w", i, err)
			}
			callees[task.AgentID] = callee
		}
		if task.AgentID != compose.DefaultAgentID {
			c.Endpoints[task.AgentID] = callee.endpoint
		}
		name, isTool := task.Tool()
		signature, registered := callee.tools[name]
		if !isTool || !registered {
			return invalid(fmt.Errorf("task %d: the agent did not register %.60q", i, task.Operation))
		}
		if err := signature.check(task); err != nil {
			reason := strings.TrimPrefix(err.Error(), "validating root: ")
			return invalid(fmt.Errorf("task %d: the params do not fit the inputSchema of %.60q: %s", i, name, remote.Excerpt(reason)))
		}
	}
	return nil
}

func (rt *router) showTask(w http.ResponseWriter, r *http.Request) {
	id := r.PathValue("id")
	status, err := rt.status(r, id, acceptWait(w, r))
	if errors.Is(err, ErrNotFound) {
		err = fmt.Errorf("task %.60q was %w; it never existed, or its result is no longer kept", id, ErrNotFound)
	}
	platform.SetTiming(w.Header(), status.Took)
	code := http.StatusAccepted
	if status.Finished() {
		code = http.StatusOK
	}
	answer(w, code, platform.NewTask(id, status), err)
}

// acceptWait returns the seconds for which a client would rather wait than poll (RFC 7240).
// Confirming them tells the client that it need not pace its requests.
func acceptWait(w http.ResponseWriter, r *http.Request) int {
	preferred, prefersWait := strings.CutPrefix(r.Header.Get("Prefer"), "wait=")
	seconds, _ := strconv.Atoi(preferred)
	if !prefersWait || seconds <= 0 {
		return 0
	}
	seconds = min(seconds, maxPreferredWait)
	w.Header().Set("Preference-Applied", fmt.Sprint("wait=", seconds))
	return seconds
}

// status looks a task up, once its composition has ended or the seconds are up.
func (rt *router) status(r *http.Request, id string, seconds int) (dispatch.Status, error) {
	composition, position, ok := splitTaskID(id)
	if !ok {
		return dispatch.Status{}, ErrNotFound
	}
	status, err := rt.engine.Status(r.Context(), composition, position)
	if err != nil || status.Finished() || seconds <= 0 {
		return status, err
	}
	ctx, cancel := context.WithTimeout(r.Context(), time.Duration(seconds)*time.Second)
	defer cancel()
	if statuses, err := rt.engine.Wait(ctx, composition); err == nil {
		return statuses[position], nil
	}
	return rt.engine.Status(r.Context(), composition, position)
}

// A task's id names its composition and position, so no engine needs an index of tasks.
func taskID(composition string, position int) string {
	return composition + "." + strconv.Itoa(position)
}

func splitTaskID(id string) (composition string, position int, ok bool) {
	composition, digits, _ := strings.Cut(id, ".")
	position, err := strconv.Atoi(digits)
	return composition, position, err == nil && position >= 0 && compose.IsAgentID(composition)
}
