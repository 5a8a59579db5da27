package eval

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/eval/graph"
	"github.com/calcc-dev/calcc/internal/library/shorten"
)

type kind uint8

const (
	kindFailed kind = iota // a mistake has been reported
	kindNumber
	kindBool
	kindNull
	kindText
	kindList
	kindRecord
	kindPending  // it waits for a tool's answer; see future.go
	kindAssumed  // a Call or Member node, which stands in for such an answer while a plan is made
	kindFunction // what a definition binds
	kindUnbound  // what a name has if only a branch that was not taken binds it
	kindSum      // a + b of plain lists, or [x] * n, which only sum can take; see arithmetic.go
)

// value is what an expression stands for.
type value struct {
	traits
	node graph.ID
	*compound
	given *ast.Data // what the value was read from, if it came from outside and is unchanged
}

// traits are apart so that a value has few enough fields to be kept in registers.
type traits struct {
	kind  kind
	angle ast.Angle
	marks marks
}

type marks uint8

const (
	markTrue      marks = 1 << iota
	markBracketed       // a number such as [2+3]*4, which to Python is a list
	markArray           // a list that goes item by item, even to Python
	markColumn          // a table's column, whose nulls are missing cells
	markRemote          // it is part of a tool's answer, so a fault in it is the agent's
	markText            // str made it, so it is never read as a number by an operator
)

func (v value) has(mark marks) bool { return v.marks&mark != 0 }

func (v value) with(mark marks) value {
	v.marks |= mark
	return v
}

// compound is the part of a value that does not fit in a word.
type compound struct {
	text     string
	future   *future
	function *function

	items []value        // nil until a given list or record is opened; see Interpreter.items
	names []string       // a record's keys, or what the source calls a list's items
	keys  []value        // a record's keys as values, if some are numbers
	index map[string]int // of names, once a large record has been searched

	size, depth int32 // the values in it at every level, and the levels
	mayWait     bool  // something in it, at any level, may be pending
	identity    identity
	joinedAt    ast.Span // of a kindSum: the operator
	sharing
}

var (
	failed  = value{}
	null    = value{traits: traits{kind: kindNull}}
	unbound = value{traits: traits{kind: kindUnbound}}
)

func numberAt(node graph.ID) value { return value{traits: traits{kind: kindNumber}, node: node} }

func truth(holds bool) value {
	if holds {
		return value{traits: traits{kind: kindBool, marks: markTrue}}
	}
	return value{traits: traits{kind: kindBool}}
}

func text(s string) value { return value{traits: traits{kind: kindText}, compound: &compound{text: s}} }

// spelling returns the contents of a text.
func (v value) spelling() string {
	if v.given != nil {
		return v.given.Text
	}
	return v.text
}

func (v value) isFailed() bool { return v.kind == kindFailed }

func (v value) hasItems() bool {
	return v.kind == kindList || v.kind == kindRecord || v.kind == kindSum
}

// length counts the items of a list or a record.
func (v value) length() int {
	if v.given != nil {
		return len(v.given.Items)
	}
	return len(v.items)
}

func (m *Interpreter) add(op ast.Op, span ast.Span, args ...graph.ID) graph.ID {
	m.graph.SetScope(m.scope)
	return m.graph.Add(op, span, args...)
}

func (m *Interpreter) literal(n number.Value, span ast.Span) value {
	return numberAt(m.graph.AddNumber(n, span))
}

// count adds a whole number that the source does not spell. Loops make the same
// small ones again and again, so there each has just one node.
func (m *Interpreter) count(n int64, span ast.Span) value {
	const mostShared = 1 << 12
	if !m.repeats || n < 0 || n >= mostShared {
		return m.literal(number.Int(n), span)
	}
	if int(n) >= len(m.counts) {
		m.counts = append(m.counts, make([]graph.ID, int(n)+1-len(m.counts))...)
	}
	if m.counts[n] == 0 {
		m.counts[n] = 1 + m.literal(number.Int(n), span).node
	}
	return numberAt(m.counts[n] - 1)
}

// list takes over items.
func (m *Interpreter) list(items []value, span ast.Span) value {
	c := &compound{items: items, depth: 1}
	for _, item := range items {
		if !m.admit(c, item, span) {
			return failed
		}
	}
	if !m.spend(stepsPerList+len(items), span) {
		return failed
	}
	return value{traits: traits{kind: kindList}, compound: c}
}

// admit counts an item into c. Lists may share lists, so it is their size in full that is limited.
func (m *Interpreter) admit(c *compound, item value, span ast.Span) bool {
	c.size++
	switch item = item.settled(); {
	case item.kind == kindFailed:
		return false
	case item.kind == kindPending:
		c.mayWait = true
	case item.hasItems():
		c.size, c.depth, c.mayWait = c.size+item.size, max(c.depth, item.depth+1), c.mayWait || item.mayWait
	}
	if c.depth > ast.MaxDepth {
		m.halt(span, fmt.Sprintf("lists nest more than %d deep", ast.MaxDepth), "use a flat list")
	}
	return m.hasRoomFor(uint64(max(len(c.items), int(c.size)/2)), span)
}

// describe says what v is, for a message.
func (v value) describe() string {
	switch v.kind {
	case kindBool:
		return "a condition"
	case kindNull:
		return "null"
	case kindText:
		return "the text " + strconv.Quote(ast.Clip(v.spelling()))
	case kindList, kindSum:
		return fmt.Sprintf("a list of %d", v.length())
	case kindRecord:
		return "a record"
	}
	return "a number"
}

// joined lists names for a message.
func joined(names []string) string { return ast.Printable(shorten.End(strings.Join(names, ", "), 200)) }

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}
