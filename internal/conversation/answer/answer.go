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
	"maps"
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/command/hint"
	"github.com/calcc-dev/calcc/internal/conversation/llm"
	"github.com/calcc-dev/calcc/internal/running/agents"
	"github.com/calcc-dev/calcc/internal/serving/gate"
)

// Reader holds what a line may reach. The zero value reaches nobody.
type Reader struct {
	Model *llm.Model
	// Agents is for a line that is a program, and ModelAgents for one that the model writes.
	Agents, ModelAgents *agents.Set
	// OneOff says that no line follows, so only the answer is wanted.
	OneOff bool
	// MaxCalls is how many calls a line may make; 0 means eval.DefaultMaxCalls.
	MaxCalls int
	// Gate, if set, is where reading waits its turn, since a short line can expand a long way.
	Gate *gate.Gate
}

// Answer is a reading and its true value, or the function that it defines.
type Answer struct {
	Reading
	Entry
	Name   string   // what the entry is remembered as: the line's final binding, Ans, or nothing after a block
	Notes  []string // to be said beside it
	Advice string   // on marking tools as reads, if that would have saved time

	bound   map[string]Entry // all that is to be remembered
	unbound []string         // and forgotten
}

// Bound returns, in alphabetical order, the names that the line has bound.
func (a *Answer) Bound() []string { return slices.Sorted(maps.Keys(a.bound)) }

// Read finds what a line means, and makes none of its calls. An error is an *ast.Error
// about the line, or else an *llm.Error, ErrNoCalculation, ErrNoExpression, or that of ctx or the Gate.
func (r Reader) Read(ctx context.Context, line string, memory *Memory) (Reading, error) {
	opts := memory.options()
	opts.Previous, opts.KeepBindings = memory.previous, !r.OneOff
	reading, err := r.parse(ctx, line, opts, memory, r.Agents)
	refusal, refused := errors.AsType[*ast.Error](err)
	if !refused || !needsModel(refusal) {
		return reading, err
	}
	if r.Model != nil {
		return r.translate(ctx, []string{line}, memory)
	}
	if remedy := (ast.Remedy{Kind: ast.RemedyAskModel}); !slices.Contains(refusal.Remedies, remedy) {
		refusal.Hint, refusal.Remedies = cmp.Or(refusal.Hint, "write it as arithmetic"), append(refusal.Remedies, remedy)
	}
	return Reading{}, refusal
}

// Evaluate may be called once. It makes the calls, computes the answer, and makes sure that the memory,
// which must be as it was for Read, has room for it.
func (r Reading) Evaluate(ctx context.Context, memory *Memory) (*Answer, error) {
	result, err := r.interpreter.Finish(ctx, r.tree.Env.Caller)
	if err != nil {
		return nil, err
	}
	answer := &Answer{Reading: r, Name: Ans, Notes: result.Notes, bound: map[string]Entry{}, unbound: result.Unbound}
	if result.Undeclared != nil {
		answer.Advice = hint.Undeclared(result.Undeclared)
	}
	for _, binding := range result.Bindings { // never a model's, whose working must not overwrite the asker's names
		answer.bound[binding.Name] = Entry{binding.Value, binding.Definition}
	}
	last := r.tree.Nodes[r.tree.Statements[len(r.tree.Statements)-1]].Kind
	endsInBlock := last == ast.IfStmt || last == ast.ForStmt || last == ast.WhileStmt
	switch entry, isBound := answer.bound[result.Name]; {
	case isBound:
		answer.Name, answer.Entry = result.Name, entry
	case endsInBlock && r.tree.Env.KeepBindings && result.Answer.Kind == ast.KindNull:
		answer.Name = ""
	default:
		answer.Entry = Entry{Value: result.Answer}
		answer.bound[Ans] = answer.Entry
	}
	for _, name := range result.Unbound {
		answer.Notes = append(answer.Notes, ast.Clip(name)+" is forgotten, since its value was changed through another name")
	}
	if !memory.hasRoom(answer.bound) {
		full := &ast.Error{Code: ast.CodeLimit, Source: r.Source, Message: "the memory has no room for that, so use an old name again, or a shorter list"}
		return nil, ast.AfterWrites(full, result.Writes)
	}
	return answer, nil
}
