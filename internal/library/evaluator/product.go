package evaluator

import (
	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval/graph"
	"github.com/calcc-dev/calcc/internal/library/arith"
	"github.com/calcc-dev/calcc/internal/library/operation"
)

// multiplyRun carries a whole product on through the whole literals that follow
// it, as in 1*2*3*…, and returns the last node that it covered. They go to
// ast.Product together, since a running product takes quadratic time.
func (e *evaluation) multiplyRun(id graph.ID) graph.ID {
	if !e.continuesRun(id) || !grows(*e.at(id)) {
		return id
	}
	factors := []arith.Value{*e.at(id)}
	for ; e.continuesRun(id); id += 2 {
		factors = append(factors, literal(e.program, id+1))
	}
	*e.at(id) = operation.Table[ast.Product].Exact(e.context, factors)
	return id
}

// continuesRun reports whether the next two nodes are a factor and its product
// with node id, which is all that needs either.
func (e *evaluation) continuesRun(id graph.ID) bool {
	p := e.program
	if id+2 > p.Root() || p.Nodes[id+1].Op != ast.Number || p.Nodes[id+2].Op != ast.Multiply {
		return false
	}
	args := p.Args(id + 2)
	return args[0] == id && args[1] == id+1 && !e.reused[id] && !e.reused[id+1] && grows(literal(p, id+1))
}

// grows reports whether a product with this factor is as large as its parts, so
// that it passes the limit in one grouping only if it does in all.
func grows(factor arith.Value) bool { return factor.IsWhole() && factor.Sign() != 0 }
