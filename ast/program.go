// Package ast describes a program once it has been read: its nodes, the
// operations that they apply, and the errors that point into its text.
//
// A Program is a flat slice, operands first, so every later stage is a loop and
// no input is too deep for it. It is not changed once built, and may be shared
// between goroutines.
package ast

import (
	"slices"

	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/internal/library/arith"
)

// ID is a position in Program.Nodes.
type ID int32

// Span is a range of bytes in the text as typed, End exclusive.
type Span struct{ Start, End int32 }

// Join returns the smallest span that covers both.
func (s Span) Join(t Span) Span { return Span{min(s.Start, t.Start), max(s.End, t.End)} }

// Node is a literal, a use of a name, or an operation on earlier nodes.
type Node struct {
	Op    Op
	count uint8 // of the operands in own, or spilled
	Span  Span

	// own holds up to two operands, or else their bounds in Program.args. The entry of args
	// before those is, for a Call, its place in calls, and for an Input or a Member, that
	// of its name in names. For a Number it is a fraction, or else a place in numbers and 0.
	own [2]ID
}

// spilled is the count of a node whose operands are in Program.args.
const spilled = 3

// Binding is a name that a program gives to a value or to a function.
type Binding struct {
	Name  string
	Value Datum[ID]
	// Definition is the text of a function, such as "f(x) = x^2". It has no Value.
	Definition string
	// Supplied marks a variable from outside, which is listed when first used.
	Supplied bool
}

// Program is arithmetic on numbers alone: lists, functions and conditions have
// been expanded away.
type Program struct {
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
	answer  *Datum[ID] // nil if the answer is the last node
}

// NewProgram returns an empty program with room for about size nodes.
func NewProgram(source string, size int) *Program {
	return &Program{Source: source, Nodes: make([]Node, 0, size)}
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
func (p *Program) AddNumber(value number.Value, span Span) ID {
	p.setNumber(p.blank(Number, span), value)
	return p.Root()
}

func (p *Program) setNumber(node *Node, value number.Value) {
	num, den, ok := arith.Value(value).Short()
	if !ok {
		num, den = int32(len(p.numbers)), 0
		p.numbers = append(roomy(p.numbers), value)
	}
	node.own[0], node.own[1] = ID(num), ID(den)
}

// blank appends a node with no operands.
func (p *Program) blank(op Op, span Span) *Node {
	last := len(p.Nodes)
	p.Nodes = roomy(p.Nodes)[:last+1]
	node := &p.Nodes[last]
	node.Op, node.Span, node.count = op, span, 0
	return node
}

// Add appends an operation on earlier nodes.
func (p *Program) Add(op Op, span Span, args ...ID) ID {
	if len(args) >= spilled {
		return p.addSpilled(op, span, args)
	}
	node := p.blank(op, span)
	node.count = uint8(len(args))
	for i, arg := range args { //nolint:staticcheck // for so few, copy is slower
		node.own[i] = arg
	}
	return p.Root()
}

func (p *Program) addSpilled(op Op, span Span, args []ID) ID {
	node := p.blank(op, span)
	node.count, node.own = spilled, [2]ID{ID(len(p.args)), ID(len(p.args) + len(args))}
	p.args = append(roomy(p.args), args...)
	return p.Root()
}

// AddInput appends a named value that is supplied later. A program has one node for each.
func (p *Program) AddInput(name string, span Span) ID { return p.addNamed(Input, name, span) }

// AddCall appends a call of a tool. Its operands are the numbers among its arguments.
func (p *Program) AddCall(call ToolCall, span Span, args ...ID) ID {
	p.args = append(p.args, ID(len(p.calls)))
	p.calls = append(p.calls, call)
	return p.addSpilled(Call, span, args)
}

// AddMember appends the member of a call's answer that has the given name.
func (p *Program) AddMember(call ID, name string, span Span) ID {
	return p.addNamed(Member, name, span, call)
}

func (p *Program) addNamed(op Op, name string, span Span, args ...ID) ID {
	p.args = append(p.args, ID(len(p.names)))
	p.names = append(p.names, name)
	return p.addSpilled(op, span, args)
}

// Name returns the name of an Input or a Member node.
func (p *Program) Name(id ID) string { return p.names[p.args[p.Nodes[id].own[0]-1]] }

// Call returns what a Call node calls.
func (p *Program) Call(id ID) *ToolCall { return &p.calls[p.args[p.Nodes[id].own[0]-1]] }

// HasUnknowns reports whether some value arrives only at run time.
func (p *Program) HasUnknowns() bool { return len(p.names)+len(p.calls) > 0 }

// WithValues returns a copy of the program in which the given nodes, such as its
// inputs and calls, are numbers. Every node keeps its position.
func (p *Program) WithValues(values map[ID]number.Value) *Program {
	q := *p
	q.Nodes, q.numbers = slices.Clone(p.Nodes), slices.Clip(p.numbers)
	unknowns := false
	for id := range q.Nodes {
		node := &q.Nodes[id]
		if value, ok := values[ID(id)]; ok {
			node.Op, node.count = Number, 0
			q.setNumber(node, value)
		}
		unknowns = unknowns || node.Op == Input || node.Op == Call || node.Op == Member
	}
	if !unknowns {
		q.names, q.calls = nil, nil
	}
	return &q
}

// SetAnswer says which nodes the program answers with, in place of its last.
func (p *Program) SetAnswer(answer Datum[ID]) { p.answer = &answer }

// Answer returns the program's answer: one node, or a list of them.
func (p *Program) Answer() Datum[ID] {
	if p.answer == nil {
		return Scalar(p.Root())
	}
	return *p.answer
}

// Root returns the last node.
func (p *Program) Root() ID { return ID(len(p.Nodes) - 1) }

// Args returns a node's operands, each smaller than id. A Name has one: the
// value that it was bound to.
func (p *Program) Args(id ID) []ID {
	node := &p.Nodes[id]
	if node.count < spilled {
		return node.own[:node.count]
	}
	return p.args[node.own[0]:node.own[1]]
}

// Number returns the value of a Number node.
func (p *Program) Number(id ID) number.Value {
	own := &p.Nodes[id].own
	if own[1] == 0 {
		return p.numbers[own[0]]
	}
	return number.Value(arith.FromShort(int32(own[0]), int32(own[1])))
}
