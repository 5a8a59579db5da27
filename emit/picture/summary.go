package picture

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/planner"
)

const (
	summaryRows  = 10 // before the answer's
	summaryTools = 3  // named in a row
)

// addSummary gives a node to each run of rounds, and one to the answer.
func (d *diagram) addSummary(plan *planner.Plan) {
	answer := len(plan.Tasks) - 1
	earlier := plan.Cost().Rounds - 1
	run := (earlier + summaryRows - 1) / summaryRows
	var rows []map[ast.Op]int
	for first := 1; first <= earlier; first += run {
		d.rounds = append(d.rounds, roundsLabel(first, min(first+run-1, earlier)))
		rows = append(rows, map[ast.Op]int{})
	}
	for _, task := range plan.Tasks[:answer] {
		rows[(task.Round-1)/run][task.Op]++
	}
	for i, calls := range rows {
		d.nodes = append(d.nodes, summaryNode(plan, i, calls))
	}

	d.rounds = append(d.rounds, roundsLabel(earlier+1, earlier+1))
	d.nodes = append(d.nodes, taskNode(plan, answer))
	for i := 1; i < len(d.nodes); i++ {
		d.nodes[i].round, d.nodes[i].parents = i, []int{i - 1}
	}
}

func summaryNode(plan *planner.Plan, row int, calls map[ast.Op]int) node {
	commonestFirst := func(a, b ast.Op) int { return cmp.Or(calls[b]-calls[a], cmp.Compare(a, b)) }
	var tools []string
	total := 0
	for _, op := range slices.SortedFunc(maps.Keys(calls), commonestFirst) {
		tools = append(tools, grouped(calls[op])+" "+toolName(plan, op))
		total += calls[op]
	}
	n := node{id: "rows" + strconv.Itoa(row), value: count(total, "task"), detail: strings.Join(tools, ", ")}
	if len(tools) > summaryTools {
		tools = append(tools[:summaryTools], "…")
	}
	n.call = strings.Join(tools, ", ")
	return n
}
