package planner

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/eval/graph"
	"github.com/calcc-dev/calcc/planner/target"
)

// This file takes from the interpreter what is left of a program, and plans that.

// Compile returns the best checked plan that it finds for program. It makes no
// call, and is safe for concurrent use.
func Compile(program *ast.Program, opts Options) (*Plan, error) {
	return CompileContext(context.Background(), program, opts)
}

// CompileContext is Compile, and gives up with the error of ctx once that has ended.
func CompileContext(ctx context.Context, program *ast.Program, opts Options) (*Plan, error) {
	outcome := compileModes(ctx, program, opts, opts.Mode)[0]
	return outcome.Plan, outcome.Err
}

// CompileModes plans program in every mode. The outcomes are indexed by Mode, and opts.Mode is not read.
func CompileModes(ctx context.Context, program *ast.Program, opts Options) []Outcome {
	return compileModes(ctx, program, opts, Default, MinimizeRounds, MinimizeTasks, AsWritten)
}

func compileModes(ctx context.Context, program *ast.Program, opts Options, modes ...Mode) []Outcome {
	opts.Target = cmp.Or(opts.Target, target.Default())
	m, err := eval.Start(ctx, program, eval.Options{MaxCalls: opts.MaxCalls})
	if err != nil {
		return slices.Repeat([]Outcome{{Err: err}}, len(modes))
	}
	// As written is a stage of its own where the others have exact tasks.
	if last := len(modes) - 1; last > 0 && !m.Done() && opts.Target.Calculate != nil {
		return append(planWhole(ctx, m, opts, modes[:last]), planWhole(ctx, m, opts, modes[last:])...)
	}
	return planWhole(ctx, m, opts, modes)
}

func planWhole(ctx context.Context, m *eval.Interpreter, opts Options, modes []Mode) []Outcome {
	stage, err := m.Stage(stageOptions(opts.Target, modes[0]))
	if err == nil && stage.Cut != nil {
		err = stage.Cut
	}
	if err != nil {
		return slices.Repeat([]Outcome{{Err: err}}, len(modes))
	}
	outcomes := planStage(ctx, stage, opts, modes)
	for i, outcome := range outcomes {
		if refusal, ok := errors.AsType[*ast.Error](outcome.Err); ok && lacksTool(refusal) && !m.Done() {
			refusal.Remedies = append(slices.Clip(refusal.Remedies), ast.Remedy{Kind: ast.RemedyRunInStages})
		} else if outcome.Err == nil && len(stage.Others) > 0 {
			outcomes[i].Err = finishLast(outcome.Plan)
		}
	}
	return outcomes
}

// lacksTool is true of a refusal that the values, once known, or another target would get round.
func lacksTool(refusal *ast.Error) bool {
	return refusal.Code == ast.CodeMissingTool || refusal.Code == ast.CodeUnknownValue
}

func stageOptions(t *target.Target, mode Mode) eval.StageOptions {
	opts := eval.StageOptions{ListReferences: t.ListReferences}
	if t.Calculate != nil && mode != AsWritten {
		opts.Calculator = &eval.Calculator{Tool: t.Calculate.Name, Param: t.Calculate.Param}
	}
	return opts
}

// NextStage plans as much of what is left of a program as one composition can do, for a
// caller that will run it and give each answer to m.Resume. A write is sent only with its true
// arguments. Arithmetic that the target cannot plan is left until its values are known.
//
// The plan's Answer is the program's if its tasks work that out, and otherwise an empty list. Once the
// calls have all been answered, it is those numbers of the program's answer that single operations compute.
func NextStage(ctx context.Context, m *eval.Interpreter, opts Options) (*Plan, error) {
	opts.Target = cmp.Or(opts.Target, target.Default())
	wanted := stageOptions(opts.Target, opts.Mode)
	wanted.Staged = true
	var cut *ast.Error
	for ; ; wanted.Without++ {
		stage, err := m.Stage(wanted)
		if err != nil {
			return nil, err
		}
		stage.Cut = cmp.Or(cut, stage.Cut)
		outcome := planStage(ctx, stage, opts, []Mode{opts.Mode})[0]
		refusal, isRefused := errors.AsType[*ast.Error](outcome.Err)
		if !isRefused || m.Done() || wanted.Without == eval.AllArithmetic {
			return outcome.Plan, outcome.Err
		}
		cut = refusal
	}
}

func planStage(ctx context.Context, stage *eval.Stage, opts Options, modes []Mode) []Outcome {
	g, answer := stage.Graph, stage.Graph.Answer()
	outcomes := make([]Outcome, len(modes))
	if !answer.IsNumeric() {
		return slices.Repeat([]Outcome{{Err: (&request{program: g}).nothingToPlan()}}, len(modes))
	}
	if len(stage.Others) > 0 { // which the search takes for further answers, before the real one
		all := *g
		g = &all
		g.SetAnswer(ast.Datum[graph.ID]{Kind: ast.KindList, Items: append(othersOf(stage), answer)})
	}
	c := new(compilation)
	var err error
	onlyCalls := len(g.Nodes) == 0 || stage.Calls != nil && hasOnlyCalls(g)
	if !onlyCalls {
		err = c.start(request{ctx, g, opts})
	}
	for i, mode := range modes {
		var plan *Plan
		if onlyCalls {
			plan = callsOf(g, opts.Target)
		} else if plan, outcomes[i].Err = c.outcome(mode, err); plan == nil {
			continue
		}
		if len(stage.Others) > 0 {
			plan.Answer = plan.Answer.Items[len(plan.Answer.Items)-1]
		}
		plan.Graph, plan.Calls, plan.Cut, outcomes[i].Plan = stage.Graph, stage.Calls, stage.Cut, plan
	}
	return outcomes
}

func othersOf(stage *eval.Stage) (others []ast.Datum[graph.ID]) {
	for _, id := range stage.Others {
		if stage.Graph.Nodes[id].Op == ast.Member {
			id = stage.Graph.Args(id)[0]
		}
		others = append(others, ast.Scalar(id))
	}
	return others
}

// hasOnlyCalls reports whether there is nothing to arrange, as where the arithmetic is in exact tasks.
func hasOnlyCalls(g *graph.Graph) bool {
	for id := range g.Answer().Numbers() {
		if g.Nodes[id].Op != ast.Call {
			return false
		}
	}
	return !slices.ContainsFunc(g.Nodes, func(n graph.Node) bool { return n.Op != ast.Call && n.Op != ast.Member })
}

// callsOf returns the plan that has a task for each of a graph's calls.
func callsOf(g *graph.Graph, t *target.Target) *Plan {
	plan, results := &Plan{Target: t}, make([]Operand, len(g.Nodes))
	for id := range graph.ID(len(g.Nodes)) {
		if g.Nodes[id].Op == ast.Member {
			results[id] = results[g.Args(id)[0]]
			results[id].Name = g.Name(id)
			continue
		}
		task := Task{Op: ast.Call, Node: id, Call: g.Call(id), Span: g.Nodes[id].Span, Round: 1, Value: math.NaN()}
		for _, arg := range g.Args(id) {
			task.Args, task.Round = append(task.Args, results[arg]), max(task.Round, plan.Tasks[results[arg].Task].Round+1)
		}
		results[id], plan.Tasks = Operand{Task: len(plan.Tasks), Value: math.NaN()}, append(plan.Tasks, task)
	}
	plan.Answer = ast.Map(g.Answer(), func(id graph.ID) int { return results[id].Task })
	return plan
}

// finishLast makes a lone answer's task wait for every other, so that whoever has the answer knows that all went well.
func finishLast(plan *Plan) error {
	if plan.Answer.Kind != ast.KindNumber {
		return nil
	}
	if answer := plan.Tasks[plan.Answer.Number]; plan.Answer.Number != len(plan.Tasks)-1 {
		if plan.Target.Tool(ast.Add) == nil || answer.Call != nil && answer.Call.IsWrite {
			return &ast.Error{
				Code: ast.CodeUnknownValue, Source: plan.Graph.Source, Span: answer.Span,
				Message:  "this is the answer, and single operations cannot hold it until the later calls are made",
				Remedies: []ast.Remedy{{Kind: ast.RemedyChangeTarget, Name: fullTarget}, {Kind: ast.RemedyRunInStages}},
			}
		}
		args := []Operand{{Task: plan.Answer.Number, Value: answer.Value}, {Task: Literal}}
		plan.Answer.Number = len(plan.Tasks)
		plan.Tasks = append(plan.Tasks, Task{Op: ast.Add, Args: args, Span: answer.Span, Round: answer.Round + 1, Value: answer.Value})
	}
	hasChild := make([]bool, len(plan.Tasks))
	for _, task := range plan.Tasks {
		for _, arg := range task.Args {
			if arg.Task >= 0 {
				hasChild[arg.Task] = true
			}
		}
	}
	last := &plan.Tasks[plan.Answer.Number]
	for i, task := range plan.Tasks[:plan.Answer.Number] {
		if !hasChild[i] {
			last.After, last.Round = append(last.After, i), max(last.Round, task.Round+1)
		}
	}
	return nil
}
