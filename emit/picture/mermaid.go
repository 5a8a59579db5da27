package picture

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/calcc-dev/calcc/planner"
)

// longestLink is the most ranks that Mermaid lets a link ask to span.
const longestLink = 10

// Mermaid writes the plan as a Mermaid flowchart.
func Mermaid(w io.Writer, plan *planner.Plan) error {
	d := newDiagram(plan)
	var b bytes.Buffer
	fmt.Fprintf(&b, "flowchart TD\n  accTitle: %s\n", d.caption)

	// Mermaid has no ranks to assign. Each link asks to span its rounds instead,
	// and invisible links hold the labels of the rounds in a column.
	for i, label := range d.rounds {
		fmt.Fprintf(&b, "  r%d[\"%s\"]:::round\n", i, label)
		if i > 0 {
			fmt.Fprintf(&b, "  r%d ~~~ r%d\n", i-1, i)
		}
	}
	held := make([]bool, len(d.nodes)) // in its round, by a link of the right length
	for i := range d.nodes {
		n := &d.nodes[i]
		class := ""
		if n.onChain {
			class = ":::chain"
		}
		opening, closing := "(", ")"
		if n.isAnswer {
			opening, closing = "[[", "]]" // a double border
		}
		fmt.Fprintf(&b, "  %s%s\"%s<br>%s\"%s%s\n", n.id, opening, mermaidText(n.call), mermaidText(n.lead+n.value), closing, class)
		for _, p := range n.parents {
			parent := &d.nodes[p]
			span := n.round - parent.round
			link := strings.Repeat("-", 1+min(span, longestLink))
			if slices.Contains(n.waits, p) {
				link = "-" + strings.Repeat(".", min(span, longestLink)) + "-"
			} else if isChainLink(parent, n) {
				link = "=="
			}
			fmt.Fprintf(&b, "  %s %s> %s\n", parent.id, link, n.id)
			held[p] = held[p] || span <= longestLink
		}
	}
	for i, n := range d.nodes {
		if !held[i] && n.round+1 < len(d.rounds) {
			fmt.Fprintf(&b, "  %s ~~~ r%d\n", n.id, n.round+1)
		}
	}
	b.WriteString("  classDef round fill:none,stroke:none\n  classDef chain fill:#4f46e5,stroke:#4f46e5,color:#fff\n")
	_, err := b.WriteTo(w)
	return err
}

// mermaidText writes as an entity each character that might mean something to
// Mermaid, or to the Markdown, HTML and TeX that it looks for in a label.
func mermaidText(text string) string {
	var b strings.Builder
	var previous rune
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" (),=+-−×÷≈…?", r) || r == '.' && unicode.IsDigit(previous) {
			b.WriteRune(r)
		} else {
			b.WriteString("#" + strconv.Itoa(int(r)) + ";")
		}
		previous = r
	}
	return b.String()
}
