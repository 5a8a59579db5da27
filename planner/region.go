package planner

import (
	"cmp"
	"math"
	"slices"
)

const (
	// usualRegion is the size of a region unless the recipe is thorough.
	usualRegion = 128
	// maxOperands is the widest sum or product that spread takes apart.
	maxOperands = 32
	// smallGraph is the number of nodes up to which spread looks at every one.
	smallGraph = 48
)

// spread cuts the graph into regions, which are trees of sums and products, and
// gives each the best option that its share of the spare tasks buys.
func (c *compilation) spread(root ref) ref {
	// This is the slowest pass, and the tries with shorter stretches all bring it the same version.
	if s := &c.spreader; c.stretch == 0 || root != s.before || c.effort() != s.effort {
		s.effort = c.effort()
		s.before, s.after = root, c.spreadRegions(root)
	}
	return c.spreader.after
}

func (c *compilation) spreadRegions(root ref) ref {
	s := &c.spreader
	if c.at(root).depth <= 2 && !c.repeats {
		return root // two lists and a task to join them
	}
	spare := int32(c.limit.Tasks - c.estimate(root).Tasks)
	order := c.live(root)
	// In a large graph most nodes are ready long before they are needed.
	urgent := int32(math.MaxInt32)
	if len(order) > smallGraph && c.mode != MinimizeTasks {
		c.findSlack(root)
		urgent = c.at(root).depth / 4
	}
	bulk := c.cutRegions(order, s.region, urgent)
	changed := false
	for _, n := range order {
		head := &c.nodes[n]
		c.span = head.span
		if head.absorbed {
			continue
		}
		if head.bulk <= head.size {
			c.setImage(n, c.rebuild(n))
			bulk -= head.bulk
			continue
		}
		share := int32(int64(spare) * int64(head.bulk) / int64(bulk))
		bulk -= head.bulk
		s.clear()
		s.options, s.spare = s.options[:0], max(share, 0)+margin
		s.explore(n.ref())
		plain := c.regionTasks(n)
		best := slices.MinFunc(s.options, func(a, b option) int { return c.compareOptions(&a, &b, plain+share) })
		spare -= best.tasks - plain
		if best.tasks == plain && best.asTerm.depth() == head.depth && !changed {
			c.setImage(n, n.ref())
		} else {
			c.setImage(n, s.build(best.whole))
			changed = true
		}
		if n == root.id() && (c.thorough || c.repeats && len(order) <= smallGraph) {
			// Last, since proposing ends the use counts.
			image := c.imageOf(root)
			for _, o := range s.options {
				c.propose(s.build(o.whole).negIf(root.negative()))
			}
			return image
		}
	}
	return c.imageOf(root)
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
	return isSumOrProduct(n.op) && n.size <= maxOperands
}

// cutRegions marks each node that belongs to its user's region, and returns the
// number of operands in all regions. A node with more slack than urgent is in none.
func (g *graph) cutRegions(order []id, size, urgent int32) (total int32) {
	for _, n := range order {
		user := &g.nodes[n]
		user.absorbed, user.bulk, user.image = false, 0, n.ref()
		if !g.divisible(user) || user.slack > urgent {
			continue
		}
		user.bulk = user.size
		total += user.size
		for _, arg := range g.args(user) {
			below := g.at(arg.ref)
			if below.uses == 1 && abs(arg.count) == 1 && 0 < below.bulk && below.bulk <= size {
				below.absorbed = true
				user.bulk += below.bulk
			}
		}
	}
	return total
}

// privateTasks stands for the tasks in a region below, so that no option uses
// its value twice for nothing: that would cut the chain that shorten needs.
func (n *node) privateTasks() int32 {
	if n.uses == 1 {
		return n.bulk
	}
	return 0
}

// regionTasks returns the tasks of the region under n as it stands.
func (g *graph) regionTasks(n id) int32 {
	tasks := g.nodes[n].tasks
	for _, arg := range g.args(&g.nodes[n]) {
		if below := g.at(arg.ref); below.absorbed {
			tasks += g.regionTasks(arg.ref.id())
		} else if abs(arg.count) == 1 {
			tasks += below.privateTasks()
		}
	}
	return tasks
}

// findSlack notes for each live node how many rounds later it could be, and
// still not be the latest operand on its way to root.
func (g *graph) findSlack(root ref) {
	order := g.live(root)
	for _, n := range order {
		g.nodes[n].slack = math.MaxInt32
	}
	g.at(root).slack = 0
	for _, n := range slices.Backward(order) {
		user, latest := &g.nodes[n], int32(0)
		for _, arg := range g.args(user) {
			latest = max(latest, g.at(arg.ref).depth)
		}
		for _, arg := range g.args(user) {
			below := g.at(arg.ref)
			below.slack = min(below.slack, user.slack+latest-below.depth)
		}
	}
}
