package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/serving/gate"
	"github.com/calcc-dev/calcc/internal/serving/router"
	"github.com/calcc-dev/calcc/internal/serving/router/routertest"
)

const tutorialSource = "(10 + 5) * (20 - 5) / 5"

// process is a command, and what it printed.
type process struct {
	*exec.Cmd
	stdout, stderr strings.Builder
}

func newProcess(t *testing.T, name string, args ...string) *process {
	p := &process{Cmd: exec.CommandContext(t.Context(), name, args...)}
	p.Env = append(os.Environ(), "CALCC_API_KEY="+routertest.Key, "CALCC_AGENT_ID=")
	p.Stdout, p.Stderr = &p.stdout, &p.stderr
	return p
}

// status runs the process, unless it is running already, and returns its exit status.
func (p *process) status(t *testing.T) int {
	if p.Process == nil {
		require.NoError(t, p.Start())
	}
	_ = p.Wait() // the status says how it ended
	assert.NotContains(t, p.stdout.String()+p.stderr.String(), routertest.Key)
	return p.ProcessState.ExitCode()
}

// succeed runs a command and returns what it printed.
func succeed(t *testing.T, name string, args ...string) string {
	t.Helper()
	p := newProcess(t, name, args...)
	require.Equal(t, 0, p.status(t), p.stderr.String())
	return strings.TrimSpace(p.stdout.String())
}

// listen starts a server, and returns the URL that ends the first line that it prints, warnings aside.
func (p *process) listen(t *testing.T) string {
	read, write, err := os.Pipe()
	require.NoError(t, err)
	defer write.Close()
	p.Stdout, p.Stderr = write, write
	require.NoError(t, p.Start())
	t.Cleanup(func() {
		_ = p.Wait() // the end of the test's context kills it
		read.Close()
	})
	lines, line := bufio.NewReader(read), "warning:"
	for strings.HasPrefix(line, "warning:") {
		line, err = lines.ReadString('\n')
		require.NoError(t, err)
	}
	_, address, found := strings.Cut(strings.TrimSpace(line), "http://")
	require.True(t, found, line)
	return "http://" + address
}

func newServeProcess(t *testing.T) *process {
	return newProcess(t, "calcc", "serve", "--addr", "127.0.0.1:0")
}

func TestServeRegisterRun(t *testing.T) {
	url := newServeProcess(t).listen(t)
	assert.Equal(t, "45", succeed(t, "calcc", "run", "--url", url+"/v1", tutorialSource))

	id := succeed(t, "calcc", "register", "--url", url, "--mcp", url+"/mcp?api-key="+routertest.Key)
	assert.Equal(t, "45", succeed(t, "calcc", "run", "--url", url, "--agent-id", id, tutorialSource))

	// The router's key is not for agents, even when the agent is the router's own.
	direct := newProcess(t, "calcc", "run", "--mcp", url+"/mcp", tutorialSource)
	assert.Equal(t, exitRemote, direct.status(t))
	assert.Contains(t, direct.stderr.String(), "Unauthorized")
}

func TestServeRegistersTheAgentsOfAFile(t *testing.T) {
	const command, late = "00000000-0000-4000-8000-00000000000A", "00000000-0000-4000-8000-00000000000b"
	agent := routertest.StartAgent(t, routertest.Calculate)
	var up atomic.Bool
	starting := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if up.Load() {
			agent.Config.Handler.ServeHTTP(w, r)
		} else {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	defer starting.Close()
	file := writeFile(t, "mcp.json", `{"mcpServers": {
		"local": {"agentId": "`+command+`", "command": "calcc", "args": ["mcp"], "excludeTools": ["mean"]},
		"late": {"agentId": "`+late+`", "url": "`+starting.URL+`"}}}`)
	api := routertest.At(t, newProcess(t, "calcc", "serve", "--addr", "127.0.0.1:0", "--agents", file).listen(t))
	assert.Equal(t, "45", succeed(t, "calcc", "run", "--url", api.URL, "--agent-id", command, tutorialSource))

	status, _ := api.Do("POST", "/tasks", `{"agentId": "`+command+`", "operation": "tools/mean", "params": {"args": [1]}}`)
	assert.Equal(t, http.StatusUnprocessableEntity, status)

	status, _ = api.Do("GET", "/agents/"+late, "")
	assert.Equal(t, http.StatusNotFound, status)
	up.Store(true)
	require.Eventually(t, func() bool {
		status, _ := api.Do("GET", "/agents/"+late, "")
		return status == http.StatusOK
	}, time.Minute, 20*time.Millisecond)
	assert.Equal(t, "45", succeed(t, "calcc", "run", "--url", api.URL, "--agent-id", late, tutorialSource))
}

func TestTargetFromCallsOnlyWhatItMay(t *testing.T) {
	var calls atomic.Int32
	undeclared := routertest.StartAgent(t, func(ctx context.Context, call dispatch.Call) (string, error) {
		calls.Add(1)
		return routertest.Calculate(ctx, call)
	}).URL
	draft := func(args ...string) (notes string) {
		p := newProcess(t, "calcc", append([]string{"target", "from"}, args...)...)
		require.Equal(t, 0, p.status(t), p.stderr.String())
		return p.stderr.String()
	}
	assert.Contains(t, draft(undeclared), "not confirmed")
	assert.Zero(t, calls.Load())
	assert.NotContains(t, draft("--call-all", undeclared), "not confirmed")
	assert.NotZero(t, calls.Load())
	assert.NotContains(t, draft("--mcp-command", "calcc mcp"), "not confirmed")
}

func TestServeNeedsAKeyBeyondLoopback(t *testing.T) {
	p := newProcess(t, "calcc", "serve", "--addr", ":0")
	p.Env = append(p.Env, "CALCC_API_KEY=")
	assert.Equal(t, exitUsage, p.status(t))
	assert.Contains(t, p.stderr.String(), "CALCC_API_KEY")
}

// heldAgent is a calculator whose division announces itself and then waits to be released.
func heldAgent(t *testing.T) (url string, dividing <-chan struct{}, release func()) {
	if runtime.GOOS == "windows" {
		t.Skip("needs signals")
	}
	reached := make(chan struct{})
	held, release := context.WithCancel(t.Context())
	return routertest.StartAgent(t, func(ctx context.Context, call dispatch.Call) (string, error) {
		if call.Tool == "divide" {
			close(reached)
			<-held.Done()
		}
		return routertest.Calculate(ctx, call)
	}).URL, reached, release
}

func TestServeFinishesRunningWorkOnSIGTERM(t *testing.T) {
	agentURL, dividing, release := heldAgent(t)
	server := newServeProcess(t)
	url := server.listen(t)
	id := succeed(t, "calcc", "register", "--url", url, "--mcp", agentURL)
	run := newProcess(t, "calcc", "run", "--url", url, "--agent-id", id, tutorialSource)
	require.NoError(t, run.Start())

	<-dividing
	require.NoError(t, server.Process.Signal(syscall.SIGTERM))
	for refused := false; !refused; {
		refused = newProcess(t, "calcc", "run", "--url", url, "1 + 2").status(t) == exitRemote
	}
	release()
	assert.Equal(t, 0, run.status(t), run.stderr.String())
	assert.Equal(t, "45\n", run.stdout.String())
	assert.Equal(t, 0, server.status(t))
}

func TestRunStopsOnInterrupt(t *testing.T) {
	agentURL, dividing, _ := heldAgent(t)
	run := newProcess(t, "calcc", "run", "--mcp", agentURL, tutorialSource)
	require.NoError(t, run.Start())
	<-dividing
	require.NoError(t, run.Process.Signal(os.Interrupt))
	assert.Equal(t, exitInterrupted, run.status(t))
	assert.Empty(t, run.stdout.String())
}

func expectRemoteFailure(t *testing.T, want string, flags ...string) {
	run := newProcess(t, "calcc", append([]string{"run", tutorialSource}, flags...)...)
	assert.Equal(t, exitRemote, run.status(t))
	assert.Empty(t, run.stdout.String())
	assert.Regexp(t, want, run.stderr.String())
}

func TestRunWithAFaultyAgent(t *testing.T) {
	type fault func(context.Context, *routertest.Agent) (string, error)
	answers := func(text string) fault {
		return func(context.Context, *routertest.Agent) (string, error) { return text, nil }
	}
	for name, c := range map[string]struct {
		subtract      fault
		timeout, want string
	}{
		"null":         {answers("null"), "1m", `(?s)task 1 \(subtract\) failed: the agent answered "null".*\^~~~~~`},
		"text":         {answers("Error: no"), "1m", `task 1 \(subtract\) failed: the agent answered "Error: no"`},
		"wrong number": {answers("16"), "1m", `task 1 \(subtract\) answered 16, but should answer 15`},
		"refuses": {func(context.Context, *routertest.Agent) (string, error) {
			return "", errors.New("out of beads")
		}, "1m", `task 1 \(subtract\) failed: out of beads`},
		"dies": {func(_ context.Context, a *routertest.Agent) (string, error) {
			a.Listener.Close()
			a.CloseClientConnections()
			return "15", nil
		}, "1m", "failed: no answer from the agent"},
		"hangs": {func(ctx context.Context, _ *routertest.Agent) (string, error) {
			<-ctx.Done()
			return "", ctx.Err()
		}, "300ms", "timed out after 300ms"},
	} {
		start := func(t *testing.T) string {
			var self atomic.Pointer[routertest.Agent]
			self.Store(routertest.StartAgent(t, func(ctx context.Context, call dispatch.Call) (string, error) {
				if call.Tool == "subtract" {
					return c.subtract(ctx, self.Load())
				}
				return routertest.Calculate(ctx, call)
			}))
			return self.Load().URL
		}
		t.Run(name+" directly", func(t *testing.T) {
			t.Parallel()
			expectRemoteFailure(t, c.want, "--timeout", c.timeout, "--mcp", start(t))
		})
		t.Run(name+" behind a router", func(t *testing.T) {
			t.Parallel()
			api := routertest.Start(t, router.NewMemory(gate.New()))
			expectRemoteFailure(t, c.want, "--timeout", c.timeout, "--url", api.URL, "--agent-id", api.Register(start(t)))
		})
	}
}

func TestRunWithARouterThatDropsTheConnection(t *testing.T) {
	var composed atomic.Int32
	faulty := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		composed.Add(1)
		panic(http.ErrAbortHandler)
	}))
	defer faulty.Close()
	expectRemoteFailure(t, "closed the connection; the request may have been accepted, so it was not sent again", "--url", faulty.URL)
	assert.EqualValues(t, 1, composed.Load())
}
