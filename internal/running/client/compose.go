package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/running/check"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/planner"
)

// earlyNotFound is how long after its creation a task may still be unknown.
const earlyNotFound = 5 * time.Second

// Send composes a plan, once, and follows it to its answers.
func (r *Router) Send(ctx context.Context, plan *planner.Plan, options Options) Ended {
	if err := emit.Sendable(plan); err != nil {
		return neverBegun(err)
	}
	tasks, err := r.compose(ctx, options.tasks(plan))
	if errors.Is(err, errMayBeAccepted) {
		return Ended{failed: noTask, err: err, status: func(int) dispatch.Status { return dispatch.Status{} }}
	} else if err != nil {
		return neverBegun(placeRefusal(plan, err))
	}
	p := &poller{router: r, options: options, foundBy: time.Now().Add(earlyNotFound), tasks: tasks}
	wanted := check.Needed(plan)
	if options.Steps != nil {
		wanted = make([]int, len(tasks))
		for i := range wanted {
			wanted[i] = i
		}
	}
	failed, err := p.follow(ctx, wanted)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) && tasks[p.suspect].status.State == dispatch.Executing {
		hung := check.ErrorAt(plan, p.suspect, check.CodeTaskFailed, "has not answered: "+err.Error())
		hung.Cause, err = errors.Join(hung.Cause, err), hung
	}
	if err != nil && ctx.Err() == nil { // the router has gone, and has been waited for already
		gone, cancel := context.WithCancel(ctx)
		cancel()
		ctx = gone
	}
	late, _ := lingering(ctx) // never released: what Send returns goes on asking under it
	return Ended{
		options: options, failed: failed, err: err,
		status: func(task int) dispatch.Status { return p.status(late, task) },
		await:  func(tasks []int) { p.hearOut(late, tasks) },
	}
}

func (r *Router) compose(ctx context.Context, tasks []compose.Task) ([]polled, error) {
	var created []struct {
		TaskID string `json:"taskId"`
	}
	body := compose.Append(nil, tasks, compose.Compact)
	if err := r.do(ctx, request{method: http.MethodPost, path: "tasks/compose", body: body, creates: true}, &created); err != nil {
		return nil, err
	}
	if len(created) != len(tasks) {
		return nil, mayBeAccepted(fmt.Errorf("the router answered %d tasks with %d ids", len(tasks), len(created)))
	}
	followed := make([]polled, len(tasks))
	for i, task := range tasks {
		if created[i].TaskID == "" {
			return nil, mayBeAccepted(fmt.Errorf("the router gave no taskId for task %d", i))
		}
		followed[i] = polled{path: "tasks/" + url.PathEscape(created[i].TaskID), parents: task.Parents}
	}
	return followed, nil
}

// placeRefusal points at the task for which a router refused a body, if it names one as calcc's does.
func placeRefusal(plan *planner.Plan, err error) error {
	refused, ok := errors.AsType[refusal](err)
	if !ok {
		return err
	}
	var task int
	_, reason, _ := strings.Cut(refused.message, ": ")
	_, unnamed := fmt.Sscanf(reason, "task %d:", &task)
	_, reason, _ = strings.Cut(reason, ": ")
	named := unnamed == nil && 0 <= task && task < len(plan.Tasks)
	misfits := refused.status == http.StatusBadRequest || refused.status == http.StatusUnprocessableEntity
	switch what := "was refused by the router: " + reason; {
	case named && plan.Tasks[task].Call != nil:
		return check.ErrorAt(plan, task, ast.CodeBadCall, what)
	case named && misfits:
		placed := check.ErrorAt(plan, task, ast.CodeMissingTool, what)
		placed.Hint = targetHint
		return placed
	case misfits:
		return fmt.Errorf("%w\nhint: %s", err, targetHint)
	}
	return err
}
