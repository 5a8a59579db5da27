package schedule

import (
	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/planner/internal/cost"
	"github.com/calcc-dev/calcc/planner/internal/ir"
)

// Builder makes tasks with the tools that a target has. Where it has none that will
// do, the task is made all the same, and matters only if an answer needs it.
type Builder struct{ *cost.Model }

// Binary returns a task for one of the four operators. Where the target lacks the
// tool it uses another that gives the same float64.
func (b Builder) Binary(fn ast.Op, x, y ir.Ref) ir.Ref {
	args := [2]ir.Operand{{Ref: x, Count: 1}, {Ref: y, Count: 1}}
	if b.Has(fn) {
		return b.Task(fn, args[:]...)
	}
	switch list := listOf(fn); {
	case list != fn && b.Accepts(list, args[:]):
		fn = list
	case fn == ast.Subtract && (b.Has(ast.Add) || b.Has(ast.Sum)):
		return b.Binary(ast.Add, x, b.Opposite(y))
	case fn == ast.Add && b.does(ast.Subtract):
		return b.Binary(ast.Subtract, x, b.Opposite(y))
	case b.Has(list): // the refusal then says what that tool cannot take
		fn = list
	}
	return b.Task(fn, args[:]...)
}

// Fold returns fn applied to args from the left: one task if the target allows it.
func (b Builder) Fold(fn ast.Op, args []ir.Operand) ir.Ref {
	if len(args) > 2 && b.Accepts(listOf(fn), args) {
		return b.Task(listOf(fn), args...)
	}
	total := args[0].Ref
	for _, arg := range args[1:] {
		total = b.Binary(fn, total, arg.Ref)
	}
	return total
}

// listOf returns the operation that folds fn over a list, or fn if none does.
func listOf(fn ast.Op) ast.Op {
	switch fn {
	case ast.Add:
		return ast.Sum
	case ast.Subtract:
		return ast.SubtractList
	case ast.Multiply:
		return ast.Product
	default:
		return fn
	}
}

// does reports whether fn's own tool, or its list, takes other tasks' results.
func (b Builder) does(fn ast.Op) bool {
	return b.Has(fn) || b.Has(listOf(fn)) && b.Target.ListReferences
}

// Answer returns a task whose result is r, since only a task can hold an answer.
func (b Builder) Answer(r ir.Ref) ir.Ref {
	if b.Op(r) > ir.Member {
		return r
	}
	for _, copier := range [...]struct {
		fn       ast.Op
		identity ir.Ref
	}{{ast.Add, ir.Zero}, {ast.Subtract, ir.Zero}, {ast.Multiply, ir.One}, {ast.Divide, ir.One}} {
		if task := b.Binary(copier.fn, r, copier.identity); b.Accepts(b.At(task).Fn, b.Args(task)) {
			return task
		}
	}
	return b.Binary(ast.Add, r, ir.Zero)
}

// Opposite returns -r as a literal or a task, in the plainest way that the target allows.
func (b Builder) Opposite(r ir.Ref) ir.Ref {
	switch {
	case b.IsLiteral(r):
		return r.Neg()
	case b.does(ast.Multiply):
		return b.Binary(ast.Multiply, ir.One.Neg(), r)
	case b.does(ast.Subtract):
		return b.Binary(ast.Subtract, ir.Zero, r)
	case b.Has(ast.Divide):
		return b.Binary(ast.Divide, r, ir.One.Neg())
	default:
		return b.negateTerms(r, map[ir.Ref]ir.Ref{})
	}
}

// negateTerms negates every literal under a sum, for an agent that can only add.
func (b Builder) negateTerms(r ir.Ref, done map[ir.Ref]ir.Ref) ir.Ref {
	if b.IsLiteral(r) {
		return r.Neg()
	}
	if negated, ok := done[r]; ok {
		return negated
	}
	if n := b.At(r); n.Algebra() != ir.Sum || !b.Afford(n.Size()) {
		return b.Task(ast.Multiply, once(ir.One.Neg()), once(r))
	}
	m := b.Begin()
	for _, arg := range b.Args(r) {
		b.Push(b.negateTerms(arg.Ref, done), 1)
	}
	done[r] = b.With(r, m)
	return done[r]
}

func once(r ir.Ref) ir.Operand { return ir.Operand{Ref: r, Count: 1} }
