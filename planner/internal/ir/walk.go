package ir

import "slices"

// Table holds a value for each node. The zero Table holds zeros.
type Table[T any] struct{ rows []T }

// Reset sets the value of each node of g to zero.
func (t *Table[T]) Reset(g *Graph) { t.rows = append(t.rows[:0], make([]T, g.Len())...) }

// Get returns the value for r's node.
func (t *Table[T]) Get(r Ref) (value T) {
	if int(r.ID()) < len(t.rows) {
		return t.rows[r.ID()]
	}
	return value
}

// At returns the place of the value for r's node. It lasts until a newer node is asked for.
func (t *Table[T]) At(r Ref) *T {
	if missing := int(r.ID()) + 1 - len(t.rows); missing > 0 {
		t.rows = append(t.rows, make([]T, missing)...)
	}
	return &t.rows[r.ID()]
}

// Images holds what a pass has made of each node.
type Images struct{ table Table[Ref] }

// Reset makes each node of g its own image.
func (m *Images) Reset(g *Graph) { m.table.Reset(g) }

// Of returns the image of r, with r's sign.
func (m *Images) Of(r Ref) Ref { return r ^ m.table.Get(r) }

// Set notes the image of r, which has no sign. It is kept as the difference from r,
// so that zero means no change.
func (m *Images) Set(r, image Ref) { *m.table.At(r) = r ^ image }

// Walk lists the nodes of one version.
type Walk struct {
	// Order holds those that are not literals, operands first. The root is the last.
	Order []Ref
	// Operands counts the operands of them all.
	Operands int
	// Repeats says that some node or literal, other than 0 and 1, is used more than once.
	Repeats bool

	root Ref
	uses Table[int32]
}

// Uses returns how many operands in the version refer to r's node.
func (w *Walk) Uses(r Ref) int32 { return w.uses.Get(r) }

// Visit makes w describe the version under root, which is an Answers node, and returns w.Order.
func (w *Walk) Visit(g *Graph, root Ref) []Ref {
	if root == w.root {
		return w.Order
	}
	w.root, w.Order, w.Operands, w.Repeats = root, append(w.Order[:0], root), 0, false
	w.uses.Reset(g)
	for i := 0; i < len(w.Order); i++ {
		args := g.Args(w.Order[i])
		w.Operands += len(args)
		for _, arg := range args {
			uses := w.uses.At(arg.Ref)
			if *uses++; *uses > 1 {
				w.Repeats = w.Repeats || arg.Ref.Abs() > One
			} else if !g.IsLiteral(arg.Ref) {
				w.Order = append(w.Order, arg.Ref.Abs())
			}
		}
	}
	slices.Sort(w.Order)
	return w.Order
}

// Count returns how many nodes of the version are of that kind.
func (w *Walk) Count(g *Graph, op Op) (count int) {
	for _, r := range w.Order {
		if g.Op(r) == op {
			count++
		}
	}
	return count
}

// Root returns the root that w last visited.
func (w *Walk) Root() Ref { return w.root }
