package ast

import (
	"strings"

	"github.com/calcc-dev/calcc/ast/number"
)

// Format returns how a program was read, as one line of plain arithmetic that
// parses back to the same tree. A variable supplied from outside appears as a
// binding; if it is negative or no decimal, it comes back as a negation or a
// quotient, and if it is irrational, as its nearest float64.
func Format(p *Program) string {
	f := formatter{program: p, names: make(map[ID]string, len(p.Bindings))}
	for _, binding := range p.Bindings {
		f.names[binding.Value] = binding.Name
		f.piShadowed = f.piShadowed || binding.Name == "pi"
	}
	for _, binding := range p.Bindings {
		f.out.WriteString(binding.Name + " = ")
		f.write(binding.Value)
		f.out.WriteString("; ")
	}
	f.write(p.Root())
	return f.out.String()
}

type formatter struct {
	program    *Program
	names      map[ID]string
	piShadowed bool
	out        strings.Builder
	todo       []piece // a stack, since a flat sum is as deep as it is long
}

// piece is some text to write or, if there is none, a node.
type piece struct {
	text string
	id   ID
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

func notation(op Op) (symbol string, binds precedence) {
	switch op {
	case Add:
		return " + ", precedenceSum
	case Subtract:
		return " - ", precedenceSum
	case Multiply:
		return " * ", precedenceProduct
	case Divide:
		return " / ", precedenceProduct
	case FloorDivide:
		return " // ", precedenceProduct
	case Mod:
		return " mod ", precedenceProduct
	case Neg:
		return "-", precedenceSign
	case Pow:
		return "^", precedencePower
	case Factorial:
		return "!", precedenceFactorial
	}
	return "", precedenceAtom
}

func (f *formatter) write(root ID) {
	f.todo = append(f.todo, piece{id: root})
	for len(f.todo) > 0 {
		next := f.todo[len(f.todo)-1]
		f.todo = f.todo[:len(f.todo)-1]
		if next.text != "" {
			f.out.WriteString(next.text)
		} else {
			f.expand(next.id)
		}
	}
}

// expand writes a leaf, or stacks a node's pieces from last to first.
func (f *formatter) expand(id ID) {
	op, args := f.program.Nodes[id].Op, f.program.Args(id)
	symbol, binds := notation(op)
	switch {
	case op == Number:
		f.out.WriteString(formatLiteral(f.program.Number(id)))
	case op == Name:
		f.out.WriteString(f.names[args[0]])
	case op == Pi && f.piShadowed:
		f.out.WriteString("π")
	case op == Pi || op == E:
		f.out.WriteString(op.String())
	case op == Neg:
		f.push(args[0], precedenceSign)
		f.pushText(symbol)
	case op == Factorial:
		f.pushText(symbol)
		f.push(args[0], precedenceAtom)
	case op == Pow:
		f.push(args[1], precedenceSign)
		f.pushText(symbol)
		f.push(args[0], precedenceFactorial)
	case symbol != "":
		f.push(args[1], binds+1)
		f.pushText(symbol)
		f.push(args[0], binds)
	default:
		f.pushText(")")
		for i := len(args) - 1; i > 0; i-- {
			f.push(args[i], precedenceSum)
			f.pushText(", ")
		}
		f.push(args[0], precedenceSum)
		f.out.WriteString(op.String() + "(")
	}
}

// push stacks an operand, in brackets if it binds less tightly than its place needs.
func (f *formatter) push(id ID, needs precedence) {
	if _, binds := notation(f.program.Nodes[id].Op); binds < needs {
		f.todo = append(f.todo, piece{text: ")"}, piece{id: id}, piece{text: "("})
	} else {
		f.todo = append(f.todo, piece{id: id})
	}
}

func (f *formatter) pushText(text string) { f.todo = append(f.todo, piece{text: text}) }

// formatLiteral keeps every digit, where Value.String would round a long decimal.
func formatLiteral(value number.Value) string {
	if text, terminates := value.Decimal(); terminates {
		return text
	}
	if text, exact := value.Fraction(); exact {
		return text
	}
	return value.String()
}
