package planner

import (
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/planner/internal/check"
	"github.com/calcc-dev/calcc/planner/internal/cost"
	"github.com/calcc-dev/calcc/planner/internal/ir"
	"github.com/calcc-dev/calcc/planner/internal/rewrite"
	"github.com/calcc-dev/calcc/planner/internal/schedule"
)

// search follows the strategies, once, and keeps the versions that they make as the
// candidates from which every mode chooses.
type search struct {
	check.Policy
	passes    rewrite.Context
	scheduler schedule.Scheduler
	walk      *ir.Walk

	source     source
	candidates []candidate
	leader     position    // the one that promises most to the default mode
	closest    check.Fault // of those that have failed
	steps      []step
	effort     int // the operands that may still be rewritten or scheduled
	explored   bool
	fallbacks  int // how many have been followed

	// trace, if set, is shown each version that is made.
	trace func(pass string, root ir.Ref)
	// without names a strategy to leave out, or the "shortcuts", so that tests can show what it does.
	without string
}

// source describes the plan as written, for the strategies' conditions and the budgets.
type source struct {
	operands int
	raises   bool     // it calls the power tool
	fanOut   int32    // the most uses of any one result
	flat     position // of the version once flattened
	flatCost cost.Cost
	traits   rewrite.Traits // of that version
}

// position is a candidate's place in the list.
type position int32

const (
	asWritten position = 0
	abandoned position = -1 // there is no use in going on
)

// step is what one pass made of one version.
type step struct {
	pass     *rewrite.Pass
	from, to position
}

// Passes may rewrite baseEffort operands in all, and effortPerOperand more for each of
// the source's. So every strategy is followed for a formula, and the first few for the
// largest programs. In one pass, work that could outgrow the input gets a like allowance.
const (
	baseEffort, effortPerOperand = 2_000_000, 28
	baseSteps, stepsPerOperand   = 20_000, 8
	// fallbackEffort, for each operand, is enough for one fallback however much has been spent.
	fallbackEffort = 3
)

// detour is how many operands a version may have beyond the most that a mode allows,
// since a later pass can win them back. A strategy that goes further is abandoned.
const detour = 256

func (s *search) attach() {
	s.passes.Offer, s.scheduler.Model, s.walk = s.offer, &s.passes.Model, &s.passes.Walk
}

// reset starts a search from the plan as written.
func (s *search) reset(written ir.Ref, policy check.Policy) {
	c := &s.passes
	c.Reset(written, policy.Guards())
	s.Policy, s.leader, s.explored, s.fallbacks, s.steps = policy, 0, false, 0, s.steps[:0]
	raises := c.Has(ast.Pow) && slices.ContainsFunc(s.walk.Order, func(r ir.Ref) bool { return c.At(r).Fn == ast.Pow })
	s.source = source{operands: s.walk.Operands, raises: raises, fanOut: s.walk.FanOut}
	c.SourceRepeats = s.walk.Repeats || raises
	s.closest = policy.Check(s.walk)
	s.candidates = append(s.candidates[:0], candidate{version: written, plan: written, cost: c.Written, state: accepted})
	if s.closest.Kind != check.None {
		s.candidates[asWritten].state = rejected
	}
	s.show("as written", written)
}

// best returns the root of the mode's plan, or else the fault of the one that came closest.
func (s *search) best(mode Mode) (ir.Ref, check.Fault) {
	written := &s.candidates[asWritten]
	switch {
	case written.state == accepted && (mode == AsWritten || written.cost.Tasks == 1):
		return written.plan, check.Fault{}
	case mode == AsWritten:
		s.walk.Visit(&s.passes.Graph, written.plan)
		return ir.Zero, s.Check(s.walk)
	}
	if !s.explored {
		s.explore()
	}
	if s.isHopeless() {
		return s.candidates[asWritten].plan, check.Fault{} // for the caller to refuse by its size
	}
	goal := aimOf(mode, s.passes.Written)
	plan, lost := s.choose(goal)
	for ; lost && s.fallbacks < len(fallbacks); s.fallbacks++ {
		s.effort = max(s.effort, fallbackEffort*s.source.operands)
		if how := &fallbacks[s.fallbacks]; s.applies(how) {
			s.follow(how)
		}
		plan, lost = s.choose(goal)
	}
	if plan == ir.Zero {
		return ir.Zero, s.closest
	}
	return plan, check.Fault{}
}

func (s *search) explore() {
	s.explored = true
	s.effort = baseEffort + effortPerOperand*s.source.operands
	flat := s.run(rewrite.Flatten, asWritten)
	if flat == abandoned {
		return
	}
	s.source.flat, s.source.flatCost = flat, s.candidates[flat].cost
	if s.isHopeless() {
		return
	}
	if s.without != "shortcuts" {
		s.passes.NoteShort(s.candidates[flat].version, s.source.flatCost)
	}
	s.source.traits = s.traitsOf(flat)
	for i := range strategies {
		if how := &strategies[i]; s.applies(how) {
			s.follow(how)
		}
	}
}

// isHopeless reports whether a program is too large even once lists have taken what they can.
func (s *search) isHopeless() bool {
	return min(s.passes.Written.Tasks, s.source.flatCost.Tasks) > MaxTasks
}

func (s *search) applies(how *strategy) bool { return s.source.traits.Has(how.needs) && how.when(s) }

func (s *search) follow(how *strategy) {
	at := asWritten
	if how.improves {
		at = s.leader
	}
	if how.improves && at == asWritten || how.name == s.without { // as written has no sums and products to improve
		return
	}
	passes := how.passes
	if passes[0] == rewrite.Flatten || passes[0] == rewrite.Inline && !hasShared(s) { // the same, and done already
		at, passes = s.source.flat, passes[1:]
	}
	traits := s.traitsOf(at)
	for _, pass := range passes {
		if !traits.Has(pass.Needs) {
			if pass.Essential {
				return
			}
			continue
		}
		switch next := s.run(pass, at); {
		case next == abandoned || next == at && pass.Essential:
			return
		case next != at:
			at, traits = next, s.traitsOf(next)
		}
	}
}

func (s *search) traitsOf(at position) rewrite.Traits {
	return s.passes.TraitsOf(s.candidates[at].version)
}

// run returns what a pass makes of a candidate's version.
func (s *search) run(pass *rewrite.Pass, from position) position {
	for _, done := range s.steps {
		if done.pass == pass && done.from == from {
			return done.to
		}
	}
	c := &s.passes
	effort := (1 + pass.Extra) * s.source.operands
	if effort > s.effort || c.Spend(s.source.operands) != nil {
		return abandoned
	}
	s.allowSteps()
	root, to := s.candidates[from].version, from
	if next := pass.Run(c, root); next != root {
		s.effort -= effort
		s.show(pass.Name, next)
		if to = s.add(next); s.candidates[to].operands > rewrite.RoundsAllowance*s.source.operands+detour {
			to = abandoned
		}
	}
	s.steps = append(s.steps, step{pass, from, to})
	return to
}

func (s *search) allowSteps() { s.passes.Allow(baseSteps + stepsPerOperand*s.source.operands) }

// offer adds a version that a pass made on the side.
func (s *search) offer(root ir.Ref) {
	s.show("offer", root)
	s.add(root)
}

func (s *search) add(root ir.Ref) position {
	for i := range s.candidates {
		if s.candidates[i].version == root {
			return position(i)
		}
	}
	estimate := s.passes.Estimate(root)
	s.candidates = append(s.candidates, candidate{version: root, cost: estimate, operands: s.walk.Operands, repeats: s.walk.Repeats})
	fresh := position(len(s.candidates) - 1)
	if lead := &s.candidates[s.leader]; lead.state == rejected || aimOf(Default, s.passes.Written).prefers(s.candidates[fresh].promise(), lead.promise()) {
		s.leader = fresh
	}
	return fresh
}

func (s *search) show(pass string, root ir.Ref) {
	if s.trace != nil {
		s.trace(pass, root)
	}
}
