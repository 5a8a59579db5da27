package planner

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// shorten regroups long chains, after Brent (1974). Along a chain each step
// maps the running value x to (ax+b)/(cx+d), and such maps compose as 2×2
// matrices do, in any grouping. So the steps can be composed while x is still
// on its way, which turns Horner's rule into Estrin's:
//
//	((a*x + b)*x + c)*x + d  =>  (a*x + b)*(x*x) + (c*x + d)
//
// That costs tasks, so when few are spare only a part of each chain is regrouped.
func (c *compilation) shorten(root ref) ref {
	if !c.sized || c.at(root).depth <= minChain {
		return root
	}
	before := c.estimate(root)
	if !c.thorough && !isDeep(before) {
		return root
	}
	spare := float64(c.limit.Tasks - before.Tasks)
	part := 1.0
	for try := 0; try < 3 && spare > 0; try++ {
		next := c.regroupChains(root, part, cmp.Or(c.stretch, math.MaxInt32))
		after := c.estimate(next)
		if after.Rounds >= before.Rounds && !c.thorough {
			break
		}
		if after.Tasks <= c.limit.Tasks {
			c.doubts.regrouped = c.doubts.regrouped || next != root
			return next
		}
		part *= 0.95 * spare / float64(after.Tasks-before.Tasks)
	}
	return root
}

// isDeep reports whether a plan has more rounds than regrouping would leave.
func isDeep(cost Cost) bool { return cost.Rounds > 3*bits.Len(uint(cost.Tasks))/2+2 }

// minChain is the fewest steps that are worth regrouping.
const minChain = 6

// regroupChains regroups the last part of each chain that the answer waits for.
func (g *graph) regroupChains(root ref, part float64, stretch int) ref {
	g.findSlack(root)
	order := g.live(root)
	for _, n := range order {
		g.nodes[n].absorbed = false
		if link, ok := g.link(n); ok {
			g.at(link.ref).absorbed = true
		}
	}
	var chain []id // from its end back to its start
	var steps []step
	for _, n := range order {
		if g.nodes[n].absorbed {
			continue
		}
		chain = append(chain[:0], n)
		for link, ok := g.link(n); ok; link, ok = g.link(link.ref.id()) {
			chain = append(chain, link.ref.id())
		}
		length := int(part * float64(len(chain)-1))
		// A chain with slack matters only if it would be late once the others are short.
		if length < minChain || float64(g.nodes[n].slack) > part*float64(g.at(root).depth) {
			length = 0
		}
		for _, kept := range slices.Backward(chain[length:]) {
			g.span = g.nodes[kept].span
			g.setImage(kept, g.rebuild(kept))
		}
		x := g.nodes[chain[length]].image
		for length > 0 {
			cut := length - length/((length+stretch-1)/stretch)
			steps = append(steps[:0], step{matrix{zero, x, zero, one}, g.at(x).depth})
			for _, link := range slices.Backward(chain[cut:length]) {
				steps = append(steps, g.stepOf(link))
			}
			constant := g.compose(steps)
			x, length = g.quotient(constant.b, constant.d), cut
		}
		g.setImage(n, x)
	}
	if g.imageOf(root) == root {
		return root
	}
	flat, _ := g.flattenSharing(g.imageOf(root), true)
	return flat
}

// link returns the operand through which n continues a chain: its latest, if no other node uses that.
func (g *graph) link(n id) (link operand, ok bool) {
	if !isSumOrProduct(g.nodes[n].op) {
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

func (g *graph) quotient(a, b ref) ref {
	base := len(g.stack)
	g.push(a, 1)
	g.push(b, -1)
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
	return g.rescale(g.after(g.compose(steps[cut:]), first))
}

// rescale divides m by its largest entry if the next product could overflow.
// The map stays the same.
func (g *graph) rescale(m matrix) matrix {
	entries := []ref{m.a, m.b, m.c, m.d}
	size := func(r ref) float64 { return math.Abs(g.value(r)) }
	pivot := slices.MaxFunc(entries, func(a, b ref) int { return cmp.Compare(size(a), size(b)) })
	if !strays(size(pivot)) || size(pivot) == 0 {
		return m
	}
	return matrix{g.quotient(m.a, pivot), g.quotient(m.b, pivot), g.quotient(m.c, pivot), g.quotient(m.d, pivot)}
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
			if g.productLists && g.at(factor).size <= usualRegion && g.isMonomial(factor) {
				g.splice(factors, factor, 1)
			} else {
				g.push(factor, 1)
			}
		}
		g.push(g.combine(factors, from), 1)
	}
	return g.combine(terms, base)
}
