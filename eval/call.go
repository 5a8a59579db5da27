package eval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/prelude"
)

// This file finds which function a call means, and evaluates its arguments.

// callSite is a call of a function, as it is written.
type callSite struct {
	id     ast.ID
	name   string
	prefix string   // as the prelude spells it: "np."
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

func (m *Interpreter) callSite(id ast.ID) callSite {
	library := m.tree.Library(id)
	return callSite{
		id: id, name: m.tree.Text(id), prefix: prefixes[library], word: m.tree.TextSpan(id),
		args: m.tree.Children(id), isOwn: library != ast.NoLibrary,
	}
}

// callee is one of the library's functions, or else the user's, with the names about that.
type callee struct {
	library *prelude.Function
	user    *function
	home    *frame
}

func (m *Interpreter) call(id ast.ID) value {
	c := m.resolveCall(id)
	switch {
	case c.user != nil:
		return m.callUser(id, c.user, c.home)
	case c.library == nil:
		for _, arg := range m.tree.Children(id) { // for the mistakes in them
			m.check(arg)
		}
		return failed
	}
	form, isForm := c.library.Form()
	if !isForm {
		return m.libraryCall(id, c.library)
	}
	v := m.lazy(id)
	if form == ast.IfExpr {
		return v
	}
	return m.strict(id, []value{v}) // and(…) gives a condition, as in a spreadsheet
}

// libraryCall evaluates the arguments of a library's function, in the order that they are written, and applies it.
func (m *Interpreter) libraryCall(id ast.ID, f *prelude.Function) value {
	mark, written := len(m.stack), m.tree.Children(id)
	for i := 0; i < len(written) && !m.budget.isSpent(); i++ {
		var v value
		switch arg := written[i]; {
		case arg == ast.NoID:
			n, _ := defaultOf(f, i)
			v = m.count(n, m.span(id))
		case m.isNamed(arg) && m.tree.Text(arg) == "key":
			v = m.keys(m.tree.Children(arg)[0], m.stack[mark])
		case m.isNamed(arg):
			v = m.argument(f, id, m.tree.Children(arg)[0])
		default:
			v = m.argument(f, id, arg)
		}
		m.stack = append(m.stack, v)
	}
	v := failed
	if !m.budget.isSpent() && !m.refusesProduct(f, id, m.stack[mark:]) {
		v = m.strict(id, m.stack[mark:])
	}
	m.stack = m.stack[:mark]
	return v
}

func (m *Interpreter) argument(f *prelude.Function, call, arg ast.ID) value {
	switch {
	case f.Name == "len":
		return m.peek(arg)
	case f.TakesLists, m.tree.Library(call) == ast.NumPy:
		return m.expression(arg)
	}
	return m.grouped(arg)
}

// refusesProduct refuses a call such as sign(2 + 3) that could multiply a variable.
// Nobody writes that of the classic functions, or of a list.
func (m *Interpreter) refusesProduct(f *prelude.Function, id ast.ID, args []value) bool {
	if f.IsOperation || len(args) != 1 || args[0].settled().kind != kindNumber || m.isPython() ||
		m.tree.Library(id) != ast.NoLibrary || m.inLibrary || !m.hasValue(m.tree.Text(id)) {
		return false
	}
	name := ast.Clip(m.tree.Text(id))
	return m.refuse(ast.CodeAmbiguous, m.span(id), name+" is both a function and a variable here",
		fmt.Sprintf("write %s * (…) to multiply, or rename the variable", name)).isFailed()
}

func (m *Interpreter) isNamed(arg ast.ID) bool {
	return arg != ast.NoID && m.kindOf(arg) == ast.NamedArg
}

// resolveCall returns the function that a call means, or reports why there is none.
func (m *Interpreter) resolveCall(id ast.ID) callee {
	site := m.callSite(id)
	m.budget.read(site.name)
	m.budget.steps += len(site.args)
	if v, _ := m.frame.find(site.name); v.isPending() && v.settled().future.form == formHole && !site.isOwn && m.tree == m.main && m.definesAnywhere(site.name) {
		m.refuse(ast.CodeUnknownValue, m.span(id), ast.Clip(site.name)+" is defined in a block that waits for a tool", "define it before that block, with the condition inside it")
		return callee{}
	}
	if f, home := m.userFunction(site.name, m.span(id)); f != nil && !site.isOwn {
		switch {
		case !f.accepts(len(site.args)):
			m.wrongCount(site, []*prelude.Function{&f.Function})
		case !m.namesFit(&f.Function, len(f.defaults), site):
			m.wrongNames(site, &f.Function)
		case !slices.Contains(site.args, ast.NoID) || m.gapsFit(nil, site):
			return callee{user: f, home: home}
		}
		return callee{}
	}
	if f := m.libraryFunction(id); f != nil {
		if !m.gapsFit(f, site) {
			return callee{}
		}
		return callee{library: f}
	}
	m.noOverload(site)
	return callee{}
}

// libraryFunction returns the library's function that a call fits, if there is one.
func (m *Interpreter) libraryFunction(id ast.ID) *prelude.Function {
	site := m.callSite(id)
	for _, f := range m.overloads(site) {
		if site.countFits(f) && m.namesFit(f, 0, site) {
			return f
		}
	}
	return nil
}

// libraryKey returns the library's function of one argument that a name stands for, as in key=len.
func (m *Interpreter) libraryKey(name ast.ID) *prelude.Function {
	for _, f := range m.overloads(m.callSite(name)) {
		if _, isForm := f.Form(); len(f.Params) == 1 && !isForm {
			return f
		}
	}
	return nil
}

// countFits is false of np.max(xs, 0): to those libraries a second argument is something else, such as an axis.
func (s callSite) countFits(f *prelude.Function) bool {
	isOpen := f.Rest != "" || f.IsOperation && (f.Op == ast.Add || f.Op == ast.Multiply) && s.prefix == ""
	return len(s.args) == len(f.Params) || isOpen && len(s.args) > len(f.Params) && !s.exceedsOneList(f)
}

func (s callSite) exceedsOneList(f *prelude.Function) bool {
	return f.Rest != "" && len(f.Params) == 1 && len(s.args) > 1 && (s.prefix == "np." || s.prefix == "statistics.")
}

// overloads returns what a spelling may mean, the most particular meaning first.
func (m *Interpreter) overloads(site callSite) []*prelude.Function {
	name := strings.ToLower(site.name)
	inCapitals := name != site.name && site.name == strings.ToUpper(site.name)
	inFormula := !site.isOwn && m.inFormula(site.id)

	var particular []*prelude.Function
	switch {
	case site.prefix != "" && prelude.Lookup(site.prefix+name) != nil:
		return prelude.Lookup(site.prefix + name)
	case inCapitals && inFormula && prelude.Lookup("sheet."+name) != nil:
		particular = prelude.Lookup("sheet." + name)
	case inCapitals || inFormula:
		particular = prelude.Lookup(strings.ToUpper(name))
	}
	overloads := prelude.Lookup(name)
	if particular != nil {
		overloads = slices.Concat(particular, overloads)
	}
	if i := slices.IndexFunc(overloads, func(f *prelude.Function) bool { return f.IsOperation }); i >= 0 && site.prefix != "" {
		// The arguments that the prelude adds to an operation, as in floor(x, step), are no library's.
		params := len(overloads[i].Params)
		overloads = slices.DeleteFunc(slices.Clone(overloads), func(f *prelude.Function) bool { return len(f.Params) != params })
	}
	if len(overloads) > 0 && overloads[0].IsHelper && !m.inLibrary {
		return nil
	}
	return overloads
}

// inFormula reports whether a node is in a statement that opens with =.
func (m *Interpreter) inFormula(id ast.ID) bool { return inFormula(m.tree, id) }

func inFormula(tree *ast.Program, id ast.ID) bool {
	return tree.Spreadsheet && tree.Nodes[id].Span.Start >= tree.Nodes[tree.Statements[len(tree.Statements)-1]].Span.Start
}

// needsName is true of the parameters that are given only by name, since to Python or NumPy that place is another's.
func needsName(param string) bool {
	return param == "key" || param == "default" || param == "ddof" || param == "weights"
}

// namesFit reports whether the named arguments come last, and with the others give each parameter but the optional ones a value.
func (m *Interpreter) namesFit(f *prelude.Function, optional int, site callSite) bool {
	first := slices.IndexFunc(site.args, m.isNamed)
	if first < 0 {
		first = len(site.args)
	}
	if f.Section != "" && slices.ContainsFunc(f.Params[:min(first, len(f.Params))], needsName) {
		return false
	}
	if first == len(site.args) {
		return true
	}
	if _, isForm := f.Form(); f.Rest != "" || isForm || len(site.args) > len(f.Params) || first == 0 && slices.Contains(f.Params, "key") && f.Section != "" {
		return false
	}
	given := make(map[string]bool, len(site.args)-first)
	for _, arg := range site.args[first:] {
		if !m.isNamed(arg) || given[m.paramOf(f, arg)] || !slices.Contains(f.Params[first:], m.paramOf(f, arg)) || !m.spend(len(f.Params), m.span(arg)) {
			return false
		}
		given[m.paramOf(f, arg)] = true
	}
	required := f.Params[min(first, len(f.Params)-optional) : len(f.Params)-optional]
	return !slices.ContainsFunc(required, func(param string) bool { return !given[param] })
}

// paramOf returns the parameter that an argument names. A spreadsheet's type is NumPy's when.
func (m *Interpreter) paramOf(f *prelude.Function, named ast.ID) string {
	if name := m.tree.Text(named); name != "when" || f.Section == "" {
		return name
	}
	return "type"
}

// gapsFit checks that each argument that is left empty, as in PMT(r, n, pv, , 1), may be. None may if f is nil.
func (m *Interpreter) gapsFit(f *prelude.Function, site callSite) bool {
	for i, arg := range site.args {
		if _, ok := defaultOf(f, i); arg == ast.NoID && !ok {
			hint := ""
			if f != nil {
				hint = "write " + usage(f)
			}
			m.refuse(ast.CodeSyntax, m.span(site.id), fmt.Sprintf("argument %d of %s is missing", i+1, m.tree.Quote(site.word)), hint)
			return false
		}
	}
	return true
}

// defaultOf returns what an empty argument means to a spreadsheet's function.
func defaultOf(f *prelude.Function, i int) (n int64, ok bool) {
	if f == nil || i >= len(f.Params) {
		return 0, false
	}
	switch f.Params[i] {
	case "pmt", "pv", "fv", "type", "mode", "places", "ndigits":
		return 0, true
	case "step": // Excel takes 0 for one that it requires
		return 1, len(f.Params) > 2 || strings.HasSuffix(f.Name, ".MATH")
	}
	return 0, false
}

func usage(f *prelude.Function) string {
	return ast.Clip(strings.Replace(f.Name, "js.", "Math.", 1) + "(" + strings.Join(f.Params, ", ") + ")")
}
