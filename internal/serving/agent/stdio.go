package agent

import (
	"context"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// lastAnswers is how long the calls that are open when the input ends may still take.
const lastAnswers = 10 * time.Second

// ServeStream serves one client that speaks MCP's stdio transport, until in ends.
func (a *Agent) ServeStream(ctx context.Context, in io.ReadCloser, out io.WriteCloser) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	server, tools := a.server()
	if tools != nil {
		go a.agents.Prefetch(ctx, tools.refresh)
	}
	return server.Run(ctx, finishingTransport{&mcp.IOTransport{Reader: in, Writer: out}})
}

// finishingTransport holds back the end of the input until every call is
// answered. The SDK would drop those answers, and requests piped from a file
// would get none.
type finishingTransport struct{ mcp.Transport }

func (t finishingTransport) Connect(ctx context.Context) (mcp.Connection, error) {
	connection, err := t.Transport.Connect(ctx)
	return &finishingConnection{Connection: connection}, err
}

type finishingConnection struct {
	mcp.Connection
	open sync.Map // the id of an unanswered call, to a channel that its answer closes
}

func (c *finishingConnection) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	// A subscription is a call that is meant to stay open.
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		c.open.LoadOrStore(request.ID, make(chan struct{}))
	}
	if err != nil {
		ctx, cancel := context.WithTimeout(ctx, lastAnswers)
		defer cancel()
		for _, answered := range c.open.Range {
			select {
			case <-answered.(chan struct{}):
			case <-ctx.Done():
			}
		}
	}
	return message, err
}

func (c *finishingConnection) Write(ctx context.Context, message jsonrpc.Message) error {
	if response, ok := message.(*jsonrpc.Response); ok {
		defer func() {
			if answered, ok := c.open.LoadAndDelete(response.ID); ok {
				close(answered.(chan struct{}))
			}
		}()
	}
	return c.Connection.Write(ctx, message)
}
