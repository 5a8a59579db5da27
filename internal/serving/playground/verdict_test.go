package playground

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/running/platform"
)

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		source             string
		results            []string
		agreement, refusal string
	}{
		{"1e-7 * 3", []string{"3e-7"}, "The agent agrees: 0.0000003", ""},
		{"1e20 * 3", []string{"3e20"}, "The agent agrees: 300000000000000000000", ""},
		{"0.1 + 0.2", []string{"0.30000000000000004"}, "The agent agrees: 0.3, but for float64's rounding, which gave 0.30000000000000004", ""},
		{"r = calc.sqrt(x=9); r, r/4", []string{"3", "0.75"}, "The agent agrees: [3, 0.75]", ""},
		{"1 + 2", []string{"4"}, "", "task 0 (add) answered 4, but should answer 3"},
		{"1 + 2", nil, "", "the plan has 1 tasks, and 0 were run"},
	} {
		req := request{Source: c.source}
		for _, text := range c.results {
			req.Tasks = append(req.Tasks, platform.NewTask("", dispatch.Status{State: dispatch.Completed, Text: text}))
		}
		rep := ask(t, "check", req)
		assert.Equal(t, c.agreement, rep.Agreement)
		if c.refusal != "" {
			require.NotNil(t, rep.Error, c.source)
			assert.Equal(t, c.refusal, rep.Error.Message)
		}
	}
}

func TestARunFillsInThePicture(t *testing.T) {
	req := request{Source: "calc.sqrt(x=9) / 4"}
	assert.NotContains(t, ask(t, "compile", req).Planned.SVG, "0.75")
	for _, text := range []string{"3", "0.75"} {
		req.Tasks = append(req.Tasks, platform.NewTask("", dispatch.Status{State: dispatch.Completed, Text: text}))
	}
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
		req := request{Source: c.source, Mode: "as-written"}
		for _, status := range c.statuses {
			req.Tasks = append(req.Tasks, platform.NewTask("", status))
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
	req := request{Source: "10 / 3", Tasks: []platform.Task{platform.NewTask("", dispatch.Status{State: dispatch.Completed, Text: "3.33"})}}
	assert.Contains(t, ask(t, "check", req).Error.Hint, "Within")
	req.Within = "0.005"
	assert.Equal(t, "The agent agrees: 3.3333333333333335, to within 0.005: it gave 3.33", ask(t, "check", req).Agreement)
}
