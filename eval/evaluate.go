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
	e := evaluation{program: p, context: number.NewContext()}
	e.assignSlots(wanted)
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

// evaluation keeps values, which may be huge, only as long as they are needed:
// nodes whose lifetimes do not overlap share a slot.
type evaluation struct {
	program *ast.Program
	context *number.Context
	slotOf  []int32 // by node; nodes that nothing uses share slot 0
	slots   []number.Value
}

// assignSlots walks backwards, so a slot is taken at a node's last use and
// freed where the node is computed.
func (e *evaluation) assignSlots(wanted []ast.ID) {
	e.slotOf = make([]int32, len(e.program.Nodes))
	free, count := []int32(nil), int32(1)
	take := func(ids []ast.ID) {
		for _, id := range ids {
			switch {
			case e.slotOf[id] != 0:
			case len(free) > 0:
				e.slotOf[id], free = free[len(free)-1], free[:len(free)-1]
			default:
				e.slotOf[id] = count
				count++
			}
		}
	}
	take(wanted)
	for id := e.program.Root(); id >= 0; id-- {
		if slot := e.slotOf[id]; slot != 0 {
			free = append(free, slot)
		}
		take(e.program.Args(id))
	}
	e.slots = make([]number.Value, count)
}

func (e *evaluation) gather(values []number.Value, ids []ast.ID) []number.Value {
	values = slices.Grow(values, len(ids))
	for _, id := range ids {
		values = append(values, e.slots[e.slotOf[id]])
	}
	return values
}

// run makes one pass at the context's precision, and stops at the first fault.
func (e *evaluation) run(wanted []ast.ID) (culprit ast.ID, ok bool) {
	p := e.program
	var args []number.Value
	for id := range ast.ID(len(p.Nodes)) {
		op, result := p.Nodes[id].Op, &e.slots[e.slotOf[id]]
		if op == ast.Number {
			*result = p.Number(id)
			continue
		}
		args = e.gather(args[:0], p.Args(id))
		if *result = op.Exact(e.context, args); e.context.Err() != nil {
			return id, false
		}
	}
	for _, id := range wanted {
		if e.context.Vouch(e.slots[e.slotOf[id]]); e.context.Err() != nil {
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
