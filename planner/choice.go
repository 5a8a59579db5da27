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
	cost     cost.Cost // estimated until it is scheduled
	operands int
	repeats  bool // it uses some number or value twice, so two of its tasks may be equal
	state    state
}

type state uint8

const (
	estimated state = iota
	scheduled
	accepted
	rejected
)

// aim is what a mode seeks.
type aim struct {
	limit      cost.Cost
	tasksFirst bool
}

func aimOf(mode Mode, written cost.Cost) aim {
	a := aim{limit: written}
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

// choose returns the best plan that passes the check, or ir.Zero, and reports whether
// a better one failed it. A tie goes to the earlier candidate, and so to the source's form.
func (s *search) choose(goal aim) (plan ir.Ref, lost bool) {
	for {
		best := s.mostPromising(goal)
		switch {
		case best == nil:
			return ir.Zero, true
		case best.state == accepted:
			for _, c := range s.candidates {
				lost = lost || c.state == rejected && goal.prefers(c.cost, best.cost)
			}
			return best.plan, lost
		case best.state == estimated:
			best.plan, best.cost = s.schedule(best.version, schedule.Usual)
			best.state = scheduled
		default:
			s.verify(best)
		}
	}
}

// mostPromising returns nil if every candidate has been rejected.
func (s *search) mostPromising(goal aim) (best *candidate) {
	for i := range s.candidates {
		if c := &s.candidates[i]; c.state != rejected && (best == nil || goal.prefers(c.promise(), best.promise())) {
			best = c
		}
	}
	return best
}

// sharedPart is the largest part of its estimated tasks, as its inverse, that a version
// is taken to save when its schedule comes upon equal tasks.
const sharedPart = 8

// promise returns the least that a candidate may turn out to cost.
func (c *candidate) promise() cost.Cost {
	if c.state != estimated || !c.repeats {
		return c.cost
	}
	return cost.Cost{Tasks: c.cost.Tasks - c.cost.Tasks/sharedPart, Rounds: c.cost.Rounds}
}

func (s *search) schedule(version ir.Ref, order schedule.Order) (ir.Ref, cost.Cost) {
	c := &s.passes
	s.walk.Visit(&c.Graph, version)
	s.allowSteps()
	plan := s.scheduler.Schedule(s.walk, order)
	s.show("schedule", plan)
	s.walk.Visit(&c.Graph, plan)
	s.effort -= s.walk.Operands
	return plan, c.Total(s.walk)
}

// retries are the orders in which a candidate that fails the check is scheduled again.
var retries = [...]schedule.Order{schedule.Source + 1, schedule.Source + 2, schedule.Source + 3, schedule.Source}

// verify checks a scheduled candidate. Another order of the same operands rounds
// differently, and may pass where the first did not.
func (s *search) verify(c *candidate) {
	plan, price := c.plan, c.cost
	for try := 0; s.passes.Spend(s.source.operands) == nil; try++ {
		s.walk.Visit(&s.passes.Graph, plan)
		fault := s.Check(s.walk)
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
