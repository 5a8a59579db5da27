// Package agents holds the agents that a user has named for programs to call.
//
// An agent is contacted only when a program uses it, and its connection is then
// kept until Close. No error holds a key from the agents file.
package agents

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/library/reply"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/running/platform"
	"github.com/calcc-dev/calcc/internal/running/remote"
)

// Entry names an agent. A compose body needs its ID, and a direct call its Address.
type Entry struct {
	Name    string
	ID      string
	Address *remote.Address
	// BadID and BadAddress say why the file's entry gave none, as when a variable is
	// not set. They stop only a program that needs that part of this agent.
	BadID, BadAddress error
	// Reads matches the tools that the user says change nothing. It is nil if the user has not said.
	Reads Patterns
}

// Options configures a Set. The zero value suits programs that the user writes.
type Options struct {
	// ReadOnly withholds each tool that does not declare itself read-only.
	// It is for programs that a model or a stranger writes.
	ReadOnly bool
	// Timeout bounds each call; 0 means remote.CallTimeout.
	Timeout time.Duration
}

// Set is some agents by name. It is safe for concurrent use, and a nil Set is empty.
type Set struct {
	options Options
	byName  map[string]*agent
}

type agent struct {
	Entry
	remote *remote.Agent // nil if it has no address
}

// New returns a set without contacting anyone. A later entry adds its id or its
// address to an earlier one of the same name.
func New(entries []Entry, options Options) *Set {
	options.Timeout = cmp.Or(options.Timeout, remote.CallTimeout)
	s := &Set{options: options, byName: map[string]*agent{}}
	for _, entry := range entries {
		a := s.byName[entry.Name]
		if a == nil {
			a = &agent{Entry: entry}
			s.byName[entry.Name] = a
		}
		if entry.ID != "" {
			a.ID, a.BadID = entry.ID, nil
		}
		if entry.Address != nil {
			a.remote = remote.NewAgent(*entry.Address)
		}
	}
	return s
}

func (s *Set) agents() map[string]*agent {
	if s == nil {
		return nil
	}
	return s.byName
}

// Names lists the agents in order.
func (s *Set) Names() []string { return slices.Sorted(maps.Keys(s.agents())) }

// ReadOnly returns the same agents, over the same connections, for programs that a
// model or a stranger writes.
func (s *Set) ReadOnly() *Set {
	if s == nil {
		return nil
	}
	limited := *s
	limited.options.ReadOnly = true
	return &limited
}

// Declared returns the agents for a program that is only planned. Nobody is
// contacted, so any tool and argument is accepted.
func (s *Set) Declared() map[string]ast.Agent {
	return s.each(func(_ context.Context, a *agent) ([]ast.Tool, error) { return nil, unusable(a.BadID) })
}

// Listed returns the agents for a program whose calls will be made directly.
// Each is asked for its tools when a program first uses it.
func (s *Set) Listed() map[string]ast.Agent {
	return s.each(func(ctx context.Context, a *agent) ([]ast.Tool, error) {
		listed, err := s.list(ctx, a)
		tools := make([]ast.Tool, len(listed))
		for i, tool := range listed {
			tools[i] = Signature(tool)
			tools[i].Withheld = s.withheld(tool)
			tools[i].ReadOnly = tool.ReadOnly || a.Reads.Match(tool.Name)
		}
		return tools, err
	})
}

// Attach returns options under which a program's calls are checked and then made as it is read.
func (s *Set) Attach(options grammar.Options) grammar.Options {
	if len(s.agents()) > 0 {
		options.Agents, options.Caller = s.Listed(), s.Call
	}
	return options
}

func (s *Set) each(tools func(context.Context, *agent) ([]ast.Tool, error)) map[string]ast.Agent {
	if len(s.agents()) == 0 {
		return nil
	}
	all := map[string]ast.Agent{}
	for name, a := range s.byName {
		known := ast.Agent{ID: a.ID, Tools: func(ctx context.Context) ([]ast.Tool, error) { return tools(ctx, a) }}
		if a.Reads != nil {
			known.Reads = a.Reads.Match
		}
		all[name] = known
	}
	return all
}

// Call is a ast.Caller.
func (s *Set) Call(ctx context.Context, name, tool string, args json.RawMessage) (ast.Data, error) {
	text, err := s.Dispatch(ctx, dispatch.Call{AgentID: name, Tool: tool, Args: args})
	if err != nil {
		return ast.Data{}, err
	}
	return reply.Decode(text)
}

// Dispatch is a dispatch.Caller, for calls whose AgentID is an agent's name.
func (s *Set) Dispatch(ctx context.Context, call dispatch.Call) (string, error) {
	a := s.agents()[call.AgentID]
	tools, err := s.list(ctx, a)
	if err != nil {
		return "", notMade{err}
	}
	if s.options.ReadOnly && !slices.ContainsFunc(tools, func(t platform.Tool) bool { return t.Name == call.Tool && t.ReadOnly }) {
		return "", notMade{errors.New(notReadOnly)}
	}
	ctx, cancel := s.limit(ctx)
	defer cancel()
	return a.remote.Call(ctx, call)
}

// Tools asks an agent for the tools that its entry lets through. The caller must not change them.
func (s *Set) Tools(ctx context.Context, name string) ([]platform.Tool, error) {
	return s.list(ctx, s.agents()[name])
}

// Offers returns an error if the agent of that name cannot be called, or lists its tools and lacks this one.
func (s *Set) Offers(ctx context.Context, name, tool string) error {
	tools, err := s.list(ctx, s.agents()[name])
	if len(tools) > 0 && !slices.ContainsFunc(tools, func(t platform.Tool) bool { return t.Name == tool }) {
		return unusable(errors.New("the agent has no such tool"))
	}
	return err
}

const notReadOnly = "it does not declare itself read-only, and the user has not allowed other tools"

func (s *Set) withheld(tool platform.Tool) string {
	if s.options.ReadOnly && !tool.ReadOnly {
		return notReadOnly
	}
	return ""
}

func (s *Set) list(ctx context.Context, a *agent) ([]platform.Tool, error) {
	if a == nil {
		return nil, unusable(errors.New("the agent's URL or command was not given"))
	}
	if a.remote == nil {
		return nil, unusable(cmp.Or(a.BadAddress, errors.New("only its id is known, and a direct call needs its URL or its command")))
	}
	ctx, cancel := s.limit(ctx)
	defer cancel()
	listing, err := a.remote.List(ctx)
	if err != nil {
		return nil, err
	}
	if len(listing.Tools) == 0 && s.options.ReadOnly {
		return nil, unusable(errors.New("it lists no tools, so none is known to be read-only"))
	}
	return listing.Tools, nil
}

// unusable marks an error, if there is one, as a fault in how an agent was named, and not the agent's.
func unusable(err error) error {
	if err == nil {
		return nil
	}
	return unsupported{err}
}

type unsupported struct{ error }

func (unsupported) Is(target error) bool { return target == errors.ErrUnsupported }

// notMade marks an error that came before the call.
type notMade struct{ error }

func (n notMade) Unwrap() []error { return []error{n.error, ast.ErrNotMade} }

func (s *Set) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, s.options.Timeout, fmt.Errorf("timed out after %v", s.options.Timeout))
}

// Close ends the connections, and the commands that were started.
func (s *Set) Close() {
	var closing sync.WaitGroup
	for _, a := range s.agents() {
		if a.remote != nil {
			closing.Go(a.remote.Close)
		}
	}
	closing.Wait()
}
