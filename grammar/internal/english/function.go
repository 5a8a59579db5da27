package english

import (
	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/syntax"
)

func (r *reader) function(name string, x syntax.Operand, span ast.Span) syntax.Operand {
	switch name {
	case "squareof":
		return r.Binary(ast.Pow, x, r.Whole(2, span))
	case "cubeof":
		return r.Binary(ast.Pow, x, r.Whole(3, span))
	case "reciprocal":
		return r.Binary(ast.Divide, r.Whole(1, span), x)
	case "opposite":
		return r.Apply(ast.Neg, span, x)
	}
	r.checkAngle(name, x, span)
	return r.call(name, span, x)
}

// call applies a function of the library, whose name is said at span.
func (r *reader) call(name string, span ast.Span, args ...syntax.Operand) syntax.Operand {
	ids := make([]ast.ID, len(args))
	for i, x := range args {
		ids[i], span = x.ID, span.Join(x.Span)
	}
	return r.CallOf(name, span, ids...)
}

func (r *reader) nth(n *nth, span ast.Span) syntax.Operand {
	x, degree := r.share(n.Operand), r.wordAt(n.Degree)
	if !n.Root {
		return r.Binary(ast.Pow, x, r.Literal(degree.value, degree.span))
	}
	whole, ok := degree.value.Int64()
	if !ok {
		r.Fail(ast.CodeLimit, degree.span, "the degree of this root is too large", "write it as a power: x^(1/n)")
	}
	return r.Root(x, whole, span)
}

func (r *reader) logarithm(l *logarithm, span ast.Span) syntax.Operand {
	x, base := r.argument(l.Operand, span), l.Before
	switch {
	case base != nil && l.After != nil:
		r.notMath(span, "this logarithm has two bases")
	case base == nil && l.After == nil:
		r.Ambiguous(span, "log10("+r.Spell(x.Span)+")", "ln("+r.Spell(x.Span)+")")
	case base == nil:
		base = l.After
	}
	return r.Spanning(r.Binary(ast.Log, x, r.quantity(base)), span)
}

// multiple builds "twice 8", whose first word is at times.
func (r *reader) multiple(m *multiple, times, span ast.Span) syntax.Operand {
	x := r.share(m.Operand)
	var product syntax.Operand
	switch m.Times {
	case "twice":
		product = r.Binary(ast.Multiply, r.Whole(2, times), x)
	case "thrice":
		product = r.Binary(ast.Multiply, r.Whole(3, times), x)
	default:
		product = r.Binary(ast.Multiply, r.Reciprocal(r.Whole(2, times)), x)
	}
	return syntax.Operand{ID: product.ID, Span: span.Join(x.Span), Form: x.Form & syntax.FormArgument}
}
