package rewrite

import "github.com/calcc-dev/calcc/planner/internal/ir"

// Traits say what a version holds for passes to work on. Most passes have nothing to
// do in most versions, and one look at each version spares them all their own.
type Traits uint8

// The traits.
const (
	// SourceRepeats says that the plan as written uses some number or value twice.
	SourceRepeats Traits = 1 << iota
	// Repeats says that this version does too. If only the version does, a pass has
	// copied something on purpose, and there is no use in undoing that.
	Repeats
	// TwoRepeats says that it does so with two or more.
	TwoRepeats
	// Bracket says that a product has a sum among its factors.
	Bracket
	// Power says that a product has some factor or divisor more than once.
	Power
	// ProductTerm says that a sum has a product among its terms.
	ProductTerm
	// DividedTerm says that such a product divides.
	DividedTerm
	// Nested says that there is a DividedTerm, or a factor that could be taken apart.
	Nested
)

// Has reports whether t includes all the others.
func (t Traits) Has(others Traits) bool { return t&others == others }

// TraitsOf returns those of a version.
func (c *Context) TraitsOf(root ir.Ref) (t Traits) {
	for _, r := range c.Walk.Visit(&c.Graph, root) {
		switch c.Op(r) {
		case ir.Sum:
			t |= c.termTraits(c.Args(r))
		case ir.Product:
			t |= c.factorTraits(c.Args(r))
		}
	}
	switch {
	case !c.SourceRepeats:
		return t
	case !c.Walk.Repeats:
		return t | SourceRepeats
	case c.Walk.Repeated == 1:
		return t | SourceRepeats | Repeats
	default:
		return t | SourceRepeats | Repeats | TwoRepeats
	}
}

func (c *Context) termTraits(terms []ir.Operand) (t Traits) {
	for _, term := range terms {
		if c.Op(term.Ref) != ir.Product {
			continue
		}
		t |= ProductTerm
		for _, factor := range c.Args(term.Ref) {
			if factor.Count < 0 {
				t |= DividedTerm | Nested
			}
		}
	}
	return t
}

func (c *Context) factorTraits(factors []ir.Operand) (t Traits) {
	for _, factor := range factors {
		if factor.Times() > 1 {
			t |= Power
		}
		if c.Op(factor.Ref) == ir.Sum {
			t |= Bracket
		}
		if !c.IsLiteral(factor.Ref) && c.mayOpen(factor.Ref) {
			t |= Nested
		}
	}
	return t
}
