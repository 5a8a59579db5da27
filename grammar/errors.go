package grammar

import (
	"fmt"
	"unicode/utf8"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/scan"
	"github.com/calcc-dev/calcc/grammar/internal/syntax"
)

// unfinished explains why participle could not go on at the current token, in
// a production that started at token first, or -1 for a statement. Its own errors name Go types.
func (p *parser) unfinished(first int) {
	p.checkPythonSlip()
	open := -1 // the innermost bracket of the production that is still open
	for i, depth := p.pos-1, 0; i >= max(first, 0) && open < 0; i-- {
		switch k := p.kindAt(i); {
		case scan.Closes(k):
			depth++
		case scan.Opens(k) && depth > 0:
			depth--
		case scan.Opens(k):
			open = i
		}
	}
	switch k := p.kindAt(first); {
	case p.at(scan.Illegal):
		p.illegal()
	case p.tokens[0].part == keywordPart && first < 0 && p.Typed(p.tokens[0].span) == "def" && !p.at(scan.EOF):
		p.Fail(ast.CodeSyntax, p.span(0), "unexpected "+p.Quote(p.span(0))+" in a def", "write it as in def tax(amount, rate=0.2):")
	case p.keywordAt(first) == "lambda" && p.peek(-1) != scan.Colon:
		p.Fail(ast.CodeSyntax, p.tokens[first].span, "this lambda needs its parameters, a colon and a value", "write it as in lambda x: x^2")
	case open >= 0 && p.tokens[open].part == recordPart && scan.EndsOperand(p.peek(-1)) && (p.at(scan.Comma) || p.at(scan.CloseBrace)):
		p.Fail(ast.CodeSyntax, p.previous(), "this key has no value", `write each entry as in "a": 1, and numbers without commas`)
	case k == scan.Series && (open < 0 || scan.EndsOperand(p.peek(-1))):
		p.Fail(ast.CodeSyntax, p.tokens[first].span.Join(p.previous()), "this needs a variable, two limits and a term",
			`write them as in \sum_{k=1}^{10} k^2`)
	case open < 0 && (k == scan.Frac || k == scan.Binom || k == scan.Sqrt):
		p.missingArgument(first)
	case p.pos > 0 && (p.tokens[p.pos-1].isLocal && p.keywordAt(p.pos-2) == "for" || p.keywordAt(p.pos-1) == "for"):
		p.Fail(ast.CodeSyntax, p.span(0), "this loop does not say what it runs over", "write it as in k^2 for k in 1..10")
	case !scan.EndsOperand(p.peek(-1)) || p.keywordAt(p.pos-1) != "" || open < 0 && k == scan.Name:
		p.missingOperand()
	case open >= 0:
		p.unclosed(p.tokens[open].span)
	}
	p.unexpected()
}

// missingOperand refuses the current token, where an operand should start.
func (p *parser) missingOperand() {
	p.checkPythonSlip()
	span, before := p.span(0), p.Quote(p.previous())
	switch {
	case p.at(scan.Illegal):
		p.illegal()
	case before == "" && scan.Times <= p.kind && p.kind <= scan.Caret:
		p.Fail(ast.CodeSyntax, span, "expected a number before "+p.Quote(span), "an operator needs a value on each side")
	case p.at(scan.EOF):
		p.Fail(ast.CodeSyntax, p.previous(), "expected a number after "+before, "finish the expression, or remove the "+before)
	case before == "":
		p.Fail(ast.CodeSyntax, span, "expected a number, found "+p.Quote(span), "start with a number, a name or a bracket")
	}
	p.Fail(ast.CodeSyntax, span, fmt.Sprintf("expected a number after %s, found %s", before, p.Quote(span)),
		"put a number, a name or a bracketed expression between them")
}

// unclosed refuses the current token, where the bracket at open should close.
func (p *parser) unclosed(open ast.Span) {
	switch {
	case p.at(scan.EOF):
		p.Fail(ast.CodeSyntax, open, "this "+p.Quote(open)+" is never closed", "add its closing bracket")
	case scan.Closes(p.kind):
		p.Fail(ast.CodeSyntax, p.span(0), p.Quote(p.span(0))+" does not match the "+p.Quote(open)+" before it",
			"close each bracket with one of its own kind")
	}
	p.unexpected()
}

// unexpected refuses the current token, which follows a complete operand.
func (p *parser) unexpected() {
	p.checkPythonSlip()
	span := p.span(0)
	text, afterNumber := p.Quote(span), scan.IsNumber(p.peek(-1))
	switch k := p.kind; {
	case k == scan.Illegal:
		p.illegal()
	case k == scan.Over, k == scan.Choose:
		p.Fail(ast.CodeSyntax, span, text+" needs braces around both its operands", "write {a "+text+" b}")
	case scan.Closes(k):
		p.Fail(ast.CodeSyntax, span, "this "+text+" closes nothing", "remove it, or add its opening bracket")
	case k == scan.Equals:
		p.Fail(ast.CodeSyntax, span, "calcc computes expressions, and does not check or solve equations",
			"give one side alone; only a name can be bound, as in a = 2; a + 1")
	case k == scan.Colon && (p.isCode() || !afterNumber):
		p.Fail(ast.CodeSyntax, span, "unexpected character ':'", "a colon opens a block after def, if, for or while, or follows a key")
	case k == scan.Colon:
		p.Fail(ast.CodeSyntax, span, "unexpected character ':'", "write / to divide; times of day are not numbers")
	case k == scan.Comma && afterNumber && scan.IsNumber(p.peek(1)) && p.isTight(0):
		p.decimalComma(p.previous().Join(p.span(1)))
	case k == scan.Comma && p.isLabel(1):
		p.Fail(ast.CodeSyntax, span, "a comma does not end a statement", "put ; or a line end between bindings")
	case k == scan.Comma:
		p.Fail(ast.CodeSyntax, span, "a comma cannot stand in these brackets", "write a list as [1, 2, 3], and an index as xs[0][1]")
	case scan.IsNumber(k) && afterNumber:
		p.adjacentNumbers(p.previous(), span)
	case p.startsOperand(0):
		p.missingOperator()
	}
	p.Fail(ast.CodeSyntax, span, "unexpected "+text, "expected an operator or the end of the expression")
}

func (p *parser) missingOperator() {
	p.Fail(ast.CodeSyntax, p.span(0), fmt.Sprintf("expected an operator between %s and %s", p.Quote(p.previous()), p.Quote(p.span(0))),
		"write * between them to multiply")
}

func (p *parser) adjacentNumbers(left, right ast.Span) {
	a, b := p.Quote(left), p.Quote(right)
	switch {
	case left.End == right.Start && b[0] == '.':
		p.Fail(ast.CodeSyntax, left.Join(right), a+b+" has more than one decimal point",
			"group thousands with commas, or not at all")
	case p.peek(1) == scan.Slash && scan.IsNumber(p.peek(2)):
		fraction := right.Join(p.span(2))
		p.Ambiguous(left.Join(fraction), "("+a+" + "+p.Quote(fraction)+")", a+" * "+p.Quote(fraction))
	case len(b) == 3 && syntax.FormOf(b) != 0:
		p.Fail(ast.CodeAmbiguous, left.Join(right), a+" "+b+" could be one number or two",
			fmt.Sprintf("write %s,%s or put an operator between them", a, b))
	}
	p.missingOperator()
}

func (p *parser) illegal() {
	p.checkPythonSlip()
	span, text := p.span(0), p.text(0)
	switch r, _ := utf8.DecodeRuneInString(text); {
	case !utf8.ValidString(text):
		p.notUTF8(span)
	case scan.IsTripleQuoted(text):
		p.Fail(ast.CodeSyntax, ast.Span{Start: span.Start, End: span.Start + 3}, "this "+text[:3]+" is never closed", "end the text with three more")
	case r == '`':
		p.Fail(ast.CodeSyntax, span, "this ` encloses no name", "write a name as in `Unit Price`")
	case r == '\\':
		p.Fail(ast.CodeSyntax, span, "unknown LaTeX command "+p.Quote(span),
			`calcc reads \frac, \sqrt, \cdot, \times, \div, \pi, \sum, \prod, brackets, spacing and named functions`)
	case r == 0:
		p.Fail(ast.CodeSyntax, span, "the text has a NUL byte, as UTF-16 with no byte-order mark does", "save it as UTF-8")
	case r == '&':
		p.Fail(ast.CodeSyntax, span, "unexpected character '&'", "join conditions with and, or and not")
	case r == '#':
		p.Fail(ast.CodeAmbiguous, span, "this # could start a comment or mark a reference", "put a space on each side of it for a comment")
	case text == "...", r == '…':
		p.Fail(ast.CodeSyntax, span, "calcc does not guess what the dots stand for",
			`write a range as 1..10, a sum over one as sum(1..10), and a repeating decimal as 0.\overline{3}`)
	case (r == '"' || r == '\'' || r == '“') && !scan.EndsOperand(p.peek(-1)):
		p.Fail(ast.CodeSyntax, span, "this "+text+" is never closed", "end the text on the same line")
	default:
		p.Fail(ast.CodeSyntax, span, fmt.Sprintf("unexpected character %q", r), "the operators are + - * / // % ^ and !")
	}
}

func (p *parser) notUTF8(span ast.Span) {
	p.Fail(ast.CodeSyntax, span, "the text is not valid UTF-8", "save it as UTF-8")
}
