package ir

import "slices"

// Table holds a value for each node. The zero Table holds zeros.
type Table[T any] struct{ rows []T }

// Reset sets the value of each node of g to zero.
func (t *Table[T]) Reset(g *Graph) { t.rows = zeroed(t.rows, g.Len()) }

// zeroed returns that many zeros, in the buffer if it has room, and otherwise with some room to grow.
func zeroed[T any](buffer []T, size int) []T {
	if cap(buffer) < size {
		return make([]T, size, size+size/2)
	}
	clear(buffer[:size])
	return buffer[:size]
}

// Empty is Reset for a table that may well stay unused, since it clears nothing.
func (t *Table[T]) Empty() { t.rows = t.rows[:0] }

// Get returns the value for r's node.
func (t *Table[T]) Get(r Ref) (value T) {
	if int(r>>1) < len(t.rows) {
		return t.rows[r>>1]
	}
	return value
}

// At returns the place of the value for r's node. It lasts until a newer node is asked for.
func (t *Table[T]) At(r Ref) *T {
	for int(r>>1) >= len(t.rows) {
		var zero T
		t.rows = append(t.rows, zero)
	}
	return &t.rows[r>>1]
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
	// Repeated counts those that are, with 0 and 1.
	Repeated int
	// FanOut is the most uses of any one result of arithmetic.
	FanOut int32

	root       Ref
	generation uint64
	uses       []int32
}

// Uses returns how many operands in the version refer to r's node.
func (w *Walk) Uses(r Ref) int32 {
	if int(r>>1) < len(w.uses) {
		return w.uses[r>>1]
	}
	return 0
}

// Visit makes w describe the version under root, which is not a literal, and returns w.Order.
func (w *Walk) Visit(g *Graph, root Ref) []Ref {
	if root.Abs() != w.root || w.generation != g.generation {
		w.visit(g, root.Abs())
	}
	return w.Order
}

func (w *Walk) visit(g *Graph, root Ref) {
	w.root, w.generation = root, g.generation
	w.Operands, w.Repeats, w.Repeated, w.FanOut = 0, false, 0, 1
	ops := g.ops[:root.ID()+1]
	w.uses, w.Order = zeroed(w.uses, len(ops)), w.Order[:0]
	uses := w.uses[:len(ops)]
	uses[len(ops)-1] = 1
	for n := len(ops) - 1; n > 1; n-- {
		if uses[n] == 0 || ops[n] <= Input {
			continue
		}
		w.Order = append(w.Order, ID(n).Ref())
		args := g.Args(ID(n).Ref())
		w.Operands += len(args)
		for _, arg := range args {
			if uses[arg.Ref>>1]++; uses[arg.Ref>>1] > 1 {
				w.noteRepeat(g, arg.Ref)
			}
		}
	}
	slices.Reverse(w.Order)
}

func (w *Walk) noteRepeat(g *Graph, r Ref) {
	uses := w.Uses(r)
	if w.Repeats = w.Repeats || r.Abs() > One; uses == 2 {
		w.Repeated++
	}
	if g.Op(r) > Call {
		w.FanOut = max(w.FanOut, uses)
	}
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
