package eval

import "github.com/calcc-dev/calcc/ast"

// The interpreter never sees a branch that is not taken, or the body of a function that
// is not called. The check finds the mistakes in those that no value could mend,
// so that they do not depend on the data, and come before any tool is called.

// passesCheck checks a part of the tree, and reports whether it found nothing.
func (m *Interpreter) passesCheck(id ast.ID) bool {
	before, outer := m.reports, m.frame
	if m.kindOf(id) >= ast.BlockStmt {
		m.declare(m.summaryOf(id).binds)
	}
	m.check(id)
	m.frame = outer
	return m.reports == before
}

// checkDefinitions checks the functions' bodies, once every name that they may read is bound.
func (m *Interpreter) checkDefinitions() {
	for _, f := range m.defined {
		m.checkFunction(f.node)
	}
}

// declare opens a frame in which some names are bound, though to nothing that can be known.
func (m *Interpreter) declare(names []string) {
	m.frame = &frame{parent: m.frame}
	for _, name := range names {
		m.frame.set(name, failed)
	}
}

func (m *Interpreter) checkFunction(id ast.ID) {
	outer, parts := m.frame, m.tree.Children(id)
	body := parts[len(parts)-1]
	m.declare(m.summaryOf(body).binds)
	for _, param := range parts[:len(parts)-1] {
		m.frame.set(m.tree.Text(param), failed)
	}
	m.check(body)
	m.frame = outer
}

func (m *Interpreter) check(id ast.ID) {
	for id != ast.NoID && m.spend(1, m.span(id)) {
		children := m.tree.Children(id)
		switch m.kindOf(id) {
		case ast.NameExpr:
			if !m.isConstant(id) && (m.tree.Library(id) != ast.NoLibrary || !m.hasValue(m.tree.Text(id))) {
				m.unbound(id)
			}
		case ast.CallExpr:
			if !m.mayBeDefined(id) {
				m.resolveCall(id)
			}
		case ast.MethodExpr:
			m.checkMethod(id)
		case ast.ToolCallExpr:
			m.checkLiterals(m.resolveTool(id), children[2:])
			children = children[2:]
		case ast.NamedArg:
			if key := children[0]; m.tree.Text(id) == "key" && m.kindOf(key) == ast.NameExpr && m.namesFunction(key) {
				return
			}
		case ast.LambdaExpr, ast.DefineStmt:
			m.checkFunction(id)
			return
		case ast.ListCompExpr, ast.RecordCompExpr:
			m.checkComprehension(id)
			return
		case ast.OperationExpr, ast.UpdateStmt:
			m.checkOperands(id)
		}
		if len(children) == 0 {
			return
		}
		for _, child := range children[1:] {
			m.check(child)
		}
		id = children[0] // in a loop, as operation does
	}
}

// mayBeDefined reports whether a call may be of a function that the check cannot see: one
// that a block is still to define, or whose name has since been given to a value.
func (m *Interpreter) mayBeDefined(call ast.ID) bool {
	name := m.tree.Text(call)
	v, home := m.frame.find(name)
	return home != nil && v.kind != kindFunction && m.tree.Library(call) == ast.NoLibrary && m.definesAnywhere(name)
}

func (m *Interpreter) definesAnywhere(name string) bool {
	if m.memo.definitions == nil {
		m.memo.definitions = map[string]bool{}
		for id := range ast.ID(len(m.main.Nodes)) {
			if m.main.Nodes[id].Kind == ast.DefineStmt {
				m.memo.definitions[m.main.Text(id)] = true
			} else if bindsLambda(m.main, id) {
				m.memo.definitions[m.main.Text(m.main.Children(id)[0])] = true
			}
		}
	}
	return m.memo.definitions[name] || m.tree != m.main
}

// checkLiterals fits to its tool each argument of a call that is written out.
func (m *Interpreter) checkLiterals(call *Call, args []ast.ID) {
	for i := 0; call != nil && call.fit != nil && i < len(args); i++ {
		if arg := m.tree.Children(args[i])[0]; m.kindOf(arg) <= ast.NullLit {
			m.fit(call, i, m.expression(arg), m.span(args[i]))
		}
	}
}

func (m *Interpreter) namesFunction(id ast.ID) bool {
	f, _ := m.userFunction(m.tree.Text(id), m.span(id))
	return f != nil || m.libraryKey(id) != nil
}

func (m *Interpreter) checkComprehension(id ast.ID) {
	elements, clauses := clausesOf(m.tree, id)
	outer := m.frame
	m.declare(nil)
	for _, clause := range clauses {
		m.check(subjectOf(m.tree, clause))
		if m.kindOf(clause) == ast.ForClause {
			m.match(m.tree.Children(clause)[0], failed, m.frame.set)
		}
	}
	for _, element := range elements {
		m.check(element)
	}
	m.frame = outer
}

// checkOperands refuses arithmetic on what is plainly text.
func (m *Interpreter) checkOperands(id ast.ID) {
	for _, operand := range m.tree.Children(id) {
		if m.kindOf(operand) == ast.TextLit && m.comparable(text(m.tree.Text(operand)), m.span(id)).kind == kindText {
			m.refusesText(id, []value{text(m.tree.Text(operand)), null})
		}
	}
}

// checkKnownOperands finds the faults of an operator that no answer could mend: x + None, x / 0.
func (m *Interpreter) checkKnownOperands(id ast.ID, operands []value) {
	node := &m.tree.Nodes[id]
	if node.Kind != ast.OperationExpr && node.Kind != ast.UpdateStmt || node.Op > ast.Pow {
		return
	}
	for i, v := range operands {
		if v.kind == kindNull || v.kind == kindBool {
			m.asNumber(v, m.span(id))
		} else if v.kind == kindNumber && i == 1 && (node.Op == ast.Divide || node.Op == ast.FloorDivide || node.Op == ast.Mod) {
			m.add(ast.Divide, m.span(id), m.count(0, m.span(id)).node, v.node) // for checkArithmetic
		}
	}
}
