package rewrite

import "github.com/calcc-dev/calcc/planner/internal/ir"

// Collect writes a sum that uses one late value several times as a*x + b, which
// uses it once. So every spelling of an affine step becomes a link of a chain.
//
//	s + k*(y - s)  =>  (1 - k)*s + k*y
var Collect = &Pass{Name: "collect", Run: func(c *Context, root ir.Ref) ir.Ref {
	return c.improve(root, ir.Sum, c.collect)
}}

const (
	// stepDepth is how many sums and products deep one step of a recurrence may be.
	stepDepth = 6
	// stepOperands is how many operands it may have.
	stepOperands = 64
)

func (c *Context) collect(sum ir.Ref) ir.Ref {
	x := sum
	for depth := 0; depth < stepDepth && c.Op(x).IsAlgebra(); depth++ {
		if x = c.latest(x).Ref; !c.isShared(x) {
			continue
		}
		l := linearizer{Context: c, x: x, left: stepOperands}
		if !l.count(sum) || l.uses < 2 {
			continue
		}
		parts := l.split(once(sum))
		a, b := parts[1], parts[0]
		if c.Ready(b) > max(c.Ready(x), earlyRound) { // it has a second late value, which Shorten will find
			continue
		}
		m := c.Begin()
		c.Push(c.scaled(x, a), 1)
		c.Splice(ir.Sum, b, 1)
		next := c.Combine(ir.Sum, m)
		c.trade(sum, next)
		return next
	}
	return sum
}

// scaled returns x*factors, with x taken whole.
func (c *Context) scaled(x, factors ir.Ref) ir.Ref {
	m := c.Begin()
	c.Push(x, 1)
	c.Splice(ir.Product, factors, 1)
	return c.Combine(ir.Product, m)
}

// linearizer reads a sum or product as a function of x.
type linearizer struct {
	*Context
	x    ir.Ref
	uses int // how often count has met x
	left int // operands that count may still look at
}

// mayUse reports whether r is a sum or product that could need x.
func (l *linearizer) mayUse(r ir.Ref) bool {
	return r > l.x && l.Op(r).IsAlgebra() && l.Ready(r) > l.Ready(l.x)
}

// count counts the uses of x under r, and reports whether r is small and affine in x.
func (l *linearizer) count(r ir.Ref) bool {
	if r == l.x {
		l.uses++
	}
	if !l.mayUse(r) {
		return true
	}
	if l.left -= l.At(r).Size(); l.left < 0 {
		return false
	}
	first := l.uses
	for _, arg := range l.Args(r) {
		before := l.uses
		if !l.count(arg.Ref) || l.uses > before && l.Op(r) == ir.Product && (arg.Count != 1 || before > first) {
			return false
		}
	}
	return true
}

// split returns r, which count has passed, as b + a*x.
func (l *linearizer) split(r ir.Operand) row {
	switch {
	case r.Ref == l.x:
		return unitRow(1)
	case !l.mayUse(r.Ref):
		return row{r.Ref}
	default:
		return l.affineRow(r.Ref, l.split)
	}
}
