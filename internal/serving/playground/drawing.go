package playground

import (
	"strings"

	"github.com/calcc-dev/calcc/emit/picture"
	"github.com/calcc-dev/calcc/planner"
)

// drawing is a plan in a picture, or the reason that there is no plan.
type drawing struct {
	Tasks   int    `json:"tasks,omitempty"`
	Rounds  int    `json:"rounds,omitempty"`
	SVG     string `json:"svg,omitempty"`
	Boxes   []box  `json:"boxes,omitempty"` // by task, unless there are too many to run
	Refusal string `json:"refusal,omitempty"`
	Cut     string `json:"cut,omitempty"` // why the plan is a stage, which ends before the program does
}

// box ties a task to its round, and to its bytes of the source.
type box struct {
	Round int   `json:"round"`
	Start int32 `json:"start"`
	End   int32 `json:"end"`
	State state `json:"state,omitempty"` // after a run
}

func draw(outcome planner.Outcome) *drawing {
	if outcome.Err != nil {
		return &drawing{Refusal: outcome.Err.Error()}
	}
	return drawPlan(outcome.Plan, nil)
}

// drawPlan shows the results of a run, if there are any.
func drawPlan(plan *planner.Plan, results []picture.Result) *drawing {
	var svg strings.Builder
	_ = picture.Run(&svg, plan, results) // a Builder never fails
	d := &drawing{Tasks: len(plan.Tasks), Rounds: plan.Cost().Rounds, SVG: svg.String()}
	if plan.Cut != nil {
		d.Cut = plan.Cut.Error()
	}
	if len(plan.Tasks) <= maxBodyTasks {
		for _, task := range plan.Tasks {
			d.Boxes = append(d.Boxes, box{Round: task.Round, Start: task.Span.Start, End: task.Span.End})
		}
	}
	return d
}
