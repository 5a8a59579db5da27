package playground

import (
	"fmt"
	"math"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit"
	"github.com/calcc-dev/calcc/internal/library/shorten"
	"github.com/calcc-dev/calcc/internal/running/check"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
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

// writesOf lists every write, since the one that matters may be the last.
func writesOf(plan *planner.Plan) (writes []write) {
	for _, step := range emit.Steps(plan) {
		if call := plan.Calls[plan.Tasks[step.Task].Node]; step.Call != nil && call != nil && call.IsWrite {
			writes = append(writes, write{Task: step.Task, Call: spellCall(step)})
		}
	}
	return writes
}

// addFates says what became of each write of a stage. Those that were sent come with the arguments that they got.
func (r *report) addFates(run check.Run, sent []ast.Write) {
	r.Writes = writesOf(run.Plan)
	for i := range r.Writes {
		w := &r.Writes[i]
		fate := run.Status(w.Task).Fate()
		if w.Fate = fates[fate]; fate != dispatch.FateNotStarted {
			w.Call, sent = fmt.Sprintf("t%d = %s", w.Task, sent[0].Call), sent[1:]
		}
	}
}

// spellCall leaves out the step's result.
func spellCall(step emit.Step) string {
	var line strings.Builder
	_ = emit.WriteSteps(&line, []emit.Step{{Task: step.Task, Call: step.Call, Args: step.Args, Value: math.NaN()}}) // a Builder never fails
	return shorten.End(strings.TrimSpace(line.String()), maxValue)
}

// laterWrites quotes the writes in a program's text that are not in plan.
func laterWrites(program *ast.Program, plan *planner.Plan, named namedAgents) (quotes []string) {
	listed := map[ast.Span]bool{}
	for _, call := range plan.Calls {
		listed[call.Span] = true
	}
	for id, node := range program.Nodes {
		if node.Kind != ast.ToolCallExpr || listed[node.Span] {
			continue
		}
		listed[node.Span] = true
		if parts := program.Children(ast.ID(id)); !named.reads(program.Text(parts[0]), program.Text(parts[1])) {
			quotes = append(quotes, shorten.End(program.Source[node.Span.Start:node.Span.End], maxValue))
		}
	}
	return quotes
}

// reads reports whether a tool, named as in a program, was registered as one that changes nothing.
func (named namedAgents) reads(agent, tool string) (reads bool) {
	for _, a := range named {
		for _, t := range a.Capabilities.Tools {
			if a.name == agent && (t.Name == tool || strings.ReplaceAll(t.Name, "-", "_") == tool) {
				if reads = t.Reads(); !reads {
					return false
				}
			}
		}
	}
	return reads
}
