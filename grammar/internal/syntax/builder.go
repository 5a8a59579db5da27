// Package syntax builds the tree of a program, whether it is written in symbols or in
// English, and applies the rules on ambiguity that the two share.
package syntax

import (
	"fmt"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
)

// Operand is a node, with what the rules on ambiguity need to know of how it was written.
type Operand struct {
	ID   ast.ID
	Span ast.Span // with any brackets around it
	Form Form
}

// Form is a set of facts about how an operand was written.
type Form uint32

// The facts.
const (
	FormPercent  Form = 1 << iota // 12%, -12%, (4% + 3%), or a name for one
	FormRate                      // a percentage, perhaps divided by something
	FormOne                       // the literal 1
	FormDigits                    // a whole number, in digits alone
	FormFraction                  // a fraction among words: a third, 1/3
	FormImplied                   // 3(1+1)
	FormExponent                  // ends in an exponent with no brackets: 2^3
	FormAmount                    // a lone number with a currency sign or thousands commas
	FormCommas                    // a lone number with thousands commas, which could be a list instead
	FormArgument                  // ends in a call with no brackets: sin 2
	FormNumber                    // a name that is plainly bound to one number

	FormMeaning = FormPercent | FormRate | FormOne | FormCommas // what brackets and names preserve
)

// Is reports whether any of the facts in f holds.
func (o Operand) Is(f Form) bool { return o.Form&f != 0 }

// Builder makes a tree, and applies the rules that symbols and English share.
// Its methods refuse by panicking with an *ast.Error, which Attempt recovers.
type Builder struct {
	ast.Program
	Scope

	currency string // the first currency sign seen

	unsaid   string // the name of the answer that a follow-up leaves unsaid,
	unsaidAt int32  // and where it would stand
}

// Reset readies the builder for another source.
func (b *Builder) Reset(source string, outer *ast.Env) {
	b.Program = ast.Program{Source: source, Env: *outer}
	b.resetScope(&b.Env)
	b.currency, b.unsaid = "", ""
}

// Literal adds a number.
func (b *Builder) Literal(value number.Value, span ast.Span) Operand {
	return Operand{ID: b.AddNumber(value, span), Span: span}
}

// Whole adds a whole number.
func (b *Builder) Whole(n int64, span ast.Span) Operand { return b.Literal(number.Int(n), span) }

// Constant adds an operation that has no operands.
func (b *Builder) Constant(op ast.Op, span ast.Span) Operand {
	return Operand{ID: b.AddOperation(op, span), Span: span}
}

// Use adds a name, bound or not.
func (b *Builder) Use(name string, span ast.Span) Operand {
	form, _ := b.FormOfName(name)
	return Operand{ID: b.AddWord(ast.NameExpr, ast.Word{Text: name, Span: span}, span), Span: span, Form: form}
}

// Recall adds the name of the last answer, which a follow-up such as "* 2" leaves unsaid at an offset.
func (b *Builder) Recall(name string, at int32) Operand {
	b.unsaid, b.unsaidAt = name, at
	return b.Use(name, ast.Span{Start: at, End: at})
}

// Spell is Quote for a hint, which must be usable as typed, and so puts back what Recall found unsaid.
func (b *Builder) Spell(span ast.Span) string {
	switch {
	case b.unsaid == "" || span.Start != b.unsaidAt:
		return b.Quote(span)
	case span.End == span.Start:
		return b.unsaid
	}
	return b.unsaid + " " + b.Quote(span)
}

// Apply adds an operation on x, whose sign or name is written at span.
func (b *Builder) Apply(op ast.Op, span ast.Span, x Operand) Operand {
	span = span.Join(x.Span)
	return Operand{ID: b.AddOperation(op, span, x.ID), Span: span}
}

// Binary adds an operation on two operands.
func (b *Builder) Binary(op ast.Op, left, right Operand) Operand {
	span := left.Span.Join(right.Span)
	return Operand{ID: b.AddOperation(op, span, left.ID, right.ID), Span: span}
}

// CallOf adds a call, written at span, of the library's function of that name.
func (b *Builder) CallOf(name string, span ast.Span, args ...ast.ID) Operand {
	return Operand{ID: b.AddWord(ast.CallExpr, ast.Word{Text: name, Span: span, Library: ast.Notation}, span, args...), Span: span}
}

// Spanning widens x, which must be a new node, to cover span as well.
func (b *Builder) Spanning(x Operand, span ast.Span) Operand {
	x.Span = x.Span.Join(span)
	b.Nodes[x.ID].Span = x.Span
	return x
}

// Negate adds -x.
func (b *Builder) Negate(sign ast.Span, x Operand) Operand {
	negated := b.Apply(ast.Neg, sign, x)
	negated.Form = x.Form &^ (FormOne | FormAmount)
	return negated
}

// InDegrees reads x as a number of degrees.
func (b *Builder) InDegrees(x Operand, sign ast.Span) Operand {
	span := x.Span.Join(sign)
	return Operand{ID: b.Add(ast.DegreesExpr, span, x.ID), Span: span}
}

// Root takes a root whose degree is written at span.
func (b *Builder) Root(x Operand, degree int64, span ast.Span) Operand {
	switch degree {
	case 2:
		return b.Apply(ast.Sqrt, span, x)
	case 3:
		return b.Apply(ast.Cbrt, span, x)
	}
	return b.Binary(ast.Pow, x, b.Reciprocal(b.Whole(degree, span)))
}

// Reciprocal adds 1/x.
func (b *Builder) Reciprocal(x Operand) Operand { return b.Binary(ast.Divide, b.Whole(1, x.Span), x) }

// IsOperation reports whether x is an Operation with the given op.
func (b *Builder) IsOperation(x Operand, op ast.Op) bool {
	return b.Nodes[x.ID].Kind == ast.OperationExpr && b.Nodes[x.ID].Op == op
}

// IsLiteral reports whether x is a Number, perhaps in brackets.
func (b *Builder) IsLiteral(x Operand) bool { return b.Nodes[x.ID].Kind == ast.NumberLit }

// ParseNumber returns the value of ASCII digits that are written at span.
func (b *Builder) ParseNumber(text string, span ast.Span) number.Value {
	value, err := number.Parse(text)
	if err != nil {
		b.outOfRange(err, span)
	}
	return value
}

// Scaled multiplies the literal at span by its scale.
func (b *Builder) Scaled(value, scale number.Value, span ast.Span) number.Value {
	value, err := value.Mul(scale)
	if err != nil {
		b.outOfRange(err, span)
	}
	return value
}

func (b *Builder) outOfRange(err error, span ast.Span) {
	b.Fail(ast.CodeLimit, span, fmt.Sprintf("%s is out of range: %v", b.Quote(span), err), "use a number nearer to 1 in size")
}

// FormOf returns what ASCII digits say of their number.
func FormOf(digits string) Form {
	if digits == "1" || digits == "1.0" || digits == "1.00" {
		return FormOne | FormDigits
	}
	for i := range len(digits) {
		if digits[i]-'0' > 9 {
			return 0
		}
	}
	return FormDigits
}

// NoteCurrency refuses a second currency, for which there is no rate.
func (b *Builder) NoteCurrency(sign string, span ast.Span) {
	sign = strings.TrimPrefix(sign, `\`)
	if b.currency != "" && b.currency != sign {
		b.Fail(ast.CodeAmbiguous, span, fmt.Sprintf("the amounts are in both %s and %s", b.currency, sign),
			"convert them to one currency, or leave the signs out")
	}
	b.currency = sign
}

// CheckAmount refuses the number at span, which is in the currency of the sign,
// if its point could group thousands, as it does in most of Europe: €1.500.
func (b *Builder) CheckAmount(sign string, span ast.Span) {
	if span.End-span.Start > int32(len("123.456")) {
		return
	}
	whole, places, _ := strings.Cut(b.Typed(span), ".")
	if len(places) != 3 || whole == "" || whole[0] == '0' || FormOf(whole+places) == 0 ||
		strings.ContainsAny(sign, "$＄£¥￥₹¢") {
		return
	}
	b.Fail(ast.CodeAmbiguous, span, "the point in "+b.Quote(span)+" could be a decimal point or group thousands",
		fmt.Sprintf("write %s%s or %[1]s.%[2]s0", whole, places))
}

// Currency returns the sign of the program's currency, if one has been seen.
func (b *Builder) Currency() string { return b.currency }
