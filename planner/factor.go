package planner

import (
	"cmp"
	"iter"
	"slices"
)

// factor takes common factors and divisors out of sums, where that saves tasks.
//
//	a*x + b*x + c/d + e/d  =>  (a+b)*x + (c+e)/d
func (c *compilation) factor(root ref) ref {
	next := c.rewrite(root, func(r ref) ref {
		factored, _ := c.factorSum(r, c.keepDepth)
		c.doubts.deepened += int(max(0, c.at(factored).depth-c.at(r).depth))
		return factored
	})
	if c.at(next).depth > c.at(root).depth {
		c.doubts.deepened += len(c.order)
	}
	return next
}

// maxFactors is the longest product that is searched for a common factor.
const maxFactors = 12

// occurrence says that a term has a factor, on the side of its count.
type occurrence struct {
	factor operand // its count is 1 or -1
	term   int32
	rank   int32 // how many terms have that factor
}

// factorSum returns the sum with its common factors taken out, most frequent
// first, and the tasks that this saves.
func (g *graph) factorSum(sum ref, keepDepth bool) (_ ref, saved int32) {
	n := g.at(sum)
	if n.op != terms {
		return sum, 0
	}
	found := g.occurrences(g.args(n))
	if len(found) == 0 {
		return sum, 0
	}
	list := slices.Clone(g.args(n))
	taken := make([]bool, len(list))
	load, _ := g.load(g.shapeOf(terms, list))
	var group []int32
	changed := false
	for run := range runs(found) {
		// First every term that has the factor, then only those that it shortens.
		var best grouping
		for _, picky := range [...]bool{false, true} {
			before := len(group)
			group = group[:0]
			for _, o := range run {
				if !taken[o.term] && (!picky || g.shortens(list[o.term].ref, o.factor)) {
					group = append(group, o.term)
				}
			}
			if len(group) < 2 || picky && len(group) == before {
				continue
			}
			next := g.pullOut(list, group, keepDepth)
			fits := !keepDepth || next.loadAfter(load).depth() <= n.depth
			if fits && (next.saved > best.saved || next.saved == 0 && len(group) == len(list) && next.product != zero) {
				best, best.group = next, slices.Clone(group)
			}
		}
		for i, term := range best.group {
			if taken[term], list[term] = true, (operand{zero, 1}); i == 0 {
				list[term].ref = best.product
				saved, load, changed = saved+best.saved, best.loadAfter(load), true
			}
		}
	}
	if !changed {
		return sum, 0
	}
	base := len(g.stack)
	for i, term := range list {
		if taken[i] {
			g.splice(terms, term.ref, term.count)
		} else {
			g.push(term.ref, term.count)
		}
	}
	return g.combine(terms, base).negIf(sum.negative()), saved
}

// factorsOf returns a term's factors; a term that is no product, or a very long one, is its own.
func (g *graph) factorsOf(term ref, room *[1]operand) []operand {
	if n := g.at(term); n.op == factors && n.size <= maxFactors {
		return g.args(n)
	}
	room[0] = operand{term, 1}
	return room[:]
}

// occurrences lists the factors that several terms have, the most frequent first.
func (g *graph) occurrences(list []operand) []occurrence {
	var room [1]operand
	found := g.found[:0]
	for i, term := range list {
		if abs(term.count) != 1 {
			continue
		}
		for _, factor := range g.factorsOf(term.ref, &room) {
			if g.isShared(factor) {
				found = append(found, occurrence{factor: operand{factor.ref, sideOf(factors, factor)}, term: int32(i)})
			}
		}
	}
	g.found = found
	if len(found) < 2 {
		return nil
	}
	// A common divisor always saves a task, so divisors go first.
	byRank := func(a, b occurrence) int {
		return int(cmp.Or(a.factor.count-b.factor.count, b.rank-a.rank, int32(b.factor.ref-a.factor.ref), a.term-b.term))
	}
	slices.SortFunc(found, byRank)
	repeated := found[:0]
	for run := range runs(found) {
		for _, o := range run {
			if o.rank = int32(len(run)); o.rank > 1 {
				repeated = append(repeated, o)
			}
		}
	}
	if len(repeated) == 0 || !g.spend(len(list)) {
		return nil
	}
	slices.SortFunc(repeated, byRank)
	return slices.Clone(repeated)
}

// runs yields the occurrences of each factor in turn.
func runs(found []occurrence) iter.Seq[[]occurrence] {
	return func(yield func([]occurrence) bool) {
		for len(found) > 0 {
			end := 1
			for end < len(found) && found[end].factor == found[0].factor {
				end++
			}
			if !yield(found[:end]) {
				return
			}
			found = found[end:]
		}
	}
}

// shortens reports whether the term needs fewer tasks without the factor.
func (g *graph) shortens(term ref, factor operand) bool {
	n := g.at(term)
	if n.op != factors || n.shared {
		return false
	}
	var rest shape
	for _, arg := range g.args(n) {
		if arg.ref == factor.ref {
			arg.count -= factor.count
		}
		if arg.count != 0 {
			rest = g.join(rest, g.shapeOfOperand(factors, arg))
		}
	}
	_, tasks := g.close(rest)
	return tasks < n.tasks
}

// grouping is some terms of a sum, written as one product.
type grouping struct {
	group         []int32
	product       ref
	saved         int32
	before, after weight
}

func (p *grouping) loadAfter(load weight) weight { return load.minus(p.before).plus(p.after) }

// pullOut writes the terms in group as what they have in common, times a sum.
func (g *graph) pullOut(list []operand, group []int32, keepDepth bool) (p grouping) {
	var room [1]operand
	base := len(g.stack)
	g.stack = append(g.stack, g.factorsOf(list[group[0]].ref, &room)...)
	for _, term := range group[1:] {
		g.intersect(base, g.factorsOf(list[term].ref, &room))
	}
	common := g.stack[base:]
	inner := len(g.stack)
	for _, i := range group {
		term := list[i]
		own := g.factorsOf(term.ref, &room)
		if !g.spend(len(own) + shortList) {
			g.pop(base)
			return grouping{saved: -1}
		}
		from := len(g.stack)
		g.stack = append(g.stack, own...)
		for _, factor := range common {
			g.push(factor.ref, -factor.count)
		}
		rest := g.combine(factors, from)
		p.before = p.before.plus(weightOf(g.at(term.ref).depth))
		if g.at(term.ref).op == factors {
			p.saved += g.ownTasks(term.ref)
		}
		if g.at(rest).op == terms && !g.at(rest).shared && !g.isShared(term) {
			p.saved += g.at(rest).tasks
			g.splice(terms, rest, term.count)
			continue
		}
		p.saved -= g.tasksAs(factors, rest)
		g.push(rest, term.count)
	}
	sum := g.combine(terms, inner)
	p.saved -= g.tasksAs(terms, sum)
	sum, within := g.factorSum(sum, keepDepth)
	p.saved += g.tasksAs(factors, sum)
	g.splice(factors, sum, 1)
	p.product = g.combine(factors, base)
	p.saved -= g.tasksAs(factors, p.product)
	p.saved += within + int32(len(group)) - 1
	p.after = weightOf(g.at(p.product).depth)
	return p
}

// intersect keeps of the factors above base what others has too.
func (g *graph) intersect(base int, others []operand) {
	for _, factor := range others {
		g.at(factor.ref).slot = factor.count
	}
	kept := g.stack[:base]
	for _, factor := range g.stack[base:] {
		switch other := g.at(factor.ref).slot; {
		case factor.count > 0 && other > 0:
			kept = append(kept, operand{factor.ref, min(factor.count, other)})
		case factor.count < 0 && other < 0:
			kept = append(kept, operand{factor.ref, max(factor.count, other)})
		}
	}
	g.stack = kept
	for _, factor := range others {
		g.at(factor.ref).slot = 0
	}
}
