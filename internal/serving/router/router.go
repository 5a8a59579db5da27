package router

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/calcc-dev/calcc/internal/serving/agent"
	"github.com/calcc-dev/calcc/internal/serving/gate"
	"github.com/calcc-dev/calcc/internal/serving/server"
)

type router struct {
	engine  Engine
	gate    *gate.Gate
	started time.Time
	callees sync.Map // an agent's id to its *callee
}

// Mount adds the API to s, with and without the prefix /v1, and the built-in agent at /mcp.
func Mount(s *server.Server, engine Engine, g *gate.Gate) { mount(s, engine, g, agent.New(g)) }

// MountWith is Mount with a built-in agent whose calculate may call those of the roster, as a stranger may.
func MountWith(s *server.Server, engine Engine, g *gate.Gate, roster *Roster) {
	builtin, _ := agent.NewWith(g, agent.Options{Agents: roster.set.Limited()}) // it refuses only the name of a tool
	mount(s, engine, g, builtin)
}

func mount(s *server.Server, engine Engine, g *gate.Gate, builtin *agent.Agent) {
	rt := &router{engine: engine, gate: g, started: now()}
	for _, prefix := range []string{"", "/v1"} {
		handle := func(method, path string, handler http.HandlerFunc) { s.Handle(method+" "+prefix+path, handler) }
		handle("POST", "/agents", rt.register)
		handle("GET", "/agents", rt.listAgents)
		handle("GET", "/agents/search", rt.searchAgents)
		handle("GET", "/agents/{id}", rt.showAgent)
		handle("POST", "/tasks", rt.createTask)
		handle("POST", "/tasks/compose", rt.compose)
		handle("GET", "/tasks/{id}", rt.showTask)
		// Every task starts by itself, so executing one only reports on it.
		handle("POST", "/tasks/{id}/execute", rt.showTask)
	}
	calculator := builtin.Handler()
	for _, method := range []string{"POST", "GET", "DELETE"} { // MCP wants a 405, not a 404, for the last two
		s.Handle(method+" "+agent.Path, calculator)
	}
}

// refusal is an error in a request, with the status that it earns.
type refusal struct {
	error
	status int
}

func malformed(err error) error { return refusal{err, http.StatusBadRequest} }
func tooLarge(err error) error  { return refusal{err, http.StatusRequestEntityTooLarge} }
func invalid(err error) error   { return refusal{err, http.StatusUnprocessableEntity} }

// answer replies with err if there is one, and otherwise with the status and value.
func answer(w http.ResponseWriter, status int, value any, err error) {
	if err == nil {
		server.WriteJSON(w, status, value)
		return
	}
	switch refused, ok := errors.AsType[refusal](err); {
	case ok:
		status = refused.status
	case errors.Is(err, ErrNotFound):
		status = http.StatusNotFound
	case errors.Is(err, ErrRefused):
		status = http.StatusUnprocessableEntity
	case errors.Is(err, ErrFull), errors.Is(err, gate.ErrBusy):
		status = http.StatusTooManyRequests
	case errors.Is(err, ErrStopping):
		status = http.StatusServiceUnavailable
	default:
		status = http.StatusInternalServerError
	}
	server.WriteError(w, status, err.Error())
}

func now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }

func newUUID() string {
	var b [16]byte
	rand.Read(b[:])
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80 // version 4, variant 1
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}
