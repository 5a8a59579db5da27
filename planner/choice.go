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
	fault    check.Fault // if it is rejected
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
	mode    Mode
	written cost.Cost
}

func (s *search) aimOf(mode Mode) aim { return aim{mode, s.Written} }

// prefers reports whether x is better than y. A plan past the limit is a last
// resort, for where as written fails the check, and then no few rounds are worth any number of tasks.
func (a aim) prefers(x, y cost.Cost) bool {
	if a.allows(x) != a.allows(y) {
		return a.allows(x)
	}
	return isCheaper(x, y, a.mode == MinimizeTasks || max(x.Tasks, y.Tasks) > rewrite.RoundsAllowance*a.written.Tasks)
}

// isCheaper compares by rounds and then by tasks, or the other way round.
func isCheaper(x, y cost.Cost, tasksFirst bool) bool {
	if x.Rounds == y.Rounds || tasksFirst && x.Tasks != y.Tasks {
		return x.Tasks < y.Tasks
	}
	return x.Rounds < y.Rounds
}

func (a aim) allows(c cost.Cost) bool {
	allowance := 1.0
	switch {
	case a.mode == MinimizeRounds:
		allowance = rewrite.RoundsAllowance
	case a.mode == Default && 2*c.Rounds <= a.written.Rounds:
		allowance = rewrite.DefaultAllowance
	}
	return float64(c.Tasks) <= min(allowance*float64(a.written.Tasks), MaxTasks) && (c.Rounds <= a.written.Rounds || a.mode == MinimizeTasks)
}

// choose returns the mode's best candidate that passes the check, or nil.
func (s *search) choose(mode Mode) *candidate {
	for {
		switch best := s.first(s.aimOf(mode), estimated); {
		case best == nil || best.state == accepted:
			return best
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
		if try == 0 {
			c.fault = fault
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

// maxMiss is the relative error past which a plan is too far off to be worth a mention.
const maxMiss = 1e-3

// forgone returns the mode's best plan among those that only their error rules out, if it
// takes at most half the rounds of the chosen one, and saves more than two.
func (s *search) forgone(mode Mode) *Forgone {
	goal := s.aimOf(mode)
	best := s.first(goal, accepted)
	if mode == AsWritten || best == nil {
		return nil
	}
	chosen := best.cost
	for _, c := range s.candidates {
		if c.fault.Kind == check.Inaccurate && c.fault.Miss <= maxMiss && goal.prefers(c.cost, best.cost) {
			best = c
		}
	}
	if best.cost.Rounds > min(chosen.Rounds/2, chosen.Rounds-3) {
		return nil
	}
	return &Forgone{Cost(best.cost), roundedUp(best.fault.Within)}
}

// roundedUp returns the power of ten above x, for a user to type.
func roundedUp(x float64) float64 { return math.Pow10(int(math.Floor(math.Log10(x))) + 1) }
