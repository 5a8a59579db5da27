// Package router serves the platform's HTTP API: it registers agents, checks
// tasks against their schemas, and reports how each task stands.
//
// It keeps nothing but a cache. Agents and tasks live in an Engine, so any number
// of routers over one engine answer alike. An engine is handed only compositions
// that are valid. Package routertest holds what every engine must pass.
package router

import (
	"context"
	"errors"
	"time"

	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/running/schema"
)

// Engine stores agents and runs compositions. It is called from many goroutines.
// An error that wraps none of those below is answered with 500.
type Engine interface {
	// Register stores an agent. An engine that outlives its routers may be given an id again,
	// by a Roster, and then replaces that agent.
	Register(ctx context.Context, agent Agent) error
	// Agents lists the stored agents, oldest first. The built-in one is not stored.
	Agents(ctx context.Context) ([]Agent, error)

	// Start accepts a composition and runs it, beyond the life of ctx.
	Start(ctx context.Context, c Composition) error
	// Status says how the task at a position of a composition stands now.
	Status(ctx context.Context, id string, task int) (dispatch.Status, error)
	// Wait blocks until every task of a composition has finished, or ctx ends.
	Wait(ctx context.Context, id string) ([]dispatch.Status, error)
}

// The errors that an Engine wraps to choose the answer.
var (
	ErrNotFound = errors.New("not found")              // 404
	ErrRefused  = errors.New("refused")                // 422, and nothing was accepted
	ErrFull     = errors.New("the router is full")     // 429, and nothing was accepted
	ErrStopping = errors.New("the router is stopping") // 503, and nothing was accepted
)

// AgentMemory is how long a registration may be used after it was read, and so after it was replaced.
const AgentMemory = 3 * time.Second

// MaxTasks is how many tasks a Composition has at most.
const MaxTasks = 100_000

// Composition is a valid graph of tasks, with all that is needed to run it.
type Composition struct {
	ID    string // a new UUID
	Tasks []compose.Task
	// Endpoints gives the MCP URL of each registered agent that the tasks name. A command's is empty.
	Endpoints map[string]string
	// Schema is the dispatch.Job's.
	Schema func(*compose.Task) *schema.Schema
	// Reads reports whether a call's tool was registered as one that changes nothing.
	Reads func(dispatch.Call) bool
	Size  int // of the request, in bytes
}
