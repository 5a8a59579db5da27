package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/library/shorten"
	"github.com/calcc-dev/calcc/internal/running/agents"
	"github.com/calcc-dev/calcc/internal/serving/gate"
	"github.com/calcc-dev/calcc/planner"
	"github.com/calcc-dev/calcc/planner/target"
)

// maxPlanTasks keeps the answer of the tool plan to a few megabytes.
const maxPlanTasks = 10_000

// maxNote, in characters, has room to name an answer for each task. Equal answers share one, so there may be far more.
const maxNote = 20 * maxPlanTasks

// planning is the tool plan, with what it does unless its arguments say otherwise.
type planning struct {
	target  *target.Target
	agentID string
	agents  map[string]ast.Agent
}

func planTool(opts Options) *tool {
	p := planning{
		target:  cmp.Or(opts.Target, target.Default()),
		agentID: cmp.Or(opts.AgentID, compose.DefaultAgentID),
		agents:  plannable(opts.Agents),
	}
	return &tool{
		name:        "plan",
		description: "Compiles a calculation into a checked graph of float64 tool calls: the body of POST /tasks/compose.",
		params: map[string]*jsonschema.Schema{
			"expression": {Type: "string", Description: "As for calculate"},
			"target":     {Type: "string", Enum: enum(p.targetNames()), Description: "Whose tools to call; the first by default"},
			"mode":       {Type: "string", Enum: enum(planner.ModeNames()), Description: "What to minimize"},
			"precompute": {Type: "boolean", Description: "Evaluate here what the target has no tool for"},
			"within":     {Type: "number", Description: "The absolute error to accept"},
			"agentId":    {Type: "string", Description: "The target's UUID on the router"},
		},
		required: []string{"expression"},
		run:      p.run,
	}
}

// plannable returns the agents with their tools spelled as they list them, if they
// can be asked. No write is withheld, since a plan calls nothing.
func plannable(set *agents.Set) map[string]ast.Agent {
	all, listed := set.Declared(), set.Unlimited().Listed()
	for name, declared := range all {
		all[name] = ast.Agent{ID: declared.ID, Reads: declared.Reads, Excludes: declared.Excludes, Tools: func(ctx context.Context) ([]ast.Tool, error) {
			if _, err := declared.Tools(ctx); err != nil {
				return nil, err
			}
			tools, _ := listed[name].Tools(ctx) // with none, any tool is accepted
			return tools, nil
		}}
	}
	return all
}

func enum(names []string) (values []any) {
	for _, name := range names {
		values = append(values, name)
	}
	return values
}

// targetNames lists the server's own target, and then each other that has a compose body.
func (p planning) targetNames() []string {
	others := slices.DeleteFunc(slices.Clone(target.Names()), func(name string) bool {
		t, _ := target.Builtin(name)
		return name == p.target.Name || !t.Result.Composable()
	})
	return append([]string{p.target.Name}, others...)
}

func (p planning) options(args arguments) (opts planner.Options, agentID string, err error) {
	targetName, modeName, agentID := p.target.Name, planner.ModeNames()[planner.Default], p.agentID
	if err := errors.Join(
		read(args, "target", &targetName), read(args, "mode", &modeName), read(args, "agentId", &agentID),
		read(args, "precompute", &opts.Precompute), read(args, "within", &opts.Within),
	); err != nil {
		return opts, "", err
	}
	var knownTarget, knownMode bool
	if opts.Target, knownTarget = target.Builtin(targetName); targetName == p.target.Name {
		opts.Target, knownTarget = p.target, true
	}
	opts.Mode, knownMode = planner.ParseMode(modeName)
	switch {
	case !knownTarget:
		err = fmt.Errorf("there is no target %.40q; there are %s", targetName, strings.Join(p.targetNames(), ", "))
	case !knownMode:
		err = fmt.Errorf("there is no mode %.40q; there are %s", modeName, strings.Join(planner.ModeNames(), ", "))
	case !compose.IsAgentID(agentID):
		err = fmt.Errorf("agentId %.40q is not a UUID", agentID)
	case opts.Within < 0:
		err = errors.New("within must not be negative")
	}
	return opts, agentID, err
}

func (p planning) run(ctx context.Context, g *gate.Gate, args arguments) (reply, error) {
	opts, agentID, err := p.options(args)
	if err != nil {
		return reply{}, err
	}
	return withProgram(ctx, g, args, grammar.Options{Agents: p.agents}, func(ctx context.Context, program *ast.Program) (reply, error) {
		plan, err := planner.CompileContext(ctx, program, opts)
		if err != nil {
			return reply{}, err
		}
		if len(plan.Tasks) > maxPlanTasks {
			return reply{}, fmt.Errorf("the plan has %d tasks, and this tool returns at most %d", len(plan.Tasks), maxPlanTasks)
		}
		body, err := emit.AppendCompose(nil, plan, agentID, compose.Compact)
		return reply{text: string(body), note: planNote(plan)}, err
	})
}

// RoundedNote is what a server says of a plan that is Rounded.
const RoundedNote = "The answer is a whole number that float64 cannot hold, so the plan's result is rounded."

// planNote says what the body cannot.
func planNote(plan *planner.Plan) string {
	var notes []string
	if plan.Answer.Kind != ast.KindNumber {
		notes = append(notes, "The answers are the results of these tasks, where t0 is the body's first: "+shorten.Counted(emit.FormatAnswers(plan), maxNote))
	}
	if plan.Rounded {
		notes = append(notes, RoundedNote)
	}
	return strings.Join(notes, "\n")
}
