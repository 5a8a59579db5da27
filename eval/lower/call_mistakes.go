package lower

import (
	"fmt"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/prelude"
	"github.com/calcc-dev/calcc/internal/library/suggest"
)

// wrongCount refuses a call that none of the overloads accepts.
func (l *lowerer) wrongCount(site callSite, overloads []*function) {
	name, span, f := l.tree.Quote(site.word), l.span(site.id), overloads[0]
	if f.isOperation && f.op == ast.Log && len(site.args) == 1 && site.args[0] != ast.NoID {
		x := l.tree.Quote(l.tree.Nodes[site.args[0]].Span)
		l.refuse(ast.CodeAmbiguous, span, l.main.Quote(span)+" can be read in two ways", fmt.Sprintf("write log10(%s) or ln(%[1]s)", x))
		return
	}
	var counts, usages []string
	for _, f := range slices.SortedStableFunc(slices.Values(overloads), func(a, b *function) int { return len(a.params) - len(b.params) }) {
		counts, usages = append(counts, fmt.Sprint(len(f.params))), append(usages, f.usage())
	}
	counts, usages = slices.Compact(counts), slices.Compact(usages)
	count := counts[0]
	if len(counts) > 1 {
		count += " to " + counts[len(counts)-1]
	}
	message := fmt.Sprintf("%s takes %s arguments, not %d", name, count, len(site.args))
	switch {
	case site.exceedsOneList(f):
		message, usages = name+" takes one list", []string{name + "([1, 2, 3])"}
	case f.rest != "" && len(f.params) == 1:
		message = name + " needs at least one argument"
	case f.rest != "":
		message = fmt.Sprintf("%s needs at least %d arguments", name, len(f.params))
	case count == "1":
		message = fmt.Sprintf("%s takes one argument, not %d", name, len(site.args))
	}
	l.refuse(ast.CodeSyntax, span, message, "write "+strings.Join(usages, " or "))
}

// noFunction refuses an unknown name. Some are left out of the library on purpose.
func (l *lowerer) noFunction(site callSite) {
	name, span := l.tree.Quote(site.word), l.place(site.word)
	switch folded := strings.ToLower(site.name); folded {
	case "std", "stddev", "sd":
		l.refuse(ast.CodeAmbiguous, span, name+" is of a sample in some programs, and of a population in others",
			"write stdev for a sample, or pstdev for a population")
		return
	case "var":
		l.refuse(ast.CodeAmbiguous, span, name+" is of a sample in some programs, and of a population in others",
			"write variance for a sample, or pvariance for a population")
		return
	case "irr", "xirr", "rate", "solve", "fsolve", "nsolve", "roots", "integrate", "quad", "minimize":
		l.refuse(ast.CodeSyntax, span, name+" needs a solver, and calcc only computes formulas",
			"try values in the formula instead, as in [f(r) for r in [0.08, 0.09, 0.1]]")
		return
	}
	refusal := &ast.Error{
		Code: ast.CodeUnboundName, Source: l.main.Source, Span: span, Message: "there is no function " + name,
		Hint: "define it first (" + ast.Clip(site.name) + "(x) = ...), or find another on the manual's page of functions",
	}
	guess := suggest.Name(site.name, l.functionNames)
	if guess == "" && len(site.args) == 1 {
		guess = suggest.Name(site.name, l.valueNames)
	}
	if guess == "" {
		guess = suggest.Function(site.name, prelude.Names())
	}
	if guess != "" {
		refusal.Hint = "did you mean " + ast.Clip(guess) + "?"
	}
	l.report(refusal)
}

// functionNames yields the names of the user's functions.
func (l *lowerer) functionNames(yield func(string) bool) {
	for _, g := range l.globals[:l.visible] {
		if g.function != nil && !yield(g.name) {
			return
		}
	}
	for name := range l.opts.Functions {
		if !yield(name) {
			return
		}
	}
}
