package eval

import (
	"errors"
	"slices"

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
	slotOf, reused, count := assignSlots(p, wanted)
	e := evaluation{p, number.NewContext(), slotOf, reused, make([]number.Value, count)}
	for {
		culprit, ok := e.run(wanted)
		if ok {
			break
		}
		if !e.context.Refine() {
			return nil, refusal(p, culprit, e.context.Err())
		}
	}
	return e.gather(nil, wanted), nil
}

type evaluation struct {
	program *ast.Program
	context *number.Context
	slotOf  []int32
	reused  []bool
	slots   []number.Value
}

func (e *evaluation) at(id ast.ID) *number.Value { return &e.slots[e.slotOf[id]] }

func (e *evaluation) gather(values []number.Value, ids []ast.ID) []number.Value {
	values = slices.Grow(values, len(ids))
	for _, id := range ids {
		values = append(values, *e.at(id))
	}
	return values
}

// run makes one pass at the context's precision, and stops at the first fault.
func (e *evaluation) run(wanted []ast.ID) (culprit ast.ID, ok bool) {
	p := e.program
	var args []number.Value
	for id := ast.ID(0); id <= p.Root(); id++ {
		op, result := p.Nodes[id].Op, e.at(id)
		if op == ast.Number {
			*result = p.Number(id)
			continue
		}
		args = e.gather(args[:0], p.Args(id))
		if *result = op.Exact(e.context, args); op == ast.Multiply && e.context.Err() == nil {
			id = e.multiplyRun(id)
		}
		if e.context.Err() != nil {
			return id, false
		}
	}
	for _, id := range wanted {
		if e.context.Vouch(*e.at(id)); e.context.Err() != nil {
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
