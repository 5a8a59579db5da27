// Package answer turns a line and a memory into an answer, for the REPL, for
// calcc ask and for the chat bot.
//
// A line takes three steps: Reader.Read, Reading.Evaluate and Memory.Keep.
//
// The grammar reads what it can. Words that it cannot read go to a language
// model, if there is one, which only writes a program: every value is computed
// here. No tool is called until the whole line has been read, and a line that
// fails leaves the memory as it was.
package answer

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/internal/conversation/llm"
	"github.com/calcc-dev/calcc/internal/library/evaluator"
	"github.com/calcc-dev/calcc/internal/running/agents"
	"github.com/calcc-dev/calcc/internal/serving/gate"
)

// Reader holds what a line may reach. The zero value reaches nobody.
type Reader struct {
	Model *llm.Model
	// Agents is for a line that is a program, and ModelAgents for one that the model writes.
	Agents, ModelAgents *agents.Set
	// OneOff says that no line follows, so only the answer is wanted, and only its calls are made.
	OneOff bool
	// Gate, if set, is where reading waits its turn, since a short line can expand a long way.
	Gate *gate.Gate
}

// Answer is a reading and its true value, or the function that it defines.
type Answer struct {
	Reading
	Entry
	Name string // what the entry is remembered as: the line's final binding, or Ans

	bound map[string]Entry // all that is to be remembered
}

// Read finds what a line means, and makes none of its calls. An error is an *ast.Error
// about the line, or else an *llm.Error, ErrNoCalculation, ErrNoExpression, or that of ctx or the Gate.
func (r Reader) Read(ctx context.Context, line string, memory *Memory) (Reading, error) {
	opts := memory.options()
	opts.Previous, opts.KeepBindings = memory.previous, !r.OneOff
	reading, err := r.parse(ctx, line, r.Agents.Attach(opts))
	refusal, refused := errors.AsType[*ast.Error](err)
	if !refused || !needsModel(refusal) {
		return reading, err
	}
	if r.Model != nil {
		return r.translate(ctx, line, memory)
	}
	if remedy := (ast.Remedy{Kind: ast.RemedyAskModel}); !slices.Contains(refusal.Remedies, remedy) {
		refusal.Hint, refusal.Remedies = cmp.Or(refusal.Hint, "write it as arithmetic"), append(refusal.Remedies, remedy)
	}
	return Reading{}, refusal
}

// Evaluate makes the calls, computes the answer, and makes sure that the memory,
// which must be as it was for Read, has room for it.
func (r Reading) Evaluate(ctx context.Context, memory *Memory) (*Answer, error) {
	program := r.program
	if program == nil || program.HasUnknowns() {
		var err error
		if program, err = eval.Load(ctx, r.Source, r.options); err != nil {
			return nil, err
		}
	}

	var bindings []graph.Binding
	if r.options.KeepBindings { // never for a model, whose working must not overwrite the asker's names
		bindings = ownBindings(program)
	}
	wanted := ast.Datum[graph.ID]{Kind: ast.KindList, Items: make([]ast.Datum[graph.ID], 0, len(bindings)+1)}
	for _, binding := range bindings {
		wanted.Items = append(wanted.Items, binding.Value)
	}
	wanted.Items = append(wanted.Items, program.Answer())
	all := *program
	all.SetAnswer(wanted)
	values, err := evaluator.Answer(ctx, &all)
	if err == nil && memory.Room == 0 { // or else hasRoom stops sooner
		err = evaluator.CheckInFull(ctx, &all, values) // since they may be saved
	}
	if err != nil {
		return nil, err
	}

	answer := &Answer{Reading: r, Name: Ans, bound: map[string]Entry{}}
	for i, binding := range bindings {
		answer.bound[binding.Name] = Entry{values.Items[i], binding.Definition}
	}
	if program.EndsInBinding && len(bindings) > 0 {
		answer.Name = bindings[0].Name
	} else {
		answer.bound[Ans] = Entry{Value: values.Items[len(bindings)]}
	}
	answer.Entry = answer.bound[answer.Name]
	if !memory.hasRoom(answer.bound) {
		return nil, &ast.Error{Code: ast.CodeLimit, Source: r.Source, Message: "the memory has no room for that, so use an old name again, or a shorter list"}
	}
	return answer, nil
}

// ownBindings returns the bindings that the program itself leaves in force, the last first.
func ownBindings(program *graph.Graph) []graph.Binding {
	var bindings []graph.Binding
	bound := map[string]bool{}
	for _, binding := range slices.Backward(program.Bindings) {
		if binding.Supplied || bound[binding.Name] {
			continue
		}
		if binding.Definition != "" {
			binding.Value = ast.Datum[graph.ID]{Kind: ast.KindList} // which has nothing to evaluate
		}
		bindings, bound[binding.Name] = append(bindings, binding), true
	}
	return bindings
}
