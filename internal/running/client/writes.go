package client

import (
	"cmp"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/internal/library/reply"
	"github.com/calcc-dev/calcc/internal/library/shorten"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/planner"
)

var fates = map[dispatch.Fate]ast.Fate{dispatch.FateMade: ast.FateMade, dispatch.FateFailed: ast.FateRefused, dispatch.FateUnknown: ast.FateUnknown}

// sent lists those of the tasks that were sent, or may yet be.
func (e Ended) sent(tasks []int, spell func(task int) string) (writes []ast.Write) {
	for _, task := range tasks {
		if fate, isSent := fates[e.status(task).Fate()]; isSent {
			writes = append(writes, ast.Write{Call: spell(task), Fate: fate})
		}
	}
	return writes
}

// withWrites adds to the error of a body's run what became of its calls, since a body does not say which only read.
func (e Ended) withWrites(err error, plan *planner.Plan) error {
	var tasks []int
	for task := range plan.Tasks {
		if isWrite(plan, task) {
			tasks = append(tasks, task)
		}
	}
	if e.await != nil && tasks != nil {
		e.await(tasks)
	}
	return ast.AfterWrites(err, e.sent(tasks, func(task int) string { return e.spell(&plan.Tasks[task]) }))
}

// spell returns a call with the arguments that it was given, as far as they are known.
func (e Ended) spell(t *planner.Task) string {
	operand := func(dst []byte, i int) []byte {
		arg := t.Args[i]
		if arg.Task < 0 {
			return compose.AppendNumber(dst, arg.Value)
		}
		if status := e.status(arg.Task); status.State == dispatch.Completed {
			if value, err := reply.Field(status.Text, cmp.Or(arg.Name, reply.Whole)); err == nil {
				return eval.AppendJSON(dst, value)
			}
		}
		return append(dst, "…"...)
	}
	args := make([]string, len(t.Call.Params))
	for i, param := range t.Call.Params {
		args[i] = param.Name + "=" + shorten.Middle(string(param.Append(nil, operand)), shownValue)
	}
	return t.Call.Agent + "." + t.Call.Tool + "(" + strings.Join(args, ", ") + ")"
}
