package ast

import (
	"iter"
	"strings"
)

// Op is a row of the table of operations.
type Op uint8

// The operations that some stage knows by name. The other functions of the
// language are only rows of the table; find them with Lookup or Functions.
const (
	Number Op = iota // a literal
	Name             // a use of a binding
	Pi
	E
	Neg
	Add
	Subtract
	Multiply
	Divide
	FloorDivide
	Mod
	Pow
	Factorial
	Sum
	Product
	SubtractList // the first operand less all the others
	Mean
	Abs
	Floor
	Sqrt
	Cbrt
	Exp
	Ln
	Log // log(x, base)
)

// Variadic is the arity of an operation on a list of one or more numbers.
const Variadic = -1

// String returns the name by which programs and targets refer to the operation.
func (op Op) String() string { return table[op].name }

// Arity returns the number of operands, or Variadic.
func (op Op) Arity() int { return table[op].arity }

// Summary says in a few words what the operation computes.
func (op Op) Summary() string { return table[op].summary }

// Float64 applies the operation as an agent does: in float64, folding lists
// from the left, with no fused multiply-add. A fault gives NaN or an infinity.
func (op Op) Float64(args []float64) float64 { return table[op].float(args) }

// Functions yields every operation that a program can call, in table order.
func Functions() iter.Seq[Op] {
	return func(yield func(Op) bool) {
		for op := Add; int(op) < len(table); op++ {
			if !yield(op) {
				return
			}
		}
	}
}

// Lookup finds a function by its name or an alias, in any case.
func Lookup(name string) (Op, bool) {
	for op := range Functions() {
		if strings.EqualFold(name, table[op].name) {
			return op, true
		}
		for _, alias := range table[op].aliases {
			if strings.EqualFold(name, alias) {
				return op, true
			}
		}
	}
	return 0, false
}
