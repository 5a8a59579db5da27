package eval

import (
	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
)

// A number of degrees stays that number, so 180° - 50° is 130. It is marked, and
// turned into radians only where it meets sin, or an angle in radians.

// These mark factors that convert an angle in radians.
const (
	perRadian        = ast.AngleUnclear + 1 + iota // 180/pi
	degreesPerRadian                               // 180°/pi, which anywhere else is unclear
)

func (m *Interpreter) inDegrees(v value, span ast.Span) value {
	return m.itemwise([]value{v}, span, func(v []value) value {
		degrees := m.asNumber(v[0], span)
		degrees.angle = ast.AngleDegrees
		return degrees
	})
}

func (m *Interpreter) toRadians(degrees value, span ast.Span) value {
	turned := m.add(ast.Multiply, span, degrees.node, m.add(ast.Pi, span))
	radians := m.add(ast.Divide, span, turned, m.literal(number.Int(180), span).node)
	return value{traits: traits{kind: kindNumber, angle: ast.AngleRadians}, node: radians}
}

// angleOf returns what kind of angle op makes of args, and converts those of them that need it.
func (m *Interpreter) angleOf(op ast.Op, span ast.Span, args []value) (angle ast.Angle, ok bool) {
	var present angles
	for _, arg := range args {
		present |= setOf(arg.angle)
	}
	inDegrees := present.has(ast.AngleDegrees) || present.has(ast.AngleUnclear)
	switch name := op.String(); name {
	case "pi", "asin", "acos", "atan", "atan2":
		return ast.AngleRadians, true
	case "sin", "cos", "tan", "sec", "csc", "cot":
		if present.has(ast.AngleUnclear) {
			m.fail(ast.CodeAmbiguous, span, "this angle could be in degrees or in radians",
				"put ° on every term of it, or on none")
			return 0, false
		}
		if inDegrees {
			args[0] = m.toRadians(args[0], span)
		}
		return ast.AngleNone, true
	case "exp", "sinh", "cosh", "tanh":
		if present.has(ast.AngleDegrees) {
			m.fail(ast.CodeAmbiguous, span, name+" could take the number of degrees, or of radians",
				"leave out the °, or write radians(x)")
		}
		return ast.AngleNone, !present.has(ast.AngleDegrees)
	case "negate", "abs", "floor", "ceil", "trunc", "round", "roundTo":
		return args[0].angle, true
	case "mod":
		if args[1].angle == ast.AngleNone {
			return args[0].angle, true
		}
		return m.commonAngle(args, span), true
	case "add", "subtract", "sum", "subtractList", "mean", "min", "max":
		return m.commonAngle(args, span), true
	case "multiply", "product":
		for _, arg := range args {
			angle = angleOfProduct(angle, arg.angle)
		}
		return angle, true
	case "divide":
		return m.angleOfQuotient(args[0].angle, args[1]), true
	case "sign":
		return ast.AngleNone, true
	}
	if inDegrees {
		return ast.AngleUnclear, true
	}
	return ast.AngleNone, true
}

// angles is a set of kinds of angle.
type angles uint8

func setOf(angle ast.Angle) angles {
	if angle == degreesPerRadian {
		return 1<<angle | 1<<ast.AngleUnclear
	}
	return 1 << angle
}

func (a angles) has(angle ast.Angle) bool { return a&(1<<angle) != 0 }

// commonAngle brings terms to one unit: radians, if some are in those.
func (m *Interpreter) commonAngle(terms []value, span ast.Span) ast.Angle {
	var present angles
	for _, term := range terms {
		if term.angle != ast.AngleNone || !m.isLiteral(term, 0) {
			present |= setOf(term.angle)
		}
	}
	switch {
	case present == 1<<ast.AngleDegrees:
		return ast.AngleDegrees
	case present.has(ast.AngleRadians) && !present.has(ast.AngleUnclear):
		for i, term := range terms {
			if term.angle == ast.AngleDegrees {
				terms[i], m.mixedAngles = m.toRadians(term, span), span
			}
		}
		return ast.AngleRadians
	case present.has(ast.AngleDegrees), present.has(ast.AngleUnclear):
		return ast.AngleUnclear
	}
	return ast.AngleNone
}

// checkUnit refuses an answer such as 90° - atan(1), which does not say in which unit it is wanted.
func (m *Interpreter) checkUnit(answer value) {
	if answer.angle == ast.AngleRadians && m.mixedAngles != (ast.Span{}) {
		m.fail(ast.CodeAmbiguous, m.mixedAngles, "this mixes degrees and radians, so the answer could be in either",
			"convert one to the other, with degrees(x) or radians(x)")
	}
}

func angleOfProduct(a, b ast.Angle) ast.Angle {
	switch pair := setOf(a) | setOf(b); {
	case pair.has(ast.AngleNone):
		return max(a, b)
	case !pair.has(ast.AngleDegrees) && !pair.has(ast.AngleUnclear):
		return ast.AngleNone
	case pair.has(ast.AngleRadians) && pair.has(degreesPerRadian):
		return ast.AngleDegrees
	case pair.has(ast.AngleRadians): // converted by hand: 30° * pi/180
		return ast.AngleRadians
	}
	return ast.AngleUnclear
}

func (m *Interpreter) angleOfQuotient(top ast.Angle, divisor value) ast.Angle {
	switch bottom := divisor.angle; {
	case top == ast.AngleDegrees && bottom == ast.AngleNone && m.isLiteral(divisor, 180): // perhaps 30° * 3.14/180
		return ast.AngleUnclear
	case bottom == ast.AngleNone, top == ast.AngleRadians && bottom == ast.AngleDegrees: // pi/180°
		return top
	case top == bottom && top != ast.AngleUnclear:
		return ast.AngleNone
	case top == ast.AngleDegrees && bottom == ast.AngleRadians:
		return degreesPerRadian
	case bottom == ast.AngleRadians:
		return angleOfProduct(top, perRadian)
	case bottom == perRadian:
		return angleOfProduct(top, ast.AngleRadians)
	}
	return ast.AngleUnclear
}

func (m *Interpreter) isLiteral(v value, n int64) bool {
	if m.graph.Nodes[v.node].Op != ast.Number {
		return false
	}
	whole, ok := m.graph.Number(v.node).Int64()
	return ok && whole == n
}
