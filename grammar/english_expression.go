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

func (e *expression) isSum() bool { return len(e.Terms) > 0 || e.Base != nil }

// isTight reports whether e has no operator looser than "of".
func (e *expression) isTight() bool { return !e.isSum() && len(e.First.Factors) == 0 }

// isSimple reports whether e has no operator after its first number at all.
func (e *expression) isSimple() bool { return e.isTight() && !e.First.First.Part.isRaised() }

func (p *power) isRaised() bool {
	return p.Exponent != nil || slices.ContainsFunc(p.Postfix, func(t lexer.Token) bool {
		return t.Value == "squared" || t.Value == "cubed" || t.Value == "factorial"
	})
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
				r.eitherGroup(left.span, last.span.Join(right.span))
			}
			left = r.byVerb(strings.TrimSuffix(t.Operator, "d"), left, right) // increased, decreased
		}
		summed = summed || t.Operator == "plus" || t.Operator == "minus"
		last = right
	}
	if e.Base == nil {
		return left
	}

	r.checkRelation(e, left)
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
		case "over":
			op = ast.Divide
			r.checkOver(left, last, right, lastShare, i > 0 && p.Factors[i-1].Operator != "times")
		case "floordivided":
			op = ast.FloorDivide
		case "mod":
			op = ast.Mod
		}
		if op != ast.Multiply && (right.is(formImplied) || r.isImproper(f.Share, right) && !last.is(formFraction)) {
			end, _ := r.seam(right)
			r.eitherGroup(left.span.Join(ast.Span{Start: end, End: end}), right.span)
		}
		left, last, lastShare = r.multiplyOrDivide(op, left, right), right, f.Share
		left.form |= right.form & formArgument
	}
	return left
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
		_, start := r.seam(x) // 3/4 squared
		r.eitherGroup(x.span, ast.Span{Start: start, End: start}.Join(r.lastWord(p).span))
	}
	for _, postfix := range postfixes {
		switch span := r.wordAt(postfix).span; postfix.Value {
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
			r.eitherGroup(x.span.Join(r.spanOfWords(p.Exponent.Base.Tokens)), exponent.span) // 2 to the power of 3 squared
		}
		x = r.binary(ast.Pow, x, exponent)
		x.form = exponent.form & formArgument
	}
	for _, sign := range slices.Backward(p.Signs) {
		span := r.wordAt(sign).span
		if r.signMatters(p, x) {
			base := r.quote(span.Join(r.spanOfWords(p.Base.Tokens)))
			rest := r.quote(ast.Span{Start: r.spanOfWords(p.Base.Tokens).End, End: x.span.End})
			r.ambiguous(span.Join(x.span), "("+base+")"+rest, "-("+r.quote(x.span)+")")
		}
		x = r.negate(span, x)
	}
	return x
}

func (r *reader) lastWord(p *power) *word {
	switch {
	case p.Exponent != nil:
		return r.lastWord(p.Exponent)
	case len(p.Postfix) > 0:
		return r.wordAt(p.Postfix[len(p.Postfix)-1])
	}
	return r.wordAt(p.Base.Tokens[len(p.Base.Tokens)-1])
}

// base builds a power's base, and returns the postfixes that remain: "18
// percent" is one literal.
func (r *reader) base(p *power) (operand, []lexer.Token) {
	if q := p.Base.Quantity; q != nil && len(p.Postfix) > 0 && p.Postfix[0].Value == "percent" {
		if w := r.wordAt(q.Token); w.kind == wordNumber && w.fraction == nil {
			return r.percentage(w.value, w.span.Join(r.wordAt(p.Postfix[0]).span)), p.Postfix[1:]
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
		return r.multiple(p.Multiple, r.wordAt(p.Tokens[0]).span, span)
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
