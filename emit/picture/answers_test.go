package picture

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/planner"
	"github.com/calcc-dev/calcc/planner/target"
)

// lookUp is `w = weather.now(city=text, days=[n, 2]); name = w.high - x; name, 3 + 4`, with n and x inputs.
func lookUp(text, name string) *planner.Plan {
	nan := math.NaN()
	call := &graph.ToolCall{Agent: "weather", Tool: "now", Params: []ast.Datum[int]{
		{Name: "city", Kind: ast.KindText, Text: text},
		{Name: "days", Kind: ast.KindList, Items: []ast.Datum[int]{ast.Scalar(0), ast.Scalar(1)}},
	}}
	return &planner.Plan{
		Target: target.Default(),
		Tasks: []planner.Task{
			{Op: ast.Call, Call: call, Round: 1, Value: nan, Args: []planner.Operand{{Task: planner.Input, Name: "n", Value: 1}, {Task: planner.Literal, Value: 2}}},
			{Op: ast.Add, Round: 1, Value: 7, Args: []planner.Operand{{Task: planner.Literal, Value: 3}, {Task: planner.Literal, Value: 4}}},
			{Op: ast.Add, Round: 2, Value: nan, Args: []planner.Operand{{Task: 0, Name: "high", Value: nan}, {Task: planner.Input, Name: "x", Value: -1}}},
		},
		Answer: ast.Datum[int]{Kind: ast.KindList, Items: []ast.Datum[int]{{Name: name, Number: 2}, ast.Scalar(1)}},
	}
}

// withSeveralAnswers cuts a plan off after its deepest task so far, and answers with what is left unused.
func withSeveralAnswers(plan *planner.Plan) *planner.Plan {
	deepest := 0
	for i, task := range plan.Tasks[:len(plan.Tasks)/2+1] {
		if task.Round >= plan.Tasks[deepest].Round {
			deepest = i
		}
	}
	plan.Tasks, plan.Answer = plan.Tasks[:deepest+1], ast.Datum[int]{Kind: ast.KindList}
	used := map[int]bool{}
	for i, task := range slices.Backward(plan.Tasks) {
		if !used[i] {
			plan.Answer.Items = append(plan.Answer.Items, ast.Scalar(i))
		}
		for _, arg := range task.Args {
			used[arg.Task] = true
		}
	}
	return plan
}

func TestCallsInputsAndAnswersAreLabelled(t *testing.T) {
	var labels []string
	for _, n := range newDiagram(lookUp("Oslo", "spread")).nodes {
		labels = append(labels, n.call, n.lead+n.value, n.detail)
	}
	assert.Equal(t, []string{
		`weather.now(city="Oslo", days=[n, 2])`, "t0 = ?", `t0 = weather.now(city="Oslo", days=[n, 2]) = ?`,
		"3 + 4", "answer 2: t1 = 7", "answer 2: t1 = add(3, 4) = 7",
		"t0.high + -x", "spread: t2 = ?", "spread: t2 = add(t0.high, -x) = ?",
	}, labels)
}

func TestARunShowsWhatBecameOfEachTask(t *testing.T) {
	var svg strings.Builder
	require.NoError(t, Run(&svg, lookUp("Oslo", "spread"), []Result{{Reply: `<b>"warm"`}, {Value: 8}, {Fault: "not run", Reason: "no <high>"}}))
	titles := map[string]string{}
	for _, box := range readSVG(t, svg.String()).Groups[0].Groups {
		titles[box.Node] = box.Title
	}
	assert.Equal(t, map[string]string{
		"t0": `t0 = weather.now(city="Oslo", days=[n, 2]) = <b>"warm"`,
		"t1": "answer 2: t1 = add(3, 4) = 8",
		"t2": "spread: t2 = add(t0.high, -x): no <high>",
	}, titles)
	for _, label := range []string{">&lt;b&gt;&#34;warm&#34;<", ">8<", ">not run<"} {
		assert.Contains(t, svg.String(), label)
	}
}

func TestAProgramsTextStaysText(t *testing.T) {
	plan := lookUp(`<i>"&`, `</text>"]]\`)
	boxes := readSVG(t, format(SVG).text(t, plan)).Groups[0].Groups
	assert.Equal(t, `t0 = weather.now(city="<i>\"&", days=[n, 2]) = ?`, boxes[slices.IndexFunc(boxes, func(e element) bool { return e.Node == "t0" })].Title)
	assert.Contains(t, format(SVG).text(t, plan), `&lt;/text&gt;&#34;]]\: t2 = `)

	assert.Contains(t, format(Mermaid).text(t, plan), `city=#34;#60;i#62;#92;#34;#38;#34;`)
	assert.Contains(t, format(Mermaid).text(t, plan), `<br>#60;#47;text#62;#34;#93;#93;#92;#58; t2 = ?"]]:::chain`)
	assert.Contains(t, format(DOT).text(t, plan), `city=\"<i>\\\"&amp;\"`)
	assert.Contains(t, format(DOT).text(t, plan), `\n</text>\"]]\\: t2 = ?"`)
}

func TestSeveralAnswersAreLaidOut(t *testing.T) {
	for seed := range uint64(60) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			plan := withSeveralAnswers(randomPlan(seed, 2+2*int(seed), float64(seed%4)/4))
			checkGeometry(t, plan)
			assert.NotContains(t, format(Mermaid).text(t, plan), fmt.Sprint("r", plan.Cost().Rounds, "\n"), "a round that is not there")
		})
	}
}

func TestASummaryCountsAnswers(t *testing.T) {
	plan := &planner.Plan{Target: target.Default(), Answer: ast.Datum[int]{Kind: ast.KindList}}
	for range 1000 {
		plan.Answer.Items = append(plan.Answer.Items, ast.Scalar(addTask(plan, 1)))
	}
	for name, draw := range formats {
		assert.Contains(t, draw.text(t, plan), "1,000 tasks, 1,000 answers", name)
	}
}
