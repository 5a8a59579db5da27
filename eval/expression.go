package eval

import (
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval/graph"
)

// expression evaluates a node whose value may be kept.
func (m *Interpreter) expression(id ast.ID) value {
	v := m.peek(id)
	v.freeze()
	return v
}

// peek evaluates a node whose value is only looked at, so that a list stays its name's alone to change.
func (m *Interpreter) peek(id ast.ID) value {
	node := &m.tree.Nodes[id]
	if !m.spend(1, m.inSource(node.Span)) {
		return failed
	}
	if node.Kind == ast.NumberLit {
		return m.number(id)
	}
	var v value
	m.budget.nesting++
	switch node.Kind {
	case ast.OperationExpr:
		v = m.operation(id)
	case ast.NameExpr:
		v = m.name(id)
	case ast.CallExpr:
		v = m.call(id)
	case ast.IfExpr, ast.AndExpr, ast.OrExpr, ast.CompareExpr, ast.ListCompExpr, ast.RecordCompExpr:
		v = m.lazy(id)
	default:
		v = m.other(id)
	}
	m.budget.nesting--
	return v
}

// other evaluates the kinds that recursion seldom passes through, which keeps the stack frame of peek small.
func (m *Interpreter) other(id ast.ID) value {
	switch kind := m.kindOf(id); kind {
	case ast.TextLit:
		return text(m.tree.Text(id))
	case ast.TrueLit, ast.FalseLit:
		return truth(kind == ast.TrueLit)
	case ast.NullLit:
		return null
	case ast.EitherExpr:
		return m.either(id)
	case ast.ListExpr, ast.BracketExpr:
		return m.listLiteral(id)
	case ast.ToolCallExpr:
		return m.toolCall(id)
	case ast.MethodExpr:
		return m.methodCall(id)
	case ast.DegreesExpr, ast.NotExpr, ast.RangeExpr:
		return m.withOperands(id, m.grouped, m.grouped)
	case ast.IndexExpr, ast.MemberExpr:
		return m.withOperands(id, m.peek, m.expression)
	case ast.SliceExpr:
		return m.withOperands(id, m.peek, m.grouped)
	case ast.RecordExpr:
		return m.withOperands(id, m.expression, m.expression)
	case ast.LambdaExpr:
		return m.refuse(ast.CodeSyntax, m.span(id), "a lambda has no value here", "give it a name, or use it as the key= of min, max or sorted")
	}
	return m.refuse(ast.CodeSyntax, m.span(id), "this has no value here", "only the argument of a function or a tool can be named")
}

// withOperands evaluates a node's first child and its others, and then the node. One that was left out is null.
func (m *Interpreter) withOperands(id ast.ID, first, others func(ast.ID) value) value {
	mark := len(m.stack)
	for i, child := range m.tree.Children(id) {
		v := null
		if child != ast.NoID && i == 0 {
			v = first(child)
		} else if child != ast.NoID {
			v = others(child)
		}
		m.stack = append(m.stack, v)
	}
	v := m.strict(id, m.stack[mark:])
	m.stack = m.stack[:mark]
	return v
}

// strict applies a node to its operands, or puts that off until as much of them has
// arrived as it needs. It may change operands, and keeps nothing of the slice.
func (m *Interpreter) strict(id ast.ID, operands []value) value {
	for i := range operands {
		if operands[i] = operands[i].settled(); operands[i].isFailed() {
			return failed
		}
	}
	if m.refusesText(id, operands) {
		return failed
	}
	if waits := m.needs(id, operands); waits != nil {
		m.checkKnownOperands(id, operands)
		return m.putOff(&future{form: formStrict, node: id, length: m.lengthOf(id, operands)}, waits, operands...)
	}
	span := m.span(id)
	switch m.kindOf(id) {
	case ast.NameExpr:
		if len(operands) > 1 { // key=len, and an item
			return m.applyLibrary(m.libraryKey(id), operands[:1], span)
		}
		return m.bound(id, operands[0])
	case ast.IfStmt, ast.ForStmt, ast.WhileStmt:
		return m.blockAnswer(id, operands[0])
	case ast.OperationExpr, ast.UpdateStmt:
		return m.operate(id, operands)
	case ast.DegreesExpr:
		return m.inDegrees(operands[0], span)
	case ast.NotExpr:
		return m.not(operands[0], span)
	case ast.RangeExpr:
		return m.inclusiveRange(id, operands)
	case ast.IndexExpr, ast.MemberExpr:
		if len(operands) > 1 {
			return m.index(operands[0], operands[1], span)
		}
		return m.member(operands[0], m.tree.Text(id), span)
	case ast.SliceExpr:
		return m.slice(operands[0], operands[1:], span)
	case ast.RecordExpr:
		return m.record(operands, span)
	case ast.RecordCompExpr:
		return m.recordOfPairs(operands[0], span)
	case ast.MethodExpr:
		return m.method(id, operands)
	}
	return m.callLibrary(id, operands)
}

// needs returns the futures that a node must wait for. Where it can do without a
// list's items it does not wait for them, so that the calls which they feed are found.
func (m *Interpreter) needs(id ast.ID, operands []value) (waits []*future) {
	if m.schedule.unfinished == 0 {
		return nil
	}
	switch m.kindOf(id) {
	case ast.NameExpr:
		if len(operands) == 1 {
			return waitsAtTop(nil, operands...)
		}
	case ast.NotExpr, ast.IndexExpr, ast.MemberExpr, ast.SliceExpr, ast.IfStmt, ast.ForStmt, ast.WhileStmt:
		return waitsAtTop(nil, operands...)
	case ast.RecordExpr:
		for i := 0; i < len(operands); i += 2 {
			waits = waitsAtTop(waits, operands[i])
		}
		return waits
	case ast.RecordCompExpr:
		if operands[0].kind == kindList {
			for _, pair := range operands[0].items {
				waits = waitsAtTop(waits, pair.items[0])
			}
			return waits
		}
	case ast.MethodExpr:
		if name := m.tree.Text(id); name != "count" && name != "index" {
			return waitsAtTop(nil, operands[:min(len(operands), 2)]...)
		}
	case ast.OperationExpr, ast.UpdateStmt:
		if m.joinsLists(id, operands) {
			return nil
		}
	case ast.CallExpr:
		if f := m.libraryFunction(id); f != nil && rearranges(f) {
			return waitsAtTop(nil, operands...)
		}
	}
	return m.waits(nil, operands...)
}

// lazy evaluates a construct that may skip some of its parts, whose names must be bound all the same.
func (m *Interpreter) lazy(id ast.ID) value {
	checked, parts := m.checked, m.tree.Children(id)
	if !checked && !m.passesCheck(id) {
		return failed
	}
	m.checked = true
	var v value
	switch m.kindOf(id) {
	case ast.CompareExpr:
		v = m.chain(id, 0, m.compared(parts[0]), m.compared(parts[1]))
	case ast.ListCompExpr:
		v = m.comprehension(id)
	case ast.RecordCompExpr:
		v = m.strict(id, []value{m.comprehension(id)})
	default:
		v = m.choose(id, 0, m.tested(parts[0]))
	}
	m.checked = checked
	return v
}

// number adds a literal, just once however often its text is expanded.
func (m *Interpreter) number(id ast.ID) value {
	if m.tree != m.main {
		if n, ok := m.tree.Number(id).Int64(); ok {
			return m.count(n, m.site)
		}
	}
	if !m.repeats || m.tree != m.main {
		return m.literal(m.tree.Number(id), m.span(id))
	}
	if m.literals == nil {
		m.literals = make([]graph.ID, len(m.tree.Nodes))
	}
	if m.literals[id] == 0 {
		m.literals[id] = 1 + m.literal(m.tree.Number(id), m.span(id)).node
	}
	return numberAt(m.literals[id] - 1)
}

// operation walks down the first operands in a loop, since a flat sum is as deep as it is long.
func (m *Interpreter) operation(id ast.ID) value {
	tree, mark := m.tree, len(m.spine)
	for tree.Nodes[id].Kind == ast.OperationExpr && len(tree.Children(id)) > 0 {
		m.spine = append(m.spine, id)
		id = tree.Children(id)[0]
	}
	m.budget.steps += max(len(m.spine)-mark-1, 0) // peek has counted one
	var v value
	if tree.Nodes[id].Kind == ast.OperationExpr {
		v = m.apply(tree.Nodes[id].Op, m.span(id))
	} else {
		v = m.grouped(id)
	}
	for len(m.spine) > mark {
		id, m.spine = m.spine[len(m.spine)-1], m.spine[:len(m.spine)-1]
		if operands := tree.Children(id); len(operands) == 2 && tree.Nodes[id].Op <= ast.Pow {
			v = m.binary(id, v, m.grouped(operands[1]))
		} else if tree.Nodes[id].Op.Arity() == ast.Variadic {
			v = m.strict(id, slices.Insert(m.each(operands[1:], m.expression), 0, v))
		} else {
			v = m.strict(id, slices.Insert(m.each(operands[1:], m.grouped), 0, v))
		}
	}
	return v
}

// binary is strict for an operator, with a short way for two plain numbers.
func (m *Interpreter) binary(id ast.ID, a, b value) value {
	if a.isPlain() && b.isPlain() {
		return numberAt(m.add(m.tree.Nodes[id].Op, m.span(id), a.node, b.node))
	}
	return m.strict(id, []value{a, b})
}

func (v value) isPlain() bool {
	return v.kind == kindNumber && v.angle == ast.AngleNone && !v.has(markBracketed)
}

// each evaluates several expressions into a new slice.
func (m *Interpreter) each(ids []ast.ID, evaluate func(ast.ID) value) []value {
	values := make([]value, len(ids))
	m.budget.steps += len(ids) // now, since the first may recur without end
	for i, id := range ids {
		values[i] = evaluate(id)
	}
	return values
}

// ungrouped looks through the square brackets that only group, as those of an operand do.
func ungrouped(tree *ast.Program, id ast.ID) ast.ID {
	for tree.Nodes[id].Kind == ast.BracketExpr {
		inner := tree.Children(id)[0]
		switch tree.Nodes[inner].Kind {
		case ast.ListExpr, ast.TextLit, ast.RecordExpr, ast.NullLit:
			return id
		}
		id = inner
	}
	return id
}

// grouped evaluates an expression in a place where [2+3] only groups.
func (m *Interpreter) grouped(id ast.ID) value {
	if m.kindOf(id) != ast.BracketExpr {
		return m.expression(id)
	}
	inner := ungrouped(m.tree, id)
	m.budget.steps += int(id - inner)
	v := m.expression(inner)
	if inner != id && v.kind == kindNumber {
		v.marks |= markBracketed
	}
	return v
}

// tested is grouped for a value that is only looked at.
func (m *Interpreter) tested(id ast.ID) value {
	if m.kindOf(id) == ast.BracketExpr {
		return m.grouped(id)
	}
	return m.peek(id)
}

// compared is tested for one side of a comparison, where x in [4] and xs == [4] have a list.
func (m *Interpreter) compared(id ast.ID) value { return m.peek(named(m.tree, id)) }

// named returns the expression that is given a name. There [4] is a list of one, but [2 + 3] only groups.
func named(tree *ast.Program, id ast.ID) ast.ID {
	if tree.Nodes[id].Kind == ast.BracketExpr {
		if inner := tree.Children(id)[0]; tree.Nodes[inner].Kind == ast.OperationExpr && len(tree.Children(inner)) > 1 {
			return inner
		}
	}
	return id
}

// toName evaluates what is given a name.
func (m *Interpreter) toName(id ast.ID) value {
	if named(m.tree, id) != id {
		return m.grouped(id)
	}
	return m.expression(id)
}

// either accepts text that has two readings, if they surely agree.
func (m *Interpreter) either(id ast.ID) value {
	before := len(m.mistakes)
	readings := m.each(m.tree.Children(id), m.grouped)
	first, second := readings[0].settled(), readings[1].settled()
	if first.isFailed() && second.isFailed() || m.budget.isSpent() {
		return failed
	}
	m.mistakes = m.mistakes[:before]
	if first.kind == kindNumber && second.kind == kindNumber && first.angle == second.angle {
		if order, err := m.evaluator().Compare(first.node, second.node, m.span(id)); err == nil && order == 0 {
			return first
		}
	}
	return m.ambiguous(id)
}

func (m *Interpreter) ambiguous(either ast.ID) value {
	refusal := *m.tree.Refusal(either)
	refusal.Source, refusal.Span = m.main.Source, m.inSource(refusal.Span)
	return m.report(&refusal)
}
