package lower

import (
	"github.com/calcc-dev/calcc/ast"
)

// choose lowers just the branch that is taken. The parts are the condition and the two branches.
func (l *lowerer) choose(condition value, parts []ast.ID) value {
	if condition = condition.settled(); condition.kind == kindPending {
		return l.afterDecision(condition, func(condition value) value { return l.choose(condition, parts) })
	}
	switch condition = l.asTruth(condition, l.span(parts[0])); {
	case condition.kind == kindFailed:
		return failed
	case condition.truth:
		return l.expression(parts[1])
	}
	return l.expression(parts[2])
}

// connect lowers conditions joined by "and" or "or", given the first, and stops
// at one that has the decisive truth.
func (l *lowerer) connect(condition value, parts []ast.ID, decisive bool) value {
	for i := 0; ; i++ {
		if condition = condition.settled(); condition.kind == kindPending {
			rest := parts[i:]
			return l.afterDecision(condition, func(condition value) value { return l.connect(condition, rest, decisive) })
		}
		condition = l.asTruth(condition, l.span(parts[i]))
		if condition.kind == kindFailed || condition.truth == decisive || i == len(parts)-1 {
			return condition
		}
		condition = l.grouped(parts[i+1])
	}
}

func (l *lowerer) not(condition value, span ast.Span) value {
	if condition = condition.settled(); condition.kind == kindPending {
		return l.after([]value{condition}, func(v []value) value { return l.not(v[0], span) }).noList()
	}
	condition = l.asTruth(condition, span)
	condition.truth = !condition.truth
	return condition
}

// asTruth reads a value that has arrived as a condition. A number holds unless it is 0.
func (l *lowerer) asTruth(v value, span ast.Span) value {
	switch v.kind {
	case kindTruth:
		return v
	case kindText, kindList:
		return l.fail(ast.CodeDomain, span, "expected a condition, found "+v.describe(), "compare two numbers, as in x > 0")
	}
	if v = l.asNumber(v, span); v.kind == kindFailed {
		return failed
	}
	sign, err := l.evaluator().Sign(v.node)
	if err != nil {
		return l.undecided(err, span)
	}
	return truth(sign != 0)
}

// comparison lowers a < b, or a chain such as a < b <= c.
func (l *lowerer) comparison(id ast.ID) value {
	span := l.span(id)
	return l.withNumbers(l.each(l.tree.Children(id), l.grouped), span, func(operands []value) value {
		l.commonAngle(operands, span)
		for i := range operands[1:] {
			order, err := l.evaluator().Compare(operands[i].node, operands[i+1].node, span)
			if err != nil {
				return l.undecided(err, span)
			}
			if !holds(l.tree.Relation(id, i), order) {
				return truth(false)
			}
		}
		return truth(true)
	}).noList()
}

// holds reports whether a relation holds between two numbers whose difference has the given sign.
func holds(relation ast.Relation, order int) bool {
	switch relation {
	case ast.Less:
		return order < 0
	case ast.LessOrEqual:
		return order <= 0
	case ast.Greater:
		return order > 0
	case ast.GreaterOrEqual:
		return order >= 0
	case ast.Equal:
		return order == 0
	}
	return order != 0
}
