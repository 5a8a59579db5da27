package syntax

import (
	"fmt"
	"strings"

	"github.com/calcc-dev/calcc/ast"
)

// Attempt runs a reader, and returns its refusal if it makes one.
func Attempt(read func()) (err *ast.Error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case *ast.Error:
			err = failure
		default:
			panic(failure)
		}
	}()
	read()
	return nil
}

// Fail refuses the text at span.
func (b *Builder) Fail(code ast.Code, span ast.Span, message, hint string) {
	panic(&ast.Error{Code: code, Source: b.Source, Span: span, Message: message, Hint: hint})
}

// Ambiguous refuses the text at span, and spells out two ways to read it.
func (b *Builder) Ambiguous(span ast.Span, first, second string) {
	panic(b.Ambiguity(span, first, second))
}

// Ambiguity returns the refusal that Ambiguous makes.
func (b *Builder) Ambiguity(span ast.Span, first, second string) *ast.Error {
	return &ast.Error{
		Code: ast.CodeAmbiguous, Source: b.Source, Span: span,
		Message: b.Quote(span) + " can be read in two ways",
		Hint:    fmt.Sprintf("write %s or %s", first, second),
	}
}

// DecimalComma refuses the number at span, whose comma has the given digits on each side.
func (b *Builder) DecimalComma(span ast.Span, whole, fraction string) {
	b.Fail(ast.CodeAmbiguous, span, "the comma in "+b.Quote(span)+" could be a decimal point or a separator",
		fmt.Sprintf("write %s.%s or %[1]s%[2]s; commas group digits only in threes, as in 12,500",
			ast.Clip(strings.ReplaceAll(whole, ".", "")), ast.Clip(fraction)))
}

// SignOf spells an operator for a hint.
func SignOf(op ast.Op) string {
	switch op {
	case ast.Add:
		return "+"
	case ast.Subtract:
		return "-"
	case ast.Multiply:
		return "*"
	case ast.Divide:
		return "/"
	case ast.FloorDivide:
		return "//"
	case ast.Pow:
		return "^"
	}
	return " " + op.String() + " "
}
