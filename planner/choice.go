package planner

import (
	"math"

	"github.com/calcc-dev/calcc/planner/internal/check"
	"github.com/calcc-dev/calcc/planner/internal/cost"
	"github.com/calcc-dev/calcc/planner/internal/ir"
	"github.com/calcc-dev/calcc/planner/internal/rewrite"
	"github.com/calcc-dev/calcc/planner/internal/schedule"
)

// candidate is a version, and what has been learnt of it. Each is scheduled and
// checked only when it would be some mode's best.
type candidate struct {
	version  ir.Ref
	plan     ir.Ref
	cost     cost.Cost // until it is scheduled, the least that it is likely to cost
	operands int
	state    state
}

type state uint8

// The states, from worst to best.
const (
	rejected state = iota
	estimated
	scheduled
	accepted
)

// sharedPart is the largest part of its estimated tasks, as its inverse, that a version
// is taken to save when its schedule comes upon equal tasks.
const sharedPart = 8

var searchingModes = [...]Mode{Default, MinimizeRounds, MinimizeTasks}

// aim is what a mode seeks.
type aim struct {
	limit      cost.Cost
	tasksFirst bool
}

func (s *search) aimOf(mode Mode) aim {
	a := aim{limit: s.Written}
	switch mode {
	case MinimizeRounds:
		a.limit.Tasks *= rewrite.RoundsAllowance
	case MinimizeTasks:
		a.limit.Rounds, a.tasksFirst = math.MaxInt, true
	}
	a.limit.Tasks = min(a.limit.Tasks, MaxTasks)
	return a
}

// prefers reports whether x is better than y. A plan past the limit is a last resort.
func (a aim) prefers(x, y cost.Cost) bool {
	if a.allows(x) != a.allows(y) {
		return a.allows(x)
	}
	return isCheaper(x, y, a.tasksFirst)
}

// isCheaper compares by rounds and then by tasks, or the other way round.
func isCheaper(x, y cost.Cost, tasksFirst bool) bool {
	if x.Rounds == y.Rounds || tasksFirst && x.Tasks != y.Tasks {
		return x.Tasks < y.Tasks
	}
	return x.Rounds < y.Rounds
}

func (a aim) allows(c cost.Cost) bool { return c.Tasks <= a.limit.Tasks && c.Rounds <= a.limit.Rounds }

// choose returns the mode's best candidate that passes the check, or nil, and reports
// whether a better one failed it.
func (s *search) choose(mode Mode) (best *candidate, lost bool) {
	for goal := s.aimOf(mode); ; {
		switch best = s.first(goal, estimated); {
		case best == nil:
			return nil, true
		case best.state == accepted:
			return best, goal.prefers(s.first(goal, rejected).cost, best.cost)
		case best.state == estimated:
			best.plan, best.cost = s.schedule(best.version, schedule.Usual)
			best.state = scheduled
		default:
			s.verify(best)
		}
	}
}

// first returns the best candidate in that state or a better one, or nil.
// A tie goes to the earlier, and so to the source's form.
func (s *search) first(goal aim, least state) (best *candidate) {
	for _, c := range s.candidates {
		if c.state >= least && (best == nil || goal.prefers(c.cost, best.cost)) {
			best = c
		}
	}
	return best
}

func (s *search) schedule(version ir.Ref, order schedule.Order) (ir.Ref, cost.Cost) {
	s.Walk.Visit(&s.Graph, version)
	s.allowSteps()
	plan := s.scheduler.Schedule(s.Walk, order)
	s.show("schedule", plan)
	price := s.Estimate(plan)
	s.effort -= s.Walk.Operands
	return plan, price
}

// retries are the orders in which a candidate that fails the check is scheduled again.
var retries = [...]schedule.Order{schedule.Source + 1, schedule.Source + 2, schedule.Source + 3, schedule.Source}

// verify checks a scheduled candidate. Another order of the same operands rounds
// differently, and may pass where the first did not.
func (s *search) verify(c *candidate) {
	plan, price := c.plan, c.cost
	for try := 0; s.Spend(s.operands) == nil; try++ {
		s.Walk.Visit(&s.Graph, plan)
		fault := s.policy.Check(s.Walk)
		if fault.Kind == check.None {
			c.plan, c.cost, c.state = plan, price, accepted
			return
		}
		if fault.Closer(s.closest) {
			s.closest = fault
		}
		if try == len(retries) || fault.Kind == check.NoTool || s.effort <= 0 {
			break
		}
		plan, price = s.schedule(c.version, retries[try])
	}
	c.state = rejected
}
