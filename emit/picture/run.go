package picture

import (
	"io"

	"github.com/calcc-dev/calcc/planner"
)

// replyLength is how many characters of an answer that is no number fit in a box.
const replyLength = 30

// Result is what became of a task in a run.
type Result struct {
	Value  float64 // what it answered, or NaN
	Reply  string  // shown in place of Value, if the answer is more than a number
	Fault  string  // shown in place of both: a word or two, such as "not run"
	Reason string  // for the Fault, shown to a reader who points at the box
}

// Run draws the plan as [SVG] does, with what became of each task in place of its
// planned value. results[i] belongs to plan.Tasks[i].
func Run(w io.Writer, plan *planner.Plan, results []Result) error {
	return newPanel(newDiagram(plan, results...)).write(w)
}

// resultOf returns a task's result, or what is planned for it if there is none.
func resultOf(plan *planner.Plan, results []Result, task int) Result {
	if task < len(results) {
		return results[task]
	}
	return Result{Value: plan.Tasks[task].Value}
}
