package planner

import (
	"math/bits"
	"slices"
)

// squares lets the powers of one base build on each other, so that each costs
// about one task however high it is, and no more rounds than it would alone.
//
//	a*x^3 + b*x^7  =>  a*t + b*(t*(x*x)^2), where t = x*(x*x)
func (g *graph) squares(root ref) ref {
	return g.rewrite(root, func(r ref) ref {
		n := g.at(r)
		if n.op != factors || !g.hasSharedPower(n) {
			return r
		}
		base := len(g.stack)
		for _, factor := range g.args(n) {
			if g.isSharedPower(factor) {
				g.push(g.raise(factor.ref, abs(factor.count)), sideOf(factors, factor))
			} else {
				g.stack = append(g.stack, factor)
			}
		}
		return g.combine(factors, base)
	})
}

func (g *graph) hasSharedPower(n *node) bool { return slices.ContainsFunc(g.args(n), g.isSharedPower) }

// isSharedPower leaves out the powers that one list takes.
func (g *graph) isSharedPower(factor operand) bool {
	count := abs(factor.count)
	return count > 1 && g.isShared(factor) && !g.wide && (!g.productLists || !g.isLiteral(factor.ref) || count > maxRepeats)
}

// raise returns base^exponent as its highest square times a lower power.
func (g *graph) raise(base ref, exponent int32) ref {
	top := int32(1) << (bits.Len32(uint32(exponent)) - 1)
	from := len(g.stack)
	switch exponent {
	case 1:
		return base
	case top:
		g.push(g.raise(base, top/2), 2)
	default:
		g.push(g.raise(base, exponent-top), 1)
		g.push(g.raise(base, top), 1)
	}
	return g.combine(factors, from)
}
