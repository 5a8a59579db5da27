package lower

import (
	"fmt"
	"strings"
	"sync"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar"
)

// function is something that a program can call. It is a definition, an
// operation of the table, a lazy form such as if, or else built in.
type function struct {
	name   string
	params []string
	rest   string // the last parameter, if it takes all the remaining arguments

	source string // a definition's text
	tree   *ast.Program
	body   ast.ID

	op          ast.Op
	isOperation bool
	form        ast.NodeKind

	isUsers    bool
	isHelper   bool // only the library can call it
	takesLists bool // otherwise the library applies it to each item of a list

	parseOnce sync.Once
	parseErr  error
}

func (f *function) accepts(args int) bool {
	isOpen := f.rest != "" || f.isOperation && (f.op == ast.Add || f.op == ast.Multiply)
	return args == len(f.params) || isOpen && args > len(f.params)
}

// defaultOf returns what an empty argument means to a spreadsheet's function.
func (f *function) defaultOf(i int) (n int64, ok bool) {
	if f.isUsers || i >= len(f.params) {
		return 0, false
	}
	switch f.params[i] {
	case "pmt", "pv", "fv", "type", "mode", "places", "ndigits":
		return 0, true
	case "step":
		return 1, true
	}
	return 0, false
}

func (f *function) usage() string {
	return ast.Clip(f.name + "(" + strings.Join(f.params, ", ") + ")")
}

// read fills in f from a Define.
func (f *function) read(tree *ast.Program, id ast.ID) {
	parts := tree.Children(id)
	f.tree, f.body = tree, parts[len(parts)-1]
	if f.isUsers {
		for _, param := range parts[:len(parts)-1] {
			f.params = append(f.params, tree.Text(param))
		}
	}
}

// parse reads the text of a definition that is not part of the program.
func (f *function) parse(opts *Options) error {
	tree, err := grammar.Parse(f.source, *opts)
	switch {
	case err != nil:
		return err
	case len(tree.Statements) != 1 || tree.Nodes[tree.Statements[0]].Kind != ast.DefineStmt:
		return fmt.Errorf("expected one definition, such as %s(x) = x^2", ast.Clip(f.name))
	}
	f.read(tree, tree.Statements[0])
	return nil
}

func (l *lowerer) define(id ast.ID) {
	f := &function{name: l.tree.Text(id), source: l.tree.Typed(l.span(id)), isUsers: true}
	f.read(l.tree, id)
	seen := make(map[string]bool, len(f.params))
	for i, param := range f.params {
		if seen[param] {
			l.refuse(ast.CodeSyntax, l.span(l.tree.Children(id)[i]), "two parameters are called "+ast.Clip(param), "rename one")
		}
		seen[param] = true
	}
	l.addGlobal(global{name: f.name, function: f})
}

// userFunction returns the function of that name in the program or the options, if there is one.
func (l *lowerer) userFunction(name string, span ast.Span) *function {
	if g := l.findGlobal(name); g != nil {
		return g.function
	}
	source, ok := l.opts.Functions[name]
	if !ok || l.inLibrary {
		return nil
	}
	if f := l.saved[name]; f != nil {
		return f
	}
	f := &function{name: name, source: source, isUsers: true}
	l.budget.allow(len(source))
	if err := f.parse(l.opts); err != nil {
		l.refuse(ast.CodeSyntax, span, fmt.Sprintf("the definition of %s cannot be read: %v", ast.Clip(name), err), "define it again")
		l.stop()
		return nil
	}
	if l.saved == nil {
		l.saved = map[string]*function{}
	}
	l.saved[name] = f
	return f
}

// expand lowers the body of a definition, for the call at span.
func (l *lowerer) expand(f *function, args []value, span ast.Span) value {
	if l.depth >= maxCalls || l.budget.nesting > maxNesting {
		return l.tooDeep(f, span)
	}
	caller := l.env
	l.tree, l.site, l.locals, l.inLibrary, l.checked = f.tree, span, nil, !f.isUsers, true
	if f.isUsers {
		l.scope = nil
	}
	l.depth++
	l.budget.steps += stepsPerCall
	for i, param := range f.params {
		l.bindLocal(param, args[i])
	}
	var v value
	if l.budget.needsFreshStack() {
		v = l.onFreshStack(func() value { return l.bound(f.body) })
	} else {
		v = l.bound(f.body)
	}
	l.env = caller
	return v
}

func (l *lowerer) tooDeep(f *function, span ast.Span) value {
	return l.halt(span, fmt.Sprintf("%s is still calling itself after %d steps", ast.Clip(f.name), l.depth),
		"give it a case that ends, as in f(n) = if(n == 0, 1, n * f(n - 1))")
}
