package planner

import (
	"errors"
	"slices"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
	"github.com/calcc-dev/calcc/planner/internal/cost"
	"github.com/calcc-dev/calcc/planner/internal/decimal"
)

// repair is a second compilation, of the program in whole numbers.
type repair struct {
	tried        bool
	*compilation                       // nil if there is nothing to try
	calls        map[graph.ID]graph.ID // from its nodes to the caller's
}

// outcome returns the mode's plan. startErr is what start gave. Where float64
// spoils the source's decimals, it tries the program in whole numbers before refusing.
func (c *compilation) outcome(mode Mode, startErr error) (plan *Plan, err error) {
	if err = startErr; err == nil {
		plan, err = c.compile(mode)
	}
	flawed := isInaccurate(err) || err == nil && (c.isNoisy(plan) || c.missesWhole)
	// If as written fails, a long plan has passed only by luck.
	lucky := err == nil && c.search.candidates[0].state == rejected && c.search.forgone(Default) != nil
	if mode == AsWritten || !flawed && !lucky {
		return plan, err
	}
	repaired := c.repaired(mode)
	switch {
	case c.ctx.Err() != nil:
		return nil, c.ctx.Err()
	case repaired == nil || err == nil && (c.isNoisy(repaired) || c.repair.missesWhole):
		return plan, err
	case !flawed && !isCheaper(cost.Cost(repaired.Cost()), cost.Cost(plan.Cost()), mode == MinimizeTasks):
		return plan, err
	}
	answer := 0
	for task := range repaired.Answer.Numbers() {
		if startErr == nil && !c.exact.NoWorse(answer, repaired.Tasks[task].Value) {
			return plan, err
		}
		answer++
	}
	return repaired, nil
}

func isInaccurate(err error) bool {
	refusal, ok := errors.AsType[*ast.Error](err)
	return ok && refusal.Code == ast.CodeInaccurate
}

// isNoisy reports whether the plan gives something else for a true zero, and the user has not accepted that.
func (c *compilation) isNoisy(plan *Plan) bool {
	return c.opts.Within == 0 && slices.ContainsFunc(c.truths, func(t evaluator.Truth) bool { return t.Zero }) && c.missesZero(plan)
}

func (c *compilation) missesZero(plan *Plan) bool {
	answer := 0
	for task := range plan.Answer.Numbers() {
		if c.truths[answer].Zero && plan.Tasks[task].Value != 0 {
			return true
		}
		answer++
	}
	return false
}

// repaired returns the mode's plan for the program in whole numbers, or nil.
func (c *compilation) repaired(mode Mode) *Plan {
	r := &c.repair
	if !r.tried {
		r.tried = true
		var shifted *graph.Graph
		if shifted, r.calls = decimal.Shift(c.program, c.model.Has); shifted != nil {
			if r.compilation = new(compilation); r.start(request{c.ctx, shifted, c.opts}) != nil {
				r.compilation = nil
			}
		}
	}
	if r.compilation == nil {
		return nil
	}
	plan, _ := r.compile(mode) // the refusal to give is the source's own
	for i := 0; plan != nil && i < len(plan.Tasks); i++ {
		if task := &plan.Tasks[i]; task.Call != nil {
			task.Node = r.calls[task.Node]
		}
	}
	return plan
}
