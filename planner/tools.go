package planner

import (
	"math"
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/planner/target"
)

// tools is what the target offers, in the terms that the planner asks about.
type tools struct {
	target               *target.Target
	offers, literalsOnly [math.MaxUint8 + 1]bool // by operation
	// sumLists and productLists say that one task can join any number of literals.
	sumLists, productLists bool
	// wide says that both lists take other tasks' results too.
	wide bool
}

func toolsOf(t *target.Target) tools {
	found := tools{target: t}
	for op := range ast.Functions() {
		found.offers[op] = t.Tool(op) != nil
		found.literalsOnly[op] = op.Arity() == ast.Variadic && !t.ListReferences
	}
	found.sumLists, found.productLists = found.offers[ast.Sum], found.offers[ast.Product]
	found.wide = found.sumLists && found.productLists && t.ListReferences
	return found
}

func (t *tools) has(op ast.Op) bool { return t.offers[op] }

// does reports whether op's own tool, or its list, takes other tasks' results.
func (t *tools) does(op ast.Op) bool {
	return t.has(op) || t.has(listOf(op)) && t.target.ListReferences
}

// lists reports whether one task can join the literals of terms or factors.
func (t *tools) lists(kind ast.Op) bool {
	if kind == terms {
		return t.sumLists
	}
	return t.productLists
}

// accepts reports whether the target has a tool for op that takes these operands.
func (g *graph) accepts(op ast.Op, args []operand) bool {
	return g.has(op) && (!g.literalsOnly[op] || g.allLiteral(args))
}

func (g *graph) allLiteral(args []operand) bool {
	return !slices.ContainsFunc(args, func(arg operand) bool { return !g.isLiteral(arg.ref) })
}

// task returns the call of op on args, whether or not the target accepts it:
// that matters only if the answer turns out to need it.
func (g *graph) task(op ast.Op, args []operand) ref {
	r, fresh := g.intern(op, args)
	if fresh {
		depth, found, values := int32(0), flaws(0), g.values[:0]
		for _, arg := range args {
			below := g.at(arg.ref)
			depth, found = max(depth, below.depth), found|below.flaws
			values = append(values, g.value(arg.ref))
		}
		if !g.accepts(op, args) {
			found |= noTool
		}
		n := g.at(r)
		n.depth, n.value, g.values = depth+1, op.Float64(values), values
		n.flaws = found | g.flawsOfValue(n.value)
	}
	return r
}

// binary returns a task for one of the four operators. Where the target lacks
// the tool it uses another that gives the same float64.
func (g *graph) binary(op ast.Op, a, b ref) ref {
	args := [2]operand{{a, 1}, {b, 1}}
	if op == ast.Subtract || op == ast.Divide {
		args[1].count = -1
	}
	switch list := listOf(op); {
	case g.has(op):
	case list != op && g.accepts(list, args[:]):
		op = list
	case op == ast.Subtract && (g.has(ast.Add) || g.sumLists):
		return g.binary(ast.Add, a, g.opposite(b))
	case op == ast.Add && g.does(ast.Subtract):
		return g.binary(ast.Subtract, a, g.opposite(b))
	}
	return g.task(op, args[:])
}

// list returns the fold of op over args: one task if the target allows it.
func (g *graph) list(op ast.Op, args []operand) ref {
	if len(args) > 2 && g.accepts(listOf(op), args) {
		return g.task(listOf(op), args)
	}
	total := args[0].ref
	for _, arg := range args[1:] {
		total = g.binary(op, total, arg.ref)
	}
	return total
}

// listOf returns the operation that folds op over a list, or op if none does.
func listOf(op ast.Op) ast.Op {
	switch op {
	case ast.Add:
		return ast.Sum
	case ast.Subtract:
		return ast.SubtractList
	case ast.Multiply:
		return ast.Product
	default:
		return op
	}
}

// kindOf returns terms or factors for an operation that is a sum or a product
// of its operands with their counts, and op for any other.
func kindOf(op ast.Op) ast.Op {
	switch op {
	case ast.Add, ast.Subtract, ast.Sum, ast.SubtractList:
		return terms
	case ast.Multiply, ast.Divide, ast.Product:
		return factors
	default:
		return op
	}
}

// answer returns a task whose value is r's, since a plan cannot be a bare number.
func (g *graph) answer(r ref) ref {
	if !g.isLiteral(r) {
		return r
	}
	for _, op := range [...]ast.Op{ast.Add, ast.Subtract, ast.Multiply, ast.Divide} {
		identity := one
		if kindOf(op) == terms {
			identity = zero
		}
		if task := g.binary(op, r, identity); g.at(task).flaws&noTool == 0 {
			return task
		}
	}
	return g.binary(ast.Add, r, zero)
}
