package planner

import "math"

// taskAllowance is how many times the tasks of as written MinimizeRounds may spend.
const taskAllowance = 3

// begin makes the plan as written the one to beat, and sets the mode's limits by it.
func (c *compilation) begin(mode Mode, written *trial, j judge) {
	c.mode, c.judge, c.closest = mode, j, *written
	c.best, c.limit = trial{}, written.cost
	switch mode {
	case MinimizeRounds:
		c.limit.Tasks *= taskAllowance
	case MinimizeTasks:
		c.limit.Rounds = math.MaxInt
	}
	c.limit.Tasks = min(c.limit.Tasks, MaxTasks)
	if j.passes(written) {
		c.best = *written
	}
}

// better reports whether the mode prefers a to b. A tie goes to b.
func (c *compilation) better(a, b Cost) bool {
	if c.within(a) != c.within(b) {
		return c.within(a)
	}
	if a.Rounds == b.Rounds || c.mode == MinimizeTasks && a.Tasks != b.Tasks {
		return a.Tasks < b.Tasks
	}
	return a.Rounds < b.Rounds
}

func (c *compilation) within(cost Cost) bool {
	return cost.Tasks <= c.limit.Tasks && cost.Rounds <= c.limit.Rounds
}

// wanted reports whether a plan of this cost would be the best so far.
func (c *compilation) wanted(cost Cost) bool {
	return c.best.root == zero || c.better(cost, c.best.cost)
}

// offer schedules root, and keeps the result if it is the best so far and
// passes the check. It reports whether a better plan was lost to the check.
func (c *compilation) offer(root ref) (lost bool) {
	for _, inOrder := range [...]bool{false, true} {
		t := c.try(c.scheduler.schedule(root, style{fewTasks: c.mode == MinimizeTasks, inOrder: inOrder}))
		if !c.wanted(t.cost) {
			break
		}
		if c.judge.passes(&t) {
			c.best = t
			break
		}
		lost = true
		if t.unfit == zero && !t.overflows() && (c.closest.overflows() || c.judge.errorOf(&t) < c.judge.errorOf(&c.closest)) {
			c.closest = t
		}
	}
	return lost
}
