package emit

import (
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval/graph"
	"github.com/calcc-dev/calcc/planner"
)

// Expression returns an exact task's program, and its other parameters. Any other call has only those.
func Expression(call *graph.ToolCall) (expression string, values []ast.Datum[int]) {
	if call.IsExact {
		return call.Params[0].Text, call.Params[1:]
	}
	return "", call.Params
}

// Waits returns, in order, the parents from which a task takes nothing.
func Waits(task *planner.Task) []int {
	waits := slices.Clone(task.After)
	if task.Call != nil {
		taken := map[int]bool{}
		for position := range (ast.Datum[int]{Kind: ast.KindList, Items: task.Call.Params}).Numbers() {
			taken[task.Args[position].Task] = true
		}
		for _, arg := range task.Args {
			if arg.Task >= 0 && !taken[arg.Task] {
				waits = append(waits, arg.Task)
			}
		}
	}
	slices.Sort(waits)
	return slices.Compact(waits)
}
