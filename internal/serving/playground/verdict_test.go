package playground

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/running/platform"
)

func answers(texts ...string) (tasks []platform.Task) {
	for _, text := range texts {
		tasks = append(tasks, platform.NewTask("", dispatch.Status{State: dispatch.Completed, Text: text}))
	}
	return tasks
}

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		source             string
		results            []string
		agreement, refusal string
	}{
		{"1e-7 * 3", []string{"3e-7"}, "The agent agrees: 0.0000003", ""},
		{"1e20 * 3", []string{"3e20"}, "The agent agrees: 300000000000000000000", ""},
		{"0.1 + 0.2", []string{"0.30000000000000004"}, "The agent agrees: 0.3, but for float64's rounding, which gave 0.30000000000000004", ""},
		{"r = calc.sqrt(x=9); r + 1, r/4", []string{"3", "4", "0.75"}, "The agent agrees: [4, 0.75]", ""},
		{"calc.sqrt(x=9) > 2", []string{"3"}, "The tools' answers give true", ""},
		{"1 + 2", []string{"4"}, "", "task 0 (add) answered 4, but should answer 3"},
		{"1 + 2", nil, "", "the plan has 1 tasks, and 0 were run"},
	} {
		rep := ask(t, "check", request{Source: c.source, Stages: [][]platform.Task{answers(c.results...)}})
		assert.Equal(t, c.agreement, rep.Agreement)
		if c.refusal != "" {
			require.NotNil(t, rep.Error, c.source)
			assert.Equal(t, c.refusal, rep.Error.Message)
		}
	}
}

func TestRepliesLeadToTheNextStage(t *testing.T) {
	req := request{Source: "sum(calc.sqrt(x=k) for k in 0..calc.sqrt(x=1)) * 0.1 + 0.2", Mode: "as-written"}
	rep := compile(t, req)
	assert.True(t, rep.Runs)
	assert.Empty(t, rep.Body, "a first stage is not the program")
	for i, replies := range [][]platform.Task{answers("1"), answers("0", "1", "1", "0.1", "0.30000000000000004")} {
		next := ask(t, "check", req).Next
		require.NotNil(t, next)
		assert.Equal(t, i == 0, next.Drawing.Cut != "")
		assert.False(t, next.MayWrite)
		req.Stages = append(req.Stages, replies)
	}
	assert.Equal(t, "The agent agrees: 0.3, but for float64's rounding, which gave 0.30000000000000004", ask(t, "check", req).Agreement)

	req.Stages = append(req.Stages, answers("1"))
	assert.Equal(t, "more stages were run than the program has", ask(t, "check", req).Error.Message)
}

func TestAnExactTaskIsChecked(t *testing.T) {
	req := request{Source: "calc.sqrt(x=9) * 0.1", Target: "calcc", Stages: [][]platform.Task{answers("3", "0.30000000000000004")}}
	rep := ask(t, "check", req)
	assert.Contains(t, rep.Error.Message, "should answer 0.3")
	assert.Equal(t, failed, rep.Planned.Boxes[1].State)
}

func TestARunFillsInThePicture(t *testing.T) {
	req := request{Source: "calc.sqrt(x=9) / 4"}
	assert.NotContains(t, ask(t, "compile", req).Planned.SVG, "0.75")
	req.Stages = append(req.Stages, answers("3", "0.75"))
	assert.Contains(t, ask(t, "check", req).Planned.SVG, "0.75")
}

func TestEachBoxShowsWhatBecameOfIt(t *testing.T) {
	answered := func(text string) dispatch.Status { return dispatch.Status{State: dispatch.Completed, Text: text} }
	stopped := func(cause dispatch.Cause) dispatch.Status {
		return dispatch.Status{State: dispatch.Failed, Text: "why", Cause: cause}
	}
	for _, c := range []struct {
		source   string
		statuses []dispatch.Status
		states   []state
		errors   int
		shown    string
	}{
		{"calc.sqrt(x=9) + calc.sqrt(x=4)", []dispatch.Status{answered("3"), stopped(dispatch.Refused), stopped(dispatch.ParentFailed)}, []state{completed, failed, skipped}, 1, ">3<"},
		{"calc.sqrt(x=9) + calc.sqrt(x=4)", []dispatch.Status{stopped(dispatch.NotMade), stopped(dispatch.NoAnswer), stopped(dispatch.ParentFailed)}, []state{failed, failed, skipped}, 2, ">no answer<"},
		{"calc.sqrt(x=9).bid + 1", []dispatch.Status{answered(`{"ask":3}`), stopped(dispatch.NotMade)}, []state{failed, skipped}, 1, "ask&#34;:3}<"},
		{"(1 + 2) * 4", []dispatch.Status{answered("5"), answered("20")}, []state{failed, completed}, 1, ">20<"},
	} {
		req := request{Source: c.source, Mode: "as-written", Stages: make([][]platform.Task, 1)}
		for _, status := range c.statuses {
			req.Stages[0] = append(req.Stages[0], platform.NewTask("", status))
		}
		rep := ask(t, "check", req)
		var states []state
		for _, b := range rep.Planned.Boxes {
			states = append(states, b.State)
		}
		assert.Equal(t, c.states, states, c.source)
		assert.Len(t, rep.Error.Others, c.errors-1, c.source)
		assert.Contains(t, rep.Planned.SVG, c.shown)
	}
}

func TestWithinAcceptsAnAgentThatRounds(t *testing.T) {
	req := request{Source: "10 / 3", Stages: [][]platform.Task{answers("3.33")}}
	assert.Contains(t, ask(t, "check", req).Error.Hint, "Within")
	req.Within = "0.005"
	assert.Equal(t, "The agent agrees: 3.3333333333333335, to within 0.005: it gave 3.33", ask(t, "check", req).Agreement)
}
