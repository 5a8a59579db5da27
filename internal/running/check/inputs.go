package check

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/internal/library/reply"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/planner"
)

// fromBody is true of a call that was read from a compose body, whose references need not be numbers.
func fromBody(task *planner.Task) bool { return task.Call != nil && task.Call.Task != nil }

// read returns the number that a task answered, or for a call one member of its answer.
func (r Run) read(task int, member string) (float64, error) {
	status := r.Status(task)
	switch {
	case status.State != dispatch.Completed:
		return 0, errors.New(cmp.Or(status.Text, "it has not finished"))
	case r.Plan.Tasks[task].Call == nil:
		return r.Plan.Target.Result.Number(status.Text)
	}
	digits, err := reply.Digits(status.Text, cmp.Or(member, reply.Whole), r.Plan.Tasks[task].Call.Tool)
	if err != nil {
		return 0, err
	}
	return reply.Float(digits)
}

// withInputs returns the program with every digit that its calls answered. What
// is not a number stays unknown: no arithmetic takes it.
func (r Run) withInputs() (*graph.Graph, error) {
	p := r.Program
	if !p.HasUnknowns() {
		return p, nil
	}
	tasks := map[graph.ID]int{}
	for i, task := range r.Plan.Tasks {
		if task.Call != nil {
			tasks[task.Node] = i
		}
	}
	values := map[graph.ID]number.Value{}
	for id := range graph.ID(len(p.Nodes)) {
		call, field := id, reply.Whole
		if p.Nodes[id].Op == ast.Member {
			call, field = p.Args(id)[0], p.Name(id)
		}
		task, called := tasks[call]
		if !called {
			continue
		}
		digits, err := reply.Digits(r.Status(task).Text, field, r.Plan.Tasks[task].Call.Tool)
		if err != nil {
			continue
		}
		if values[id], err = number.Parse(string(digits)); err != nil {
			return nil, r.failed(task, err)
		}
	}
	return p.WithValues(values), nil
}

// DefeatsFloat64 reports whether a task would have had no finite result from a faultless agent either.
func (r Run) DefeatsFloat64(task int) bool {
	planned, _ := r.replay() // a call that gave no number leaves NaN
	return r.Plan.Tasks[task].Call == nil && (math.IsNaN(planned.values[task]) || math.IsInf(planned.values[task], 0))
}

// replay is a plan's tasks as a faultless agent would have run them.
type replay struct {
	values  []float64 // NaN for a call
	largest float64   // of the operands
}

// replay fails if a call gave arithmetic no number, which another router may have let pass.
func (r Run) replay() (_ replay, first error) {
	planned := replay{values: make([]float64, len(r.Plan.Tasks))}
	var args []float64
	for i, task := range r.Plan.Tasks {
		if planned.values[i] = task.Value; task.Call != nil {
			continue
		}
		args = args[:0]
		for _, arg := range task.Args {
			value := arg.Value
			if arg.Task >= 0 && r.Plan.Tasks[arg.Task].Call != nil {
				var err error
				if value, err = r.read(arg.Task, arg.Name); err != nil {
					value, first = math.NaN(), cmp.Or(first, r.failed(arg.Task, err))
				}
			} else if arg.Task >= 0 {
				value = planned.values[arg.Task]
			}
			if args = append(args, value); !math.IsNaN(value) {
				planned.largest = max(planned.largest, math.Abs(value))
			}
		}
		if math.IsNaN(task.Value) && !slices.ContainsFunc(args, math.IsNaN) {
			planned.values[i] = task.Op.Float64(args)
		}
	}
	return planned, first
}
