package eval

import (
	"slices"
	"strconv"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval/graph"
)

// writer writes an exact task as a program. Each future is its node, with a term in
// place of each value that it has. A value from outside is never written: it is a parameter.
type writer struct {
	*exact
	lines  []string
	params []*param

	futures   map[*future]term
	numbers   map[graph.ID]term
	compounds map[*compound]term
	functions map[use]string
	holes     map[*future][]string // the variables in which a block leaves its names
	names     int                  // how many have been made up
}

// param is a named value beside the expression: a call's answer, or else data that is known.
type param struct {
	name string
	call *future
	kind ast.Kind // that its use shows
	json string
}

// term is the text of an expression.
type term struct {
	text  string
	binds precedence
	param *param // if it is just that
}

// longestTerm is the length past which a term gets a name, which also bounds nesting.
const longestTerm = 200

func newWriter(x *exact) *writer {
	return &writer{
		exact: x, futures: map[*future]term{}, numbers: map[graph.ID]term{}, compounds: map[*compound]term{},
		functions: map[use]string{}, holes: map[*future][]string{},
	}
}

func (w *writer) program(t *task) string {
	if w.main.Python {
		w.lines = append(w.lines, "import math") // so that lists keep Python's meaning
	}
	results := w.waits(nil, t.results...)
	futures, uses := w.closure(slices.Concat(results, t.checks)), map[*future]int{}
	changes := false
	for _, f := range futures {
		if f.form != formCall {
			results = append(results, w.needs[f]...)
		}
		changes = changes || f.form == formChange || f.form == formBlock
	}
	for _, f := range results {
		uses[f]++
	}
	for _, f := range futures {
		written := w.future(f)
		// Where variables change, a term must be worked out in its turn.
		if isLast := len(t.results) == 1 && t.results[0].settled().compound != nil && t.results[0].settled().future == f && uses[f] == 1; !isLast && f.form != formBlock &&
			(uses[f] != 1 || len(written.text) > longestTerm || changes && (f.frame != nil || f.tree.Nodes[f.node].Kind == ast.NameExpr)) {
			written = w.variable(written, w.nameOf(f), f.tree.Nodes[f.node].Kind == ast.NameExpr)
		}
		w.futures[f] = written
	}
	last := w.result(t) // which may add lines
	return strings.Join(append(w.lines, last), "\n")
}

func (w *writer) result(t *task) string {
	switch len(t.results) {
	case 0:
		return "true"
	case 1:
		return w.bare(t.results[0].settled()).asLine()
	}
	members := make([]string, len(t.results))
	for i, v := range t.results {
		members[i] = quoted(t.names[i]) + ": " + w.value(v).text
	}
	return "{" + strings.Join(members, ", ") + "}"
}

// nameOf returns what the program calls a future, if anything.
func (w *writer) nameOf(f *future) string {
	if w.memo.futureNames == nil {
		w.memo.futureNames = map[*future]string{}
		for i, v := range w.globals.values {
			if v.kind == kindPending {
				w.memo.futureNames[v.future] = w.globals.names[i]
			}
		}
	}
	if name := w.memo.futureNames[f]; name != "" {
		return name
	}
	return "part"
}

// freshName makes up a name that the program does not have.
func (w *writer) freshName(base, separator string) string {
	for base = identifier(base) + separator; ; {
		w.names++
		if name := base + strconv.Itoa(w.names); !w.mentions(name) {
			return name
		}
	}
}

func (m *Interpreter) mentions(name string) bool {
	if m.memo.words == nil {
		m.memo.words = map[string]bool{}
		for id := range ast.ID(len(m.main.Nodes)) {
			if kind := m.main.Nodes[id].Kind; kind == ast.NameExpr || kind == ast.NamedArg {
				m.memo.words[m.main.Text(id)] = true
			}
		}
	}
	return m.memo.words[name]
}

// variable gives a term a name, unless it is one and need not be copied.
func (w *writer) variable(t term, base string, copies bool) term {
	if t.binds == bindsName && !copies {
		return t
	}
	name := w.freshName(base, "_")
	w.lines = append(w.lines, name+" = "+t.text)
	return term{text: name, binds: bindsName}
}

func (w *writer) short(t term) term {
	if len(t.text) > longestTerm {
		return w.variable(t, "part", false)
	}
	return t
}

// parameter is named for the tool whose whole answer it is, if any, by which the calculator knows how to read it.
func (w *writer) parameter(p *param, tool string) term {
	if p.name = w.freshName("v", ""); tool != "" {
		w.names--
		p.name = w.freshName(tool, "_")
	}
	w.params = append(w.params, p)
	return term{text: p.name, binds: bindsName, param: p}
}

// AnswerOf returns the tool whose whole answer an exact task's value is, going by its name: price_2 is one of price.
func AnswerOf(name string) (tool string, ok bool) {
	tool, ok = strings.CutSuffix(strings.TrimRight(name, "0123456789"), "_")
	return tool, ok && len(tool)+1 < len(name)
}

func (w *writer) value(v value) term {
	if v = v.settled(); !v.hasItems() {
		return w.short(w.bare(v))
	}
	t, ok := w.compounds[v.compound]
	if !ok {
		v.marks, ok = v.marks&^markArray, v.has(markArray)
		t = w.short(w.bare(v))
		if w.compounds[v.compound] = t; ok {
			v.marks |= markArray
		}
	}
	return asArray(t, v)
}

func asArray(t term, v value) term {
	if v.kind == kindList && v.has(markArray) {
		return term{text: "np.array(" + t.text + ")", binds: bindsAtom}
	}
	return t
}

func (w *writer) values(values []value) []term {
	terms := make([]term, len(values))
	for i, v := range values {
		terms[i] = w.value(v)
	}
	return terms
}

// bare writes a value, however long.
func (w *writer) bare(v value) term {
	w.budget.steps++
	switch {
	case v.kind == kindPending:
		return w.futures[v.future]
	case v.kind == kindNumber && w.toolOf(v) == "":
		if t := w.number(v.node); v.angle != ast.AngleDegrees {
			return t
		}
		return term{text: "(" + w.number(v.node).text + ")°", binds: bindsPower}
	case v.given != nil:
		return w.parameter(&param{json: w.asAnswered(v)}, w.toolOf(v))
	case v.kind == kindText:
		return term{text: quoted(v.text), binds: bindsAtom}
	case v.kind == kindBool:
		return term{text: strconv.FormatBool(v.has(markTrue)), binds: bindsAtom}
	case v.kind == kindSum && len(v.items) == 2:
		return operation(ast.Add, w.values(v.items))
	case v.kind == kindList, v.kind == kindSum:
		return listOf(w.values(v.items))
	case v.kind == kindRecord:
		var parts []term
		for i, key := range w.keyValues(v) {
			parts = append(parts, w.value(key), w.value(v.items[i]))
		}
		return recordOf(parts)
	}
	return term{text: "None", binds: bindsAtom}
}

// asAnswered returns a value from outside as JSON, in any wrapper that it came in.
func (w *writer) asAnswered(v value) string {
	text := string(AppendAsWritten(nil, *v.given))
	switch wrapper := w.answers[v.given]; wrapper {
	case "":
		return text
	case "result":
		return `{"result": ` + text + "}"
	default:
		return "{" + quoted(wrapper) + ": " + quoted(text) + "}"
	}
}

// number writes arithmetic on known numbers as the program has it, since a plan performs none.
func (w *writer) number(root graph.ID) term {
	if t, ok := w.numbers[root]; ok {
		return t
	}
	if t, ok := w.carried(root); ok {
		w.numbers[root] = t
		return t
	}
	g := w.graph
	for _, id := range g.Needed(root) {
		if _, ok := w.numbers[id]; ok || !w.spend(1, g.Nodes[id].Span) {
			continue
		}
		switch op := g.Nodes[id].Op; {
		case op == ast.Input:
			w.refuse(ast.CodeUnknownValue, g.Nodes[id].Span, "the value of "+g.Name(id)+" is not known yet", "")
		case op == ast.Number && w.fromData.has(id):
			w.numbers[id] = w.parameter(&param{json: string(AppendJSON(nil, ast.Scalar(g.Number(id))))}, "")
		case op == ast.Number:
			w.numbers[id] = w.short(literalOf(g.Number(id)))
		case op == ast.Name:
			w.numbers[id] = w.numbers[g.Args(id)[0]]
		default:
			args := make([]term, len(g.Args(id)))
			for i, arg := range g.Args(id) {
				args[i] = w.numbers[arg]
			}
			w.numbers[id] = w.short(operation(op, args))
		}
	}
	return w.numbers[root]
}

// carried passes on as a value a long calculation on earlier stages' answers, which every later task would otherwise repeat.
func (w *writer) carried(root graph.ID) (t term, ok bool) {
	const long = 100
	nodes, usesData := []graph.ID{root}, false
	for i := 0; w.Staged && i < len(nodes) && len(nodes) <= long; i++ {
		nodes, usesData = append(nodes, w.graph.Args(nodes[i])...), usesData || w.fromData.has(nodes[i])
	}
	if len(nodes) <= long || !usesData {
		return t, false
	}
	n, err := w.evaluator().Value(root)
	fraction, isExact := n.Fraction()
	if err != nil || !isExact {
		return t, false
	}
	numerator, denominator, isQuotient := strings.Cut(fraction, "/")
	if t = w.parameter(&param{json: numerator}, ""); isQuotient {
		t = operation(ast.Divide, []term{t, w.parameter(&param{json: denominator}, "")})
	}
	return t, true
}

func (w *writer) future(f *future) term {
	switch f.form {
	case formCall:
		return w.parameter(&param{call: f}, f.call.Tool)
	case formHole:
		return term{text: w.holes[f.operands[0].settled().future][f.from], binds: bindsName}
	}
	p := &printer{writer: w, tree: f.tree, frame: f.frame, site: f.site}
	operands := w.values(f.operands)
	switch f.form {
	case formItem:
		return indexOf(operands[0], term{text: strconv.Itoa(f.from)})
	case formUnpack:
		names := make([]string, len(f.tree.Children(f.node)))
		for i := range names {
			names[i] = w.freshName("item", "_")
		}
		operands[0].expect(ast.KindList)
		pattern := strings.Join(names, ", ")
		return term{text: "[[" + pattern + ",] for (" + pattern + ") in [" + operands[0].text + ",]][0]", binds: bindsAtom}
	case formJoin:
		return callOf("concat", operands)
	case formCompare:
		return p.chain(f.node, f.from, operands)
	case formChoice:
		return p.choice(f.node, f.from, operands[0])
	case formLoop:
		return p.comprehension(f.node, f.from, operands[0])
	case formKeys:
		return p.keys(f.node, operands[0])
	case formChange:
		return p.change(f.node, operands)
	case formBlock:
		return p.block(f, operands[0])
	}
	isNumber := func(v value) bool { return v.settled().kind == kindNumber }
	if node := f.tree.Nodes[f.node]; node.Kind == ast.UpdateStmt && slices.ContainsFunc(f.operands, isNumber) { // so it joins no lists
		return operation(node.Op, operands)
	}
	return p.strict(f.node, operands)
}
