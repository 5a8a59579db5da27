package playground

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit/picture"
	"github.com/calcc-dev/calcc/internal/running/check"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
)

// state is how the page colours a box after a run.
type state string

const (
	completed state = "completed"
	failed    state = "failed" // an error names it, even if it answered
	skipped   state = "skipped"
)

// faults words a failed task's box.
var faults = map[dispatch.Fate]string{
	dispatch.FateUnknown:    "no answer",
	dispatch.FateMade:       "answer lost",
	dispatch.FateFailed:     "failed",
	dispatch.FateNotStarted: "not run",
}

// judge checks a run, and draws what became of each task, whether or not the run passes.
func (r *report) judge(ctx context.Context, run check.Run) (result check.Result, err error) {
	if err = failures(run); err == nil {
		result, err = run.Check(ctx)
	}
	results, states := outcomes(run)
	if refusal, ok := errors.AsType[*ast.Error](err); ok {
		for _, e := range append([]*ast.Error{refusal}, refusal.Others...) {
			if task, ok := check.Blamed(e); ok {
				states[task] = failed
			}
		}
		refusal.Others = refusal.Others[:min(len(refusal.Others), maxListed)]
	}
	r.Planned = drawPlan(run.Plan, results)
	for i := range r.Planned.Boxes {
		r.Planned.Boxes[i].State = states[i]
	}
	return result, err
}

// failures returns the first failure with the others in it, each at the task where things first went wrong.
func failures(run check.Run) error {
	var found []*ast.Error
	seen := map[string]bool{}
	for task := range run.Plan.Tasks {
		if status := run.Status(task); status.State != dispatch.Failed || status.Cause == dispatch.ParentFailed {
			continue
		}
		if e, ok := errors.AsType[*ast.Error](run.Blame(task)); ok && !seen[e.Message] {
			found, seen[e.Message] = append(found, e), true
		}
	}
	if found == nil {
		return nil
	}
	found[0].Others = slices.Clone(found[1:])
	return found[0]
}

func outcomes(run check.Run) ([]picture.Result, []state) {
	results, states := make([]picture.Result, len(run.Plan.Tasks)), make([]state, len(run.Plan.Tasks))
	for task := range results {
		status := run.Status(task)
		results[task], states[task] = picture.Result{Fault: faults[status.Fate()], Reason: status.Text}, failed
		if status.Fate() == dispatch.FateNotStarted {
			states[task] = skipped
		}
	}
	for _, step := range run.Steps() {
		if step.Reply == "" && math.IsNaN(step.Value) {
			step.Reply = run.Status(step.Task).Text
		}
		results[step.Task], states[step.Task] = picture.Result{Value: step.Value, Reply: step.Reply}, completed
	}
	return results, states
}
