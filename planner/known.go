package planner

import (
	"math"
	"slices"
	"strconv"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
	"github.com/calcc-dev/calcc/planner/internal/check"
	"github.com/calcc-dev/calcc/planner/internal/ir"
)

// knownParts lists the known nodes that feed an unknown one in the plan as written,
// which c.walk has visited. Unless an absolute error is given, known answers are parts too.
func (c *compilation) knownParts() (parts []graph.ID) {
	refs, listed := c.writer.refs, make([]bool, len(c.program.Nodes))
	add := func(id graph.ID) {
		if r := refs[id]; !listed[id] && !c.graph.At(r).Unknown && c.walk.Uses(r) > 0 {
			parts, listed[id] = append(parts, id), true
		}
	}
	for id, r := range refs {
		if c.graph.At(r).Unknown && c.walk.Uses(r) > 0 {
			for _, arg := range c.program.Args(graph.ID(id)) {
				add(arg)
			}
		}
	}
	for _, id := range c.answers {
		if c.opts.Within == 0 {
			add(id)
		}
	}
	return parts
}

// settleKnownParts holds the known parts of a program with unknowns to the exact
// check. If they fail it as written, it returns that refusal and plans them on their
// own, so that the rest can be written again around the nodes that it returns.
func (c *compilation) settleKnownParts() (pinned []ir.Operand, asWritten, err error) {
	parts := c.knownParts()
	if len(parts) == 0 {
		return nil, nil, nil
	}
	truths, err := evaluator.Truths(c.ctx, c.program, parts, nil)
	if err != nil {
		return nil, nil, err
	}
	missed := c.missedWholes(parts, truths)
	pinned, asWritten, err = c.settle(parts, truths, missed)
	if c.missesWhole = err != nil && len(missed) > 0; c.missesWhole {
		return c.settle(parts, truths, nil)
	}
	return pinned, asWritten, err
}

// missedWholes returns the positions of the parts that are truly whole, are not so as
// written, and go where a last digit matters: to a call, a step or an exponent.
func (c *compilation) missedWholes(parts []graph.ID, truths []evaluator.Truth) (missed []int) {
	g := c.graph
	for i, truth := range truths {
		if truth.Whole && math.Abs(truth.Hi) < 1<<53 && g.Value(c.writer.refs[parts[i]]) != truth.Hi {
			missed = append(missed, i)
		}
	}
	if missed == nil {
		return nil
	}
	var matters ir.Table[bool]
	for _, r := range slices.Backward(c.walk.Order) {
		n := g.At(r)
		for i, arg := range g.Args(r) {
			if matters.Get(r) || n.Op == ir.Call || n.Op == ir.Task && n.Unknown && (n.Fn.IsStep() || n.Fn == ast.Pow && i == 1) {
				*matters.At(arg.Ref) = true
			}
		}
	}
	return slices.DeleteFunc(missed, func(i int) bool { return !matters.Get(c.writer.refs[parts[i]]) })
}

// settle is settleKnownParts, with the positions of the parts that must be exact.
func (c *compilation) settle(parts []graph.ID, truths []evaluator.Truth, exact []int) (pinned []ir.Operand, asWritten, err error) {
	m := c.graph.Begin()
	for _, id := range parts {
		c.graph.Push(c.writer.refs[id], 1)
	}
	root := c.graph.Answers(c.graph.Pop(m)...)
	c.walk.Visit(c.graph, root)
	c.exact.Reset(c.model, c.walk, truths, check.Limits{Tolerance: c.opts.Tolerance})
	for _, i := range exact {
		c.exact.Insist(i)
	}
	search := newSearch(c.model, c.walk, &c.exact, c.hooks)
	if _, fault := search.best(AsWritten); fault.Kind != check.None {
		asWritten = c.refusal(fault, parts)
		planned, fault := search.best(Default)
		if fault.Kind != check.None {
			return nil, nil, c.refusal(fault, parts)
		}
		c.writer.replaced, pinned = map[graph.ID]ir.Ref{}, c.graph.Args(planned)
		for i, id := range parts {
			if !c.graph.IsLiteral(c.writer.refs[id]) {
				c.writer.replaced[id] = pinned[i].Ref
			}
		}
	}
	return pinned, asWritten, nil
}

// checkArguments refuses a whole number that would reach a call with other digits,
// since it may well be an identifier.
func (c *compilation) checkArguments() error {
	for _, r := range c.walk.Order {
		if c.graph.Op(r) != ir.Call {
			continue
		}
		for _, id := range c.program.Args(c.graph.At(r).Source) {
			sent := c.graph.Value(c.writer.refs[id])
			if !(math.Abs(sent) >= 1<<53) || math.IsInf(sent, 0) {
				continue
			}
			truth, err := c.writer.evaluator().Value(id)
			if err != nil {
				return err
			}
			digits, _ := number.Parse(strconv.FormatFloat(sent, 'f', -1, 64))
			if truth.IsWhole() && truth.String() != digits.String() {
				return c.changedArgument(id, truth, digits)
			}
		}
	}
	return nil
}
