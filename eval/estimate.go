package eval

import (
	"slices"
	"sync"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
)

// sheet holds an estimate of each node of a program. Sheets are pooled.
type sheet struct {
	nodes []number.Estimate

	// Scratch space for calls into the table of operations.
	context number.Context
	args    []number.Value
}

var sheets = sync.Pool{New: func() any { return new(sheet) }}

// estimate evaluates the whole program in machine words. It returns nil if some
// node needs more than that, or has a fault.
func estimate(p *ast.Program) *sheet {
	s := sheets.Get().(*sheet)
	s.nodes = slices.Grow(s.nodes[:0], len(p.Nodes))[:len(p.Nodes)]
	for id := range ast.ID(len(p.Nodes)) {
		if !s.fill(p, id) {
			s.release()
			return nil
		}
	}
	return s
}

func (s *sheet) release() {
	const maxPooled = 1 << 19 // nodes; a larger sheet is not worth its memory
	if s != nil && cap(s.nodes) <= maxPooled {
		sheets.Put(s)
	}
}

func (s *sheet) fill(p *ast.Program, id ast.ID) bool {
	z, op := &s.nodes[id], p.Nodes[id].Op
	if op == ast.Number {
		return z.Set(p.Number(id))
	}
	args := p.Args(id)
	switch op {
	case ast.Name:
		*z = s.nodes[args[0]]
		return true
	case ast.Neg:
		z.Neg(&s.nodes[args[0]])
		return true
	case ast.Add:
		return z.Add(&s.nodes[args[0]], &s.nodes[args[1]])
	case ast.Subtract:
		return z.Sub(&s.nodes[args[0]], &s.nodes[args[1]])
	case ast.Multiply:
		return z.Mul(&s.nodes[args[0]], &s.nodes[args[1]])
	case ast.Divide:
		return z.Div(&s.nodes[args[0]], &s.nodes[args[1]])
	case ast.Pow:
		return z.Pow(&s.nodes[args[0]], &s.nodes[args[1]])
	case ast.Sqrt:
		return s.call(z, op, args) || z.Sqrt(&s.nodes[args[0]])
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
	return s.call(z, op, args)
}

func (s *sheet) fold(z *number.Estimate, args []ast.ID, combine func(z, x, y *number.Estimate) bool) bool {
	*z = s.nodes[args[0]]
	for _, arg := range args[1:] {
		if !combine(z, z, &s.nodes[arg]) {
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
		v, exact := s.nodes[arg].Exact()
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
	if v, exact := s.nodes[id].Exact(); exact {
		return v, true
	}
	return s.nodes[id].Value(func() (number.Value, error) { return evaluateNode(p, id) })
}
