package eval

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/calcc-dev/calcc/ast"
)

// memo lets equal uses of a function expand once, without which fib(50) would never end.
type memo struct {
	results    map[use]value
	identities map[string]identity // by a description of the value
	ofNode     map[graph.ID]identity
	last       identity
	// effects counts the calls of tools and the changes to arguments, made or possible. An expansion with one is not reused.
	effects int

	saved       map[string]*function // those of the Env that have been read
	definitions map[string]bool      // the names that the program defines as functions anywhere
	words       map[string]bool      // the names that it mentions
	futureNames map[*future]string   // what its top level calls each
	decoded     map[string]value     // by the text that spells each
}

// use is a function, its arguments, and the names about it as they then were.
type use struct {
	function *function
	home     *frame
	version  int
	args     identity
}

// identity is the same for two values only if they are surely equal. Whole
// numbers of ordinary size are odd, and the rest even, so those need no table.
type identity int64

func (m *Interpreter) expandOnce(f *function, home *frame, args []value, span ast.Span) value {
	if memo := &m.memo; memo.results == nil {
		memo.results, memo.identities, memo.ofNode = map[use]value{}, map[string]identity{}, map[graph.ID]identity{}
	}
	takesList := f.isUsers && slices.ContainsFunc(args, func(v value) bool { return v.isPending() || v.settled().hasItems() })
	if takesList && slices.ContainsFunc(m.summaryIn(f.tree, f.body).changes, func(name string) bool { return slices.Contains(f.Params, name) }) {
		m.memo.effects++ // it may change its caller's list, which earlier expansions have read
		m.memo.results = map[use]value{}
		return m.expand(f, home, args, span)
	}
	key := use{function: f, home: home, version: home.version}
	if len(args) == 1 {
		key.args = m.identify(args[0])
	} else {
		key.args = m.identifyAll(args)
	}
	if v, ok := m.memo.results[key]; ok && (!v.hasItems() || v.changedVia == nil) {
		return v
	}
	effects := m.memo.effects
	v := m.expand(f, home, args, span)
	// To Python each call of a def makes a list of its own, which may be changed.
	if m.memo.effects == effects && !m.budget.isSpent() && (!v.hasItems() || !f.tree.Python) {
		m.memo.results[key] = v
	}
	return v
}

func (m *Interpreter) identifyAll(values []value) identity {
	parts := make([]identity, len(values))
	for i, v := range values {
		parts[i] = m.identify(v)
	}
	return m.intern('[', parts...)
}

func (m *Interpreter) identify(v value) identity {
	switch v = v.settled(); v.kind {
	case kindNumber, kindAssumed:
		id := m.identifyNode(v.node, maxLikeness)
		if typed := m.typed(v); strings.ContainsAny(typed, ".eE+") || len(typed) > 1 && typed[0] == '0' { // as a tool that wants text would get it
			id = m.intern('\'', id, m.internText(typed))
		}
		if !v.isPlain() {
			return m.intern('#', id, identity(v.kind), identity(v.angle), identity(v.marks))
		}
		return id
	case kindBool, kindNull, kindUnbound:
		return m.intern('?', identity(v.kind), identity(v.marks&markTrue))
	case kindText:
		return m.internText(`"` + v.spelling())
	}
	if v.identity == 0 && v.kind == kindList && v.given == nil {
		v.identity = m.identifyAll(v.items)
	} else if v.identity == 0 {
		v.identity = m.memo.fresh()
	}
	if v.marks != 0 {
		return m.intern('!', v.identity, identity(v.marks))
	}
	return v.identity
}

// maxLikeness is how many levels of an argument's formula are compared.
const maxLikeness = 16

// identifyNode goes by value for a whole number, since 5-1-1 must meet 5-2, and otherwise by formula.
func (m *Interpreter) identifyNode(node graph.ID, levels int) identity {
	if small, ok := m.evaluator().Small(node); ok {
		if n, ok := small.Int64(); ok && n == n<<1>>1 {
			return identity(n<<1 | 1)
		}
	}
	id, ok := m.memo.ofNode[node]
	if ok {
		return id
	}
	switch op, args := m.graph.Nodes[node].Op, m.graph.Args(node); {
	case op == ast.Number && m.graph.Number(node).IsExact():
		digits, _ := m.graph.Number(node).MarshalText()
		id = m.internText("=" + string(digits))
	case levels == 0, op == ast.Number, op == ast.Input, op == ast.Call, op == ast.Member:
		id = m.memo.fresh()
	case op == ast.Name:
		id = m.identifyNode(args[0], levels-1)
	default:
		parts := append(make([]identity, 0, 3), identity(op))
		for _, arg := range args {
			parts = append(parts, m.identifyNode(arg, levels-1))
		}
		id = m.intern('(', parts...)
	}
	m.memo.ofNode[node] = id
	return id
}

func (m *Interpreter) intern(tag byte, parts ...identity) identity {
	description := append(make([]byte, 0, 32), tag)
	for _, part := range parts {
		description = binary.AppendVarint(description, int64(part))
	}
	m.budget.steps += len(parts)
	return m.internText(string(description))
}

func (m *Interpreter) internText(description string) identity {
	m.budget.steps += stepsPerCall
	m.budget.read(description)
	id, ok := m.memo.identities[description]
	if !ok {
		id = m.memo.fresh()
		m.memo.identities[description] = id
	}
	return id
}

func (m *memo) fresh() identity {
	m.last += 2
	return m.last
}
