package evaluator

import (
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval/graph"
)

// IsKnown reports whether the node needs no input and no call. On trial, all are.
func (k *Incremental) IsKnown(id graph.ID) bool { return k.trial != nil || !k.varies(id) }

// varies reports whether the node needs a value that arrives at run time.
func (k *Incremental) varies(id graph.ID) bool {
	p := k.program
	if !p.HasUnknowns() {
		return false
	}
	for next := graph.ID(len(k.unknown)); next <= id; next++ {
		k.unknown = append(k.unknown, isSupplied(p, next) || k.firstUnknown(p.Args(next)) >= 0)
	}
	return k.unknown[id]
}

func isSupplied(p *graph.Graph, id graph.ID) bool {
	return p.Nodes[id].Op == ast.Input || p.Nodes[id].Op == ast.Call
}

func (k *Incremental) firstUnknown(ids []graph.ID) int {
	return slices.IndexFunc(ids, func(id graph.ID) bool { return k.unknown[id] })
}

// dividesByKnown reports whether a node is worked out even if it is unknown,
// because x/0 is a fault whatever x is.
func (k *Incremental) dividesByKnown(id graph.ID) bool {
	op := k.program.Nodes[id].Op
	return (op == ast.Divide || op == ast.FloorDivide || op == ast.Mod) && !k.varies(k.program.Args(id)[1])
}

// needKnown refuses nodes that are not all known, and points at the first unknown that one needs.
func (k *Incremental) needKnown(ids ...graph.ID) error {
	p := k.program
	for _, id := range ids {
		if k.IsKnown(id) {
			continue
		}
		for !isSupplied(p, id) {
			id = p.Args(id)[k.firstUnknown(p.Args(id))]
		}
		if p.Nodes[id].Op == ast.Call {
			return errorAt(p, id, ast.CodeUnknownValue, "what this call answers is not known until it is made", "")
		}
		return errorAt(p, id, ast.CodeUnknownValue, "the value of "+p.Name(id)+" is not known yet", "")
	}
	return nil
}
