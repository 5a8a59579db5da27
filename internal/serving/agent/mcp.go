package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/running/remote"
)

// server also returns what keeps it up to date with the agents that calculate may call, or nil.
func (a *Agent) server() (*mcp.Server, *advertisement) {
	callsOut := a.byName["calculate"] != nil && len(a.agents.Names()) > 0
	remote.MakeHeadroom()
	options := &mcp.ServerOptions{
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{ListChanged: callsOut}}, // nothing is logged
	}
	if a.byName["calculate"] != nil {
		options.Instructions = "For any arithmetic, call calculate once with the whole calculation."
	}
	s := mcp.NewServer(&mcp.Implementation{Name: "calcc", Version: remote.Version()}, options)
	for _, t := range a.tools {
		s.AddTool(t.describe(), a.callTool)
	}
	if !callsOut {
		return s, nil
	}
	tools := &advertisement{toolbox: a.toolbox, server: s, handle: a.callTool}
	tools.refresh()
	s.AddReceivingMiddleware(tools.beforeListing)
	return s, tools
}

// post is the HTTP request that carried a call. It travels among the values of the
// call's context, whose end the SDK ties to the request's only in the newest protocol.
type post struct {
	ctx   context.Context
	agent *Agent // whose gate is narrow, since a request may be a batch
}

type postKey struct{}

func (a *Agent) callTool(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	if p, ok := ctx.Value(postKey{}).(post); ok {
		ctx, a = p.ctx, p.agent
	}
	answer, err := a.answer(ctx, dispatch.Call{Tool: request.Params.Name, Args: request.Params.Arguments}, false)
	result := Result(cmp.Or(answer.abridged, answer.text), err)
	if answer.abridged != "" { // a program reads this in place of the text
		result.StructuredContent = asObject(answer.text)
	}
	if answer.note != "" {
		result.Content = append(result.Content, &mcp.TextContent{Text: answer.note})
	}
	return result, nil
}

// asObject wraps any other JSON value, since structuredContent must be an object.
func asObject(value string) json.RawMessage {
	if !strings.HasPrefix(value, "{") {
		value = wrapped(value)
	}
	return json.RawMessage(value)
}

// Result is the outcome of a call as MCP carries it. Bad arguments, like bad
// arithmetic, are reported within it: there a model sees them and can try again.
func Result(text string, err error) *mcp.CallToolResult {
	if err != nil {
		text = err.Error()
	}
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: err != nil}
}
