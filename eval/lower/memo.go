package lower

import (
	"encoding/binary"
	"slices"

	"github.com/calcc-dev/calcc/eval/graph"
	"github.com/calcc-dev/calcc/grammar"

	"github.com/calcc-dev/calcc/ast"
)

// memo lets equal uses of a function expand once, without which fib(50) would never end.
type memo struct {
	results    map[use]value
	identities map[string]identity // by a description of the value
	ofNode     map[graph.ID]identity
	last       identity
	// effects counts the calls of tools, made or possible. An expansion with one is not reused.
	effects int
	mayCall *bool // see definitionsMayCall
}

// use is a function, its arguments, and the globals that it could read.
type use struct {
	function *function
	epoch    int32
	args     identity
}

// identity is the same for two values only if they are surely equal. Whole
// numbers of ordinary size are odd, and the rest even, so those need no table.
type identity int64

func (l *lowerer) expandOnce(f *function, args []value, span ast.Span) value {
	key := l.useOf(f, args)
	if v, ok := l.memo.results[key]; ok {
		return v
	}
	effects := l.memo.effects
	v := l.expand(f, args, span)
	if l.memo.effects == effects && !l.budget.isSpent() {
		l.memo.results[key] = v
	}
	return v
}

func (l *lowerer) useOf(f *function, args []value) use {
	if m := &l.memo; m.results == nil {
		m.results, m.identities, m.ofNode = map[use]value{}, map[string]identity{}, map[graph.ID]identity{}
	}
	if len(args) == 1 {
		return use{f, l.epoch, l.identify(args[0])}
	}
	return use{f, l.epoch, l.identifyAll(args)}
}

func (l *lowerer) identifyAll(values []value) identity {
	parts := make([]identity, len(values))
	for i, v := range values {
		parts[i] = l.identify(v)
	}
	return l.intern('[', parts...)
}

func (l *lowerer) identify(v value) identity {
	switch v = v.settled(); v.kind {
	case kindNumber, kindCall:
		id := l.identifyNode(v.node, maxLikeness)
		if !v.isPlain() {
			return l.intern('#', id, identity(v.kind), identity(v.angle), bit(v.bracketed))
		}
		return id
	case kindTruth:
		return l.intern('?', bit(v.truth))
	}
	if v.identity == 0 {
		switch v.kind {
		case kindList:
			v.identity = l.identifyAll(v.items)
		case kindText:
			v.identity = l.internText(`"` + v.text)
		default:
			v.identity = l.memo.fresh()
		}
	}
	return v.identity
}

// maxLikeness is how many levels of an argument's formula are compared.
const maxLikeness = 16

// identifyNode goes by value for a whole number, since 5-1-1 must meet 5-2, and otherwise by formula.
func (l *lowerer) identifyNode(node graph.ID, levels int) identity {
	if small, ok := l.evaluator().Small(node); ok {
		if n, ok := small.Int64(); ok && n == n<<1>>1 {
			return identity(n<<1 | 1)
		}
	}
	id, ok := l.memo.ofNode[node]
	if ok {
		return id
	}
	switch op, args := l.program.Nodes[node].Op, l.program.Args(node); {
	case op == ast.Number && l.program.Number(node).IsExact():
		digits, _ := l.program.Number(node).MarshalText()
		id = l.internText("=" + string(digits))
	case levels == 0, op == ast.Number, op == ast.Input, op == ast.Call, op == ast.Member:
		id = l.memo.fresh()
	case op == ast.Name:
		id = l.identifyNode(args[0], levels-1)
	default:
		parts := append(make([]identity, 0, 3), identity(op))
		for _, arg := range args {
			parts = append(parts, l.identifyNode(arg, levels-1))
		}
		id = l.intern('(', parts...)
	}
	l.memo.ofNode[node] = id
	return id
}

func (l *lowerer) intern(tag byte, parts ...identity) identity {
	description := append(make([]byte, 0, 32), tag)
	for _, part := range parts {
		description = binary.AppendVarint(description, int64(part))
	}
	l.budget.steps += len(parts)
	return l.internText(string(description))
}

func (l *lowerer) internText(description string) identity {
	l.budget.steps += stepsPerCall
	l.budget.read(description)
	id, ok := l.memo.identities[description]
	if !ok {
		id = l.memo.fresh()
		l.memo.identities[description] = id
	}
	return id
}

func (m *memo) fresh() identity {
	m.last += 2
	return m.last
}

func bit(set bool) identity {
	if set {
		return 1
	}
	return 0
}

// afterDecision puts off a choice of what to lower. Whether that will call a
// tool cannot be seen yet, so it counts as an effect if any function could.
func (l *lowerer) afterDecision(subject value, resume func(value) value) value {
	if l.depth > 0 && !l.inLibrary && l.definitionsMayCall() {
		l.memo.effects++
	}
	return l.after([]value{subject}, func(v []value) value { return resume(v[0]) })
}

// definitionsMayCall reports whether any of the user's functions has a tool's call in it.
func (l *lowerer) definitionsMayCall() bool {
	if l.memo.mayCall == nil {
		found := definesCall(l.main)
		for _, source := range l.opts.Functions {
			tree, err := grammar.Parse(source, *l.opts)
			found = found || err == nil && definesCall(tree)
		}
		l.memo.mayCall = &found
	}
	return *l.memo.mayCall
}

func definesCall(tree *ast.Program) bool {
	first := ast.ID(0)
	for _, id := range tree.Statements {
		if tree.Nodes[id].Kind == ast.DefineStmt &&
			slices.ContainsFunc(tree.Nodes[first:id], func(n ast.Node) bool { return n.Kind == ast.ToolCallExpr }) {
			return true
		}
		first = id
	}
	return false
}
