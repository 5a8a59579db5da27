// Package draft derives a target from an agent's list of tools.
//
// A tool is placed when its name, its description or the value of a selector
// names an operation, and its schema has that operation's operands. Given a way
// to call the agent, each placement of a read-only tool is then tried on a sample,
// which settles the order of operands and how results are written, and catches a
// tool that means something else: degrees, or a remainder with the other sign.
// No other tool is called, since an add may add to a database. What cannot be
// placed or confirmed is reported.
package draft

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/running/platform"
	"github.com/calcc-dev/calcc/planner/target"
)

// Agent is what is known of an agent.
type Agent struct {
	Name  string
	Tools []platform.Tool
	Call  dispatch.Caller // nil if it is not to be called
}

// Decode reads a registration body, or an MCP tool list with or without its envelope.
func Decode(text []byte) (Agent, error) {
	var file struct {
		Name                 string
		Tools                []platform.Tool
		Capabilities, Result platform.Capabilities
	}
	if json.Unmarshal(text, &file.Tools) != nil {
		if err := json.Unmarshal(text, &file); err != nil {
			return Agent{}, fmt.Errorf("expected a registration body or a list of tools, in JSON: %w", err)
		}
	}
	tools := slices.Concat(file.Tools, file.Capabilities.Tools, file.Result.Tools)
	if len(tools) == 0 {
		return Agent{}, errors.New(`it lists no tools, under "tools" or "capabilities"`)
	}
	return Agent{Name: file.Name, Tools: tools}, nil
}

// Target returns the agent's target, a line for each tool that it leaves out, and
// one for those that it might not call. The lines are returned even with an error.
func Target(ctx context.Context, agent Agent) (*target.Target, []string, error) {
	d := drafter{call: agent.Call}
	var calculate *target.Calculate
	for _, tool := range agent.Tools {
		if exact, err := d.exactTool(ctx, tool); exact != nil {
			calculate = exact
			continue
		} else if err != nil {
			return nil, d.notes, err
		}
		uses, err := usesOf(tool)
		if err != nil {
			d.leaveOut(fmt.Sprintf("%.60q", tool.Name), err)
		}
		for _, u := range uses {
			if err := d.place(ctx, u); errors.Is(err, dispatch.ErrNoAnswer) {
				return nil, d.notes, err
			} else if err != nil {
				d.leaveOut(u.String(), err)
			}
		}
	}

	// A target takes whole numbers everywhere or nowhere.
	integersOnly := !slices.ContainsFunc(d.placed, func(p placement) bool { return !p.use.integers })
	var tools []target.Tool
	var unconfirmed []string
	for _, p := range d.placed {
		if p.use.integers && !integersOnly && p.tool.Op != ast.Factorial {
			d.leaveOut(p.use.String(), errors.New("it takes only whole numbers, unlike the other tools"))
			continue
		}
		if tools = append(tools, p.tool); !d.mayCall(p.use) {
			unconfirmed = append(unconfirmed, p.tool.Op.String())
		}
	}
	if len(tools) == 0 {
		return nil, d.notes, errors.New("none of the agent's tools could be placed; calcc target show prints a target to edit by hand, " +
			"and a program can call any tool by name, with --agents")
	}
	settings := target.Target{Name: cmp.Or(agent.Name, "agent"), IntegersOnly: integersOnly, ListReferences: needsListReferences(tools), Calculate: calculate}
	if d.results != nil {
		settings.Result = d.results[0]
	} else {
		settings.Result.Field = declaredField(d.placed)
	}
	d.noteHabits(settings)
	if agent.Call != nil && len(unconfirmed) > 0 {
		d.notes = append(d.notes, fmt.Sprintf("not confirmed, since the agent does not declare them read-only: %s; "+
			"if they change nothing, --call-all checks their meaning, operand order and answers", strings.Join(unconfirmed, ", ")))
	}
	t, err := target.New(settings, tools...)
	return t, d.notes, err
}

type drafter struct {
	call    dispatch.Caller
	results []target.Result // the ways to read an answer that are still possible; nil before the first
	// rounds and sentences say that some answer was rounded, or was a sentence.
	rounds, sentences bool
	placed            []placement
	notes             []string
}

type placement struct {
	use  use
	tool target.Tool
}

func (d *drafter) mayCall(u use) bool { return d.call != nil && u.readOnly }

func (d *drafter) leaveOut(what string, why error) {
	d.notes = append(d.notes, fmt.Sprintf("left out %s: %v", what, why))
}

func (d *drafter) place(ctx context.Context, u use) error {
	readings, err := u.readings()
	if err != nil {
		return err
	}
	tool := readings[0]
	for _, p := range d.placed {
		if p.tool.Op == tool.Op && !u.ambiguous() {
			return fmt.Errorf("%s already does %s", p.use, tool.Op)
		}
	}
	switch {
	case d.mayCall(u):
		if tool, err = d.try(ctx, u, readings); err != nil {
			return err
		}
	case u.ambiguous():
		return errors.New("a logarithm with no base may be natural or common")
	}
	// The target has the last word on names, and on what clashes with what.
	tools := []target.Tool{tool}
	for _, p := range d.placed {
		tools = append(tools, p.tool)
	}
	if _, err := target.New(target.Target{Name: "draft", ListReferences: true}, tools...); err != nil {
		return err
	}
	d.placed = append(d.placed, placement{u, tool})
	return nil
}

// needsListReferences reports whether some operation is offered only on a list.
func needsListReferences(tools []target.Tool) bool {
	has := func(op ast.Op) bool {
		return slices.ContainsFunc(tools, func(t target.Tool) bool { return t.Op == op })
	}
	return slices.ContainsFunc(tools, func(t target.Tool) bool { return t.List }) ||
		slices.ContainsFunc(listForms, func(pair [2]ast.Op) bool { return has(pair[1]) && !has(pair[0]) })
}

// declaredField returns the member that every tool's outputSchema has its result in, if there is one.
func declaredField(placed []placement) string {
	field := placed[0].use.field
	if slices.ContainsFunc(placed, func(p placement) bool { return p.use.field != field }) {
		return ""
	}
	return field
}

// noteHabits says what the user must know to run the agent.
func (d *drafter) noteHabits(settings target.Target) {
	note := func(applies bool, text string) {
		if applies {
			d.notes = append(d.notes, text)
		}
	}
	composable := settings.Result.Composable()
	note(d.rounds, "this agent rounds its answers, so tell calcc run what error you accept, with --within or --tolerance")
	note(!composable, "this agent answers with a sentence, so it can be run with --mcp or --mcp-command, but not composed")
	note(composable && d.sentences, "this agent answers with a sentence, which calcc reads and another router may not")
	note(settings.ListReferences, "this agent takes lists, so its plans put references in them, which calcc's router allows and another may not")
}
