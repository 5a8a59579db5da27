package eval

import (
	"fmt"
	"slices"
	"sync"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/library/prelude"
)

// function is a definition that has been read: the user's, or one of the prelude's.
type function struct {
	prelude.Function
	tree       *ast.Program
	node, body ast.ID
	defaults   []value // of the last parameters
	isUsers    bool
}

func (f *function) accepts(args int) bool {
	return len(f.Params)-len(f.defaults) <= args && args <= len(f.Params)
}

func (f *function) usage() string { return usage(&f.Function) }

// define binds a name to the function at node, a DefineStmt or a LambdaExpr, whose whole text is that of the statement.
func (m *Interpreter) define(name string, node, statement ast.ID) value {
	v := m.functionAt(name, node, statement)
	if m.bind(name, v); !v.isFailed() && !m.checked {
		m.defined = append(m.defined, v.function)
	}
	return v
}

func (m *Interpreter) functionAt(name string, node, statement ast.ID) value {
	parts := m.tree.Children(node)
	f := &function{tree: m.tree, node: node, body: parts[len(parts)-1], isUsers: true}
	f.Name, f.Source = name, m.tree.Typed(m.tree.Nodes[statement].Span)
	seen := make(map[string]bool, len(parts))
	for _, param := range parts[:len(parts)-1] {
		name := m.tree.Text(param)
		if seen[name] {
			m.refuse(ast.CodeSyntax, m.span(param), "two parameters are called "+ast.Clip(name), "rename one")
		}
		if f.Params, seen[name] = append(f.Params, name), true; m.isNamed(param) {
			f.defaults = append(f.defaults, m.toName(m.tree.Children(param)[0]))
		} else if f.defaults != nil {
			return m.refuse(ast.CodeSyntax, m.span(param), "a parameter with no default comes after one that has one", "put it first")
		}
	}
	if m.waits(nil, f.defaults...) != nil {
		return m.refuse(ast.CodeSyntax, m.span(node), "a default cannot come from a tool", "pass that value in each call")
	}
	m.budget.steps += stepsPerCall
	return value{traits: traits{kind: kindFunction}, compound: &compound{function: f}}
}

// userFunction returns the function of that name in the program or its Env, if there is one, and the names about it.
func (m *Interpreter) userFunction(name string, span ast.Span) (f *function, home *frame) {
	if m.inLibrary {
		return nil, nil
	}
	return m.functionFrom(m.frame, name, span)
}

func (m *Interpreter) functionFrom(names *frame, name string, span ast.Span) (f *function, home *frame) {
	for ; names != nil; names = names.parent {
		home = names
		if i := names.position(name); i >= 0 {
			if v := names.values[i].settled(); v.kind == kindFunction {
				return v.function, names
			} else if names.parent == nil {
				return nil, nil
			}
		}
	}
	if source, ok := m.main.Env.Functions[name]; ok {
		return m.savedFunction(name, source, span), home
	}
	return nil, nil
}

// savedFunction reads a definition of the Env, once.
func (m *Interpreter) savedFunction(name, source string, span ast.Span) *function {
	if f, ok := m.memo.saved[name]; ok {
		return f
	}
	if m.memo.saved == nil {
		m.memo.saved = map[string]*function{}
	}
	m.memo.saved[name] = nil
	m.budget.allow(len(source))
	tree, node, err := parseDefinition(source, m.main.Env)
	if err != nil {
		m.refuse(ast.CodeSyntax, span, fmt.Sprintf("the definition of %s cannot be read: %v", ast.Clip(name), err), "define it again")
		m.stop()
		return nil
	}
	caller := m.place
	m.tree, m.site, m.frame = tree, span, &m.globals
	if v := m.functionAt(name, node, tree.Statements[0]); !v.isFailed() {
		m.memo.saved[name] = v.function
		m.checkToolsOf(v.function)
	}
	m.place = caller
	return m.memo.saved[name]
}

// checkToolsOf finds a saved function's bad calls before any call is made.
func (m *Interpreter) checkToolsOf(f *function) {
	for _, call := range m.summaryOf(f.body).toolCalls {
		m.resolveTool(call)
	}
}

func parseDefinition(source string, env ast.Env) (tree *ast.Program, node ast.ID, err error) {
	env.Previous = ""
	if tree, err = grammar.Parse(source, env); err != nil {
		return nil, 0, err
	}
	switch node = tree.Statements[0]; {
	case len(tree.Statements) > 1:
	case tree.Nodes[node].Kind == ast.DefineStmt:
		return tree, node, nil
	case bindsLambda(tree, node):
		return tree, tree.Children(node)[1], nil
	}
	return nil, 0, fmt.Errorf("expected one definition, such as f(x) = x^2")
}

var definitions sync.Map // of *function, by *prelude.Function

// definitionOf reads a function of the prelude when it is first called.
func definitionOf(entry *prelude.Function) *function {
	if f, ok := definitions.Load(entry); ok {
		return f.(*function)
	}
	tree, node, err := parseDefinition(entry.Source, ast.Env{})
	if err != nil {
		panic(fmt.Sprintf("eval: %s in the prelude: %v", entry.Name, err))
	}
	parts := tree.Children(node)
	f := &function{Function: *entry, tree: tree, node: node, body: parts[len(parts)-1]}
	definitions.Store(entry, f)
	return f
}

// callUser evaluates a call's arguments, and expands the user's function on them.
func (m *Interpreter) callUser(id ast.ID, f *function, home *frame) value {
	mark, written := len(m.stack), m.tree.Children(id)
	m.stack = slices.Grow(m.stack, len(f.Params))[:mark+len(f.Params)]
	copy(m.stack[len(m.stack)-len(f.defaults):], f.defaults)
	m.budget.steps += len(f.Params)
	ok := true
	for i := 0; i < len(written) && !m.budget.isSpent(); i++ {
		arg, param := written[i], i
		if m.isNamed(arg) {
			arg, param = m.tree.Children(arg)[0], slices.Index(f.Params, m.tree.Text(arg))
		}
		v := m.expression(arg)
		m.stack[mark+param], ok = v, ok && !v.isFailed()
	}
	v := failed
	if ok && !m.budget.isSpent() {
		v = m.expandOnce(f, home, m.stack[mark:], m.span(id))
	}
	m.stack = m.stack[:mark]
	return v
}

// expand evaluates the body of a definition, for the call at span.
func (m *Interpreter) expand(f *function, home *frame, args []value, span ast.Span) value {
	if m.depth >= maxRecursion || m.budget.nesting > maxNesting {
		return m.halt(span, fmt.Sprintf("%s is still calling itself after %d steps", ast.Clip(f.Name), m.depth),
			"give it a case that ends, as in f(n) = if(n == 0, 1, n * f(n - 1))")
	}
	caller := m.place
	m.tree, m.site, m.inLibrary, m.checked, m.repeats = f.tree, span, !f.isUsers, true, true
	m.frame = &frame{parent: home, names: slices.Clip(f.Params), values: slices.Clone(args)}
	m.depth++
	m.budget.steps += stepsPerCall + stepsPerLocal*len(args)
	if f.isUsers {
		m.scope = nil
		for i, param := range f.Params {
			m.mention(param, args[i])
		}
	}
	var v value
	if m.budget.needsFreshStack() {
		v = m.onFreshStack(func() value { return m.body(f) })
	} else {
		v = m.body(f)
	}
	caller.slot, caller.isFresh = m.slot, m.isFresh
	m.place = caller
	return v
}

func (m *Interpreter) body(f *function) value {
	if m.kindOf(f.body) != ast.BlockStmt {
		return m.toName(f.body)
	}
	for _, name := range m.summaryOf(f.body).binds { // as in Python, they hide any outer ones from the start
		if m.frame.position(name) < 0 && !slices.Contains(m.summaryOf(f.body).changes, name) {
			m.frame.set(name, unbound)
		}
	}
	m.isInline = m.isInline || len(m.main.Env.Agents) == 0 || !m.reachOf(f.body).writes
	v := m.resultOf(m.statements(m.tree.Children(f.body), goesOn))
	m.nextStatement()
	return v
}
