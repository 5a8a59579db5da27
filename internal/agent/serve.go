package agent

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/dispatch"
	"github.com/calcc-dev/calcc/internal/platform"
	"github.com/calcc-dev/calcc/internal/remote"
	"github.com/calcc-dev/calcc/internal/server"
)

// Path is where a server mounts the Handler.
const Path = "/mcp"

// Server returns the agent as an MCP server.
func (a *Agent) Server() *mcp.Server {
	s := mcp.NewServer(&mcp.Implementation{Name: "calcc", Version: remote.Version()}, &mcp.ServerOptions{
		Instructions: "For any arithmetic, call calculate once with the whole expression: its answer is exact. " +
			"The tools for single operations are for running task graphs.",
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}, // the list never changes, and nothing is logged
	})
	for _, t := range tools() {
		s.AddTool(t.describe(), a.callTool)
	}
	return s
}

func (a *Agent) callTool(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return Result(a.Call(ctx, dispatch.Call{Tool: request.Params.Name, Args: request.Params.Arguments})), nil
}

// Result is the outcome of a call as MCP carries it. Bad arguments, like bad
// arithmetic, are reported within it: there a model sees them and can try again.
func Result(text string, err error) *mcp.CallToolResult {
	if err != nil {
		text = err.Error()
	}
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: err != nil}
}

// Handler serves stateless MCP, and the platform's plain callback at the same
// URL. It belongs behind a server.Server, on whose guards it relies.
func (a *Agent) Handler() http.Handler {
	s := a.Server()
	streamable := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s }, &mcp.StreamableHTTPOptions{
		Stateless:                    true,
		JSONResponse:                 true,
		PropagateRequestCancellation: true,
		// The server has checked Host already, and knows when a key makes a proxy's name safe.
		DisableLocalhostProtection: true,
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, mcp.DefaultMaxRequestBodyBytes)
		body, ok := server.ReadBody(w, r)
		if !ok {
			return
		}
		var call callback
		if json.Unmarshal(body, &call) == nil && call.Operation != "" {
			a.answerCallback(r.Context(), w, call)
			return
		}
		// The platform does not document what it accepts, and our answer is JSON either way.
		r = r.Clone(r.Context())
		r.Header.Set("Accept", "application/json, text/event-stream")
		r.Body = io.NopCloser(bytes.NewReader(body))
		streamable.ServeHTTP(w, r)
	})
}

type callback struct {
	Operation string          `json:"operation"`
	Params    json.RawMessage `json:"params"`
}

func (a *Agent) answerCallback(ctx context.Context, w http.ResponseWriter, call callback) {
	type object = map[string]any
	text, err := a.Call(ctx, dispatch.Call{Tool: strings.TrimPrefix(call.Operation, compose.ToolPrefix), Args: call.Params})
	if err != nil {
		server.WriteJSON(w, http.StatusBadRequest, object{"status": dispatch.Failed, "error": object{"code": "TOOL_ERROR", "message": err.Error()}})
		return
	}
	server.WriteJSON(w, http.StatusOK, object{"status": dispatch.Completed, "result": platform.AsJSON(text)})
}
