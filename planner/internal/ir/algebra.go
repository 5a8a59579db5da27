package ir

import (
	"math"
	"slices"

	"github.com/calcc-dev/calcc/ast"
)

// MaxCount keeps counts, and the sum of two, inside an int32.
const MaxCount = math.MaxInt32 / 2

// Mark is where a list of operands starts on the graph's stack. Lists nest, so
// that building one allocates nothing:
//
//	m := g.Begin()
//	g.Push(a, 1)
//	g.Push(b, -1)
//	quotient := g.Combine(Product, m)
type Mark int

// Begin starts a list of operands.
func (g *Graph) Begin() Mark { return Mark(len(g.stack)) }

// Push adds an operand to the innermost list.
func (g *Graph) Push(r Ref, count int32) { g.stack = append(g.stack, Operand{r, count}) }

// PushAll adds operands to the innermost list.
func (g *Graph) PushAll(args []Operand) { g.stack = append(g.stack, args...) }

// List returns the operands pushed since m.
func (g *Graph) List(m Mark) []Operand { return g.stack[m:] }

// Pop removes and returns the operands pushed since m. They last until the next push.
func (g *Graph) Pop(m Mark) []Operand {
	args := g.stack[m:]
	g.stack = g.stack[:m]
	return args
}

// Splice pushes r's own operands if it is of this kind, Sum or Product, and otherwise r.
func (g *Graph) Splice(kind Op, r Ref, count int32) {
	if g.Op(r) != kind || !g.AffordCopy(g.At(r).Size()) {
		g.Push(r, count)
		return
	}
	m, scale := g.Begin(), int64(count)
	if r.Negative() && kind == Sum {
		scale = -scale
	} else if r.Negative() {
		g.Push(One.Neg(), count)
	}
	for _, arg := range g.Args(r) {
		if scaled := int64(arg.Count) * scale; max(scaled, -scaled) <= int64(g.maxCount(kind)) {
			g.Push(arg.Ref, int32(scaled))
			continue
		}
		g.Pop(m)
		g.Push(r, count)
		return
	}
}

// Pair returns the sum or product of two operands, neither of them spliced.
func (g *Graph) Pair(kind Op, a, b Operand) Ref {
	m := g.Begin()
	g.stack = append(g.stack, a, b)
	return g.Combine(kind, m)
}

// Combine pops the operands pushed since m, and returns their Sum or Product in
// normal form: equal operands merged, zeros and ones dropped, and signs outside.
// An unknown never cancels, since its call must be made and its zero must fault.
func (g *Graph) Combine(kind Op, m Mark) Ref {
	negative := g.merge(kind, m)
	for kind == Sum && g.countRepeats(m) {
		g.merge(Sum, m)
	}
	args := g.Pop(m)
	switch {
	case len(args) == 0 && kind == Sum:
		return Zero
	case len(args) == 0:
		return One.NegIf(negative)
	case len(args) == 1 && kind == Sum && args[0].Times() == 1:
		return args[0].Ref.NegIf(args[0].Count < 0)
	case len(args) == 1 && args[0].Count == 1:
		return args[0].Ref.NegIf(negative)
	}
	oldest := args[0]
	for _, arg := range args[1:] {
		if arg.Ref < oldest.Ref {
			oldest = arg
		}
	}
	if oldest.Ref == Zero && oldest.Count > 0 && !g.anyUnknown(args) {
		return Zero
	}
	if kind == Sum && oldest.Count < 0 { // so that a-b and b-a are one node
		negative = true
		for i := range args {
			args[i].Count = -args[i].Count
		}
	}
	r, _ := g.intern(Node{Op: kind}, args, false)
	return r.NegIf(negative)
}

// MergeTerms adds up the counts of equal terms pushed since m, as Combine would, but
// leaves them there and makes no node.
func (g *Graph) MergeTerms(m Mark) { g.merge(Sum, m) }

func (g *Graph) anyUnknown(args []Operand) bool {
	for _, arg := range args {
		if g.At(arg.Ref).Unknown {
			return true
		}
	}
	return false
}

func (g *Graph) maxCount(kind Op) int32 {
	if kind == Sum {
		return g.MaxTimes
	}
	return MaxCount
}

// merge adds up the counts of equal operands since m, keeping the source's order
// since it decides the rounding. It reports whether a product is negative.
func (g *Graph) merge(kind Op, m Mark) (negative bool) {
	identity := Zero
	if kind == Product {
		identity = One
	}
	args, size, anyMerged := g.stack[m:], 0, false
	for _, arg := range args {
		if arg.Ref.Negative() {
			if arg.Ref = arg.Ref.Abs(); kind == Sum {
				arg.Count = -arg.Count
			} else if arg.Count&1 != 0 {
				negative = !negative
			}
		}
		if arg.Ref == identity || arg.Count == 0 {
			continue
		}
		if g.position[arg.Ref.ID()] != 0 {
			if arg.Ref = g.mergeInto(args, kind, arg); arg.Ref == merged {
				anyMerged = true
				continue
			}
		}
		args[size] = arg
		size++
		g.position[arg.Ref.ID()] = int32(size)
	}
	position := g.position
	for _, arg := range args[:size] {
		position[arg.Ref.ID()] = 0
	}
	if anyMerged {
		size = len(slices.DeleteFunc(args[:size], func(arg Operand) bool { return arg.Count == 0 }))
	}
	g.stack = g.stack[:int(m)+size]
	return negative
}

// merged stands for an operand that has been added to its equal.
const merged Ref = -1

// mergeInto adds arg's count to that of its equal in kept, and returns merged. If the two
// must stay apart, it returns arg inside as many fences as that takes.
func (g *Graph) mergeInto(kept []Operand, kind Op, arg Operand) Ref {
	for ; g.position[arg.Ref.ID()] != 0; arg.Ref = g.Fence(arg.Ref) {
		if equal := &kept[g.position[arg.Ref.ID()]-1]; g.mayMerge(kind, *equal, arg) {
			equal.Count += arg.Count
			return merged
		}
		g.Afford(1) // so that a pass that piles up fences soon stops copying
	}
	return arg.Ref
}

func (g *Graph) mayMerge(kind Op, a, b Operand) bool {
	if a.Side() != b.Side() {
		return !g.At(a.Ref).Unknown
	}
	return a.Times()+b.Times() <= g.maxCount(kind)
}

// countRepeats turns a term that repeats into a product with its count, and
// reports whether there was one. A literal among other terms stays, since a list
// may take it for nothing.
//
//	x*y + x*y + x*y  =>  3*x*y
func (g *Graph) countRepeats(m Mark) (found bool) {
	for i, end := int(m), len(g.stack); i < end; i++ {
		term := g.stack[i]
		if term.Times() == 1 || term.Ref == One || g.IsLiteral(term.Ref) && end-int(m) > 1 {
			continue
		}
		product := g.Begin()
		g.Push(g.Const(float64(term.Times())), 1)
		g.Splice(Product, term.Ref, 1)
		scaled := g.Combine(Product, product)
		g.stack[i], found = Operand{scaled, term.Side()}, true
	}
	return found
}

// Algebra returns Sum or Product for a Task that is one, of its operands with the
// counts that TaskCount gives, and the node's own Op for any other node.
func (n *Node) Algebra() Op {
	switch n.Fn {
	case ast.Add, ast.Sum, ast.Subtract, ast.SubtractList:
		return Sum
	case ast.Multiply, ast.Product, ast.Divide:
		return Product
	default:
		return n.Op
	}
}

// TaskCount returns -1 if a Task subtracts or divides by its i'th operand, and otherwise 1.
func (n *Node) TaskCount(i int) int32 {
	if i > 0 && (n.Fn == ast.Subtract || n.Fn == ast.SubtractList || n.Fn == ast.Divide) {
		return -1
	}
	return 1
}

// WholePower returns the exponent of a Task that raises to a whole literal power.
func (g *Graph) WholePower(r Ref) (exponent int32, ok bool) {
	if g.At(r).Fn != ast.Pow {
		return 0, false
	}
	last := g.Args(r)[1].Ref
	value := g.Value(last)
	if g.Op(last) != Const || value != math.Trunc(value) || math.Abs(value) > MaxCount {
		return 0, false
	}
	return int32(value), true
}

// Strays reports whether a size is so far from 1 that a product of a few like it
// would leave float64's range.
func Strays(size float64) bool { return size > 1e100 || 0 < size && size < 1e-100 }
