package eval

import (
	"slices"
	"sync"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
)

// sheet holds the estimates of a program's nodes. Sheets are pooled.
type sheet struct {
	slots  []number.Estimate
	slotOf []int32 // nil if each node has its own slot

	// Scratch space for calls into the table of operations.
	context number.Context
	args    []number.Value
}

var sheets = sync.Pool{New: func() any { return new(sheet) }}

// estimate evaluates the whole program in machine words, and keeps at least the
// wanted nodes. It returns nil if some node needs more than that, or has a fault.
func estimate(p *ast.Program, wanted ...ast.ID) *sheet {
	const shareFrom = 1 << 15 // nodes; sharing slots takes a pass of its own
	s, count := sheets.Get().(*sheet), int32(len(p.Nodes))
	if count >= shareFrom {
		s.slotOf, _, count = assignSlots(p, wanted)
	}
	s.slots = slices.Grow(s.slots[:0], int(count))[:count]
	for id := range ast.ID(len(p.Nodes)) {
		if !s.fill(p, id) {
			s.release()
			return nil
		}
	}
	return s
}

func (s *sheet) release() {
	if s != nil {
		s.slotOf = nil
		sheets.Put(s)
	}
}

func (s *sheet) at(id ast.ID) *number.Estimate {
	if s.slotOf != nil {
		return &s.slots[s.slotOf[id]]
	}
	return &s.slots[id]
}

func (s *sheet) fill(p *ast.Program, id ast.ID) bool {
	z, op := s.at(id), p.Nodes[id].Op
	if op == ast.Number {
		return z.Set(p.Number(id))
	}
	args := p.Args(id)
	switch op {
	case ast.Name:
		*z = *s.at(args[0])
		return true
	case ast.Neg:
		z.Neg(s.at(args[0]))
		return true
	case ast.Add:
		return z.Add(s.at(args[0]), s.at(args[1]))
	case ast.Subtract:
		return z.Sub(s.at(args[0]), s.at(args[1]))
	case ast.Multiply:
		return z.Mul(s.at(args[0]), s.at(args[1]))
	case ast.Divide:
		return z.Div(s.at(args[0]), s.at(args[1]))
	case ast.Pow:
		return z.Pow(s.at(args[0]), s.at(args[1]))
	case ast.Log:
		return s.call(z, op, args) || z.Log(s.at(args[0]), s.at(args[1]))
	case ast.Sum:
		return s.fold(z, args, (*number.Estimate).Add)
	case ast.Product:
		return s.fold(z, args, (*number.Estimate).Mul)
	case ast.SubtractList:
		return s.fold(z, args, (*number.Estimate).Sub)
	case ast.Mean:
		var count number.Estimate
		return count.Set(number.Int(int64(len(args)))) && s.fold(z, args, (*number.Estimate).Add) && z.Div(z, &count)
	}
	return s.call(z, op, args) || op.Arity() == 1 && op.Estimate(z, s.at(args[0]))
}

func (s *sheet) fold(z *number.Estimate, args []ast.ID, combine func(z, x, y *number.Estimate) bool) bool {
	*z = *s.at(args[0])
	for _, arg := range args[1:] {
		if !combine(z, z, s.at(arg)) {
			return false
		}
	}
	return true
}

// call applies any other operation to exact operands. A Context with no budget
// manages sqrt(16) and mod(7, 3), and gives up on sin(1).
func (s *sheet) call(z *number.Estimate, op ast.Op, args []ast.ID) bool {
	s.context, s.args = number.Context{}, s.args[:0]
	for _, arg := range args {
		v, exact := s.at(arg).Exact()
		if !exact {
			return false
		}
		s.args = append(s.args, v)
	}
	result := op.Exact(&s.context, s.args)
	return s.context.Err() == nil && z.Set(result)
}

// value returns a node's value, if the sheet is enough to print it.
func (s *sheet) value(p *ast.Program, id ast.ID) (number.Value, bool) {
	if s == nil {
		return number.Value{}, false
	}
	if v, exact := s.at(id).Exact(); exact {
		return v, true
	}
	return s.at(id).Value(func() (number.Value, error) { return evaluateNode(p, id) })
}
