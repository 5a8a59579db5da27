package planner

import (
	"fmt"
	"math"
	"strconv"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval"
)

// unfitError explains why the target does not accept a task of the plan as written.
func (g *graph) unfitError(program *ast.Program, n *node) error {
	err := &ast.Error{
		Code: ast.CodeMissingTool, Source: program.Source, Span: n.span,
		Message: fmt.Sprintf("target %s has no %s tool", g.target.Name, n.op),
		Hint:    "use --precompute to evaluate this part here, or --target calcc, whose agent has every function",
	}
	switch {
	case g.accepts(n.op, g.args(n)):
		err.Message = fmt.Sprintf("target %s takes only whole numbers", g.target.Name)
		err.Hint = "choose another target with --target"
	case g.has(n.op):
		err.Message = fmt.Sprintf("the %s tool of target %s takes only plain numbers, not results", n.op, g.target.Name)
	case n.op == ast.Pow:
		err.Message += ", and this exponent is not a whole number that multiplying can reach"
	}
	return err
}

// inaccurateError shows the true value beside that of the plan which came closest.
func (c *compilation) inaccurateError(program *ast.Program) error {
	truth, err := eval.Value(program)
	if err != nil {
		return err
	}
	refusal := &ast.Error{
		Code: ast.CodeInaccurate, Source: program.Source, Span: program.Nodes[program.Root()].Span,
		Hint: "agents calculate in float64, which keeps about 16 digits; `calcc eval` gives the true value",
	}
	if c.closest.overflows() {
		refusal.Message = fmt.Sprintf("the plan would overflow float64; the true value is %s", abridge(truth.String()))
		refusal.Span = c.firstWith(overflow, c.closest.root).span
		refusal.Hint = "agents calculate in float64, which ends near 1.8e308; `calcc eval` gives the true value"
		return refusal
	}
	format := byte('g')
	if size := math.Abs(c.closest.value); size >= 1e-6 && size < 1e21 {
		format = 'f'
	}
	refusal.Message = fmt.Sprintf("the plan would give %s, but the true value is %s",
		strconv.FormatFloat(c.closest.value+0, format, -1, 64), abridge(truth.String()))
	if !c.judge.exact && !c.judge.truth.Zero {
		refusal.Hint += ", and --tolerance accepts a larger error"
	}
	return refusal
}

// abridge keeps a number of a million digits from filling the message.
func abridge(digits string) string {
	const shown = 45
	if len(digits) <= shown {
		return digits
	}
	return fmt.Sprintf("%s… (%d characters)", digits[:shown/2], len(digits))
}
