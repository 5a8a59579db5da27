package english

import (
	"fmt"
	"slices"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/syntax"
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
		r.unclearScope(span, fmt.Sprintf(`write "(%s)" for an item of the list, or "then %[1]s" for a step after it`, r.Quote(item)))
	case !isSum && len(l.Last) == 0 && r.wordAt(last.Tokens[0]).withAnd: // the mean of 10, one hundred and five
		r.unclearScope(span, "write "+r.cite(item)+" in digits, as one number or as two")
	}
}

func (r *reader) list(l *list, isSum bool, span ast.Span) []syntax.Operand {
	r.checkList(l, isSum, span)
	items := l.items()
	r.lists++
	operands := make([]syntax.Operand, len(items))
	for i, item := range items {
		operands[i] = r.expression(item)
	}
	r.lists--
	return operands
}

func (r *reader) aggregate(a *aggregate, span ast.Span) syntax.Operand {
	items := a.Items.items()
	if only := items[0]; len(items) == 1 {
		// "the sum of 2 + 3" only says twice what to do.
		repeats := a.Name == "sum" && only.looseness() > 1 || // loosely, any total
			a.Name == "difference" && only.joinedBy("minus") ||
			a.Name == "product" && only.joinedBy("times") ||
			a.Name == "quotient" && only.joinedBy("divided", "over")
		first := len(r.Nodes)
		x := r.expression(only)
		switch kind := r.Nodes[x.ID].Kind; {
		case repeats && r.mayHoldList(first): // the sum of xs plus 1
			r.unclearScope(span, "write it in symbols, as in sum(xs) + 1 or a + b")
		case repeats:
			x.Span = x.Span.Join(span)
			return x
		case (kind == ast.NameExpr || kind == ast.ListExpr) && slices.Contains([]string{"sum", "product", "mean", "min", "max"}, a.Name):
			return r.call(a.Name, span, x) // the sum of xs
		}
		r.notMath(span, r.cite(span)+" needs two or more numbers")
	}

	operands := r.list(a.Items, a.Name == "sum", span)
	switch pair := len(operands) == 2; {
	case a.Name == "sum":
		return r.Spanning(r.fold("add", operands), span)
	case a.Name == "product":
		return r.Spanning(r.fold("multiply", operands), span)
	case a.Name == "mean", a.Name == "min", a.Name == "max", a.Name == "gcd", a.Name == "lcm":
		return r.call(a.Name, span, operands...)
	case !pair:
		r.notMath(span, r.cite(span)+" needs exactly two numbers")
	case a.Name == "binomial":
		return r.call("comb", span, operands...)
	case a.Name == "quotient":
		return r.Spanning(r.Binary(ast.Divide, operands[0], operands[1]), span)
	}
	return r.difference(operands[0], operands[1], a.Name == "distance", span)
}

// mayHoldList reports whether any node from first on could be a list.
func (r *reader) mayHoldList(first int) bool {
	for id := ast.ID(first); int(id) < len(r.Nodes); id++ {
		switch r.Nodes[id].Kind {
		case ast.NameExpr:
			if form, _ := r.FormOfName(r.Text(id)); form&syntax.FormNumber == 0 && r.IsBound(r.Text(id)) {
				return true
			}
		case ast.CallExpr:
			if unary, _ := r.Function(r.Text(id)); !unary && r.Library(id) != ast.Notation {
				return true
			}
		case ast.ListExpr, ast.RangeExpr, ast.ListCompExpr:
			return true
		default:
		}
	}
	return false
}

// difference reads "the difference between a and b" as never negative. "The
// difference of a and b" is that to some and a - b to others, so a must be the larger.
func (r *reader) difference(a, b syntax.Operand, between bool, span ast.Span) syntax.Operand {
	order, known := r.compare(a, b)
	switch {
	case known && order >= 0:
		return r.Spanning(r.Binary(ast.Subtract, a, b), span)
	case !between:
		x, y := r.Spell(a.Span), r.Spell(b.Span)
		r.Ambiguous(span, x+" - "+y, "abs("+x+" - "+y+")")
	case known:
		return r.Spanning(r.Binary(ast.Subtract, b, a), span)
	}
	return r.Apply(ast.Abs, span, r.Binary(ast.Subtract, a, b))
}

// compare orders two operands, if both are literals.
func (r *reader) compare(a, b syntax.Operand) (order int, known bool) {
	if !r.IsLiteral(a) || !r.IsLiteral(b) {
		return 0, false
	}
	difference, err := r.Number(a.ID).Sub(r.Number(b.ID))
	if err != nil || !difference.IsExact() {
		return 0, false
	}
	return difference.Sign(), true
}
