package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/running/check"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/planner"
)

// earlyNotFound is how long after its creation a task may still be unknown.
const earlyNotFound = 5 * time.Second

// Run composes the plan of a program, once, and follows it to its answers.
func (r *Router) Run(ctx context.Context, program *graph.Graph, plan *planner.Plan, options Options) (check.Result, error) {
	if err := emit.Sendable(plan); err != nil {
		return check.Result{}, err
	}
	tasks, err := r.compose(ctx, options.tasks(plan))
	if err != nil {
		return check.Result{}, placeRefusal(program, plan, err)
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
		hung := check.ErrorAt(program, plan, p.suspect, check.CodeTaskFailed, "has not answered: "+err.Error())
		hung.Cause = err
		return check.Result{}, hung
	} else if err != nil {
		return check.Result{}, err
	}
	asked := map[int]bool{}
	return options.conclude(ctx, program, plan, failed, func(task int) dispatch.Status {
		if !tasks[task].status.Finished() && !asked[task] {
			asked[task] = true
			_ = p.look(ctx, task, false) // without it, the blame only falls on a later task
		}
		return tasks[task].status
	})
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
		return nil, fmt.Errorf("the router answered %d tasks with %d ids", len(tasks), len(created))
	}
	followed := make([]polled, len(tasks))
	for i, task := range tasks {
		if created[i].TaskID == "" {
			return nil, fmt.Errorf("the router gave no taskId for task %d", i)
		}
		followed[i] = polled{path: "tasks/" + url.PathEscape(created[i].TaskID), parents: task.Parents}
	}
	return followed, nil
}

// placeRefusal points at the task for which a router refused a body, if it names one as calcc's does.
func placeRefusal(program *graph.Graph, plan *planner.Plan, err error) error {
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
		return check.ErrorAt(program, plan, task, ast.CodeBadCall, what)
	case named && misfits:
		placed := check.ErrorAt(program, plan, task, ast.CodeMissingTool, what)
		placed.Hint = targetHint
		return placed
	case misfits:
		return fmt.Errorf("%w\nhint: %s", err, targetHint)
	}
	return err
}
