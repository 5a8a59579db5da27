package playground

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/running/agents"
	"github.com/calcc-dev/calcc/internal/serving/agent"
	"github.com/calcc-dev/calcc/internal/serving/router"
	"github.com/calcc-dev/calcc/internal/serving/server"
)

// Registry lists the agents that were registered with the router, oldest first.
type Registry interface {
	Agents(context.Context) ([]router.Agent, error)
}

// namedAgent is an agent, and what a program calls it.
type namedAgent struct {
	name string
	router.Agent
}

type namedAgents []namedAgent

var builtinAgent = sync.OnceValue(func() namedAgent {
	return namedAgent{"calc", router.Agent{ID: compose.DefaultAgentID, Registration: agent.Registration("")}}
})

// callableAgents names each agent after its registration: "Market Data" is
// market_data. A namesake gets a number, so no newcomer takes over another's calls.
func callableAgents(ctx context.Context, registry Registry) (namedAgents, error) {
	registered, err := registry.Agents(ctx)
	named := namedAgents{builtinAgent()}
	taken := map[string]bool{named[0].name: true}
	for _, a := range registered {
		stem := strings.ToLower(agents.Identifier(fmt.Sprintf("%.40s", a.Name)))
		name := stem
		for n := 2; taken[name]; n++ {
			name = fmt.Sprint(stem, "_", n)
		}
		named, taken[name] = append(named, namedAgent{name, a}), true
	}
	return named, err
}

func (named namedAgents) declare() map[string]ast.Agent {
	declared := make(map[string]ast.Agent, len(named))
	for _, a := range named {
		declared[a.name] = ast.Agent{ID: a.ID, Tools: func(context.Context) (tools []ast.Tool, _ error) {
			for _, tool := range a.Capabilities.Tools {
				tools = append(tools, agents.Signature(tool))
			}
			return tools, nil
		}}
	}
	return declared
}

// listTools answers with how to call each tool of each agent, the built-in one last.
func listTools(registry Registry) http.HandlerFunc {
	type listing struct {
		Title string   `json:"title"`
		Tools []string `json:"tools"`
	}
	return func(w http.ResponseWriter, r *http.Request) {
		named, err := callableAgents(r.Context(), registry)
		if err != nil {
			fail(w, http.StatusInternalServerError, err)
			return
		}
		var listings []listing
		for _, a := range append(named[1:], named[0]) {
			l := listing{Title: fmt.Sprintf("%s (%s)", a.name, a.ID)}
			for _, tool := range a.Capabilities.Tools {
				l.Tools = append(l.Tools, a.name+"."+agents.DescribeTool(tool))
			}
			listings = append(listings, l)
		}
		server.WriteJSON(w, http.StatusOK, listings)
	}
}
