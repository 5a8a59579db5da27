package planner

import (
	"slices"

	"github.com/calcc-dev/calcc/ast"
)

// flatten forgets the grouping of sums and products, and cancels what meets
// its opposite.
//
//	(a - (b - c)) + (b + x*y/x)  =>  a + c + y
//
// A sum or product with several users is merged into each, where it may cancel
// or balance better, unless the recipe keeps it shared.
func (c *compilation) flatten(root ref) ref {
	root, unshared := c.flattenSharing(root, c.keepShared)
	c.doubts.unshared += unshared
	c.repeats = c.markRepeats(root)
	return root
}

// markRepeats marks the literals that have several users, and reports whether
// any node does. Nothing else can cancel or be factored out, so the passes that
// look for such things look no further.
func (g *graph) markRepeats(root ref) (found bool) {
	g.epoch--
	for _, n := range g.live(root) {
		found = found || g.nodes[n].uses > 1
		for _, arg := range g.args(&g.nodes[n]) {
			if below := g.at(arg.ref); below.op == ast.Number {
				below.shared = below.uses == g.epoch
				below.uses, found = g.epoch, found || below.shared
			}
		}
	}
	return found
}

func (g *graph) flattenSharing(root ref, keepShared bool) (flat ref, copied int) {
	order := g.live(root)
	for _, n := range order {
		user := &g.nodes[n]
		user.absorbed = false
		kind := kindOf(user.op)
		for _, arg := range g.args(user) {
			below := g.at(arg.ref)
			below.absorbed = below.uses == 1 && abs(arg.count) == 1 && !arg.ref.negative() &&
				isSumOrProduct(kind) && kindOf(below.op) == kind
		}
	}
	for _, n := range order {
		if g.nodes[n].absorbed {
			continue
		}
		g.span = g.nodes[n].span
		image, base := n.ref(), len(g.stack)
		switch op := g.nodes[n].op; {
		case op == factors && g.allLiteral(g.args(&g.nodes[n])): // flat already, and maybe long
		case isSumOrProduct(kindOf(op)):
			copied += g.gather(kindOf(op), n, keepShared)
			image = g.combine(kindOf(op), base)
		case g.isSmallPower(n):
			args := g.args(&g.nodes[n])
			g.splice(factors, g.imageOf(args[0].ref), int32(g.value(args[1].ref)))
			image = g.combine(factors, base)
		default:
			image = g.rebuild(n)
		}
		g.setImage(n, image)
	}
	return g.imageOf(root), copied
}

// gather pushes the operands of n and of all that it absorbs, from left to right.
func (g *graph) gather(kind ast.Op, n id, keepShared bool) (copied int) {
	todo := g.todo[:0]
	todo = append(todo, operand{n.ref(), 1})
	for len(todo) > 0 {
		next := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		switch old, image := g.at(next.ref), g.imageOf(next.ref); {
		case old.op == ast.Number:
			g.stack = append(g.stack, next)
		case old.absorbed || next.ref == n.ref():
			for _, arg := range slices.Backward(g.args(old)) {
				todo = append(todo, operand{arg.ref, arg.count * next.count})
			}
		case old.uses == 1:
			g.splice(kind, image, next.count)
		case !keepShared && g.at(image).op == kind:
			g.splice(kind, image, next.count)
			copied++
		default:
			g.push(image, next.count)
		}
	}
	g.todo = todo
	return copied
}

// isSmallPower reports whether n calls the power tool for what a short list could do.
func (g *graph) isSmallPower(n id) bool {
	if g.nodes[n].op != ast.Pow || !g.wide {
		return false
	}
	exponent := g.args(&g.nodes[n])[1].ref
	size := g.value(exponent)
	return g.isLiteral(exponent) && 0 <= size && size <= shortList && isWhole(size)
}
