package rewrite

import (
	"cmp"
	"math"
	"slices"

	"github.com/calcc-dev/calcc/planner/internal/ir"
)

// row is a function of some values: its first entry, plus each later one times a value.
type row [maxValues + 1]ir.Ref

func unitRow(i int) (r row) {
	r[i] = ir.One
	return r
}

func (r row) isConstant() bool { return r == row{r[0]} }

// affineRow returns a sum or product as a row, given those of its operands. At most one
// factor may be other than constant, and it must have the count 1.
func (c *Context) affineRow(r ir.Ref, rowOf func(ir.Operand) row) (result row) {
	args, rows := c.Args(r), make([]row, c.At(r).Size())
	for i, arg := range args {
		rows[i] = rowOf(arg)
	}
	varying := slices.IndexFunc(rows, func(r row) bool { return !r.isConstant() })
	for column := range result {
		if varying < 0 && column > 0 || varying >= 0 && c.Op(r) == ir.Product && rows[varying][column].Abs() == ir.Zero {
			continue
		}
		m := c.Begin()
		for i, arg := range args {
			switch {
			case c.Op(r) == ir.Product && i != varying:
				c.Push(rows[i][0], arg.Count)
			case rows[i].isConstant():
				c.Push(rows[i][column], arg.Count)
			default:
				c.Splice(c.Op(r), rows[i][column], arg.Count)
			}
		}
		result[column] = c.Combine(c.Op(r), m)
	}
	return result
}

// matrix maps some values to others. Each later row gives one, over the first row.
// So with one value it is (ax+b)/(cx+d), and with more the first row is always 1.
type matrix struct {
	rows   [maxValues + 1]row
	size   int    // of the part that is used
	steps  int    // how many it is composed of
	excess ir.Ref // a-1 for ax+b, if NearOne asks for it; otherwise 0
}

// constant returns the map that gives these values.
func constant(values ...ir.Ref) matrix {
	m := matrix{rows: [maxValues + 1]row{unitRow(0)}, size: 1 + len(values)}
	for i, x := range values {
		m.rows[i+1][0] = x
	}
	return m
}

func (m *matrix) isAffine() bool { return m.rows[0] == unitRow(0) }

// affine returns the step from x to ax+b.
func (s *shortener) affine(a, b ir.Ref) matrix {
	m := matrix{rows: [maxValues + 1]row{unitRow(0), {b, a}}, size: 2, steps: 1}
	if s.NearOne > 0 {
		if m.excess = s.plus(a, ir.One.Neg()); s.Op(m.excess) == ir.Sum { // 1005/1000 - 1 is 5/1000 only as one fraction
			m.excess = s.overOneDivisor(m.excess.Abs()).NegIf(m.excess.Negative())
		}
	}
	return m
}

// plus returns x+y, with the terms of x.
func (s *shortener) plus(x, y ir.Ref) ir.Ref {
	m := s.Begin()
	s.Splice(ir.Sum, x, 1)
	s.Push(y, 1)
	return s.Combine(ir.Sum, m)
}

// compose returns the map that applies m, then n.
func (s *shortener) compose(n, m *matrix) matrix {
	next := matrix{size: max(n.size, m.size), steps: n.steps + m.steps}
	for i := range next.size {
		for j := range next.size {
			var column row
			for k := range next.size {
				column[k] = m.rows[k][j]
			}
			next.rows[i][j] = s.dot(n.rows[i], column)
		}
	}
	switch a, x := &next.rows[1][1], m.rows[1][0]; {
	case !next.isAffine():
		s.rescale(&next)
	case n.excess != ir.Zero && m.isAffine() && *a == ir.Zero: // a*x + b is x + excess*x + b
		next.rows[1][0] = s.dot(row{n.rows[1][0], n.excess, x}, row{ir.One, x, ir.One})
	case next.steps > s.NearOne:
	case n.excess != ir.Zero && m.excess != ir.Zero:
		next.excess = s.dot(row{n.excess, n.rows[1][1]}, row{ir.One, m.excess})
		*a = s.Pair(ir.Sum, once(next.excess), once(ir.One))
	case n.rows[1][1] == ir.One || m.rows[1][1] == ir.One:
		next.excess = max(n.excess, m.excess) // one of which is 0
	}
	return next
}

// dot returns the sum of each entry of x times that of y.
func (s *shortener) dot(x, y row) ir.Ref {
	if x[0] != ir.Zero && x == (row{y[1], x[1]}) && x[1].Abs() != ir.Zero && y[0] == ir.One {
		// Equal steps: b + a*b would wait two rounds for b, and this waits one.
		return s.Pair(ir.Product, once(x[0]), once(s.plus(x[1], ir.One)))
	}
	terms := s.Begin()
	for i := range slices.Backward(x[:]) {
		pair := [...]ir.Ref{x[i], y[i]}
		if pair[0].Abs() == ir.Zero || pair[1].Abs() == ir.Zero {
			continue
		}
		m := s.Begin()
		for _, factor := range pair {
			if s.isShortList(factor) || s.isReciprocal(factor) {
				s.Splice(ir.Product, factor, 1)
			} else {
				s.Push(factor, 1)
			}
		}
		s.Push(s.Combine(ir.Product, m), 1)
	}
	return s.Combine(ir.Sum, terms)
}

// isReciprocal reports whether r is 1/x, which as a factor needs no task of its own.
func (c *Context) isReciprocal(r ir.Ref) bool {
	return c.Op(r) == ir.Product && c.At(r).Size() == 1 && c.Args(r)[0].Count == -1
}

// maxCopiedList is the most operands that are copied from one list into another.
const maxCopiedList = 128

// isShortList reports whether r is a product that one short list computes.
func (c *Context) isShortList(r ir.Ref) bool {
	if c.Op(r) != ir.Product {
		return false
	}
	length := int32(0)
	for _, factor := range c.Args(r) {
		if length += factor.Count; factor.Count < 0 || !c.IsListed(ir.Product, factor.Ref) || length > min(maxCopiedList, c.MaxListed()/2) {
			return false
		}
	}
	return true
}

func (s *shortener) quotient(a, b ir.Ref) ir.Ref {
	return s.Pair(ir.Product, once(a), ir.Operand{Ref: b, Count: -1})
}

// rescale divides m by its largest entry if the next product could overflow. The map stays the same.
func (s *shortener) rescale(m *matrix) {
	entries := []*ir.Ref{&m.rows[1][1], &m.rows[1][0], &m.rows[0][1], &m.rows[0][0]}
	size := func(r *ir.Ref) float64 { return math.Abs(s.approximate(*r)) }
	pivot := *slices.MaxFunc(entries, func(a, b *ir.Ref) int { return cmp.Compare(size(a), size(b)) })
	for i := 0; i < len(entries) && ir.Strays(size(&pivot)); i++ {
		*entries[i] = s.quotient(*entries[i], pivot)
	}
}

// approximate returns about the value of r, or NaN if that is unknown.
func (s *shortener) approximate(r ir.Ref) float64 {
	for n := ir.ID(len(s.values)); n <= r.ID(); n++ {
		s.values = append(s.values, s.approximateNode(n.Ref()))
	}
	if r.Negative() {
		return -s.values[r.ID()]
	}
	return s.values[r.ID()]
}

func (s *shortener) approximateNode(r ir.Ref) float64 {
	sum, product := 0.0, 1.0
	switch n := s.At(r); {
	case n.Op == ir.Sum:
		for _, term := range s.Args(r) {
			sum += float64(s.approximate(term.Ref) * float64(term.Count))
		}
		return sum
	case n.Op == ir.Product:
		for _, factor := range s.Args(r) {
			product *= math.Pow(s.approximate(factor.Ref), float64(factor.Count))
		}
		return product
	case n.Op == ir.Task && !n.Unknown && math.IsNaN(n.Value):
		var values []float64
		for _, arg := range s.Args(r) {
			values = append(values, s.approximate(arg.Ref))
		}
		return n.Fn.Float64(values)
	case n.Op == ir.Fence:
		return s.approximate(s.Args(r)[0].Ref)
	default:
		return n.Value
	}
}
