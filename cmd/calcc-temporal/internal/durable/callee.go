package durable

import (
	"slices"
	"sync"

	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/running/platform"
	"github.com/calcc-dev/calcc/internal/running/schema"
	"github.com/calcc-dev/calcc/internal/serving/agent"
	"github.com/calcc-dev/calcc/planner/target"
)

// callee is an agent, as a worker needs to know it. The zero value is one that is not registered.
type callee struct {
	endpoint string
	schemas  map[string]*schema.Schema // by tool
	reads    []string                  // the tools that it says change nothing
}

func newCallee(endpoint string, tools []platform.Tool) callee {
	c := callee{endpoint: endpoint, schemas: map[string]*schema.Schema{}}
	for _, tool := range tools {
		c.schemas[tool.Name] = schema.Read(tool.InputSchema)
		if tool.Reads() {
			c.reads = append(c.reads, tool.Name)
		}
	}
	return c
}

var builtinCallee = sync.OnceValue(func() callee { return newCallee("", agent.Registration("").Capabilities.Tools) })

// callees are the agents of some tasks, by id.
type callees map[string]callee

func (c callees) schema(task *compose.Task) *schema.Schema {
	tool, _ := task.Tool()
	return c[task.AgentID].schemas[tool]
}

// harmless reports whether a call with these parameters has no effect, and so may be made twice.
func (c callees) harmless(agentID, tool string, params []string) bool {
	return slices.Contains(c[agentID].reads, tool) || isArithmetic(tool, params)
}

// isArithmetic reports whether a call is one of the platform's calculator, which has no annotations.
// The parameters tell its add from a shopping cart's.
func isArithmetic(name string, params []string) bool {
	for tool := range target.Default().Tools() {
		if tool.Name == name {
			return slices.Equal(slices.Sorted(slices.Values(params)), slices.Sorted(slices.Values(tool.Params)))
		}
	}
	return false
}

var perhapsMade = dispatch.Status{
	State: dispatch.Failed, Cause: dispatch.NoAnswer,
	Text: dispatch.ErrNoAnswer.Error() + ": a worker that may have made this call was lost, and the tool is not known to be safe to call twice",
}

// resume fails each unfinished call with effects that an earlier attempt may have made. That attempt
// may have gone any distance past its last heartbeat, so only a parent's failure shows that it did not.
func (c callees) resume(job *dispatch.Job) {
	stopped := map[int]bool{}
	for position, status := range job.Known {
		stopped[position] = status.State == dispatch.Failed
	}
	for i, task := range job.Tasks { // parents come first
		position := job.Positions[i]
		if job.Known[position].Finished() {
			continue
		}
		stopped[position] = !task.ExecuteOnParentFailure && slices.ContainsFunc(task.Parents, func(parent int) bool { return stopped[parent] })
		var params []string
		for _, param := range task.Params {
			params = append(params, param.Name)
		}
		if tool, _ := task.Tool(); !stopped[position] && !c.harmless(task.AgentID, tool, params) {
			job.Known[position] = perhapsMade
			job.Observe(position, perhapsMade)
		}
	}
}
