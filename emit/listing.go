package emit

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/library/shorten"
	"github.com/calcc-dev/calcc/planner"
	"github.com/calcc-dev/calcc/planner/target"
)

// shownReply is how many characters of a reply fit in a step.
const shownReply = 200

// Step is one task as the agent runs it.
type Step struct {
	Task  int             // its position in the plan or body
	Tool  *target.Tool    // nil for a Call
	Call  *graph.ToolCall // of another agent's tool
	Args  []planner.Operand
	After []int   // the tasks that it only waits for
	Value float64 // NaN if it is not known yet

	// What a run adds.
	Reply string // shown in place of Value, if the answer is more than a number
	Took  time.Duration
}

// Steps returns the plan's tasks in order, each with its result.
func Steps(plan *planner.Plan) []Step {
	steps := make([]Step, len(plan.Tasks))
	for i, task := range plan.Tasks {
		steps[i] = Step{Task: i, Call: task.Call, Args: task.Args, After: Waits(&task), Value: task.Value}
		if task.Call == nil {
			steps[i].Tool = plan.Target.Tool(task.Op)
		}
	}
	return steps
}

// WriteSteps writes a line for each step, with the numbers that the agent sees:
//
//	t2 = multiply(15, 15) = 225
//
// An exact task's program follows, on lines of its own.
func WriteSteps(w io.Writer, steps []Step) error {
	out := writer{w: w}
	for _, step := range steps {
		line := step.appendWaits(step.appendCall(out.buffer, false))
		if step.Reply != "" {
			line = append(append(line, " = "...), ast.Printable(shorten.End(step.Reply, shownReply))...)
		} else if !math.IsNaN(step.Value) {
			line = compose.AppendNumber(append(line, " = "...), step.Value)
		}
		if step.Took > 0 {
			line = fmt.Appendf(line, "  (%.1f ms)", step.Took.Seconds()*1000)
		}
		out.put(step.appendExpression(append(line, '\n'), 0))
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
		line := step.appendWaits(step.appendCall(fmt.Appendf(out.buffer, "%-*s  ", width, label), true))
		out.put(step.appendExpression(append(line, '\n'), width+2))
	}
	return out.flush()
}

// appendCall shows a parent's result by the parent's name, or else by its value if that is known.
func (s *Step) appendCall(dst []byte, byName bool) []byte {
	appendOperand := func(dst []byte, i int) []byte {
		switch arg := s.Args[i]; {
		case arg.Task == planner.Input && arg.Value < 0:
			return append(append(dst, '-'), arg.Name...)
		case arg.Task == planner.Input:
			return append(dst, arg.Name...)
		case arg.Task == planner.Literal, !byName && !math.IsNaN(arg.Value):
			return compose.AppendNumber(dst, arg.Value)
		case arg.Name != "":
			return append(append(appendName(dst, arg.Task), '.'), ast.Printable(arg.Name)...)
		default:
			return appendName(dst, arg.Task)
		}
	}
	dst = append(appendName(dst, s.Task), " = "...)
	if s.Call != nil {
		_, values := Expression(s.Call)
		params := make([]string, len(values))
		for i, param := range values {
			if params[i] = param.Name + "=" + string(param.Append(nil, appendOperand)); s.Call.IsExact { // which may be a tool's whole answer
				params[i] = shorten.End(params[i], shownReply)
			}
		}
		return append(dst, ast.Printable(s.Call.Name()+"("+strings.Join(params, ", ")+")")...)
	}
	dst = append(append(dst, ast.Printable(s.Tool.Name)...), '(')
	for i := range s.Args {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		dst = appendOperand(dst, i)
	}
	for _, fixed := range fixedParams(s.Tool) {
		dst = append(dst, ast.Printable(", "+fixed.Name+": "+string(fixed.Literal))...)
	}
	return append(dst, ')')
}

func (s *Step) appendWaits(dst []byte) []byte {
	separator := " after "
	for _, task := range s.After {
		dst, separator = appendName(append(dst, separator...), task), ", "
	}
	return dst
}

// appendExpression gives each line of an exact task's program a line, further in than a margin.
func (s *Step) appendExpression(dst []byte, margin int) []byte {
	if s.Call == nil {
		return dst
	}
	expression, _ := Expression(s.Call)
	for line := range strings.Lines(expression) {
		dst = fmt.Appendf(dst, "%*s%s\n", margin+len("t0 = "), "", ast.Printable(strings.TrimSuffix(line, "\n")))
	}
	return dst
}

func appendName(dst []byte, task int) []byte {
	return strconv.AppendInt(append(dst, 't'), int64(task), 10)
}
