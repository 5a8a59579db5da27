package eval

import (
	"context"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/ast"
)

// Reading returns how a program was read, in the notation of an exact task, with nothing expanded.
// It is one line, unless the program has blocks. It contacts nobody.
func Reading(ctx context.Context, program *ast.Program) string {
	m := &Interpreter{ctx: ctx, main: program}
	m.tree, m.frame = program, &m.globals
	m.budget.open(ctx, len(program.Nodes))
	p := &printer{writer: newWriter(&exact{staging: &staging{Interpreter: m}}), tree: program, locals: map[string]string{}}
	for id := range ast.ID(len(program.Nodes)) { // every name stands for itself
		if kind := program.Nodes[id].Kind; kind == ast.NameExpr || kind == ast.DefineStmt {
			if name := program.Text(id); isPlainName(name) {
				p.locals[name] = name
			} else {
				p.locals[name] = "`" + name + "`"
			}
		}
	}
	lines := p.statements(program.Statements)
	switch lines = append(p.lines, lines...); {
	case m.hasFailed(): // that notation cannot say it
		return strings.TrimSpace(program.Source)
	case slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, " ") }):
		return strings.Join(lines, "\n")
	}
	return strings.Join(lines, "; ")
}

func (p *printer) toolCall(id ast.ID) term {
	parts := p.tree.Children(id)
	return p.withLabels(p.tree.Text(parts[0])+"."+p.tree.Text(parts[1]), parts[2:], p.all(parts[2:]))
}
