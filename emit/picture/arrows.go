package picture

import "strconv"

const (
	portGap  = 14 // between arrows that enter one box side by side
	headRoom = 5  // an arrow is upright for this long before it enters a round
)

// path is the data of an SVG path.
type path []byte

func (p path) add(command byte, numbers ...int) path {
	p = append(p, command)
	for i, n := range numbers {
		if i > 0 {
			p = append(p, ' ')
		}
		p = strconv.AppendInt(p, int64(n), 10)
	}
	return p
}

// arrows traces all that leaves a box: its link of the marked chain, if it has one, and the rest.
func (l *layout) arrows(from *cell) (chain, plain path) {
	x, y := from.out, from.box.bottom() // where the trunk's straight run began
	for round := from.node.round; from != nil; round++ {
		var lane *cell
		for _, to := range from.down {
			switch {
			case to.isLane:
				lane = to
			case isChainLink(from.node, to.node):
				chain = l.arrow(chain.add('M', x, y), round, from, to)
			default:
				plain = l.arrow(plain.add('M', x, y), round, from, to)
			}
		}
		if lane != nil && lane.in != x {
			plain = l.crossGutter(plain.add('M', x, y), round, x, lane.in)
			x, y = lane.in, lane.box.y-headRoom
		}
		from = lane
	}
	return chain, plain
}

// arrow continues a path from a round into a box of the next, and gives it a head.
func (l *layout) arrow(p path, round int, from, to *cell) path {
	tip := to.box.y - 1
	return l.crossGutter(p, round, from.out, to.port(from)).add('V', tip).add('m', -3, -4).add('l', 3, 4, 3, -4)
}

// crossGutter continues a path down to the foot of a round, and over to just above the next.
func (l *layout) crossGutter(p path, round, fromX, toX int) path {
	if fromX == toX {
		return p
	}
	top, bottom := l.bands[round].bottom, l.bands[round+1].top-headRoom
	middle := (top + bottom) / 2
	return p.add('V', top).add('C', fromX, middle+2, toX, middle-2, toX, bottom)
}

// port returns where the arrow from a parent enters the box. Arrows are spread
// out in their parents' order, unless a box above leaves room for only one.
func (c *cell) port(parent *cell) int {
	if c.in != c.box.x+c.box.width/2 {
		return c.in
	}
	before := 0
	for _, other := range c.up {
		if other.rank < parent.rank {
			before++
		}
	}
	spread := min(portGap*(len(c.up)-1), c.box.width-2*boxPadding)
	return c.in - spread/2 + spread*before/max(len(c.up)-1, 1)
}
