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
	s.Outer = outer
}

// BindValue notes that a name has a value, which was written in the given form.
func (s *Scope) BindValue(name string, form Form) {
	s.set(name, meaning{ast.BindStmt, form & (FormMeaning | FormNumber)})
}

// BindFunction notes that the program defines a function.
func (s *Scope) BindFunction(name string) { s.set(name, meaning{kind: ast.DefineStmt}) }

// BindLocal binds a parameter or a loop's variable, until restore is called.
func (s *Scope) BindLocal(name string) (restore func()) {
	outer := s.names[name]
	s.BindValue(name, 0)
	return func() { s.names[name] = outer }
}

func (s *Scope) set(name string, m meaning) {
	if s.names == nil {
		s.names = map[string]meaning{}
	}
	s.names[name] = m
}

// IsBound reports whether the program or its caller has given a name a value.
func (s *Scope) IsBound(name string) bool {
	kind := s.names[name].kind
	return kind == ast.BindStmt || kind != ast.DefineStmt && s.HasValue(name)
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
func (s *Scope) IsDefined(name string) bool { return s.names[name].kind == ast.DefineStmt }

// FormOfName returns how the value was written that a name has, and whether the program itself bound it.
func (s *Scope) FormOfName(name string) (Form, bool) {
	m := s.names[name]
	if m.kind != ast.BindStmt && s.HasPercentage(name) {
		return FormPercent | FormRate, false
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
