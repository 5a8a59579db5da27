package main

import (
	"cmp"
	"fmt"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/spf13/cobra"

	"github.com/calcc-dev/calcc/emit"
	"github.com/calcc-dev/calcc/planner/target"
)

// maxBody has room for the largest plan, indented.
const maxBody = 384 << 20

// registerBody lets a compose body stand in for the program.
func (in *inputFlags) registerBody(cmd *cobra.Command, usage string) {
	cmd.Flags().StringVar(&in.body, "plan", "", usage)
	for _, other := range []string{"file", "var", "vars", "batch", "rows"} {
		if cmd.Flags().Lookup(other) != nil {
			cmd.MarkFlagsMutuallyExclusive("plan", other)
		}
	}
}

const replanUsage = "take the program from the compose body in `FILE` (- for stdin)"

func (in *inputFlags) readBody(cmd *cobra.Command, args []string) ([]byte, error) {
	if len(args) > 0 || in.body == "" {
		return nil, usageErrorf("--plan takes a file, or - for stdin, in place of an expression")
	}
	in.file = in.body
	text, err := readText(cmd, in.body, maxBody+1)
	if len(text) > maxBody {
		err = fmt.Errorf("the body is longer than %d MiB", maxBody>>20)
	}
	return text, in.locate(err)
}

// toPlan returns the program, which may come from a compose body, and the agent
// that is to do its arithmetic: the body's own, unless --agent-id names another.
func (in *inputFlags) toPlan(cmd *cobra.Command, args []string, t *target.Target, agent *agentFlag) (*graph.Graph, string, error) {
	agentID, err := agent.id()
	if err != nil {
		return nil, "", err
	}
	if !cmd.Flags().Changed("plan") {
		program, err := in.program(cmd, args)
		return program, agentID, err
	}
	text, err := in.readBody(cmd, args)
	if err != nil {
		return nil, "", err
	}
	if in.set, err = in.agents.open(); err != nil {
		return nil, "", err
	}
	opts := emit.DecompileOptions{Target: t, AgentID: agentID, Names: map[string]string{}}
	for name, declared := range in.set.Declared() {
		if known, ok := opts.Names[declared.ID]; !ok || name < known {
			opts.Names[declared.ID] = name
		}
	}
	program, bodyID, err := emit.Decompile(text, opts)
	if !agent.flag.Changed {
		agentID = cmp.Or(bodyID, agentID)
	}
	return program, agentID, in.locate(err)
}
