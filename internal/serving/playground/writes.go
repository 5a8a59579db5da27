package playground

import (
	"math"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/emit"
	"github.com/calcc-dev/calcc/internal/library/shorten"
	"github.com/calcc-dev/calcc/internal/running/check"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/running/platform"
	"github.com/calcc-dev/calcc/planner"
)

// write is a call that may change something. The page asks before it runs one.
type write struct {
	Task int    `json:"task"`
	Call string `json:"call"`
	Fate string `json:"fate,omitempty"` // after a run
}

var fates = map[dispatch.Fate]string{
	dispatch.FateUnknown:    "may have been made",
	dispatch.FateMade:       "made",
	dispatch.FateFailed:     "failed",
	dispatch.FateNotStarted: "not made",
}

// addWrites lists every write, since the one that matters may be the last.
func (r *report) addWrites(plan *planner.Plan, named namedAgents) {
	if len(plan.Tasks) > maxBodyTasks {
		return // the page does not run it
	}
	for _, step := range emit.Steps(plan) {
		if step.Call == nil || named.reads(step.Call.AgentID, step.Call.Tool) {
			continue
		}
		r.Writes = append(r.Writes, write{Task: step.Task, Call: spellCall(step)})
	}
}

// addFates says what became of each write, and gives one that completed the arguments that it got.
func (r *report) addFates(run check.Run) {
	made := map[int]emit.Step{}
	for _, step := range run.Steps() {
		made[step.Task] = step
	}
	for i := range r.Writes {
		w := &r.Writes[i]
		w.Fate = fates[run.Status(w.Task).Fate()]
		if step, ok := made[w.Task]; ok {
			w.Call = spellCall(step)
		}
	}
}

// spellCall leaves out the step's result.
func spellCall(step emit.Step) string {
	var line strings.Builder
	_ = emit.WriteSteps(&line, []emit.Step{{Task: step.Task, Call: step.Call, Args: step.Args, Value: math.NaN()}}) // a Builder never fails
	return shorten.End(strings.TrimSpace(line.String()), maxValue)
}

// reads reports whether a tool was registered as one that changes nothing.
func (named namedAgents) reads(agentID, tool string) bool {
	return slices.ContainsFunc(named, func(a namedAgent) bool {
		return a.ID == agentID && slices.ContainsFunc(a.Capabilities.Tools, func(t platform.Tool) bool { return t.Name == tool && t.Reads() })
	})
}
