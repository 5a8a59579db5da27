package evaluator

import (
	"context"
	"errors"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/arith"
)

var codes = [...]ast.Code{
	arith.Malformed:      ast.CodeSyntax,
	arith.DivisionByZero: ast.CodeDivisionByZero,
	arith.Domain:         ast.CodeDomain,
	arith.Undecidable:    ast.CodeUndecidable,
	arith.Limit:          ast.CodeLimit,
}

// refusal points a fault at the node that met it. Any other error is left as it is.
func refusal(p *graph.Graph, id graph.ID, err error) error {
	fault, ok := errors.AsType[*arith.Error](err)
	if !ok {
		return err
	}
	where := p.Where(id, NewIncremental(context.Background(), p, nil).Small)
	return errorAt(p, id, codes[fault.Fault], fault.Message+where, fault.Hint)
}

func errorAt(p *graph.Graph, id graph.ID, code ast.Code, message, hint string) *ast.Error {
	return &ast.Error{Code: code, Source: p.Source, Span: p.Nodes[id].Span, Message: message, Hint: hint}
}
