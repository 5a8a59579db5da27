package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// dialURL finds out what kind of agent is at a URL, from how it takes MCP's handshake.
// No tool is called to find out.
func dialURL(ctx context.Context, address Address) (connection, error) {
	l, err := newLink(address)
	if err != nil {
		return nil, err
	}
	over := func(transport mcp.Transport, version string) (connection, error) {
		return openSession(ctx, &tap{transport: transport, agreed: l.agree}, version)
	}
	streamable := &mcp.StreamableClientTransport{
		Endpoint:             address.URL,
		HTTPClient:           l.client,
		MaxRetries:           2,
		DisableStandaloneSSE: true, // we only ask; nothing that a server volunteers matters
	}
	conn, err := over(streamable, byHandshake)
	first := l.first.Load()
	if err == nil || first == nil || wantsKey(first.status) {
		return conn, err
	}

	if bytes.HasPrefix(bytes.TrimSpace(first.body), []byte("[")) {
		return newBareAgent(l, first.body), nil
	}
	refusal, speaksRPC := errors.AsType[*jsonrpc.Error](first.rpcError(err))
	if speaksRPC {
		if conn, err := over(streamable, byDiscovery); err == nil {
			return conn, nil
		}
		if refusal.Code == jsonrpc.CodeMethodNotFound {
			return newBareAgent(l, nil), nil
		}
	}
	if first.status/100 == 4 && first.status != http.StatusTooManyRequests {
		if conn, err := over(&mcp.SSEClientTransport{Endpoint: address.URL, HTTPClient: l.client}, byHandshake); err == nil || l.streams.Load() {
			return conn, err
		}
	}
	var reply callbackReply
	_ = json.Unmarshal(first.body, &reply) // a callback need not say why it refuses
	if !speaksRPC && (first.status == http.StatusBadRequest || reply.Status == "failed") {
		return callbackAgent{l}, nil
	}
	if first.status/100 != 2 {
		return nil, statusError{status: first.status, detail: string(first.body)}
	}
	return nil, err
}

// rpcError returns the JSON-RPC error in the reply to a handshake that ended in err, or nil.
func (r *firstReply) rpcError(err error) error {
	var message struct {
		JSONRPC string
		Error   *jsonrpc.Error
	}
	if json.Unmarshal(r.body, &message) == nil && message.JSONRPC != "" && message.Error != nil {
		return message.Error
	}
	if refusal, ok := thrown(err); ok { // it came in an event stream
		return refusal
	}
	return nil
}

func dialCommand(ctx context.Context, address Address) (connection, error) {
	p := &process{command: address.Command()}
	conn, err := openSession(ctx, &tap{transport: p}, byHandshake)
	if _, refused := thrown(err); refused && ctx.Err() == nil {
		p = &process{command: address.Command()}
		conn, err = openSession(ctx, &tap{transport: p}, byDiscovery)
	}
	if said := p.said.String(); err != nil && said != "" {
		return nil, lastWords{err, said}
	}
	return conn, err
}
