package emit

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/planner"
	"github.com/calcc-dev/calcc/planner/target"
)

// builder turns a plan's tasks into compose tasks, which it carves out of a few
// slices. Reusing those makes writing a body free of allocation.
type builder struct {
	plan   *planner.Plan
	target *target.Target // that calls is for
	calls  []call         // indexed by ast.Op, and filled in on demand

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
	list      bool
	fixed     []compose.Param
}

func (b *builder) use(plan *planner.Plan) {
	if b.plan = plan; b.target != plan.Target {
		b.target, b.calls = plan.Target, nil
	}
}

func (b *builder) appendNth(dst []byte, i int, agentID string, style compose.Style) []byte {
	b.digits, b.refs, b.values, b.params, b.parents = b.digits[:0], b.refs[:0], b.values[:0], b.params[:0], b.parents[:0]
	task := b.task(&b.plan.Tasks[i], agentID)
	return compose.AppendNth(dst, &task, i, len(b.plan.Tasks), style)
}

func (b *builder) task(task *planner.Task, agentID string) compose.Task {
	firstValue, firstParam, firstParent := len(b.values), len(b.params), len(b.parents)
	if b.parents = append(b.parents, task.After...); task.Call != nil {
		out := b.toolCall(task, agentID)
		out.Parents = b.parentsFrom(firstParent)
		return out
	}
	call := b.call(task.Op)
	if call.list {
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
	return compose.Task{AgentID: agentID, Operation: call.operation, Parents: b.parentsFrom(firstParent), Params: from(b.params, firstParam)}
}

func (b *builder) parentsFrom(first int) []int {
	parents := from(b.parents, first)
	slices.Sort(parents)
	return slices.Compact(parents)
}

// operand also notes the parent that a reference needs.
func (b *builder) operand(arg planner.Operand) compose.Value {
	switch arg.Task {
	case planner.Literal:
		first := len(b.digits)
		b.digits = compose.AppendOperand(b.digits, arg.Value)
		return compose.Value{Literal: from(b.digits, first)}
	case planner.Input:
		return compose.Value{Literal: json.RawMessage("null")}
	}
	field := b.target.Result.Field
	if b.plan.Tasks[arg.Task].Call != nil { // the target says nothing of another agent's answers
		field = cmp.Or(arg.Name, target.DefaultField)
	}
	b.parents = append(b.parents, arg.Task)
	b.refs = append(b.refs, compose.Reference{Task: arg.Task, Field: field, Type: compose.TypeNumber})
	return compose.Value{Ref: &b.refs[len(b.refs)-1]}
}

func (b *builder) call(op ast.Op) *call {
	if missing := int(op) + 1 - len(b.calls); missing > 0 {
		b.calls = append(b.calls, make([]call, missing)...)
	}
	c := &b.calls[op]
	if c.operation == "" {
		tool := b.target.Tool(op)
		*c = call{operation: compose.ToolPrefix + tool.Name, names: tool.Params, list: tool.TakesList(), fixed: fixedParams(tool)}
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
