package planner

import (
	"slices"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/planner/internal/ir"
)

// isUnfit reports whether r, or a task that it needs, is one that the target has no tool for.
func (w *writer) isUnfit(r ir.Ref) bool {
	for n := ir.ID(len(w.unfit)); n <= r.ID(); n++ {
		node, args := w.At(n.Ref()), w.Args(n.Ref())
		w.unfit = append(w.unfit, node.Op == ir.Task && !w.Accepts(node.Fn, args) ||
			slices.ContainsFunc(args, func(arg ir.Operand) bool { return w.unfit[arg.Ref.ID()] }))
	}
	return w.unfit[r.ID()]
}

// precompute returns the value of a node as a literal, or else the task that was made for it.
func (w *writer) precompute(id graph.ID, task ir.Ref) ir.Ref {
	value, err := w.evaluator().Value(id)
	if err != nil {
		w.err = err
		return task
	}
	if w.precomputed == nil {
		w.precomputed = map[graph.ID]bool{}
	}
	w.precomputed[id] = true
	return w.Const(value.Float64())
}

// precomputedParts lists the outermost precomputed nodes that the answers need, in source order.
func (w *writer) precomputedParts(answers []graph.ID) (parts []Part) {
	if len(w.precomputed) == 0 {
		return nil
	}
	needed := make([]bool, len(w.refs))
	for _, id := range answers {
		needed[id] = true
	}
	for id := w.program.Root(); id >= 0; id-- {
		switch {
		case !needed[id]:
		case w.precomputed[id]:
			parts = append(parts, Part{w.program.Nodes[id].Span, w.Value(w.refs[id])})
		default:
			for _, arg := range w.program.Args(id) {
				needed[arg] = true
			}
		}
	}
	slices.Reverse(parts)
	return parts
}
