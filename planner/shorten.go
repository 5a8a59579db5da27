package planner

import "math"

// shorten regroups long chains, after Brent (1974). Along a chain each step
// maps the running value x to (ax+b)/(cx+d), and such maps compose as 2×2
// matrices do, in any grouping. So the steps can be composed while x is still
// on its way, which turns Horner's rule into Estrin's:
//
//	((a*x + b)*x + c)*x + d  =>  (a*x + b)*(x*x) + (c*x + d)
//
// It costs tasks, so chains are cut into stretches of at most span steps, and
// only the stretches are regrouped.
func (g *graph) shorten(root ref, span int) ref {
	order := g.live(root)
	for _, n := range order {
		g.nodes[n].absorbed = false
		if link, ok := g.link(n); ok {
			g.at(link.ref).absorbed = true
		}
	}
	var chain []id
	var steps []step
	for _, n := range order {
		if g.nodes[n].absorbed {
			continue
		}
		chain = append(chain[:0], n)
		for link, ok := g.link(n); ok; link, ok = g.link(link.ref.id()) {
			chain = append(chain, link.ref.id())
		}
		g.span = g.nodes[chain[len(chain)-1]].span
		x := g.rebuild(chain[len(chain)-1])
		for rest := chain[:len(chain)-1]; len(rest) > 0; {
			stretches := (len(rest) + span - 1) / span
			cut := len(rest) - len(rest)/stretches
			steps = append(steps[:0], step{matrix{zero, x, zero, one}, g.at(x).depth})
			for i := len(rest) - 1; i >= cut; i-- {
				steps = append(steps, g.stepOf(rest[i]))
			}
			x, rest = g.regroup(steps), rest[:cut]
		}
		g.setImage(n, x)
	}
	flat, _ := g.flatten(g.imageOf(root), false)
	return flat
}

// link returns the operand through which n continues a chain: its latest, if no other node uses that.
func (g *graph) link(n id) (link operand, ok bool) {
	if op := g.nodes[n].op; op != terms && op != factors {
		return link, false
	}
	depth := int32(0)
	for _, arg := range g.args(&g.nodes[n]) {
		if below := g.at(arg.ref); below.depth > depth {
			link, depth, ok = arg, below.depth, below.uses == 1 && abs(arg.count) == 1
		}
	}
	return link, ok
}

// matrix is the map from x to (ax+b)/(cx+d).
type matrix struct{ a, b, c, d ref }

type step struct {
	matrix
	depth int32 // when its entries are ready
}

// stepOf returns what node n does to its link.
func (g *graph) stepOf(n id) step {
	link, _ := g.link(n)
	g.span = g.nodes[n].span
	kind := g.nodes[n].op
	others := func(side int32) ref {
		base := len(g.stack)
		for _, arg := range g.args(&g.nodes[n]) {
			if arg != link && sideOf(kind, arg) == side {
				g.push(g.imageOf(arg.ref), arg.count*side)
			}
		}
		return g.combine(kind, base)
	}
	var m matrix
	switch {
	case kind == terms:
		m = matrix{one.negIf(link.count < 0), others(1), zero, one}
	case link.count > 0:
		m = matrix{others(1), zero, zero, others(-1)}
	default:
		m = matrix{zero, others(1), others(-1), zero}
	}
	return step{m, max(g.at(m.a).depth, g.at(m.b).depth, g.at(m.c).depth, g.at(m.d).depth)}
}

// regroup returns the value after the steps, the first of which is the start.
func (g *graph) regroup(steps []step) ref {
	balanced := g.quotient(g.compose(steps))
	if len(steps) > shortList {
		return balanced
	}
	// A few steps may well be quickest as they are.
	x := steps[0].b
	for _, next := range steps[1:] {
		x = g.quotient(g.after(next.matrix, matrix{zero, x, zero, one}))
	}
	if g.at(x).depth <= g.at(balanced).depth {
		return x
	}
	return balanced
}

// quotient returns the value of a constant map.
func (g *graph) quotient(m matrix) ref {
	base := len(g.stack)
	g.push(m.b, 1)
	g.push(m.d, -1)
	return g.combine(factors, base)
}

// compose multiplies the steps' matrices, halving them by weight so that a step
// that is ready late sits near the top.
func (g *graph) compose(steps []step) matrix {
	if len(steps) == 1 {
		return steps[0].matrix
	}
	latest := int32(0)
	for _, s := range steps {
		latest = max(latest, s.depth)
	}
	// A level of the product takes two rounds: multiply, then add.
	weigh := func(s step) float64 { return math.Ldexp(1, int(s.depth-latest)/2) }
	half := 0.0
	for _, s := range steps {
		half += weigh(s) / 2
	}
	cut := 1
	for sum := weigh(steps[0]); cut < len(steps)-1 && sum+weigh(steps[cut])/2 < half; cut++ {
		sum += weigh(steps[cut])
	}
	cut = min(max(cut, len(steps)/16), len(steps)-len(steps)/16) // keeps the recursion shallow
	first := g.compose(steps[:cut])
	return g.after(g.compose(steps[cut:]), first)
}

// after returns the map that applies m, then n.
func (g *graph) after(n, m matrix) matrix {
	return matrix{
		g.dot(n.a, m.a, n.b, m.c), g.dot(n.a, m.b, n.b, m.d),
		g.dot(n.c, m.a, n.d, m.c), g.dot(n.c, m.b, n.d, m.d),
	}
}

// dot returns a*b + c*d.
func (g *graph) dot(a, b, c, d ref) ref {
	base := len(g.stack)
	for _, pair := range [...][2]ref{{a, b}, {c, d}} {
		if pair[0].abs() == zero || pair[1].abs() == zero {
			continue
		}
		from := len(g.stack)
		for _, factor := range pair {
			if g.productLists && g.at(factor).size <= maxRegion && g.isMonomial(factor) {
				g.splice(factors, factor, 1)
			} else {
				g.push(factor, 1)
			}
		}
		g.push(g.combine(factors, from), 1)
	}
	return g.combine(terms, base)
}
