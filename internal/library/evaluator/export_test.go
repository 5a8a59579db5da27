package evaluator

import (
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/eval/graph"
)

// Exactly is Value with no shortcut through machine words.
func Exactly(p *graph.Graph, id graph.ID) (number.Value, error) {
	v, err := (&later{program: p, ids: []graph.ID{id}}).Value(0)
	return number.Value(v), err
}
