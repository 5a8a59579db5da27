package schedule_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/planner/internal/cost"
	"github.com/calcc-dev/calcc/planner/internal/ir"
	"github.com/calcc-dev/calcc/planner/internal/schedule"
	"github.com/calcc-dev/calcc/planner/target"
)

// tree returns sums and products in which nothing repeats, and no term is negative.
func tree(g *ir.Graph, r *rand.Rand, kind ir.Op, depth int) ir.Ref {
	if depth == 0 || r.IntN(3) == 0 {
		return g.Const(1 + r.Float64()/16)
	}
	m := g.Begin()
	for range 2 + r.IntN(4) {
		count := int32(1)
		if kind == ir.Product {
			count = []int32{1, 1, 1, -1, -1, 2, 3, -5, 11, 70}[r.IntN(10)]
		}
		operand := tree(g, r, ir.Sum+ir.Product-kind, depth-1)
		if !g.IsLiteral(operand) && count > 3 {
			count = 3 // so that no list strays far enough to be split
		}
		g.Push(operand, count)
	}
	return g.Combine(kind, m)
}

// With no sign to place and no task to share, the model's price is the plan's.
func TestTheCostModelPredictsTheSchedule(t *testing.T) {
	t.Parallel()
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 3000 {
		agent, _ := target.Builtin([]string{"pi", "edenlayer", "calcc"}[i%3])
		m, w := cost.NewModel(t.Context(), agent, 100), ir.Walk{}
		g, s := &m.Graph, schedule.Scheduler{Builder: schedule.Builder{Model: m}}
		version := g.Answers(ir.Operand{Ref: tree(g, r, ir.Sum+ir.Op(i%2), 3), Count: 1})
		w.Visit(g, version)
		want := m.Total(&w)
		plan := s.Schedule(&w, schedule.Usual)
		w.Visit(g, plan)
		if got := m.Total(&w); got != want {
			require.Equal(t, want, got, "%s\n%s\n%s", agent.Name, g.Dump(version), g.Dump(plan))
		}
	}
}
