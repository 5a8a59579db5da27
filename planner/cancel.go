package planner

import "slices"

// cancel takes factors into a bracket where they meet their inverses.
//
//	(a/100 + b) * 100  =>  a + b*100
func (g *graph) cancel(root ref) ref {
	return g.rewrite(root, func(r ref) ref {
		if product := g.at(r); product.op == factors && product.size <= maxOperands {
			if !slices.ContainsFunc(g.args(product), g.isShared) {
				return r
			}
			for _, bracket := range g.args(product) {
				if cancelled, ok := g.cancelIn(product, bracket); ok {
					return cancelled
				}
			}
		}
		return r
	})
}

func (g *graph) cancelIn(product *node, bracket operand) (ref, bool) {
	sum := g.at(bracket.ref)
	if sum.op != terms || abs(bracket.count) != 1 || sum.size > maxOperands {
		return zero, false
	}
	base := len(g.stack)
	for _, factor := range g.args(product) {
		if factor.count *= bracket.count; g.at(factor.ref).shared && g.hasInverse(sum, factor) {
			g.stack = append(g.stack, factor)
		}
	}
	moved := g.stack[base:]
	if len(moved) == 0 {
		return zero, false
	}
	before, after := product.tasks+g.ownTasks(bracket.ref), int32(0)
	inner := len(g.stack)
	for _, term := range g.args(sum) {
		from := len(g.stack)
		g.splice(factors, term.ref, 1)
		g.stack = append(g.stack, moved...)
		scaled := g.combine(factors, from)
		if g.at(term.ref).op == factors && !sum.shared {
			before += g.ownTasks(term.ref)
		}
		after += g.tasksAs(factors, scaled)
		g.push(scaled, term.count)
	}
	scaled := g.combine(terms, inner)
	after += g.tasksAs(terms, scaled)
	for i := range moved {
		g.stack[base+i].count *= -bracket.count
	}
	g.stack = append(g.stack, g.args(product)...)
	g.push(bracket.ref, -bracket.count)
	g.splice(factors, scaled, bracket.count)
	result := g.combine(factors, base)
	after += g.tasksAs(factors, result)
	depth := g.at(result).depth
	return result, after <= before && depth <= product.depth || after < before
}

// hasInverse reports whether multiplying by factor would cancel something in a term of sum.
func (g *graph) hasInverse(sum *node, factor operand) bool {
	var room [1]operand
	for _, term := range g.args(sum) {
		for _, own := range g.factorsOf(term.ref, &room) {
			if own.ref == factor.ref && (own.count < 0) != (factor.count < 0) {
				return true
			}
		}
	}
	return false
}
