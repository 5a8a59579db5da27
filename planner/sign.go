package planner

import "github.com/calcc-dev/calcc/ast"

// opposite returns -r as a literal or a task, in the plainest way that the target allows.
func (g *graph) opposite(r ref) ref {
	switch {
	case g.isLiteral(r):
		return r.neg()
	case g.does(ast.Multiply):
		return g.binary(ast.Multiply, one.neg(), r)
	case g.does(ast.Subtract):
		return g.binary(ast.Subtract, zero, r)
	case g.has(ast.Divide):
		return g.binary(ast.Divide, r, one.neg())
	default:
		return g.negateTerms(r, map[ref]ref{})
	}
}

// negateTerms negates every literal under a sum, for an agent that can only add.
func (g *graph) negateTerms(r ref, done map[ref]ref) ref {
	if g.isLiteral(r) {
		return r.neg()
	}
	if negated, ok := done[r]; ok {
		return negated
	}
	n := *g.at(r)
	if kindOf(n.op) != terms || !g.spend(int(n.size)) {
		return g.task(ast.Multiply, []operand{{one.neg(), 1}, {r, 1}})
	}
	args := make([]operand, n.size)
	for i, arg := range g.args(&n) {
		args[i] = operand{g.negateTerms(arg.ref, done), arg.count}
	}
	done[r] = g.task(n.op, args)
	return done[r]
}

// signSearchDepth bounds how far below a task settle looks for a place for its sign.
const signSearchDepth = 6

// settle turns a reference with a pending sign into an operand that a tool can
// take. It prefers to move the sign down to where it is free:
//
//	-((a-b) * (c+d))  =>  (b-a) * (c+d)
func (g *graph) settle(r ref) ref {
	if !r.negative() || g.isLiteral(r) {
		return r
	}
	// One copied task costs no more than a multiplication by -1, and adds no round.
	for _, mayCopy := range [...]bool{false, true} {
		if negated, ok := g.sinkSign(r.abs(), mayCopy, signSearchDepth); ok {
			return negated
		}
	}
	return g.opposite(r.abs())
}

// sinkSign rebuilds r as its negative, looking at most depth tasks down.
func (g *graph) sinkSign(r ref, mayCopy bool, depth int) (ref, bool) {
	n := *g.at(r)
	switch {
	case n.op == ast.Number:
		return r.neg(), true
	case depth == 0 || n.shared && !mayCopy:
		return r, false
	case n.shared:
		depth = 1 // the original stays, so any task below would be copied too
	}
	args := g.args(&n)
	switch {
	case n.op == ast.Subtract:
		return g.binary(ast.Subtract, args[1].ref, args[0].ref), true
	case (kindOf(n.op) == terms || n.op == ast.Mean) && g.allLiteral(args):
		return g.withOperands(&n, func(_ int, arg ref) ref { return arg.neg() }), true
	case n.op == ast.Add && g.has(ast.Subtract), kindOf(n.op) == factors:
		return g.sinkIntoOperand(&n, mayCopy, depth)
	default:
		return r, false
	}
}

func (g *graph) sinkIntoOperand(n *node, mayCopy bool, depth int) (ref, bool) {
	args := g.args(n)
	// Literals first: they need no search, and the plan reads best that way.
	for _, literal := range [...]bool{true, false} {
		for i, arg := range args {
			if g.isLiteral(arg.ref) != literal || !literal && !g.spend(1) {
				continue
			}
			negated, ok := g.sinkSign(arg.ref, mayCopy, depth-1)
			if !ok {
				continue
			}
			if n.op == ast.Add {
				return g.binary(ast.Subtract, negated, args[1-i].ref), true
			}
			return g.withOperands(n, func(j int, arg ref) ref {
				if j == i {
					return negated
				}
				return arg
			}), true
		}
	}
	return zero, false
}

// withOperands returns a task like n, with each operand replaced.
func (g *graph) withOperands(n *node, replace func(int, ref) ref) ref {
	base := len(g.stack)
	for i, arg := range g.args(n) {
		g.stack = append(g.stack, operand{replace(i, arg.ref), arg.count})
	}
	return g.task(n.op, g.pop(base))
}
