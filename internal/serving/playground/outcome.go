package playground

import (
	"errors"
	"math"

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

// addOutcome draws what became of each task of a stage. Err is the fault that was found with it,
// if any, and gains the other tasks that failed.
func (r *report) addOutcome(run check.Run, err error) {
	results, states := outcomes(run)
	if refusal, ok := errors.AsType[*ast.Error](err); ok {
		_, isTasks := check.Blamed(refusal) // or else it is the program's, and the failures follow from it
		for _, e := range append(failures(run), refusal) {
			if task, ok := check.Blamed(e); ok {
				states[task] = failed
			}
			if isTasks && e.Message != refusal.Message && len(refusal.Others) < maxListed {
				refusal.Others = append(refusal.Others, e)
			}
		}
	}
	r.Planned = drawPlan(run.Plan, results)
	for i := range r.Planned.Boxes {
		r.Planned.Boxes[i].State = states[i]
	}
}

// failures lists those of a run, each at the task where things first went wrong.
func failures(run check.Run) (found []*ast.Error) {
	seen := map[string]bool{}
	for task := range run.Plan.Tasks {
		if status := run.Status(task); status.State != dispatch.Failed || status.Cause == dispatch.ParentFailed {
			continue
		}
		if e, ok := errors.AsType[*ast.Error](run.Blame(task)); ok && !seen[e.Message] {
			found, seen[e.Message] = append(found, e), true
		}
	}
	return found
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
