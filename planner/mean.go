package planner

import "github.com/calcc-dev/calcc/ast"

// mean spends one task on a sum that is divided by the number of its terms.
//
//	(a + b + c) / 3 * x  =>  mean(a, b, c) * x
func (g *graph) mean(root ref) ref {
	if !g.has(ast.Mean) {
		return root
	}
	return g.rewrite(root, func(r ref) ref {
		product := g.at(r)
		if product.op != factors || product.size > maxOperands {
			return r
		}
		for _, factor := range g.args(product) {
			if g.at(factor.ref).op != terms {
				continue
			}
			count := g.meanCount(factor)
			if count == 0 {
				continue
			}
			for _, divisor := range g.args(product) {
				if divisor.count*factor.count < 0 && g.isLiteral(divisor.ref) && g.value(divisor.ref) == float64(count) && g.spend(int(count)) {
					base := len(g.stack)
					g.stack = append(g.stack, g.args(product)...)
					g.push(factor.ref, -factor.count)
					g.push(divisor.ref, factor.count)
					g.push(g.meanOf(factor.ref), factor.count)
					return g.combine(factors, base)
				}
			}
		}
		return r
	})
}

// meanCount returns the number of terms in a factor that the mean tool could take, or 0.
func (g *graph) meanCount(factor operand) (count int32) {
	sum := g.at(factor.ref)
	if abs(factor.count) != 1 || !g.accepts(ast.Mean, g.args(sum)) {
		return 0
	}
	for _, term := range g.args(sum) {
		if term.count < 0 && !g.isLiteral(term.ref) {
			return 0
		}
		count += abs(term.count)
	}
	return count
}

func (g *graph) meanOf(sum ref) ref {
	base := len(g.stack)
	for _, term := range g.args(g.at(sum)) {
		for range abs(term.count) {
			g.push(term.ref.negIf(term.count < 0), 1)
		}
	}
	return g.task(ast.Mean, g.pop(base))
}
