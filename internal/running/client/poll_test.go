package client

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/planner"
)

// hosted is a router that ignores Prefer and takes a second a task, for which a task is
// pending until it is done. It leaves the children of a failed task pending for ever.
type hosted struct {
	plan   *planner.Plan
	serial bool // it runs one task at a time, in order
	manual bool // it starts a task only when told to
	fails  int

	mu       sync.Mutex
	requests []time.Time
	executed map[int]time.Time
}

const never = 1000 * time.Hour

// ends returns how long after the composition each task ends.
func (h *hosted) ends() []time.Duration {
	ends := make([]time.Duration, len(h.plan.Tasks))
	var free time.Duration
	for i, task := range h.plan.Tasks {
		var start time.Duration
		for _, arg := range task.Args {
			if arg.Task == h.fails && h.fails != noTask {
				start = never
			} else if arg.Task >= 0 {
				start = max(start, ends[arg.Task])
			}
		}
		if told, ok := h.executed[i]; h.manual && ok {
			start = max(start, told.Sub(h.requests[0]))
		} else if h.manual {
			start = never
		}
		if h.serial && start < never {
			start = max(start, free)
			free = start + time.Second
		}
		ends[i] = start + time.Second
	}
	return ends
}

func (h *hosted) RoundTrip(r *http.Request) (*http.Response, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.requests = append(h.requests, time.Now())
	reply := httptest.NewRecorder()
	id, action, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/v1/tasks/"), "/")
	switch task, _ := strconv.Atoi(id); {
	case id == "compose":
		var created []map[string]string
		for i := range h.plan.Tasks {
			created = append(created, map[string]string{"taskId": strconv.Itoa(i)})
		}
		_ = json.NewEncoder(reply).Encode(created)
	case action == "execute":
		h.executed[task] = time.Now()
	case time.Since(h.requests[0]) < h.ends()[task]:
		_, _ = io.WriteString(reply, `{"status": "pending"}`)
	case task == h.fails:
		_, _ = io.WriteString(reply, `{"status": "failed"}`)
	default:
		fmt.Fprintf(reply, `{"status": "completed", "result": {"0": %v}}`, h.plan.Tasks[task].Value)
	}
	return reply.Result(), nil
}

// peak returns the most requests in any one second.
func (h *hosted) peak() (most int) {
	first := 0
	for last, at := range h.requests {
		for at.Sub(h.requests[first]) > time.Second {
			first++
		}
		most = max(most, last-first+1)
	}
	return most
}

func TestAHostedRouterIsPolledGently(t *testing.T) {
	terms := make([]string, 50)
	for i := range terms {
		terms[i] = fmt.Sprintf("%d/%d", 1000+i, 7+2*i)
	}
	wide, deep := planner.Default, planner.AsWritten
	for name, c := range map[string]struct {
		mode           planner.Mode
		serial, manual bool
		fails          int
		within         time.Duration
	}{
		"parallel":        {mode: wide, fails: noTask, within: 8 * time.Second},
		"queued":          {mode: wide, serial: true, fails: noTask, within: 100 * time.Second},
		"a chain":         {mode: deep, fails: noTask, within: 51 * time.Second},
		"told":            {mode: wide, manual: true, fails: noTask, within: 100 * time.Second},
		"failing late":    {mode: wide, fails: 49, within: 20 * time.Second},
		"failing a chain": {mode: deep, fails: 3, within: 20 * time.Second},
	} {
		plan := compile(t, strings.Join(terms, " + "), c.mode)
		require.Len(t, plan.Tasks, 99)
		h := &hosted{plan: plan, serial: c.serial, manual: c.manual, fails: c.fails, executed: map[int]time.Time{}}
		_, took, err := runThrough(t, h, plan, time.Hour)
		t.Logf("%s: %d requests in %v, %d at the peak, %d executed", name, len(h.requests), took, h.peak(), len(h.executed))
		if c.fails == noTask {
			require.NoError(t, err, name)
		} else {
			require.ErrorAs(t, err, new(*ast.Error), name)
			require.ErrorContains(t, err, fmt.Sprintf("task %d ", c.fails), name)
		}
		assert.LessOrEqual(t, h.peak(), 5, name)
		assert.LessOrEqual(t, took, c.within, name)
		if c.manual {
			assert.GreaterOrEqual(t, h.executed[0].Sub(h.requests[0]), executeAfter)
		} else {
			assert.Empty(t, h.executed, name)
		}
	}
}
