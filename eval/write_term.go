package eval

import (
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/eval/graph"
)

// This file puts terms together, in notation that has one reading only.

// precedence says how tightly a term binds.
type precedence uint8

const (
	bindsLoosely precedence = iota // a conditional, a comparison, "and", "or", "not"
	bindsSum
	bindsProduct
	bindsSign
	bindsPower
	bindsAtom
	bindsName
)

// at returns t for a place that needs it to bind so tightly.
func (t term) at(needs precedence) string {
	if t.binds < needs {
		return "(" + t.text + ")"
	}
	return t.text
}

// asLine returns t as a statement, which a sign at its start could join to the line above.
func (t term) asLine() string {
	if strings.HasPrefix(t.text, "-") {
		return "(" + t.text + ")"
	}
	return t.text
}

// expect notes what a use shows a parameter to be.
func (t term) expect(kind ast.Kind) {
	if t.param != nil {
		t.param.kind = kind
	}
}

func quoted(text string) string { return string(ast.AppendQuoted(nil, text)) }

func texts(terms []term) []string {
	all := make([]string, len(terms))
	for i, t := range terms {
		all[i] = t.text
	}
	return all
}

func literalOf(n number.Value) term {
	t := term{text: graph.FormatLiteral(n), binds: bindsPower + 1}
	if strings.ContainsAny(t.text, "-/") {
		t.binds = bindsSum
	}
	return t
}

var operators = map[ast.Op]term{
	ast.Add: {text: " + ", binds: bindsSum}, ast.Subtract: {text: " - ", binds: bindsSum},
	ast.Multiply: {text: " * ", binds: bindsProduct}, ast.Divide: {text: " / ", binds: bindsProduct},
	ast.FloorDivide: {text: " // ", binds: bindsProduct},
}

func operation(op ast.Op, args []term) term {
	if operator, ok := operators[op]; ok {
		return term{text: args[0].at(operator.binds) + operator.text + args[1].at(operator.binds+1), binds: operator.binds}
	}
	switch op {
	case ast.Pi:
		return term{text: "π", binds: bindsAtom}
	case ast.E:
		return term{text: "exp(1)", binds: bindsAtom}
	case ast.Neg:
		return term{text: "-" + args[0].at(bindsAtom), binds: bindsSign}
	case ast.Pow:
		power := term{text: args[0].at(bindsAtom) + "^" + args[1].at(bindsAtom), binds: bindsPower}
		if args[0].text == "10" { // or it could be read as scientific notation
			power.binds = bindsSum
		}
		return power
	}
	return callOf(op.String(), args)
}

func callOf(name string, args []term) term {
	return term{text: name + "(" + strings.Join(texts(args), ", ") + ")", binds: bindsAtom}
}

// listOf gives a list of one a final comma, without which its brackets could group.
func listOf(items []term) term {
	if len(items) == 1 {
		return term{text: "[" + items[0].text + ",]", binds: bindsAtom}
	}
	return term{text: "[" + strings.Join(texts(items), ", ") + "]", binds: bindsAtom}
}

// recordOf takes each key, and then its value.
func recordOf(parts []term) term {
	members := make([]string, len(parts)/2)
	for i := range members {
		members[i] = parts[2*i].at(bindsSum) + ": " + parts[2*i+1].text
	}
	return term{text: "{" + strings.Join(members, ", ") + "}", binds: bindsAtom}
}

func indexOf(container, key term) term {
	if container.expect(ast.KindList); strings.HasPrefix(key.text, `"`) {
		container.expect(ast.KindObject)
	}
	return term{text: container.at(bindsAtom) + "[" + key.text + "]", binds: bindsAtom}
}

func memberOf(record term, name string) term {
	if record.expect(ast.KindObject); !graph.IsIdentifier(name) {
		return indexOf(record, term{text: quoted(name)})
	}
	return term{text: record.at(bindsAtom) + "." + name, binds: bindsAtom}
}

func conditionalOf(condition, a, b term) term {
	return term{text: a.at(bindsSum) + " if " + condition.inCondition() + " else " + b.at(bindsSum)}
}

// inCondition brackets only another conditional.
func (t term) inCondition() string {
	if strings.Contains(t.text, " else ") {
		return t.at(bindsSum)
	}
	return t.text
}

var relations = [...]string{
	ast.Less: " < ", ast.LessOrEqual: " <= ", ast.Greater: " > ", ast.GreaterOrEqual: " >= ", ast.Equal: " == ", ast.NotEqual: " != ",
	ast.In: " in ", ast.NotIn: " not in ", ast.Is: " is ", ast.IsNot: " is not ",
}
