package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/cmd/calcc-temporal/internal/devserver"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/running/platform"
	"github.com/calcc-dev/calcc/internal/serving/router/routertest"
)

// service is a Temporal server, a router and a worker, each a process, and a slow agent.
type service struct {
	temporal       *devserver.Server
	router, worker *devserver.Process
	api            *routertest.API
	agentID        string
	calls          atomic.Int32
}

var keyed = []string{asCommand + "=1", "CALCC_API_KEY=" + routertest.Key, "CALCC_STORE_KEY=a store key for tests"}

func startService(t *testing.T, temporal *devserver.Server) *service {
	addr := devserver.FreeAddr(t)
	s := &service{
		temporal: temporal,
		router:   devserver.Run(t, keyed, os.Args[0], "serve", "--temporal", temporal.Addr, "--addr", addr),
		worker:   devserver.Run(t, keyed, os.Args[0], "worker", "--temporal", temporal.Addr, "--concurrency", "8"),
		api:      routertest.At(t, "http://"+addr),
	}
	s.awaitRouter(t, 1)
	s.agentID = s.api.Register(routertest.StartAgent(t, func(ctx context.Context, call dispatch.Call) (string, error) {
		s.calls.Add(1)
		time.Sleep(100 * time.Millisecond)
		return routertest.Calculate(ctx, call)
	}).URL + "?token=hidden")
	return s
}

func (s *service) awaitRouter(t *testing.T, starts int) {
	require.Eventually(t, func() bool { return strings.Count(s.router.Stderr(), "serving") == starts }, time.Minute, 20*time.Millisecond)
}

// calcc builds the real client, and returns a way to run it.
func calcc(t *testing.T) func(args ...string) string {
	path := filepath.Join(t.TempDir(), "calcc")
	output, err := exec.Command("go", "build", "-C", "../calcc", "-o", path, ".").CombinedOutput()
	require.NoError(t, err, "%s", output)
	return func(args ...string) string {
		var stderr strings.Builder
		command := exec.CommandContext(t.Context(), path, args...)
		command.Env, command.Stderr = append(os.Environ(), keyed...), &stderr
		output, err := command.Output()
		assert.NoError(t, err, stderr.String())
		return strings.TrimSpace(string(output))
	}
}

// products returns 1*2 + 2*3 + ... to n terms, and its value.
func products(n int) (expression, value string) {
	terms := make([]string, n)
	for i := range terms {
		terms[i] = fmt.Sprintf("%d*%d", i+1, i+2)
	}
	return strings.Join(terms, " + "), fmt.Sprint(n * (n + 1) * (n + 2) / 3)
}

// Each victim is killed while calcc run follows one composition and others are at every stage.
func TestKill(t *testing.T) {
	s := startService(t, devserver.StartOnDisk(t))
	calcc := calcc(t)
	for _, c := range []struct {
		name   string
		victim *devserver.Process
		outage time.Duration
	}{
		{"worker", s.worker, time.Second},
		{"router", s.router, time.Second},
		{"Temporal", s.temporal.Process, time.Second},
		{"Temporal, for longer than a heartbeat may take", s.temporal.Process, 12 * time.Second},
	} {
		t.Run(c.name, func(t *testing.T) {
			expression, value := products(40)
			s.calls.Store(0)
			ran := make(chan string, 1)
			go func() { ran <- calcc("run", "--url", s.api.URL, "--agent-id", s.agentID, "--as-written", expression) }()
			require.Eventually(t, func() bool { return s.calls.Load() >= 10 }, time.Minute, 10*time.Millisecond)

			accepted := map[string]string{}
			for _, n := range []int{30, 12, 2} {
				expression, value := products(n)
				accepted[s.compose(t, calcc("compile", "--agent-id", s.agentID, "--as-written", expression))] = value
			}
			c.victim.Kill()
			require.Less(t, int(s.calls.Load()), 79+59+23+3, "the runs were over before the kill")
			time.Sleep(c.outage)
			c.victim.Restart()
			restarted := time.Now()
			if c.victim == s.router {
				s.awaitRouter(t, 2)
			}

			assert.Equal(t, value, <-ran)
			for id, value := range accepted {
				assert.Equal(t, dispatch.Status{State: dispatch.Completed, Text: value}, s.finish(t, id))
			}
			t.Logf("all finished %.1f s after the restart, in %d calls", time.Since(restarted).Seconds(), s.calls.Load())
			assert.Less(t, time.Since(restarted), 30*time.Second)
		})
	}
	assert.NotContains(t, s.router.Stderr()+s.worker.Stderr(), routertest.Key)
}

func TestFiftyThousandTasks(t *testing.T) {
	s := startService(t, devserver.Start(t))
	expression, value := products(25_001)
	path := filepath.Join(t.TempDir(), "products.txt")
	require.NoError(t, os.WriteFile(path, []byte(expression), 0o600))
	assert.Equal(t, value, calcc(t)("run", "--url", s.api.URL, "--as-written", "--timeout", "5m", "-f", path))
}

func TestStoppedWorkerFinishesItsSlices(t *testing.T) {
	s := startService(t, devserver.Start(t))
	id := s.compose(t, routertest.Tutorial(s.agentID))
	require.Eventually(t, func() bool { return s.calls.Load() > 0 }, time.Minute, time.Millisecond)
	require.NoError(t, s.worker.Signal(syscall.SIGTERM))
	assert.Equal(t, "45", s.finish(t, id).Text)
	assert.EqualValues(t, 4, s.calls.Load())
	assert.NoError(t, s.router.Signal(syscall.SIGTERM))
}

// A router that is started again with another URL for an id takes the running workers with it.
func TestAgentsFile(t *testing.T) {
	const id = "00000000-0000-4000-8000-00000000000a"
	temporal, addr := devserver.Start(t), devserver.FreeAddr(t)
	first, second := routertest.StartAgent(t, routertest.Calculate), routertest.StartAgent(t, routertest.Calculate)
	file := filepath.Join(t.TempDir(), "mcp.json")
	name := func(url string) {
		require.NoError(t, os.WriteFile(file, fmt.Appendf(nil, `{"mcpServers": {
			"calc": {"agentId": %q, "url": %q, "headers": {"Authorization": "Bearer hidden-token"}},
			"local": {"agentId": "00000000-0000-4000-8000-00000000000b", "command": "calcc"}}}`, id, url), 0o600))
	}
	name(first.URL)
	s := &service{
		router: devserver.Run(t, keyed, os.Args[0], "serve", "--temporal", temporal.Addr, "--addr", addr, "--agents", file),
		worker: devserver.Run(t, keyed, os.Args[0], "worker", "--temporal", temporal.Addr, "--agents", file),
		api:    routertest.At(t, "http://"+addr),
	}
	s.awaitRouter(t, 1)
	assert.Contains(t, s.router.Stderr(), "local is not registered: it is a command")
	assert.Equal(t, "45", s.finish(t, s.compose(t, routertest.Tutorial(id))).Text)
	for _, header := range first.Headers() {
		assert.Equal(t, "Bearer hidden-token", header.Get("Authorization"))
	}

	name(second.URL)
	s.router.Kill()
	s.router.Restart()
	s.awaitRouter(t, 2)
	before := len(first.Headers())
	assert.Equal(t, "45", s.finish(t, s.compose(t, routertest.Tutorial(id))).Text)
	assert.Len(t, first.Headers(), before)
	_, listed := s.api.Do("GET", "/agents", "")
	assert.Equal(t, 1, strings.Count(listed, `"agentId":"`+id))
}

// compose returns the id of the last task.
func (s *service) compose(t *testing.T, body string) string {
	var tasks []platform.Task
	_, reply := s.api.Do("POST", "/tasks/compose", body)
	require.NoError(t, json.Unmarshal([]byte(reply), &tasks), reply)
	return tasks[len(tasks)-1].ID
}

func (s *service) finish(t *testing.T, id string) dispatch.Status {
	var task platform.Task
	_, reply := s.api.Do("GET", "/tasks/"+id, "", "Prefer", "wait=30")
	require.NoError(t, json.Unmarshal([]byte(reply), &task))
	status, err := task.Read()
	require.NoError(t, err, reply)
	return status
}
