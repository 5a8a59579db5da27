package picture

import (
	"bytes"
	"fmt"
	"html"
	"io"

	"github.com/calcc-dev/calcc/planner"
)

// Style is the content of the one style element of every SVG. A page that puts a
// picture inline can allow it by its hash; it affects nothing outside the picture.
//
// A picture has its own background, so it can be read on any page, and follows
// the reader's choice of light or dark.
const Style = `
.calcc{font:12px ui-monospace,SFMono-Regular,Menlo,Consolas,"DejaVu Sans Mono",monospace}
.calcc text{fill:#1f2430;white-space:pre}
.calcc .paper{fill:#fff}
.calcc .band{fill:#f4f5f9}
.calcc .quiet{fill:#5f6779}
.calcc .strong{font-weight:700}
.calcc .heading{font:600 15px system-ui,sans-serif}
.calcc .arrows{fill:none;stroke:#8d95a8;stroke-width:1.2;stroke-linecap:round;stroke-linejoin:round}
.calcc .task{text-anchor:middle}
.calcc .task rect{fill:#fff;stroke:#b4bac9}
.calcc .arrows.chain{stroke:#4f46e5;stroke-width:2.2}
.calcc .task.chain rect{fill:#eef0ff;stroke:#4f46e5;stroke-width:1.8}
@media (prefers-color-scheme:dark){
.calcc text{fill:#e6e8ef}
.calcc .paper{fill:#14171f}
.calcc .band{fill:#1b1f2a}
.calcc .quiet{fill:#9aa2b5}
.calcc .arrows{stroke:#6b7488}
.calcc .task rect{fill:#232836;stroke:#4b5367}
.calcc .arrows.chain{stroke:#9b9cff}
.calcc .task.chain rect{fill:#292a55;stroke:#9b9cff}
}
`

const (
	pagePadding = 12
	bandPadding = 8
	innerBorder = 3  // of an answer's box, from its outer one
	lineHeight  = 28 // of a heading or the legend
	titleLength = 100
	legend      = "longest chain"
	legendWidth = 150
)

// SVG draws the plan. Each box is a group of class "task" whose data-node is the
// task's name, such as "t2"; the arrows that leave it have that data-from.
func SVG(w io.Writer, plan *planner.Plan) error { return newPanel(newDiagram(plan)).write(w) }

func (p panel) write(w io.Writer) error {
	var c canvas
	c.open(p.caption, p.outerWidth(), p.outerHeight()+lineHeight)
	c.panel(p, pagePadding, pagePadding)
	y := pagePadding + p.outerHeight() + lineHeight - bandPadding
	c.text("quiet caption", pagePadding+bandPadding, y, p.caption)
	c.legend(pagePadding+p.outerWidth(), y)
	return c.close(w)
}

// Comparison draws, as one SVG under a title, a program as written and beside it as planned.
func Comparison(w io.Writer, title string, written, planned *planner.Plan) error {
	const between = 2 * pagePadding
	title = clip(title, titleLength)
	left, right := newPanel(newDiagram(written)), newPanel(newDiagram(planned))
	width := max(left.outerWidth()+between+right.outerWidth(), textWidth(title)+legendWidth)

	var c canvas
	c.open(title+": "+left.caption+" as written, "+right.caption+" planned",
		width, 2*lineHeight+bandPadding+max(left.outerHeight(), right.outerHeight()))
	c.text("strong", pagePadding, lineHeight, title)
	c.legend(pagePadding+width, lineHeight)
	side := func(heading string, p panel, x int) {
		const y = pagePadding + 2*lineHeight
		c.text("heading", x, y-4, heading+": "+p.caption)
		c.panel(p, x, y+bandPadding)
	}
	side("As written", left, pagePadding)
	side("Planned", right, pagePadding+left.outerWidth()+between)
	return c.close(w)
}

// panel is a layout with the labels of its rounds down its left side.
type panel struct {
	*layout
	labels int // their width
}

func newPanel(d *diagram) panel {
	p := panel{layout: newLayout(d)}
	for _, label := range p.rounds {
		p.labels = max(p.labels, textWidth(label)+2*bandPadding)
	}
	return p
}

func (p panel) outerWidth() int {
	return max(p.labels+p.width+bandPadding, textWidth(p.caption)+legendWidth)
}

func (p panel) outerHeight() int { return p.height + 2*bandPadding }

type canvas struct{ bytes.Buffer }

func (c *canvas) printf(format string, args ...any) { fmt.Fprintf(c, format, args...) }

// open starts a picture with room for content of the given size.
func (c *canvas) open(description string, width, height int) {
	width, height = width+2*pagePadding, height+2*pagePadding
	c.printf(`<svg xmlns="http://www.w3.org/2000/svg" class="calcc" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img" aria-label="%s">`+"\n",
		width, height, html.EscapeString(description))
	c.printf("<style>%s</style>\n"+`<rect class="paper" width="%d" height="%d" rx="10"/>`+"\n", Style, width, height)
}

func (c *canvas) close(w io.Writer) error {
	c.printf("</svg>\n")
	_, err := c.WriteTo(w)
	return err
}

func (c *canvas) text(class string, x, y int, text string) {
	c.printf(`<text class="%s" x="%d" y="%d">%s</text>`+"\n", class, x, y, html.EscapeString(text))
}

func (c *canvas) legend(right, y int) {
	x := right - bandPadding - textWidth(legend)
	c.printf(`<path class="arrows chain" d="M%d %dh-18"/>`, x-bandPadding, y-4)
	c.text("quiet", x, y, legend)
}

func (c *canvas) panel(p panel, x, y int) {
	y += bandPadding
	for i, b := range p.bands {
		c.printf(`<rect class="band" x="%d" y="%d" width="%d" height="%d" rx="8"/>`,
			x, y+b.top-bandPadding, p.outerWidth(), b.bottom-b.top+2*bandPadding)
		c.text("quiet", x+bandPadding, y+b.top+boxHeight/2+4, p.rounds[i])
	}

	var boxes, chain canvas // each is drawn over the plain arrows
	c.printf(`<g transform="translate(%d %d)">`+"\n", x+(p.labels+p.outerWidth()-bandPadding-p.width)/2, y)
	for _, row := range p.rows {
		for _, cell := range row {
			if !cell.isLane {
				link, plain := p.arrows(cell)
				c.path("arrows", cell.node, plain)
				chain.path("arrows chain", cell.node, link)
				boxes.box(cell.node, cell.box)
			}
		}
	}
	c.printf("%s%s</g>\n", chain.Bytes(), boxes.Bytes())
}

func (c *canvas) path(class string, from *node, p path) {
	if len(p) > 0 {
		c.printf(`<path class="%s" data-from="%s" d="%s"/>`+"\n", class, from.id, []byte(p))
	}
}

func (c *canvas) box(n *node, r rectangle) {
	class := "task"
	if n.onChain {
		class += " chain"
	}
	c.printf(`<g class="%s" data-node="%s" transform="translate(%d %d)"><title>%s</title><rect x="%d" width="%d" height="%d" rx="6"/>`,
		class, n.id, r.x+r.width/2, r.y, html.EscapeString(n.detail), -r.width/2, r.width, r.height)
	if n.isAnswer {
		c.printf(`<rect x="%d" y="%d" width="%d" height="%d" rx="4"/>`, innerBorder-r.width/2, innerBorder, r.width-2*innerBorder, r.height-2*innerBorder)
	}
	c.printf(`<text y="17">%s</text><text y="33"><tspan class="quiet">%s</tspan><tspan class="strong">%s</tspan></text></g>`+"\n",
		html.EscapeString(n.call), html.EscapeString(n.lead), html.EscapeString(n.value))
}
