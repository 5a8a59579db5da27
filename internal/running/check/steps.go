package check

import (
	"math"
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
)

// Steps returns the tasks that completed, with the numbers that they were given and gave.
// Of an answer with members it shows only those that the plan takes; the rest may be long, or private.
func (r Run) Steps() []emit.Step {
	steps := emit.Steps(r.Plan)
	taken := map[int][]ast.Datum[float64]{}
	for i := range steps {
		step := &steps[i]
		step.Args = slices.Clone(step.Args)
		for j, arg := range step.Args {
			if arg.Task < 0 {
				continue
			}
			value := orNaN(r.read(arg.Task, arg.Name))
			step.Args[j].Value = value
			listed := slices.ContainsFunc(taken[arg.Task], func(member ast.Datum[float64]) bool { return member.Name == arg.Name })
			if arg.Name != "" && !math.IsNaN(value) && !listed {
				taken[arg.Task] = append(taken[arg.Task], ast.Datum[float64]{Name: arg.Name, Number: value})
			}
		}
	}
	for i := range steps {
		step := &steps[i]
		step.Value, step.Took = orNaN(r.read(i, "")), r.Status(i).Took
		if members := taken[i]; members != nil {
			step.Reply = string(ast.Datum[float64]{Kind: ast.KindObject, Items: members}.Append(nil, compose.AppendNumber))
		} else if task := &r.Plan.Tasks[i]; task.IsExact() || math.IsNaN(step.Value) && fromBody(task) {
			step.Reply = r.Status(i).Text
		}
	}
	return slices.DeleteFunc(steps, func(step emit.Step) bool { return r.Status(step.Task).State != dispatch.Completed })
}

func orNaN(value float64, err error) float64 {
	if err != nil {
		return math.NaN()
	}
	return value
}
