// Package graph is what is left of a program once its lists, functions and conditions
// have been worked through: arithmetic on numbers, and the calls that supply some of them.
//
// A Graph is a flat slice, operands first, so every later stage is a loop and no
// input is too deep for it. It is not changed once built, and may be shared between goroutines.
package graph

import (
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
)

// ID is a position in Graph.Nodes.
type ID int32

// Node is a literal, a use of a name, or an operation on earlier nodes.
type Node struct {
	Op   ast.Op
	Span ast.Span

	first, end int32 // its operands' bounds in Graph.args
	detail     int32 // a position in the numbers, names or calls, as Op says
}

// Binding is a name that a program gives to a value or to a function.
type Binding struct {
	Name  string
	Value ast.Datum[ID]
	// Definition is the text of a function, such as "f(x) = x^2". It has no Value.
	Definition string
	// Supplied marks a variable from outside, which is listed when first used.
	Supplied bool
}

// ToolCall is a call of another agent's tool: market.price(symbol="AAPL").
type ToolCall struct {
	Agent   string // the name that the program uses
	AgentID string // its id on the router, if that is known
	Tool    string // as the agent spells it
	// Params holds the named arguments in source order. Each number in them is a
	// position among the operands of the call's node, or of its task. The call
	// only waits for any other operand.
	Params []ast.Datum[int]
	// Task is set if the call was read from a compose body, which can say more
	// than Params. It is the task as JSON, with operands in place of positions.
	Task []byte
	// Kinds says what the operands are that are not numbers, by position.
	Kinds map[int]ast.Kind

	IsWrite bool // it is known to have effects, or may be taken to
	// IsExact marks an exact task: a call of the calculator's own, whose first parameter is a program.
	IsExact bool
}

// Name returns agent.tool, or just the tool of an exact task.
func (c *ToolCall) Name() string {
	if c.IsExact {
		return c.Tool
	}
	return c.Agent + "." + c.Tool
}

// Refer says what an operand is.
func (c *ToolCall) Refer(position int, kind ast.Kind) {
	if kind == ast.KindNumber {
		return
	}
	if c.Kinds == nil {
		c.Kinds = map[int]ast.Kind{}
	}
	c.Kinds[position] = kind
}

// Graph is calls, and arithmetic on numbers alone.
type Graph struct {
	Source   string
	Nodes    []Node
	Bindings []Binding // in source order, so the last of a name holds

	// EndsInBinding says that the text had no final expression. The answer is
	// then the value of the last binding.
	EndsInBinding bool

	args    []ID
	numbers []number.Value
	names   []string
	calls   []ToolCall
	scopes  []scopeStart
	answer  *ast.Datum[ID] // nil if the answer is the last node
}

// New returns an empty graph with room for about size nodes.
func New(source string, size int) *Graph {
	return &Graph{Source: source, Nodes: make([]Node, 0, size), args: make([]ID, 0, size), numbers: make([]number.Value, 0, size/2+1)}
}

// roomy doubles a full slice. Append alone grows a large one by a quarter, which
// would copy an expansion five times over.
func roomy[T any](s []T) []T {
	if len(s) == cap(s) {
		return slices.Grow(s, len(s)+1)
	}
	return s
}

// AddNumber appends a literal.
func (p *Graph) AddNumber(value number.Value, span ast.Span) ID {
	p.numbers = append(roomy(p.numbers), value)
	return p.add(ast.Number, span, len(p.numbers)-1, nil)
}

// Add appends an operation on earlier nodes.
func (p *Graph) Add(op ast.Op, span ast.Span, args ...ID) ID { return p.add(op, span, 0, args) }

// AddInput appends a named value that is supplied later. A graph has one node for each.
func (p *Graph) AddInput(name string, span ast.Span) ID {
	p.names = append(p.names, name)
	return p.add(ast.Input, span, len(p.names)-1, nil)
}

// AddCall appends a call of a tool. Its operands are the numbers among its arguments, and what it waits for.
func (p *Graph) AddCall(call ToolCall, span ast.Span, args ...ID) ID {
	p.calls = append(p.calls, call)
	return p.add(ast.Call, span, len(p.calls)-1, args)
}

// AddMember appends the member of a call's answer that has the given name.
func (p *Graph) AddMember(call ID, name string, span ast.Span) ID {
	p.names = append(p.names, name)
	return p.add(ast.Member, span, len(p.names)-1, []ID{call})
}

func (p *Graph) add(op ast.Op, span ast.Span, detail int, args []ID) ID {
	first := len(p.args)
	for _, arg := range args {
		p.args = append(roomy(p.args), arg)
	}
	p.Nodes = append(roomy(p.Nodes), Node{op, span, int32(first), int32(len(p.args)), int32(detail)})
	return p.Root()
}

// Name returns the name of an Input or a Member node.
func (p *Graph) Name(id ID) string { return p.names[p.Nodes[id].detail] }

// Call returns what a Call node calls.
func (p *Graph) Call(id ID) *ToolCall { return &p.calls[p.Nodes[id].detail] }

// Number returns the value of a Number node.
func (p *Graph) Number(id ID) number.Value { return p.numbers[p.Nodes[id].detail] }

// Args returns a node's operands, each smaller than id. A Name has one: the
// value that it was bound to.
func (p *Graph) Args(id ID) []ID {
	node := &p.Nodes[id]
	return p.args[node.first:node.end:node.end]
}

// HasUnknowns reports whether some value arrives only at run time.
func (p *Graph) HasUnknowns() bool { return len(p.names)+len(p.calls) > 0 }

// WithValues returns a copy of the graph in which the given nodes, such as its
// inputs and calls, are numbers. Every node keeps its position.
func (p *Graph) WithValues(values map[ID]number.Value) *Graph {
	q := *p
	q.Nodes, q.numbers = slices.Clone(p.Nodes), slices.Clip(p.numbers)
	unknowns := false
	for id := range q.Nodes {
		node := &q.Nodes[id]
		if value, ok := values[ID(id)]; ok {
			node.Op, node.end, node.detail = ast.Number, node.first, int32(len(q.numbers))
			q.numbers = append(q.numbers, value)
		}
		unknowns = unknowns || node.Op == ast.Input || node.Op == ast.Call || node.Op == ast.Member
	}
	if !unknowns {
		q.names, q.calls = nil, nil
	}
	return &q
}

// SetAnswer says which nodes the graph answers with, in place of its last.
func (p *Graph) SetAnswer(answer ast.Datum[ID]) { p.answer = &answer }

// Answer returns the answer: one node, or a list of them.
func (p *Graph) Answer() ast.Datum[ID] {
	if p.answer == nil {
		return ast.Scalar(p.Root())
	}
	return *p.answer
}

// Root returns the last node.
func (p *Graph) Root() ID { return ID(len(p.Nodes) - 1) }
