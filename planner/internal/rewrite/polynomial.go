package rewrite

import (
	"slices"

	"github.com/calcc-dev/calcc/planner/internal/ir"
	"github.com/calcc-dev/calcc/planner/internal/polynomial"
)

// Polynomials searches for the form with the fewest tasks of each sum whose terms have
// many factors in common, such as a determinant or a resultant. Each factor is taken
// whole, as a variable, so no bracket is opened and no divisor is moved.
//
//	a*c*x + a*d*x + b*c*x + b*d*x + a*c*y + b*c*y  =>  (a + b) * ((c + d)*x + c*y)
var Polynomials = &Pass{Name: "polynomials", Extra: 40, Run: func(c *Context, root ir.Ref) ir.Ref {
	n := nester{Context: c, numbers: map[ir.Operand]int{}}
	var problem polynomial.Problem
	var sums []ir.Ref
	for _, r := range c.begin(root) {
		if c.Op(r) == ir.Sum && c.isPolynomial(r) {
			sums, problem.Sums = append(sums, r), append(problem.Sums, n.terms(r))
		}
	}
	if sums == nil {
		return root
	}
	problem.Variables, problem.Known = len(n.variables), c.Written.Tasks
	n.circuit.Solve(problem, &c.Budget)
	n.built = make([]ir.Ref, n.circuit.Len())
	next := 0
	for _, r := range c.Walk.Order {
		if next < len(sums) && r == sums[next] {
			c.images.Set(r, n.sum(r, n.circuit.Results[next]))
			next++
		} else {
			c.images.Set(r, c.rebuild(r))
		}
	}
	return c.images.Of(root)
}}

const (
	// leastCommon is how often a sum's terms must have a common factor, in all, for a search to pay.
	leastCommon = 12
	// maxDegree is the highest power that is read as so many factors, and not as a variable.
	maxDegree = 16
)

// isPolynomial reports whether most terms have several factors that two others have too.
// Otherwise there is little to choose, and Factor does as well.
func (c *Context) isPolynomial(sum ir.Ref) bool {
	terms, common := c.Args(sum), 0
	if len(terms) < 4 {
		return false
	}
	for _, o := range c.occurrences(terms) {
		if o.terms > 2 {
			common++
		}
	}
	c.factorer.found = c.factorer.found[:0]
	return common >= leastCommon && 2*common > 3*len(terms)
}

// nester translates sums into polynomials, and their circuit back into sums and products.
type nester struct {
	*Context
	circuit   polynomial.Circuit
	variables []ir.Operand       // each is a factor, a divisor or a high power
	numbers   map[ir.Operand]int // the position of each in variables
	built     []ir.Ref           // by node of the circuit; ir.Zero until it is needed
}

// terms leaves out a term that repeats, whose count is no number of the source.
func (n *nester) terms(sum ir.Ref) (terms []polynomial.Term) {
	var room [1]ir.Operand
	for _, arg := range n.Args(sum) {
		if arg.Times() != 1 {
			continue
		}
		term := polynomial.Term{Negative: arg.Count < 0}
		for _, factor := range n.factorsOf(arg.Ref, &room) {
			times := int32(1)
			if factor.Times() <= maxDegree {
				times, factor.Count = factor.Times(), factor.Side()
			}
			if factor.Ref != ir.One {
				term.Factors = append(term.Factors, slices.Repeat([]int{n.variable(factor)}, int(times))...)
			}
		}
		terms = append(terms, term)
	}
	return terms
}

func (n *nester) variable(factor ir.Operand) int {
	number, ok := n.numbers[factor]
	if !ok {
		number = len(n.variables)
		n.numbers[factor], n.variables = number, append(n.variables, factor)
	}
	return number
}

// sum returns the image of a sum: the circuit's result, and the terms that were left out.
func (n *nester) sum(sum ir.Ref, result ir.Ref) ir.Ref {
	n.Span = n.At(sum).Span
	m := n.Begin()
	n.push(ir.Sum, result)
	for _, arg := range n.Args(sum) {
		if arg.Times() != 1 {
			n.Push(n.images.Of(arg.Ref), arg.Count)
		}
	}
	return n.Combine(ir.Sum, m)
}

// push adds r to the operands of a sum or product. A step of the same kind that nothing
// else uses gives its own operands, which leaves their grouping to the scheduler.
func (n *nester) push(kind ir.Op, r ir.Ref) {
	v, isVariable := n.circuit.Variable(r)
	switch step := n.circuit.Step(r); {
	case isVariable && kind == ir.Product:
		n.Push(n.images.Of(n.variables[v].Ref), n.variables[v].Count)
		n.Push(ir.One.NegIf(r.Negative()), 1)
	case step.Op == kind && n.circuit.Uses(r) == 1:
		n.push(kind, step.A)
		n.push(kind, step.B)
	default:
		n.Push(n.node(r), 1)
	}
}

func (n *nester) node(r ir.Ref) ir.Ref {
	built, positive := &n.built[r.ID()], r.Abs()
	if *built == ir.Zero {
		m, step := n.Begin(), n.circuit.Step(positive)
		switch {
		case positive == ir.One:
			*built = ir.One
		case step.Op.IsAlgebra():
			n.push(step.Op, step.A)
			n.push(step.Op, step.B)
			*built = n.Combine(step.Op, m)
		default:
			n.push(ir.Product, positive)
			*built = n.Combine(ir.Product, m)
		}
	}
	return built.NegIf(r.Negative())
}
