package router

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/running/agents"
	"github.com/calcc-dev/calcc/internal/running/platform"
	"github.com/calcc-dev/calcc/internal/running/remote"
)

// startPatience is how long the agents of a file may hold up a router's start.
const startPatience = 10 * time.Second

// Roster is the agents of the file that a router was started with. Calls to them go
// through their entries, with the headers, commands and choice of tools that those give.
type Roster struct {
	set   *agents.Set
	byID  map[string]agents.Entry
	byURL map[string]string // to an entry's name
	warn  func(error)
}

// NewRoster contacts nobody. It tells warn, from any goroutine, of each entry that it cannot use.
func NewRoster(entries []agents.Entry, warn func(error)) *Roster {
	r := &Roster{set: agents.New(entries, agents.Options{}), byID: map[string]agents.Entry{}, byURL: map[string]string{}, warn: warn}
	for _, entry := range entries {
		id := strings.ToLower(entry.ID)
		switch other, taken := r.byID[id]; {
		case id == compose.DefaultAgentID:
		case entry.BadID != nil, entry.BadAddress != nil:
			r.complain(entry, cmp.Or(entry.BadID, entry.BadAddress))
		case taken:
			r.complain(entry, fmt.Errorf("%s has the same agentId", other.Name))
		case id != "":
			r.byID[id] = entry
		}
		if entry.Address != nil && entry.Address.URL != "" && r.byURL[entry.Address.URL] == "" {
			r.byURL[entry.Address.URL] = entry.Name
		}
	}
	return r
}

func (r *Roster) complain(entry agents.Entry, why error) {
	r.warn(fmt.Errorf("the agent %s is not registered: %w", entry.Name, why))
}

// name returns the name of a registered agent's entry, if it has one. Entries may share
// a URL, so the id decides, unless another router has since given it another URL.
func (r *Roster) name(id, endpoint string) string {
	if r == nil {
		return ""
	}
	if entry, ok := r.byID[id]; ok && entry.Address.URL == endpoint {
		return entry.Name
	}
	return r.byURL[endpoint]
}

// Register registers each entry that has an id, with the tools that its agent lists. It returns once
// each has been tried, or after startPatience. Those that are slow or down are tried until ctx ends.
func (r *Roster) Register(ctx context.Context, engine Engine) {
	var tried sync.WaitGroup
	for id, entry := range r.byID {
		tried.Add(1)
		settle := sync.OnceFunc(tried.Done)
		var once sync.Once
		late := func(why error) {
			once.Do(func() { r.complain(entry, why) })
			settle()
		}
		go func() {
			defer settle()
			defer time.AfterFunc(startPatience, func() { late(errors.New("it has not answered yet, and will be when it does")) }).Stop()
			_, err := backoff.Retry(ctx, func() (any, error) { return nil, r.register(ctx, engine, id, entry) },
				backoff.WithBackOff(remote.NewBackOff(100*time.Millisecond, 10*time.Second)), backoff.WithMaxElapsedTime(0),
				backoff.WithNotify(func(err error, _ time.Duration) { late(fmt.Errorf("%w; it will be tried again", err)) }))
			if err != nil && ctx.Err() == nil {
				r.complain(entry, err)
			}
		}()
	}
	tried.Wait()
}

func (r *Roster) register(ctx context.Context, engine Engine, id string, entry agents.Entry) error {
	tools, err := r.set.Tools(ctx, entry.Name)
	if err != nil {
		return err
	}
	if len(tools) == 0 {
		return backoff.Permanent(errors.New("it lists no tool that may be used"))
	}
	a := Agent{ID: id, CreatedAt: now(), Registration: platform.Registration{
		Name: entry.Name, MCPURL: entry.Address.URL, Capabilities: platform.Capabilities{Tools: tools},
	}}
	if _, err := newCallee(a.Registration); err != nil {
		return backoff.Permanent(err)
	}
	if err = engine.Register(ctx, a); errors.Is(err, ErrRefused) {
		return backoff.Permanent(err)
	}
	return err
}

// Close ends the connections, and the commands that were started.
func (r *Roster) Close() { r.set.Close() }
