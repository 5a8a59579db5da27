package agent

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/running/platform"
	"github.com/calcc-dev/calcc/internal/serving/server"
)

// Path is where a server mounts the Handler.
const Path = "/mcp"

const maxBatch = 64

// Handler serves stateless MCP, and the platform's plain callback at the same
// URL. It belongs behind a server.Server, on whose guards it relies.
func (a *Agent) Handler() http.Handler {
	streamable := sync.OnceValue(a.streamable)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, mcp.DefaultMaxRequestBodyBytes)
		body, ok := server.ReadBody(w, r)
		if !ok {
			return
		}
		var message struct {
			callback
			ID json.RawMessage `json:"id"`
		}
		var batch []json.RawMessage // which versions of MCP before 2025-06-18 allow
		switch isObject := json.Unmarshal(body, &message) == nil; {
		case isObject && message.Operation != "":
			a.answerCallback(r.Context(), w, message.callback)
			return
		case isObject && wantsArray(r) && message.ID == nil:
			server.WriteJSON(w, http.StatusOK, []any{}) // a notification, which changes nothing here
			return
		case isObject && wantsArray(r):
			body = slices.Concat([]byte("["), body, []byte("]")) // a batch is answered with an array
		case !isObject && json.Unmarshal(body, &batch) == nil && len(batch) > maxBatch:
			server.WriteError(w, http.StatusRequestEntityTooLarge, fmt.Sprintf("a batch may hold %d messages", maxBatch))
			return
		}
		r = r.Clone(context.WithValue(r.Context(), postKey{}, post{r.Context(), &Agent{a.gate.Narrow(), a.toolbox}}))
		// The platform does not document what it accepts, and our answer is JSON either way.
		r.Header.Set("Accept", "application/json, text/event-stream")
		r.Body = io.NopCloser(bytes.NewReader(body))
		streamable().ServeHTTP(w, r)
	})
}

// wantsArray recognises the client of the MCPAgent that the platform's tutorial
// builds on. It reads every reply as JSON, and ignores any that is not an array.
func wantsArray(r *http.Request) bool {
	return r.Header["X-Session-Id"] != nil && !strings.Contains(r.Header.Get("Accept"), "text/event-stream")
}

func (a *Agent) streamable() http.Handler {
	s, _ := a.server()
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s }, &mcp.StreamableHTTPOptions{
		Stateless:    true,
		JSONResponse: true,
		// The server has checked Host already, and knows when a key makes a proxy's name safe.
		DisableLocalhostProtection: true,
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
