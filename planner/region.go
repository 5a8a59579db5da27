package planner

import (
	"cmp"
	"slices"
)

const (
	// maxRegion is about how many operands spread looks at together. It bounds
	// the length of the lists that spread makes, and so keeps the work linear.
	maxRegion = 128
	// maxOperands is the widest sum or product that spread takes apart.
	maxOperands = 32
)

// spread cuts the graph into regions, which are trees of sums and products, and
// gives each the best option that its share of the spare tasks buys. The last
// region's options go to offer, best first, until it is satisfied.
func (c *compilation) spread(root ref, how effort, offer func(ref) (more bool)) {
	s := &c.spreader
	s.effort = how
	spare := int32(c.limit.Tasks - c.estimate(root).Tasks)
	order := c.order
	bulk := c.cutRegions(order)
	for i, n := range order {
		head := &c.nodes[n]
		c.span = head.span
		if head.absorbed {
			continue
		}
		share := int32(int64(spare) * int64(head.bulk) / int64(bulk))
		bulk -= head.bulk
		if !c.divisible(head) || head.bulk == head.size {
			c.setImage(n, c.rebuild(n))
			continue
		}
		s.clear()
		s.options, s.spare = s.options[:0], max(share, 0)+margin
		s.explore(n.ref())
		plain := c.regionTasks(n)
		slices.SortStableFunc(s.options, func(a, b option) int { return c.compareOptions(&a, &b, plain+share) })
		if i < len(order)-1 {
			spare -= s.options[0].tasks - plain
			c.setImage(n, s.build(s.options[0].whole))
			continue
		}
		for _, o := range s.options {
			if !offer(s.build(o.whole).negIf(root.negative())) {
				break
			}
		}
		return
	}
	offer(c.imageOf(root))
}

// margin is how far past the budget an option may be on the way, since a later step can win tasks back.
const margin = 2

func (c *compilation) compareOptions(a, b *option, budget int32) int {
	tasks, rounds := cmp.Compare(a.tasks, b.tasks), cmp.Compare(a.asTerm.depth(), b.asTerm.depth())
	if c.mode == MinimizeTasks || max(a.tasks, b.tasks) > budget {
		return cmp.Or(tasks, rounds)
	}
	return cmp.Or(rounds, tasks)
}

func (g *graph) divisible(n *node) bool {
	return (n.op == terms || n.op == factors) && n.size <= maxOperands
}

// cutRegions marks each node that belongs to its user's region, and returns the
// number of operands in all regions.
func (g *graph) cutRegions(order []id) (total int32) {
	for _, n := range order {
		user := &g.nodes[n]
		user.absorbed, user.bulk, user.image = false, user.size, n.ref()
		total += user.size
		for _, arg := range g.args(user) {
			below := g.at(arg.ref)
			if below.uses == 1 && abs(arg.count) == 1 && below.bulk <= maxRegion && g.divisible(below) && g.divisible(user) {
				below.absorbed = true
				user.bulk += below.bulk
			}
		}
	}
	return total
}

// regionTasks returns the tasks of the region under n as it stands.
func (g *graph) regionTasks(n id) int32 {
	tasks := g.nodes[n].tasks
	for _, arg := range g.args(&g.nodes[n]) {
		if g.at(arg.ref).absorbed {
			tasks += g.regionTasks(arg.ref.id())
		}
	}
	return tasks
}
