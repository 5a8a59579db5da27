// Package target describes an agent's tools as data, so that the planner deals
// in operations and never in tool names.
package target

import "github.com/calcc-dev/calcc/ast"

// Target is one agent's tools. It is not changed once loaded.
type Target struct {
	Name        string
	Description string

	// ListReferences says whether a list may hold another task's result.
	ListReferences bool
	// IntegersOnly says that every operand must be a whole number.
	IntegersOnly bool

	tools []*Tool // indexed by ast.Op
}

// Tool says how to ask the agent for one operation.
type Tool struct {
	Op   ast.Op
	Name string
	// Params names the operands in order; an operation on a list has one.
	Params []string
}

// Tool returns the tool that performs op, or nil if the agent has none.
func (t *Target) Tool(op ast.Op) *Tool {
	if int(op) >= len(t.tools) {
		return nil
	}
	return t.tools[op]
}
