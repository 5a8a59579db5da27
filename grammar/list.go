package grammar

import (
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/scan"
	"github.com/calcc-dev/calcc/grammar/internal/syntax"
)

func (l list) build(p *parser, at place) syntax.Operand {
	if l.Rows != nil {
		return l.table(p, at)
	}
	if l.Items == nil {
		return p.list(nil, at.span)
	}
	values := l.Items.Values.all()
	if len(l.Items.Loops) > 0 {
		return p.Spanning(p.comprehension(values, l.Items.Loops), at.span)
	}
	p.checkListCommas(values, at)
	if len(values) > 1 || p.Python || p.peek(-2) == scan.Comma {
		return p.list(values, at.span)
	}
	x := p.node(ast.BracketExpr, at.span, values[0].ID)
	x.Form = values[0].Form & syntax.FormMeaning
	return x
}

// table adds a list of rows, or of their cells if each has only one.
func (l list) table(p *parser, at place) syntax.Operand {
	if l.Items == nil || l.Items.Loops != nil {
		p.Fail(ast.CodeSyntax, at.span, "this array has no cells before its semicolon", "write it as in {1, 2; 3, 4}")
	}
	var rows []syntax.Operand
	for _, row := range append([]expressions{l.Items.Values}, l.Rows...) {
		switch cells := row.all(); {
		case len(cells) != len(l.Items.Values.all()):
			p.Fail(ast.CodeAmbiguous, at.span, "the rows of this array differ in length, unless a comma is a decimal point",
				"write decimals with a point, and give each row as many cells")
		case len(cells) == 1:
			rows = append(rows, cells[0])
		default:
			p.checkSeparators(p.survey(cells), false)
			rows = append(rows, p.list(cells, spanOf(cells)))
		}
	}
	return p.list(rows, at.span)
}

func (t tuple) build(p *parser, at place) syntax.Operand {
	values := t.Items.Values.all()
	if len(t.Items.Loops) > 0 {
		return grouped(p.comprehension(values, t.Items.Loops), at.span)
	}
	switch before := p.kindAt(at.first - 1); {
	case before == scan.OpenSquare, before == scan.Comma, p.keywordAt(at.first-1) == "in": // [(1,2), (3,4)] is plain enough
	case p.isScript && !slices.ContainsFunc(values, p.hasSpace): // but not (1,200 + 300)
		p.checkSeparators(p.survey(values), false)
	default:
		p.checkTupleCommas(values, p.tokens[at.first].holdsGrouped)
	}
	return p.list(values, at.span)
}

func (r record) build(p *parser, at place) syntax.Operand {
	p.maybeLists++
	var children []ast.ID
	for _, e := range r.Entries {
		children = append(children, e.Key.operand().ID, e.Value.operand().ID)
	}
	if len(r.Loops) == 0 {
		return p.node(ast.RecordExpr, at.span, children...)
	}
	if len(r.Entries) != 1 {
		p.Fail(ast.CodeSyntax, at.span, "a loop needs one key and one value before its for", "write it as in {k: k^2 for k in 1..3}")
	}
	children, _ = p.clauses(children, r.Loops)
	return p.node(ast.RecordCompExpr, at.span, children...)
}

func (l lambda) build(p *parser, at place) syntax.Operand {
	p.maybeLists++
	return p.node(ast.LambdaExpr, at.span, append(idsOf(p.variables(l.Parameters)), l.Body.operand().ID)...)
}

func idsOf(operands []syntax.Operand) []ast.ID {
	ids := make([]ast.ID, len(operands))
	for i, x := range operands {
		ids[i] = x.ID
	}
	return ids
}

// spanOf returns where one or more operands are written.
func spanOf(operands []syntax.Operand) ast.Span {
	return operands[0].Span.Join(operands[len(operands)-1].Span)
}

// list adds a list, which is a percentage if its items all are.
func (p *parser) list(items []syntax.Operand, span ast.Span) syntax.Operand {
	p.maybeLists++
	x := p.node(ast.ListExpr, span, idsOf(items)...)
	if len(items) > 0 {
		x.Form = syntax.FormPercent | syntax.FormRate
	}
	for _, item := range items {
		x.Form &= item.Form
	}
	return x
}

// clauses appends the loops of a comprehension to its children, and says where the last is written.
func (p *parser) clauses(children []ast.ID, loops []loop) (_ []ast.ID, span ast.Span) {
	for _, l := range loops {
		if len(children) > MaxDepth {
			p.Fail(ast.CodeLimit, span, "this comprehension has too many clauses", "give the inner lists names")
		}
		names, over := p.pattern(l.Patterns), l.Over.operand()
		span = names.Span.Join(over.Span)
		children = append(children, p.Add(ast.ForClause, span, names.ID, over.ID))
		for _, filter := range l.Filters {
			span = filter.operand().Span
			children = append(children, p.Add(ast.IfClause, span, filter.operand().ID))
		}
	}
	return children, span
}

// comprehension adds the list of what its one element is in each turn of the loops.
func (p *parser) comprehension(elements []syntax.Operand, loops []loop) syntax.Operand {
	children, span := p.clauses([]ast.ID{ast.NoID}, loops)
	if len(elements) != 1 {
		p.Fail(ast.CodeSyntax, span, "a loop needs one expression before its for",
			"put the comprehension in its own brackets, as in [k^2 for k in 1..3]")
	}
	children[0] = elements[0].ID
	p.maybeLists++
	return p.node(ast.ListCompExpr, span.Join(elements[0].Span), children...)
}

// pattern adds the names that a loop binds: one pattern, or a list of several.
func (p *parser) pattern(patterns []pattern) syntax.Operand {
	parts := make([]syntax.Operand, len(patterns))
	for i, part := range patterns {
		if part.Name == nil {
			parts[i] = p.pattern(part.Parts)
		} else {
			name := p.word(*part.Name)
			parts[i] = p.Use(name.Text, name.Span)
		}
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return p.list(parts, spanOf(parts))
}

// atSuffix reports whether an index or a member comes next.
func (p *parser) atSuffix() bool {
	return p.at(scan.OpenSquare) || p.at(scan.Dot) && p.touches(1) && (p.touches(0) || p.isScript) &&
		(p.peek(1) == scan.Name || p.peek(1) == scan.Text)
}

// atPlainIndex reports whether the current token opens a name's [0], [-1] or [i], or
// the [0] of [5][0]. Nobody writes a factor so.
func (p *parser) atPlainIndex() bool {
	return p.at(scan.OpenSquare) && p.touches(0) && (p.peek(-1) == scan.Name || p.peek(-1) == scan.CloseSquare && p.text(1) == "0") &&
		(p.peek(2) == scan.CloseSquare || p.peek(1) == scan.Minus && p.peek(3) == scan.CloseSquare)
}

// withSuffix reads an index or a member after x, which has count of them already. Each nests it a level deeper.
func (p *parser) withSuffix(x syntax.Operand, count int) syntax.Operand {
	if p.depth+count > MaxDepth {
		p.tooDeep(p.span(0))
	}
	s, _ := handOver(p, p.suffixGrammar())
	return s.build(p, x)
}

func (s *suffix) build(p *parser, of syntax.Operand) syntax.Operand {
	own := p.tokens[s.Tokens[0].Pos.Offset].span.Join(p.tokens[s.Tokens[len(s.Tokens)-1].Pos.Offset].span)
	span := of.Span.Join(own)
	p.maybeLists++
	var x syntax.Operand
	switch {
	case s.Call != nil && p.Nodes[of.ID].Kind == ast.TextLit:
		p.lacks(span, "methods of text, and builds none", noTextBuilding)
	case s.Call != nil:
		p.sawCall = true
		children := append([]ast.ID{of.ID}, s.Call.build(p, "")...)
		return syntax.Operand{ID: p.AddWord(ast.MethodExpr, p.word(*s.Member), span, children...), Span: span}
	case s.Member != nil:
		return syntax.Operand{ID: p.AddWord(ast.MemberExpr, p.word(*s.Member), span, of.ID), Span: span}
	case s.IsSlice:
		x = p.node(ast.SliceExpr, span, of.ID, optional(s.From), optional(s.To), optional(s.Step))
	case s.From == nil:
		p.Fail(ast.CodeSyntax, own, "these brackets hold no index", "write [0] for the first item, or [-1] for the last")
	default:
		x = p.node(ast.IndexExpr, span, of.ID, s.From.operand().ID)
	}
	x.Form = of.Form & (syntax.FormPercent | syntax.FormRate)
	return x
}

func optional(e expression) ast.ID {
	if e == nil {
		return ast.NoID
	}
	return e.operand().ID
}
