package agent

import (
	"context"
	"sync"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/calcc-dev/calcc/internal/library/primer"
	"github.com/calcc-dev/calcc/internal/serving/gate"
)

const (
	// shortList, in characters, keeps calculate's description within the 2 KB of it that some clients pass on.
	// longList is for a server that does not offer describe.
	shortList, longList = 1200, 16_000
	// listPatience is how long tools/list waits for the agents, since some clients ask only once.
	listPatience = 2 * time.Second
)

func describeTool(opts Options) *tool {
	return &tool{
		name:        "describe",
		description: "Gives the whole signature of a tool that calculate may call: its nested members, its choices and what it answers.",
		params:      map[string]*jsonschema.Schema{"tool": {Type: "string", Description: "As agent.tool. An agent's name, or nothing, lists the tools."}},
		callsOut:    true,
		run: func(ctx context.Context, _ *gate.Gate, args arguments) (reply, error) {
			var name string
			if err := read(args, "tool", &name); err != nil {
				return reply{}, err
			}
			text, err := opts.Agents.Describe(ctx, name)
			return reply{text: text}, err
		},
	}
}

// advertisement keeps the description of calculate in step with what the agents have listed.
type advertisement struct {
	*toolbox
	server *mcp.Server
	handle mcp.ToolHandler

	mu   sync.Mutex
	said string
}

// beforeListing is a server's middleware, which gives the agents a moment to answer.
func (a *advertisement) beforeListing(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if method == "tools/list" {
			brief, cancel := context.WithTimeout(ctx, listPatience)
			a.agents.Prefetch(brief, a.refresh)
			cancel()
		}
		return next(ctx, method, request)
	}
}

func (a *advertisement) refresh() {
	a.mu.Lock()
	defer a.mu.Unlock()
	text := " It may call these tools:\n" + a.agents.Known(longList)
	if a.byName["describe"] != nil {
		text = " It may call these tools, of which describe tells more:\n" + a.agents.Known(shortList)
	}
	if text != a.said {
		described := a.byName["calculate"].describe()
		described.Description, a.said = described.Description+" "+primer.Calls+text, text
		a.server.AddTool(described, a.handle) // which tells the client
	}
}
