package remote

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/calcc-dev/calcc/internal/running/dispatch"
)

// CallTimeout is how long a Pool waits for a connection, and for each answer.
const CallTimeout = 30 * time.Second

var errTimeout = fmt.Errorf("timed out after %v", CallTimeout)

// Pool calls agents by URL. The zero Pool is ready, and safe for concurrent use.
type Pool struct {
	mu     sync.Mutex
	agents map[string]*Agent
}

// Call makes a call to the agent at endpoint. Its errors are a dispatch.Caller's.
func (p *Pool) Call(ctx context.Context, endpoint string, call dispatch.Call) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, CallTimeout, errTimeout)
	defer cancel()
	return p.agent(Address{URL: endpoint}).Call(ctx, call)
}

func (p *Pool) agent(address Address) *Agent {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.agents == nil {
		p.agents = map[string]*Agent{}
	}
	if p.agents[address.URL] == nil {
		p.agents[address.URL] = NewAgent(address)
	}
	return p.agents[address.URL]
}

// Close ends the open connections.
func (p *Pool) Close() {
	p.mu.Lock()
	agents := p.agents
	p.agents = nil
	p.mu.Unlock()

	var closing sync.WaitGroup
	for _, agent := range agents {
		closing.Go(agent.Close)
	}
	closing.Wait()
}
