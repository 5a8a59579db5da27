// Package rewrite holds the planner's passes.
//
// A pass takes one version of a program and returns another that is the same
// function of its numbers. It does no arithmetic, adds no term that another must
// cancel, and never looks through a Fence. Whether the new version is cheaper, and
// accurate enough, is for the search to decide.
package rewrite

import (
	"github.com/calcc-dev/calcc/planner/internal/cost"
	"github.com/calcc-dev/calcc/planner/internal/ir"
)

// Pass is a named step of a strategy. Run returns root if it finds nothing to do.
type Pass struct {
	Name string
	Run  func(c *Context, root ir.Ref) ir.Ref
	// Extra is how many times longer than a simple pass it takes, beyond the first.
	Extra int
}

// How many times the tasks of as written may be spent: by default on a plan that halves
// the rounds, and where rounds are to be minimized.
const (
	DefaultAllowance = 1.5
	RoundsAllowance  = 3
)

// Context is what passes work in.
type Context struct {
	*cost.Model
	// Guards says how far each node of the plan as written may be rearranged.
	Guards ir.Table[ir.Guard]
	// Offer adds a version to the candidates, beside the one that the pass returns.
	Offer func(root ir.Ref)
	// Written is the cost of the plan as written, which sets the tasks that passes may spend.
	Written cost.Cost
	// Walk describes the version that the running pass was given.
	Walk *ir.Walk

	images ir.Images
	held   ir.Table[int32] // see hold
	tasks  int32           // of the nodes that are held

	factorer factorer
	sketches []sketch // kept from one Spread to the next, since it needs many
}

// Estimate returns the cost model's price for a version, which Walk then describes.
func (c *Context) Estimate(root ir.Ref) cost.Cost {
	c.Walk.Visit(&c.Graph, root)
	return c.Total(c.Walk)
}

// begin returns the nodes under root, operands first, each as its own image.
func (c *Context) begin(root ir.Ref) []ir.Ref {
	c.images.Reset(&c.Graph)
	return c.Walk.Visit(&c.Graph, root)
}

// rebuild returns node r on its operands' images.
func (c *Context) rebuild(r ir.Ref) ir.Ref {
	args, changed := c.Args(r), false
	for _, arg := range args {
		changed = changed || c.images.Of(arg.Ref) != arg.Ref
	}
	if c.Span = c.At(r).Span; !changed {
		return r
	}
	m, op := c.Begin(), c.Op(r)
	for _, arg := range args {
		if image := c.images.Of(arg.Ref); image != arg.Ref && op.IsAlgebra() && c.Walk.Uses(arg.Ref) == 1 {
			c.Splice(op, image, arg.Count)
		} else {
			c.Push(image, arg.Count)
		}
	}
	return c.With(r, m)
}

// apply runs a rule on every node of that kind, operands first. The rule gets the
// node rebuilt on its operands' images, and returns what replaces it.
func (c *Context) apply(root ir.Ref, kind ir.Op, rule func(ir.Ref) ir.Ref) ir.Ref {
	for _, r := range c.begin(root) {
		image := c.rebuild(r)
		if c.Op(image) == kind {
			image = rule(image.Abs()).NegIf(image.Negative())
		}
		c.images.Set(r, image)
	}
	return c.images.Of(root)
}

// improve is apply for a rule that weighs its changes with trade or prefer, which
// know what the rest of the version shares. The rule's node is held once, and the
// rule returns a node that is held in its place.
func (c *Context) improve(root ir.Ref, kind ir.Op, rule func(ir.Ref) ir.Ref) ir.Ref {
	c.held.Reset(&c.Graph)
	for _, r := range c.begin(root) {
		image := c.rebuild(r)
		c.hold(image)
		for _, arg := range c.Args(r) {
			c.release(c.images.Of(arg.Ref))
		}
		if c.Op(image) == kind {
			image = rule(image.Abs()).NegIf(image.Negative())
		}
		c.images.Set(r, image)
		*c.held.At(image) += c.Walk.Uses(r) - 1 // one hold for each user still to come
	}
	return c.images.Of(root)
}

// hold counts a use of r. The first brings in its tasks, and holds its operands.
func (c *Context) hold(r ir.Ref) { c.holdAll([]ir.Operand{{Ref: r}}) }

// release undoes hold.
func (c *Context) release(r ir.Ref) { c.releaseAll([]ir.Operand{{Ref: r}}) }

func (c *Context) holdAll(args []ir.Operand) {
	for _, arg := range args {
		if c.IsLiteral(arg.Ref) {
			continue
		}
		uses := c.held.At(arg.Ref)
		if *uses++; *uses == 1 {
			c.tasks += c.Tasks(arg.Ref)
			c.holdAll(c.Args(arg.Ref))
		}
	}
}

func (c *Context) releaseAll(args []ir.Operand) {
	for _, arg := range args {
		if c.IsLiteral(arg.Ref) {
			continue
		}
		uses := c.held.At(arg.Ref)
		if *uses--; *uses == 0 {
			c.tasks -= c.Tasks(arg.Ref)
			c.releaseAll(c.Args(arg.Ref))
		}
	}
}

// isShared reports whether r is a result that more than one node holds.
func (c *Context) isShared(r ir.Ref) bool { return !c.IsLiteral(r) && c.held.Get(r) > 1 }

// trade holds next in place of r, and returns the tasks that this saves.
func (c *Context) trade(r, next ir.Ref) (saved int32) {
	before := c.tasks
	c.hold(next)
	c.release(r)
	return before - c.tasks
}

// prefer trades r for next if that saves tasks, or costs neither tasks nor rounds.
// It returns the one that is then held.
func (c *Context) prefer(r, next ir.Ref) ir.Ref {
	if saved := c.trade(r, next); saved > 0 || saved == 0 && c.Ready(next) <= c.Ready(r) {
		return next
	}
	c.trade(next, r)
	return r
}

// pushWithout pushes args, with the counts of removed taken from theirs.
func (c *Context) pushWithout(args []ir.Operand, removed ...ir.Operand) {
	for _, arg := range args {
		for _, other := range removed {
			if other.Ref == arg.Ref {
				arg.Count -= other.Count
			}
		}
		if arg.Count != 0 {
			c.Push(arg.Ref, arg.Count)
		}
	}
}

// latest returns the operand of r that is ready last.
func (c *Context) latest(r ir.Ref) (last ir.Operand) {
	ready := int32(-1)
	for _, arg := range c.Args(r) {
		if c.Ready(arg.Ref) > ready {
			last, ready = arg, c.Ready(arg.Ref)
		}
	}
	return last
}

func once(r ir.Ref) ir.Operand { return ir.Operand{Ref: r, Count: 1} }
