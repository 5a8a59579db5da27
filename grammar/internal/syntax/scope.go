package syntax

import (
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/prelude"
)

// Outer is what a program can name without binding it.
type Outer = ast.Env

// Scope knows which names are bound at the point that a reader has reached.
// Notation depends on that: 3x(4) has two factors or three.
type Scope struct {
	*Outer
	names map[string]meaning

	// InBlock says that the reader is in a loop, a branch or a def, which may run after statements that are written later.
	InBlock bool
	// What a look at the whole of a Python program found it to bind and to define.
	variables, functions map[string]bool

	shadowed []shadowed // what the open scopes have replaced
	open     int
}

type shadowed struct {
	name string
	meaning
}

type meaning struct {
	kind ast.NodeKind // Bind or Define
	form Form
}

func (s *Scope) resetScope(outer *ast.Env) {
	const few = 64 // clearing a larger table would slow the next small program
	if len(s.names) > few {
		s.names = nil
	}
	clear(s.names)
	*s = Scope{Outer: outer, names: s.names}
}

// Foresee notes the names that the program binds, and the functions that it defines, anywhere.
func (s *Scope) Foresee(variables, functions map[string]bool) {
	s.variables, s.functions = variables, functions
}

// BindValue notes that a name has a value, which was written in the given form.
func (s *Scope) BindValue(name string, form Form) {
	if s.InBlock && s.open == 0 { // the old value may be the one that stands
		form = form&^FormOne | s.names[name].form&FormPercent
	}
	s.set(name, meaning{ast.BindStmt, form & (FormMeaning | FormNumber)})
}

// BindFunction notes that the program defines a function.
func (s *Scope) BindFunction(name string) { s.set(name, meaning{kind: ast.DefineStmt}) }

// BindLocal binds a parameter or a comprehension's variable, in a scope that has been entered.
func (s *Scope) BindLocal(name string) { s.BindValue(name, 0) }

// Enter opens a scope, whose bindings last until Leave is given the mark.
func (s *Scope) Enter() (mark int) {
	s.open++
	return len(s.shadowed)
}

// Leave closes the innermost scope.
func (s *Scope) Leave(mark int) {
	for _, old := range slices.Backward(s.shadowed[mark:]) {
		s.names[old.name] = old.meaning
	}
	s.shadowed, s.open = s.shadowed[:mark], s.open-1
}

func (s *Scope) set(name string, m meaning) {
	if s.names == nil {
		s.names = map[string]meaning{}
	}
	if s.open > 0 {
		s.shadowed = append(s.shadowed, shadowed{name, s.names[name]})
	}
	s.names[name] = m
}

// IsBound reports whether the program or its caller has given a name a value.
func (s *Scope) IsBound(name string) bool {
	kind := s.names[name].kind
	return kind == ast.BindStmt || s.InBlock && s.variables[name] || kind != ast.DefineStmt && s.HasValue(name)
}

// IsFunction reports whether a name can be called, even if it is also bound.
func (s *Scope) IsFunction(name string) bool {
	if s.IsDefined(name) {
		return true
	}
	_, ok := s.Function(name)
	return ok
}

// Function reports whether the caller or the library has a function of that
// name, and whether it may be written without brackets, as in sin 30°.
func (s *Scope) Function(name string) (unary, ok bool) {
	if _, ok := s.Functions[name]; ok {
		return false, true
	}
	return prelude.Has(name)
}

// IsDefined reports whether the program has defined a function of that name.
func (s *Scope) IsDefined(name string) bool {
	return s.names[name].kind == ast.DefineStmt || s.functions[name]
}

// FormOfName returns how the value was written that a name has, and whether the program itself bound it.
func (s *Scope) FormOfName(name string) (Form, bool) {
	m := s.names[name]
	if m.kind != ast.BindStmt && s.HasPercentage(name) {
		return FormPercent | FormRate, false
	}
	if s.InBlock { // it may have another value by the time that this runs
		m.form &^= FormOne
	}
	return m.form, m.kind == ast.BindStmt
}

// BoundPercentages lists the names whose last value was written as a percentage.
func (s *Scope) BoundPercentages() (names []string) {
	for name, m := range s.names {
		if m.kind == ast.BindStmt && m.form&FormPercent != 0 {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
