// Package check judges a run of a plan by what its tasks answered, however they
// were run. An answer passes only if it is close to the program's true value for
// the inputs that arrived, and so must each computed argument of a call.
//
// Any other run is refused with an *ast.Error, at the source text of the task
// where things first went wrong.
package check

import (
	"context"
	"math"
	"slices"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
	"github.com/calcc-dev/calcc/internal/library/reply"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/planner"
)

// The codes of the errors that a run adds to the compiler's.
const (
	CodeTaskFailed  ast.Code = "task_failed"
	CodeWrongResult ast.Code = "wrong_result"
)

// Limits is the error that the user accepts in an agent's answer. The zero value
// accepts only another machine's rounding in the last digits.
type Limits struct {
	Tolerance float64 // relative
	Within    float64 // absolute
}

// Run is a run that has ended.
type Run struct {
	Program *graph.Graph
	Plan    *planner.Plan
	Limits  Limits
	// Status says how a task stands. A run that passes asks only about those that are Needed.
	Status func(task int) dispatch.Status
}

// Result is the outcome of a run that passed.
type Result struct {
	// Answer is what the agents answered, except that a true zero is never noise.
	Answer ast.Datum[float64]
	// Program is the run's program, with the inputs that arrived as its numbers.
	Program *graph.Graph
	// Rounded says that some answer is a whole number which float64 cannot hold.
	Rounded bool
}

// String returns the answer as calcc prints it.
func (r Result) String() string { return string(r.Answer.Append(nil, compose.AppendNumber)) }

// Needed lists, in order, the tasks whose results Check reads: the answers, the
// calls, and the arguments of calls.
func Needed(plan *planner.Plan) []int {
	needed := slices.Collect(plan.Answer.Numbers())
	for i, task := range plan.Tasks {
		if task.Call == nil {
			continue
		}
		needed = append(needed, i)
		for _, arg := range task.Args {
			if arg.Task >= 0 {
				needed = append(needed, arg.Task)
			}
		}
	}
	slices.Sort(needed)
	return slices.Compact(needed)
}

// claim says that a task's result is the value of a node.
type claim struct {
	task int
	node graph.ID
}

// Check returns the result of a run in which no task is known to have failed.
func (r Run) Check(ctx context.Context) (Result, error) {
	for _, task := range Needed(r.Plan) {
		if r.Status(task).State != dispatch.Completed {
			return Result{}, r.Blame(task)
		}
	}
	planned, err := r.replay()
	if err != nil {
		return Result{}, err
	}
	return r.verify(ctx, planned, append(r.argumentClaims(), r.answerClaims()...))
}

// CheckArguments checks only the computed arguments of the calls that were made, in a run that may have broken off.
func (r Run) CheckArguments(ctx context.Context) error {
	if r.argumentClaims() == nil {
		return nil
	}
	planned, _ := r.replay() // what a call gave no number for was not run
	_, err := r.verify(ctx, planned, r.argumentClaims())
	return err
}

func (r Run) verify(ctx context.Context, planned replay, claims []claim) (Result, error) {
	program, err := r.withInputs()
	if err != nil {
		return Result{}, err
	}
	nodes := make([]graph.ID, len(claims))
	for i, c := range claims {
		nodes[i] = c.node
	}
	truths, err := evaluator.Truths(ctx, program, nodes, nil)
	if err != nil {
		return Result{}, err
	}

	result, checked := Result{Program: program}, map[int]float64{}
	for i, c := range claims {
		truth := truths[i]
		got, err := r.read(c.task, "")
		switch {
		case r.Plan.Tasks[c.task].IsExact(), err != nil && fromBody(&r.Plan.Tasks[c.task]):
			continue // a body may end in any value, or in a task that only sends a message
		case err != nil || !r.accepts(got, planned, c.task, truth):
			return Result{}, r.refuse(planned, c.task, truth)
		case truth.Zero:
			got = 0
		}
		checked[c.task] = got
		result.Rounded = result.Rounded || truth.Whole && math.Abs(truth.Hi) >= exactWholes && (distance(got, truth) != 0 || truth.Err != 0)
	}
	result.Answer = r.answer(r.Plan.Answer, checked)
	return result, nil
}

func (r Run) argumentClaims() (claims []claim) {
	for position, task := range r.Plan.Tasks {
		for i, arg := range task.Args {
			if task.Call != nil && arg.Task >= 0 && r.Plan.Tasks[arg.Task].Call == nil && r.Status(position).State == dispatch.Completed {
				claims = append(claims, claim{arg.Task, r.Program.Args(task.Node)[i]})
			}
		}
	}
	return claims
}

func (r Run) answerClaims() (claims []claim) {
	nodes := slices.Collect(r.Program.Answer().Numbers())
	for i, task := range slices.Collect(r.Plan.Answer.Numbers()) {
		claims = append(claims, claim{task, nodes[i]})
	}
	return claims
}

// answer gives each task its checked number, or else its text.
func (r Run) answer(tasks ast.Datum[int], checked map[int]float64) ast.Datum[float64] {
	d := ast.Datum[float64]{Kind: tasks.Kind, Bool: tasks.Bool, Text: tasks.Text, Name: tasks.Name}
	for _, item := range tasks.Items {
		d.Items = append(d.Items, r.answer(item, checked))
	}
	if tasks.Kind == ast.KindNumber {
		var isNumber bool
		if d.Number, isNumber = checked[tasks.Number]; !isNumber {
			d.Kind, d.Text = ast.KindText, r.Status(tasks.Number).Text
		}
		if value, err := reply.Field(d.Text, reply.Whole); d.Kind == ast.KindText && err == nil {
			d.Kind, d.Text = ast.KindJSON, ast.FormatData(value)
		}
	}
	return d
}
