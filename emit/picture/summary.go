package picture

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/calcc-dev/calcc/planner"
)

const (
	summaryRows  = 10 // before the answer's
	summaryTools = 3  // named in a row
)

// addSummary gives a node to each run of rounds, and one to the answer if there
// is only one.
func (d *diagram) addSummary(plan *planner.Plan, results []Result) {
	tasks, rounds := plan.Tasks, plan.Cost().Rounds
	answers := answerNames(plan)
	if len(answers) == 0 {
		tasks, rounds = tasks[:len(tasks)-1], rounds-1
	}
	run := (rounds + summaryRows - 1) / summaryRows
	var rows []tally
	for first := 1; first <= rounds; first += run {
		d.rounds = append(d.rounds, roundsLabel(first, min(first+run-1, rounds)))
		rows = append(rows, tally{calls: map[string]int{}})
	}
	for i := range tasks {
		row := &rows[(tasks[i].Round-1)/run]
		row.calls[toolName(plan, &tasks[i])]++
		row.answers += len(answers[i])
	}
	for i, row := range rows {
		d.nodes = append(d.nodes, row.node("rows"+strconv.Itoa(i)))
	}

	if len(answers) == 0 {
		d.rounds = append(d.rounds, roundsLabel(rounds+1, rounds+1))
		d.nodes = append(d.nodes, taskNode(plan, len(tasks), resultOf(plan, results, len(tasks))))
	}
	for i := 1; i < len(d.nodes); i++ {
		d.nodes[i].round, d.nodes[i].parents = i, []int{i - 1}
	}
}

// tally counts what a run of rounds holds.
type tally struct {
	calls   map[string]int // by tool
	answers int
}

func (t tally) node(id string) node {
	commonestFirst := func(a, b string) int { return cmp.Or(t.calls[b]-t.calls[a], cmp.Compare(a, b)) }
	var tools []string
	total := 0
	for _, tool := range slices.SortedFunc(maps.Keys(t.calls), commonestFirst) {
		tools = append(tools, grouped(t.calls[tool])+" "+tool)
		total += t.calls[tool]
	}
	n := node{id: id, value: count(total, "task"), detail: clip(strings.Join(tools, ", "), detailLength), isAnswer: t.answers > 0}
	if n.isAnswer {
		n.value += ", " + count(t.answers, "answer")
	}
	if len(tools) > summaryTools {
		tools = append(tools[:summaryTools], "…")
	}
	n.call = strings.Join(tools, ", ")
	return n
}
