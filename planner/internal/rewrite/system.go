package rewrite

import (
	"github.com/calcc-dev/calcc/planner/internal/ir"
)

// A system is a recurrence whose values are each used more than once, such as two linked stocks.
// They are sums and products that are affine in those just before them. Taken in the order in
// which they are ready, it is cut into steps wherever few of them are still needed.

const (
	// maxValues is the most that one step hands to the next.
	maxValues = 4
	// maxStep is the most values that one step may compute.
	maxStep = 4 * maxValues
	// A value is ready after round earlyRound, has at most maxUses, and is used within
	// maxLag rounds. Anything else is taken for a coefficient.
	earlyRound, maxUses, maxLag = 2, 3 * maxValues, 24
)

// step takes a system from one cut to the next.
type step struct {
	from, to []ir.Ref
	chain    *chain
	taken    bool
}

// value is a node of a system that is no mere part of one other.
type value struct {
	node        ir.Ref
	joined      *value // leads to the one that stands for its system
	users       []*value
	position    int   // in its system
	coefficient int32 // the round of its latest one
}

// varies reports whether node r is affine in an operand that may be part of a system.
func (c *Context) varies(r ir.Ref, arg ir.Operand) bool {
	return c.Op(arg.Ref).IsAlgebra() && c.Walk.Uses(arg.Ref) <= maxUses &&
		c.Ready(arg.Ref) > max(earlyRound, c.Ready(r)-maxLag) &&
		(c.Op(r) == ir.Sum || c.Op(r) == ir.Product && arg.Count == 1 && c.At(r).Size() <= stepOperands && arg == c.latest(r))
}

// findSystems notes the step that gives each node, for those that are at a cut.
func (s *shortener) findSystems(order []ir.Ref) {
	var isPart ir.Table[bool]
	for _, r := range order {
		for _, arg := range s.Args(r) {
			if s.Walk.Uses(arg.Ref) == 1 && s.varies(r, arg) && s.Op(arg.Ref) != s.Op(r) {
				*isPart.At(arg.Ref) = true
			}
		}
	}
	var values []*value
	var valueOf ir.Table[*value]
	for _, r := range order {
		if s.Op(r).IsAlgebra() && s.Ready(r) > earlyRound && !isPart.Get(r) {
			v := &value{node: r}
			values, *valueOf.At(r) = append(values, v), v
			s.findInputs(v, &valueOf)
		}
	}
	systems := map[*value][]*value{}
	for _, v := range values {
		v.position = len(systems[v.system()])
		systems[v.system()] = append(systems[v.system()], v)
	}
	for _, v := range values {
		if len(systems[v]) > minChain {
			s.cut(systems[v])
		}
	}
}

func (v *value) system() *value {
	for ; v.joined != nil; v = v.joined {
		if v.joined.joined != nil {
			v.joined = v.joined.joined
		}
	}
	return v
}

// findInputs joins v to the values that it is affine in.
func (s *shortener) findInputs(v *value, valueOf *ir.Table[*value]) {
	for parts, operands := []ir.Ref{v.node}, 0; len(parts) > 0; parts = parts[1:] {
		if operands += s.At(parts[0]).Size(); operands > stepOperands {
			v.coefficient = s.Ready(v.node) // so that no step takes it
			return
		}
		for _, arg := range s.Args(parts[0]) {
			switch input := valueOf.Get(arg.Ref); {
			case !s.varies(parts[0], arg):
				v.coefficient = max(v.coefficient, s.Ready(arg.Ref))
			case input == nil:
				parts = append(parts, arg.Ref)
			default:
				if input.users = append(input.users, v); input.system() != v.system() {
					v.system().joined = input.system()
				}
			}
		}
	}
}

// lastUse returns the position of the last value that needs v, or its own.
func (v *value) lastUse() int {
	if len(v.users) == 0 {
		return v.position
	}
	return v.users[len(v.users)-1].position
}

// cut ends a step once it has used up the values that it was handed, and fewest are left
// to hand on. So equal steps of the source become equal steps here.
func (s *shortener) cut(values []*value) {
	widths := make([]int, len(values)+1) // how many are still needed after each
	for _, v := range values {
		widths[v.position]++
		widths[v.lastUse()]--
	}
	var run []*step
	var from []ir.Ref
	first, usedUp := 0, 0
	for i := range values {
		widths[i+1] += widths[i]
		last := i == len(values)-1
		if i < usedUp || widths[i] > maxValues || widths[i] > widths[i+1] && !last {
			continue
		}
		next, isLinear := &step{from: from}, from != nil && i-first < maxStep
		for _, v := range values[first : i+1] {
			isLinear = isLinear && v.coefficient < s.Ready(from[0])
			if v.lastUse() > i || last && v.users == nil {
				next.to, usedUp = append(next.to, v.node), max(usedUp, v.lastUse())
			}
		}
		if from, first = next.to, i+1; isLinear && len(next.to) <= maxValues {
			run = append(run, next)
		} else {
			s.startSystem(run)
			run = nil
		}
	}
	s.startSystem(run)
}

// startSystem makes a chain of some steps, unless they are few.
func (s *shortener) startSystem(run []*step) {
	run = run[len(run)-int(s.part*float64(len(run))):]
	if len(run) < minChain {
		return
	}
	ch := &chain{left: len(run)}
	for _, st := range run {
		st.chain = ch
		for _, r := range st.to {
			*s.steps.At(r) = st
		}
	}
}

// take adds a step to its chain, and sets the images of the values that it gives.
func (s *shortener) take(st *step) {
	rows, values := map[ir.Ref]row{}, make([]ir.Ref, len(st.from))
	for i, r := range st.from {
		rows[r], values[i] = unitRow(i+1), s.images.Of(r)
	}
	if st.taken = true; st.chain.blocks == nil {
		st.chain.restart(constant(values...))
		st.chain.values = []matrix{constant(values...)}
	}
	var read func(r ir.Ref) row
	read = func(r ir.Ref) row {
		if _, ok := rows[r]; !ok {
			rows[r] = s.affineRow(r, func(arg ir.Operand) row {
				if s.varies(r, arg) {
					return read(arg.Ref)
				}
				return row{s.images.Of(arg.Ref)}
			})
		}
		return rows[r]
	}
	m := matrix{rows: [maxValues + 1]row{unitRow(0)}, size: 1 + max(len(st.from), len(st.to)), steps: 1}
	for i, r := range st.to {
		m.rows[i+1] = read(r)
	}
	if m.size == 2 {
		m = s.affine(m.rows[1][1], m.rows[1][0])
	}
	s.extend(st.chain, m)
	after := s.byDoubling(st.chain, m)
	for i, r := range st.to {
		s.images.Set(r, after.rows[i+1][0])
	}
}
