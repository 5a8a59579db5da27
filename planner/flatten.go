package planner

import "github.com/calcc-dev/calcc/ast"

// flatten forgets the grouping of sums and products, and cancels what meets
// its opposite.
//
//	(a - (b - c)) + (b + x*y/x)  =>  a + c + y
//
// A sum or product with several users is merged into each, where it may cancel
// or balance better, unless the recipe keeps it shared.
func (c *compilation) flatten(root ref) ref {
	root, unshared := c.flattenSharing(root, c.keepShared)
	c.doubts.unshared = c.doubts.unshared || unshared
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

func (g *graph) flattenSharing(root ref, keepShared bool) (flat ref, copied bool) {
	order := g.live(root)
	for _, n := range order {
		user := &g.nodes[n]
		user.absorbed = false
		kind := kindOf(user.op)
		for _, arg := range g.args(user) {
			below := g.at(arg.ref)
			below.absorbed = below.uses == 1 && abs(arg.count) == 1 && !arg.ref.negative() &&
				(kind == terms || kind == factors) && kindOf(below.op) == kind
		}
	}
	for _, n := range order {
		if g.nodes[n].absorbed {
			continue
		}
		g.span = g.nodes[n].span
		var image ref
		base := len(g.stack)
		if kind := kindOf(g.nodes[n].op); kind == terms || kind == factors {
			copied = g.gather(kind, n, keepShared) || copied
			image = g.combine(kind, base)
		} else if power, ok := g.wholePower(n); ok {
			g.splice(factors, g.imageOf(power.ref), power.count)
			image = g.combine(factors, base)
		} else {
			image = g.rebuild(n)
		}
		g.setImage(n, image)
	}
	return g.imageOf(root), copied
}

// gather pushes the operands of n and of all that it absorbs, from left to right.
func (g *graph) gather(kind ast.Op, n id, keepShared bool) (copied bool) {
	todo := append(g.todo[:0], operand{n.ref(), 1})
	for len(todo) > 0 {
		next := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		switch old, image := g.at(next.ref), g.imageOf(next.ref); {
		case old.op == ast.Number:
			g.stack = append(g.stack, next)
		case old.absorbed || next.ref == n.ref():
			args := g.args(old)
			for i := len(args) - 1; i >= 0; i-- {
				todo = append(todo, operand{args[i].ref, args[i].count * next.count})
			}
		case old.uses == 1 || g.freeToCopy(kind, image):
			g.splice(kind, image, next.count)
		case !keepShared && g.at(image).op == kind:
			g.splice(kind, image, next.count)
			copied = true
		default:
			g.push(image, next.count)
		}
	}
	g.todo = todo
	return copied
}

// freeToCopy reports whether a user loses nothing by taking over r's operands.
func (g *graph) freeToCopy(kind ast.Op, r ref) bool {
	n := g.at(r)
	// Powers of one base share their squares however they are grouped.
	return n.op == kind && kind == factors && n.size == 1
}

// wholePower reads a call of the power tool as a factor with a small count.
func (g *graph) wholePower(n id) (operand, bool) {
	if g.nodes[n].op != ast.Pow || !g.wide {
		return operand{}, false
	}
	args := g.args(&g.nodes[n])
	exponent := g.value(args[1].ref)
	if !g.isLiteral(args[1].ref) || exponent < 0 || exponent > shortList || !isWhole(exponent) {
		return operand{}, false
	}
	return operand{args[0].ref, int32(exponent)}, true
}
