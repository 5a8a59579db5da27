package eval

import (
	"maps"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/prelude"
	"github.com/calcc-dev/calcc/internal/library/suggest"
)

// unbound refuses a name with no value, and says what may have been meant.
func (m *Interpreter) unbound(id ast.ID) value {
	name, span := m.tree.Text(id), m.span(id)
	shown := ast.Clip(name)
	refusal := &ast.Error{Code: ast.CodeUnboundName, Source: m.main.Source, Span: span, Message: shown + " has no value"}
	if m.tree.Library(id) != ast.NoLibrary {
		refusal.Message, refusal.Hint = m.tree.Quote(m.tree.TextSpan(id))+" has no value", "the constants are pi and e"
		return m.report(refusal)
	}
	if f := m.functionCalled(name); f != nil {
		refusal.Message = m.tree.Quote(m.tree.TextSpan(id)) + " is a function, and has no value by itself"
		refusal.Hint = "give its arguments in brackets: " + usage(f)
		return m.report(refusal)
	}
	switch guess, suffix := suggest.Name(name, m.valueNames), suggest.Suffix(m.main.Source, span); {
	case name == "__name__":
		refusal.Hint = "leave out that test: the last statement's value is the answer"
	case guess != "":
		refusal.Hint = "did you mean " + ast.Clip(guess) + "?"
	case suffix != "":
		refusal.Hint = suffix
	default:
		refusal.Hint = "bind it first (" + shown + " = 2; ...)"
		if strings.EqualFold(name, "x") && span.Start > 0 {
			refusal.Hint = "x means times only between two numbers, so write * before a sign; for a variable, " + refusal.Hint
		}
		refusal.Remedies = []ast.Remedy{{Kind: ast.RemedySupplyVariable, Name: shown}}
	}
	return m.report(refusal)
}

// functionCalled returns the function that a lone name must be. Those of the
// prelude, such as range and variance, are as likely to be a missing variable.
func (m *Interpreter) functionCalled(name string) *prelude.Function {
	if f, _ := m.userFunction(name, ast.Span{}); f != nil {
		return &f.Function
	}
	for _, f := range prelude.Lookup(strings.ToLower(name)) {
		if f.IsOperation {
			return f
		}
	}
	return nil
}

// valueNames yields every name that has a value here.
func (m *Interpreter) valueNames(yield func(string) bool) {
	names := slices.Concat([]string{"pi", "e"}, m.main.Env.Inputs)
	names = slices.AppendSeq(slices.AppendSeq(names, maps.Keys(m.main.Env.Vars)), maps.Keys(m.main.Env.Data))
	slices.Values(m.frame.appendNames(names, false))(yield)
}

// appendNames appends the names of the functions in f and the frames about it, or else those of the values.
func (f *frame) appendNames(names []string, functions bool) []string {
	for ; f != nil; f = f.parent {
		for i, name := range f.names {
			if (f.values[i].kind == kindFunction) == functions && name != printed {
				names = append(names, name)
			}
		}
	}
	return names
}

// notBoundHere refuses a name that only a branch not taken, or a loop that took no turn, would have bound.
func (m *Interpreter) notBoundHere(id ast.ID) value {
	name := ast.Clip(m.tree.Text(id))
	return m.fail(ast.CodeUnboundName, m.span(id), name+" has no value here, since the part of the program that binds it was not run",
		"bind it before that block, as in "+name+" = 0")
}
