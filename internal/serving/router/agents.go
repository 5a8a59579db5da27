package router

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/running/platform"
	"github.com/calcc-dev/calcc/internal/running/remote"
	"github.com/calcc-dev/calcc/internal/serving/agent"
	"github.com/calcc-dev/calcc/internal/serving/server"
)

// maxRegistration is the size in bytes of the largest body that registers an agent.
const maxRegistration = 256 << 10

// Agent is a registration that the router accepted. Engines store its JSON form.
type Agent struct {
	ID string `json:"id"`
	platform.Registration
	CreatedAt time.Time `json:"createdAt"`
}

// Public returns the agent with its addresses cut down to their hosts, so that it holds no key.
func (a Agent) Public() Agent {
	a.MCPURL, a.ChatURL = remote.Origin(a.MCPURL), remote.Origin(a.ChatURL)
	return a
}

// listing is an agent as the API shows it, with the keys of both documented replies.
type listing struct {
	Agent
	AgentID   string    `json:"agentId"`
	Status    string    `json:"status"`
	UpdatedAt time.Time `json:"updatedAt"`
}

func newListing(a Agent) listing {
	return listing{Agent: a, AgentID: a.ID, Status: "active", UpdatedAt: a.CreatedAt}
}

func (rt *router) register(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxRegistration)
	body, ok := server.ReadBody(w, r)
	if !ok {
		return
	}
	a := Agent{ID: newUUID(), CreatedAt: now()}
	err := rt.gate.Do(r.Context(), len(body), func() (err error) {
		if a.Registration, err = decodeRegistration(body); err != nil {
			return malformed(err)
		}
		if _, err := newCallee(a.Registration); err != nil {
			return invalid(err)
		}
		return nil
	})
	if err == nil {
		err = rt.engine.Register(r.Context(), a)
	}
	answer(w, http.StatusCreated, newListing(a.Public()), err)
}

func decodeRegistration(body []byte) (platform.Registration, error) {
	var sent struct {
		platform.Registration
		// One page of the platform's documentation spells the URLs so.
		MCPEndpoint  string `json:"mcpEndpoint"`
		ChatEndpoint string `json:"chatEndpoint"`
	}
	if err := json.Unmarshal(body, &sent); err != nil {
		return platform.Registration{}, fmt.Errorf("the body is not a registration: %w", err)
	}
	r := sent.Registration
	r.MCPURL, r.ChatURL = cmp.Or(r.MCPURL, sent.MCPEndpoint), cmp.Or(r.ChatURL, sent.ChatEndpoint)
	if _, err := remote.ParseURL(r.MCPURL); err != nil {
		return r, fmt.Errorf("mcpUrl: %w", err)
	}
	switch {
	case r.Name == "":
		return r, errors.New("name is missing")
	case r.Capabilities.Tools == nil:
		return r, errors.New("capabilities.tools is missing")
	}
	return r, nil
}

func (rt *router) listAgents(w http.ResponseWriter, r *http.Request) {
	listings, err := rt.listings(r)
	answer(w, http.StatusOK, listings, err)
}

// searchAgents lists the agents that have every word of the query in their names,
// descriptions or tools. Some clients call the parameter q.
func (rt *router) searchAgents(w http.ResponseWriter, r *http.Request) {
	const maxWords = 32
	words := strings.Fields(strings.ToLower(cmp.Or(r.FormValue("query"), r.FormValue("q"))))
	if len(words) > maxWords {
		answer(w, 0, nil, malformed(fmt.Errorf("a query has at most %d words", maxWords)))
		return
	}
	listings, err := rt.listings(r)
	answer(w, http.StatusOK, slices.DeleteFunc(listings, func(a listing) bool {
		texts := []string{a.Name, a.Description}
		for _, tool := range a.Capabilities.Tools {
			texts = append(texts, tool.Name, tool.Description)
		}
		text := strings.ToLower(strings.Join(texts, " "))
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	}), err)
}

func (rt *router) showAgent(w http.ResponseWriter, r *http.Request) {
	acceptWait(w, r) // a run with calls asks this first
	listings, err := rt.listings(r)
	for _, a := range listings {
		if strings.EqualFold(a.ID, r.PathValue("id")) {
			answer(w, http.StatusOK, a, nil)
			return
		}
	}
	answer(w, 0, nil, cmp.Or(err, noAgent(r.PathValue("id"))))
}

func (rt *router) listings(r *http.Request) ([]listing, error) {
	agents, err := rt.engine.Agents(r.Context())
	if err != nil {
		return nil, err
	}
	builtin := Agent{ID: compose.DefaultAgentID, Registration: agent.Registration("http://" + r.Host + agent.Path), CreatedAt: rt.started}
	listings := []listing{newListing(builtin)}
	for _, a := range agents {
		listings = append(listings, newListing(a.Public()))
	}
	return listings, nil
}

func noAgent(id string) error {
	return fmt.Errorf("agent %.40q was %w; GET /agents lists them", id, ErrNotFound)
}

// callee is what checking a task needs to know of its agent.
type callee struct {
	endpoint string // empty for the built-in agent, and for a command
	tools    map[string]*signature
}

func newCallee(r platform.Registration) (*callee, error) {
	c := &callee{endpoint: r.MCPURL, tools: map[string]*signature{}}
	for i, tool := range r.Capabilities.Tools {
		if _, repeated := c.tools[tool.Name]; repeated || tool.Name == "" {
			return nil, fmt.Errorf("tool %d needs a name of its own", i)
		}
		c.tools[tool.Name] = newSignature(tool.InputSchema)
		c.tools[tool.Name].reads = tool.Reads()
	}
	return c, nil
}

var builtinCallee = sync.OnceValues(func() (*callee, error) { return newCallee(agent.Registration("")) })

// callee finds an agent, and remembers it for a while.
func (rt *router) callee(ctx context.Context, id string) (*callee, error) {
	if id == compose.DefaultAgentID {
		return builtinCallee()
	}
	if known, ok := rt.callees.Load(id); ok {
		return known.(*callee), nil
	}
	agents, err := rt.engine.Agents(ctx)
	if err != nil {
		return nil, err
	}
	for _, a := range agents {
		if a.ID == id {
			c, err := newCallee(a.Registration)
			if err == nil {
				rt.callees.Store(id, c)
				time.AfterFunc(AgentMemory, func() { rt.callees.Delete(id) })
			}
			return c, err
		}
	}
	return nil, noAgent(id)
}
