package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/eval/graph"
	"github.com/calcc-dev/calcc/internal/library/arith"
	"github.com/calcc-dev/calcc/internal/library/reply"
)

// This file takes data in and gives it out. A list or a record from outside is opened only
// as far as the program looks into it, so a sum over one member of many records is cheap.

// receive returns a value from outside, whose size the limits allow for.
func (m *Interpreter) receive(d *ast.Data, span ast.Span) value {
	m.budget.allow(countValues(d))
	return m.given(d, 0, span)
}

func countValues(d *ast.Data) int {
	n := 1
	for i := range d.Items {
		n += countValues(&d.Items[i])
	}
	return n
}

// wholeAnswer is receive for what a tool answered. Lost names a wrapper that a router may have taken off.
func (m *Interpreter) wholeAnswer(answer ast.Data, tool, lost string, span ast.Span) value {
	inner, wrapper := reply.Unwrap(answer)
	if inner.Name = tool; m.answers == nil {
		m.answers = map[*ast.Data]string{}
	}
	m.answers[&inner] = cmp.Or(wrapper, lost)
	return m.receive(&inner, span).with(markRemote)
}

// toolOf names the tool whose whole answer v is, if there is one.
func (m *Interpreter) toolOf(v value) string {
	if _, ok := m.answers[v.given]; ok {
		return v.given.Name
	}
	return ""
}

// given converts the top level of d.
func (m *Interpreter) given(d *ast.Data, inherited marks, span ast.Span) value {
	v := value{traits: traits{marks: inherited & markRemote}, given: d}
	switch d.Kind {
	case ast.KindNumber:
		v.kind, v.angle, v.node = kindNumber, d.Angle, m.givenNumber(d.Number, span).node
	case ast.KindText:
		v.kind = kindText
	case ast.KindBool:
		v.kind, v.marks = kindBool, v.marks|truth(d.Bool).marks
	case ast.KindNull:
		v.kind = kindNull
	case ast.KindList, ast.KindObject:
		v.kind, v.compound = kindList, &compound{size: int32(len(d.Items)), depth: 1}
		if d.Kind == ast.KindObject {
			v.kind = kindRecord
		} else if d.Column {
			v.marks |= markArray | markColumn
		}
	}
	return v
}

func (m *Interpreter) givenNumber(n number.Value, span ast.Span) value {
	v := m.literal(n, span)
	m.fromData.add(v.node)
	return v
}

// items returns the items of a list or a record, which the caller must not change.
func (m *Interpreter) items(v value, span ast.Span) []value {
	if m.checkUnchanged(v, span); v.items != nil || v.given == nil {
		return v.items
	}
	v.items = make([]value, len(v.given.Items))
	m.budget.steps += len(v.items)
	for i := range v.items {
		v.items[i] = m.given(&v.given.Items[i], v.marks, span)
	}
	if v.kind == kindRecord {
		v.names = make([]string, len(v.items))
		for i := range v.names {
			v.names[i] = v.given.Items[i].Name
		}
	}
	return v.items
}

// datum converts a value in which nothing is pending.
func (m *Interpreter) datum(v value, span ast.Span) (d ast.Datum[graph.ID]) {
	if !m.spend(1, span) {
		return d
	}
	switch v = m.usable(v, span); v.kind {
	case kindNumber, kindAssumed:
		if d.Number = v.node; v.angle != perRadian {
			d.Angle = min(v.angle, ast.AngleUnclear)
		}
		if v.given != nil {
			d.Text, d.Percent = v.given.Text, v.given.Percent
		}
	case kindBool:
		d.Kind, d.Bool = ast.KindBool, v.has(markTrue)
	case kindText:
		d.Kind, d.Text = ast.KindText, v.spelling()
		m.budget.read(d.Text)
	case kindList, kindRecord:
		if d.Kind, d.Column = ast.KindList, v.has(markColumn); v.kind == kindRecord {
			d.Kind = ast.KindObject
		}
		items := m.items(v, span)
		if !m.spend(stepsPerDatum*len(items), span) {
			return d
		}
		d.Items = make([]ast.Datum[graph.ID], len(items))
		for i, item := range items {
			if d.Items[i] = m.datum(item, span); v.names != nil {
				d.Items[i].Name = v.names[i]
				m.budget.read(v.names[i])
			}
		}
	default:
		d.Kind = ast.KindNull
	}
	return d
}

// data evaluates a value in which nothing is pending, and reports whether it could.
func (m *Interpreter) data(v value, span ast.Span) (d ast.Data, ok bool) {
	ok = true
	nodes := m.datum(v, span)
	m.spell(&nodes, v)
	d = ast.Map(nodes, func(node graph.ID) (n number.Value) {
		if ok = ok && m.evaluator().IsKnown(node); ok {
			var err error
			if n, err = m.evaluator().Value(node); err != nil {
				ok = !m.pass(err).isFailed()
			}
		}
		return n
	})
	return d, ok && !m.budget.isSpent()
}

// spell notes how the program wrote each number of d, and how a tool wrote a list or a record, for a tool that wants text.
func (m *Interpreter) spell(d *ast.Datum[graph.ID], v value) {
	switch v = v.settled(); {
	case v.kind == kindNumber:
		d.Text = m.written(v)
	case v.given != nil:
		d.Text = v.given.Text
	case v.hasItems():
		for i := range d.Items {
			m.spell(&d.Items[i], v.items[i])
		}
	}
}

// settleAnswer converts the program's answer, in which nothing is pending.
func (m *Interpreter) settleAnswer() ast.Datum[graph.ID] { return m.answerDatum(m.answer) }

// answerDatum leaves a lone number as the last node, and no graph without a node.
func (m *Interpreter) answerDatum(answer value) ast.Datum[graph.ID] {
	m.place = place{tree: m.main, frame: &m.globals}
	m.checkUnit(answer.settled())
	d := m.datum(answer, m.answerSpan)
	if d.Kind == ast.KindNumber && d.Number != m.graph.Root() && !m.hasFailed() {
		d.Number = m.add(ast.Name, m.answerSpan, d.Number)
	}
	if len(m.graph.Nodes) == 0 {
		m.count(0, m.answerSpan)
	}
	return d
}

// withBindings lists the result's bindings, and returns the answer followed by a value for each.
func (m *Interpreter) withBindings(answer ast.Datum[graph.ID], result *Result) ast.Datum[graph.ID] {
	all := ast.Datum[graph.ID]{Kind: ast.KindList, Items: []ast.Datum[graph.ID]{m.toKeep(answer, m.answer.settled())}}
	for i, name := range m.globals.names {
		binding, v := Binding{Name: name}, m.globals.values[i].settled()
		switch {
		case v.kind == kindUnbound, name == printed:
			continue
		case v.hasItems() && v.changedVia != nil:
			result.Unbound = append(result.Unbound, name)
			continue
		case v.kind == kindFunction:
			binding.Definition, v = v.function.Source, null
		}
		binding.Value.Percent = slices.Contains(m.main.Percentages, name)
		result.Bindings, all.Items = append(result.Bindings, binding), append(all.Items, m.toKeep(m.datum(v, m.answerSpan), v))
	}
	return all
}

// toKeep adds to d what a later program must know in order to read it as this one reads v.
func (m *Interpreter) toKeep(d ast.Datum[graph.ID], v value) ast.Datum[graph.ID] {
	if d.Name, d.Column = m.toolOf(v), v.kind == kindList && v.has(markArray); v.kind == kindNumber {
		d.Text = m.written(v)
	}
	return d
}

// written returns a number as it was written, if that is known: 00501, or 1.50.
func (m *Interpreter) written(v value) string {
	typed := m.typed(v)
	if v.given != nil || typed == "" {
		return typed
	}
	value, _ := m.evaluator().Value(v.node)
	if n, err := number.Parse(typed); err != nil || n.String() != value.String() {
		return ""
	}
	return typed
}

// typed returns the text that a literal comes of, which may be more than digits.
func (m *Interpreter) typed(v value) string {
	const longest = 100
	if v.given != nil {
		return v.given.Text
	}
	node := v.node
	for ; m.graph.Nodes[node].Op == ast.Name; m.budget.steps++ {
		node = m.graph.Args(node)[0]
	}
	if n := m.graph.Nodes[node]; n.Op == ast.Number && !m.fromData.has(node) && n.Span.End-n.Span.Start <= longest {
		if typed := m.main.Typed(n.Span); strings.Trim(typed, "0123456789.eE+-") == "" {
			return typed
		}
	}
	return ""
}

// nodeSet is a set of a graph's nodes.
type nodeSet []uint64

func (s *nodeSet) add(id graph.ID) {
	for len(*s) <= int(id/64) {
		*s = append(*s, 0)
	}
	(*s)[id/64] |= 1 << (id % 64)
}

func (s nodeSet) has(id graph.ID) bool { return int(id/64) < len(s) && s[id/64]&(1<<(id%64)) != 0 }

// AppendJSON appends a value as it is sent to a tool. That is as it prints, but that a decimal of up to 100 digits keeps them all.
func AppendJSON(dst []byte, d ast.Data) []byte {
	const mostDigits, mostBytes = 100, 1000
	return d.Append(dst, func(dst []byte, n number.Value) []byte {
		if !n.IsWhole() && arith.Value(n).Size() < mostBytes { // or its digits would take long to find
			if digits, terminates := n.Decimal(); terminates && len(digits) <= mostDigits {
				return append(dst, digits...)
			}
		}
		return n.Append(dst)
	})
}
