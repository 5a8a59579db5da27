package grammar

import (
	"fmt"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/scan"
	"github.com/calcc-dev/calcc/grammar/internal/syntax"
)

func (f fence) build(p *parser, at place) syntax.Operand {
	op := ast.Abs
	switch p.kindAt(at.first) {
	case scan.OpenFloor:
		op = ast.Floor
	case scan.OpenCeil:
		op, _ = ast.Lookup("ceil")
	}
	return p.Apply(op, at.span, f.Value.operand())
}

func (b braces) build(p *parser, at place) syntax.Operand {
	if b.Below == nil {
		return grouped(b.Value.operand(), at.span)
	}
	return p.stacked(b.Command == `\choose`, b.Value.operand(), b.Below.operand(), at.span)
}

func (f fraction) build(p *parser, at place) syntax.Operand {
	above := f.Above.operand()
	if f.Below != nil {
		return p.stacked(f.Command == `\binom`, above, f.Below.operand(), at.span)
	}
	digits := p.Typed(above.Span)
	if len(digits) != 2 || syntax.FormOf(digits) == 0 {
		p.missingArgument(at.first)
	}
	first, second := above.Span, above.Span
	first.End--
	second.Start++
	return p.stacked(f.Command == `\binom`, p.Whole(int64(digits[0]-'0'), first), p.Whole(int64(digits[1]-'0'), second), at.span)
}

// stacked adds a fraction or a binomial coefficient.
func (p *parser) stacked(isBinomial bool, above, below syntax.Operand, span ast.Span) syntax.Operand {
	if isBinomial {
		return p.CallOf("comb", span, above.ID, below.ID)
	}
	return p.Spanning(p.MultiplyOrDivide(ast.Divide, above, below), span)
}

// texArgument reads an argument of \frac or \sqrt. Two digits after \frac are both of its arguments.
func (p *parser) texArgument() syntax.Operand {
	command := p.peek(-1)
	afterPair := scan.IsNumber(command) && len(p.text(-1)) == 2
	switch text := p.text(0); {
	case afterPair:
	case p.at(scan.OpenBrace), p.at(scan.Pi), p.at(scan.OpenParen) && (command == scan.Sqrt || command == scan.CloseSquare):
		return p.primary(reach{})
	case p.at(scan.Name) && len(text) == 1:
		return p.variable(ast.Word{Text: text, Span: p.take()})
	case p.at(scan.Number) && (len(text) == 1 ||
		len(text) == 2 && syntax.FormOf(text) != 0 && (command == scan.Frac || command == scan.Binom) && p.peek(1) != scan.OpenBrace):
		return p.digits()
	case scan.IsNumber(p.kind):
		name := p.tokens[p.production].span
		p.Fail(ast.CodeAmbiguous, name.Join(p.span(0)),
			fmt.Sprintf("without braces, %s takes only the first digit of %s", p.Quote(name), ast.Clip(text)),
			"put each argument in braces")
	}
	return syntax.Operand{ID: ast.NoID}
}

func (p *parser) missingArgument(command int) {
	span := p.tokens[command].span
	p.Fail(ast.CodeSyntax, span, p.Quote(span)+" is missing an argument", `put each argument in braces, as in \frac{1}{2}`)
}

func (r root) build(p *parser, at place) syntax.Operand {
	radicand := r.Radicand.operand()
	if r.Degree == nil {
		return p.Apply(ast.Sqrt, at.span, radicand)
	}
	degree := r.Degree.operand()
	if p.IsLiteral(degree) {
		if n, ok := p.Number(degree.ID).Int64(); ok {
			return p.Spanning(p.Root(radicand, n, degree.Span), at.span)
		}
	}
	return p.Spanning(p.Binary(ast.Pow, radicand, p.Reciprocal(degree)), at.span)
}

// seriesTerm reads what \sum adds up.
func (p *parser) seriesTerm() syntax.Operand {
	p.descend()
	x := p.product(p.argumentReach())
	p.depth--
	return x
}

func (s series) build(p *parser, at place) syntax.Operand {
	name, from, to, term := p.word(s.Variable.Name), s.From.operand(), s.To.operand(), s.Term.operand()
	limits := p.Add(ast.RangeExpr, from.Span.Join(to.Span), from.ID, to.ID)
	clause := p.Add(ast.ForClause, name.Span.Join(to.Span), p.Use(name.Text, name.Span).ID, limits)
	function := "sum"
	if sign := p.Typed(p.tokens[at.first].span); sign == "∏" || strings.HasPrefix(sign, `\prod`) {
		function = "product"
	}
	return p.CallOf(function, at.span, p.Add(ast.ListCompExpr, at.span, term.ID, clause))
}

func (d display) build(_ *parser, at place) syntax.Operand {
	return grouped(d.Value.operand(), at.span)
}
