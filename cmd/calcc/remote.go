package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/calcc-dev/calcc/internal/running/client"
	"github.com/calcc-dev/calcc/internal/running/platform"
	"github.com/calcc-dev/calcc/internal/running/remote"
	"github.com/calcc-dev/calcc/internal/serving/agent"
	"github.com/calcc-dev/calcc/internal/serving/server"
	"github.com/calcc-dev/calcc/planner/target"
)

// timeoutFlag bounds a command's dealings with a router or an agent.
type timeoutFlag struct{ limit time.Duration }

func (t *timeoutFlag) register(cmd *cobra.Command) {
	cmd.Flags().DurationVar(&t.limit, "timeout", 2*time.Minute, "give up after this `DURATION`")
}

// within does remote work until it ends, is interrupted or runs out of time.
// An error that has no exit status yet is a remote failure.
func (t *timeoutFlag) within(cmd *cobra.Command, work func(context.Context) error) error {
	return t.after(cmd, 0, work)
}

// after is within for work that has spent some of its time already.
func (t *timeoutFlag) after(cmd *cobra.Command, spent time.Duration, work func(context.Context) error) error {
	if t.limit <= 0 {
		return usageErrorf("--timeout must be above zero")
	}
	interrupted, stop := server.UntilInterrupted(cmd.Context())
	defer stop()
	ctx, cancel := context.WithTimeoutCause(interrupted, t.limit-spent, fmt.Errorf("timed out after %v (--timeout)", t.limit))
	defer cancel()

	err := work(ctx)
	if err != nil && interrupted.Err() != nil {
		return interruption(err)
	}
	if _, marked := errors.AsType[statusError](err); marked {
		return err
	}
	return remoteFailure(err)
}

func newRouterClient(url string) (*client.Router, error) {
	router, err := client.NewRouter(url, server.Key())
	if err != nil {
		return nil, usageErrorf("--url: %w", err)
	}
	return router, nil
}

// mcpServer is an agent to connect to, by URL or by running it.
type mcpServer struct{ url, command string }

func (m *mcpServer) registerCommand(cmd *cobra.Command) {
	cmd.Flags().StringVar(&m.command, "mcp-command", "", "the shell `COMMAND` of an agent that speaks MCP on stdin and stdout")
}

// tokenVariable holds the bearer token of an agent that is named by its URL.
const tokenVariable = "CALCC_MCP_TOKEN"

// open returns the agent, not yet contacted. The caller closes it.
func (m *mcpServer) open(cmd *cobra.Command) (*remote.Agent, error) {
	if m.command != "" {
		shell, flag := "sh", "-c"
		if runtime.GOOS == "windows" {
			shell, flag = "cmd", "/C"
		}
		return remote.NewAgent(remote.Address{Command: func() *exec.Cmd {
			command := remote.Command(shell, flag, m.command)
			command.Stderr = cmd.ErrOrStderr()
			return command
		}}), nil
	}
	if _, err := remote.ParseURL(m.url); err != nil {
		return nil, usageErrorf("the agent's address: %w", err)
	}
	address := remote.Address{URL: m.url, KeyAdvice: "set " + tokenVariable + " to a token that the agent accepts"}
	if token := strings.TrimPrefix(strings.TrimSpace(os.Getenv(tokenVariable)), "Bearer "); token != "" {
		address.Header, address.Secrets = http.Header{"Authorization": {"Bearer " + token}}, []string{token}
	}
	return remote.NewAgent(address), nil
}

// listTools asks an agent what it has. One that cannot say, as the platform's plain
// callback cannot, is taken to have the tutorial's tools.
func listTools(ctx context.Context, cmd *cobra.Command, from *remote.Agent) (remote.Listing, error) {
	listing, err := from.List(ctx)
	if err != nil || listing.Tools != nil {
		return listing, err
	}
	cmd.PrintErrln("the agent cannot list its tools, so those of the target", target.DefaultName, "are assumed")
	ours := agent.Registration("").Capabilities.Tools
	for tool := range target.Default().Tools() {
		assumed := ours[slices.IndexFunc(ours, func(t platform.Tool) bool { return t.Name == tool.Name })]
		assumed.ReadOnly = false
		listing.Tools = append(listing.Tools, assumed)
	}
	return listing, nil
}
