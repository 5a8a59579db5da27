// Package platform defines the bodies of the platform's HTTP API that the router
// and the client share. The compose body has a public package of its own.
//
// The platform's documentation describes two dialects of a task's status. What is
// written here is valid in both, and what is read may be in either.
package platform

import (
	"encoding/json"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Registration is the body of POST /agents.
type Registration struct {
	Name               string       `json:"name"`
	Description        string       `json:"description"`
	DefaultPrompt      string       `json:"defaultPrompt"`
	ImageURL           string       `json:"imageUrl,omitempty"`
	BackgroundImageURL string       `json:"backgroundImageUrl,omitempty"`
	WebsiteURL         string       `json:"websiteUrl,omitempty"`
	MCPURL             string       `json:"mcpUrl"`
	ChatURL            string       `json:"chatUrl,omitempty"`
	Capabilities       Capabilities `json:"capabilities"`
}

// Capabilities is what an agent offers.
type Capabilities struct {
	Tools []Tool `json:"tools"`
}

// Tool describes one tool, in the words that MCP uses too.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"inputSchema"`
	Annotations json.RawMessage `json:"annotations,omitempty"`
	// ReadOnly is an MCP server's word that calling the tool changes nothing.
	ReadOnly bool `json:"-"`
	// OutputSchema describes an MCP server's structured answers, if it gives any.
	OutputSchema json.RawMessage `json:"-"`
}

// Reads reports whether the tool declares that it changes nothing, to MCP or in its registration.
func (t Tool) Reads() bool {
	var hints struct{ ReadOnlyHint bool }
	_ = json.Unmarshal(t.Annotations, &hints) // without them, it declares nothing
	return t.ReadOnly || hints.ReadOnlyHint
}

// Tools restates an MCP server's tool list.
func Tools(listed []*mcp.Tool) ([]Tool, error) {
	tools := make([]Tool, len(listed))
	for i, tool := range listed {
		schema, err := json.Marshal(tool.InputSchema)
		if err != nil {
			return nil, fmt.Errorf("the inputSchema of %.40q: %w", tool.Name, err)
		}
		tools[i] = Tool{Name: tool.Name, Description: tool.Description, InputSchema: schema}
		if hints := tool.Annotations; hints != nil && (hints.ReadOnlyHint || hints.IdempotentHint) {
			// A router repeats a lost call only if the tool is read-only.
			tools[i].ReadOnly = hints.ReadOnlyHint
			tools[i].Annotations = fmt.Appendf(nil, `{"readOnlyHint":%t,"idempotentHint":%t}`, hints.ReadOnlyHint, hints.IdempotentHint)
		}
		if tool.OutputSchema != nil {
			tools[i].OutputSchema, _ = json.Marshal(tool.OutputSchema) // without it, members are only not advertised
		}
	}
	return tools, nil
}
