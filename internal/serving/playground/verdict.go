package playground

import (
	"context"
	"fmt"
	"strconv"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
	"github.com/calcc-dev/calcc/internal/running/check"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/serving/abridge"
	"github.com/calcc-dev/calcc/planner"
)

// addVerdict is the filler for a plan that the page has run. The same form always
// gives the same plan, so nothing is kept between the two requests.
func (r *report) addVerdict(ctx context.Context, req *request, program *graph.Graph) error {
	chosen := planner.ArrangeModes(ctx, program, req.options)[req.options.Mode]
	if chosen.Err != nil {
		return chosen.Err
	}
	plan := chosen.Plan
	if len(req.Tasks) != len(plan.Tasks) {
		return &ast.Error{Code: ast.CodeRemote, Message: fmt.Sprintf("the plan has %d tasks, and %d were run", len(plan.Tasks), len(req.Tasks))}
	}
	statuses := make([]dispatch.Status, len(req.Tasks))
	for i, task := range req.Tasks {
		var err error
		if statuses[i], err = task.Read(); err != nil {
			return err
		}
	}
	run := check.Run{Program: program, Plan: plan, Status: func(task int) dispatch.Status { return statuses[task] }}
	run.Limits.Within = req.options.Within
	r.addWrites(plan, req.agents)
	r.addFates(run)
	result, err := r.judge(ctx, run)
	if err != nil {
		return err
	}
	truth, err := evaluator.Answer(ctx, result.Program)
	if err != nil {
		return err
	}
	r.addValue(truth)
	r.addAnswers(plan, truth)

	// Both are printed the same way, so they look different only if they are.
	theirs := abridge.Answer(ast.Map(result.Answer, func(x float64) number.Value {
		value, _ := number.Parse(strconv.FormatFloat(x, 'g', -1, 64)) // a checked answer is finite
		return value
	}), maxValue)
	switch r.Agreement = "The agent agrees: " + r.Value; {
	case theirs == r.Value:
	case req.Within != "":
		r.Agreement += fmt.Sprintf(", to within %v: it gave %s", req.options.Within, theirs)
	default:
		r.Agreement += ", but for float64's rounding, which gave " + theirs
	}
	return nil
}
