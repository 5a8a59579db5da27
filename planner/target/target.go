// Package target describes an agent's tools as data, so that the planner deals
// in operations and never in tool names.
//
// A Target comes from [Builtin], from YAML by [Parse], or from code by [New].
// All three check it in the same way. It is not changed afterwards, and may be
// shared between goroutines.
package target

import (
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/ast"
)

// Target is one agent's tools.
type Target struct {
	Name        string
	Description string

	// ListReferences says whether a list may hold another task's result.
	ListReferences bool
	// IntegersOnly says that every operand must be a whole number.
	IntegersOnly bool
	// Result says how to read what a tool answers.
	Result Result
	// Calculate is the tool that works out a whole program exactly, or nil if the agent has none.
	Calculate *Calculate

	tools []*Tool // indexed by ast.Op
}

// Calculate is a tool that takes a program in one parameter, and each of its named values in another.
type Calculate struct {
	Name  string `yaml:"name"`
	Param string `yaml:"param"`
}

// Tool says how to ask the agent for one operation.
type Tool struct {
	Op   ast.Op
	Name string
	// Params names the operands in order; an operation on a list has one.
	Params []string
	// List says that the two operands go in one list, as in divide(numbers=[a, b]).
	List bool
	// Fixed holds the arguments that are the same in every call, such as the
	// "operation" of an agent with one tool: strings, bools and numbers.
	Fixed map[string]any
}

// TakesList reports whether the operands go in one list, which Params names.
func (tool *Tool) TakesList() bool { return tool.List || tool.Op.Arity() == ast.Variadic }

// New returns a target with the given settings and tools. An empty
// Result.Field means DefaultField.
func New(settings Target, tools ...Tool) (*Target, error) {
	t := &settings
	t.tools = nil
	if t.Result.Field == "" {
		t.Result.Field = DefaultField
	}
	if t.Name == "" {
		return nil, faultAt([]string{"name"}, "the target has no name")
	}
	if c := t.Calculate; c != nil && (c.Name == "" || c.Param == "") {
		return nil, faultAt([]string{"calculate"}, "calculate needs the tool's name, and the param that takes the program")
	}
	if len(tools) == 0 {
		return nil, faultAt([]string{"tools"}, "the target has no tools")
	}
	for _, tool := range tools {
		if err := t.add(tool); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// Tool returns the tool that performs op, or nil if the agent has none.
func (t *Target) Tool(op ast.Op) *Tool {
	if int(op) >= len(t.tools) {
		return nil
	}
	return t.tools[op]
}

// Tools yields every tool, in the order of the table of operations.
func (t *Target) Tools() iter.Seq[*Tool] {
	return func(yield func(*Tool) bool) {
		for _, tool := range t.tools {
			if tool != nil && !yield(tool) {
				return
			}
		}
	}
}

func (t *Target) add(tool Tool) error {
	if err := tool.check(); err != nil {
		return err
	}
	if tool.List && !t.ListReferences {
		return tool.fault("list", "the list of %s may hold other tasks' results, so the target needs listReferences: true", tool.Op)
	}
	for other := range t.Tools() {
		switch {
		case other.Op == tool.Op:
			return tool.fault("", "%s is described twice", tool.Op)
		case other.Name == tool.Name && !tool.differsFrom(other):
			return tool.fault("name", "%s and %s both call %q, and no fixed argument tells them apart", other.Op, tool.Op, tool.Name)
		}
	}
	if missing := int(tool.Op) + 1 - len(t.tools); missing > 0 {
		t.tools = append(t.tools, make([]*Tool, missing)...)
	}
	tool.Params, tool.Fixed = slices.Clone(tool.Params), maps.Clone(tool.Fixed)
	t.tools[tool.Op] = &tool
	return nil
}

func (tool *Tool) check() error {
	if tool.Op < ast.Add {
		return tool.fault("", "%s is not a function", tool.Op)
	}
	if tool.Name == "" || strings.ContainsFunc(tool.Name, func(r rune) bool { return r <= ' ' }) {
		return tool.fault("name", "the tool for %s needs a name, without spaces", tool.Op)
	}
	switch arity := tool.Op.Arity(); {
	case tool.List && arity != 2:
		return tool.fault("list", "list is for an operation on two numbers, which %s is not", tool.Op)
	case tool.TakesList() && len(tool.Params) != 1:
		return tool.fault("params", "%s takes a list, so params must hold one name, not %d", tool.Op, len(tool.Params))
	case !tool.TakesList() && len(tool.Params) != arity:
		return tool.fault("params", "params must hold one name for each operand of %s: %d, not %d", tool.Op, arity, len(tool.Params))
	}
	for i, name := range tool.Params {
		if name == "" {
			return tool.fault("params", "a parameter of %s has no name", tool.Op)
		}
		if _, fixed := tool.Fixed[name]; fixed || slices.Contains(tool.Params[:i], name) {
			return tool.fault("params", "%s names the argument %q twice", tool.Op, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(tool.Fixed)) {
		text, err := json.Marshal(tool.Fixed[name])
		if err != nil || strings.ContainsRune("[{n", rune(text[0])) {
			return tool.fault("fixed", "the fixed argument %q must be text, a number, true or false", name)
		}
	}
	return nil
}

// differsFrom reports whether an agent could tell a call of one from a call of the other.
func (tool *Tool) differsFrom(other *Tool) bool {
	for name, value := range tool.Fixed {
		if theirs, ok := other.Fixed[name]; ok && theirs != value {
			return true
		}
	}
	return !slices.Equal(slices.Sorted(slices.Values(tool.Params)), slices.Sorted(slices.Values(other.Params)))
}

// fault is a mistake in a target. Its path lets Parse point into the file.
type fault struct {
	path    []string
	message string
}

func (f *fault) Error() string { return f.message }

func faultAt(path []string, format string, args ...any) error {
	return &fault{path: path, message: fmt.Sprintf(format, args...)}
}

func (tool *Tool) fault(key, format string, args ...any) error {
	return faultAt([]string{"tools", tool.Op.String(), key}, format, args...)
}
