package english

import (
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/syntax"
)

// Speech groups by pauses, which typing leaves out. These are the refusals of
// words whose grouping is in doubt.

func (r *reader) unclearScope(span ast.Span, hint string) {
	r.Fail(ast.CodeAmbiguous, span, r.cite(span)+" can be grouped in more than one way", hint)
}

// eitherGroup refuses words in which brackets could stand around first or around second.
func (r *reader) eitherGroup(first, second ast.Span) {
	whole := first.Join(second)
	bracket := func(group ast.Span) string {
		before := ""
		if group.Start > whole.Start {
			before = r.Spell(ast.Span{Start: whole.Start, End: group.Start})
		}
		return `"` + before + "(" + r.Spell(group) + ")" + r.Quote(ast.Span{Start: group.End, End: whole.End}) + `"`
	}
	r.Ambiguous(whole, bracket(first), bracket(second))
}

// seam finds where the two operands of x meet, as in 3/4 or 3(1+1): the end of
// the first and the start of the second, each with its brackets.
func (r *reader) seam(x syntax.Operand) (end, start int32) {
	args := r.Children(x.ID)
	if len(args) != 2 {
		return x.Span.End, x.Span.Start
	}
	end, start = r.Nodes[args[0]].Span.End, r.Nodes[args[1]].Span.Start
	gap := r.Source[end:max(end, start)]
	return end + int32(len(gap)-len(strings.TrimLeft(gap, ")]}"))), start - int32(len(gap)-len(strings.TrimRight(gap, "([{")))
}

// argumentStart finds where the operand of the function that x ends in starts.
func (r *reader) argumentStart(x syntax.Operand) int32 {
	start := x.Span.Start
	for inner := x; ; {
		children := r.Children(inner.ID)
		i := slices.IndexFunc(children, func(id ast.ID) bool { return id != ast.NoID && r.Nodes[id].Span.End == x.Span.End })
		if i < 0 {
			return start
		}
		start = r.Nodes[children[i]].Span.Start
		if !r.IsOperation(inner, ast.Neg) && !r.IsOperation(inner, ast.Multiply) {
			return start
		}
		inner.ID = children[i]
	}
}

// checkRelation refuses "2 times 3 less than 10" and "30% off 200 plus 10",
// where left is what comes before the relation.
func (r *reader) checkRelation(e *expression, left syntax.Operand) {
	base := r.spanOfWords(e.Base.Tokens)
	last := e.First
	if n := len(e.Terms); n > 0 {
		last = e.Terms[n-1].Product
	}
	switch {
	case len(last.Factors) > 0:
		r.eitherGroup(left.Span, r.spanOfWords(last.Factors[len(last.Factors)-1].Share.Tokens).Join(base))
	case len(e.Terms) > 0:
		r.eitherGroup(left.Span, r.spanOfWords(last.First.Tokens).Join(base))
	case left.Is(syntax.FormArgument):
		r.eitherGroup(left.Span, ast.Span{Start: r.argumentStart(left), End: base.End})
	case (left.Is(syntax.FormPercent) || e.Relation == "off") && e.Base.isSum() && e.Base.Base == nil:
		r.eitherGroup(left.Span.Join(r.spanOfWords(e.Base.First.First.Tokens)), base)
	}
}

// checkOver refuses an "over" that could mean "above", or that could make a
// fraction of just last, the share before it.
func (r *reader) checkOver(left, last, right syntax.Operand, lastShare *share, afterDivision bool) {
	switch exponent := lastShare.Part.Exponent; {
	case last.Is(syntax.FormPercent): // 10% over 50
		a, b := r.Quote(last.Span), r.Quote(right.Span)
		r.Ambiguous(last.Span.Join(right.Span), `"`+a+" more than "+b+`"`, `"`+a+" divided by "+b+`"`)
	case afterDivision: // 6 divided by 1 over 2
		r.eitherGroup(left.Span, last.Span.Join(right.Span))
	case exponent != nil: // 9 to the power of 1 over 2
		r.eitherGroup(last.Span, r.spanOfWords(exponent.Base.Tokens).Join(right.Span))
	}
}

// closed builds the last operand of a phrase. An operator in it could belong
// to the phrase or follow it, as in "multiply 3 by 4 plus 2", and is refused.
func (r *reader) closed(e *expression, phrase ast.Span) syntax.Operand {
	if !e.isTight() {
		r.runsOn(phrase, e, e.First.First.Tokens)
	}
	return r.expression(e)
}

// runsOn refuses a phrase whose last operand, e, may be just its head.
func (r *reader) runsOn(phrase ast.Span, e *expression, head []lexer.Token) {
	operand, cut := r.spanOfWords(e.Tokens), r.spanOfWords(head).End
	r.Ambiguous(phrase,
		`"`+r.Quote(ast.Span{Start: phrase.Start, End: cut})+", then"+r.Quote(ast.Span{Start: cut, End: operand.End})+`"`,
		`"`+r.Quote(ast.Span{Start: phrase.Start, End: operand.Start})+"("+r.Quote(operand)+`)"`)
}

// checkOpenEnd refuses "the square root of 16 plus 9". Where a second function
// follows, as in "plus the square root of 9", readers take the two as parallel.
func (r *reader) checkOpenEnd(last, right syntax.Operand, next *share) {
	if base := next.Part.Base; last.Is(syntax.FormArgument) && base.Function == nil && base.Nth == nil && base.Logarithm == nil {
		rest := r.Quote(ast.Span{Start: last.Span.End, End: max(last.Span.End, right.Span.End)})
		inner := r.argumentStart(last)
		head, tail := r.Quote(ast.Span{Start: last.Span.Start, End: inner}), r.Quote(ast.Span{Start: inner, End: last.Span.End})
		r.Ambiguous(last.Span.Join(right.Span), `"`+head+"("+tail+")"+rest+`"`, `"`+head+"("+tail+rest+`)"`)
	}
}

// isImproper reports whether s is a ratio of one or more, which may be no
// fraction at all but a further division: "100 divided by 10/2".
func (r *reader) isImproper(s *share, x syntax.Operand) bool {
	if len(s.Tokens) > 1 || !r.wordAt(s.Tokens[0]).ratio {
		return false
	}
	parts := r.Children(x.ID)
	order, _ := r.compare(syntax.Operand{ID: parts[0]}, syntax.Operand{ID: parts[1]})
	return order >= 0
}

// isScientific reports whether two factors could be one number in scientific notation.
func (r *reader) isScientific(first *share, second syntax.Operand) bool {
	if len(first.Tokens) > 1 || r.wordAt(first.Tokens[0]).kind != wordNumber || !r.IsOperation(second, ast.Pow) {
		return false
	}
	base := r.Children(second.ID)[0]
	if r.Nodes[base].Kind != ast.NumberLit {
		return false
	}
	n, whole := r.Number(base).Int64()
	return whole && n == 10
}

// argument builds the operand of the function at span. It refuses "ln 2/0.05" and
// "sqrt 9/4", whose division may come after the function, but not "the square root of 9/4".
func (r *reader) argument(s *share, span ast.Span) syntax.Operand {
	x, at := r.share(s), s.Tokens[0].Pos.Offset
	if w := r.words[at]; w.ratio && len(s.Tokens) == 1 && (!r.words[at-1].is("of", "for") || strings.Contains(r.Typed(w.span), ".")) {
		end, _ := r.seam(x)
		r.eitherGroup(ast.Span{Start: span.Start, End: end}, x.Span)
	}
	return x
}

// signMatters reports whether x is a power in words whose value depends on
// whether a sign belongs to its base: "negative 3 squared".
func (r *reader) signMatters(p *power, x syntax.Operand) bool {
	if !p.isRaised() || !r.IsOperation(x, ast.Pow) {
		return false
	}
	exponent := r.Children(x.ID)[1]
	if r.Nodes[exponent].Kind != ast.NumberLit {
		return true
	}
	n, whole := r.Number(exponent).Int64()
	return !whole || n%2 == 0
}

// checkRunOn refuses a clause with no break before it that could equally apply
// to just the last number: "2 plus 3 multiply by 4".
func (r *reader) checkRunOn(before syntax.Operand, c *clause, imperative bool) {
	span := r.spanOfWords(c.Tokens)
	if isFunction := len(c.Tokens) == 1 && c.Tokens[0].Type == wordFunction; c.Command == nil && !isFunction {
		r.notMath(span, "expected an operator before "+r.cite(span))
	}
	compound := len(r.Children(before.ID)) > 1
	sum := r.IsOperation(before, ast.Add) || r.IsOperation(before, ast.Subtract)
	verb := ""
	if c.Command != nil {
		verb = c.Command.Verb
	}
	switch verb {
	case "add", "subtract":
		if object := c.Command.Object; object != nil && !object.isTight() {
			r.runsOn(before.Span.Join(span), object, object.First.First.Tokens)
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
		r.unclearScope(before.Span.Join(span), `write "`+r.Quote(before.Span)+", then "+r.Quote(span)+
			`" to apply it to everything, or use symbols and brackets, as in 2 + (3 * 4)`)
	}
}

// checkOutOf refuses "take 18 out of 50", where p is the object of the verb.
func (r *reader) checkOutOf(p *product, span ast.Span) {
	if len(p.Factors) == 0 {
		return
	}
	whole := p.Factors[0].Share.Tokens
	if operator := r.words[whole[0].Pos.Offset-1]; operator.is("over") && !strings.EqualFold(r.Typed(operator.span), "over") {
		a, b := r.Quote(r.spanOfWords(p.First.Tokens)), r.Quote(r.spanOfWords(whole))
		r.Ambiguous(span, `"take `+a+" from "+b+`"`, `"take `+a+" over "+b+`"`)
	}
}
