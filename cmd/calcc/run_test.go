package main

import (
	"context"
	"os"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/serving/router/routertest"
)

// midRun is a run through a router, of three writes in two stages, that has come to the second write.
type midRun struct {
	client, router *process
	release        func() // lets the second write answer

	mu    sync.Mutex
	calls []string
}

func startMidRun(t *testing.T, flags ...string) *midRun {
	if runtime.GOOS == "windows" {
		t.Skip("needs signals")
	}
	t.Parallel()
	dividing, released := make(chan struct{}, 2), make(chan struct{})
	r := &midRun{router: newServeProcess(t), release: sync.OnceFunc(func() { close(released) })}
	agent := routertest.StartAgent(t, func(ctx context.Context, call dispatch.Call) (string, error) {
		r.mu.Lock()
		r.calls = append(r.calls, call.Tool)
		r.mu.Unlock()
		if call.Tool == "divide" {
			dividing <- struct{}{}
			<-released
		}
		return routertest.Calculate(ctx, call)
	})
	t.Cleanup(r.release)
	url := r.router.listen(t)
	id := succeed(t, "calcc", "register", "--url", url, "--mcp", agent.URL)
	r.client = newProcess(t, "calcc", append(flags, "--target", "calcc", "--url", url, "--agent", "shop="+id,
		"n = shop.add(a=1, b=2)\nif n > 0:\n    shop.divide(a=n*2, b=3)\n    shop.multiply(a=2, b=2)\nn")...)
	require.NoError(t, r.client.Start())
	<-dividing
	return r
}

func (r *midRun) made() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.calls
}

func TestAKilledClientLeavesItsStageToFinishOnce(t *testing.T) {
	r := startMidRun(t, "run")
	require.NoError(t, r.client.Process.Kill())
	r.client.status(t)
	r.release()
	require.Eventually(t, func() bool { return len(r.made()) >= 3 }, time.Minute, 10*time.Millisecond)
	assert.Equal(t, []string{"add", "divide", "multiply"}, r.made())
}

func TestAnInterruptedClientListsItsWrites(t *testing.T) {
	r := startMidRun(t, "run")
	require.NoError(t, r.client.Process.Signal(os.Interrupt))
	assert.Equal(t, exitInterrupted, r.client.status(t))
	assert.Contains(t, r.client.stderr.String(), "writes made: shop.add(a=1, b=2)\n"+
		"writes that may or may not have been made: shop.divide(a=6, b=3), shop.multiply(a=2, b=2)\n")
	assert.Equal(t, []string{"add", "divide"}, r.made())
}

func TestAClientWhoseRouterIsKilledListsItsWrites(t *testing.T) {
	r := startMidRun(t, "run", "--timeout", "4s")
	require.NoError(t, r.router.Process.Kill())
	assert.Equal(t, exitRemote, r.client.status(t))
	assert.Contains(t, r.client.stderr.String(), "writes made: shop.add(a=1, b=2)\n"+
		"writes that may or may not have been made: shop.divide(a=6, b=3), shop.multiply(a=2, b=2)\n")
	assert.Equal(t, []string{"add", "divide"}, r.made())
}
