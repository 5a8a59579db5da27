package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/running/agents"
	"github.com/calcc-dev/calcc/internal/running/check"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/running/remote"
	"github.com/calcc-dev/calcc/internal/running/schema"
	"github.com/calcc-dev/calcc/planner"
	"github.com/calcc-dev/calcc/planner/target"
)

// Direct runs plans by calling the agents itself, and starts no task after the first failure.
type Direct struct {
	// Calculator does the arithmetic.
	Calculator dispatch.Caller
	// List, if not nil, lists the calculator's tools. Unless it lists none, a plan
	// that needs another is refused before any call.
	List func(context.Context) (remote.Listing, error)
	// Agents takes the program's calls.
	Agents *agents.Set
}

// Send runs a plan, and leaves no call running.
func (d *Direct) Send(ctx context.Context, plan *planner.Plan, options Options) Ended {
	tasks, calculatorID := options.tasks(plan), cmp.Or(options.AgentID, compose.DefaultAgentID)
	for i, task := range plan.Tasks {
		tasks[i].AgentID = ""
		// A body's task for the calculator stays a call if it says more than arithmetic can, as an extra parent does.
		if call := task.Call; call != nil && !call.IsExact && (call.Task == nil || call.AgentID != calculatorID) {
			tasks[i].AgentID = call.Agent
		}
	}
	if err := d.checkTools(ctx, plan, tasks); err != nil {
		return neverBegun(err)
	}

	starting, stop := context.WithCancel(ctx)
	defer stop()
	reading, stopReads := context.WithCancel(ctx)
	defer stopReads()
	writing, release := lingering(ctx)
	defer release()
	done, failed := 0, noTask
	statuses := dispatch.Run(starting, d.caller(reading, writing, plan, tasks), dispatch.Job{
		Tasks:  tasks,
		Schema: d.schemas(ctx, plan, tasks),
		Limit:  options.Concurrency,
		Timed:  options.Steps != nil,
		Observe: func(position int, status dispatch.Status) {
			switch {
			case status.State == dispatch.Completed:
				done++
				options.report(done)
			case status.State == dispatch.Failed && failed == noTask:
				failed = position
				if stop(); plan.Calls == nil || isWrite(plan, position) || plan.Calls[plan.Tasks[position].Node] != nil && status.Cause != dispatch.NotMade {
					stopReads() // otherwise their answers may explain the failure, or serve the next stage
				}
			}
		},
	})
	ended := EndedWith(statuses, options)
	ended.failed = failed
	return ended
}

// toolName is a tool of the agent of that name, or with none of the calculator.
type toolName struct{ agent, tool string }

func nameOf(task *compose.Task) toolName {
	tool, _ := task.Tool()
	return toolName{task.AgentID, tool}
}

// schemas lets each tool's schema decide the types of its references, as calcc's router does.
func (d *Direct) schemas(ctx context.Context, plan *planner.Plan, tasks []compose.Task) func(*compose.Task) *schema.Schema {
	known, listed := map[toolName]*schema.Schema{}, map[string]bool{"": true}
	for i := range tasks {
		if agent := tasks[i].AgentID; plan.Tasks[i].IsExact() {
			known[nameOf(&tasks[i])] = anything()
		} else if !listed[agent] {
			listed[agent] = true
			tools, _ := d.Agents.Tools(ctx, agent) // checkTools has had them
			for _, tool := range tools {
				known[toolName{agent, tool.Name}] = schema.Read(tool.InputSchema)
			}
		}
	}
	return func(task *compose.Task) *schema.Schema { return known[nameOf(task)] }
}

var anything = sync.OnceValue(func() *schema.Schema { return schema.Read([]byte("{}")) })

// caller sends a call to the agent that it names, and one that names none to the calculator.
// A write is heard out after the other calls have been stopped, so that its fate is known.
func (d *Direct) caller(reading, writing context.Context, plan *planner.Plan, tasks []compose.Task) dispatch.Caller {
	writes, exact, result := map[toolName]bool{}, map[toolName]bool{}, plan.Target.Result
	for i := range tasks {
		if isWrite(plan, i) {
			writes[nameOf(&tasks[i])] = true
		} else if plan.Tasks[i].IsExact() {
			exact[nameOf(&tasks[i])] = true
		}
	}
	return func(_ context.Context, call dispatch.Call) (string, error) {
		name := toolName{call.AgentID, call.Tool}
		if call.AgentID != "" && writes[name] {
			return d.Agents.Dispatch(writing, call)
		} else if call.AgentID != "" {
			return remote.CallRead(reading, d.Agents.Dispatch, call)
		}
		text, err := d.Calculator(reading, call)
		if err != nil || exact[name] {
			return text, err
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

func (d *Direct) checkTools(ctx context.Context, plan *planner.Plan, tasks []compose.Task) error {
	var offered map[string]ast.Tool
	checked := map[ast.Op]bool{}
	for i, task := range plan.Tasks {
		if agent := tasks[i].AgentID; agent != "" {
			if err := d.Agents.Offers(ctx, agent, task.Call.Tool); err != nil {
				refusal := check.ErrorAt(plan, i, ast.CodeRemote, "cannot be run: "+err.Error())
				if errors.Is(err, errors.ErrUnsupported) {
					refusal.Code = ast.CodeBadCall
				}
				if !slices.Contains(d.Agents.Names(), agent) {
					refusal.Hint = fmt.Sprintf("add --agent %s=%s --agent %[1]s=URL, or give an entry of --agents that agentId", agent, task.Call.AgentID)
				}
				return refusal
			}
		}
		if task.Call != nil && !task.IsExact() || d.List == nil || checked[task.Op] {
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
		wanted := plan.Target.Tool(task.Op)
		if task.IsExact() {
			wanted = &target.Tool{Name: task.Call.Tool, Params: []string{task.Call.Params[0].Name}}
		}
		if fault := misfit(wanted, offered); fault != "" {
			refusal := check.ErrorAt(plan, i, ast.CodeMissingTool, "cannot be run: "+remote.Excerpt(fault))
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
