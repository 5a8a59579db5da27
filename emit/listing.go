package emit

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/planner"
	"github.com/calcc-dev/calcc/planner/target"
)

// Step is one task as the agent runs it.
type Step struct {
	Task  int // its position in the plan or body
	Tool  *target.Tool
	Args  []planner.Operand
	Value float64
}

// Steps returns the plan's tasks in order, each with its result.
func Steps(plan *planner.Plan) []Step {
	steps := make([]Step, len(plan.Tasks))
	for i, task := range plan.Tasks {
		steps[i] = Step{Task: i, Tool: plan.Target.Tool(task.Op), Args: task.Args, Value: task.Value}
	}
	return steps
}

// WriteSteps writes a line for each step, with the numbers that the agent sees:
//
//	t2 = multiply(15, 15) = 225
func WriteSteps(w io.Writer, steps []Step) error {
	out := writer{w: w}
	for i := range steps {
		line := steps[i].appendCall(out.buffer, false)
		out.put(append(compose.AppendNumber(append(line, " = "...), steps[i].Value), '\n'))
	}
	return out.flush()
}

// WriteRounds lists the tasks under the round in which each can run:
//
//	round 1  t0 = add(10, 5)
//	         t1 = subtract(20, 5)
//	round 2  t2 = multiply(t0, t1)
func WriteRounds(w io.Writer, plan *planner.Plan) error {
	round := func(s Step) int { return plan.Tasks[s.Task].Round }
	steps := Steps(plan)
	slices.SortFunc(steps, func(a, b Step) int { return cmp.Or(round(a)-round(b), a.Task-b.Task) })

	width := len("round " + strconv.Itoa(plan.Cost().Rounds))
	out := writer{w: w}
	for i, step := range steps {
		label := ""
		if i == 0 || round(step) != round(steps[i-1]) {
			label = "round " + strconv.Itoa(round(step))
		}
		out.put(append(step.appendCall(fmt.Appendf(out.buffer, "%-*s  ", width, label), true), '\n'))
	}
	return out.flush()
}

// appendCall shows a parent's result by the parent's name, or else by its value.
func (s *Step) appendCall(dst []byte, byName bool) []byte {
	dst = append(appendName(dst, s.Task), " = "...)
	dst = append(append(dst, ast.Printable(s.Tool.Name)...), '(')
	for i, arg := range s.Args {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		if byName && arg.Task != planner.Literal {
			dst = appendName(dst, arg.Task)
		} else {
			dst = compose.AppendNumber(dst, arg.Value)
		}
	}
	for _, fixed := range fixedParams(s.Tool) {
		dst = append(dst, ast.Printable(", "+fixed.Name+": "+string(fixed.Literal))...)
	}
	return append(dst, ')')
}

func appendName(dst []byte, task int) []byte {
	return strconv.AppendInt(append(dst, 't'), int64(task), 10)
}
