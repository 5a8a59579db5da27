package planner

import (
	"math"
	"slices"
)

// taskAllowance is how many times the tasks of as written MinimizeRounds may spend.
const taskAllowance = 3

// begin makes the plan as written the one to beat.
func (c *compilation) begin(written *trial, j judge) {
	c.judge, c.closest, c.best = j, *written, trial{}
	if j.passes(written) {
		c.best = *written
	}
}

// aim says what the next search is for, and sets its limits by the cost as written.
func (c *compilation) aim(mode Mode, written Cost) {
	c.mode, c.limit = mode, written
	c.proposals, c.chosen = c.proposals[:0], 0
	switch mode {
	case MinimizeRounds:
		c.limit.Tasks *= taskAllowance
	case MinimizeTasks:
		c.limit.Rounds = math.MaxInt
	}
	c.limit.Tasks = min(c.limit.Tasks, MaxTasks)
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

// proposal is a version of the expression that may be worth scheduling.
type proposal struct {
	root     ref
	estimate Cost
}

// propose notes root for choose, keeping the proposals in order of promise.
func (c *compilation) propose(root ref) {
	if slices.ContainsFunc(c.proposals, func(p proposal) bool { return p.root == root }) {
		return
	}
	next := proposal{root, c.estimate(root)}
	at := len(c.proposals)
	for at > c.chosen && c.better(next.estimate, c.proposals[at-1].estimate) {
		at--
	}
	c.proposals = slices.Insert(c.proposals, at, next)
}

// choose schedules each new proposal that promises to beat the best plan so
// far. It reports whether a better plan than the best was lost to the check.
func (c *compilation) choose() (lost bool) {
	var failed Cost // the best that failed
	for ; c.chosen < len(c.proposals); c.chosen++ {
		p := c.proposals[c.chosen]
		if c.repeats && p.estimate.Tasks > c.limit.Tasks {
			p.estimate.Tasks-- // scheduling may come upon a task that is already there
		}
		for _, inOrder := range [...]bool{false, true} {
			if !c.wanted(p.estimate) && c.trustsEstimates() {
				break
			}
			if len(c.nodes) > 2*c.room && c.best.root != zero {
				break
			}
			c.refill()
			t := c.try(c.scheduler.schedule(p.root, style{fewTasks: c.mode == MinimizeTasks, inOrder: inOrder}))
			if !c.wanted(t.cost) {
				break
			}
			if c.judge.passes(&t) {
				c.best = t
				break
			}
			if failed == (Cost{}) || c.better(t.cost, failed) {
				failed = t.cost
			}
			if c.judge.closer(&t, &c.closest) {
				c.closest = t
			}
		}
	}
	return failed != (Cost{}) && c.wanted(failed)
}

// trustsEstimates reports whether a poor estimate rules out the proposal at hand.
// Estimates know nothing of addition chains, or of a target in which only one
// of the two lists takes results.
func (c *compilation) trustsEstimates() bool {
	return (c.mode != MinimizeTasks || c.chosen > 0) && (c.wide || !c.target.ListReferences)
}
