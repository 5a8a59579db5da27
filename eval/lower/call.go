package lower

import (
	"fmt"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/ast"
)

// callSite is a call of a function, as it is written.
type callSite struct {
	id     ast.ID
	name   string
	prefix string   // as the library spells it: "np."
	word   ast.Span // the name and its prefix, in the current tree
	args   []ast.ID
	isOwn  bool // no definition of the user's can be meant
}

var prefixes = [...]string{
	ast.PythonMath: "math.",
	ast.NumPy:      "np.",
	ast.Statistics: "statistics.",
	ast.JavaScript: "js.",
}

func (l *lowerer) callSite(id ast.ID) callSite {
	library := l.tree.Library(id)
	return callSite{
		id: id, name: l.tree.Text(id), prefix: prefixes[library], word: l.tree.TextSpan(id),
		args: l.tree.Children(id), isOwn: library != ast.NoLibrary,
	}
}

func (l *lowerer) call(id ast.ID) value {
	f, args := l.resolve(id), l.tree.Children(id)
	if f != nil && f.form != 0 {
		return l.lazy(id, f.form)
	}
	mark := len(l.stack)
	ok := f != nil
	for i := 0; i < len(args) && !l.budget.isSpent(); i++ {
		v := l.argument(f, id, i)
		ok = ok && v.kind != kindFailed
		l.stack = append(l.stack, v)
	}
	v := failed
	switch values := l.stack[mark:]; {
	case !ok || l.budget.isSpent():
	case f.isUsers:
		v = l.expandOnce(f, values, l.span(id))
	default:
		v = l.callLibrary(f, id, values)
	}
	l.stack = l.stack[:mark]
	return v
}

// argument lowers what a call gives for parameter i of f, which is nil after a mistake.
func (l *lowerer) argument(f *function, call ast.ID, i int) value {
	args := l.tree.Children(call)
	arg := args[i]
	switch {
	case arg == ast.NoID && f == nil:
		return failed
	case arg == ast.NoID:
		n, _ := f.defaultOf(i)
		return l.count(n, l.span(call))
	case l.isNamed(arg) && f == nil:
		arg = l.tree.Children(arg)[0]
	case l.isNamed(arg):
		arg = l.tree.Children(args[l.findNamed(args, f.params[i])])[0]
	}
	if f != nil && !f.isUsers && !f.takesLists {
		return l.grouped(arg)
	}
	return l.expression(arg)
}

func (l *lowerer) isNamed(arg ast.ID) bool {
	return arg != ast.NoID && l.kindOf(arg) == ast.NamedArg
}

func (l *lowerer) findNamed(args []ast.ID, name string) int {
	l.budget.steps += len(args) * (1 + len(name)/bytesPerStep)
	return slices.IndexFunc(args, func(arg ast.ID) bool { return l.isNamed(arg) && l.tree.Text(arg) == name })
}

// resolve returns the function that a call means, or reports why there is none.
func (l *lowerer) resolve(id ast.ID) *function {
	site := l.callSite(id)
	l.budget.read(site.name)
	l.budget.steps += len(site.args)
	var overloads []*function
	if f := l.userFunction(site.name, l.span(site.id)); f != nil && !site.isOwn {
		overloads = []*function{f}
	} else {
		overloads = l.libraryFunctions(site)
	}
	for _, f := range overloads {
		if f.accepts(len(site.args)) && !site.exceedsOneList(f) {
			if !l.namesFit(f, site) || !l.gapsFit(f, site) {
				return nil
			}
			return f
		}
	}
	if overloads == nil {
		l.noFunction(site)
	} else {
		l.wrongCount(site, overloads)
	}
	return nil
}

// exceedsOneList reports whether a call such as np.max(xs, 0) has more than its
// list. To those libraries a second argument is something else, such as an axis.
func (s callSite) exceedsOneList(f *function) bool {
	return f.rest != "" && len(f.params) == 1 && len(s.args) > 1 && (s.prefix == "np." || s.prefix == "statistics.")
}

// libraryFunctions returns what a spelling may mean, the most particular meaning first.
func (l *lowerer) libraryFunctions(site callSite) []*function {
	byName, name := theLibrary().byName, strings.ToLower(site.name)
	inCapitals := name != site.name && site.name == strings.ToUpper(site.name)
	inFormula := l.tree.Spreadsheet && !site.isOwn && l.tree.Nodes[site.id].Span.Start >= l.lastStatement().Start

	var particular []*function
	switch {
	case site.prefix != "":
		particular = byName[site.prefix+name]
	case inCapitals && inFormula && byName["sheet."+name] != nil:
		particular = byName["sheet."+name]
	case inCapitals || inFormula:
		particular = byName[strings.ToUpper(name)]
	}
	overloads := byName[name]
	if particular != nil {
		overloads = slices.Concat(particular, overloads)
	}
	if len(overloads) > 0 && overloads[0].isHelper && !l.inLibrary {
		return nil
	}
	return overloads
}

func (l *lowerer) lastStatement() ast.Span {
	return l.tree.Nodes[l.tree.Statements[len(l.tree.Statements)-1]].Span
}

// namesFit checks that the named arguments come last, and name the parameters that are left.
func (l *lowerer) namesFit(f *function, site callSite) bool {
	first := slices.IndexFunc(site.args, l.isNamed)
	if first < 0 && slices.Contains(f.params, "ddof") && !l.inLibrary {
		l.refuse(ast.CodeAmbiguous, l.span(site.id), "to NumPy a second argument with no name is an axis", "write ddof=1 for a sample")
		return false
	}
	if first < 0 {
		return true
	}
	if f.rest != "" || f.form != 0 || len(site.args) > len(f.params) ||
		slices.ContainsFunc(f.params[first:], func(param string) bool { return !l.spend(0, l.span(site.id)) || l.findNamed(site.args, param) < 0 }) {
		l.refuse(ast.CodeSyntax, l.span(site.id), "the named arguments do not fit "+l.tree.Quote(site.word), "write "+f.usage())
		return false
	}
	return true
}

// gapsFit checks that each argument that is left empty, as in PMT(r, n, pv, , 1), may be.
func (l *lowerer) gapsFit(f *function, site callSite) bool {
	for i, arg := range site.args {
		if arg != ast.NoID {
			continue
		}
		if _, ok := f.defaultOf(i); !ok {
			l.refuse(ast.CodeSyntax, l.span(site.id), fmt.Sprintf("argument %d of %s is missing", i+1, l.tree.Quote(site.word)), "write "+f.usage())
			return false
		}
	}
	return true
}
