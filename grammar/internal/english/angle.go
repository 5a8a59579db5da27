package english

import (
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/syntax"
)

// In symbols an angle is in radians unless it says otherwise. In words it is
// as often in degrees, so it must show its unit.

// angles records which nodes of the tree show a unit, as far as that has been needed.
type angles struct {
	nodes []bool
	names map[string]bool
}

// checkAngle refuses "the sine of 30" and "the inverse sine of 0.5", where x is the operand.
func (r *reader) checkAngle(function string, x syntax.Operand, span ast.Span) {
	op, _ := ast.Lookup(function)
	name, operand := op.String(), r.Spell(x.Span)
	if strings.HasPrefix(r.Typed(span), name+"(") { // a call, as in symbols
		return
	}
	switch name {
	case "sin", "cos", "tan":
		if isZero := r.IsLiteral(x) && r.Number(x.ID).Sign() == 0; !isZero && !r.showsUnit(x) && !hasAny(r.words, "radians") {
			r.Ambiguous(span.Join(x.Span), `"`+name+" of "+operand+` degrees"`, `"`+name+" of "+operand+` radians"`)
		}
	case "asin", "acos", "atan":
		call := name + "(" + operand + ")"
		r.Ambiguous(span.Join(x.Span), call+" * 180/pi", call)
	}
}

// showsUnit reports whether x is made from degrees or from pi.
func (r *reader) showsUnit(x syntax.Operand) bool {
	a := &r.angles
	if a.names == nil {
		a.names = map[string]bool{}
	}
	for id := ast.ID(len(a.nodes)); id <= x.ID; id++ {
		children := r.Children(id)
		shows := slices.ContainsFunc(children, func(child ast.ID) bool { return child != ast.NoID && a.nodes[child] })
		switch node := r.Nodes[id]; node.Kind {
		case ast.DegreesExpr:
			shows = true
		case ast.OperationExpr:
			shows = shows || node.Op == ast.Pi
		case ast.NameExpr:
			shows = a.names[r.Text(id)] || strings.EqualFold(r.Text(id), "pi")
		case ast.CallExpr:
			shows = slices.Contains([]string{"radians", "asin", "acos", "atan", "atan2"}, strings.ToLower(r.Text(id)))
		case ast.BindStmt:
			if r.Nodes[children[0]].Kind == ast.NameExpr {
				a.names[r.Text(children[0])] = a.nodes[children[1]]
			}
		default:
		}
		a.nodes = append(a.nodes, shows)
	}
	return a.nodes[x.ID]
}

// checkOneUnit refuses radians beside degrees, since the tree takes "2 radians" for a bare number.
func (r *reader) checkOneUnit() {
	i := slices.IndexFunc(r.words, func(w word) bool { return w.is("radians") })
	if i >= 0 && slices.ContainsFunc(r.Nodes, func(n ast.Node) bool { return n.Kind == ast.DegreesExpr }) {
		r.Fail(ast.CodeAmbiguous, r.words[i].span, "the angles are in both degrees and radians", "convert them to one unit, with degrees(x) or radians(x)")
	}
}
