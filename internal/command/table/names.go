package table

import (
	"slices"
	"unicode/utf8"

	"github.com/calcc-dev/calcc/ast"
)

// usage is what a program's tree says of the names that it is given.
type usage struct {
	// free has each name that the program may read before it binds it, and says
	// whether all that it does with it is to compare it with text that it spells out.
	free  map[string]bool
	texts map[string]bool // that it spells out
	calls bool
	// spellsAccents says that one of those texts is not ASCII.
	spellsAccents bool
}

func usageOf(p *ast.Program) usage {
	u, bound := usage{free: map[string]bool{}, texts: map[string]bool{}}, map[string]bool{}
	use := func(id ast.ID, compared bool) {
		if onlyCompared, seen := u.free[p.Text(id)]; !bound[p.Text(id)] && p.Library(id) == ast.NoLibrary {
			u.free[p.Text(id)] = compared && (onlyCompared || !seen)
		}
	}
	seen := make([]bool, len(p.Nodes))
	for _, statement := range p.Statements {
		todo, binds := []ast.ID{statement}, boundName(p, statement)
		if binds != "" {
			todo = slices.Clone(p.Children(statement)[1:])
		}
		for len(todo) > 0 {
			id := todo[len(todo)-1]
			if todo = todo[:len(todo)-1]; id == ast.NoID || seen[id] {
				continue
			}
			seen[id] = true
			children := p.Children(id)
			switch p.Nodes[id].Kind {
			case ast.NameExpr, ast.CallExpr:
				use(id, false)
			case ast.TextLit:
				u.texts[p.Text(id)] = true
				u.spellsAccents = u.spellsAccents || len(p.Text(id)) != utf8.RuneCountInString(p.Text(id))
			case ast.ToolCallExpr:
				u.calls, children = true, children[2:]
			case ast.CompareExpr:
				if len(children) == 2 && p.Nodes[children[0]].Kind == ast.NameExpr && isLabelTest(p, p.Relation(id, 0), children[1]) {
					use(children[0], true)
					children = children[1:]
				}
			}
			todo = append(todo, children...)
		}
		bound[binds] = true
	}
	return u
}

// boundName returns the name that a statement such as total = a * b binds, if it is one.
func boundName(p *ast.Program, statement ast.ID) string {
	if children := p.Children(statement); p.Nodes[statement].Kind == ast.BindStmt && p.Nodes[children[0]].Kind == ast.NameExpr {
		return p.Text(children[0])
	}
	return ""
}

// isLabelTest is true of == "D" and of in ["D", "W"], which cannot tell any two other texts apart.
func isLabelTest(p *ast.Program, relation ast.Relation, right ast.ID) bool {
	isOther := func(id ast.ID) bool { return p.Nodes[id].Kind != ast.TextLit }
	switch relation {
	case ast.Equal, ast.NotEqual:
		return !isOther(right)
	case ast.In, ast.NotIn:
		return p.Nodes[right].Kind == ast.ListExpr && !slices.ContainsFunc(p.Children(right), isOther)
	}
	return false
}
