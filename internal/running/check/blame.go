package check

import (
	"errors"
	"fmt"
	"math"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/running/remote"
	"github.com/calcc-dev/calcc/planner"
)

// Blame returns the error of a run in which a task failed.
func (r Run) Blame(task int) error {
	planned := make([]float64, len(r.Plan.Tasks))
	for i := range planned {
		planned[i] = r.Plan.Tasks[i].Value
	}
	return r.blame(planned, task)
}

// refuse explains a result that is too far from the truth: an agent erred, or else float64 did.
func (r Run) refuse(planned replay, task int, truth evaluator.Truth) error {
	got, err := r.read(task, "")
	if err != nil || !agree(got, planned.values[task]) {
		return r.blame(planned.values, task)
	}
	want := string(format(truth.Hi))
	if truth.Hi == 0 && !truth.Zero || math.IsInf(truth.Hi, 0) {
		want = "outside its range"
	}
	refusal := r.errorAt(task, ast.CodeInaccurate, fmt.Sprintf("answered %s in float64, but the true value is %s", format(got), want))
	refusal.Remedies = []ast.Remedy{{Kind: ast.RemedyEvaluate}, {Kind: ast.RemedyAcceptError}}
	return refusal
}

// blame walks from a task that went wrong to the first of its ancestors that did.
func (r Run) blame(planned []float64, task int) error {
	member := ""
	wrong := func(arg planner.Operand) bool {
		if arg.Task < 0 || !r.Status(arg.Task).Finished() {
			return false
		}
		value, err := r.read(arg.Task, arg.Name)
		if err != nil {
			return r.Plan.Tasks[task].Call == nil || r.Status(arg.Task).State == dispatch.Failed
		}
		return !math.IsNaN(planned[arg.Task]) && !agree(value, planned[arg.Task])
	}
	for args := r.Plan.Tasks[task].Args; len(args) > 0; {
		if arg := args[0]; wrong(arg) {
			task, member, args = arg.Task, arg.Name, r.Plan.Tasks[arg.Task].Args
		} else {
			args = args[1:]
		}
	}

	value, err := r.read(task, member)
	if err != nil {
		return r.failed(task, err)
	}
	want := planned[task]
	refusal := r.errorAt(task, CodeWrongResult, fmt.Sprintf("answered %s, but should answer %s", format(value), format(want)))
	// Nearer than this, the agent more likely rounds than does something else.
	const rounding = 0.01
	if off := math.Abs(value - want); off <= rounding*max(1, math.Abs(want)) && !isExactWhole(want) {
		refusal.Hint, refusal.Remedies = "this agent may round its answers", []ast.Remedy{{Kind: ast.RemedyAcceptError}}
	} else {
		refusal.Hint = "check that the target " + r.Plan.Target.Name + " describes this agent"
	}
	return refusal
}

func (r Run) failed(task int, why error) error {
	return r.errorAt(task, CodeTaskFailed, "failed: "+remote.Excerpt(why.Error()))
}

func (r Run) errorAt(task int, code ast.Code, what string) *ast.Error {
	return ErrorAt(r.Plan, task, code, what)
}

// ErrorAt returns an error that names a task, says what it did, and points at its source text.
func ErrorAt(plan *planner.Plan, task int, code ast.Code, what string) *ast.Error {
	t := &plan.Tasks[task]
	var name string
	if t.Call != nil {
		name = t.Call.Name()
	} else {
		name = plan.Target.Tool(t.Op).Name
	}
	return &ast.Error{Code: code, Source: plan.Graph.Source, Span: t.Span, Message: fmt.Sprintf("task %d (%s) %s", task, name, what), Cause: position(task)}
}

// position is the Cause of an error that names a task.
type position int

func (p position) Error() string { return fmt.Sprintf("task %d", int(p)) }

// Blamed returns the task that an error of ErrorAt names.
func Blamed(err error) (task int, ok bool) {
	p, ok := errors.AsType[position](err)
	return int(p), ok
}

func format(x float64) []byte { return compose.AppendNumber(nil, x) }
