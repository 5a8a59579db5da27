package picture

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/planner"
)

// How much a box says, in characters.
const (
	nameLength   = 20
	numberLength = 10
	callLength   = 30
	detailLength = 400
)

func taskNode(plan *planner.Plan, i int) node {
	task := &plan.Tasks[i]
	tool := toolName(plan, task.Op)
	n := node{id: taskName(i), lead: taskName(i) + " = "}
	n.detail = n.lead + tool + "(" + operands(task.Args, fullNumber, detailLength) + ") = " + fullNumber(task.Value)

	if sign := operator(task.Op); sign != "" {
		n.call = operand(task.Args[0], shortNumber) + sign + operand(task.Args[1], shortNumber)
	} else {
		n.call = tool + "(" + operands(task.Args, shortNumber, callLength-len(tool)) + ")"
	}
	var rounded bool
	if n.value, rounded = strings.CutPrefix(shortNumber(task.Value), "≈"); rounded {
		n.lead = n.id + " ≈ "
	}
	return n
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

func toolName(plan *planner.Plan, op ast.Op) string {
	return clip(plan.Target.Tool(op).Name, nameLength)
}

// clip makes a user's text printable, and at most length characters long.
func clip(text string, length int) string {
	if utf8.RuneCountInString(text) > length {
		text = string([]rune(text)[:length-1]) + "…"
	}
	return ast.Printable(text)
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
	if arg.Task == planner.Literal {
		return format(arg.Value)
	}
	return taskName(arg.Task)
}

func fullNumber(x float64) string { return string(compose.AppendNumber(nil, x)) }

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
