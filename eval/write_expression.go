package eval

import (
	"maps"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/prelude"
)

// printer writes part of a tree, with the values that a snapshot has for its names.
type printer struct {
	*writer
	tree   *ast.Program
	frame  *frame
	site   ast.Span
	locals map[string]string // the names that the written text itself binds, and how it spells them
}

// within returns a printer for a scope that binds some more names.
func (p *printer) within(names ...string) *printer {
	inner := *p
	inner.locals = make(map[string]string, len(p.locals)+len(names))
	maps.Copy(inner.locals, p.locals)
	for _, name := range names {
		if inner.locals[name] = name; !isPlainName(name) {
			inner.locals[name] = p.freshName(name, "_")
		}
	}
	return &inner
}

func isPlainName(name string) bool { return identifier(name) == name }

func (p *printer) all(ids []ast.ID) []term {
	terms := make([]term, len(ids))
	for i, id := range ids {
		terms[i] = p.node(id)
	}
	return terms
}

func (p *printer) node(id ast.ID) term {
	if id == ast.NoID {
		return term{text: "", binds: bindsAtom}
	}
	parts := p.tree.Children(id)
	switch kind := p.tree.Nodes[id].Kind; {
	case !p.spend(1, p.site):
		return term{}
	case kind == ast.NumberLit:
		return literalOf(p.tree.Number(id))
	case kind == ast.TextLit:
		return term{text: quoted(p.tree.Text(id)), binds: bindsAtom}
	case kind <= ast.NullLit:
		return term{text: [...]string{ast.TrueLit: "true", ast.FalseLit: "false", ast.NullLit: "None"}[kind], binds: bindsAtom}
	case kind == ast.NameExpr:
		return p.name(id)
	case kind == ast.EitherExpr:
		p.place.tree, p.place.site = p.tree, p.site
		p.ambiguous(id)
		return term{}
	case kind == ast.CompareExpr:
		return p.chain(id, 0, p.all(parts[:2]))
	case kind == ast.IfExpr, kind == ast.AndExpr, kind == ast.OrExpr:
		return p.choice(id, 0, p.node(parts[0]))
	case kind == ast.ListExpr && inFormula(p.tree, id):
		return callOf("np.array", []term{listOf(p.all(parts))})
	case kind == ast.ListExpr:
		return listOf(p.all(parts))
	case kind == ast.BracketExpr:
		return term{text: "[" + p.node(parts[0]).text + "]", binds: bindsAtom}
	case kind == ast.ListCompExpr, kind == ast.RecordCompExpr:
		_, clauses := clausesOf(p.tree, id)
		list := p.comprehension(id, 0, p.node(subjectOf(p.tree, clauses[0])))
		if kind == ast.RecordCompExpr {
			return callOf("dict", []term{list})
		}
		return list
	case kind == ast.NamedArg:
		return p.node(parts[0])
	case kind == ast.LambdaExpr:
		inner, params := p.parameters(id, nil)
		return term{text: "lambda " + params + ": " + inner.node(parts[len(parts)-1]).text}
	case kind == ast.ToolCallExpr: // only in a Reading
		return p.toolCall(id)
	case kind == ast.CallExpr:
		return p.callOf(id, p.functionName(id), p.all(parts))
	}
	return p.strict(id, p.all(parts))
}

// strict writes a node whose operands have been written.
func (p *printer) strict(id ast.ID, operands []term) term {
	switch node := p.tree.Nodes[id]; node.Kind {
	case ast.OperationExpr:
		return operation(node.Op, operands)
	case ast.UpdateStmt:
		if node.Op == ast.Add && !p.main.Python { // which joins lists
			sum := p.variable(term{text: operands[0].at(bindsAtom) + ".copy()"}, "sum", true)
			p.lines = append(p.lines, sum.text+" += "+operands[1].text)
			return sum
		}
		return operation(node.Op, operands)
	case ast.DegreesExpr:
		return term{text: "(" + operands[0].text + ")°", binds: bindsPower}
	case ast.NotExpr:
		return term{text: "not " + operands[0].at(bindsSum)}
	case ast.RangeExpr:
		return term{text: "(" + operands[0].at(bindsAtom) + ".." + operands[1].at(bindsAtom) + ")", binds: bindsAtom}
	case ast.IndexExpr, ast.MemberExpr:
		if len(operands) > 1 {
			return indexOf(operands[0], operands[1])
		}
		return memberOf(operands[0], p.tree.Text(id))
	case ast.SliceExpr:
		bounds := make([]string, 3)
		for i, bound := range operands[1:] {
			if bound.text != "None" {
				bounds[i] = bound.at(bindsSum)
			}
		}
		return indexOf(operands[0], term{text: strings.TrimSuffix(strings.Join(bounds, ":"), ":")})
	case ast.RecordExpr:
		return recordOf(operands)
	case ast.RecordCompExpr:
		return callOf("dict", operands)
	case ast.MethodExpr:
		if operands[0].expect(ast.KindObject); p.tree.Text(id) == "count" || p.tree.Text(id) == "index" {
			operands[0].expect(ast.KindList)
		}
		return p.withLabels(operands[0].at(bindsAtom)+"."+p.tree.Text(id), p.tree.Children(id)[1:], operands[1:])
	case ast.CallExpr:
		return p.callOf(id, p.libraryName(id), operands)
	case ast.NameExpr:
		if len(operands) > 1 { // key=len, and an item
			return callOf(p.libraryName(id), operands[:1])
		}
	}
	return operands[0]
}

func (p *printer) callOf(id ast.ID, name string, args []term) term {
	if overloads := prelude.Lookup(strings.ToLower(p.tree.Text(id))); len(args) > 0 && len(overloads) > 0 && overloads[0].TakesLists &&
		(len(args) == 1 || overloads[0].Rest != "numbers" && !overloads[0].IsOperation) {
		switch overloads[0].Params[0] {
		case "value":
			args[0].expect(ast.KindText)
		case "condition", "conditions":
		default:
			args[0].expect(ast.KindList)
		}
	}
	return p.withLabels(name, p.tree.Children(id), args)
}

func (p *printer) withLabels(name string, written []ast.ID, args []term) term {
	for i := range args {
		if written[i] != ast.NoID && p.tree.Nodes[written[i]].Kind == ast.NamedArg {
			args[i] = term{text: p.tree.Text(written[i]) + "=" + args[i].text}
		}
	}
	return callOf(name, args)
}

var libraries = [...]string{ast.PythonMath: "math.", ast.NumPy: "np.", ast.Statistics: "statistics.", ast.JavaScript: "Math."}

func (p *printer) libraryName(id ast.ID) string {
	name := p.tree.Text(id)
	if p.tree.Library(id) != ast.NoLibrary || !inFormula(p.tree, id) {
		return libraries[p.tree.Library(id)] + name
	}
	if prelude.Lookup("sheet."+strings.ToLower(name)) != nil {
		p.refuse(ast.CodeAmbiguous, p.tree.TextSpan(id), "an exact task is no spreadsheet's formula, and "+name+" means something else there",
			"leave out the = at the start")
	}
	return strings.ToUpper(name)
}

func (p *printer) functionName(call ast.ID) string {
	name := p.tree.Text(call)
	if p.tree.Library(call) != ast.NoLibrary {
		return p.libraryName(call)
	}
	if spelled, ok := p.locals[name]; ok && p.definesAnywhere(name) {
		return spelled
	}
	if f, home := p.functionFrom(p.frame, name, p.site); f != nil {
		return p.define(f, home)
	}
	return p.libraryName(call)
}

func (p *printer) name(id ast.ID) term {
	name := p.tree.Text(id)
	if p.tree.Library(id) != ast.NoLibrary {
		return term{text: libraries[p.tree.Library(id)] + name, binds: bindsAtom}
	}
	if spelled, ok := p.locals[name]; ok {
		return term{text: spelled, binds: bindsName}
	}
	if v, ok := p.valueOf(name); ok && v.kind != kindFunction {
		return v.written(p.writer, name)
	}
	return term{text: p.functionName(id), binds: bindsAtom} // or a constant
}

func (p *printer) valueOf(name string) (v value, ok bool) {
	v, home := p.frame.find(name)
	if home == nil && p.main.Env.HasValue(name) {
		return p.supply(name, p.site), true
	}
	return v.settled(), home != nil
}

// written gives a term for a name's value that can stand wherever the name did, and be skipped with it.
func (v value) written(w *writer, name string) term {
	if v.kind == kindUnbound { // it fails only if it is reached
		return term{text: "[][0]", binds: bindsAtom}
	}
	t := w.value(v)
	if v.kind == kindNumber && t.binds >= bindsAtom || v.kind == kindNull || v.kind == kindBool {
		return t
	}
	if t = w.variable(t, name, false); v.kind == kindPending {
		w.futures[v.future] = t
	}
	return t
}

// chain writes a comparison from link i on, given that link's operands.
func (p *printer) chain(id ast.ID, i int, operands []term) term {
	parts := []string{operands[0].at(bindsSum)}
	for j, operand := range append(operands[1:2:2], p.all(p.tree.Children(id)[i+2:])...) {
		parts = append(parts, relations[p.tree.Relation(id, i+j)], operand.at(bindsSum))
	}
	return term{text: strings.Join(parts, "")}
}

// choice writes a conditional, an "and" or an "or" from part i on, given that part.
func (p *printer) choice(id ast.ID, i int, first term) term {
	rest := p.all(p.tree.Children(id)[i+1:])
	word := " or "
	switch formOf(p.tree, id) {
	case ast.IfExpr:
		return conditionalOf(first, rest[0], rest[1])
	case ast.AndExpr:
		word = " and "
	}
	parts := []string{first.at(bindsSum)}
	for _, t := range rest {
		parts = append(parts, t.at(bindsSum))
	}
	return term{text: strings.Join(parts, word)}
}

// comprehension writes a list of what comes of clause i and those after it, given its subject.
func (p *printer) comprehension(id ast.ID, i int, subject term) term {
	elements, clauses := clausesOf(p.tree, id)
	if p.tree.Nodes[clauses[i]].Kind == ast.IfClause {
		rest := listOf([]term{p.element(elements)})
		if i+1 < len(clauses) {
			rest = p.comprehension(id, i+1, p.node(subjectOf(p.tree, clauses[i+1])))
		}
		return conditionalOf(subject, rest, listOf(nil))
	}
	var text strings.Builder
	for j, clause := range clauses[i:] {
		if j > 0 {
			subject = p.node(subjectOf(p.tree, clause))
		}
		if p.tree.Nodes[clause].Kind == ast.IfClause {
			text.WriteString(" if " + subject.inCondition())
			continue
		}
		pattern := p.tree.Children(clause)[0]
		p = p.within(p.summaryIn(p.tree, pattern).uses...)
		subject.expect(ast.KindList)
		text.WriteString(" for " + p.pattern(pattern) + " in " + subject.at(bindsSum))
	}
	return term{text: "[" + p.element(elements).text + text.String() + "]", binds: bindsAtom}
}

func (p *printer) element(elements []ast.ID) term {
	if len(elements) == 2 {
		return listOf(p.all(elements))
	}
	return p.node(elements[0])
}

func (p *printer) pattern(id ast.ID) string {
	if p.tree.Nodes[id].Kind != ast.ListExpr {
		return p.node(id).text
	}
	var parts []string
	for _, part := range p.tree.Children(id) {
		if text := p.pattern(part); p.tree.Nodes[part].Kind == ast.ListExpr {
			parts = append(parts, "("+text+")")
		} else {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, ", ")
}

// keys writes the list of what a key= makes of each item.
func (p *printer) keys(key ast.ID, list term) term {
	list.expect(ast.KindList)
	item, parts := term{text: p.freshName("item", "_"), binds: bindsName}, p.tree.Children(key)
	var body term
	switch p.tree.Nodes[key].Kind {
	case ast.LambdaExpr:
		inner := p.within(p.tree.Text(parts[0]))
		item, body = inner.node(parts[0]), inner.node(parts[len(parts)-1])
	case ast.MemberExpr:
		body = indexOf(p.node(parts[0]), item)
	default:
		body = callOf(p.functionName(key), []term{item})
	}
	return term{text: "[" + body.text + " for " + item.text + " in " + list.at(bindsSum) + "]", binds: bindsAtom}
}
