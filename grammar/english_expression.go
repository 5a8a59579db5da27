package grammar

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/calcc-dev/calcc/ast"
)

func (r *reader) wordAt(token lexer.Token) *word { return &r.words[token.Pos.Offset] }

func (r *reader) spanOfWords(tokens []lexer.Token) ast.Span {
	return r.wordAt(tokens[0]).span.Join(r.wordAt(tokens[len(tokens)-1]).span)
}

// unclearScope refuses words that speech would group by a pause.
func (r *reader) unclearScope(span ast.Span) {
	r.fail(ast.CodeAmbiguous, span, r.cite(span)+" can be grouped in more than one way",
		`use brackets, or ", then" before a step that applies to everything so far`)
}

func (e *expression) isSum() bool { return len(e.Terms) > 0 || e.Base != nil }

// isTight reports whether e has no operator looser than "of".
func (e *expression) isTight() bool { return !e.isSum() && len(e.First.Factors) == 0 }

// isSimple reports whether e has no operator after its first number at all.
func (e *expression) isSimple() bool { return e.isTight() && !e.First.First.Part.isRaised() }

func (p *power) isRaised() bool {
	return p.Exponent != nil || slices.ContainsFunc(p.Postfix, func(p *postfix) bool {
		return p.Token.Value == "squared" || p.Token.Value == "cubed" || p.Token.Value == "factorial"
	})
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

func (r *reader) expression(e *expression) operand { return r.expressionFrom(r.product(e.First), e) }

// expressionFrom builds the rest of e after its first term, left.
func (r *reader) expressionFrom(left operand, e *expression) operand {
	last, summed := left, false
	for _, t := range e.Terms {
		right := r.product(t.Product)
		r.checkOpenEnd(last, right, t.Product.First)
		switch t.Operator {
		case "plus":
			left = r.addOrSubtract(ast.Add, left, right)
		case "minus":
			left = r.addOrSubtract(ast.Subtract, left, right)
		default:
			if right.is(formPercent) && summed { // 10 plus 20 increased by 5%
				r.unclearScope(left.span.Join(right.span))
			}
			left = r.byVerb(strings.TrimSuffix(t.Operator, "d"), left, right) // increased, decreased
		}
		summed = summed || t.Operator == "plus" || t.Operator == "minus"
		last = right
	}
	if e.Base == nil {
		return left
	}

	span := r.spanOfWords(e.Tokens)
	if len(e.Terms) > 0 || len(e.First.Factors) > 0 || left.is(formArgument) ||
		(left.is(formPercent) || e.Relation == "off") && e.Base.isSum() && e.Base.Base == nil {
		r.unclearScope(span)
	}
	base := r.expression(e.Base)
	switch e.Relation {
	case "more":
		return r.change(ast.Add, base, left)
	case "subtracted":
		return r.addOrSubtract(ast.Subtract, base, left)
	}
	return r.change(ast.Subtract, base, left)
}

// change raises or lowers base by an amount, or by a percentage of itself.
func (r *reader) change(op ast.Op, base, by operand) operand {
	switch {
	case by.is(formFraction): // "a third off"
		r.ambiguous(base.span.Join(by.span),
			fmt.Sprintf("%s * (1 %s %s)", r.quote(base.span), signOf(op), r.quote(by.span)),
			fmt.Sprintf("%s %s %s", r.quote(base.span), signOf(op), r.quote(by.span)))
	case !by.is(formPercent):
		return r.binary(op, base, by)
	case base.is(formRate): // percent, or percentage points
		a, b := r.quote(base.span), r.quote(by.span)
		r.ambiguous(base.span.Join(by.span), fmt.Sprintf("%s * (1 %s %s)", a, signOf(op), b), fmt.Sprintf("%s %s %s", a, signOf(op), b))
	}
	return r.binary(ast.Multiply, base, r.binary(op, r.whole(1, by.span), by))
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

func (r *reader) product(p *product) operand {
	left := r.share(p.First)
	last, lastShare := left, p.First
	for i, f := range p.Factors {
		right := r.share(f.Share)
		r.checkOpenEnd(last, right, f.Share)
		op := ast.Multiply
		switch f.Operator {
		case "divided":
			op = ast.Divide
		case "over": // 10% over 50; 6 divided by 1 over 2; 9 to the power of 1 over 2
			op = ast.Divide
			if last.is(formPercent) || i > 0 && p.Factors[i-1].Operator != "times" || lastShare.Part.Exponent != nil {
				r.unclearScope(left.span.Join(right.span))
			}
		case "floordivided":
			op = ast.FloorDivide
		case "mod":
			op = ast.Mod
		}
		if op != ast.Multiply && (right.is(formImplied) || r.isImproper(f.Share, right) && !last.is(formFraction)) {
			r.unclearScope(left.span.Join(right.span))
		}
		left, last, lastShare = r.multiplyOrDivide(op, left, right), right, f.Share
		left.form |= right.form & formArgument
	}
	return left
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

func (r *reader) share(s *share) operand {
	part := r.power(s.Part)
	if s.Whole == nil {
		return part
	}
	base := s.Part.Base
	isPlain := (base.Quantity != nil || base.Group != nil) && len(s.Part.Postfix) == 0 && s.Part.Exponent == nil
	if !part.is(formPercent) && (!isPlain || part.is(formDigits)) { // "3 of 4" is three quarters to some, and twelve to others
		r.notMath(part.span, `only a fraction or a percentage can come before "of"`)
	}
	whole := r.share(s.Whole)
	product := r.binary(ast.Multiply, part, whole)
	product.form = whole.form & formArgument
	return product
}

func (r *reader) power(p *power) operand {
	x, postfixes := r.base(p)
	if p.isRaised() && (x.is(formImplied|formExponent) || p.Base.Quantity != nil && r.wordAt(p.Base.Quantity.Token).ratio) {
		r.unclearScope(x.span) // 3/4 squared
	}
	for _, postfix := range postfixes {
		switch span := r.wordAt(postfix.Token).span; postfix.Token.Value {
		case "squared":
			x = r.binary(ast.Pow, x, r.whole(2, span))
		case "cubed":
			x = r.binary(ast.Pow, x, r.whole(3, span))
		case "factorial":
			x = r.apply(ast.Factorial, span, x)
		case "percent":
			x = r.percentOf(x, span)
		case "degrees":
			x = r.radians(x, span)
		}
	}
	if p.Exponent != nil {
		exponent := r.power(p.Exponent)
		if p.Exponent.isRaised() && p.Exponent.Exponent == nil {
			r.unclearScope(x.span.Join(exponent.span)) // 2 to the power of 3 squared
		}
		x = r.binary(ast.Pow, x, exponent)
		x.form = exponent.form & formArgument
	}
	for _, sign := range slices.Backward(p.Signs) {
		span := r.wordAt(sign.Token).span
		if r.signMatters(p, x) {
			base := r.quote(span.Join(r.spanOfWords(p.Base.Tokens)))
			rest := r.quote(ast.Span{Start: r.spanOfWords(p.Base.Tokens).End, End: x.span.End})
			r.ambiguous(span.Join(x.span), "("+base+")"+rest, "-("+r.quote(x.span)+")")
		}
		x = r.negate(span, x)
	}
	return x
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

// base builds a power's base, and returns the postfixes that remain: "18
// percent" is one literal.
func (r *reader) base(p *power) (operand, []*postfix) {
	if q := p.Base.Quantity; q != nil && len(p.Postfix) > 0 && p.Postfix[0].Token.Value == "percent" {
		if w := r.wordAt(q.Token); w.kind == wordNumber && w.fraction == nil {
			return r.percentage(w.value, w.span.Join(r.wordAt(p.Postfix[0].Token).span)), p.Postfix[1:]
		}
	}
	return r.primary(p.Base), p.Postfix
}

func (r *reader) primary(p *primary) operand {
	span := r.spanOfWords(p.Tokens)
	var x operand
	switch {
	case p.Quantity != nil:
		return r.quantity(p.Quantity)
	case p.It:
		return r.recall(span)
	case p.Group != nil:
		lists := r.lists
		r.lists = 0
		x = r.expression(p.Group)
		r.lists = lists
		return operand{id: x.id, span: span.Join(x.span), form: x.form & formMeaning}
	case p.Aggregate != nil:
		return r.aggregate(p.Aggregate, span)
	case p.Remainder != nil:
		return r.spanning(r.binary(ast.Mod, r.share(p.Remainder.Dividend), r.closed(p.Remainder.Divisor, span)), span)
	case p.Multiple != nil:
		times := int64(2)
		if p.Multiple.Times == "thrice" {
			times = 3
		}
		x = r.share(p.Multiple.Operand)
		return operand{id: r.binary(ast.Multiply, r.whole(times, r.wordAt(p.Tokens[0]).span), x).id, span: span.Join(x.span), form: x.form & formArgument}
	case p.Function != nil && p.Function.Operand == nil:
		if next := p.Tokens[0].Pos.Offset + 1; next < len(r.words) && !r.words[next].is(",", "and", "then") {
			r.notMath(span, "expected a number after "+r.cite(span))
		}
		return r.function(p.Function.Name, r.subject(span), span)
	case p.Function != nil:
		x = r.function(p.Function.Name, r.share(p.Function.Operand), span)
	case p.Nth != nil:
		x = r.nth(p.Nth, span)
	default:
		x = r.logarithm(p.Logarithm, span)
	}
	if last := r.wordAt(p.Tokens[len(p.Tokens)-1]); !last.is(")", "]") && r.source[last.span.End-1] != ')' {
		x.form = formArgument
	}
	return x
}

func (r *reader) quantity(q *quantity) operand {
	w := r.wordAt(q.Token)
	switch {
	case w.kind == wordFormula:
		return r.formula(w)
	case w.kind == wordOrdinal && !slices.ContainsFunc(r.words[max(0, q.Token.Pos.Offset-2):q.Token.Pos.Offset], isPower):
		r.notMath(w.span, "cannot read "+r.cite(w.span)+" here")
	case w.fraction != nil:
		return r.fraction(w)
	}
	x := r.literal(w.value, w.span)
	if n, ok := w.value.Int64(); ok {
		x.form = formOf(strconv.FormatInt(n, 10))
	}
	return x
}

func (r *reader) fraction(w *word) operand {
	f := w.fraction
	x := r.binary(ast.Divide, r.literal(f.numerator, w.span), r.whole(f.denominator, w.span))
	x.form = formFraction
	if f.mixed {
		x = r.binary(ast.Add, r.literal(w.value, w.span), x)
	}
	if f.scale != 0 {
		x = r.binary(ast.Multiply, x, r.whole(f.scale, w.span))
	}
	return x
}

// formula hands symbols that stand among words to the parser of symbols.
func (r *reader) formula(w *word) operand {
	r.open(w.span, tokenSemicolon)
	r.dollar = ast.Span{}
	x := r.parser.expression()
	if !r.at(tokenEOF) {
		r.unexpected()
	}
	if w.ratio {
		x.form |= formFraction
	}
	return x
}

func (r *reader) function(name string, x operand, span ast.Span) operand {
	switch name {
	case "squareof":
		return r.binary(ast.Pow, x, r.whole(2, span))
	case "cubeof":
		return r.binary(ast.Pow, x, r.whole(3, span))
	case "reciprocal":
		return r.binary(ast.Divide, r.whole(1, span), x)
	case "opposite":
		return r.apply(ast.Neg, span, x)
	}
	return r.apply(mustLookup(name), span, x)
}

func (r *reader) nth(n *nth, span ast.Span) operand {
	x, degree := r.share(n.Operand), r.wordAt(n.Degree)
	if !n.Root {
		return r.binary(ast.Pow, x, r.literal(degree.value, degree.span))
	}
	whole, ok := degree.value.Int64()
	if !ok {
		r.fail(ast.CodeLimit, degree.span, "the degree of this root is too large", "write it as a power: x^(1/n)")
	}
	return r.root(x, whole, span)
}

func (r *reader) logarithm(l *logarithm, span ast.Span) operand {
	x, base := r.share(l.Operand), l.Before
	switch {
	case base != nil && l.After != nil:
		r.notMath(span, "this logarithm has two bases")
	case base == nil && l.After == nil:
		r.checkArity(ast.Log, span, span, []ast.ID{x.id})
	case base == nil:
		base = l.After
	}
	return r.spanning(r.binary(ast.Log, x, r.quantity(base)), span)
}
