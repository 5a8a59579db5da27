// Package compose is the one definition of the body of Edenlayer's
// POST /tasks/compose: a JSON array of tasks that refer to each other by position.
//
// [Decode] reads a body and refuses what is malformed. [Validate] refuses what
// no router could run, and knows nothing of any agent's tools. [Task.Resolve]
// gives the arguments that the agent sees, and [Append] writes a body.
//
// Parameters may be any JSON, and literals keep every digit. A reference is a
// whole parameter or an item of a list; deeper than that it is plain data.
package compose

import (
	"encoding/json"
	"fmt"
	"iter"
	"strings"
)

// DefaultAgentID identifies the calculator agent inside calcc serve.
const DefaultAgentID = "ca1cca1c-0000-4000-8000-000000000001"

// ToolPrefix opens the Operation of a task that calls a tool.
const ToolPrefix = "tools/"

// Task is one call of an agent.
type Task struct {
	AgentID   string
	Operation string // capability/method, such as "tools/add"
	Parents   []int  // positions in the body
	Params    []Param
	// ExecuteOnParentFailure asks for the task to be run even if a parent fails.
	ExecuteOnParentFailure bool
}

// Param is a named argument.
type Param struct {
	Name string
	Value
}

// Value is a literal, a reference or a list. Exactly one field is not nil.
type Value struct {
	Literal json.RawMessage
	Ref     *Reference
	List    []Value // literals and references
}

// Reference stands for part of a parent's result.
type Reference struct {
	Task  int    // the parent's position in the body
	Field string // the part of its result
	Type  Type   // what the router converts that part to
}

// Type is the JSON type of a reference's value.
type Type string

// The types that a reference may ask for.
const (
	TypeNumber  Type = "number"
	TypeString  Type = "string"
	TypeBoolean Type = "boolean"
	TypeObject  Type = "object"
	TypeArray   Type = "array"
)

// Tool returns the name of the tool that the task calls, if it calls one.
func (t *Task) Tool() (name string, ok bool) { return strings.CutPrefix(t.Operation, ToolPrefix) }

// References yields each parameter and list item that is a reference, after the name
// of its parameter. The caller may change the value in place.
func (t *Task) References() iter.Seq2[string, *Value] {
	return func(yield func(string, *Value) bool) {
		for i := range t.Params {
			param := &t.Params[i]
			if param.Ref != nil && !yield(param.Name, &param.Value) {
				return
			}
			for j := range param.List {
				if item := &param.List[j]; item.Ref != nil && !yield(param.Name, item) {
					return
				}
			}
		}
	}
}

// Error is a fault in a body.
type Error struct {
	Task    int // the position of the task at fault, or WholeBody
	Message string
}

// WholeBody is the Task of an Error that belongs to no one task.
const WholeBody = -1

func (e *Error) Error() string {
	if e.Task == WholeBody {
		return e.Message
	}
	return fmt.Sprintf("task %d: %s", e.Task, e.Message)
}

func errorf(task int, format string, args ...any) error {
	return &Error{Task: task, Message: fmt.Sprintf(format, args...)}
}
