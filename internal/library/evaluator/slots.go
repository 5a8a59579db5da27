package evaluator

import (
	"github.com/calcc-dev/calcc/eval/graph"
)

// assignSlots gives each node a place to keep its value, so that memory follows
// the values still needed and not the program's length. Nodes share a slot if
// their lifetimes do not overlap; the wanted ones live to the end. No node
// shares with its operands, and those that nothing uses all have slot 0. It
// also reports which nodes are needed more than once.
func assignSlots(p *graph.Graph, wanted []graph.ID) (slotOf []int32, reused []bool, count int32) {
	slotOf, reused, count = make([]int32, len(p.Nodes)), make([]bool, len(p.Nodes)), 1
	var free []int32
	take := func(ids []graph.ID) {
		for _, id := range ids {
			switch {
			case slotOf[id] != 0:
				reused[id] = true
			case len(free) > 0:
				slotOf[id], free = free[len(free)-1], free[:len(free)-1]
			default:
				slotOf[id] = count
				count++
			}
		}
	}
	// Backwards, a slot is taken at a node's last use and freed at the node itself.
	take(wanted)
	for id := p.Root(); id >= 0; id-- {
		take(p.Args(id))
		if slot := slotOf[id]; slot != 0 {
			free = append(free, slot)
		}
	}
	return slotOf, reused, count
}
