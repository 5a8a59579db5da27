package eval

import (
	"slices"

	"github.com/calcc-dev/calcc/ast"
)

// printed is the name under which a top-level if statement keeps what it prints, which may be the answer.
const printed = "print()"

// flow says how a statement ends. The first three are also a set of jumps.
type flow uint8

const (
	breaks flow = 1 << iota
	continues
	returns
	suspends // the rest is put off; see block.go
	fails
	goesOn flow = 0
)

// program runs the top-level statements, and notes the answer.
func (m *Interpreter) program() {
	for i, id := range m.main.Statements {
		m.answerSpan = m.span(id)
		m.nextStatement()
		switch kind := m.kindOf(id); {
		case i < len(m.main.Statements)-1:
			m.statement(id)
		case kind == ast.DefineStmt || m.bindsLambda(id):
			m.answer = m.answerOfDefinition(id)
		case kind >= ast.BlockStmt:
			m.answer = m.answerOfBlock(id)
		default:
			m.answer = m.simpleStatement(id)
		}
		m.graph.EndsInBinding = m.kindOf(id) >= ast.BindStmt
	}
	m.checkDefinitions()
	m.usable(m.answer, m.answerSpan) // now, and not after a write
}

// answerOfDefinition calls a def that has no parameters.
func (m *Interpreter) answerOfDefinition(id ast.ID) value {
	m.statement(id)
	v, home := m.frame.find(m.lastName())
	switch {
	case m.main.Env.KeepBindings, v.kind != kindFunction:
		return null
	case len(v.function.Params) == 0 && m.kindOf(v.function.body) == ast.BlockStmt:
		m.checkDefinitions()
		m.defined = nil
		return m.expandOnce(v.function, home, nil, m.inSource(m.tree.TextSpan(id)))
	}
	return m.refuse(ast.CodeSyntax, m.span(id), "the program ends by defining a function, with nothing to compute", "call it in a further statement")
}

// answerOfBlock gives the one name that a block binds, loop variables aside.
func (m *Interpreter) answerOfBlock(id ast.ID) value {
	names, calls := m.resultsOf(id), m.reachOf(id).calls
	if len(names) != 1 && !m.main.Env.KeepBindings && (len(names) > 1 || !calls) {
		hint := "add a last line that gives the answer"
		if len(names) > 1 {
			hint += ", such as one of " + joined(names)
		}
		return m.refuse(ast.CodeAmbiguous, m.header(id), "the program ends in a block, and does not say which value is its answer", hint)
	}
	if m.statement(id) == fails {
		return failed
	}
	if len(names) != 1 {
		return null
	}
	v, ok := m.lookup(names[0], m.span(id))
	if !ok {
		v = unbound
	}
	return m.strict(id, []value{v})
}

// blockAnswer refuses the answer of a block that has turned out to bind nothing.
func (m *Interpreter) blockAnswer(id ast.ID, v value) value {
	if v.kind == kindUnbound && m.main.Env.KeepBindings {
		return null
	} else if v.kind == kindUnbound {
		return m.refuse(ast.CodeUnboundName, m.header(id), "the answer is bound only in a part of this block that was not run", "bind it before the block")
	}
	return v
}

// resultsOf returns the names that a block could answer with.
func (m *Interpreter) resultsOf(id ast.ID) []string {
	s := m.summaryIn(m.main, id)
	names := slices.DeleteFunc(slices.Clone(s.binds), func(name string) bool { return name == printed || slices.Contains(s.loopNames, name) })
	if len(names) == 0 && m.main.Nodes[id].Kind == ast.IfStmt && slices.Contains(s.binds, printed) && s.loopNames == nil {
		return []string{printed}
	}
	return names
}

// header returns the first line of a block, less its colon.
func (m *Interpreter) header(id ast.ID) ast.Span {
	subject := m.tree.Children(id)[0]
	if m.kindOf(id) == ast.ForStmt {
		subject = m.tree.Children(id)[1]
	}
	return m.inSource(ast.Span{Start: m.tree.Nodes[id].Span.Start, End: m.tree.Nodes[subject].Span.End})
}

// lastName returns the name that the program's last statement binds or changes, if there is just one.
func (m *Interpreter) lastName() string {
	tree := m.main
	id := tree.Statements[len(tree.Statements)-1]
	switch kind := tree.Nodes[id].Kind; {
	case kind == ast.DefineStmt:
		return tree.Text(id)
	case kind == ast.BindStmt || kind == ast.UpdateStmt || changesList(tree, id):
		if root, _ := pathOf(tree, tree.Children(id)[0]); tree.Nodes[root].Kind == ast.NameExpr {
			return tree.Text(root)
		}
	case kind >= ast.BlockStmt:
		if names := m.resultsOf(id); len(names) == 1 && names[0] != printed {
			return names[0]
		}
	}
	return ""
}

// statement runs any statement.
func (m *Interpreter) statement(id ast.ID) flow {
	switch m.kindOf(id) {
	case ast.IfStmt, ast.ForStmt, ast.WhileStmt:
		return m.compound(id)
	case ast.BreakStmt:
		return breaks
	case ast.ContinueStmt:
		return continues
	case ast.ReturnStmt:
		v := null
		if parts := m.tree.Children(id); len(parts) > 0 {
			v = m.toName(parts[0])
		}
		if m.returned = v; v.isFailed() {
			return fails
		}
		return returns
	}
	if m.simpleStatement(id).isFailed() {
		return fails
	}
	return goesOn
}

// simpleStatement runs a statement that has no block to run, and returns its value.
func (m *Interpreter) simpleStatement(id ast.ID) value {
	switch parts := m.tree.Children(id); {
	case m.kindOf(id) == ast.DefineStmt:
		return m.define(m.tree.Text(id), id, id)
	case m.bindsLambda(id):
		return m.define(m.tree.Text(parts[0]), parts[1], id)
	case m.kindOf(id) == ast.BindStmt:
		before, v := m.reports, m.toName(parts[len(parts)-1])
		for _, pattern := range parts[:len(parts)-1] {
			m.match(pattern, v, m.bind)
		}
		if m.reports != before {
			return failed
		}
		return v
	case m.kindOf(id) == ast.UpdateStmt:
		return m.update(id)
	case changesList(m.tree, id):
		return m.changeList(id)
	}
	v := m.grouped(id)
	if m.kindOf(id) == ast.ToolCallExpr && !v.isFailed() {
		v.future.call.isStatement = true
	}
	if isPrint(m.tree, id) && m.depth == 0 {
		m.frame.set(printed, v)
	}
	return v
}

func (m *Interpreter) bindsLambda(id ast.ID) bool { return bindsLambda(m.tree, id) }

func bindsLambda(tree *ast.Program, id ast.ID) bool {
	parts := tree.Children(id)
	return tree.Nodes[id].Kind == ast.BindStmt && tree.Nodes[parts[0]].Kind == ast.NameExpr && tree.Nodes[parts[1]].Kind == ast.LambdaExpr
}

func isPrint(tree *ast.Program, id ast.ID) bool {
	return tree.Nodes[id].Kind == ast.CallExpr && tree.Text(id) == "print"
}
