package main

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/command/textfile"
	"github.com/calcc-dev/calcc/internal/conversation/answer"
	"github.com/calcc-dev/calcc/internal/conversation/repl"
)

type replCommand struct {
	vars      varFlags
	planning  planFlags
	agent     agentFlag
	model     modelFlags
	agents    agentsFlags
	maxCalls  int
	noHistory bool
}

func newREPLCommand() *cobra.Command {
	var c replCommand
	cmd := &cobra.Command{
		Use:   "repl",
		Short: "Calculate line by line, with a memory",
		Long: `Calculate line by line. name = ... remembers a value, f(x) = ... or def a function,
and ans is the last answer. Follow-ups such as "now double it" carry on from it. :help
lists the commands, which show the last plan and save or load the memory.

A line may call the tools of the agents that you name. What a language model
writes may call only their read-only tools, unless you pass --allow-writes.

On piped input there is no prompt, and a line that fails makes the exit status 1.`,
		Example: `  calcc repl
  calcc repl --agents mcp.json
  printf '%s\n' 'rate = 0.05' '1000 * (1 + rate)^10' :plan | calcc repl`,
		Args: cobra.NoArgs,
		RunE: c.run,
	}
	c.vars.register(cmd)
	c.planning.register(cmd)
	c.agent.register(cmd)
	c.model.register(cmd)
	registerMaxCalls(cmd, &c.maxCalls)
	c.agents.registerCalling(cmd)
	c.agents.registerWrites(cmd)
	cmd.Flags().BoolVar(&c.noHistory, "no-history", false, "neither read nor write the file of past lines")
	return cmd
}

func (c *replCommand) run(cmd *cobra.Command, _ []string) error {
	vars, varsErr := c.vars.options(cmd)
	planning, planningErr := c.planning.options()
	agentID, agentErr := c.agent.id()
	model, modelErr := c.model.model()
	if err := cmp.Or(varsErr, planningErr, agentErr, modelErr, checkMaxCalls(c.maxCalls)); err != nil {
		return err
	}

	set, err := c.agents.open()
	if err != nil {
		return err
	}
	defer set.Close()

	status := 0
	session := repl.Session{
		Reader:   answer.Reader{Model: model, Agents: set, ModelAgents: set.Limited(), MaxCalls: c.maxCalls},
		Planning: planning, AgentID: agentID,
		Out: cmd.OutOrStdout(), Notes: cmd.ErrOrStderr(),
		Report: func(line int, failure error) {
			status = max(status, reportLine(cmd, line, explainLine(failure)))
		},
	}
	session.Memory.Bind(vars)

	if term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd())) {
		return session.Interact(cmd.Context(), c.historyFile())
	}
	return untilInterrupted(cmd, func() error {
		if err := session.Read(cmd.Context(), textfile.NewReader(cmd.InOrStdin())); err != nil || status == 0 {
			return err
		}
		return statusError{status, errReported}
	})
}

// reportLine is report for a numbered line of the input, which the error takes to be the first.
func reportLine(cmd *cobra.Command, line int, failure error) int {
	refusal, positioned := errors.AsType[*ast.Error](failure)
	if positioned {
		refusal.Shift(max(line-1, 0))
	}
	switch {
	case line == 0 || wantsJSON(cmd):
		report(cmd, failure)
	case positioned:
		cmd.PrintErrln("line", refusal.Report())
	default:
		cmd.PrintErrf("line %d: %s\n", line, printableLines(failure))
	}
	return exitStatus(failure)
}

func (c *replCommand) historyFile() string {
	dir, err := os.UserCacheDir()
	if err != nil || c.noHistory {
		return ""
	}
	return filepath.Join(dir, "calcc", "history")
}
