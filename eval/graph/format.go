package graph

import (
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
)

// Format returns how a program was read, as one line of plain arithmetic that
// parses back to the same value. Its length is in proportion to the program's,
// since whatever is used twice is given a name.
//
// Lists, functions and conditions appear as they were expanded. A variable
// supplied from outside appears as a binding, and if it is irrational, as its
// nearest float64.
func Format(p *Graph) string {
	f := formatter{program: p, names: nameNodes(p), pi: "pi", e: "e"}
	if f.shadows("pi") {
		f.pi = "π"
	}
	if f.shadows("e") {
		f.e = "exp(1)"
	}
	var out []byte
	for id, name := range f.names {
		if name != "" {
			out = append(f.appendFormula(append(out, name+" = "...), ID(id)), "; "...)
		}
	}
	return string(f.appendDatum(out, p.Answer()))
}

type formatter struct {
	program *Graph
	names   []string // by node; empty for one that is written where it is used
	pi, e   string   // how the constants are spelled
}

func (f *formatter) shadows(constant string) bool {
	return slices.Contains(f.names, constant) || slices.Contains(f.program.names, constant)
}

// frame is a node that is partly written.
type frame struct {
	id        ID
	written   int32 // operands
	bracketed bool
}

// precedence says how tightly a node's notation binds.
type precedence int

const (
	precedenceSum precedence = iota
	precedenceProduct
	precedenceSign
	precedencePower
	precedenceFactorial
	precedenceAtom
)

// notation returns what goes between the operands of op, and how tightly it binds.
func notation(op ast.Op) (separator string, binds precedence) {
	switch op {
	case ast.Add:
		return " + ", precedenceSum
	case ast.Subtract:
		return " - ", precedenceSum
	case ast.Multiply:
		return " * ", precedenceProduct
	case ast.Divide:
		return " / ", precedenceProduct
	case ast.FloorDivide:
		return " // ", precedenceProduct
	case ast.Mod:
		return " mod ", precedenceProduct
	case ast.Neg:
		return "", precedenceSign
	case ast.Pow:
		return "^", precedencePower
	case ast.Factorial:
		return "", precedenceFactorial
	}
	return ", ", precedenceAtom
}

// place returns how tightly operand i of op must bind to go without brackets.
func place(op ast.Op, i int32) precedence {
	_, binds := notation(op)
	switch {
	case binds == precedenceAtom: // an argument
		return precedenceSum
	case op == ast.Pow && i == 1:
		return precedenceSign
	case op == ast.Pow, op == ast.Factorial, i == 1:
		return binds + 1
	}
	return binds
}

// appendDatum gives a list of one a final comma, without which its brackets would only group.
func (f *formatter) appendDatum(out []byte, d ast.Datum[ID]) []byte {
	if d.Kind != ast.KindList {
		return d.Append(out, f.appendUse)
	}
	out = append(out, '[')
	for i, item := range d.Items {
		if i > 0 {
			out = append(out, ", "...)
		}
		out = f.appendDatum(out, item)
	}
	if len(d.Items) == 1 {
		out = append(out, ',')
	}
	return append(out, ']')
}

// resolve looks through the uses of names, to a node that has a name or a formula.
func (f *formatter) resolve(id ID) ID {
	for f.names[id] == "" && f.program.Nodes[id].Op == ast.Name {
		id = f.program.Args(id)[0]
	}
	return id
}

func (f *formatter) appendUse(out []byte, id ID) []byte {
	if id = f.resolve(id); f.names[id] != "" {
		return append(out, f.names[id]...)
	}
	return f.appendFormula(out, id)
}

// appendFormula keeps its own stack, since a flat sum is as deep as it is long.
func (f *formatter) appendFormula(out []byte, root ID) []byte {
	var stack []frame
	for out, stack = f.open(out, stack, root, precedenceSum); len(stack) > 0; {
		top := &stack[len(stack)-1]
		op, args := f.program.Nodes[top.id].Op, f.program.Args(top.id)
		if int(top.written) == len(args) {
			if op == ast.Factorial {
				out = append(out, '!')
			}
			if top.bracketed {
				out = append(out, ')')
			}
			stack = stack[:len(stack)-1]
			continue
		}
		i := top.written
		top.written++
		if i > 0 {
			separator, _ := notation(op)
			out = append(out, separator...)
		}
		if arg := f.resolve(args[i]); f.names[arg] != "" {
			out = append(out, f.names[arg]...)
		} else if op == ast.Multiply && i == 1 && f.isLoosePowerOfTen(args[0], arg) {
			out, stack = f.open(out, stack, arg, precedenceAtom)
		} else {
			out, stack = f.open(out, stack, arg, place(op, i))
		}
	}
	return out
}

// isLoosePowerOfTen reports whether left * right could be misread as scientific
// notation, as 1 / 2 * 10^3 and 3 * 10^8^2 could.
func (f *formatter) isLoosePowerOfTen(left, right ID) bool {
	p := f.program
	if p.Nodes[right].Op != ast.Pow {
		return false
	}
	base, exponent := f.resolve(p.Args(right)[0]), f.resolve(p.Args(right)[1])
	if p.Nodes[base].Op != ast.Number {
		return false
	}
	for p.Nodes[exponent].Op == ast.Neg {
		exponent = f.resolve(p.Args(exponent)[0])
	}
	n, _ := p.Number(base).Int64()
	before, after := p.Nodes[f.resolve(left)].Op, p.Nodes[exponent].Op
	return n == 10 && (before == ast.Divide || before == ast.FloorDivide || before == ast.Mod || after == ast.Pow || after == ast.Factorial)
}

// open writes a node whole, or else what comes before its first operand, and pushes it.
func (f *formatter) open(out []byte, stack []frame, id ID, needs precedence) ([]byte, []frame) {
	p := f.program
	op := p.Nodes[id].Op
	switch op {
	case ast.Number:
		return appendLiteral(out, p.Number(id), needs), stack
	case ast.Name:
		return f.appendUse(out, p.Args(id)[0]), stack
	case ast.Input:
		return append(out, p.Name(id)...), stack
	case ast.Pi:
		return append(out, f.pi...), stack
	case ast.E:
		return append(out, f.e...), stack
	case ast.Call:
		return f.appendCall(out, id), stack
	case ast.Member:
		out = f.appendUse(out, p.Args(id)[0])
		if isPath(p.Name(id)) {
			return append(out, "."+p.Name(id)...), stack
		}
		return append(ast.AppendQuoted(append(out, '['), p.Name(id)), ']'), stack
	}
	_, binds := notation(op)
	isCall := binds == precedenceAtom
	if isCall {
		out = append(out, op.String()...)
	}
	if isCall || binds < needs {
		out = append(out, '(')
	}
	if op == ast.Neg {
		out = append(out, '-')
	}
	return out, append(stack, frame{id: id, bracketed: isCall || binds < needs})
}

func (f *formatter) appendCall(out []byte, id ID) []byte {
	call, args := f.program.Call(id), f.program.Args(id)
	if !call.IsExact {
		out = append(out, call.Agent+"."...)
	}
	out = append(appendWord(out, call.Tool), '(')
	for i, param := range call.Params {
		if i > 0 {
			out = append(out, ", "...)
		}
		out = append(appendWord(out, param.Name), '=')
		out = f.appendDatum(out, ast.Map(param, func(position int) ID { return args[position] }))
	}
	return append(out, ')')
}

// isPath reports whether a member's name can follow a dot, as wind.speed can.
func isPath(name string) bool {
	return !slices.ContainsFunc(strings.Split(name, "."), func(step string) bool { return !IsIdentifier(step) })
}

// appendWord quotes the name of a tool or an argument, if it must.
func appendWord(out []byte, name string) []byte {
	if IsIdentifier(name) {
		return append(out, name...)
	}
	return ast.AppendQuoted(out, name)
}

// appendLiteral brackets a number that is written with a sign or as a quotient, if it must.
func appendLiteral(out []byte, value number.Value, needs precedence) []byte {
	text := FormatLiteral(value)
	if text[0] == '-' && needs > precedenceSign || needs > precedenceSum && strings.Contains(text, "/") {
		text = "(" + text + ")"
	}
	return append(out, text...)
}

// FormatLiteral keeps every digit, where Value.String would round a long decimal.
func FormatLiteral(value number.Value) string {
	if text, terminates := value.Decimal(); terminates {
		return text
	}
	if text, exact := value.Fraction(); exact {
		return text
	}
	return value.String()
}
