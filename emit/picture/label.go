package picture

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/library/shorten"
	"github.com/calcc-dev/calcc/planner"
)

// How much a box says, in characters.
const (
	nameLength       = 20
	numberLength     = 10
	callLength       = 30
	expressionLength = 48
	detailLength     = 400
)

// unknown stands for a value that arrives at run time.
const unknown = "?"

func taskNode(plan *planner.Plan, i int, result Result) node {
	task := &plan.Tasks[i]
	tool := toolName(plan, task)
	n := node{id: taskName(i), lead: taskName(i) + " = "}
	n.detail = n.lead + tool + "(" + arguments(task, fullNumber, detailLength) + ")"

	if waits := emit.Waits(task); waits != nil {
		names := make([]string, len(waits))
		for i, parent := range waits {
			names[i] = taskName(parent)
		}
		n.detail += " after " + clip(strings.Join(names, ", "), detailLength)
	}

	if task.IsExact() {
		expression, _ := emit.Expression(task.Call)
		n.detail += ": " + clip(strings.ReplaceAll(expression, "\n", "; "), detailLength)
		n.call = clip(expression[strings.LastIndexByte(expression, '\n')+1:], expressionLength) // the line that gives its value
	} else if sign := operator(task.Op); sign != "" {
		n.call = operand(task.Args[0], shortNumber) + sign + operand(task.Args[1], shortNumber)
	} else {
		n.call = tool + "(" + arguments(task, shortNumber, callLength-len(tool)) + ")"
	}
	switch {
	case result.Fault != "":
		n.lead, n.value = n.id+": ", clip(result.Fault, replyLength)
		n.detail += ": " + clip(cmp.Or(result.Reason, result.Fault), detailLength)
	case result.Reply != "":
		n.value = clip(result.Reply, replyLength)
		n.detail += " = " + clip(result.Reply, detailLength)
	default:
		var rounded bool
		if n.value, rounded = strings.CutPrefix(shortNumber(result.Value), "≈"); rounded {
			n.lead = n.id + " ≈ "
		}
		n.detail += " = " + fullNumber(result.Value)
	}
	return n
}

// Answers lists the plan's answers under the names that its pictures give them.
// One that the source does not name is counted from 1, as in "answer 2".
func Answers(plan *planner.Plan) []emit.Answer {
	answers := emit.Answers(plan)
	for i, answer := range answers {
		if answer.Name == "" || answer.Name[0] == '[' {
			answers[i].Name = "answer " + strconv.Itoa(i+1)
		}
	}
	return answers
}

// answerNames returns, by task, the names of the answers that it gives. A plan
// with one answer has none, since that is simply its last task.
func answerNames(plan *planner.Plan) map[int][]string {
	names := map[int][]string{}
	if plan.Answer.Kind != ast.KindNumber {
		tasks := slices.Collect(plan.Answer.Numbers())
		for i, answer := range Answers(plan) {
			names[tasks[i]] = append(names[tasks[i]], answer.Name)
		}
	}
	return names
}

func (n *node) markAnswer(names []string) {
	if n.isAnswer = len(names) > 0; n.isAnswer {
		all := strings.Join(names, ", ")
		n.lead, n.detail = clip(all, nameLength)+": "+n.lead, clip(all, detailLength)+": "+n.detail
	}
}

func operator(op ast.Op) string {
	switch op {
	case ast.Add:
		return " + "
	case ast.Subtract:
		return " − "
	case ast.Multiply:
		return " × "
	case ast.Divide:
		return " ÷ "
	default:
		return ""
	}
}

func taskName(i int) string { return "t" + strconv.Itoa(i) }

func toolName(plan *planner.Plan, task *planner.Task) string {
	if task.IsExact() {
		return clip(task.Call.Tool, nameLength)
	} else if task.Op == ast.Call {
		return clip(task.Call.Agent, nameLength) + "." + clip(task.Call.Tool, nameLength)
	}
	return clip(plan.Target.Tool(task.Op).Name, nameLength)
}

// clip makes a user's text printable, and about length characters long at most.
func clip(text string, length int) string { return ast.Printable(shorten.End(text, length)) }

// arguments gives about length characters of a task's arguments.
func arguments(task *planner.Task, format func(float64) string, length int) string {
	if task.Op != ast.Call {
		return operands(task.Args, format, length)
	}
	var list []byte
	_, values := emit.Expression(task.Call)
	for i, param := range values {
		if i > 0 {
			list = append(list, ", "...)
		}
		list = param.Append(append(list, param.Name+"="...), func(dst []byte, position int) []byte {
			return append(dst, operand(task.Args[position], format)...)
		})
	}
	return clip(string(list), max(length, callLength))
}

// operands lists about length characters of them, and counts the rest.
func operands(args []planner.Operand, format func(float64) string, length int) string {
	list := operand(args[0], format)
	for i := 1; i < len(args); i++ {
		next := ", " + operand(args[i], format)
		if left := len(args) - i; left > 1 && len(list)+len(next) > length {
			return list + ", … " + grouped(left) + " more"
		}
		list += next
	}
	return list
}

func operand(arg planner.Operand, format func(float64) string) string {
	name := clip(arg.Name, nameLength)
	switch {
	case arg.Task == planner.Literal:
		return format(arg.Value)
	case arg.Task == planner.Input && arg.Value < 0:
		return "-" + name
	case arg.Task == planner.Input:
		return name
	case name != "":
		return taskName(arg.Task) + "." + name
	}
	return taskName(arg.Task)
}

func fullNumber(x float64) string {
	if math.IsNaN(x) {
		return unknown
	}
	return string(compose.AppendNumber(nil, x))
}

// shortNumber rounds a long number to seven digits, and then opens with "≈".
func shortNumber(x float64) string {
	full := fullNumber(x)
	if len(full) <= numberLength || x == math.Trunc(x) && math.Abs(x) < 1e15 {
		return full
	}
	short := strconv.FormatFloat(x, 'g', 7, 64)
	if back, _ := strconv.ParseFloat(short, 64); back != x {
		return "≈" + short
	}
	return short
}
