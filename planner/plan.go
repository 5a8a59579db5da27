package planner

import (
	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/eval/graph"
	"github.com/calcc-dev/calcc/planner/target"
)

// Plan is a checked graph of tool calls. Parents come before their children,
// and every task is used. If there is one answer, it is the last task.
type Plan struct {
	Target *target.Target
	Tasks  []Task
	// Answer holds the position of the task that gives each answer.
	Answer ast.Datum[int]
	// Rounded says that the true answer is a whole number which float64 cannot
	// hold, so that the plan gives a neighbour of it.
	Rounded bool
	// Precomputed lists the outermost parts that Options.Precompute evaluated, in source order.
	Precomputed []Part
	// Forgone, unless it is nil, is a much shorter plan that is not accurate enough.
	Forgone *Forgone

	// Graph is the calls and the arithmetic that the tasks do.
	Graph *graph.Graph
	// Calls gives the interpreter's call for the Node of each task that is one.
	Calls map[graph.ID]*eval.Call
	// Cut says why a plan from NextStage does not reach the end of the program, or is nil.
	Cut *ast.Error
}

// Forgone describes a plan that was dropped for its error.
type Forgone struct {
	Cost
	Within float64 // a value of Options.Within that accepts it
}

// Part is a stretch of the source, and its value.
type Part struct {
	Span  ast.Span
	Value float64
}

// Task is one call of the target's tool for Op, or of another agent's tool.
type Task struct {
	Op    ast.Op
	Node  graph.ID        // if Op is ast.Call, its node in Plan.Graph
	Call  *graph.ToolCall // if Op is ast.Call
	Args  []Operand
	After []int    // the tasks that it waits for, though it takes nothing from them
	Span  ast.Span // the source text that the task helps to compute
	Round int      // 1 for a task on literals; otherwise one more than its latest parent
	Value float64  // what the agent will answer, or NaN if that depends on an unknown
}

// IsExact reports whether the task is a program for the target's calculate tool.
func (t *Task) IsExact() bool { return t.Call != nil && t.Call.IsExact }

// Operand is a literal, an input, or the result of an earlier task.
type Operand struct {
	Task  int     // a position in Plan.Tasks, Literal or Input
	Value float64 // the literal, or that task's Value; for an input, its sign, 1 or -1
	Name  string  // the input, or the member of a call's answer if one is picked
}

// The Task of an operand that is no task's result.
const (
	Literal = -1 // a plain number
	Input   = -2 // a number that is supplied later
)

// Cost is what a plan asks of its user: Tasks is the bill and Rounds the wait.
type Cost struct{ Tasks, Rounds int }

// Cost counts the tasks and the longest chain of them.
func (p *Plan) Cost() Cost {
	total := Cost{Tasks: len(p.Tasks)}
	for i := range p.Tasks {
		total.Rounds = max(total.Rounds, p.Tasks[i].Round)
	}
	return total
}

// Value returns the result of the last task, which is the answer if there is only one.
func (p *Plan) Value() float64 { return p.Tasks[len(p.Tasks)-1].Value }
