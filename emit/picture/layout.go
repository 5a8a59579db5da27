package picture

import (
	"iter"
	"math"
)

// Sizes, in pixels.
const (
	boxHeight   = 42
	boxPadding  = 9
	minBoxWidth = 64
	boxMargin   = 7 // kept clear on each side of a box
	laneMargin  = 4

	// A round wider than this is folded into stacks.
	foldWidth = 760
	maxTiers  = 8
	tierShift = 14
	tierGap   = 7

	minGutter = 26
	maxGutter = 72
)

type rectangle struct{ x, y, width, height int }

func (r rectangle) bottom() int { return r.y + r.height }

// layout is a diagram with a place for everything. Its top left corner is at 0, 0.
type layout struct {
	*diagram
	rows          rows
	bands         []band
	width, height int
}

// band is the height that a round takes. Arrows are vertical within a band, and
// move sideways only in the gutters between bands, where there is no box.
type band struct{ top, bottom int }

func newLayout(d *diagram) *layout {
	l := &layout{diagram: d, rows: arrange(d)}
	left, right := math.MaxInt, math.MinInt
	for _, row := range l.rows {
		stacks := fold(row)
		placeUnderParents(stacks)
		l.addBand(row, stacks)
		last := stacks[len(stacks)-1]
		left, right = min(left, stacks[0].x), max(right, last.x+last.width)
	}
	l.width = right - left
	for _, row := range l.rows {
		for _, c := range row {
			c.moveRight(-left)
		}
	}
	return l
}

func (c *cell) moveRight(by int) { c.box.x, c.in, c.out = c.box.x+by, c.in+by, c.out+by }

// stack is a lane, or a cascade of neighbouring boxes of one round. Each box is
// a step to the right of the one above, which leaves every arrow a straight way
// in on the right and out on the left:
//
//	   │    │ │
//	┌──┴───┐│ │
//	└┬─────┘│ │
//	 │┌─────┴┐│
//	 │└┬─────┘│
//	 │ │┌─────┴┐
//	 │ │└──┬───┘
type stack struct {
	cells    []*cell
	x, width int // with its margins
}

// fold splits a row into the shallowest stacks that fit foldWidth, or failing
// that into the narrowest.
func fold(row []*cell) []stack {
	best, narrowest := 0, math.MaxInt
	for tiers := 1; tiers <= maxTiers && narrowest > foldWidth; tiers++ {
		width := 0
		for s := range split(row, tiers) {
			width += s.width
		}
		if width < narrowest-minBoxWidth { // a tier must earn its height
			best, narrowest = tiers, width
		}
	}
	stacks := make([]stack, 0, len(row))
	for s := range split(row, best) {
		s.cascade()
		stacks = append(stacks, s)
	}
	return stacks
}

// split yields the row's lanes one by one, and its boxes up to tiers at a time.
func split(row []*cell, tiers int) iter.Seq[stack] {
	return func(yield func(stack) bool) {
		for rest := row; len(rest) > 0; {
			n, widest := 0, 0
			for ; n < min(tiers, len(rest)) && !rest[n].isLane; n++ {
				widest = max(widest, rest[n].box.width)
			}
			s := stack{cells: rest[:1], width: 2 * laneMargin}
			if n > 0 {
				s = stack{cells: rest[:n], width: widest + (n-1)*tierShift + 2*boxMargin}
			}
			if !yield(s) {
				return
			}
			rest = rest[len(s.cells):]
		}
	}
}

// cascade places the cells as if the stack were at 0, 0.
func (s stack) cascade() {
	if c := s.cells[0]; c.isLane {
		c.box.x, c.in, c.out = laneMargin, laneMargin, laneMargin
		return
	}
	last := len(s.cells) - 1
	width := s.width - last*tierShift - 2*boxMargin
	for i, c := range s.cells {
		c.box = rectangle{boxMargin + i*tierShift, i * (boxHeight + tierGap), width, boxHeight}
		c.in, c.out = c.box.x+width/2, c.box.x+width/2
		if i > 0 {
			c.in = c.box.x + width - tierShift/2
		}
		if i < last {
			c.out = c.box.x + tierShift/2
		}
	}
}

// placeUnderParents puts each stack as near as it can be to below its parents,
// with none overlapping or out of order. That is an isotonic regression: a run of
// stacks that would overlap moves as one, to the mean of where they want to be.
func placeUnderParents(stacks []stack) {
	type run struct {
		first       int
		sum, weight float64
	}
	runs := make([]run, 0, len(stacks))
	packed := 0
	for i := range stacks {
		s := &stacks[i]
		s.x, packed = packed, packed+s.width
		wish, weight := s.wish()
		r := run{i, float64((wish - s.x) * weight), float64(weight)}
		for len(runs) > 0 {
			before := runs[len(runs)-1]
			if before.sum*r.weight <= r.sum*before.weight {
				break
			}
			r, runs = run{before.first, before.sum + r.sum, before.weight + r.weight}, runs[:len(runs)-1]
		}
		runs = append(runs, r)
	}
	for i := range stacks {
		if len(runs) > 1 && runs[1].first == i {
			runs = runs[1:]
		}
		shift := int(math.Round(runs[0].sum / runs[0].weight))
		stacks[i].x += shift
		for _, c := range stacks[i].cells {
			c.moveRight(stacks[i].x)
		}
	}
}

// wish returns where the stack would like to be, and how much that counts.
// Boxes give way to lanes, so that a long arrow stays straight.
func (s stack) wish() (x, weight int) {
	arrows := 0
	for _, c := range s.cells {
		for _, parent := range c.up {
			x, arrows = x+parent.out-c.in, arrows+1
		}
	}
	if s.cells[0].isLane {
		return x, 1000
	}
	return x / max(arrows, 1), 1
}

// addBand puts a row below the others. The further its arrows run sideways, the
// deeper the gutter above it, so that they can be told apart.
func (l *layout) addBand(row []*cell, stacks []stack) {
	reach, tiers := 0, 0
	for _, s := range stacks {
		tiers = max(tiers, len(s.cells))
		for _, c := range s.cells {
			for _, parent := range c.up {
				reach = max(reach, c.in-parent.out, parent.out-c.in)
			}
		}
	}
	var b band
	if len(l.bands) > 0 {
		b.top = l.height + min(max(minGutter, 16+reach/7), maxGutter)
	}
	b.bottom = b.top + tiers*(boxHeight+tierGap) - tierGap
	for _, c := range row {
		c.box.y += b.top
	}
	l.bands, l.height = append(l.bands, b), b.bottom
}

func (n *node) width() int {
	text := max(textWidth(n.call), textWidth(n.lead)+textWidth(n.value))
	return max(minBoxWidth, (text+2*boxPadding+1)&^1) // even, so that its middle is a whole pixel
}

// textWidth bounds the width of text in a monospace font of 12 pixels.
func textWidth(text string) int {
	const firstWide = '\u2600' // symbols, East Asian scripts and emoji follow
	columns := 0
	for _, r := range text {
		if columns++; r >= firstWide {
			columns++
		}
	}
	return (columns*29 + 3) / 4
}
