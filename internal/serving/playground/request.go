package playground

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/command/hint"
	"github.com/calcc-dev/calcc/internal/running/platform"
	"github.com/calcc-dev/calcc/internal/serving/gate"
	"github.com/calcc-dev/calcc/internal/serving/server"
	"github.com/calcc-dev/calcc/planner"
	"github.com/calcc-dev/calcc/planner/target"
)

// remedies words them as the page's controls.
var remedies = hint.Wording{
	ast.RemedyPrecompute:   "tick Precompute to work this part out here",
	ast.RemedyChangeTarget: "choose the target NAME",
	ast.RemedyAcceptError:  "type the error that you accept into Within",
	ast.RemedyDeclareAgent: "the tools that can be called are listed at the foot of this page",
}

// request is the state of the page's form.
type request struct {
	Source     string `json:"source"`
	Target     string `json:"target"`
	Mode       string `json:"mode"`
	Precompute bool   `json:"precompute"`
	Within     string `json:"within"` // as it was typed
	// Stages is what the router said of each task, for each stage that has been run.
	Stages [][]platform.Task `json:"stages"`

	options planner.Options
	agents  namedAgents
}

func (r *request) decode(body []byte) error {
	if err := json.Unmarshal(body, r); err != nil {
		return err
	}
	t, knownTarget := target.Builtin(cmp.Or(r.Target, target.DefaultName))
	mode, knownMode := planner.ParseMode(r.Mode)
	within, err := strconv.ParseFloat(r.Within, 64)
	switch {
	case r.Within != "" && (err != nil || !(within > 0) || math.IsInf(within, 0)):
		return fmt.Errorf("the error in Within must be a number above 0, such as 0.005, and not %.40q", r.Within)
	case !knownTarget:
		return fmt.Errorf("there is no target %.40q; there are %s", r.Target, strings.Join(target.Names(), ", "))
	case !knownMode && r.Mode != "":
		return fmt.Errorf("there is no mode %.40q; there are %s", r.Mode, strings.Join(planner.ModeNames(), ", "))
	}
	r.options = planner.Options{Target: t, Mode: mode, Precompute: r.Precompute, Within: within}
	return nil
}

// filler adds to a report what it finds out about a request's program.
type filler func(*report, context.Context, *request, *ast.Program) error

// reporter answers a request with a report. A program that is refused is still
// answered with 200, since half of what a person types is not yet a program.
type reporter struct {
	gate     *gate.Gate
	registry Registry
	fill     filler
}

func (h reporter) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, ok := server.ReadBody(w, r)
	if !ok {
		return
	}
	var req request
	if err := h.gate.Do(r.Context(), len(body), func() error { return req.decode(body) }); err != nil {
		fail(w, http.StatusBadRequest, err)
		return
	}

	var rep report
	err := h.gate.Compile(r.Context(), req.Source, func(ctx context.Context) error {
		rep = report{} // the gate may start this again
		callable, err := callableAgents(ctx, h.registry)
		if err != nil {
			return err
		}
		req.agents = callable
		program, err := grammar.ParseContext(ctx, req.Source, grammar.Options{Agents: callable.declare()})
		if err != nil {
			return err
		}
		return h.fill(&rep, ctx, &req, program)
	})
	if rep.Error, _ = errors.AsType[*ast.Error](remedies.Apply(err)); err != nil && rep.Error == nil {
		fail(w, http.StatusInternalServerError, err)
		return
	}
	server.WriteJSON(w, http.StatusOK, &rep)
}

// fail answers with status, unless the gate was only busy.
func fail(w http.ResponseWriter, status int, err error) {
	if errors.Is(err, gate.ErrBusy) {
		status = http.StatusTooManyRequests
	}
	server.WriteError(w, status, err.Error())
}
