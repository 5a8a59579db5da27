package evaluator

import (
	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval/graph"
)

// unknowns says of each node whether it needs a value that arrives at run time.
// It is nil for a program that has none.
type unknowns []bool

func findUnknowns(p *graph.Graph) unknowns {
	if !p.HasUnknowns() {
		return nil
	}
	return make(unknowns, 0, len(p.Nodes)).extend(p, p.Root())
}

// extend covers the nodes up to last.
func (u unknowns) extend(p *graph.Graph, last graph.ID) unknowns {
	for id := graph.ID(len(u)); id <= last; id++ {
		op := p.Nodes[id].Op
		unknown := op == ast.Input || op == ast.Call
		for _, arg := range p.Args(id) {
			unknown = unknown || u[arg]
		}
		u = append(u, unknown)
	}
	return u
}

func (u unknowns) unknown(id graph.ID) bool { return u != nil && u[id] }

// skips reports whether a node is left as 0. A division of an unknown by a known
// value is not: it is done on that 0, because x/0 is a fault whatever x is.
func (u unknowns) skips(p *graph.Graph, id graph.ID) bool {
	if !u.unknown(id) {
		return false
	}
	op := p.Nodes[id].Op
	return op != ast.Divide && op != ast.FloorDivide && op != ast.Mod || u[p.Args(id)[1]]
}

// refusal points at the first unknown that a node needs.
func (u unknowns) refusal(p *graph.Graph, id graph.ID) error {
	for p.Nodes[id].Op != ast.Input && p.Nodes[id].Op != ast.Call {
		for _, arg := range p.Args(id) {
			if u[arg] {
				id = arg
				break
			}
		}
	}
	if p.Nodes[id].Op == ast.Call {
		return errorAt(p, id, ast.CodeUnknownValue, "what this call answers is not known until it is made", "")
	}
	return errorAt(p, id, ast.CodeUnknownValue, "the value of "+p.Name(id)+" is not known yet", "")
}
