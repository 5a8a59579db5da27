package eval

import (
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval/graph"
	"github.com/calcc-dev/calcc/internal/library/prelude"
)

// frame holds the names of the program's top level, of one call of a function, or of a comprehension.
type frame struct {
	parent *frame
	names  []string
	values []value
	index  map[string]int // of names, once there are many
	// version counts the changes, since a function reads the names about it when it is called.
	version int
}

func (f *frame) position(name string) int {
	if f.index == nil {
		return slices.Index(f.names, name)
	}
	if i, ok := f.index[name]; ok {
		return i
	}
	return -1
}

func (f *frame) set(name string, v value) {
	const few = 8
	if i := f.position(name); i >= 0 {
		f.values[i] = v
		f.version++
		return
	}
	if f.names, f.values = append(f.names, name), append(f.values, v); f.index != nil {
		f.index[name] = len(f.names) - 1
	} else if len(f.names) > few {
		f.index = map[string]int{}
		for i, name := range f.names {
			f.index[name] = i
		}
	}
}

// find returns the value of a name, and the frame that has it, which is nil if none has.
func (f *frame) find(name string) (value, *frame) {
	for ; f != nil; f = f.parent {
		if i := f.position(name); i >= 0 {
			return f.values[i], f
		}
	}
	return failed, nil
}

// snapshot returns a copy of f and the frames about it, with just the given names.
func (f *frame) snapshot(names []string) *frame {
	if f == nil {
		return nil
	}
	kept := &frame{parent: f.parent.snapshot(names)}
	for _, name := range names {
		if i := f.position(name); i >= 0 {
			f.values[i].freeze()
			kept.set(name, f.values[i])
		}
	}
	return kept
}

// outerScope is what enterScope replaces.
type outerScope struct {
	frame   *frame
	scope   *graph.Scope
	repeats bool
}

// enterScope opens a frame for the variables of a comprehension or a lambda.
func (m *Interpreter) enterScope() outerScope {
	outer := outerScope{m.frame, m.scope, m.repeats}
	m.frame, m.repeats = &frame{parent: m.frame}, true
	return outer
}

func (m *Interpreter) leaveScope(outer outerScope) {
	m.frame, m.scope, m.repeats = outer.frame, outer.scope, outer.repeats
}

// bind gives a name a value in the current frame.
func (m *Interpreter) bind(name string, v value) {
	if v.kind == kindFunction || prelude.IsConstant(name) || m.frame.parent != nil || m.main.Env.HasValue(name) {
		m.frame.version++ // it may hide what a function has read
	}
	m.frame.set(name, v)
	m.budget.read(name)
	if v.kind == kindNumber && !m.repeats && m.frame == &m.globals && name != printed {
		m.graph.Bindings = append(m.graph.Bindings, graph.Binding{Name: name, Value: ast.Scalar(v.node)})
	}
}

// bindLocal is bind for a parameter or a loop's variable, which messages then mention.
func (m *Interpreter) bindLocal(name string, v value) {
	m.frame.set(name, v)
	m.budget.steps += stepsPerLocal
	m.mention(name, v)
}

func (m *Interpreter) mention(name string, v value) {
	if v.kind == kindNumber && !m.inLibrary {
		m.scope = &graph.Scope{Name: name, Value: v.node, Outer: m.scope}
	}
}

// match binds each name in a pattern to its part of v.
func (m *Interpreter) match(pattern ast.ID, v value, bind func(name string, v value)) {
	switch m.kindOf(pattern) {
	case ast.NameExpr:
		bind(m.tree.Text(pattern), v)
	case ast.ListExpr:
		v = m.unpackable(v, pattern)
		for i, part := range m.tree.Children(pattern) {
			m.budget.steps++
			m.match(part, m.item(v, i, pattern), bind)
		}
	default:
		m.change(pattern, v)
	}
}

// lookup returns what a name stands for, by the program or else from outside.
func (m *Interpreter) lookup(name string, span ast.Span) (v value, ok bool) {
	if v, home := m.frame.find(name); home != nil {
		return v, true
	}
	if m.inLibrary || !m.main.Env.HasValue(name) {
		return failed, false
	}
	return m.supply(name, span), true
}

// name reads a binding, a supplied variable or a constant, in that order.
func (m *Interpreter) name(id ast.ID) value {
	name, span := m.tree.Text(id), m.span(id)
	m.budget.read(name)
	if m.tree.Library(id) == ast.NoLibrary {
		if v, ok := m.lookup(name, span); ok {
			if v = v.settled(); v.kind == kindPending && v.future.mayBeUnbound {
				return m.strict(id, []value{v})
			}
			return m.bound(id, v)
		}
	}
	if !m.isConstant(id) {
		return m.unbound(id)
	}
	if strings.EqualFold(name, "e") {
		return m.apply(ast.E, span)
	}
	return m.apply(ast.Pi, span)
}

// bound returns the value that a name was found to have, if it may be used.
func (m *Interpreter) bound(id ast.ID, v value) value {
	switch v.kind {
	case kindNumber:
		if !m.repeats { // a node of its own, so that an error can point here
			v.node = m.add(ast.Name, m.span(id), v.node)
		}
	case kindList, kindRecord:
		return m.usable(v, m.span(id))
	case kindFunction:
		return m.unbound(id)
	case kindUnbound:
		return m.notBoundHere(id)
	}
	return v
}

func (m *Interpreter) isConstant(id ast.ID) bool {
	name := m.tree.Text(id)
	return prelude.IsConstant(name) || name == "E" && m.tree.Library(id) == ast.JavaScript
}

// hasValue reports whether the user has given a name a value.
func (m *Interpreter) hasValue(name string) bool {
	if v, home := m.frame.find(name); home != nil {
		return v.kind != kindFunction
	}
	return !m.inLibrary && m.main.Env.HasValue(name)
}

// supply returns a variable from outside, and adds its nodes on first use.
func (m *Interpreter) supply(name string, span ast.Span) value {
	v, ok := m.supplied[name]
	if ok {
		return v
	}
	data, isData := m.main.Env.Data[name]
	if n, isVar := m.main.Env.Vars[name]; isVar {
		data, isData = ast.Scalar(n), true
	}
	binding := graph.Binding{Name: name, Value: ast.Datum[graph.ID]{Kind: data.Kind}, Supplied: true}
	switch tool, isAnswer := m.options.Answers[name]; {
	case !isData:
		v = numberAt(m.graph.AddInput(name, span))
		m.fromData.add(v.node)
	case isAnswer:
		v = m.wholeAnswer(data, tool, "result", span)
	default:
		v = m.receive(&data, span)
	}
	if binding.Value.Number = v.node; isData {
		m.graph.Bindings = append(m.graph.Bindings, binding)
	}
	if m.supplied == nil {
		m.supplied = map[string]value{}
	}
	m.supplied[name] = v
	return v
}
