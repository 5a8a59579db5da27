package rewrite

import "github.com/calcc-dev/calcc/planner/internal/ir"

// Traits say what a version holds for passes to work on. Most passes have nothing to
// do in most versions, and one look at each version spares them all their own.
type Traits uint16

// The traits.
const (
	// SourceRepeats says that the plan as written uses some number or value twice, or raises to a power.
	SourceRepeats Traits = 1 << iota
	// Repeats says that this version uses one twice too. If only the version does, a pass has
	// copied something on purpose, and there is no use in undoing that.
	Repeats
	// TwoRepeats says that it also uses a second one twice, which may be 0 or 1.
	TwoRepeats
	// Bracket says that a product has a sum among its factors or divisors.
	Bracket
	// DividedBracket says that a product has such a sum on one side, and a literal on the other.
	DividedBracket
	// Power says that a product has some factor or divisor more than once.
	Power
	// ProductTerm says that a sum has a product among its terms.
	ProductTerm
	// DividedTerm says that such a product divides.
	DividedTerm
	// Nested says that there is a DividedTerm, or a factor that could be taken apart.
	Nested
	// Counts says that some operand counts more than once, other than the square of a
	// literal, or that there is a 1, if only above the line of 1/x.
	Counts
	// RepeatInQuotient says that a product has a bracket and an operand that is used elsewhere, and divides by either.
	RepeatInQuotient
)

// Has reports whether t includes all the others.
func (t Traits) Has(others Traits) bool { return t&others == others }

// when returns t if the condition holds, and otherwise no traits.
func (t Traits) when(holds bool) Traits {
	if holds {
		return t
	}
	return 0
}

// TraitsOf returns those of a version.
func (c *Context) TraitsOf(root ir.Ref) Traits {
	known := c.traits.At(root)
	if !known.Has(described) {
		*known = c.describe(root) | described
	}
	return *known
}

// described marks the traits that have been worked out.
const described Traits = 1 << 15

func (c *Context) describe(root ir.Ref) (t Traits) {
	w := &c.Walk
	for _, r := range w.Visit(&c.Graph, root) {
		switch c.Op(r) {
		case ir.Sum:
			t |= c.termTraits(c.Args(r))
		case ir.Product:
			t |= c.factorTraits(c.Args(r))
		}
	}
	t |= Counts.when(w.Uses(ir.One) > 0)
	if c.SourceRepeats {
		t |= SourceRepeats | Repeats.when(w.Repeats) | TwoRepeats.when(w.Repeats && w.Repeated > 1)
	}
	return t
}

func (c *Context) termTraits(terms []ir.Operand) (t Traits) {
	for _, term := range terms {
		if t |= Counts.when(term.Times() > 1); c.Op(term.Ref) != ir.Product {
			continue
		}
		t |= ProductTerm
		for _, factor := range c.Args(term.Ref) {
			t |= (DividedTerm | Nested).when(factor.Count < 0)
		}
	}
	return t
}

// sides is a set of the two sides of a product's line.
type sides uint8

const (
	above sides = 1 << iota
	below
)

func (c *Context) factorTraits(factors []ir.Operand) (t Traits) {
	var used, literals, brackets, repeats sides
	for _, factor := range factors {
		side := above
		if factor.Count < 0 {
			side = below
		}
		used |= side
		t |= Power.when(factor.Times() > 1) | Counts.when(factor.Times() > 2 || factor.Times() > 1 && !c.IsLiteral(factor.Ref))
		if c.Walk.Uses(factor.Ref) > 1 {
			repeats |= side
		}
		if c.IsLiteral(factor.Ref) {
			literals |= side
			continue
		}
		if t |= Nested.when(c.mayOpen(factor.Ref)); c.Op(factor.Ref) == ir.Sum {
			brackets |= side
		}
	}
	return t | Bracket.when(brackets != 0) | Counts.when(used == below) |
		DividedBracket.when(brackets != 0 && literals != 0 && brackets|literals == above|below) |
		RepeatInQuotient.when(repeats != 0 && brackets != 0 && (repeats|brackets)&below != 0)
}
