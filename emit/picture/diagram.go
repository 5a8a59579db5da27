// Package picture draws a plan: as SVG, which needs no other program, or as the
// source of a Mermaid or Graphviz diagram.
//
// Every picture runs downwards by rounds, gives each task's value, or "?" if that
// arrives only at run time, and marks one longest chain and each of several
// answers. Tasks have the names that they have in package emit's listings. A plan
// past [MaxSize] is summarised by rounds. The same plan always gives the same
// bytes, and text from a program, a target or a title never becomes markup.
package picture

import (
	"slices"
	"strconv"

	"github.com/calcc-dev/calcc/emit"
	"github.com/calcc-dev/calcc/planner"
)

// MaxSize is the most tasks and arrows, counted together, that a picture shows
// one by one. It keeps a diagram within the 500 links that Mermaid accepts.
const MaxSize = 500

// diagram is what a picture says, in any format.
type diagram struct {
	caption string
	rounds  []string // the label of each row
	nodes   []node   // parents first
}

// node is a box of two lines:
//
//	t0 × t1     call
//	t2 = 225    lead, then value
//
// One of several answers has its name before the lead: "tax: t2 = 225".
type node struct {
	id                string
	call, lead, value string
	detail            string // the call in the tool's own words, with every digit
	round             int    // a position in diagram.rounds
	parents           []int  // positions in diagram.nodes, each once
	waits             []int  // those of them from which it takes nothing, whose arrows are dashed
	onChain           bool
	isAnswer          bool // one of several
}

func newDiagram(plan *planner.Plan, results ...Result) *diagram {
	cost := plan.Cost()
	d := &diagram{caption: count(cost.Tasks, "task") + " in " + count(cost.Rounds, "round")}
	if !d.addTasks(plan, results) {
		*d = diagram{caption: d.caption + ", summarised"}
		d.addSummary(plan, results)
	}
	d.markChain()
	return d
}

// addTasks gives each task a node, and reports whether they all fit.
func (d *diagram) addTasks(plan *planner.Plan, results []Result) bool {
	size := len(plan.Tasks)
	if size > MaxSize {
		return false
	}
	answers := answerNames(plan)
	for i, task := range plan.Tasks {
		n := taskNode(plan, i, resultOf(plan, results, i))
		n.markAnswer(answers[i])
		n.round = task.Round - 1
		for _, arg := range task.Args {
			if arg.Task >= 0 && !slices.Contains(n.parents, arg.Task) {
				n.parents = append(n.parents, arg.Task)
			}
		}
		n.waits = emit.Waits(&task)
		for _, parent := range task.After {
			if !slices.Contains(n.parents, parent) {
				n.parents = append(n.parents, parent)
			}
		}
		if size += len(n.parents); size > MaxSize {
			return false
		}
		d.nodes = append(d.nodes, n)
	}
	for round := range plan.Cost().Rounds {
		d.rounds = append(d.rounds, roundsLabel(round+1, round+1))
	}
	return true
}

// markChain walks back from the last round, through one node of each.
func (d *diagram) markChain() {
	n := &d.nodes[slices.IndexFunc(d.nodes, func(n node) bool { return n.round == len(d.rounds)-1 })]
	for n.onChain = true; n.round > 0; n.onChain = true {
		latest := slices.IndexFunc(n.parents, func(p int) bool { return d.nodes[p].round == n.round-1 })
		n = &d.nodes[n.parents[latest]]
	}
}

// isChainLink reports whether the arrow from parent to child is part of the marked chain.
func isChainLink(parent, child *node) bool {
	return parent.onChain && child.onChain && parent.round+1 == child.round
}

func roundsLabel(first, last int) string {
	if first == last {
		return "round " + grouped(first)
	}
	return "rounds " + grouped(first) + "–" + grouped(last)
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return grouped(n) + " " + noun
}

// grouped writes a count with commas between its thousands.
func grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return grouped(n/1000) + "," + strconv.Itoa(1000 + n%1000)[1:]
}
