package main

import (
	"context"
	"errors"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/spf13/cobra"
	"golang.org/x/sync/semaphore"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit"
	"github.com/calcc-dev/calcc/internal/running/agents"
	"github.com/calcc-dev/calcc/internal/running/check"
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

	// What connect sets: a router, or else the agent to call directly.
	router *client.Router
	direct client.Direct
}

func newRunCommand() *cobra.Command {
	var c runCommand
	cmd := &cobra.Command{
		Use:   "run [EXPR]",
		Short: "Compile an expression, run its plan and check the answer",
		Long: `Run an expression's plan: through a router (--url, with the key in CALCC_API_KEY),
straight against an MCP server (--mcp, with any bearer token in CALCC_MCP_TOKEN, or
--mcp-command), or else on the agent that is built in. Calls to other agents go
through the router too, or else straight to those of --agents. The answer is printed
only if it agrees with the true value for the inputs that arrived.`,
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
	c.input.registerRows(cmd)
	c.input.registerBody(cmd, replanUsage)
	cmd.MarkFlagsMutuallyExclusive("url", "mcp", "mcp-command")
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
	if cmd.Flags().Changed("rows") {
		return c.runRows(cmd, args, opts)
	}
	opts.MaxCalls = c.input.maxCalls
	return c.input.withSubject(cmd, args, opts.Target, &c.agent, func(s subject) error { return c.runOne(cmd, s, opts) })
}

func (c *runCommand) runOne(cmd *cobra.Command, s subject, opts planner.Options) error {
	plan, err := compile(cmd, s, opts)
	if err != nil {
		return err
	}
	program, agentID := plan.Graph, s.agentID

	var steps []emit.Step
	options := c.options(cmd, agentID)
	if c.steps {
		options.Steps = func(completed []emit.Step) { steps = completed }
	}
	var erase func()
	options.Progress, erase = showProgress(cmd, plan.Cost())
	result, err := c.execute(cmd, program, plan, options)
	erase()
	if err != nil {
		_ = emit.WriteSteps(cmd.ErrOrStderr(), steps) // a failure writes nothing to stdout
		return err
	}
	if !plan.Rounded { // or compile has said so
		warnIfRounded(cmd, &planner.Plan{Rounded: result.Rounded}, 0)
	}
	return writeResult(cmd, steps, result.String())
}

// runRows runs several rows at once, which between them keep to --concurrency.
func (c *runCommand) runRows(cmd *cobra.Command, args []string, opts planner.Options) error {
	agentID, err := c.agent.id()
	if err != nil {
		return err
	}
	requests := semaphore.NewWeighted(int64(c.concurrency))
	result := func(dst []byte, program *ast.Program, line int) ([]byte, error) {
		plan, err := planner.CompileContext(cmd.Context(), program, opts)
		if err != nil {
			return nil, err
		}
		options, cost := c.options(cmd, agentID), plan.Cost()
		options.Concurrency = min(c.concurrency, cost.Tasks-cost.Rounds+1) // the widest that it can be
		if err := requests.Acquire(cmd.Context(), int64(options.Concurrency)); err != nil {
			return nil, err
		}
		defer requests.Release(int64(options.Concurrency))
		result, err := c.execute(cmd, plan.Graph, plan, options)
		if err != nil {
			return nil, err
		}
		warnIfRounded(cmd, &planner.Plan{Rounded: plan.Rounded || result.Rounded}, line)
		return append(dst, result.String()...), nil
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
		c.router, err = newRouterClient(c.url)
		c.input.listTools = func(set *agents.Set) map[string]ast.Agent { return c.router.Listed(set.Declared()) }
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

func (c *runCommand) options(cmd *cobra.Command, agentID string) client.Options {
	options := client.Options{AgentID: agentID, Concurrency: c.concurrency, Limits: check.Limits{Within: c.planning.within}}
	if cmd.Flags().Changed("tolerance") { // its default is for float64's own error, and would let an agent's pass
		options.Limits.Tolerance = c.planning.tolerance
	}
	return options
}

// execute runs one plan within the timeout. Connections stay open for the next.
func (c *runCommand) execute(cmd *cobra.Command, program *graph.Graph, plan *planner.Plan, options client.Options) (result check.Result, err error) {
	direct := c.direct
	direct.Agents = c.input.set
	run := direct.Run
	if c.router != nil {
		if err := emit.Sendable(plan); err != nil {
			return result, usageErrorf("%w", err)
		}
		run = c.router.Run
	}
	err = c.timeout.within(cmd, func(ctx context.Context) (err error) {
		result, err = run(ctx, program, plan, options)
		switch positioned, ok := errors.AsType[*ast.Error](err); {
		case !ok:
			return err
		case positioned.Code == ast.CodeBadCall:
			return statusError{exitBadInput, c.input.locate(err)}
		}
		return c.input.locate(err)
	})
	return result, err
}

// showProgress keeps a count of finished tasks on a terminal, and does nothing elsewhere.
func showProgress(cmd *cobra.Command, cost planner.Cost) (update func(done int), erase func()) {
	status := newStatusLine(cmd)
	if status == nil {
		return nil, func() {}
	}
	update = func(done int) { status.show("tasks %d/%d, rounds %d", done, cost.Tasks, cost.Rounds) }
	update(0)
	return update, status.erase
}
