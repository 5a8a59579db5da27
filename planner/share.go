package planner

import "github.com/calcc-dev/calcc/ast"

// maxPairing is the longest sum or product in which share looks for pairs.
const maxPairing = 10

// pairing is two operands that stand together in a sum or product, the older
// first, so that a-b and b-a, or a/b and b/a, are one pairing.
type pairing struct {
	a, b     ref
	kind     ast.Op
	opposite bool
}

// share computes once a pair of operands that several sums or products hold.
//
//	x*y*a + x*y/b  =>  t*a + t/b, where t = x*y
func (c *compilation) share(root ref) ref {
	g, keepDepth := &c.graph, c.mode != MinimizeTasks
	users := map[pairing]int{}
	shared := false
	for _, n := range g.live(root) {
		for p := range g.pairings(&g.nodes[n]) {
			users[p]++
			shared = shared || users[p] > 1
		}
	}
	if !shared {
		return root
	}
	return g.rewrite(root, func(r ref) ref {
		for again := true; again; {
			again = false
			n := *g.at(r)
			for p, count := range g.pairings(&n) {
				if users[p] < 2 || n.size < 3 {
					continue
				}
				second := count
				if p.opposite {
					second = -count
				}
				base := len(g.stack)
				g.stack = append(g.stack, g.args(&n)...)
				g.push(p.a, -count)
				g.push(p.b, -second)
				from := len(g.stack)
				flip := int32(1)
				if count < 0 && !p.opposite {
					flip = -1
				}
				g.push(p.a, count*flip)
				g.push(p.b, second*flip)
				g.push(g.combine(n.op, from), flip)
				next := g.combine(n.op, base)
				if m := g.at(next); m.tasks < n.tasks && (!keepDepth || m.depth <= n.depth) {
					r, again = next.negIf(r.negative()), true
					break
				}
			}
		}
		return r
	})
}

func (g *graph) pairings(n *node) func(yield func(pairing, int32) bool) {
	return func(yield func(pairing, int32) bool) {
		if n.op != terms && n.op != factors || n.size > maxPairing {
			return
		}
		args := g.args(n)
		for i, a := range args {
			for _, b := range args[:i] {
				a := a
				if b.ref < a.ref {
					a, b = b, a
				}
				if !yield(pairing{a.ref, b.ref, n.op, a.count*b.count < 0}, a.count/abs(a.count)) {
					return
				}
			}
		}
	}
}
