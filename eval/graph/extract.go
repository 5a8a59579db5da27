package graph

import (
	"slices"

	"github.com/calcc-dev/calcc/ast"
)

// Extract returns a graph of just the nodes that the answer and some others need, in
// the same order, and says where each has gone.
func (p *Graph) Extract(others []ID) (q *Graph, moved map[ID]ID) {
	kept := p.Needed(slices.AppendSeq(slices.Clone(others), p.Answer().Numbers())...)
	q, moved = New(p.Source, len(kept)), make(map[ID]ID, len(kept))
	q.EndsInBinding = p.EndsInBinding
	var args []ID
	for _, id := range kept {
		args = args[:0]
		for _, arg := range p.Args(id) {
			args = append(args, moved[arg])
		}
		switch node := p.Nodes[id]; node.Op {
		case ast.Number:
			q.AddNumber(p.Number(id), node.Span)
		case ast.Input:
			q.AddInput(p.Name(id), node.Span)
		case ast.Member:
			q.AddMember(args[0], p.Name(id), node.Span)
		case ast.Call:
			q.AddCall(*p.Call(id), node.Span, args...)
		default:
			q.Add(node.Op, node.Span, args...)
		}
		moved[id] = q.Root()
	}
	for _, binding := range p.Bindings {
		if id, ok := moved[binding.Value.Number]; ok && binding.Value.Kind == ast.KindNumber {
			binding.Value.Number = id
			q.Bindings = append(q.Bindings, binding)
		}
	}
	q.SetAnswer(ast.Map(p.Answer(), func(id ID) ID { return moved[id] }))
	return q, moved
}

// Needed returns, in order, some nodes and all that they need.
func (p *Graph) Needed(roots ...ID) []ID {
	var needed []ID
	seen := map[ID]bool{}
	for stack := slices.Clone(roots); len(stack) > 0; {
		id := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !seen[id] {
			seen[id], needed, stack = true, append(needed, id), append(stack, p.Args(id)...)
		}
	}
	slices.Sort(needed)
	return needed
}

// Unused returns the nodes that are no answer and no operand.
func (p *Graph) Unused() (unused []ID) {
	used := make([]bool, len(p.Nodes))
	for id := range p.Answer().Numbers() {
		used[id] = true
	}
	for _, arg := range p.args {
		used[arg] = true
	}
	for id, isUsed := range used {
		if !isUsed {
			unused = append(unused, ID(id))
		}
	}
	return unused
}
