package client

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/internal/library/reply"
	"github.com/calcc-dev/calcc/internal/library/shorten"
	"github.com/calcc-dev/calcc/internal/running/check"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/planner"
)

// stageRun is one stage that has been run.
type stageRun struct {
	Ended
	m    *eval.Interpreter
	plan *planner.Plan

	failure error        // why the tasks did not all complete
	misfed  map[int]bool // the calls to which an exact task gave a wrong argument
}

// shownValue is how many characters of a value fit in a message.
const shownValue = 200

// call returns the program's call that a task makes, or nil.
func (r *stageRun) call(task int) *eval.Call {
	if t := &r.plan.Tasks[task]; t.Call != nil {
		return r.plan.Calls[t.Node]
	}
	return nil
}

func (r *stageRun) calls(onlyWrites bool) (tasks []int) {
	for task := range r.plan.Tasks {
		if call := r.call(task); call != nil && (call.IsWrite || !onlyWrites) {
			tasks = append(tasks, task)
		}
	}
	return tasks
}

// settle gives the interpreter the answers, and returns what ends the program whatever the
// calculator did: a call that failed, or a fault that eval would report too. GoesOn says that
// the stage broke off only because an answer was not what the plan took it for, as when a
// list came for a number. The calls that it left were never started, so the next can make them.
func (r *stageRun) settle(ctx context.Context) (goesOn bool, err error) {
	r.failure = r.Ended.failure(r.plan)
	blamed, isPlaced := check.Blamed(r.failure)
	fate := dispatch.FateUnknown
	if isPlaced {
		fate = r.status(blamed).Fate()
	}
	mistaken := r.err == nil && isPlaced && (fate == dispatch.FateNotStarted || r.call(blamed) != nil && r.status(blamed).State == dispatch.Completed)
	isFinal := r.failure != nil && !mistaken && (r.err != nil || r.call(blamed) != nil) && len(r.calls(false)) > 0
	if r.failure != nil && r.await != nil {
		r.await(r.calls(isFinal))
	}
	if isFinal {
		return false, r.failure
	}
	answered, goesOn := 0, mistaken
	for _, task := range r.calls(false) {
		status := r.status(task)
		if status.State != dispatch.Completed {
			goesOn = goesOn && status.Fate() == dispatch.FateNotStarted
			continue
		}
		answer, err := reply.Decode(status.Text)
		if err != nil {
			return false, check.ErrorAt(r.plan, task, check.CodeTaskFailed, "failed: "+err.Error())
		}
		r.m.Resume(r.call(task), answer)
		answered++
	}
	if err := r.m.Advance(context.WithoutCancel(ctx)); err != nil {
		return false, err
	}
	if err := r.checkExactArguments(); err != nil {
		return false, err
	}
	if goesOn = goesOn && answered > 0; goesOn {
		err = r.run(r.plan).CheckArguments(ctx)
	}
	return goesOn, err
}

// checkResults compares what the calculator answered in a stage that completed with the true values.
func (r *stageRun) checkResults(ctx context.Context, truth *eval.Result) (check.Result, error) {
	if slices.ContainsFunc(r.plan.Tasks, func(t planner.Task) bool { return t.Call == nil }) {
		return r.run(r.plan).Check(ctx)
	}
	for _, task := range check.Needed(r.plan) {
		if r.status(task).State != dispatch.Completed {
			return check.Result{}, r.run(r.plan).Blame(task)
		}
	}
	if answer := r.plan.Answer; answer.Kind == ast.KindNumber && r.call(answer.Number) == nil && truth != nil {
		return check.Result{}, r.compare(planner.Operand{Task: answer.Number}, truth.Answer)
	}
	return check.Result{}, nil
}

func (r *stageRun) argumentsWereRight(ctx context.Context) bool {
	return r.run(r.plan).CheckArguments(context.WithoutCancel(ctx)) == nil
}

func (r *stageRun) checkExactArguments() (first error) {
	r.misfed = map[int]bool{}
	for _, task := range r.calls(false) {
		t := &r.plan.Tasks[task]
		for i, param := range t.Call.Params {
			if param.Kind != ast.KindNumber {
				continue
			}
			arg := t.Args[param.Number]
			if arg.Task < 0 || !r.plan.Tasks[arg.Task].IsExact() || r.status(arg.Task).State != dispatch.Completed {
				continue
			}
			if truth, ok := r.m.Argument(r.call(task), i); ok {
				err := r.compare(arg, truth)
				first, r.misfed[task] = cmp.Or(first, err), r.misfed[task] || err != nil
			}
		}
	}
	return first
}

// compare refuses an exact task's result, or a member of it, unless that is the true value.
func (r *stageRun) compare(result planner.Operand, truth ast.Data) error {
	text, want := r.status(result.Task).Text, string(eval.AppendJSON(nil, truth))
	got, err := reply.Field(text, cmp.Or(result.Name, reply.Whole))
	if err == nil {
		if truth.Kind == ast.KindText && truth.Text == text { // a router may take off the quotes
			return nil
		}
		if text = string(eval.AppendJSON(nil, got)); text == respelled(want) {
			return nil
		}
	}
	return check.ErrorAt(r.plan, result.Task, check.CodeWrongResult,
		fmt.Sprintf("answered %s, but should answer %s", shorten.Middle(text, shownValue), shorten.Middle(want, shownValue)))
}

// respelled returns JSON as it is written once it has been read, when a rounded 1e+30 has become a whole number.
func respelled(text string) string {
	d, _ := reply.Decode(text) // what is too large to read equals nothing that was read
	return string(eval.AppendJSON(nil, d))
}

func (r *stageRun) writes() []ast.Write {
	return r.sent(r.calls(true), func(task int) string {
		if call := r.call(task); call.Args != nil && !r.misfed[task] {
			return call.String()
		}
		return r.spell(&r.plan.Tasks[task])
	})
}
