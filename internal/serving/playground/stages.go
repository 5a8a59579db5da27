package playground

import (
	"cmp"
	"context"
	"fmt"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/internal/running/check"
	"github.com/calcc-dev/calcc/internal/running/client"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/running/platform"
	"github.com/calcc-dev/calcc/planner"
)

// stage is a composition for the page to send.
type stage struct {
	Drawing  *drawing `json:"drawing"`
	Body     string   `json:"body"`
	Writes   []write  `json:"writes,omitempty"`
	MayWrite bool     `json:"mayWrite,omitempty"` // in any stage of the program
	Later    []string `json:"later,omitempty"`    // the writes that are left to later stages, as the source has them
}

// addRun is the filler for a run: it goes through the stages that the page has sent, and adds the next one or the
// verdict. The same form and replies always give the same plans, so nothing is kept between requests.
func (r *report) addRun(ctx context.Context, req *request, program *ast.Program) error {
	stages, err := client.Begin(ctx, program, req.options, false)
	if err != nil {
		return err
	}
	var last *planner.Plan
	for i, tasks := range req.Stages {
		if last, err = stages.Next(ctx); err != nil {
			return err
		}
		statuses, err := readStage(last, tasks)
		if err != nil {
			return err
		}
		limits, earlier := check.Limits{Within: req.options.Within}, len(stages.Writes())
		err = stages.Take(ctx, client.EndedWith(statuses, client.Options{Limits: limits}))
		if i == len(req.Stages)-1 {
			run := check.Run{Program: last.Graph, Plan: last, Limits: limits, Status: func(task int) dispatch.Status { return statuses[task] }}
			r.addFates(run, stages.Writes()[earlier:])
			r.addOutcome(run, cmp.Or(err, stages.Result().Unconfirmed))
		}
		if err != nil {
			return err
		}
	}
	next, err := stages.Next(ctx)
	if err != nil {
		return err
	} else if next == nil {
		return r.addVerdict(ctx, req, last, stages.Result())
	}
	body, err := bodyOf(next)
	if err != nil {
		return &ast.Error{Code: ast.CodeLimit, Message: fmt.Sprintf("stage %d cannot be sent: %v", len(req.Stages)+1, err)}
	}
	r.Next = &stage{Drawing: drawPlan(next, nil), Body: body, Writes: writesOf(next)}
	if r.Next.MayWrite = r.Next.Writes != nil; next.Cut != nil && eval.MayWrite(ctx, program) {
		r.Next.MayWrite, r.Next.Later = true, laterWrites(program, next, req.agents)
	}
	return nil
}

// readStage returns how each of a plan's tasks ended. The plan is nil if the program has no such stage.
func readStage(plan *planner.Plan, tasks []platform.Task) (statuses []dispatch.Status, err error) {
	if plan == nil {
		return nil, &ast.Error{Code: ast.CodeRemote, Message: "more stages were run than the program has"}
	} else if len(tasks) != len(plan.Tasks) {
		return nil, &ast.Error{Code: ast.CodeRemote, Message: fmt.Sprintf("the plan has %d tasks, and %d were run", len(plan.Tasks), len(tasks))}
	}
	statuses = make([]dispatch.Status, len(tasks))
	for i, task := range tasks {
		if statuses[i], err = task.Read(); err != nil {
			return nil, err
		}
	}
	return statuses, nil
}
