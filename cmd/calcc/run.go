package main

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/sync/semaphore"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit"
	"github.com/calcc-dev/calcc/internal/running/agents"
	"github.com/calcc-dev/calcc/internal/running/client"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/serving/agent"
	"github.com/calcc-dev/calcc/internal/serving/gate"
	"github.com/calcc-dev/calcc/planner"
	"github.com/calcc-dev/calcc/planner/target"
)

type runCommand struct {
	input       inputFlags
	planning    planFlags
	agent       agentFlag
	timeout     timeoutFlag
	url         string
	mcp         mcpServer
	concurrency int
	steps       bool
	dryRun      bool

	// What connect sets: a router, or else the agent to call directly.
	router *client.Router
	direct client.Direct
	advice sync.Once // on marking tools as reads
}

func newRunCommand() *cobra.Command {
	var c runCommand
	cmd := &cobra.Command{
		Use:   "run [EXPR]",
		Short: "Compile an expression, run its plan and check the answer",
		Long: `Run an expression's plan: through a router (--url, with the key in CALCC_API_KEY),
straight against an MCP server (--mcp, with any bearer token in CALCC_MCP_TOKEN, or
--mcp-command), or else on the agent that is built in. Calls to other agents go
through the router too, or else straight to those of --agents. Where their answers
decide what comes next, the run goes in stages, each one composition. Every result
is checked against the true value for the inputs that arrived.`,
		Example: `  calcc run '(10 + 5) * (20 - 5) / 5'
  calcc run --url http://127.0.0.1:8080 '(10 + 5) * (20 - 5) / 5'
  calcc run --target pi --mcp-command 'node agent.js' '10 + 200 * 3 / 2 - 89'
  calcc run --steps --agents mcp.json 'market.price(symbol="AAPL") * 10'`,
		RunE: c.run,
	}
	c.input.register(cmd)
	c.planning.register(cmd)
	c.agent.register(cmd)
	c.timeout.register(cmd)
	c.mcp.registerCommand(cmd)
	cmd.Flags().StringVar(&c.url, "url", "", "the base `URL` of a router")
	cmd.Flags().StringVar(&c.mcp.url, "mcp", "", "the `URL` of the calculator agent")
	cmd.Flags().IntVar(&c.concurrency, "concurrency", dispatch.DefaultLimit, "make at most `N` requests at once")
	cmd.Flags().BoolVar(&c.steps, "steps", false, "first list each task with its result and its time")
	cmd.Flags().BoolVar(&c.dryRun, "dry-run", false, "make the reads, list the first writes that would follow, and stop")
	c.input.registerRows(cmd)
	c.input.registerBody(cmd, replanUsage)
	cmd.MarkFlagsMutuallyExclusive("url", "mcp", "mcp-command")
	cmd.MarkFlagsMutuallyExclusive("plan", "dry-run")
	return cmd
}

func (c *runCommand) run(cmd *cobra.Command, args []string) error {
	opts, err := c.planning.options()
	if err != nil {
		return err
	}
	disconnect, err := c.connect(cmd, opts.Target)
	if err != nil {
		return err
	}
	defer disconnect()
	opts.MaxCalls = c.input.maxCalls
	if cmd.Flags().Changed("rows") {
		return c.runRows(cmd, args, opts)
	}
	return c.input.withSubject(cmd, args, opts.Target, &c.agent, func(s subject) error {
		r := c.newRunning(cmd, s.agentID)
		var answer []byte
		if s.body != nil {
			answer, err = r.body(s, opts)
		} else {
			answer, err = r.program(nil, s.program, opts)
		}
		if err != nil {
			r.writeSteps(cmd.ErrOrStderr()) // a failure writes nothing to stdout
			return err
		}
		r.writeSteps(cmd.OutOrStdout())
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\n", answer)
		return err
	})
}

// runRows runs several rows at once, which between them keep to --concurrency.
func (c *runCommand) runRows(cmd *cobra.Command, args []string, opts planner.Options) error {
	agentID, err := c.agent.id()
	if err != nil {
		return err
	}
	requests := semaphore.NewWeighted(int64(c.concurrency))
	result := func(dst []byte, program *ast.Program, line int) ([]byte, error) {
		r := c.newRunning(cmd, agentID)
		r.line, r.requests = line, requests
		return r.program(dst, program, opts)
	}
	return c.input.rows(cmd, args, rowFormat{batchFormat: batchFormat{result, lineFailure(cmd)}, inFlight: c.concurrency})
}

// connect chooses where plans run, and contacts nobody yet. It goes by which flag
// was given, not by its value: an empty --url, from an unset variable, must not
// pass for a run on the router.
func (c *runCommand) connect(cmd *cobra.Command, t *target.Target) (disconnect func(), err error) {
	if c.concurrency < 1 {
		return nil, usageErrorf("--concurrency must be at least 1")
	}
	c.input.agents.options.Timeout, c.input.listTools = c.timeout.limit, (*agents.Set).Listed
	closeAgents := func() { c.input.set.Close() }
	switch given := cmd.Flags().Changed; {
	case given("url"):
		if err := emit.Composable(t); err != nil {
			return nil, usageErrorf("%w", err)
		}
		c.router, err = newRouterClient(c.url)
		c.input.listTools = func(set *agents.Set) map[string]ast.Agent { return needingIDs(c.router.Listed(set.Declared())) }
	case given("mcp"), given("mcp-command"):
		calculator, err := c.mcp.open(cmd)
		if err != nil {
			return nil, err
		}
		c.direct = client.Direct{Calculator: calculator.Call, List: calculator.List}
		return func() { calculator.Close(); closeAgents() }, nil
	case agent.Serves(t):
		c.direct = client.Direct{Calculator: agent.New(gate.New()).Call}
	default:
		err = usageErrorf("the built-in agent lacks the tools of the target %s; name an agent with --mcp, --mcp-command or --url", t.Name)
	}
	return closeAgents, err
}

// needingIDs refuses an agent with no id as soon as a program names it, and not at the stage that calls it.
func needingIDs(named map[string]ast.Agent) map[string]ast.Agent {
	for name, a := range named {
		if tools := a.Tools; a.ID == "" {
			a.Tools = func(ctx context.Context) ([]ast.Tool, error) {
				_, err := tools(ctx)
				return nil, cmp.Or(err, usageErrorf("the agent %s has no id, which a compose body needs", name))
			}
			named[name] = a
		}
	}
	return named
}
