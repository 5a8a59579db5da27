package planner

import (
	"math"
	"slices"

	"github.com/calcc-dev/calcc/ast"
)

const (
	// maxCount keeps counts, and the sum of two, inside an int32.
	maxCount = math.MaxInt32 / 2
	// maxRepeats is how often one literal may stand in a list.
	maxRepeats = 1000
	// shortList is the length up to which copying operands is not charged to the budget.
	shortList = 8
)

func abs(count int32) int32 { return max(count, -count) }

// pop removes and returns the operands above base. They last until the next push.
func (g *graph) pop(base int) []operand {
	args := g.stack[base:]
	g.stack = g.stack[:base]
	return args
}

func (g *graph) push(r ref, count int32) { g.stack = append(g.stack, operand{r, count}) }

// splice pushes r's own operands if it is of this kind, and otherwise r.
func (g *graph) splice(kind ast.Op, r ref, count int32) {
	n := g.at(r)
	if n.op != kind || n.size > shortList && !g.spend(int(n.size)) {
		g.push(r, count)
		return
	}
	base := len(g.stack)
	scale := int64(count)
	if r.negative() && kind == terms {
		scale = -scale
	} else if r.negative() {
		g.push(one.neg(), count)
	}
	for _, arg := range g.args(n) {
		scaled := int64(arg.count) * scale
		if max(scaled, -scaled) > maxCount {
			g.pop(base)
			g.push(r, count)
			return
		}
		g.push(arg.ref, int32(scaled))
	}
}

// combine pops the operands above base and returns their sum or product in
// normal form: equal operands merged, zeros and ones dropped, signs outside.
func (g *graph) combine(kind ast.Op, base int) ref {
	negative := g.merge(kind, base)
	if kind == terms {
		for g.countRepeats(base) {
			g.merge(terms, base)
		}
	}
	args := g.pop(base)
	switch {
	case len(args) == 0 && kind == terms:
		return zero
	case len(args) == 0:
		return one.negIf(negative)
	case len(args) == 1 && kind == terms && abs(args[0].count) == 1:
		return args[0].ref.negIf(args[0].count < 0)
	case len(args) == 1 && args[0].count == 1:
		return args[0].ref.negIf(negative)
	}
	oldest := args[0]
	for _, arg := range args[1:] {
		if arg.ref < oldest.ref {
			oldest = arg
		}
	}
	if oldest.ref == zero && oldest.count > 0 {
		return zero
	}
	if kind == terms && oldest.count < 0 { // so that a-b and b-a are one node
		negative = true
		for i := range args {
			args[i].count = -args[i].count
		}
	}
	r, fresh := g.intern(kind, args)
	if fresh {
		n := g.at(r)
		n.depth, n.tasks = g.close(g.shapeOf(kind, args))
		if g.sized {
			n.value = g.roughValue(kind, args)
		}
	}
	return r.negIf(negative)
}

// roughValue tells the size of a sum or product that has no order of operations yet.
func (g *graph) roughValue(kind ast.Op, args []operand) float64 {
	sum, product := 0.0, 1.0
	for _, arg := range args {
		switch value := g.at(arg.ref).value; {
		case kind == terms:
			sum += float64(value * float64(arg.count))
		case arg.count == 1:
			product *= value
		case arg.count == -1:
			product /= value
		default:
			product *= math.Pow(value, float64(arg.count))
		}
	}
	if kind == terms {
		return sum
	}
	return product
}

// merge adds up the counts of equal operands above base, keeping the source's
// order since it decides the rounding. It reports whether a product is negative.
func (g *graph) merge(kind ast.Op, base int) (negative bool) {
	args := g.stack[base:]
	identity := zero
	if kind == factors {
		identity = one
	}
	kept := args[:0]
	for _, arg := range args {
		if arg.ref.negative() {
			if arg.ref = arg.ref.abs(); kind == terms {
				arg.count = -arg.count
			} else if arg.count&1 != 0 {
				negative = !negative
			}
		}
		switch n := g.at(arg.ref); {
		case arg.ref == identity || arg.count == 0:
		case n.slot != 0 && abs(kept[n.slot-1].count+arg.count) <= maxCount:
			kept[n.slot-1].count += arg.count
		default:
			kept = append(kept, arg)
			n.slot = int32(len(kept))
		}
	}
	size := 0
	for _, arg := range kept {
		g.at(arg.ref).slot = 0
		if arg.count != 0 {
			kept[size] = arg
			size++
		}
	}
	g.stack = g.stack[:base+size]
	return negative
}

// countRepeats turns a term that repeats into a product with its count, and
// reports whether there was one. Literals stay if a list takes them for nothing.
//
//	x*y + x*y + x*y  =>  3*x*y
func (g *graph) countRepeats(base int) (found bool) {
	for i, end := base, len(g.stack); i < end; i++ {
		term := g.stack[i]
		count := abs(term.count)
		if count == 1 {
			continue
		}
		listed := count == 2 || g.sumLists && count <= maxRepeats
		if g.isLiteral(term.ref) && listed && (end-base > 1 || term.ref == one) {
			continue
		}
		times := g.literal(float64(count))
		var product ref
		if term.ref == one { // the bare count would be a sum that we did ourselves
			product = g.task(ast.Multiply, []operand{{times, 1}, {one, 1}})
		} else {
			from := len(g.stack)
			g.push(times, 1)
			g.splice(factors, term.ref, 1)
			product = g.combine(factors, from)
		}
		g.stack[i], found = operand{product, term.count / count}, true
	}
	return found
}

// isMonomial reports whether r is a literal, or a product of literals with no divisor.
func (g *graph) isMonomial(r ref) bool {
	n := g.at(r)
	if n.op != factors {
		return n.op == ast.Number
	}
	for _, arg := range g.args(n) {
		if arg.count < 0 || !g.isLiteral(arg.ref) {
			return false
		}
	}
	return true
}

// sortByDepth puts the operands that are ready first at the front, and keeps their order otherwise.
func (g *graph) sortByDepth(args []operand) {
	if len(args) > 1 {
		slices.SortStableFunc(args, func(a, b operand) int { return int(g.at(a.ref).depth - g.at(b.ref).depth) })
	}
}
