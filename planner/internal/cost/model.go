// Package cost says what a node costs on a target, and so how it is to be computed.
//
// The Model is the one place that decides which operands go into a list, how a
// power is raised, and where a product divides. Passes ask it for the cost of those
// decisions, and the scheduler asks it for the decisions, so the two agree. It leaves
// out only what depends on the rest of the plan: a sign that finds no free place
// costs more, and a task that two nodes turn out to share costs less.
package cost

import (
	"context"
	"math"
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/planner/internal/ir"
	"github.com/calcc-dev/calcc/planner/target"
)

// Cost is what a plan asks of its user.
type Cost struct{ Tasks, Rounds int }

// Lists says what the list tool for sums, or that for products, can take.
type Lists uint8

// A target has no such tool, or it takes only literals, or other tasks' results too.
const (
	NoLists Lists = iota
	LiteralLists
	AnyLists
)

// Model is a graph, with the prices of its nodes on one target.
type Model struct {
	ir.Graph
	Target *target.Target

	has, takesAll [math.MaxUint8 + 1]bool // by ast.Op
	lists         [ir.Product + 1]Lists   // for ir.Sum and ir.Product
	maxListed     int32                   // how often one literal may stand in a list

	prices []price // by node, as far as they have been asked about
}

type price struct {
	ready int32 // the round in which the value is there; 0 for a literal
	tasks int32 // its own, leaving its operands aside
}

// A list takes any number of operands for one task, so no price keeps lists short.
const (
	// listedInAll is about how many operands the repeats in a plan's lists may add up to.
	listedInAll = 50_000
	// A literal may always stand leastListed times in a list, and never more than mostListed.
	leastListed, mostListed = 8, 1000
	// maxListedResult is the same for a result, whose reference takes ten times the text.
	maxListedResult = 64
)

// NewModel returns one with an empty graph, to work for ctx on a program with that many nodes.
func NewModel(ctx context.Context, t *target.Target, size int) *Model {
	m := &Model{Graph: ir.NewGraph(ctx, size), Target: t}
	m.maxListed = int32(min(max(listedInAll/max(size, 1), leastListed), mostListed))
	for op := range ast.Functions() {
		m.has[op] = t.Tool(op) != nil
		m.takesAll[op] = m.has[op] && (t.ListReferences || op.Arity() != ast.Variadic)
	}
	m.lists[ir.Sum], m.lists[ir.Product] = m.listsOf(ast.Sum), m.listsOf(ast.Product)
	return m
}

func (m *Model) listsOf(tool ast.Op) Lists {
	switch {
	case !m.has[tool]:
		return NoLists
	case m.Target.ListReferences:
		return AnyLists
	default:
		return LiteralLists
	}
}

// Has reports whether the target has a tool for fn.
func (m *Model) Has(fn ast.Op) bool { return m.has[fn] }

// Accepts reports whether the target has a tool for fn that takes these operands.
func (m *Model) Accepts(fn ast.Op, args []ir.Operand) bool {
	return m.takesAll[fn] || m.has[fn] && m.AllLiteral(args)
}

// Lists returns what the list tool for ir.Sum or ir.Product can take.
func (m *Model) Lists(kind ir.Op) Lists { return m.lists[kind] }

// MaxListed returns how often one literal may stand in a list.
func (m *Model) MaxListed() int32 { return m.maxListed }

// Ready returns the round in which r's value is there.
func (m *Model) Ready(r ir.Ref) int32 { return m.priceOf(r).ready }

// Tasks returns the tasks that compute r from its operands.
func (m *Model) Tasks(r ir.Ref) int32 { return m.priceOf(r).tasks }

// Total returns the cost of the version that w has visited. For a plan it is exact.
func (m *Model) Total(w *ir.Walk) Cost {
	total := Cost{Rounds: int(m.Ready(w.Root()))}
	for _, r := range w.Order {
		total.Tasks += int(m.Tasks(r))
	}
	return total
}

func (m *Model) priceOf(r ir.Ref) price {
	for len(m.prices) <= int(r.ID()) {
		m.prices = append(m.prices, m.priceNode(ir.ID(len(m.prices)).Ref()))
	}
	return m.prices[r.ID()]
}

func (m *Model) priceNode(r ir.Ref) (p price) {
	op := m.Op(r)
	if op.IsAlgebra() {
		return m.priceAlgebra(op, m.Args(r))
	}
	for _, arg := range m.Args(r) {
		ready := m.Ready(arg.Ref)
		if op == ir.Answers && m.Op(arg.Ref) <= ir.Member { // only a task can hold an answer
			ready++
			p.tasks++
		}
		p.ready = max(p.ready, ready)
	}
	if op == ir.Task || op == ir.Call {
		return price{p.ready + 1, 1}
	}
	return p
}

func (m *Model) priceAlgebra(kind ir.Op, args []ir.Operand) price {
	weight, tasks := m.Close(kind, m.TallyOf(kind, args))
	if m.Lists(ir.Sum) == AnyLists && kind == ir.Sum && m.continuesList(args, weight.Round()) {
		return price{weight.Round() - 1, tasks - 1}
	}
	return price{weight.Round(), tasks}
}

// continuesList reports whether a sum, which would be ready in that round, waits only for
// a fenced sum. Its other terms can then go on the end of that one's list.
func (m *Model) continuesList(terms []ir.Operand, ready int32) bool {
	late := 0
	for _, term := range terms {
		if m.Ready(term.Ref) < ready-1 {
			continue
		}
		if late++; late > 1 || m.Op(term.Ref) != ir.Fence || m.Op(m.Args(term.Ref)[0].Ref) != ir.Sum {
			return false
		}
	}
	return late == 1
}

// SortByReady puts the operands that are ready first at the front, and keeps their order otherwise.
func (m *Model) SortByReady(args []ir.Operand) {
	if len(args) > 1 {
		slices.SortStableFunc(args, func(a, b ir.Operand) int { return int(m.Ready(a.Ref) - m.Ready(b.Ref)) })
	}
}
