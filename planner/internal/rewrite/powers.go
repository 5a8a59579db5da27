package rewrite

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/calcc-dev/calcc/planner/internal/cost"
	"github.com/calcc-dev/calcc/planner/internal/ir"
)

// Squares lets the powers of one base build on each other, so that each costs about
// one task however high it is, and no more rounds than it would alone.
//
//	a*x^3 + b*x^7  =>  a*t + b*(t*(x*x)^2), where t = x*(x*x)
var Squares = powersPass("squares", func(c *Context, base ir.Ref, exponent int32) (ir.Ref, bool) {
	listed := c.IsListed(ir.Product, base) && exponent > 2
	if !listed && c.Walk.Uses(base) == 1 {
		return base, false
	}
	return c.bySquares(base, exponent), true
})

// Chains raises by a short addition chain, which can take fewer tasks than
// squaring, and more rounds.
//
//	x^15  =>  x^10 * x^5, where x^10 = x^5 * x^5 and x^5 = x^3 * x^2
var Chains = powersPass("chains", func(c *Context, base ir.Ref, exponent int32) (ir.Ref, bool) {
	if exponent > maxChainExponent || chainLength(exponent) >= bits.Len32(uint32(exponent))+bits.OnesCount32(uint32(exponent))-2 {
		return base, false
	}
	return c.byChain(base, exponent), true
})

// powersPass offers to raise each power that no list or tool takes.
func powersPass(name string, raise func(c *Context, base ir.Ref, exponent int32) (ir.Ref, bool)) *Pass {
	return &Pass{Name: name, Run: func(c *Context, root ir.Ref) ir.Ref {
		return c.apply(root, ir.Product, func(r ir.Ref) ir.Ref {
			m, changed := c.Begin(), false
			for _, factor := range c.Args(r) {
				if c.Method(ir.Product, factor, c.At(r).Size()) == cost.Square || factor.Times() == 2 && !c.IsListed(ir.Product, factor.Ref) {
					if power, ok := raise(c, factor.Ref, factor.Times()); ok {
						factor, changed = ir.Operand{Ref: power, Count: factor.Side()}, true
					}
				}
				c.Push(factor.Ref, factor.Count)
			}
			if !changed {
				c.Pop(m)
				return r
			}
			return c.Combine(ir.Product, m)
		})
	}}
}

func (c *Context) raised(base ir.Ref, exponent int32) ir.Ref {
	m := c.Begin()
	c.Push(base, exponent)
	return c.Combine(ir.Product, m)
}

// bySquares returns base^exponent as its highest square times a lower power.
func (c *Context) bySquares(base ir.Ref, exponent int32) ir.Ref {
	top := int32(1) << (bits.Len32(uint32(exponent)) - 1)
	switch {
	case c.Method(ir.Product, ir.Operand{Ref: base, Count: exponent}, 1) == cost.Repeat:
		return c.raised(base, exponent)
	case exponent == top:
		return c.raised(c.bySquares(base, top/2), 2)
	default:
		return c.Pair(ir.Product, once(c.bySquares(base, exponent-top)), once(c.bySquares(base, top)))
	}
}

func (c *Context) byChain(base ir.Ref, exponent int32) ir.Ref {
	if exponent == 1 {
		return base
	}
	parent := powerTree()[exponent]
	return c.Pair(ir.Product, once(c.byChain(base, parent)), once(c.byChain(base, exponent-parent)))
}

func chainLength(exponent int32) (length int) {
	for ; exponent > 1; exponent = powerTree()[exponent] {
		length++
	}
	return length
}

// maxChainExponent bounds the power tree, which is built whole on first use.
const maxChainExponent = 1024

// powerTree is Knuth's: each exponent is its parent plus one of the parent's
// ancestors, so the path from 1 is a short addition chain.
var powerTree = sync.OnceValue(func() []int32 {
	parents := make([]int32, maxChainExponent+1)
	queue := []int32{1}
	for i := 0; i < len(queue); i++ {
		var path []int32
		for k := queue[i]; k > 0; k = parents[k] {
			path = append(path, k)
		}
		for _, ancestor := range slices.Backward(path) {
			if child := queue[i] + ancestor; child <= maxChainExponent && parents[child] == 0 {
				parents[child] = queue[i]
				queue = append(queue, child)
			}
		}
	}
	return parents
})
