// Package planner arranges a program's arithmetic as the smallest, shallowest
// graph of tool calls that it can find for a target.
//
// It never performs the arithmetic: a plan's literals are the source's numbers,
// 0, 1 and counts. Where all values are known, a plan has been run as the agent will
// run it, in float64, and compared with the true value. Where some arrive at run
// time, it has been rearranged only by the cautious rules of docs/planner.md. A program
// that has no value, needs a tool that the target lacks, or has no accurate plan is
// refused with an *ast.Error. The same input always gives the same plan.
package planner

import (
	"cmp"
	"context"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
	"github.com/calcc-dev/calcc/planner/internal/check"
	"github.com/calcc-dev/calcc/planner/internal/cost"
	"github.com/calcc-dev/calcc/planner/internal/ir"
	"github.com/calcc-dev/calcc/planner/target"
)

// Arrange is CompileContext for a program that has been expanded.
func Arrange(ctx context.Context, program *graph.Graph, opts Options) (*Plan, error) {
	c := new(compilation)
	return c.outcome(opts.Mode, c.start(request{ctx, program, opts}))
}

// Outcome is a mode's plan, or the reason that it has none.
type Outcome struct {
	Plan *Plan
	Err  error
}

// ArrangeModes plans program in every mode, by one search and within one budget.
// The outcomes are indexed by Mode, and opts.Mode is not read.
func ArrangeModes(ctx context.Context, program *graph.Graph, opts Options) []Outcome {
	c := new(compilation)
	err := c.start(request{ctx, program, opts})
	outcomes := make([]Outcome, AsWritten+1)
	for mode := range outcomes {
		outcomes[mode].Plan, outcomes[mode].Err = c.outcome(Mode(mode), err)
	}
	return outcomes
}

// compilation is the state of one request.
type compilation struct {
	request
	graph *ir.Graph
	model *cost.Model
	walk  *ir.Walk

	writer writer
	search *search
	hooks  hooks
	exact  check.Exact
	safe   check.Safe
	repair repair

	answers []graph.ID
	truths  []evaluator.Truth
	// writtenErr is set if a known part of a program with unknowns fails the check as written.
	writtenErr error
	// missesWhole is set if no order brings such a part to the whole number that it should be.
	missesWhole bool

	tasks  []ir.Ref        // of the plan that is being copied out
	counts ir.Table[int32] // how many of those there are, up to and with each
}

// start makes the plan as written and its policy, and gives both to the search.
func (c *compilation) start(r request) (err error) {
	if err := r.ctx.Err(); err != nil {
		return err
	}
	c.request = r
	if c.opts.Target == nil {
		c.opts.Target = target.Default()
	}
	c.opts.Tolerance = cmp.Or(c.opts.Tolerance, DefaultTolerance)
	ast.Map(r.program.Answer(), func(id graph.ID) (_ struct{}) {
		c.answers = append(c.answers, id)
		return
	})
	if c.truths, err = evaluator.Truths(r.ctx, r.program, c.answers, nil); err != nil {
		return err
	}
	if len(c.answers) == 0 {
		return r.nothingToPlan()
	}
	c.model = cost.NewModel(r.ctx, c.opts.Target, len(r.program.Nodes))
	c.graph, c.walk = &c.model.Graph, new(ir.Walk)
	c.writer.Model, c.writer.request, c.safe.Known = c.model, &c.request, &c.exact
	if err := c.write(); err != nil {
		return err
	}
	if r.program.HasUnknowns() {
		return c.startUnknown()
	}
	c.resetExact()
	c.search = newSearch(c.model, c.walk, &c.exact, c.hooks)
	return nil
}

// write makes the plan as written, which c.walk then describes.
func (c *compilation) write() error {
	w := &c.writer
	w.hasZeroPower = false
	if err := c.writeOnce(false); err != nil || !w.hasZeroPower {
		return err
	}
	// x^0 is plainly 1 if other parts of the program make its calls.
	calls := c.walk.Count(c.graph, ir.Call)
	if err := c.writeOnce(true); err != nil || c.walk.Count(c.graph, ir.Call) == calls {
		return err
	}
	return c.writeOnce(false)
}

func (c *compilation) writeOnce(dropZeroPowers bool) error {
	c.writer.dropsZeroPowers = dropZeroPowers
	root, err := c.writer.write(c.answers)
	if err == nil {
		c.walk.Visit(c.graph, root)
	}
	return err
}

func (c *compilation) resetExact() {
	c.exact.Reset(c.model, c.walk, c.truths, check.Limits{Tolerance: c.opts.Tolerance, Within: c.opts.Within})
}

func (c *compilation) startUnknown() error {
	written := c.walk.Root()
	pinned, asWritten, err := c.settleKnownParts()
	if err != nil {
		return err
	}
	if c.writtenErr = asWritten; pinned == nil {
		c.walk.Visit(c.graph, written)
	} else if err := c.write(); err != nil {
		return err
	}
	c.resetExact()
	c.safe.Reset(c.walk, pinned)
	c.search = newSearch(c.model, c.walk, &c.safe, c.hooks)
	return c.checkArguments()
}

func (c *compilation) compile(mode Mode) (*Plan, error) {
	if mode == AsWritten && c.writtenErr != nil {
		return nil, c.writtenErr
	}
	root, fault := c.search.best(mode)
	if fault.Kind != check.None || c.graph.Err() != nil {
		return nil, c.refusal(fault, c.answers)
	}
	if len(c.walk.Visit(c.graph, root)) > MaxTasks && c.model.Total(c.walk).Tasks > MaxTasks {
		return nil, c.tooManyTasks()
	}
	plan := c.plan()
	plan.Forgone = c.search.forgone(mode)
	return plan, nil
}

// plan copies out of the graph the plan that c.walk has visited.
func (c *compilation) plan() *Plan {
	g, root := c.graph, c.walk.Root()
	c.numberTasks()
	answers := g.Args(root)
	answer := ast.Map(c.program.Answer(), func(graph.ID) (position int) {
		position, answers = c.taskOf(answers[0].Ref), answers[1:]
		return position
	})
	plan := new(Plan)
	plan.Target, plan.Graph, plan.Answer = c.opts.Target, c.program, answer
	plan.Rounded, plan.Precomputed = c.exact.Rounds(root), c.writer.precomputedParts(c.answers)
	plan.Tasks = make([]Task, len(c.tasks))
	operands := make([]Operand, c.walk.Operands-len(c.answers))
	for i, r := range c.tasks {
		task, n, args := &plan.Tasks[i], g.At(r), g.Args(r)
		for j, arg := range args {
			c.setOperand(&operands[j], arg.Ref)
		}
		task.Op, task.Span, task.Round, task.Value = n.Fn, n.Span, int(c.model.Ready(r)), g.Value(r)
		task.Args, operands = operands[:len(args):len(args)], operands[len(args):]
		if n.Op == ir.Call {
			task.Op, task.Call, task.Node = ast.Call, c.program.Call(n.Source), n.Source
		}
	}
	return plan
}

func (c *compilation) numberTasks() {
	c.tasks = c.tasks[:0]
	c.counts.Reset(c.graph)
	for _, r := range c.walk.Order {
		if op := c.graph.Op(r); op == ir.Task || op == ir.Call {
			c.tasks = append(c.tasks, r)
			*c.counts.At(r) = int32(len(c.tasks))
		}
	}
}

func (c *compilation) setOperand(o *Operand, r ir.Ref) {
	o.Task, o.Value = c.taskOf(r), c.graph.Value(r)
	switch n := c.graph.At(r); n.Op {
	case ir.Input:
		o.Task, o.Value, o.Name = Input, c.graph.Value(ir.One.NegIf(r.Negative())), c.program.Name(n.Source)
	case ir.Member:
		o.Task, o.Name = c.taskOf(c.graph.Args(r)[0].Ref), c.program.Name(n.Source)
	}
}

// taskOf returns the position of r's task in the plan, and for any other node -1, which is Literal.
func (c *compilation) taskOf(r ir.Ref) int { return int(c.counts.Get(r)) - 1 }
