package emit

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/planner"
	"github.com/calcc-dev/calcc/planner/target"
)

// Run validates any compose body against a target, and runs it as the agent
// would, in float64. It returns the steps with parents first, so the last is the
// answer. An error is a *compose.Error, which names the task and its fault.
func Run(tasks []compose.Task, t *target.Target) ([]Step, error) {
	order, err := compose.Order(tasks)
	if err != nil {
		return nil, err
	}
	// A router checks the whole body before it starts any task.
	steps := make([]Step, len(tasks))
	for n, i := range order {
		if steps[n], err = bind(&tasks[i], t); err != nil {
			return nil, &compose.Error{Task: i, Message: err.Error()}
		}
		steps[n].Task = i
	}
	results := make([]float64, len(tasks))
	for n, i := range order {
		if err := steps[n].run(results, t); err != nil {
			return nil, &compose.Error{Task: i, Message: err.Error()}
		}
		results[i] = steps[n].Value
	}
	return steps, nil
}

// Unused returns the tasks, other than the answer, whose results no step takes.
func Unused(steps []Step) []int {
	used := make([]bool, len(steps))
	for _, step := range steps {
		for _, arg := range step.Args {
			if arg.Task != planner.Literal {
				used[arg.Task] = true
			}
		}
	}
	var unused []int
	for i, step := range steps {
		if !used[step.Task] && i < len(steps)-1 {
			unused = append(unused, step.Task)
		}
	}
	return unused
}

// bind finds the tool that a task calls, and its operands.
func bind(task *compose.Task, t *target.Target) (Step, error) {
	name, isTool := task.Tool()
	var err error
	for tool := range t.Tools() {
		if !isTool || tool.Name != name {
			continue
		}
		// Several operations may share a tool, and differ in a fixed argument.
		if wrong := checkFixed(task, tool); wrong != nil {
			if err == nil {
				err = wrong
			}
			continue
		}
		var args []planner.Operand
		if args, err = operands(task, tool, t); err == nil {
			return Step{Tool: tool, Args: args}, nil
		}
	}
	if err == nil {
		err = unknownTool(task.Operation, t)
	}
	return Step{}, err
}

func unknownTool(operation string, t *target.Target) error {
	var names []string
	for tool := range t.Tools() {
		names = append(names, tool.Name)
	}
	slices.Sort(names)
	return fmt.Errorf("unknown tool %.40q; the target %s has %s", operation, t.Name, strings.Join(slices.Compact(names), ", "))
}

func param(task *compose.Task, name string) (compose.Value, bool) {
	i := slices.IndexFunc(task.Params, func(p compose.Param) bool { return p.Name == name })
	if i < 0 {
		return compose.Value{}, false
	}
	return task.Params[i].Value, true
}

func checkFixed(task *compose.Task, tool *target.Tool) error {
	for _, fixed := range fixedParams(tool) {
		given, _ := param(task, fixed.Name)
		var got, want any
		if json.Unmarshal(given.Literal, &got) != nil || json.Unmarshal(fixed.Literal, &want) != nil || !reflect.DeepEqual(got, want) {
			return fmt.Errorf("%s needs a parameter %q with a value that it knows, such as %s", tool.Name, fixed.Name, fixed.Literal)
		}
	}
	return nil
}

func operands(task *compose.Task, tool *target.Tool, t *target.Target) ([]planner.Operand, error) {
	for _, p := range task.Params {
		if _, fixed := tool.Fixed[p.Name]; !fixed && !slices.Contains(tool.Params, p.Name) {
			return nil, fmt.Errorf("%s has no parameter %.40q; it takes %s", tool.Name, p.Name, strings.Join(tool.Params, " and "))
		}
	}
	args := make([]planner.Operand, 0, len(tool.Params))
	for _, name := range tool.Params {
		value, ok := param(task, name)
		if !ok {
			return nil, fmt.Errorf("%s needs the parameter %q", tool.Name, name)
		}
		items, isList := []compose.Value{value}, tool.Op.Arity() == ast.Variadic
		if isList {
			if items = value.List; len(items) == 0 {
				return nil, fmt.Errorf("parameter %q must be a list of one or more numbers", name)
			}
		}
		for _, item := range items {
			if isList && item.Ref != nil && !t.ListReferences {
				return nil, fmt.Errorf("parameter %q holds a reference, and the lists of the target %s take only literals", name, t.Name)
			}
			arg, err := operand(item, t)
			if err != nil {
				return nil, fmt.Errorf("parameter %q: %w", name, err)
			}
			args = append(args, arg)
		}
	}
	return args, nil
}

func operand(value compose.Value, t *target.Target) (planner.Operand, error) {
	switch ref := value.Ref; {
	case value.List != nil:
		return planner.Operand{}, errors.New("expected a number, found a list")
	case ref == nil && value.Literal[0] == '"':
		return planner.Operand{}, fmt.Errorf("expected a number, found the text %.40s", value.Literal)
	case ref == nil:
		x, err := compose.Number(value.Literal)
		return planner.Operand{Task: planner.Literal, Value: x}, err
	case ref.Type != compose.TypeNumber:
		return planner.Operand{}, fmt.Errorf(`the reference's type must be "number", not %q`, ref.Type)
	case ref.Field != t.Result.Field:
		return planner.Operand{}, fmt.Errorf("the reference's field must be %q, not %.40q", t.Result.Field, ref.Field)
	default:
		return planner.Operand{Task: ref.Task}, Composable(t)
	}
}

// run fills in the values of the step's references, and then its own.
func (s *Step) run(results []float64, t *target.Target) error {
	args := make([]float64, len(s.Args))
	for i := range s.Args {
		arg := &s.Args[i]
		if arg.Task != planner.Literal {
			arg.Value = results[arg.Task]
		}
		if t.IntegersOnly && arg.Value != math.Trunc(arg.Value) {
			return fmt.Errorf("the target %s takes only whole numbers, not %v", t.Name, arg.Value)
		}
		args[i] = arg.Value
	}

	var err error
	if s.Value, err = Apply(s.Tool.Op, args); err != nil {
		_, call, _ := strings.Cut(string(s.appendCall(nil, false)), " = ")
		return fmt.Errorf("%w: %.200s", err, call)
	}
	return nil
}

// Apply performs an operation as an agent should: in float64, with an error in
// place of NaN or an infinity. The operands must be finite, and as many as op takes.
func Apply(op ast.Op, args []float64) (float64, error) {
	switch value := op.Float64(args); {
	case (op == ast.Divide || op == ast.FloorDivide || op == ast.Mod) && args[1] == 0,
		op == ast.Pow && args[0] == 0 && args[1] < 0:
		return 0, errors.New("division by zero")
	case math.IsNaN(value):
		return 0, errors.New("the result is undefined")
	case math.IsInf(value, 0):
		return 0, errors.New("the result is infinite, or overflows float64")
	default:
		return value, nil
	}
}
