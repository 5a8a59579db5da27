package eval

import (
	"errors"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
)

func evaluateNode(p *ast.Program, id ast.ID) (number.Value, error) {
	values, err := evaluate(p, []ast.ID{id})
	if err != nil {
		return number.Value{}, err
	}
	return values[0], nil
}

// evaluate computes the whole program in math/big, as precisely as it takes to
// decide every node and to vouch for the wanted ones.
func evaluate(p *ast.Program, wanted []ast.ID) ([]number.Value, error) {
	e := evaluation{program: p, context: number.NewContext(), values: make([]number.Value, len(p.Nodes))}
	e.findLastUses(wanted)
	for {
		culprit, ok := e.run(wanted)
		if ok {
			break
		}
		if !e.context.Refine() {
			return nil, refusal(p, culprit, e.context.Err())
		}
	}
	results := make([]number.Value, len(wanted))
	for i, id := range wanted {
		results[i] = e.values[id]
	}
	return results, nil
}

type evaluation struct {
	program *ast.Program
	context *number.Context
	values  []number.Value
	lastUse []ast.ID // the node after which each value, which may be huge, can be dropped
}

func (e *evaluation) findLastUses(wanted []ast.ID) {
	end := ast.ID(len(e.values))
	e.lastUse = make([]ast.ID, end)
	for id := range end {
		for _, arg := range e.program.Args(id) {
			e.lastUse[arg] = id
		}
	}
	for _, id := range wanted {
		e.lastUse[id] = end
	}
}

// run makes one pass at the context's precision, and stops at the first fault.
func (e *evaluation) run(wanted []ast.ID) (culprit ast.ID, ok bool) {
	p := e.program
	var args []number.Value
	for id := range ast.ID(len(p.Nodes)) {
		op := p.Nodes[id].Op
		if op == ast.Number {
			e.values[id] = p.Number(id)
			continue
		}
		args = args[:0]
		for _, arg := range p.Args(id) {
			args = append(args, e.values[arg])
		}
		if e.values[id] = op.Exact(e.context, args); e.context.Err() != nil {
			return id, false
		}
		for _, arg := range p.Args(id) {
			if e.lastUse[arg] == id {
				e.values[arg] = number.Value{}
			}
		}
	}
	for _, id := range wanted {
		if e.context.Vouch(e.values[id]); e.context.Err() != nil {
			return id, false
		}
	}
	return 0, true
}

var codes = [...]ast.Code{
	number.Malformed:      ast.CodeSyntax,
	number.DivisionByZero: ast.CodeDivisionByZero,
	number.Domain:         ast.CodeDomain,
	number.Undecidable:    ast.CodeUndecidable,
	number.Limit:          ast.CodeLimit,
}

// refusal points a fault at the node that met it.
func refusal(p *ast.Program, id ast.ID, err error) error {
	fault, ok := errors.AsType[*number.Error](err)
	if !ok {
		return err
	}
	return &ast.Error{Code: codes[fault.Fault], Source: p.Source, Span: p.Nodes[id].Span, Message: fault.Message, Hint: fault.Hint}
}
