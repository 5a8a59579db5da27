package router

import (
	"context"
	"errors"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/running/remote"
	"github.com/calcc-dev/calcc/internal/serving/agent"
	"github.com/calcc-dev/calcc/internal/serving/gate"
)

// Switchboard puts an engine's calls through: to the built-in agent within this
// process, and to registered agents at their URLs. The router's own key goes to none of them.
type Switchboard struct {
	Roster     *Roster // may be nil
	gate       *gate.Gate
	registered remote.Pool
}

// NewSwitchboard returns a switchboard whose built-in agent compiles behind g.
func NewSwitchboard(g *gate.Gate) *Switchboard { return &Switchboard{gate: g} }

// Caller returns the caller for a composition with these Endpoints.
func (s *Switchboard) Caller(endpoints map[string]string) dispatch.Caller {
	builtin := agent.New(s.gate.Narrow())
	return func(ctx context.Context, call dispatch.Call) (string, error) {
		if call.AgentID == compose.DefaultAgentID {
			text, err := builtin.Call(ctx, call)
			if err != nil && !errors.Is(err, dispatch.ErrNoAnswer) {
				err = verdict{err}
			}
			return text, err
		}
		if name := s.Roster.name(call.AgentID, endpoints[call.AgentID]); name != "" {
			call.AgentID = name
			return s.Roster.set.Dispatch(ctx, call)
		}
		return s.registered.Call(ctx, endpoints[call.AgentID], call)
	}
}

// verdict is the built-in agent's own word that a call failed.
type verdict struct{ error }

func (v verdict) Unwrap() []error { return []error{v.error, ast.ErrRefused} }

// Close ends the sessions with registered agents.
func (s *Switchboard) Close() { s.registered.Close() }
