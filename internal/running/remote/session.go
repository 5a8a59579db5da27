package remote

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/calcc-dev/calcc/internal/library/reply"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/running/platform"
)

// The ways to open a session. Nearly every server knows the handshake, while an
// older one may fall silent or exit at server/discover, so that is tried second.
const (
	byHandshake = "2025-11-25"
	byDiscovery = "" // the SDK's newest version
)

// session is a connection to an MCP server, over one of the SDK's transports.
type session struct{ mcp *mcp.ClientSession }

func openSession(ctx context.Context, transport *tap, version string) (connection, error) {
	MakeHeadroom()
	client := mcp.NewClient(
		&mcp.Implementation{Name: "calcc", Version: Version()},
		&mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}},
	)
	opened, err := client.Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		return nil, err
	}
	return session{opened}, nil
}

func (s session) list(ctx context.Context) (Listing, error) {
	listing, err := listPages(func(cursor string) (*mcp.ListToolsResult, error) {
		page, err := s.mcp.ListTools(ctx, &mcp.ListToolsParams{Cursor: cursor})
		return page, classify(err)
	})
	if info := s.mcp.InitializeResult().ServerInfo; info != nil {
		listing.Name = info.Name
	}
	return listing, err
}

func (s session) call(ctx context.Context, call dispatch.Call) (string, error) {
	result, err := s.mcp.CallTool(ctx, &mcp.CallToolParams{Name: call.Tool, Arguments: call.Args})
	if err != nil {
		return "", classify(err)
	}
	if len(result.Content) == 0 {
		return reply.Nothing, nil
	}
	text := result.Content[0].(*mcp.TextContent).Text // the tap left nothing else
	if result.IsError {
		return "", errors.New(text)
	}
	return text, nil
}

func (s session) wait()  { _ = s.mcp.Wait() }  // the calls in progress are told why
func (s session) close() { _ = s.mcp.Close() } // every answer is in; how the server takes its leave changes none

// classify tells a verdict from a lost call.
func classify(err error) error {
	if err == nil {
		return nil
	}
	if refusal, ok := thrown(err); ok {
		return verdict{refusal}
	}
	return lost{err}
}

// thrown returns the JSON-RPC error that a server answered with, which is how the
// tutorial's server reports bad arithmetic. The SDK gives its own transport errors
// the same type, and marks them with a code that it does not export.
func thrown(err error) (*jsonrpc.Error, bool) {
	const rejectedByTransport = -32005
	wire, ok := errors.AsType[*jsonrpc.Error](err)
	return wire, ok && (wire.Code == jsonrpc.CodeInvalidParams || !errors.Is(err, &jsonrpc.Error{Code: rejectedByTransport}))
}

// tap reads each tool's result before the SDK does, and hands on only its text.
// The SDK would round structured numbers to float64, and refuse a number as text.
type tap struct {
	transport mcp.Transport
	// agreed, if not nil, is told the version from the handshake. The SDK tells
	// only its own connections, and cannot see that there is one behind the tap.
	agreed func(version string)
	mcp.Connection
}

func (t *tap) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	t.Connection, err = t.transport.Connect(ctx)
	return t, err
}

func (t *tap) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := t.Connection.Read(ctx)
	response, ok := message.(*jsonrpc.Response)
	if !ok {
		return message, err
	}
	var result struct {
		platform.ToolResult
		ProtocolVersion string
	}
	_ = json.Unmarshal(response.Result, &result) // what is malformed is left for the SDK to refuse
	switch {
	case result.ProtocolVersion != "" && t.agreed != nil:
		t.agreed(result.ProtocolVersion)
	case result.Content != nil || result.StructuredContent != nil || result.IsError:
		response.Result, err = json.Marshal(platform.NewToolResult(result.Text()))
	}
	return response, err
}

// These end a tool list whose pages never do.
const maxTools, maxPages = 10_000, 1000

func listPages(list func(cursor string) (*mcp.ListToolsResult, error)) (Listing, error) {
	var tools []*mcp.Tool
	for cursor, pages := "", 0; len(tools) <= maxTools && pages < maxPages; pages++ {
		page, err := list(cursor)
		if refused, ok := errors.AsType[verdict](err); ok && refused.cause.Code == jsonrpc.CodeMethodNotFound {
			return Listing{}, nil
		}
		if err != nil {
			return Listing{}, err
		}
		tools = append(tools, page.Tools...)
		if page.NextCursor == "" || page.NextCursor == cursor && len(page.Tools) == 0 {
			described, err := platform.Tools(tools)
			return Listing{Tools: described}, err
		}
		cursor = page.NextCursor
	}
	return Listing{}, fmt.Errorf("the agent lists more than %d tools, or %d pages of them", maxTools, maxPages)
}

// Version is what calcc tells its peers and its user: the tag, or the commit's
// date and hash, that the Go toolchain stamped.
func Version() string {
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}
