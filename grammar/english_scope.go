package grammar

import (
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/calcc-dev/calcc/ast"
)

// Speech groups by pauses, which typing leaves out. These are the refusals of
// words whose grouping is in doubt.

func (r *reader) unclearScope(span ast.Span, hint string) {
	r.fail(ast.CodeAmbiguous, span, r.cite(span)+" can be grouped in more than one way", hint)
}

// eitherGroup refuses words in which brackets could stand around first or around second.
func (r *reader) eitherGroup(first, second ast.Span) {
	whole := first.Join(second)
	bracket := func(group ast.Span) string {
		return `"` + r.between(whole.Start, group.Start) + "(" + r.quote(group) + ")" + r.between(group.End, whole.End) + `"`
	}
	r.ambiguous(whole, bracket(first), bracket(second))
}

func (r *reader) between(start, end int32) string {
	return r.quote(ast.Span{Start: start, End: max(start, end)})
}

// seam finds where the two operands of x meet, as in 3/4 or 3(1+1): the end of
// the first and the start of the second, each with its brackets.
func (r *reader) seam(x operand) (end, start int32) {
	args := r.program.Args(x.id)
	if len(args) != 2 {
		return x.span.End, x.span.Start
	}
	end, start = r.program.Nodes[args[0]].Span.End, r.program.Nodes[args[1]].Span.Start
	gap := r.source[end:max(end, start)]
	return end + int32(len(gap)-len(strings.TrimLeft(gap, ")]}"))), start - int32(len(gap)-len(strings.TrimRight(gap, "([{")))
}

// checkRelation refuses "2 times 3 less than 10" and "30% off 200 plus 10",
// where left is what comes before the relation.
func (r *reader) checkRelation(e *expression, left operand) {
	base := r.spanOfWords(e.Base.Tokens)
	last := e.First
	if n := len(e.Terms); n > 0 {
		last = e.Terms[n-1].Product
	}
	switch {
	case len(last.Factors) > 0:
		r.eitherGroup(left.span, r.spanOfWords(last.Factors[len(last.Factors)-1].Share.Tokens).Join(base))
	case len(e.Terms) > 0:
		r.eitherGroup(left.span, r.spanOfWords(last.First.Tokens).Join(base))
	case left.is(formArgument):
		r.eitherGroup(left.span, ast.Span{Start: r.lastOperandStart(left), End: base.End})
	case (left.is(formPercent) || e.Relation == "off") && e.Base.isSum() && e.Base.Base == nil:
		r.eitherGroup(left.span.Join(r.spanOfWords(e.Base.First.First.Tokens)), base)
	}
}

// checkOver refuses an "over" that could mean "above", or that could make a
// fraction of just last, the share before it.
func (r *reader) checkOver(left, last, right operand, lastShare *share, afterDivision bool) {
	switch exponent := lastShare.Part.Exponent; {
	case last.is(formPercent): // 10% over 50
		a, b := r.quote(last.span), r.quote(right.span)
		r.ambiguous(last.span.Join(right.span), `"`+a+" more than "+b+`"`, `"`+a+" divided by "+b+`"`)
	case afterDivision: // 6 divided by 1 over 2
		r.eitherGroup(left.span, last.span.Join(right.span))
	case exponent != nil: // 9 to the power of 1 over 2
		r.eitherGroup(last.span, r.spanOfWords(exponent.Base.Tokens).Join(right.span))
	}
}

// closed builds the last operand of a phrase. An operator in it could belong
// to the phrase or follow it, as in "multiply 3 by 4 plus 2", and is refused.
func (r *reader) closed(e *expression, phrase ast.Span) operand {
	if !e.isTight() {
		r.runsOn(phrase, e, e.First.First.Tokens)
	}
	return r.expression(e)
}

// runsOn refuses a phrase whose last operand, e, may be just its head.
func (r *reader) runsOn(phrase ast.Span, e *expression, head []lexer.Token) {
	operand, cut := r.spanOfWords(e.Tokens), r.spanOfWords(head).End
	r.ambiguous(phrase,
		`"`+r.quote(ast.Span{Start: phrase.Start, End: cut})+", then"+r.quote(ast.Span{Start: cut, End: operand.End})+`"`,
		`"`+r.quote(ast.Span{Start: phrase.Start, End: operand.Start})+"("+r.quote(operand)+`)"`)
}

// checkOpenEnd refuses "the square root of 16 plus 9". Where a second function
// follows, as in "plus the square root of 9", readers take the two as parallel.
func (r *reader) checkOpenEnd(last, right operand, next *share) {
	if base := next.Part.Base; last.is(formArgument) && base.Function == nil && base.Nth == nil && base.Logarithm == nil {
		rest := r.quote(ast.Span{Start: last.span.End, End: max(last.span.End, right.span.End)})
		inner := r.lastOperandStart(last)
		head, tail := r.quote(ast.Span{Start: last.span.Start, End: inner}), r.quote(ast.Span{Start: inner, End: last.span.End})
		r.ambiguous(last.span.Join(right.span), `"`+head+"("+tail+")"+rest+`"`, `"`+head+"("+tail+rest+`)"`)
	}
}

// isImproper reports whether s is a ratio of one or more, which may be no
// fraction at all but a further division: "100 divided by 10/2".
func (r *reader) isImproper(s *share, x operand) bool {
	if len(s.Tokens) > 1 || !r.wordAt(s.Tokens[0]).ratio {
		return false
	}
	parts := r.program.Args(x.id)
	order, _ := r.compare(operand{id: parts[0]}, operand{id: parts[1]})
	return order >= 0
}

// signMatters reports whether x is a power in words whose value depends on
// whether a sign belongs to its base: "negative 3 squared".
func (r *reader) signMatters(p *power, x operand) bool {
	if !p.isRaised() || r.program.Nodes[x.id].Op != ast.Pow {
		return false
	}
	exponent := r.program.Args(x.id)[1]
	if r.program.Nodes[exponent].Op != ast.Number {
		return true
	}
	n, whole := r.program.Number(exponent).Int64()
	return !whole || n%2 == 0
}

// checkRunOn refuses a clause with no break before it that could equally apply
// to just the last number: "2 plus 3 multiply by 4".
func (r *reader) checkRunOn(before operand, c *clause, imperative bool) {
	span := r.spanOfWords(c.Tokens)
	if isFunction := len(c.Tokens) == 1 && c.Tokens[0].Type == wordFunction; c.Command == nil && !isFunction {
		r.notMath(span, "expected an operator before "+r.cite(span))
	}
	compound := len(r.program.Args(before.id)) > 1
	sum := r.program.Nodes[before.id].Op == ast.Add || r.program.Nodes[before.id].Op == ast.Subtract
	verb := ""
	if c.Command != nil {
		verb = c.Command.Verb
	}
	switch verb {
	case "add", "subtract":
		if object := c.Command.Object; object != nil && !object.isTight() {
			r.runsOn(before.span.Join(span), object, object.First.First.Tokens)
		}
		compound = false
	case "multiply", "divide", "double", "triple", "quadruple", "halve":
		compound = sum && !imperative
	case "round":
		compound = false
	default:
		compound = compound && !imperative
	}
	if compound {
		r.unclearScope(before.span.Join(span), `write "`+r.quote(before.span)+", then "+r.quote(span)+
			`" to apply it to everything, or use symbols and brackets, as in 2 + (3 * 4)`)
	}
}

// checkOutOf refuses "take 18 out of 50", where p is the object of the verb.
func (r *reader) checkOutOf(p *product, span ast.Span) {
	if len(p.Factors) == 0 {
		return
	}
	whole := p.Factors[0].Share.Tokens
	if operator := r.words[whole[0].Pos.Offset-1]; operator.is("over") && !strings.EqualFold(r.text(operator.span), "over") {
		a, b := r.quote(r.spanOfWords(p.First.Tokens)), r.quote(r.spanOfWords(whole))
		r.ambiguous(span, `"take `+a+" from "+b+`"`, `"take `+a+" over "+b+`"`)
	}
}
