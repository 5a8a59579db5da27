package emit

import (
	"fmt"
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/planner"
	"github.com/calcc-dev/calcc/planner/target"
)

var types = map[ast.Kind]compose.Type{
	ast.KindNumber: compose.TypeNumber, ast.KindText: compose.TypeString, ast.KindBool: compose.TypeBoolean,
	ast.KindList: compose.TypeArray, ast.KindObject: compose.TypeObject,
}

// toolCall writes a call of another agent's tool, or an exact task.
func (b *builder) toolCall(task *planner.Task, calculatorID string) compose.Task {
	args := make([]compose.Value, len(task.Args))
	for i, arg := range task.Args {
		if args[i] = b.operand(arg); args[i].Ref != nil {
			args[i].Ref.Type = types[task.Call.Kinds[i]]
		}
	}
	out := compose.Task{AgentID: task.Call.AgentID, Operation: compose.ToolPrefix + task.Call.Tool}
	if task.Call.Task != nil {
		out = rewire(task.Call.Task, args)
	} else {
		for _, param := range task.Call.Params {
			out.Params = append(out.Params, compose.Param{Name: param.Name, Value: argument(param, args)})
		}
	}
	if task.Call.IsExact {
		out.AgentID = calculatorID
	}
	return out
}

func argument(d ast.Datum[int], args []compose.Value) compose.Value {
	switch d.Kind {
	case ast.KindNumber:
		return args[d.Number]
	case ast.KindList:
		items := make([]compose.Value, len(d.Items))
		for i, item := range d.Items {
			items[i] = argument(item, args)
		}
		return compose.Value{List: items}
	}
	return compose.Value{Literal: d.Append(nil, func(dst []byte, i int) []byte { return append(dst, args[i].Literal...) })}
}

// rewire returns a task that Decompile kept, with its references pointing into the new plan.
func rewire(kept []byte, args []compose.Value) compose.Task {
	task, _ := compose.DecodeTask(kept) // Decompile wrote it
	for _, value := range task.References() {
		wanted := value.Ref.Type
		if *value = args[value.Ref.Task]; value.Ref != nil {
			value.Ref.Type = wanted
		} else if converted, err := wanted.Convert(value.Literal); err == nil {
			value.Literal = converted
		}
	}
	return task
}

// sendableCall returns an error if a router could not make the call.
func sendableCall(task *planner.Task, t *target.Target) error {
	call := task.Call
	if !compose.IsAgentID(call.AgentID) && !call.IsExact {
		return fmt.Errorf("the agent %s has no id, which a compose body needs", call.Agent)
	}
	if call.Task != nil {
		return nil // it is sent as it came
	}
	computed := func(d ast.Datum[int]) bool {
		return d.Kind != ast.KindNumber && slices.ContainsFunc(slices.Collect(d.Numbers()), func(i int) bool { return task.Args[i].Task >= 0 })
	}
	for _, param := range call.Params {
		if compose.HoldsReference(param.Append(nil, func(dst []byte, _ int) []byte { return append(dst, '0') })) {
			return fmt.Errorf("in %s.%s, %q holds a record that a router would take for a reference to a task; eval can send it",
				call.Agent, call.Tool, param.Name)
		}
		if computed(param) && (!t.ListReferences || param.Kind != ast.KindList || slices.ContainsFunc(param.Items, computed)) {
			return fmt.Errorf("in %s.%s, the list %q holds a computed value, which a router for the target %s cannot fill in",
				call.Agent, call.Tool, param.Name, t.Name)
		}
	}
	return nil
}
