package ir_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/planner/internal/ir"
)

func newGraph(t *testing.T) (g *ir.Graph, a, b, x ir.Ref) {
	t.Helper()
	g = new(ir.NewGraph(t.Context(), 10))
	return g, g.Const(1.5), g.Const(2.5), g.Unknown(ir.Call, 0)
}

func TestNormalForm(t *testing.T) {
	t.Parallel()
	g, a, b, x := newGraph(t)
	sum := func(p, q ir.Ref) ir.Ref {
		return g.Pair(ir.Sum, ir.Operand{Ref: p, Count: 1}, ir.Operand{Ref: q, Count: 1})
	}
	over := func(p, q ir.Ref) ir.Ref {
		return g.Pair(ir.Product, ir.Operand{Ref: p, Count: 1}, ir.Operand{Ref: q, Count: -1})
	}
	assert.Equal(t, sum(a, b), sum(b, a))
	assert.Equal(t, sum(a, b.Neg()), sum(b, a.Neg()).Neg())
	assert.Equal(t, over(a.Neg(), b), over(a, b).Neg())
	assert.Equal(t, ir.Zero, sum(a, a.Neg()))
	assert.Equal(t, ir.One, over(a, a))
	assert.Equal(t, ir.Zero, over(ir.Zero, a))
	for _, kept := range []ir.Ref{sum(x, x.Neg()), over(x, x), over(ir.Zero, x)} {
		assert.True(t, g.At(kept).Unknown)
	}
}

func TestVerifyAndFingerprintCanFail(t *testing.T) {
	t.Parallel()
	g, a, b, x := newGraph(t)
	root := func(r ir.Ref) ir.Ref { return g.Answers(ir.Operand{Ref: r, Count: 1}) }
	args := []ir.Operand{{Ref: a, Count: 1}, {Ref: x, Count: 1}}
	assert.NoError(t, g.Verify(root(g.Task(ast.Add, args...))))
	assert.ErrorContains(t, g.Verify(root(g.Task(ast.Sqrt, args...))), "wrong number of operands")
	assert.ErrorContains(t, g.Verify(root(g.Task(ast.Sqrt, ir.Operand{Ref: b, Count: 2}))), "has a count")
	assert.ErrorContains(t, g.Verify(root(root(a))), "root as an operand")

	asTask := g.Fingerprint(root(g.Task(ast.Add, args...)))
	assert.Equal(t, asTask, g.Fingerprint(root(g.Pair(ir.Sum, args[0], args[1]))))
	assert.NotEqual(t, asTask, g.Fingerprint(root(g.Pair(ir.Product, args[0], args[1]))))
}
