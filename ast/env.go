package ast

import (
	"slices"

	"github.com/calcc-dev/calcc/ast/number"
)

// Env is what a program can name without binding it. Notation depends on that,
// so it is given when the text is read. The zero value suits a program that stands alone.
type Env struct {
	// Vars gives values to names. The program's own bindings shadow them.
	Vars map[string]number.Value

	// Data gives names any value, and is read after Vars.
	Data map[string]Data

	// Functions holds, by name, definitions such as "f(x) = x^2", as an earlier
	// program's bindings gave them.
	Functions map[string]string

	// KeepBindings says that the bindings are wanted as well as the answer, as at
	// a prompt. The program may then end by defining a function.
	KeepBindings bool

	// Inputs names the numbers that will be supplied later.
	Inputs []string

	// Agents holds, by name, the agents whose tools the program may call.
	Agents map[string]Agent

	// Caller makes those calls, when the program is evaluated.
	Caller Caller

	// Previous names the entry of Vars or Data that holds the last answer in a
	// conversation. If there is one, follow-ups such as "* 2", "add 5" and
	// "now double it" apply to it.
	Previous string
}

// HasValue reports whether a value of that name is supplied, now or later.
func (e *Env) HasValue(name string) bool {
	_, isVar := e.Vars[name]
	_, isData := e.Data[name]
	return isVar || isData || slices.Contains(e.Inputs, name)
}

// HasPercentage reports whether that value was written as a percentage, or is a list that opens with one.
func (e *Env) HasPercentage(name string) bool {
	d := e.Data[name]
	return d.Percent || len(d.Items) > 0 && d.Items[0].Percent
}

// HasAgent reports whether an agent of that name is declared.
func (e *Env) HasAgent(name string) bool {
	_, ok := e.Agents[name]
	return ok
}
