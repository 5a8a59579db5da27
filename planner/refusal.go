package planner

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
	"github.com/calcc-dev/calcc/internal/library/shorten"
	"github.com/calcc-dev/calcc/planner/internal/check"
	"github.com/calcc-dev/calcc/planner/internal/ir"
)

// fullTarget names the built-in target that has every function.
const fullTarget = "calcc"

// shownDigits keeps a number of a million digits from filling a message.
const shownDigits = 45

func (r *request) errorAt(span ast.Span, code ast.Code, format string, args ...any) *ast.Error {
	return &ast.Error{Code: code, Source: r.program.Source, Span: span, Message: fmt.Sprintf(format, args...)}
}

// wholeSpan returns the span that stands for the program as a whole.
func (r *request) wholeSpan() ast.Span {
	if len(r.program.Nodes) == 0 {
		return ast.Span{End: int32(len(r.program.Source))}
	}
	return r.program.Nodes[r.program.Root()].Span
}

func (r *request) tooManyTasks() error {
	err := r.errorAt(r.wholeSpan(), ast.CodeLimit, "the plan needs more than %d tasks", MaxTasks)
	err.Hint, err.Remedies = "split the expression", []ast.Remedy{{Kind: ast.RemedyEvaluate}}
	return err
}

func (r *request) nothingToPlan() error {
	err := r.errorAt(r.wholeSpan(), ast.CodeNotMath, "a plan of single operations gives only numbers, and this answer is not that")
	err.Remedies = []ast.Remedy{{Kind: ast.RemedyEvaluate}}
	return err
}

func (r *request) changedArgument(id graph.ID, truth, sent number.Value) error {
	err := r.errorAt(r.program.Nodes[id].Span, ast.CodeInaccurate, "the tool would be sent %s in place of %s",
		shorten.Counted(sent.String(), shownDigits), shorten.Counted(truth.String(), shownDigits))
	err.Hint = "a plan's numbers are float64, which keeps about 16 digits; put an identifier in quotes"
	return err
}

// refusal explains the fault of the plan that came closest to giving these answers.
func (c *compilation) refusal(fault check.Fault, answers []graph.ID) error {
	if err := c.graph.Err(); err != nil {
		return err
	}
	if fault.Kind == check.NoTool || fault.Kind == check.Fractional {
		return c.unfit(fault)
	}
	truth := ""
	if id := answers[fault.Answer]; !c.graph.At(c.writer.refs[id]).Unknown && (fault.Kind == check.Inaccurate || len(answers) == 1) {
		value, err := evaluator.Value(c.ctx, c.program, id)
		if err != nil {
			return err
		}
		truth = "the true value is " + shorten.Counted(value.String(), shownDigits)
	}
	if fault.Kind != check.Inaccurate {
		if truth != "" {
			truth = "; " + truth
		}
		err := c.errorAt(c.graph.At(fault.Node).Span, ast.CodeInaccurate, "the plan would overflow float64%s", truth)
		err.Hint, err.Remedies = "agents calculate in float64, which ends near 1.8e308", []ast.Remedy{{Kind: ast.RemedyEvaluate}}
		return err
	}
	value, format := c.graph.Value(fault.Node), byte('g')
	if value != 0 && math.Abs(value) < 0x1p-1022 { // its few digits may well print as the true value does
		truth = "float64 keeps too few digits of so small a number; " + truth
	}
	if size := math.Abs(value); size >= 1e-6 && size < 1e21 {
		format = 'f'
	}
	err := c.errorAt(c.program.Nodes[answers[fault.Answer]].Span, ast.CodeInaccurate, "the plan would give %s, but %s",
		strconv.FormatFloat(value, format, -1, 64), truth)
	err.Hint, err.Remedies = "agents calculate in float64, which keeps about 16 digits", []ast.Remedy{{Kind: ast.RemedyEvaluate}}
	if !fault.Strict {
		err.Remedies = append(err.Remedies, ast.Remedy{Kind: ast.RemedyAcceptError})
	}
	return err
}

// unfit explains why the target does not accept a task of the plan as written.
func (c *compilation) unfit(fault check.Fault) error {
	task, args, name := c.graph.At(fault.Node), c.graph.Args(fault.Node), c.opts.Target.Name
	if fault.Kind == check.Fractional {
		err := c.errorAt(task.Span, ast.CodeMissingTool, "target %s takes only whole numbers", name)
		err.Remedies = []ast.Remedy{{Kind: ast.RemedyChangeTarget}}
		return err
	}
	err := c.errorAt(task.Span, ast.CodeMissingTool, "target %s has no %s tool", name, task.Fn)
	switch {
	case c.model.Has(task.Fn):
		err.Message = fmt.Sprintf("the %s tool of target %s takes only plain numbers, not results", task.Fn, name)
	case slices.ContainsFunc(shapeOperands(task.Fn, args), func(arg ir.Operand) bool { return c.graph.At(arg.Ref).Unknown }):
		err.Code = ast.CodeUnknownValue
		err.Message += ", and what would stand in for it depends on a value that is not known yet"
	case task.Fn == ast.Pow:
		err.Message += ", and this exponent is not a whole number that multiplying can reach"
	}
	if !task.Unknown {
		err.Remedies = append(err.Remedies, ast.Remedy{Kind: ast.RemedyPrecompute})
	}
	err.Remedies = append(err.Remedies, ast.Remedy{Kind: ast.RemedyChangeTarget, Name: fullTarget})
	return err
}
