package lower

import "github.com/calcc-dev/calcc/ast"

// Lowering never sees a branch that is not taken, or the body of a function that
// is not called. The check finds the mistakes in those that no value could mend,
// so that they do not depend on the data, and come before any tool is called.

// passesCheck checks a part of the tree, and reports whether it found nothing.
func (l *lowerer) passesCheck(id ast.ID) bool {
	before := l.reports
	l.check(id)
	return l.reports == before
}

// checkDefinitions checks the functions' bodies, once every name that they may read is bound.
func (l *lowerer) checkDefinitions() {
	for _, g := range l.globals {
		if f := g.function; f != nil {
			for _, param := range f.params {
				l.bindLocal(param, failed)
			}
			l.check(f.body)
			l.locals, l.scope = nil, nil
		}
	}
}

func (l *lowerer) check(id ast.ID) {
	for id != ast.NoID && l.spend(1, l.span(id)) {
		children := l.tree.Children(id)
		switch l.kindOf(id) {
		case ast.NameExpr:
			if !l.isConstant(id) && (l.tree.Library(id) != ast.NoLibrary || !l.hasValue(l.tree.Text(id))) {
				l.unbound(id)
			}
		case ast.CallExpr:
			l.resolve(id)
		case ast.ToolCallExpr:
			l.resolveTool(id)
			children = children[2:]
		case ast.ListCompExpr:
			l.checkComprehension(children[0], children[1:])
			return
		case ast.OperationExpr, ast.CompareExpr:
			l.checkOperands(id)
		}
		if len(children) == 0 {
			return
		}
		for _, child := range children[1:] {
			l.check(child)
		}
		id = children[0] // in a loop, as operation does
	}
}

func (l *lowerer) checkComprehension(element ast.ID, clauses []ast.ID) {
	locals, scope := l.locals, l.scope
	for _, clause := range clauses {
		parts := l.tree.Children(clause)
		l.check(parts[len(parts)-1])
		if l.kindOf(clause) == ast.ForClause {
			l.match(parts[0], failed, l.bindLocal)
		}
	}
	l.check(element)
	l.locals, l.scope = locals, scope
}

// checkOperands refuses arithmetic on what is plainly text.
func (l *lowerer) checkOperands(id ast.ID) {
	for _, operand := range l.tree.Children(id) {
		switch l.kindOf(operand) {
		case ast.TextLit:
			l.asNumber(text(l.tree.Text(operand)), l.span(id))
		case ast.NameExpr:
			name := l.tree.Text(operand)
			if g := l.findGlobal(name); g != nil && g.earlier == 0 && g.value.kind == kindText && l.findLocal(name) == nil {
				l.asNumber(g.value, l.span(id))
			}
		}
	}
}
