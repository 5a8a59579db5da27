package eval

import (
	"slices"

	"github.com/calcc-dev/calcc/ast"
)

// summary is what a part of a tree may do, as far as its text shows.
type summary struct {
	uses      []string // the names of values and functions that it mentions
	binds     []string // the names that its statements bind or change
	changes   []string // those whose values they change in part
	loopNames []string // those that its for statements bind
	jumps     flow     // that may leave it
	toolCalls []ast.ID
	parts     []ast.ID // the patterns, such as xs[i], through which it makes those changes
}

type site struct {
	tree *ast.Program
	node ast.ID
}

func (m *Interpreter) summaryOf(id ast.ID) *summary { return m.summaryIn(m.tree, id) }

func (m *Interpreter) summaryIn(tree *ast.Program, id ast.ID) *summary {
	s := m.summaries[site{tree, id}]
	if s != nil {
		return s
	}
	s = new(summary)
	m.budget.steps += s.add(tree, id, breaks|continues|returns, true)
	for _, names := range []*[]string{&s.uses, &s.binds, &s.changes, &s.loopNames} {
		slices.Sort(*names)
		*names = slices.Compact(*names)
	}
	if m.summaries == nil {
		m.summaries = map[site]*summary{}
	}
	m.summaries[site{tree, id}] = s
	return s
}

// add takes in a node and all below it, and counts them. Open are the jumps that would
// leave the whole from there, and isOwn is false inside a function, whose names are its own.
func (s *summary) add(tree *ast.Program, id ast.ID, open flow, isOwn bool) (count int) {
	for ; id != ast.NoID; count++ {
		children := tree.Children(id)
		switch kind := tree.Nodes[id].Kind; kind {
		case ast.NameExpr, ast.CallExpr:
			if tree.Library(id) == ast.NoLibrary {
				s.uses = append(s.uses, tree.Text(id))
			}
		case ast.ToolCallExpr:
			s.toolCalls, children = append(s.toolCalls, id), children[2:]
		case ast.BreakStmt:
			s.jumps |= open & breaks
		case ast.ContinueStmt:
			s.jumps |= open & continues
		case ast.ReturnStmt:
			s.jumps |= open & returns
		case ast.ForStmt, ast.WhileStmt:
			open &= returns
		}
		if isOwn {
			s.addBindings(tree, id)
		}
		if tree.Nodes[id].Kind == ast.DefineStmt {
			open, isOwn = 0, false
		}
		if len(children) == 0 {
			return count + 1
		}
		for _, child := range children[1:] {
			count += s.add(tree, child, open, isOwn)
		}
		id = children[0] // in a loop, as operation does
	}
	return count
}

func (s *summary) addBindings(tree *ast.Program, id ast.ID) {
	switch children := tree.Children(id); tree.Nodes[id].Kind {
	case ast.DefineStmt:
		s.binds = append(s.binds, tree.Text(id))
	case ast.BindStmt, ast.UpdateStmt:
		for _, pattern := range children[:len(children)-1] {
			s.addPattern(tree, pattern)
		}
		if tree.Nodes[id].Kind == ast.UpdateStmt && tree.Nodes[id].Op == ast.Add {
			s.changes, s.parts = append(s.changes, s.binds[len(s.binds)-1]), append(s.parts, children[0])
		}
	case ast.ForStmt:
		first := len(s.binds)
		s.addPattern(tree, children[0])
		s.loopNames = append(s.loopNames, s.binds[first:]...)
	case ast.BlockStmt:
		if slices.ContainsFunc(children, func(id ast.ID) bool { return isPrint(tree, id) }) {
			s.binds = append(s.binds, printed)
		}
	case ast.MethodExpr:
		if root, _ := pathOf(tree, children[0]); changesList(tree, id) && tree.Nodes[root].Kind == ast.NameExpr {
			s.parts = append(s.parts, children[0])
			s.binds, s.changes = append(s.binds, tree.Text(root)), append(s.changes, tree.Text(root))
		}
	}
}

func (s *summary) addPattern(tree *ast.Program, pattern ast.ID) {
	switch root, steps := pathOf(tree, pattern); {
	case tree.Nodes[root].Kind == ast.ListExpr && steps == nil:
		for _, part := range tree.Children(pattern) {
			s.addPattern(tree, part)
		}
	case tree.Nodes[root].Kind != ast.NameExpr:
		s.binds = append(s.binds, "")
	case steps == nil:
		s.binds = append(s.binds, tree.Text(root))
	default:
		s.parts = append(s.parts, pattern)
		s.binds, s.changes = append(s.binds, tree.Text(root)), append(s.changes, tree.Text(root))
	}
}

// reach is what some nodes may do, through the user's functions too.
type reach struct {
	names         []string
	calls, writes bool
	hasDefs       bool // some of those functions have statements
}

func (m *Interpreter) reachOf(nodes ...ast.ID) (r reach) {
	var seen map[*function]bool
	var add func(tree *ast.Program, id ast.ID, names *frame)
	add = func(tree *ast.Program, id ast.ID, names *frame) {
		s := m.summaryIn(tree, id)
		r.names = append(r.names, s.uses...)
		m.budget.steps += len(s.uses) + len(s.toolCalls)
		for _, call := range s.toolCalls {
			r.calls, r.writes = true, r.writes || m.mayWrite(tree, call)
		}
		for _, name := range s.uses {
			if f, home := m.functionFrom(names, name, m.answerSpan); f != nil && !seen[f] {
				if seen == nil {
					seen = map[*function]bool{}
				}
				seen[f], r.hasDefs = true, r.hasDefs || f.tree.Nodes[f.body].Kind == ast.BlockStmt
				add(f.tree, f.body, home)
			}
		}
	}
	for _, id := range nodes {
		if id != ast.NoID {
			add(m.tree, id, m.frame)
		}
	}
	slices.Sort(r.names)
	r.names = slices.Compact(r.names)
	return r
}
