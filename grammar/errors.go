package grammar

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/calcc-dev/calcc/ast"
)

func (p *parser) fail(code ast.Code, span ast.Span, message, hint string) {
	panic(&ast.Error{Code: code, Source: p.source, Span: span, Message: message, Hint: hint})
}

// quote returns source text that is fit for a message: short, printable and on one line.
func (p *parser) quote(span ast.Span) string { return clip(p.text(span)) }

func clip(text string) string {
	const half = 24
	if len(text) > 3*half {
		text = strings.ToValidUTF8(text[:half]+"…"+text[len(text)-half:], "")
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, text)
}

// missingOperand refuses the current token, where an operand should start.
func (p *parser) missingOperand() {
	span, before := spanOf(p.token), p.quote(p.previous)
	switch {
	case p.at(tokenIllegal):
		p.illegal()
	case before == "" && p.token.Type >= tokenTimes && p.token.Type <= tokenCaret:
		p.fail(ast.CodeSyntax, span, "expected a number before "+p.quote(span), "an operator needs a value on each side")
	case endsStatement(p.token.Type):
		p.fail(ast.CodeSyntax, p.previous, "expected a number after "+before, "finish the expression, or remove the "+before)
	case before == "":
		p.fail(ast.CodeSyntax, span, "expected a number, found "+p.quote(span), "start with a number, a name or a bracket")
	}
	p.fail(ast.CodeSyntax, span, fmt.Sprintf("expected a number after %s, found %s", before, p.quote(span)),
		"put a number, a name or a bracketed expression between them")
}

// unclosed refuses the current token, where the bracket at open should close.
func (p *parser) unclosed(open ast.Span) {
	switch {
	case endsStatement(p.token.Type):
		p.fail(ast.CodeSyntax, open, "this "+p.quote(open)+" is never closed", "add its closing bracket")
	case closes(p.token.Type):
		span := spanOf(p.token)
		p.fail(ast.CodeSyntax, span, p.quote(span)+" does not match the "+p.quote(open)+" before it",
			"close each bracket with one of its own kind")
	}
	p.unexpected()
}

// unexpected refuses the current token, which follows a complete operand.
func (p *parser) unexpected() {
	span := spanOf(p.token)
	text, before := p.quote(span), p.quote(p.previous)
	last, _ := utf8.DecodeLastRuneInString(before)
	afterDigit := unicode.IsDigit(last)
	switch k := p.token.Type; {
	case k == tokenIllegal:
		p.illegal()
	case k == tokenOver, k == tokenChoose:
		p.fail(ast.CodeSyntax, span, text+" needs braces around both its operands", "write {a "+text+" b}")
	case closes(k):
		p.fail(ast.CodeSyntax, span, "this "+text+" closes nothing", "remove it, or add its opening bracket")
	case k == tokenEquals:
		p.fail(ast.CodeSyntax, span, "calcc computes expressions, and does not check or solve equations",
			"give one side alone; only a name can be bound, as in a = 2; a + 1")
	case k == tokenComma && afterDigit && p.touches() && isNumber(p.peek(1)) && p.window.peek(1).Pos.Offset == int(span.End):
		p.decimalComma(p.previous, spanOf(p.window.peek(1)))
	case k == tokenComma, k == tokenTightComma:
		p.fail(ast.CodeSyntax, span, "a comma only separates a function's arguments, or thousands",
			"for a list, write sum(1, 2, 3) or mean(1, 2, 3)")
	case isNumber(k) && afterDigit:
		p.adjacentNumbers(p.previous, span)
	case p.startsOperand(0):
		p.fail(ast.CodeSyntax, span, fmt.Sprintf("expected an operator between %s and %s", before, text),
			"write * between them to multiply")
	}
	p.fail(ast.CodeSyntax, span, "unexpected "+text, "expected an operator or the end of the expression")
}

func (p *parser) decimalComma(left, right ast.Span) {
	whole, fraction := strings.ReplaceAll(plainDigits(p.quote(left)), ".", ""), plainDigits(p.quote(right))
	span := left.Join(right)
	p.fail(ast.CodeAmbiguous, span, "the comma in "+p.quote(span)+" could be a decimal point or a separator",
		fmt.Sprintf("write %s.%s or %[1]s%[2]s; commas group digits only in threes, as in 12,500", whole, fraction))
}

func (p *parser) adjacentNumbers(left, right ast.Span) {
	a, b := p.quote(left), p.quote(right)
	switch {
	case left.End == right.Start && b[0] == '.':
		p.fail(ast.CodeSyntax, left.Join(right), a+b+" has more than one decimal point",
			"group thousands with commas, or not at all")
	case p.peek(1) == tokenSlash && isNumber(p.peek(2)):
		fraction := right.Join(spanOf(p.window.peek(2)))
		p.ambiguous(left.Join(fraction), "("+a+" + "+p.quote(fraction)+")", a+" * "+p.quote(fraction))
	case len(b) == 3 && formOf(b) != 0:
		p.fail(ast.CodeAmbiguous, left.Join(right), a+" "+b+" could be one number or two",
			fmt.Sprintf("write %s,%s or put an operator between them", a, b))
	}
	p.fail(ast.CodeSyntax, right, fmt.Sprintf("expected an operator between %s and %s", a, b), "write * between them to multiply")
}

func (p *parser) illegal() {
	span, text := spanOf(p.token), p.token.Value
	r, _ := utf8.DecodeRuneInString(text)
	switch {
	case !utf8.ValidString(text):
		p.fail(ast.CodeSyntax, span, "the text is not valid UTF-8", "save it as UTF-8")
	case r == '\\':
		p.fail(ast.CodeSyntax, span, "unknown LaTeX command "+p.quote(span),
			`calcc reads \frac, \sqrt, \cdot, \times, \div, \pi, brackets, spacing and named functions`)
	case r == 0:
		p.fail(ast.CodeSyntax, span, "the text has a NUL byte, as UTF-16 with no byte-order mark does", "save it as UTF-8")
	case r == ':':
		p.fail(ast.CodeSyntax, span, "unexpected character ':'", "write / to divide; times of day are not numbers")
	}
	p.fail(ast.CodeSyntax, span, fmt.Sprintf("unexpected character %q", r), "the operators are + - * / // % ^ and !")
}
