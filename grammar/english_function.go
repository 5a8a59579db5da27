package grammar

import "github.com/calcc-dev/calcc/ast"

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

// multiple builds "twice 8", whose first word is at times.
func (r *reader) multiple(m *multiple, times, span ast.Span) operand {
	x := r.share(m.Operand)
	var product operand
	switch m.Times {
	case "twice":
		product = r.binary(ast.Multiply, r.whole(2, times), x)
	case "thrice":
		product = r.binary(ast.Multiply, r.whole(3, times), x)
	default:
		product = r.binary(ast.Multiply, r.reciprocal(r.whole(2, times)), x)
	}
	return operand{id: product.id, span: span.Join(x.span), form: x.form & formArgument}
}
