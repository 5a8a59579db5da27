// Package emit writes a plan out: as the compose body that a router takes, as a
// listing by rounds, or step by step with its values. [Run] goes the other way,
// and runs any compose body as a target's agent would.
//
// The same plan always gives the same bytes. Tasks keep their positions in
// every form, so t2 in a listing is "taskId": "2" in the body.
package emit

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/planner"
	"github.com/calcc-dev/calcc/planner/target"
)

// Tasks returns the plan as calls of the given agent, position for position.
// It serves every target; before sending them to a router, ask Composable.
func Tasks(plan *planner.Plan, agentID string) []compose.Task {
	b := builder{target: plan.Target}
	tasks := make([]compose.Task, len(plan.Tasks))
	for i := range tasks {
		tasks[i] = b.task(&plan.Tasks[i], agentID)
	}
	return tasks
}

// Composable returns an error if a router could not pass the target's results from task to task.
func Composable(t *target.Target) error {
	if t.Result.Composable() {
		return nil
	}
	return fmt.Errorf("the target %s answers with a sentence, which a router cannot pass on to the next task; drive it with calcc run --mcp", t.Name)
}

// AppendCompose appends the plan's compose body, with no final newline. It
// fails only if the target is not Composable.
func AppendCompose(dst []byte, plan *planner.Plan, agentID string, style compose.Style) ([]byte, error) {
	if err := Composable(plan.Target); err != nil {
		return dst, err
	}
	b := builders.Get().(*builder)
	defer builders.Put(b)
	for i := range plan.Tasks {
		dst = b.appendNth(dst, plan, i, agentID, style)
	}
	return dst, nil
}

// WriteCompose writes the plan's compose body and a newline, a piece at a time.
func WriteCompose(w io.Writer, plan *planner.Plan, agentID string, style compose.Style) error {
	if err := Composable(plan.Target); err != nil {
		return err
	}
	var b builder
	out := writer{w: w}
	for i := range plan.Tasks {
		out.put(b.appendNth(out.buffer, plan, i, agentID, style))
	}
	out.put(append(out.buffer, '\n'))
	return out.flush()
}

var builders = sync.Pool{New: func() any { return new(builder) }}

// builder turns a plan's tasks into compose tasks, which it carves out of a few
// slices. Reusing those makes writing a body free of allocation.
type builder struct {
	target *target.Target
	calls  []call // indexed by ast.Op, and filled in on demand

	digits  []byte
	refs    []compose.Reference
	values  []compose.Value
	params  []compose.Param
	parents []int
}

// call is the part of a task that depends only on its tool.
type call struct {
	operation string
	names     []string
	fixed     []compose.Param
}

func (b *builder) appendNth(dst []byte, plan *planner.Plan, i int, agentID string, style compose.Style) []byte {
	if b.target != plan.Target {
		b.target, b.calls = plan.Target, nil
	}
	b.digits, b.refs, b.values, b.params, b.parents = b.digits[:0], b.refs[:0], b.values[:0], b.params[:0], b.parents[:0]
	task := b.task(&plan.Tasks[i], agentID)
	return compose.AppendNth(dst, &task, i, len(plan.Tasks), style)
}

func (b *builder) task(task *planner.Task, agentID string) compose.Task {
	call := b.call(task.Op)
	firstValue, firstParam, firstParent := len(b.values), len(b.params), len(b.parents)
	if task.Op.Arity() == ast.Variadic {
		b.values = slices.Grow(b.values, len(task.Args))
		for _, arg := range task.Args {
			b.values = append(b.values, b.operand(arg))
		}
		b.params = append(b.params, compose.Param{Name: call.names[0], Value: compose.Value{List: from(b.values, firstValue)}})
	} else {
		for i, arg := range task.Args {
			b.params = append(b.params, compose.Param{Name: call.names[i], Value: b.operand(arg)})
		}
	}
	b.params = append(b.params, call.fixed...)

	parents := from(b.parents, firstParent)
	slices.Sort(parents)
	return compose.Task{AgentID: agentID, Operation: call.operation, Parents: slices.Compact(parents), Params: from(b.params, firstParam)}
}

// operand also notes the parent that a reference needs.
func (b *builder) operand(arg planner.Operand) compose.Value {
	if arg.Task == planner.Literal {
		first := len(b.digits)
		b.digits = compose.AppendNumber(b.digits, arg.Value)
		return compose.Value{Literal: from(b.digits, first)}
	}
	b.parents = append(b.parents, arg.Task)
	b.refs = append(b.refs, compose.Reference{Task: arg.Task, Field: b.target.Result.Field, Type: compose.TypeNumber})
	return compose.Value{Ref: &b.refs[len(b.refs)-1]}
}

func (b *builder) call(op ast.Op) *call {
	if missing := int(op) + 1 - len(b.calls); missing > 0 {
		b.calls = append(b.calls, make([]call, missing)...)
	}
	c := &b.calls[op]
	if c.operation == "" {
		tool := b.target.Tool(op)
		*c = call{operation: compose.ToolPrefix + tool.Name, names: tool.Params, fixed: fixedParams(tool)}
	}
	return c
}

func fixedParams(tool *target.Tool) []compose.Param {
	if len(tool.Fixed) == 0 {
		return nil // without the cost of sorting
	}
	var params []compose.Param
	for _, name := range slices.Sorted(maps.Keys(tool.Fixed)) {
		literal, _ := json.Marshal(tool.Fixed[name]) // target.New has checked that it can be
		params = append(params, compose.Param{Name: name, Value: compose.Value{Literal: literal}})
	}
	return params
}

// from returns the end of s, which later appends to s leave alone, or nil if it is empty.
func from[S ~[]E, E any](s S, first int) S {
	if first == len(s) {
		return nil
	}
	return slices.Clip(s[first:])
}
