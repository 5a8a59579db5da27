package main

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/calcc-dev/calcc/internal/running/agents"
	"github.com/calcc-dev/calcc/internal/serving/agent"
	"github.com/calcc-dev/calcc/internal/serving/gate"
	"github.com/calcc-dev/calcc/planner/target"
)

type mcpCommand struct {
	tools   []string
	target  string
	agentID agentFlag
	agents  agentsFlags
}

func newMCPCommand() *cobra.Command {
	var c mcpCommand
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the calculator agent over MCP on stdin and stdout",
		Long: `Serve the calculator agent to an MCP client that runs this command. Its tools are
calculate and plan, which take a whole calculation, and one for each operation.
A model needs only the first two. With --agent or --agents, a calculation may call
those agents' read-only tools, and describe gives their signatures.`,
		Example: `  calcc mcp --tools calculate,plan
  calcc mcp --tools calculate,describe --agents mcp.json
  calcc run --mcp-command 'calcc mcp' '(10 + 5) * (20 - 5) / 5'`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.run(cmd) },
	}
	cmd.Flags().StringSliceVar(&c.tools, "tools", nil, "offer only the tools with these `NAMES`")
	cmd.Flags().StringVarP(&c.target, "target", "t", target.DefaultName, "plan's usual target, as a built-in `NAME` or a YAML file")
	c.agentID.register(cmd)
	c.agents.registerForModel(cmd)
	suggest(cmd, "tools", "calculate", "calculate,plan")
	_ = cmd.RegisterFlagCompletionFunc("target", completeTarget) // fails only for an unknown flag
	return cmd
}

func (c *mcpCommand) run(cmd *cobra.Command) (err error) {
	opts := agent.Options{Tools: c.tools}
	if opts.Target, err = loadTarget(c.target); err != nil {
		return err
	}
	if opts.AgentID, err = c.agentID.id(); err != nil {
		return err
	}
	if opts.Agents, err = c.openAgents(); err != nil {
		return err
	}
	defer opts.Agents.Close()
	return untilInterrupted(cmd, func() error { return c.serve(cmd, opts) })
}

func (c *mcpCommand) serve(cmd *cobra.Command, opts agent.Options) error {
	calculator, err := agent.NewWith(gate.New(), opts)
	if err != nil {
		return usageErrorf("--tools: %w", err)
	}
	return calculator.ServeStream(cmd.Context(), os.Stdin, os.Stdout)
}

// openFiles is the variable that lists the agents files of the calcc mcp processes above this one.
const openFiles = "CALCC_MCP_OPEN_FILES"

// openAgents leaves out a file that is open above. An MCP client's configuration may
// be both the agents file and what starts this command, which would start itself without end.
func (c *mcpCommand) openAgents() (*agents.Set, error) {
	if c.agents.file != "" {
		path, err := filepath.Abs(c.agents.file)
		if err != nil {
			return nil, err
		}
		above := os.Getenv(openFiles)
		if slices.Contains(filepath.SplitList(above), path) {
			c.agents.file, c.agents.reads, c.agents.writes = "", nil, nil
		} else if err := os.Setenv(openFiles, above+string(filepath.ListSeparator)+path); err != nil {
			return nil, err
		}
	}
	return c.agents.open()
}
