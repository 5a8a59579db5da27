package planner

import (
	"slices"

	"github.com/calcc-dev/calcc/ast"
)

// rewrite applies a rule to every live node, operands first. The rule gets the
// node rebuilt on its operands' images, and returns what replaces it.
func (g *graph) rewrite(root ref, rule func(ref) ref) ref {
	changed := false
	for _, n := range g.live(root) {
		g.span = g.nodes[n].span
		image := n.ref()
		if changed {
			image = g.rebuild(n)
		}
		if !g.isLiteral(image) {
			image = rule(image.abs()).negIf(image.negative())
		}
		changed = changed || image != n.ref()
		g.setImage(n, image)
	}
	return g.imageOf(root)
}

func (g *graph) setImage(n id, image ref) {
	old, made := &g.nodes[n], g.at(image)
	old.image = image
	made.shared = old.uses > 1 || made.op == ast.Number
}

func (g *graph) isShared(arg operand) bool { return g.at(arg.ref).shared }

// ownTasks returns the tasks that go away with r, leaving its operands aside.
func (g *graph) ownTasks(r ref) int32 {
	if n := g.at(r); !n.shared {
		return n.tasks
	}
	return 0
}

// tasksAs returns the tasks that join r's operands if r is of this kind, and otherwise 0.
func (g *graph) tasksAs(kind ast.Op, r ref) int32 {
	if n := g.at(r); n.op == kind {
		return n.tasks
	}
	return 0
}

// rebuild returns node n on its operands' images.
func (g *graph) rebuild(n id) ref {
	op, args := g.nodes[n].op, g.args(&g.nodes[n])
	if !slices.ContainsFunc(args, func(arg operand) bool { return g.at(arg.ref).image != arg.ref.abs() }) {
		return n.ref()
	}
	base := len(g.stack)
	for _, arg := range args {
		if image := g.imageOf(arg.ref); g.at(arg.ref).uses == 1 && image != arg.ref && isSumOrProduct(op) {
			g.splice(op, image, arg.count)
		} else {
			g.push(image, arg.count)
		}
	}
	if isSumOrProduct(op) {
		return g.combine(op, base)
	}
	return g.task(op, g.pop(base))
}
