package playground

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/emit"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/emit/picture"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/eval/graph"
	"github.com/calcc-dev/calcc/internal/library/shorten"
	"github.com/calcc-dev/calcc/internal/running/client"
	"github.com/calcc-dev/calcc/internal/serving/abridge"
	"github.com/calcc-dev/calcc/internal/serving/agent"
	"github.com/calcc-dev/calcc/planner"
)

// These keep a report small, whatever a keystroke asks for.
const (
	maxBodyTasks = 2000
	maxListed    = 12   // answers, or parts that were precomputed
	maxReading   = 2000 // characters
	maxValue     = 400
	maxShort     = 60 // of a fraction, a name or a part of the source
)

// report is all that the page shows. It holds what was found before any error.
type report struct {
	Reading  string     `json:"reading,omitempty"`
	Value    string     `json:"value,omitempty"`
	Unknown  bool       `json:"unknown,omitempty"` // the value, until the plan has run
	Fraction string     `json:"fraction,omitempty"`
	Doubt    string     `json:"doubt,omitempty"`   // the bound of a value that is not proved
	Answers  []string   `json:"answers,omitempty"` // each of several, with its task
	Error    *ast.Error `json:"error,omitempty"`

	Written *drawing `json:"written,omitempty"`
	Planned *drawing `json:"planned,omitempty"`
	Body    string   `json:"body,omitempty"` // compose JSON, if one body can do all
	Runs    bool     `json:"runs,omitempty"` // on this server
	Notes   []string `json:"notes,omitempty"`

	// In a run, Planned and Writes tell what became of the latest stage.
	Writes      []write `json:"writes,omitempty"`
	Next        *stage  `json:"next,omitempty"`
	Agreement   string  `json:"agreement,omitempty"`   // of the results with the value, if there is no Next
	Unconfirmed bool    `json:"unconfirmed,omitempty"` // the value is true, though the agent did not give it
}

// addPlans is the filler for a form that has changed.
func (r *report) addPlans(ctx context.Context, req *request, program *ast.Program) error {
	outcomes := planner.CompileModes(ctx, program, req.options)
	chosen, written := outcomes[req.options.Mode], outcomes[planner.AsWritten]
	expanded := expand(ctx, program, written.Plan)
	if expanded != nil {
		r.Reading = shorten.Counted(graph.Format(expanded), maxReading)
	}
	hasCalls := expanded == nil || expanded.HasUnknowns()
	var answer ast.Data
	if !hasCalls {
		var err error
		if answer, err = eval.Answer(ctx, program); err != nil {
			return err
		}
		r.addValue(answer)
	}
	switch refusal, isRefused := errors.AsType[*ast.Error](chosen.Err); {
	case isRefused && hasCalls:
		return r.addFirstStage(ctx, req, program)
	case isRefused && refusal.Code == ast.CodeNotMath:
		r.note("There is nothing to run: %s.", refusal.Message)
		return nil
	case chosen.Err != nil:
		return chosen.Err
	}

	r.Unknown = hasCalls
	r.addAnswers(chosen.Plan, answer)
	r.addPrecomputed(chosen.Plan.Precomputed, program.Source)
	if f := chosen.Plan.Forgone; f != nil {
		r.note("Accuracy rules out a plan of %d tasks in %d rounds. To accept it, type %v into Within (--within).", f.Tasks, f.Rounds, f.Within)
	}
	r.addBody(chosen.Plan)
	if r.Planned = draw(chosen); req.options.Mode == planner.AsWritten {
		r.Written = r.Planned
	} else {
		r.Written = draw(written)
	}
	return nil
}

// expand returns a program as calls and single operations, or nil if it cannot be put so.
func expand(ctx context.Context, program *ast.Program, written *planner.Plan) *graph.Graph {
	if written != nil {
		return written.Graph
	}
	expanded, _ := eval.Expand(ctx, program) // the planner reports any fault
	return expanded
}

// addFirstStage draws the start of a program that no single body can do.
func (r *report) addFirstStage(ctx context.Context, req *request, program *ast.Program) error {
	stages, err := client.Begin(ctx, program, req.options, false)
	if err != nil {
		return err
	}
	plan, err := stages.Next(ctx)
	if plan == nil {
		return err
	}
	r.Unknown, r.Planned = true, drawPlan(plan, nil)
	r.addBody(plan)
	r.Body = ""
	r.note("No single body can do this, so there is no JSON to copy. A run goes in stages, each planned from the answers so far.")
	return nil
}

func (r *report) note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

func (r *report) addValue(answer ast.Data) {
	r.Value, r.Doubt = abridge.Answer(answer, maxValue), eval.Note(answer)
	if answer.Kind == ast.KindNumber {
		r.Fraction = fraction(answer.Number)
	}
}

// addAnswers says which task gives each of several answers, and its value unless that is Unknown.
func (r *report) addAnswers(plan *planner.Plan, answer ast.Data) {
	if plan.Answer.Kind == ast.KindNumber {
		return
	}
	answers, values := picture.Answers(plan), slices.Collect(answer.Numbers())
	r.Answers = firstFew(len(answers), func(i int) string {
		text := shorten.End(answers[i].Name, maxShort)
		if !r.Unknown {
			text += " = " + abridge.Answer(ast.Scalar(values[i]), maxValue)
		}
		return text + ", from t" + answers[i].TaskID
	})
}

func (r *report) addPrecomputed(parts []planner.Part, source string) {
	if len(parts) == 0 {
		return
	}
	r.note("Worked out here, for want of a tool: %s.", strings.Join(firstFew(len(parts), func(i int) string {
		text := source[parts[i].Span.Start:parts[i].Span.End]
		return fmt.Sprintf("%s = %s", shorten.Middle(text, maxShort), compose.AppendNumber(nil, parts[i].Value))
	}), "; "))
}

// firstFew describes the first of count things, and counts the rest.
func firstFew(count int, describe func(int) string) (texts []string) {
	for i := range min(count, maxListed) {
		texts = append(texts, describe(i))
	}
	if count > maxListed {
		texts = append(texts, fmt.Sprintf("and %d more", count-maxListed))
	}
	return texts
}

// addBody adds what there is to copy and run, or a note on why there is not.
func (r *report) addBody(plan *planner.Plan) {
	if plan.Rounded {
		r.note(agent.RoundedNote)
	}
	body, err := bodyOf(plan)
	if err != nil {
		r.note("There is no JSON: %v.", err)
		return
	}
	if r.Body, r.Runs = body, agent.Serves(plan.Target); !r.Runs {
		r.note("This server's agent lacks the tools of %s. To run the JSON, put your own agent's id in it.", plan.Target.Name)
	}
}

func bodyOf(plan *planner.Plan) (string, error) {
	if len(plan.Tasks) > maxBodyTasks {
		return "", fmt.Errorf("this page copies and runs at most %d tasks at a time", maxBodyTasks)
	}
	body, err := emit.AppendCompose(nil, plan, compose.DefaultAgentID, compose.Indented)
	return string(body), err
}

// fraction spells a value that no decimal can, if it takes few digits.
func fraction(value number.Value) string {
	if value.IsWhole() {
		return ""
	}
	text, exact := value.Fraction()
	if !exact || len(text) > maxShort {
		return ""
	}
	if _, terminates := value.Decimal(); terminates {
		return ""
	}
	return text
}
