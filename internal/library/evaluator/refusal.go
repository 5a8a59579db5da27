package evaluator

import (
	"errors"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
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
func (k *Incremental) refusal(id graph.ID, err error) error {
	fault, ok := errors.AsType[*arith.Error](err)
	if !ok {
		return err
	}
	if fault == arith.ErrUnprintable { // which is no one number's fault
		return unprintable(k.program, err)
	}
	where := k.program.Where(id, func(id graph.ID) (number.Value, bool) {
		v, ok := k.small(id)
		return number.Value(v), ok && k.IsKnown(id)
	})
	return errorAt(k.program, id, codes[fault.Fault], fault.Message+where, fault.Hint)
}

func errorAt(p *graph.Graph, id graph.ID, code ast.Code, message, hint string) *ast.Error {
	return &ast.Error{Code: code, Source: p.Source, Span: p.Nodes[id].Span, Message: message, Hint: hint}
}
