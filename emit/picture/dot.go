package picture

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/planner"
)

const dotOpening = `digraph plan {
  graph [label="%s", fontname="monospace", fontsize=11, ranksep=0.35, nodesep=0.2]
  node [shape=box, style="rounded,filled", color="#b4bac9", fillcolor="#ffffff", fontname="monospace", fontsize=11]
  edge [color="#8d95a8", arrowsize=0.6]
`

// DOT writes the plan in Graphviz's language.
func DOT(w io.Writer, plan *planner.Plan) error {
	const chainStroke = `color="#4f46e5", penwidth=2`
	// Graphviz reads HTML entities even in a quoted string.
	text := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;").Replace

	d := newDiagram(plan)
	var b bytes.Buffer
	fmt.Fprintf(&b, dotOpening, d.caption)
	ranks := make([]string, len(d.rounds))
	for i := range d.nodes {
		n := &d.nodes[i]
		ranks[n.round] += "; " + n.id
		style := ""
		if n.onChain {
			style = `, fillcolor="#eef0ff", ` + chainStroke
		}
		if n.isAnswer {
			style += ", peripheries=2"
		}
		fmt.Fprintf(&b, "  %s [label=\"%s\\n%s\"%s]\n", n.id, text(n.call), text(n.lead+n.value), style)
		for _, p := range n.parents {
			var strokes []string
			if isChainLink(&d.nodes[p], n) {
				strokes = append(strokes, chainStroke)
			}
			if slices.Contains(n.waits, p) {
				strokes = append(strokes, "style=dashed")
			}
			if style = ""; strokes != nil {
				style = " [" + strings.Join(strokes, ", ") + "]"
			}
			fmt.Fprintf(&b, "  %s -> %s%s\n", d.nodes[p].id, n.id, style)
		}
	}
	for i, label := range d.rounds {
		fmt.Fprintf(&b, "  {rank=same; r%d [label=\"%s\", shape=plaintext, fontcolor=\"#5f6779\"]%s}\n", i, label, ranks[i])
		if i > 0 {
			fmt.Fprintf(&b, "  r%d -> r%d [style=invis]\n", i-1, i)
		}
	}
	b.WriteString("}\n")
	_, err := b.WriteTo(w)
	return err
}
