package lower

import (
	"maps"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/suggest"
)

// unbound refuses a name with no value, and says what may have been meant.
func (l *lowerer) unbound(id ast.ID) value {
	name, span := l.tree.Text(id), l.span(id)
	shown := ast.Clip(name)
	refusal := &ast.Error{Code: ast.CodeUnboundName, Source: l.main.Source, Span: span, Message: shown + " has no value"}
	if l.tree.Library(id) != ast.NoLibrary {
		refusal.Message, refusal.Hint = l.tree.Quote(l.tree.TextSpan(id))+" has no value", "the constants are pi and e"
		return l.report(refusal)
	}
	if f := l.functionCalled(name); f != nil {
		refusal.Message = l.tree.Quote(l.tree.TextSpan(id)) + " is a function, and has no value by itself"
		refusal.Hint = "give its arguments in brackets: " + f.usage()
		return l.report(refusal)
	}
	switch guess, suffix := suggest.Name(name, l.valueNames), suggest.Suffix(l.main.Source, span); {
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
	return l.report(refusal)
}

// functionCalled returns the function that a lone name must be. Those of the
// prelude, such as range and variance, are as likely to be a missing variable.
func (l *lowerer) functionCalled(name string) *function {
	if f := l.userFunction(name, ast.Span{}); f != nil {
		return f
	}
	for _, f := range theLibrary().byName[strings.ToLower(name)] {
		if f.isOperation {
			return f
		}
	}
	return nil
}

// valueNames yields every name that has a value here.
func (l *lowerer) valueNames(yield func(string) bool) {
	names := slices.Concat([]string{"pi", "e"}, l.opts.Inputs)
	names = slices.AppendSeq(slices.AppendSeq(names, maps.Keys(l.opts.Vars)), maps.Keys(l.opts.Data))
	for found := l.locals; found != nil; found = found.outer {
		names = append(names, found.Name)
	}
	for _, g := range l.globals[:l.visible] {
		if g.function == nil {
			names = append(names, g.name)
		}
	}
	slices.Values(names)(yield)
}
