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
	"github.com/calcc-dev/calcc/internal/running/schema"
)

// Entry names an agent. A compose body needs its ID, and a direct call its Address.
type Entry struct {
	Name    string
	ID      string
	Address *remote.Address
	// BadID and BadAddress say why the file's entry gave none, as when a variable is
	// not set. They stop only a program that needs that part of this agent.
	BadID, BadAddress error
	Permissions
}

// Options configures a Set. The zero value suits programs that the user writes.
type Options struct {
	// Limited is for programs that a model or a stranger writes. It withholds each
	// tool that is not a read, unless its entry's Writes allow it.
	Limited bool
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
			tools[i].Withheld, tools[i].ReadOnly = s.withheld(a, tool), a.reads(tool)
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
		known := ast.Agent{ID: a.ID, Excludes: a.excluded, Tools: func(ctx context.Context) ([]ast.Tool, error) { return tools(ctx, a) }}
		if a.Reads != nil {
			known.Reads = a.Reads.Match
		}
		all[name] = known
	}
	return all
}

// Signature returns what a program's call of a tool is checked against. Servers drop
// an argument that they do not know, so one is refused unless the schema invites it.
func Signature(tool platform.Tool) ast.Tool {
	input := schema.Read(tool.InputSchema)
	signature := ast.Tool{Name: tool.Name, Required: input.Required(), ReadOnly: tool.Reads(), Fit: input.Fit}
	if !input.InvitesOthers() {
		signature.Params = append([]string{}, input.Names()...)
	}
	return signature
}

// Call is an ast.Caller. It tries a read once more if that was lost on its way to a URL or back.
func (s *Set) Call(ctx context.Context, name, tool string, args json.RawMessage) (ast.Data, error) {
	call := dispatch.Call{AgentID: name, Tool: tool, Args: args}
	a, listed, err := s.find(ctx, name, tool)
	if err != nil {
		return ast.Data{}, notMade{err}
	}
	ctx, cancel := s.limit(ctx)
	defer cancel()
	var text string
	if a.reads(listed) {
		text, err = remote.CallRead(ctx, a.remote.Call, call)
	} else {
		text, err = a.remote.Call(ctx, call)
	}
	if err != nil {
		return ast.Data{}, err
	}
	return reply.Decode(text)
}

// Dispatch is a dispatch.Caller, for calls whose AgentID is an agent's name.
func (s *Set) Dispatch(ctx context.Context, call dispatch.Call) (string, error) {
	a, _, err := s.find(ctx, call.AgentID, call.Tool)
	if err != nil {
		return "", notMade{err}
	}
	ctx, cancel := s.limit(ctx)
	defer cancel()
	return a.remote.Call(ctx, call)
}

// find returns an agent and what it says of a tool, if that may be called.
func (s *Set) find(ctx context.Context, name, tool string) (*agent, platform.Tool, error) {
	a, found := s.agents()[name], platform.Tool{Name: tool}
	tools, err := s.list(ctx, a)
	if err != nil {
		return nil, found, err
	}
	if i := slices.IndexFunc(tools, func(t platform.Tool) bool { return t.Name == tool }); i >= 0 {
		found = tools[i]
	}
	if why := s.withheld(a, found); why != "" {
		return nil, found, unusable(errors.New(why))
	}
	return a, found, nil
}

// Tools asks an agent for the tools that its entry lets through.
func (s *Set) Tools(ctx context.Context, name string) ([]platform.Tool, error) {
	a := s.agents()[name]
	tools, err := s.list(ctx, a)
	tools = slices.DeleteFunc(slices.Clone(tools), func(tool platform.Tool) bool { return s.withheld(a, tool) != "" })
	for i, tool := range tools {
		if !tool.Reads() && a.reads(tool) {
			tools[i].ReadOnly, tools[i].Annotations = true, json.RawMessage(`{"readOnlyHint":true}`)
		}
	}
	return tools, err
}

// Offers returns an error if a tool may not be called, or its agent lists its tools and lacks this one.
func (s *Set) Offers(ctx context.Context, name, tool string) error {
	a, _, err := s.find(ctx, name, tool)
	if err != nil {
		return err
	}
	tools, err := s.list(ctx, a)
	if len(tools) > 0 && !slices.ContainsFunc(tools, func(t platform.Tool) bool { return t.Name == tool }) {
		return unusable(errors.New("the agent has no such tool"))
	}
	return err
}

// Prefetch asks every agent for its tools, however long it takes to start, and calls
// listed after each that answers. It returns once all have answered or failed, or ctx ends.
func (s *Set) Prefetch(ctx context.Context, listed func()) {
	var listing sync.WaitGroup
	for _, a := range s.agents() {
		if a.remote != nil {
			listing.Go(func() {
				if _, err := a.remote.List(ctx); err == nil {
					listed()
				}
			})
		}
	}
	listing.Wait()
}

// list returns all that an agent lists, which the caller must not change.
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
	if len(listing.Tools) == 0 && s.options.Limited && len(a.Reads)+len(a.Writes) == 0 {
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

// MaxWrites is how many calls with effects one program may make, or 0 if there is no limit of their own.
func (s *Set) MaxWrites() int {
	const forStrangers = 25
	if s != nil && s.options.Limited {
		return forStrangers
	}
	return 0
}
