package eval

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/prelude"
	"github.com/calcc-dev/calcc/internal/library/suggest"
)

// noOverload refuses a call that fits none of the library's functions.
func (m *Interpreter) noOverload(site callSite) {
	overloads := m.overloads(site)
	fitting := slices.DeleteFunc(slices.Clone(overloads), func(f *prelude.Function) bool { return !site.countFits(f) })
	switch hasNames := slices.ContainsFunc(site.args, m.isNamed); {
	case overloads == nil:
		m.noFunction(site)
	case len(fitting) == 0, !hasNames && slices.ContainsFunc(overloads, site.exceedsOneList):
		m.wrongCount(site, overloads)
	case !hasNames && slices.Contains(fitting[0].Params, "ddof"):
		m.refuse(ast.CodeAmbiguous, m.span(site.id), "to NumPy a second argument with no name is an axis", "write ddof=1 for a sample")
	default:
		m.wrongNames(site, fitting...)
	}
}

func (m *Interpreter) wrongNames(site callSite, overloads ...*prelude.Function) {
	var usages []string
	for _, f := range overloads {
		usages = append(usages, usage(f))
	}
	m.refuse(ast.CodeSyntax, m.span(site.id), "the named arguments do not fit "+m.tree.Quote(site.word), "write "+strings.Join(usages, " or "))
}

// wrongCount refuses a call that none of the overloads accepts.
func (m *Interpreter) wrongCount(site callSite, overloads []*prelude.Function) {
	overloads = slices.DeleteFunc(slices.Clone(overloads), func(f *prelude.Function) bool { return f.Section != "" && slices.ContainsFunc(f.Params, needsName) })
	name, span, f := m.tree.Quote(site.word), m.span(site.id), overloads[0]
	if f.IsOperation && f.Op == ast.Log && len(site.args) == 1 && site.args[0] != ast.NoID {
		x := m.tree.Quote(m.tree.Nodes[site.args[0]].Span)
		m.refuse(ast.CodeAmbiguous, span, m.main.Quote(span)+" can be read in two ways", fmt.Sprintf("write log10(%s) or ln(%[1]s)", x))
		return
	}
	var counts, usages []string
	for _, f := range slices.SortedStableFunc(slices.Values(overloads), func(a, b *prelude.Function) int { return len(a.Params) - len(b.Params) }) {
		counts, usages = append(counts, fmt.Sprint(len(f.Params))), append(usages, usage(f))
	}
	counts, usages = slices.Compact(counts), slices.Compact(usages)
	count := counts[0]
	if len(counts) > 1 {
		count += " to " + counts[len(counts)-1]
	}
	message := fmt.Sprintf("%s takes %s arguments, not %d", name, count, len(site.args))
	switch {
	case f.Name == "print":
		message, usages = "print takes one value, which is the answer", []string{`print([a, b])`, `print({"steps": n})`}
	case site.exceedsOneList(f):
		message, usages = name+" takes one list", []string{name + "([1, 2, 3])"}
	case f.Rest != "" && len(f.Params) == 1:
		message = name + " needs at least one argument"
	case f.Rest != "":
		message = fmt.Sprintf("%s needs at least %d arguments", name, len(f.Params))
	case count == "1":
		message = fmt.Sprintf("%s takes one argument, not %d", name, len(site.args))
	}
	m.refuse(ast.CodeSyntax, span, message, "write "+strings.Join(usages, " or "))
}

// noFunction refuses an unknown name. Some are left out of the library on purpose.
func (m *Interpreter) noFunction(site callSite) {
	name, span := m.tree.Quote(site.word), m.inSource(site.word)
	switch folded := strings.ToLower(site.name); folded {
	case "std", "stddev", "sd":
		m.refuse(ast.CodeAmbiguous, span, name+" is of a sample in some programs, and of a population in others",
			"write stdev for a sample, or pstdev for a population")
		return
	case "var":
		m.refuse(ast.CodeAmbiguous, span, name+" is of a sample in some programs, and of a population in others",
			"write variance for a sample, or pvariance for a population")
		return
	case "percentile", "quantile", "quartile":
		m.refuse(ast.CodeAmbiguous, span, "programs differ on what "+name+" takes and gives",
			"write PERCENTILE(xs, 0.9), np.percentile(xs, 90) or QUARTILE(xs, 3), which go between two numbers in a straight line")
		return
	case "set", "frozenset", "tuple", "map", "filter", "reduce", "format", "input", "isinstance", "type", "iter":
		m.refuse(ast.CodeSyntax, span, "calcc has no "+name,
			"write a comprehension, as in [f(x) for x in xs if c]; list({x: 1 for x in xs}) drops repeats")
		return
	case "date", "days", "datetime", "timedelta", "strptime", "datedif":
		m.refuse(ast.CodeSyntax, span, "calcc has no dates, and so no "+name,
			"dates such as \"2025-03-11\" compare in order as text; for days between two, get the dates first, then write their parts as numbers")
		return
	case "next":
		m.refuse(ast.CodeSyntax, span, "calcc has no next", "take the first of a list, as in [x for x in xs if c][0], or break out of a loop")
		return
	case "irr", "xirr", "rate", "solve", "fsolve", "nsolve", "roots", "integrate", "quad", "minimize":
		m.refuse(ast.CodeSyntax, span, name+" needs a solver, and calcc only computes formulas",
			"try values in the formula instead, as in [f(r) for r in [0.08, 0.09, 0.1]]")
		return
	}
	refusal := &ast.Error{
		Code: ast.CodeUnboundName, Source: m.main.Source, Span: span, Message: "there is no function " + name,
		Hint: "define it first (" + ast.Clip(site.name) + "(x) = ...), or find another on the manual's page of functions",
	}
	guess := suggest.Name(site.name, m.functionNames)
	if guess == "" && len(site.args) == 1 {
		guess = suggest.Name(site.name, m.valueNames)
	}
	if guess == "" {
		guess = suggest.Function(site.name, prelude.Names())
	}
	if guess != "" {
		refusal.Hint = "did you mean " + ast.Clip(guess) + "?"
	}
	m.report(refusal)
}

// functionNames yields the names of the user's functions.
func (m *Interpreter) functionNames(yield func(string) bool) {
	slices.Values(slices.AppendSeq(m.frame.appendNames(nil, true), maps.Keys(m.main.Env.Functions)))(yield)
}
