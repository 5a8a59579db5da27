package planner

import (
	"math/bits"
	"slices"

	"github.com/calcc-dev/calcc/planner/internal/check"
	"github.com/calcc-dev/calcc/planner/internal/cost"
	"github.com/calcc-dev/calcc/planner/internal/ir"
	"github.com/calcc-dev/calcc/planner/internal/rewrite"
	"github.com/calcc-dev/calcc/planner/internal/schedule"
)

// search follows the strategies, once, and keeps the versions that they make as the
// candidates from which every mode chooses.
type search struct {
	*rewrite.Context
	hooks
	policy    check.Policy
	scheduler schedule.Scheduler

	operands   int          // of the plan as written
	candidates []*candidate // the first is as written
	steps      map[step]*candidate
	closest    check.Fault // of those that have failed
	effort     int         // the operands that may still be rewritten or scheduled
	explored   bool
	hopeless   bool // the program has too many tasks in any form
}

// hooks let tests look into a search.
type hooks struct {
	trace   func(pass string, root ir.Ref) // is shown each version that is made
	without string                         // names a strategy to leave out
}

// step is one pass on one version.
type step struct {
	pass *rewrite.Pass
	from *candidate
}

// Passes may rewrite baseEffort operands in all, and effortPerOperand more for each of
// the source's. So every strategy is followed for a formula, and the first few for the
// largest programs. In one pass, work that could outgrow the input gets a like allowance.
const (
	baseEffort, effortPerOperand = 2_000_000, 28
	baseSteps, stepsPerOperand   = 20_000, 8
	// largeSource is about the number of operands from which the effort may run out.
	largeSource = 5000
)

// detour is how many operands a version may have beyond the most that a mode allows,
// since a later pass can win them back. A strategy that goes further is abandoned.
const detour = 256

// newSearch starts from the plan as written, which w has visited.
func newSearch(m *cost.Model, w *ir.Walk, policy check.Policy, h hooks) *search {
	written := &candidate{version: w.Root(), plan: w.Root(), cost: m.Total(w), state: accepted}
	s := &search{
		hooks: h, policy: policy, scheduler: schedule.Scheduler{Builder: schedule.Builder{Model: m}},
		operands: w.Operands, effort: baseEffort + effortPerOperand*w.Operands,
		candidates: []*candidate{written}, steps: map[step]*candidate{}, closest: policy.Check(w),
	}
	s.Context = &rewrite.Context{Model: m, Walk: w, Guards: policy.Guards(), Written: written.cost, Offer: func(root ir.Ref) { s.add("offer", root) }}
	if s.closest.Kind != check.None {
		written.state = rejected
	}
	s.show("as written", written.plan)
	return s
}

// best returns the root of the mode's plan, or else the fault of the one that came closest.
func (s *search) best(mode Mode) (ir.Ref, check.Fault) {
	if written := s.candidates[0]; mode == AsWritten {
		s.Walk.Visit(&s.Graph, written.plan)
		return written.plan, s.policy.Check(s.Walk)
	}
	if !s.explored {
		s.explored = true
		s.explore()
	}
	if s.hopeless {
		return s.candidates[0].plan, check.Fault{} // for the caller to refuse by its size
	}
	if best := s.first(s.aimOf(mode), accepted); best != nil {
		return best.plan, check.Fault{}
	}
	return ir.Zero, s.closest
}

// explore does the same whatever the mode, so that no mode can miss a plan that another finds.
func (s *search) explore() {
	written := s.candidates[0]
	// Lists may take a long sum down to one task, but no later pass saves as much.
	flat := s.run(rewrite.Flatten, written)
	if s.hopeless = flat != nil && min(written.cost.Tasks, s.Estimate(flat.version).Tasks) > MaxTasks; s.hopeless {
		return
	}
	for _, how := range strategies {
		s.follow(how, written)
	}
	for _, mode := range searchingModes {
		if best := s.choose(mode); best != nil && best != written { // which has no sums and products to improve
			s.follow(again, best)
		}
	}
	for _, mode := range searchingModes {
		s.choose(mode)
	}
}

func (s *search) follow(how strategy, at *candidate) {
	if how.name == s.without || how.forChains && s.operands > largeSource && !isDeep(s.first(s.aimOf(Default), rejected).cost) {
		return
	}
	for i := 0; at != nil && i < len(how.passes); i++ {
		at = s.run(how.passes[i], at)
	}
}

// isDeep reports whether a plan takes more rounds than a balanced tree of its tasks would.
func isDeep(c cost.Cost) bool { return c.Rounds > bits.Len(uint(c.Tasks))+1 }

// run returns what a pass makes of a candidate's version, or nil if there is no use in going on.
func (s *search) run(pass *rewrite.Pass, from *candidate) *candidate {
	if to, done := s.steps[step{pass, from}]; done {
		return to
	}
	effort := (1 + pass.Extra) * s.operands
	if effort > s.effort || s.Spend(s.operands) != nil {
		return nil
	}
	s.allowSteps()
	to := from
	if next := pass.Run(s.Context, from.version); next != from.version {
		s.effort -= effort
		if to = s.add(pass.Name, next); to.operands > rewrite.RoundsAllowance*s.operands+detour {
			to = nil
		}
	}
	s.steps[step{pass, from}] = to
	return to
}

func (s *search) allowSteps() { s.Allow(baseSteps + stepsPerOperand*s.operands) }

// add returns the one candidate for a version that a pass has made.
func (s *search) add(pass string, root ir.Ref) *candidate {
	s.show(pass, root)
	if i := slices.IndexFunc(s.candidates, func(c *candidate) bool { return c.version == root }); i >= 0 {
		return s.candidates[i]
	}
	c := &candidate{version: root, cost: s.Estimate(root), state: estimated}
	if c.operands = s.Walk.Operands; s.Walk.Repeats {
		c.cost.Tasks -= c.cost.Tasks / sharedPart
	}
	s.candidates = append(s.candidates, c)
	return c
}

func (s *search) show(pass string, root ir.Ref) {
	if s.trace != nil {
		s.trace(pass, root)
	}
}
