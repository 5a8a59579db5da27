package remote

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/library/reply"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/running/platform"
)

// This file has the two kinds of agent that the platform documents. Each call is
// one POST with no session around it, and the SDK has a transport for neither.

// bareAgent is the tutorial's MCPAgent, which takes one JSON-RPC request with no
// handshake, and answers with an array of messages.
type bareAgent struct {
	link   *link
	name   string
	lastID atomic.Int64
}

type rpcResponse struct {
	ID     json.Number
	Result json.RawMessage
	Error  *jsonrpc.Error
}

// newBareAgent takes the agent's name from its reply to the handshake, if that has one.
func newBareAgent(l *link, greeting []byte) *bareAgent {
	var responses []struct {
		Result struct{ ServerInfo struct{ Name string } }
	}
	if json.Unmarshal(greeting, &responses) != nil || len(responses) == 0 {
		return &bareAgent{link: l}
	}
	return &bareAgent{link: l, name: responses[0].Result.ServerInfo.Name}
}

func (b *bareAgent) list(ctx context.Context) (Listing, error) {
	listing, err := listPages(func(cursor string) (*mcp.ListToolsResult, error) {
		page := &mcp.ListToolsResult{}
		return page, b.request(ctx, "tools/list", &mcp.ListToolsParams{Cursor: cursor}, page)
	})
	listing.Name = b.name
	return listing, err
}

func (b *bareAgent) call(ctx context.Context, call dispatch.Call) (string, error) {
	var result platform.ToolResult
	if err := b.request(ctx, "tools/call", &mcp.CallToolParams{Name: call.Tool, Arguments: call.Args}, &result); err != nil {
		return "", err
	}
	return result.Text()
}

func (b *bareAgent) request(ctx context.Context, method string, params, result any) error {
	id := json.Number(fmt.Sprint(b.lastID.Add(1)))
	status, body, err := b.link.post(ctx, map[string]any{"jsonrpc": "2.0", "id": id, "method": method, "params": params})
	if err != nil {
		return err
	}
	responses := make([]rpcResponse, 1)
	if json.Unmarshal(body, &responses[0]) != nil {
		_ = json.Unmarshal(body, &responses) // without ours among them, the body is quoted below
	}
	for _, response := range responses {
		switch {
		case response.ID != id:
		case response.Error != nil:
			return verdict{response.Error}
		case json.Unmarshal(response.Result, result) == nil:
			return nil
		}
	}
	return lost{statusError{status: status, detail: string(body)}}
}

func (*bareAgent) close() {}

// callbackAgent takes {taskId, operation, params}, and cannot list its tools.
type callbackAgent struct{ link *link }

type callbackReply struct {
	Status string
	Result json.RawMessage
	Error  any
}

func (callbackAgent) list(context.Context) (Listing, error) { return Listing{}, nil }

func (c callbackAgent) call(ctx context.Context, call dispatch.Call) (string, error) {
	status, body, err := c.link.post(ctx, map[string]any{"taskId": rand.Text(), "operation": compose.ToolPrefix + call.Tool, "params": call.Args})
	if err != nil {
		return "", err
	}
	var answer callbackReply
	_ = json.Unmarshal(body, &answer) // without a status, the body is quoted below
	switch {
	case answer.Status == "failed":
		return "", errors.New(cmp.Or(platform.Message(answer.Error), "the agent reported an error and gave no reason"))
	case answer.Status == "completed" && answer.Result == nil:
		return reply.Nothing, nil
	case answer.Status == "completed":
		return platform.AsText(answer.Result), nil
	case status == http.StatusAccepted:
		return "", errAnswersLater
	}
	return "", lost{statusError{status: status, detail: string(body)}}
}

func (callbackAgent) close() {}

func (l *link) post(ctx context.Context, message any) (status int, body []byte, err error) {
	sent, err := json.Marshal(message)
	if err != nil {
		return 0, nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, l.endpoint.String(), bytes.NewReader(sent))
	if err != nil {
		return 0, nil, lost{err}
	}
	request.Header.Set("Content-Type", "application/json")
	reply, err := l.client.Do(request)
	if err != nil {
		return 0, nil, lost{err}
	}
	if body, err = readBody(reply); err != nil {
		return 0, nil, lost{err}
	}
	return reply.StatusCode, body, nil
}
