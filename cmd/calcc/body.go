package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval/graph"
	"github.com/calcc-dev/calcc/planner"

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

// subject is what is to be planned: a program, or else a compose body.
type subject struct {
	program *ast.Program
	body    *graph.Graph
	agentID string // of the agent that is to do the arithmetic
}

func (s subject) plan(ctx context.Context, opts planner.Options) (*planner.Plan, error) {
	if s.body != nil {
		return planner.Arrange(ctx, s.body, opts)
	}
	return planner.CompileContext(ctx, s.program, opts)
}

func (s subject) planModes(ctx context.Context, opts planner.Options) []planner.Outcome {
	if s.body != nil {
		return planner.ArrangeModes(ctx, s.body, opts)
	}
	return planner.CompileModes(ctx, s.program, opts)
}

// withSubject reads what is to be planned, and hands it to use. A body's arithmetic
// goes to its own agent, unless --agent-id names another.
func (in *inputFlags) withSubject(cmd *cobra.Command, args []string, t *target.Target, agent *agentFlag, use func(subject) error) error {
	agentID, err := agent.id()
	if err != nil {
		return err
	}
	if !cmd.Flags().Changed("plan") {
		return in.withProgram(cmd, args, func(program *ast.Program) error { return use(subject{program: program, agentID: agentID}) })
	}
	text, err := in.readBody(cmd, args)
	if err != nil {
		return err
	}
	if in.set, err = in.agents.open(); err != nil {
		return err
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
	if err == nil {
		err = use(subject{body: program, agentID: agentID})
	}
	if _, inBody := errors.AsType[*ast.Error](err); inBody || program == nil {
		return in.locate(err)
	}
	return err
}
