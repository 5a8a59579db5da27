package grammar

import (
	"fmt"
	"slices"

	"github.com/calcc-dev/calcc/ast"
)

func (l *list) items() []*expression { return slices.Concat(l.Items, l.Last) }

// looseness ranks e by its loosest operator.
func (e *expression) looseness() int {
	switch {
	case e.isSimple():
		return 0
	case e.isTight():
		return 1
	case !e.isSum():
		return 2
	}
	return 3
}

// joinedBy reports whether e's loosest operator is one of these.
func (e *expression) joinedBy(operators ...string) bool {
	if len(e.Terms) > 0 {
		return slices.Contains(operators, e.Terms[0].Operator)
	}
	return !e.isSum() && !e.isTight() && slices.Contains(operators, e.First.Factors[0].Operator)
}

// checkList refuses a list whose end is unclear. Some doubts make no difference to a sum.
func (r *reader) checkList(l *list, isSum bool, span ast.Span) {
	items := l.items()
	n := len(items)
	if n < 2 {
		return
	}
	last := items[n-1]
	onlyAdds := len(last.Terms) > 0 && len(last.First.Factors) == 0 && !last.First.First.Part.isRaised() &&
		!slices.ContainsFunc(last.Terms, func(t *term) bool { return t.Operator != "plus" && t.Operator != "minus" })
	switch {
	case last.looseness() <= items[n-2].looseness(), isSum && onlyAdds: // "of 1 times 2 and 3 times 4" is clear
	case last.isTight():
		r.runsOn(span, last, last.First.First.Part.Base.Tokens) // the sum of 3 and 4 squared
	default:
		r.runsOn(span, last, last.First.First.Tokens) // the sum of 3 and 4 times 2
	}
	subtracts := last.Tokens[0].Value == "minus"
	item := r.spanOfWords(last.Tokens)
	switch {
	case r.lists > 0 && n > 2 && len(l.Items) == 1: // the sum of 1 and the product of 2 and 3 and 4
		r.unclearScope(span, "put it in brackets, with or without "+r.cite(item))
	case subtracts && !isSum && n > 2 && len(l.Last) != 1, // the mean of 3, 4, minus 2
		subtracts && r.result == nil && r.canRecall(),             // add 5, minus 2
		r.result == nil && slices.ContainsFunc(last.Tokens, isIt): // add 3 and 4 and half of it
		r.unclearScope(span, fmt.Sprintf(`write "(%s)" for an item of the list, or "then %[1]s" for a step after it`, r.quote(item)))
	case !isSum && len(l.Last) == 0 && r.wordAt(last.Tokens[0]).withAnd: // the mean of 10, one hundred and five
		r.unclearScope(span, "write "+r.cite(item)+" in digits, as one number or as two")
	}
}

func (r *reader) list(l *list, isSum bool, span ast.Span) []operand {
	r.checkList(l, isSum, span)
	items := l.items()
	r.lists++
	operands := make([]operand, len(items))
	for i, item := range items {
		operands[i] = r.expression(item)
	}
	r.lists--
	return operands
}

func (r *reader) aggregate(a *aggregate, span ast.Span) operand {
	items := a.Items.items()
	if only := items[0]; len(items) == 1 {
		// "the sum of 2 + 3" only says twice what to do.
		repeats := a.Name == "sum" && only.looseness() > 1 || // loosely, any total
			a.Name == "difference" && only.joinedBy("minus") ||
			a.Name == "product" && only.joinedBy("times") ||
			a.Name == "quotient" && only.joinedBy("divided", "over")
		if !repeats {
			r.notMath(span, r.cite(span)+" needs two or more numbers")
		}
		x := r.expression(only)
		x.span = x.span.Join(span)
		return x
	}

	operands := r.list(a.Items, a.Name == "sum", span)
	switch pair := len(operands) == 2; {
	case a.Name == "sum":
		return r.spanning(r.fold("add", operands), span)
	case a.Name == "product":
		return r.spanning(r.fold("multiply", operands), span)
	case a.Name == "mean", a.Name == "min", a.Name == "max", a.Name == "gcd", a.Name == "lcm":
		ids := make([]ast.ID, len(operands))
		for i, x := range operands {
			ids[i], span = x.id, span.Join(x.span)
		}
		return operand{id: r.program.Add(mustLookup(a.Name), span, ids...), span: span}
	case !pair:
		r.notMath(span, r.cite(span)+" needs exactly two numbers")
	case a.Name == "binomial":
		return r.binomial(operands[0], operands[1], span)
	case a.Name == "quotient":
		return r.spanning(r.binary(ast.Divide, operands[0], operands[1]), span)
	}
	return r.difference(operands[0], operands[1], a.Name == "distance", span)
}

// difference reads "the difference between a and b" as never negative. "The
// difference of a and b" is that to some and a - b to others, so a must be the larger.
func (r *reader) difference(a, b operand, between bool, span ast.Span) operand {
	order, known := r.compare(a, b)
	switch {
	case known && order >= 0:
		return r.spanning(r.binary(ast.Subtract, a, b), span)
	case !between:
		x, y := r.quote(a.span), r.quote(b.span)
		r.ambiguous(span, x+" - "+y, "abs("+x+" - "+y+")")
	case known:
		return r.spanning(r.binary(ast.Subtract, b, a), span)
	}
	return r.apply(ast.Abs, span, r.binary(ast.Subtract, a, b))
}

// compare orders two operands, if both are literals.
func (r *reader) compare(a, b operand) (order int, known bool) {
	if r.program.Nodes[a.id].Op != ast.Number || r.program.Nodes[b.id].Op != ast.Number {
		return 0, false
	}
	difference, err := r.program.Number(a.id).Sub(r.program.Number(b.id))
	if err != nil || !difference.IsExact() {
		return 0, false
	}
	return difference.Sign(), true
}
