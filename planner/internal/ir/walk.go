package ir

import "slices"

// Table holds a value for each node. The zero Table holds zeros.
type Table[T any] struct{ rows []T }

// Reset sets the value of each node of g to zero.
func (t *Table[T]) Reset(g *Graph) { t.rows = zeroed(t.rows, g.Len()) }

// Block is how many rows a table grows by, so that all small programs take the same path through them.
const Block = 32

// zeroed returns at least that many zeros, in the buffer if it has room, and otherwise with some room to grow.
func zeroed[T any](buffer []T, size int) []T {
	if size += Block - size%Block; cap(buffer) < size {
		return make([]T, size, size+size/2)
	}
	clear(buffer[:size])
	return buffer[:size]
}

// Empty is Reset for a table that may well stay unused, since it clears nothing.
func (t *Table[T]) Empty() { t.rows = t.rows[:0] }

// Get returns the value for r's node.
func (t *Table[T]) Get(r Ref) (value T) {
	if i := uint(uint32(r) >> 1); i < uint(len(t.rows)) {
		return t.rows[i]
	}
	return value
}

// At returns the place of the value for r's node. It lasts until a newer node is asked for.
func (t *Table[T]) At(r Ref) *T {
	i := uint(uint32(r) >> 1)
	for i >= uint(len(t.rows)) {
		t.rows = append(t.rows, make([]T, Block)...)
	}
	return &t.rows[i]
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
	// Reuses counts their uses after the first.
	Reuses int
	// FanOut is the most uses of any one result of arithmetic.
	FanOut int32

	root       Ref
	generation uint64
	uses       []int32
	room       []Ref // Order is its end
}

// Uses returns how many operands in the version refer to r's node.
func (w *Walk) Uses(r Ref) int32 {
	if i := uint(uint32(r) >> 1); i < uint(len(w.uses)) {
		return w.uses[i]
	}
	return 0
}

// Visit makes w describe the version under root, which is an Answers node, and returns w.Order.
func (w *Walk) Visit(g *Graph, root Ref) []Ref {
	if root != w.root || w.generation != g.generation {
		w.visit(g, root)
	}
	return w.Order
}

func (w *Walk) visit(g *Graph, root Ref) {
	size := int(root.ID()) + 1
	w.root, w.generation = root, g.generation
	w.Repeats, w.Repeated, w.Reuses, w.FanOut = false, 0, 0, 1
	if w.uses = zeroed(w.uses, size)[:size]; len(w.room) < size {
		w.room = make([]Ref, cap(w.uses))
	}
	if w.countUses(g, size) {
		w.noteRepeats(g)
	}
}

// countUses goes down from the root, and reports whether anything is used twice.
func (w *Walk) countUses(g *Graph, size int) (anyRepeats bool) {
	uses, first, most := w.uses, size, int32(0)
	uses[size-1], w.Operands = 1, 0
	for _, id := range slices.Backward(g.computed) {
		if uint(id) >= uint(len(uses)) || uses[id] == 0 {
			continue
		}
		first--
		w.room[first] = id.Ref()
		args := g.Args(id.Ref())
		w.Operands += len(args)
		for _, arg := range args {
			count := &uses[uint32(arg.Ref)>>1]
			*count++
			most |= *count
		}
	}
	w.Order = w.room[first:size]
	return most > 1
}

func (w *Walk) noteRepeats(g *Graph) {
	for i, uses := range w.uses {
		if uses < 2 {
			continue
		}
		w.Repeated, w.Reuses = w.Repeated+1, w.Reuses+int(uses)-1
		w.Repeats = w.Repeats || ID(i).Ref() > One
		if g.ops[i] > Call {
			w.FanOut = max(w.FanOut, uses)
		}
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
