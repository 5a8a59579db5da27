package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/running/check"
	"github.com/calcc-dev/calcc/internal/serving/agent"
	"github.com/calcc-dev/calcc/internal/serving/gate"
	"github.com/calcc-dev/calcc/internal/serving/router"
	"github.com/calcc-dev/calcc/internal/serving/router/routertest"
	"github.com/calcc-dev/calcc/planner"
)

const key = "the-secret-key"

// script stands in for the network and for a router that is asked to run the
// tutorial, so that the client's waits pass on synctest's clock.
type script struct {
	// before may answer a request first; a status of 0 passes, and -1 drops the connection.
	before func(request string, seen int) (int, string)
	// task describes one of the tasks "0" to "3".
	task func(s *script, id string) string

	mu       sync.Mutex
	requests []string
}

func (s *script) count(request string) (n int) {
	for _, r := range s.requests {
		if r == request {
			n++
		}
	}
	return n
}

func (s *script) RoundTrip(r *http.Request) (*http.Response, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	request, status, body := r.Method+" "+r.URL.RequestURI(), 0, ""
	if s.before != nil {
		status, body = s.before(request, s.count(request))
	}
	s.requests = append(s.requests, request)
	switch {
	case status < 0:
		return nil, io.EOF
	case status > 0:
	case request == composing:
		status, body = 201, `[{"taskId": "0"}, {"taskId": "1"}, {"taskId": "2"}, {"taskId": "3"}]`
	case r.Method == http.MethodPost:
		status = 204
	default:
		status, body = 200, s.task(s, path.Base(r.URL.Path))
	}
	reply := httptest.NewRecorder()
	if status == http.StatusTooManyRequests {
		reply.Header().Set("Retry-After", "3")
	}
	reply.WriteHeader(status)
	_, _ = reply.WriteString(body)
	return reply.Result(), nil
}

const composing = "POST /v1/tasks/compose"

func completed(_ *script, id string) string {
	return fmt.Sprintf(`{"status": "completed", "result": {"0": %d}}`, map[string]int{"0": 15, "1": 15, "2": 225, "3": 45}[id])
}

func (s *script) run(t *testing.T) (answer float64, took time.Duration, err error) {
	plan := compile(t, tutorial, planner.Default)
	result, took, err := runThrough(t, s, plan, time.Minute)
	return result.Answer.Number, took, err
}

// runThrough runs a plan on synctest's clock.
func runThrough(t *testing.T, network http.RoundTripper, plan *planner.Plan, limit time.Duration) (result check.Result, took time.Duration, err error) {
	synctest.Test(t, func(t *testing.T) {
		r, badURL := NewRouter("http://127.0.0.1/v1/", key)
		require.NoError(t, badURL)
		r.http = &http.Client{Transport: network}
		ctx, cancel := context.WithTimeout(t.Context(), limit)
		defer cancel()
		start := time.Now()
		result, err = Run(ctx, r, plan, Options{})
		took = time.Since(start)
	})
	return result, took, err
}

func TestRidesOutPassingTrouble(t *testing.T) {
	s := &script{task: completed, before: func(request string, seen int) (int, string) {
		trouble := []int{404, 404, 500, -1, 503, 429, 0}
		if request == composing {
			trouble = []int{429, 429, 0}
		}
		return trouble[seen], ""
	}}
	answer, took, err := s.run(t)
	require.NoError(t, err)
	assert.EqualValues(t, 45, answer)
	assert.GreaterOrEqual(t, took, 9*time.Second, "Retry-After")
}

func TestNeverResendsWhatMayHaveBeenAccepted(t *testing.T) {
	for _, status := range []int{-1, 500, 502, 503, 504, 200} {
		s := &script{before: func(string, int) (int, string) { return status, "<html>" }}
		_, _, err := s.run(t)
		require.Error(t, err)
		assert.Equal(t, []string{composing}, s.requests, status)
	}
}

func TestGivesUpOnLastingTrouble(t *testing.T) {
	for status, want := range map[int]string{404: "404 Not Found: no [key]", 500: "500", -1: "closed the connection", 401: "CALCC_API_KEY", 307: "no redirect"} {
		s := &script{before: func(request string, _ int) (int, string) {
			if request == composing {
				return 0, ""
			}
			return status, `{"message": "no ` + key + `"}`
		}}
		_, took, err := s.run(t)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), key)
		assert.LessOrEqual(t, took, patience)
	}
}

func TestADeadlineKeepsTheTroubleBeforeIt(t *testing.T) {
	start := sync.OnceValue(time.Now)
	s := &script{task: func(*script, string) string { return `{"state": "executing"}` }, before: func(string, int) (int, string) {
		if time.Since(start()) > 50*time.Second {
			return -1, ""
		}
		return 0, ""
	}}
	_, _, err := s.run(t)
	require.ErrorContains(t, err, "closed the connection, and then context deadline exceeded")
}

func TestARouterThatWaitsToBeTold(t *testing.T) {
	s := &script{task: func(s *script, id string) string {
		if s.count("POST /v1/tasks/"+id+"/execute") == 0 {
			return `{"state": "pending"}`
		}
		return completed(s, id)
	}}
	answer, _, err := s.run(t)
	require.NoError(t, err)
	assert.EqualValues(t, 45, answer)
	assert.Len(t, slices.DeleteFunc(s.requests, func(r string) bool { return !strings.HasSuffix(r, "/execute") }), 4)
}

func TestAFailedParentWhoseChildrenStayPending(t *testing.T) {
	s := &script{task: func(s *script, id string) string {
		return map[string]string{
			"0": completed(s, id), "1": `{"state": "failed", "result": {"type": "error", "error": "` + key + ` has expired"}}`,
			"2": `{"state": "pending"}`, "3": `{"state": "pending"}`,
		}[id]
	}}
	_, _, err := s.run(t)
	assert.Equal(t, "20 - 5: task 1 (subtract) failed: [key] has expired", blamed(t, err))
}

func TestDeadline(t *testing.T) {
	s := &script{task: func(*script, string) string { return `{"state": "executing"}` }}
	_, took, err := s.run(t)
	require.ErrorIs(t, err, context.DeadlineExceeded)
	assert.Equal(t, time.Minute, took)
	assert.Less(t, len(s.requests), 500, "polling slows down")
}

func TestAShortKeyDoesNotSpoilAnAgentsID(t *testing.T) {
	const id = "11111111-2222-4333-8444-555555555555"
	r, err := NewRouter("http://127.0.0.1", "2222")
	require.NoError(t, err)
	r.http = &http.Client{Transport: &script{before: func(string, int) (int, string) { return 201, `{"agentId": "` + id + `"}` }}}
	got, err := r.Register(t.Context(), agent.Registration(""))
	require.NoError(t, err)
	assert.Equal(t, id, got)
}

func TestThroughOurRouter(t *testing.T) {
	r, err := NewRouter(routertest.Start(t, router.NewMemory(gate.New())).URL, routertest.Key)
	require.NoError(t, err)
	plan := compile(t, tutorial, planner.Default)
	result, err := Run(t.Context(), r, plan, Options{})
	require.NoError(t, err)
	assert.Equal(t, "45", result.String())
	assert.False(t, r.pace.applies(), "it holds polls open")

	broken := routertest.StartAgent(t, except("subtract", "", errors.New("no")))
	id, err := r.Register(t.Context(), agent.Registration(broken.URL))
	require.NoError(t, err)
	_, err = Run(t.Context(), r, plan, Options{AgentID: id})
	assert.Equal(t, "20 - 5: task 1 (subtract) failed: no", blamed(t, err))
}

func TestATimeoutPointsAtTheTaskThatHangs(t *testing.T) {
	s := &script{task: func(s *script, id string) string {
		return map[string]string{"0": completed(s, id), "1": `{"status": "running"}`, "2": `{"status": "pending"}`, "3": `{"status": "pending"}`}[id]
	}}
	_, _, err := s.run(t)
	assert.Contains(t, blamed(t, err), "20 - 5: task 1 (subtract) has not answered")
}

func TestRunsThatStartTogetherDoNotDelayTheFirstPoll(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, start := newPace(), time.Now()
		var composing sync.WaitGroup
		for range 64 {
			composing.Go(func() { assert.NoError(t, p.wait(t.Context(), true)) })
		}
		synctest.Wait()
		require.NoError(t, p.wait(t.Context(), false))
		p.lift()
		composing.Wait()
		assert.Less(t, time.Since(start), time.Second)
	})
}

func TestLookingUpAnAgentLiftsThePace(t *testing.T) {
	r, err := NewRouter(routertest.Start(t, router.NewMemory(gate.New())).URL, routertest.Key)
	require.NoError(t, err)
	assert.NotEmpty(t, r.tools(t.Context(), compose.DefaultAgentID))
	assert.False(t, r.pace.applies())
}
