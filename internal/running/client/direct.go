package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/running/agents"
	"github.com/calcc-dev/calcc/internal/running/check"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/running/remote"
	"github.com/calcc-dev/calcc/planner"
	"github.com/calcc-dev/calcc/planner/target"
)

// Direct runs plans by calling the agents itself, and stops a run at its first failure.
type Direct struct {
	// Calculator does the arithmetic.
	Calculator dispatch.Caller
	// List, if not nil, lists the calculator's tools. Unless it lists none, a plan
	// that needs another is refused before any call.
	List func(context.Context) (remote.Listing, error)
	// Agents takes the program's calls.
	Agents *agents.Set
}

// Run runs the plan of a program.
func (d *Direct) Run(ctx context.Context, program *graph.Graph, plan *planner.Plan, options Options) (check.Result, error) {
	tasks, calculatorID := options.tasks(plan), cmp.Or(options.AgentID, compose.DefaultAgentID)
	for i, task := range plan.Tasks {
		tasks[i].AgentID = ""
		// A body's task for the calculator stays a call if it says more than arithmetic can, as an extra parent does.
		if call := task.Call; call != nil && (call.Task == nil || call.AgentID != calculatorID) {
			tasks[i].AgentID = call.Agent
		}
	}
	if err := d.checkTools(ctx, program, plan, tasks); err != nil {
		return check.Result{}, err
	}

	running, stop := context.WithCancel(ctx)
	defer stop()
	done, failed := 0, noTask
	statuses := dispatch.Run(running, d.caller(plan.Target.Result), dispatch.Job{
		Tasks: tasks,
		Limit: options.Concurrency,
		Timed: options.Steps != nil,
		Observe: func(position int, status dispatch.Status) {
			switch {
			case status.State == dispatch.Completed:
				done++
				options.report(done)
			case status.State == dispatch.Failed && failed == noTask:
				failed = position
				stop()
			}
		},
	})
	return options.conclude(ctx, program, plan, failed, func(task int) dispatch.Status { return statuses[task] })
}

// caller sends a call to the agent that it names, and one that names none to the calculator.
func (d *Direct) caller(result target.Result) dispatch.Caller {
	return func(ctx context.Context, call dispatch.Call) (string, error) {
		if call.AgentID != "" {
			return d.Agents.Dispatch(ctx, call)
		}
		text, err := d.Calculator(ctx, call)
		if err != nil {
			return "", err
		}
		value, err := result.Number(text)
		if result.After != "" { // which a reference cannot say
			if text = string(compose.AppendNumber(nil, value)); result.Field != target.DefaultField {
				text = fmt.Sprintf("{%q: %s}", result.Field, text)
			}
		}
		return text, err
	}
}

func (d *Direct) checkTools(ctx context.Context, program *graph.Graph, plan *planner.Plan, tasks []compose.Task) error {
	var offered map[string]ast.Tool
	checked := map[ast.Op]bool{}
	for i, task := range plan.Tasks {
		if agent := tasks[i].AgentID; agent != "" {
			if err := d.Agents.Offers(ctx, agent, task.Call.Tool); err != nil {
				refusal := check.ErrorAt(program, plan, i, ast.CodeRemote, "cannot be run: "+err.Error())
				if errors.Is(err, errors.ErrUnsupported) {
					refusal.Code = ast.CodeBadCall
				}
				if !slices.Contains(d.Agents.Names(), agent) {
					refusal.Hint = fmt.Sprintf("add --agent %s=%s --agent %[1]s=URL, or give an entry of --agents that agentId", agent, task.Call.AgentID)
				}
				return refusal
			}
		}
		if task.Call != nil || d.List == nil || checked[task.Op] {
			continue
		}
		if checked[task.Op] = true; offered == nil {
			listing, err := d.List(ctx)
			if err != nil {
				return err
			}
			offered = map[string]ast.Tool{}
			for _, tool := range listing.Tools {
				offered[tool.Name] = agents.Signature(tool)
			}
		}
		if fault := misfit(plan.Target.Tool(task.Op), offered); fault != "" {
			refusal := check.ErrorAt(program, plan, i, ast.CodeMissingTool, "cannot be run: "+remote.Excerpt(fault))
			refusal.Hint = targetHint
			return refusal
		}
	}
	return nil
}

// misfit says why an agent would not take a target's call of a tool, or nothing if it may.
func misfit(wanted *target.Tool, offered map[string]ast.Tool) string {
	tool, found := offered[wanted.Name]
	sent := slices.AppendSeq(slices.Clone(wanted.Params), maps.Keys(wanted.Fixed))
	within := func(some, all []string) bool {
		return !slices.ContainsFunc(some, func(name string) bool { return !slices.Contains(all, name) })
	}
	switch {
	case len(offered) == 0:
	case !found:
		return "the agent has no such tool; it has " + strings.Join(slices.Sorted(maps.Keys(offered)), ", ")
	case len(tool.Params) > 0 && (!within(wanted.Params, tool.Params) || !within(tool.Required, sent)):
		return fmt.Sprintf("the agent's tool takes %s, not %s", strings.Join(tool.Params, ", "), strings.Join(slices.Sorted(slices.Values(sent)), ", "))
	}
	return ""
}
