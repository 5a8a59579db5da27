package answer

import (
	"maps"
	"regexp"
	"slices"
	"sync"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar"
)

// Ans names the last answer that was given no other name.
const Ans = "ans"

// nameCost is about what a name takes in bytes, beside its text and its value's.
const nameCost = 64

// Entry is what a name stands for: a value, or a function.
type Entry struct {
	Value      ast.Data
	Definition string // such as "f(x) = x^2"; a function has no Value
}

// definitionHead matches a definition as far as its body, and gives the function's name.
var definitionHead = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(?:def\s+)?([^\s(=]+)\s*(?:\([^)]*\)?|=\s*lambda\b[^:]*)`)
})

// Line shows the entry as the statement that binds it, safely for a terminal.
func (e Entry) Line(name string) string {
	if e.Definition != "" {
		return ast.PrintableLines(e.Definition)
	}
	return ast.Printable(name) + " = " + ast.FormatData(e.Value)
}

// Memory is what one person's lines have bound. The zero value is empty and
// unbounded. It is for one goroutine at a time.
type Memory struct {
	// Room, if not 0, bounds in bytes all but a number in Ans. A full memory refuses a
	// line rather than forget a name, which would silently turn someone's e into 2.718.
	Room int

	// No name is in both.
	values    map[string]ast.Data
	functions map[string]string

	previous string // the name that a follow-up applies to
	// seen holds, for each file, the entries when this memory last loaded or saved it.
	seen map[string]map[string]Entry
}

// Keep remembers an answer and the names that its line bound.
func (m *Memory) Keep(answer *Answer) {
	m.bindAll(answer.bound)
	for _, name := range answer.unbound {
		m.Forget(name)
	}
	if answer.Name != "" && answer.Definition == "" {
		m.previous = answer.Name
	}
}

// Bind remembers the variables that opts would give a program.
func (m *Memory) Bind(opts grammar.Options) {
	for name, value := range opts.Data {
		value.Name = "" // it is no tool's answer
		m.bind(name, Entry{Value: value})
	}
	for name, value := range opts.Vars {
		m.bind(name, Entry{Value: ast.Scalar(value)})
	}
}

func (m *Memory) bindAll(entries map[string]Entry) {
	for name, entry := range entries {
		m.bind(name, entry)
	}
}

func (m *Memory) bind(name string, entry Entry) {
	if m.values == nil {
		m.values, m.functions = map[string]ast.Data{}, map[string]string{}
	}
	if entry.Definition != "" {
		m.Forget(name)
		m.functions[name] = entry.Definition
	} else {
		delete(m.functions, name)
		m.values[name] = entry.Value
	}
}

// Forget removes a name.
func (m *Memory) Forget(name string) {
	delete(m.values, name)
	delete(m.functions, name)
	if m.previous == name {
		m.previous = ""
	}
}

// Lookup returns what a name stands for.
func (m *Memory) Lookup(name string) (Entry, bool) {
	value, isValue := m.values[name]
	definition, isFunction := m.functions[name]
	return Entry{value, definition}, isValue || isFunction
}

// Len counts the names.
func (m *Memory) Len() int { return len(m.values) + len(m.functions) }

// Names returns the names in alphabetical order.
func (m *Memory) Names() []string { return slices.Sorted(maps.Keys(m.entries())) }

// entries returns a copy, which the caller may change.
func (m *Memory) entries() map[string]Entry {
	entries := make(map[string]Entry, m.Len())
	for name, value := range m.values {
		entries[name] = Entry{Value: value}
	}
	for name, definition := range m.functions {
		entries[name] = Entry{Definition: definition}
	}
	return entries
}

// options gives a program the memory's names.
func (m *Memory) options() grammar.Options {
	return grammar.Options{Data: m.values, Functions: m.functions}
}

// answers gives the tool of each value that is a tool's whole answer.
func (m *Memory) answers() map[string]string {
	tools := map[string]string{}
	for name, value := range m.values {
		if value.Name != "" {
			tools[name] = value.Name
		}
	}
	return tools
}

func (m *Memory) hasRoom(more map[string]Entry) bool {
	if m.Room == 0 {
		return true
	}
	all := m.entries()
	maps.Copy(all, more)
	if all[Ans].Value.Kind == ast.KindNumber {
		delete(all, Ans)
	}
	left := m.Room
	for name, entry := range all {
		left -= nameCost + len(name) + len(entry.Definition)
		if !fits(entry.Value, &left) {
			return false
		}
	}
	return true
}

// fits takes about the size of d from the bytes that are left, and stops when there are none.
func fits(d ast.Data, left *int) bool {
	digits, err := d.Number.MarshalText()
	*left -= len(digits) + len(d.Text) + nameCost*len(d.Items)
	return *left >= 0 && err == nil && !slices.ContainsFunc(d.Items, func(item ast.Data) bool { return !fits(item, left) })
}
