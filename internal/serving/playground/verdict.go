package playground

import (
	"context"
	"fmt"
	"strconv"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
	"github.com/calcc-dev/calcc/internal/running/client"
	"github.com/calcc-dev/calcc/internal/serving/abridge"
	"github.com/calcc-dev/calcc/planner"
)

// addVerdict gives the value of a run that has passed, and says how far the agent's answer to the last plan bears it out.
func (r *report) addVerdict(ctx context.Context, req *request, last *planner.Plan, result client.Result) error {
	if result.True != nil {
		r.addValue(result.True.Answer)
	}
	switch r.Agreement = "The tools' answers give " + r.Value; {
	case result.Unconfirmed != nil:
		r.Unconfirmed = true
		r.Agreement += ". That was worked out here, and the agent has not confirmed it: " + result.Unconfirmed.Error()
	case last == nil:
	case last.Answer.Kind == ast.KindNumber && last.Tasks[last.Answer.Number].IsExact():
		r.Agreement = "The agent agrees exactly: " + r.Value
	case result.Checked.Program != nil && last.Cut == nil:
		return r.addAgreement(ctx, req, last, result)
	}
	return nil
}

// addAgreement compares what single operations gave with their true values.
func (r *report) addAgreement(ctx context.Context, req *request, last *planner.Plan, result client.Result) error {
	truth, err := evaluator.Answer(ctx, result.Checked.Program)
	if err != nil {
		return err
	}
	if result.True == nil {
		r.addValue(truth)
	}
	given := ast.Map(result.Checked.Answer, func(x float64) number.Value {
		value, _ := number.Parse(strconv.FormatFloat(x, 'g', -1, 64)) // a checked answer is finite
		return value
	})
	if len(req.Stages) == 1 {
		r.addAnswers(last, truth)
	} else if truth.Kind == ast.KindList && len(truth.Items) == 1 { // a later stage lists the numbers that it computes, even one
		truth, given = truth.Items[0], given.Items[0]
	}

	// Both are printed the same way, so they look different only if they are.
	theirs := abridge.Answer(given, maxValue)
	switch r.Agreement = "The agent agrees: " + r.Value; {
	case theirs == abridge.Answer(truth, maxValue):
	case req.Within != "":
		r.Agreement += fmt.Sprintf(", to within %v: it gave %s", req.options.Within, theirs)
	default:
		r.Agreement += ", but for float64's rounding, which gave " + theirs
	}
	return nil
}
