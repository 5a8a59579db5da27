package planner

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
	"github.com/calcc-dev/calcc/planner/internal/check"
	"github.com/calcc-dev/calcc/planner/internal/cost"
)

// Prepared plans one program for many values of its inputs. It is safe for concurrent use.
type Prepared struct {
	program   *graph.Graph
	withCalls *ast.Program // in place of program
	names     []string
	opts      Options

	templates []template // the best first; none if every set of values needs a plan of its own
	truths    *evaluator.Prepared
}

// template is a plan whose inputs are yet to be filled in.
type template struct {
	*Plan
	inputOf  []int // for each operand in turn that is an input, its place in names
	operands int
}

// Prepare plans a program once, with its inputs unknown. names gives the order in which their values
// will come. It refuses a program that has a fault whatever they are, or whose shape they decide.
func Prepare(ctx context.Context, program *ast.Program, opts Options, names ...string) (*Prepared, error) {
	m, err := eval.Start(ctx, program, eval.Options{MaxCalls: opts.MaxCalls})
	if err != nil {
		return nil, err
	}
	if !m.Done() { // no true value could vouch for a template that was filled in
		return &Prepared{withCalls: program, names: slices.Clone(names), opts: opts}, nil
	}
	stage, err := m.Stage(eval.StageOptions{})
	if err != nil {
		return nil, err
	}
	return PrepareGraph(ctx, stage.Graph, opts, names...)
}

// PrepareGraph is Prepare for a program that has been expanded, and has no calls.
func PrepareGraph(ctx context.Context, program *graph.Graph, opts Options, names ...string) (*Prepared, error) {
	if !program.Answer().IsNumeric() {
		return nil, (&request{program: program}).nothingToPlan()
	}
	p := &Prepared{program: program, names: slices.Clone(names), opts: opts}
	var err error
	if p.truths, err = evaluator.Prepare(ctx, program, names); err != nil {
		return nil, err
	}
	// If this is refused, as where an input is an exponent, values may still have plans.
	if safe, err := Arrange(ctx, program, opts); err == nil {
		if free := p.planFreely(ctx); free != nil && isCheaper(cost.Cost(free.Cost()), cost.Cost(safe.Cost()), opts.Mode == MinimizeTasks) {
			p.add(free)
		}
		p.add(safe)
	}
	return p, ctx.Err()
}

// planFreely plans the program for stand-in values that have nothing in common,
// and puts the inputs back in their places. Unlike a plan for unknowns, it may cancel
// and distribute them, which is fair since each set of values is checked.
func (p *Prepared) planFreely(ctx context.Context) *Plan {
	standIns, inputOf := make([]number.Value, len(p.names)), map[float64]string{}
	for i, name := range p.names {
		standIns[i], _ = number.Parse(strconv.FormatFloat(math.Log(float64(i)+math.Pi), 'f', 15, 64)) // digits always parse
		inputOf[standIns[i].Float64()] = name
	}
	plan, err := Arrange(ctx, p.with(standIns), p.opts)
	if err != nil || plan.Precomputed != nil {
		return nil
	}
	sizes := map[float64]bool{}
	for id, node := range p.program.Nodes {
		if node.Op == ast.Number {
			sizes[math.Abs(p.program.Number(graph.ID(id)).Float64())] = true
		}
	}
	plan.Rounded = false // a row that would be is never filled in
	for _, task := range plan.Tasks {
		for i, arg := range task.Args {
			switch size := math.Abs(arg.Value); {
			case arg.Task != Literal:
			case inputOf[size] != "":
				task.Args[i] = Operand{Task: Input, Value: math.Copysign(1, arg.Value), Name: inputOf[size]}
			case size > MaxTasks && !sizes[size]: // no count, so a repair has moved a stand-in's decimal point
				return nil
			}
		}
	}
	return plan
}

func (p *Prepared) add(plan *Plan) {
	t := template{Plan: plan}
	for _, task := range plan.Tasks {
		t.operands += len(task.Args)
		for _, arg := range task.Args {
			if arg.Task == Input {
				t.inputOf = append(t.inputOf, slices.Index(p.names, arg.Name))
			}
		}
	}
	p.templates = append(p.templates, t)
}

// Plan returns a checked plan for these values of the inputs. It is a prepared
// plan filled in, unless that is not accurate for them or they decide its shape.
func (p *Prepared) Plan(ctx context.Context, values ...number.Value) (*Plan, error) {
	if len(values) != len(p.names) {
		return nil, fmt.Errorf("the program was prepared for %d inputs, not %d", len(p.names), len(values))
	}
	if p.withCalls != nil {
		program := *p.withCalls
		program.Env.Vars = map[string]number.Value{}
		for i, name := range p.names {
			program.Env.Vars[name] = values[i]
		}
		maps.Copy(program.Env.Vars, p.withCalls.Env.Vars)
		return CompileContext(ctx, &program, p.opts)
	}
	if p.templates != nil {
		var room [4]evaluator.Truth
		truths, err := p.truths.Truths(ctx, values, room[:0])
		if err != nil {
			return nil, err
		}
		for _, t := range p.templates {
			if plan := t.fill(values); plan != nil && p.isAccurate(plan, truths) {
				return plan, nil
			}
		}
	}
	return Arrange(ctx, p.with(values), p.opts)
}

// with returns the program with numbers for its inputs.
func (p *Prepared) with(values []number.Value) *graph.Graph {
	given := map[graph.ID]number.Value{}
	for id, node := range p.program.Nodes {
		if node.Op == ast.Input {
			if i := slices.Index(p.names, p.program.Name(graph.ID(id))); i >= 0 {
				given[graph.ID(id)] = values[i]
			}
		}
	}
	return p.program.WithValues(given)
}

// fill runs the template on the values as the agent will, and returns nil if the agent could not.
func (t template) fill(values []number.Value) *Plan {
	plan := *t.Plan
	plan.Tasks = slices.Clone(plan.Tasks)
	operands, inputOf := make([]Operand, 0, t.operands), t.inputOf
	floats := make([]float64, len(values), len(values)+t.operands)
	for i, value := range values {
		floats[i] = value.Float64()
	}
	runnable := func(x float64) bool {
		return math.Abs(x) <= math.MaxFloat64 && (!plan.Target.IntegersOnly || x == math.Trunc(x))
	}
	for i := range plan.Tasks {
		task, first, args := &plan.Tasks[i], len(operands), floats[len(values):]
		for _, arg := range task.Args {
			if arg.Task == Input {
				arg, inputOf = Operand{Task: Literal, Value: float64(arg.Value*floats[inputOf[0]]) + 0}, inputOf[1:] // +0 turns -0 into 0
			} else if arg.Task != Literal {
				arg.Value = plan.Tasks[arg.Task].Value
			}
			if operands, args = append(operands, arg), append(args, arg.Value); !runnable(arg.Value) {
				return nil
			}
		}
		if task.Args, task.Value = slices.Clip(operands[first:]), task.Op.Float64(args)+0; !runnable(task.Value) {
			return nil
		}
	}
	return &plan
}

func (p *Prepared) isAccurate(plan *Plan, truths []evaluator.Truth) bool {
	limits := check.Limits{Tolerance: cmp.Or(p.opts.Tolerance, DefaultTolerance), Within: p.opts.Within}
	for task := range plan.Answer.Numbers() {
		if !limits.Surely(truths[0], plan.Tasks[task].Value) {
			return false
		}
		truths = truths[1:]
	}
	return true
}
