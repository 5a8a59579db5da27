package lower

import (
	"strings"

	"github.com/calcc-dev/calcc/eval/graph"
	"github.com/calcc-dev/calcc/internal/library/prelude"

	"github.com/calcc-dev/calcc/ast"
)

// global is one statement's meaning for a name: a value, or a function.
type global struct {
	name     string
	value    value
	function *function
	earlier  int32 // one more than the position of the name's meaning before this
}

// local is a parameter or a loop's variable.
type local struct {
	graph.Scope
	value value
	outer *local
}

func (l *lowerer) bindGlobal(name string, v value) { l.addGlobal(global{name: name, value: v}) }

func (l *lowerer) addGlobal(g global) {
	g.earlier = l.latest[g.name]
	// A function reads globals when it is called, so its old results may no longer hold.
	if g.earlier != 0 || g.function != nil || prelude.IsConstant(g.name) || l.opts.HasValue(g.name) {
		l.epoch++
	}
	l.globals = append(l.globals, g)
	l.visible = int32(len(l.globals))
	l.latest[g.name] = l.visible
}

func (l *lowerer) bindLocal(name string, v value) {
	l.locals = &local{Scope: graph.Scope{Name: name, Value: graph.NoID, Outer: l.scope}, value: v, outer: l.locals}
	if v.kind == kindNumber {
		l.locals.Value = v.node
	}
	if !l.inLibrary {
		l.scope = &l.locals.Scope
	}
	l.budget.steps += stepsPerLocal
}

func (l *lowerer) findLocal(name string) *local {
	found := l.locals
	for ; found != nil && found.Name != name; found = found.outer {
		l.budget.steps += 1 + len(name)/bytesPerStep
	}
	return found
}

// findGlobal returns a name's meaning as of the statement that is being lowered.
func (l *lowerer) findGlobal(name string) *global {
	if l.inLibrary || len(l.globals) == 0 {
		return nil
	}
	position := l.latest[name]
	for ; position > l.visible; position = l.globals[position-1].earlier {
		l.budget.steps++
	}
	if position == 0 {
		return nil
	}
	return &l.globals[position-1]
}

// name reads a local, a binding, a supplied variable or a constant, in that order.
func (l *lowerer) name(id ast.ID) value {
	name, span := l.tree.Text(id), l.span(id)
	l.budget.read(name)
	if l.tree.Library(id) == ast.NoLibrary {
		if found := l.findLocal(name); found != nil {
			return found.value
		}
		if g := l.findGlobal(name); g != nil && g.function == nil {
			return l.use(g.value, span)
		} else if g == nil && !l.inLibrary && l.opts.HasValue(name) {
			return l.use(l.supply(name, span), span)
		}
	}
	if !l.isConstant(id) {
		return l.unbound(id)
	}
	if strings.EqualFold(name, "e") {
		return l.apply(ast.E, span)
	}
	return l.apply(ast.Pi, span)
}

func (l *lowerer) isConstant(id ast.ID) bool {
	name := l.tree.Text(id)
	return prelude.IsConstant(name) || name == "E" && l.tree.Library(id) == ast.JavaScript
}

// hasValue reports whether the user has given a name a value.
func (l *lowerer) hasValue(name string) bool {
	if l.findLocal(name) != nil {
		return true
	}
	g := l.findGlobal(name)
	return g != nil && g.function == nil || g == nil && !l.inLibrary && l.opts.HasValue(name)
}

// use gives a number's use a node of its own, so that an error can point there.
// Inside an expansion that would only make the program larger.
func (l *lowerer) use(v value, span ast.Span) value {
	if v.kind == kindNumber && l.locals == nil {
		v.node = l.add(ast.Name, span, v.node)
	}
	return v
}

// supply returns a variable from the options, and adds its nodes on first use.
func (l *lowerer) supply(name string, span ast.Span) value {
	v, ok := l.supplied[name]
	if ok {
		return v
	}
	data, isData := l.opts.Data[name]
	if n, isVar := l.opts.Vars[name]; isVar {
		data, isData = ast.Scalar(n), true
	}
	if isData {
		v = l.fromData(data, span, false)
		datum, _ := v.datum()
		l.program.Bindings = append(l.program.Bindings, graph.Binding{Name: name, Value: datum, Supplied: true})
	} else {
		v = numberAt(l.program.AddInput(name, span))
	}
	if l.supplied == nil {
		l.supplied = map[string]value{}
	}
	l.supplied[name] = v
	return v
}
