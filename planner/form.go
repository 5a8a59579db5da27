package planner

import (
	"math"
	"slices"

	"github.com/calcc-dev/calcc/ast"
)

// form is a sketch of an expression: a binary tree that knows what it would
// cost once flattened and scheduled. Making one takes constant time and adds
// nothing to the graph, so spread can try many and build the one that it keeps.
type form struct {
	shape        // as a sum or product of its own kind
	load  weight // the whole weight of that shape
	total int32  // the tasks that compute it
	depth int32
	a, b  formRef
	built ref    // its node in the graph, or unbuilt
	kind  ast.Op // terms, factors, ast.Number, or sealed
	how   formOp
	width uint8 // how many terms it would spread over
	makeup
}

// makeup says what a form is made of. The makeup of two forms together is the union.
type makeup uint8

const (
	// notTerms and notFactors say that no single list of literals can compute it.
	notTerms makeup = 1 << iota
	notFactors
	// brackets says that it is a sum that can be multiplied out, or has one as a factor.
	brackets

	computed = notTerms | notFactors
)

func (m makeup) isMonomial() bool  { return m&notFactors == 0 }
func (m makeup) hasBrackets() bool { return m&brackets != 0 }

// formRef is a position in sketchpad.forms with a sign, like a ref.
type formRef int32

const (
	unit    formRef = 0 // the number 1, which costs nothing as a factor
	unbuilt ref     = -1
	// sealed is the kind of a value that is computed once and used as it is.
	sealed = ast.Name
)

func (r formRef) isUnit() bool { return r>>1 == 0 }

type formOp uint8

const (
	existing formOp = iota // the node in built
	literals               // those of node a's operands that are literals, on side b
	raised                 // node a to the power b
	joined                 // a plus b, or a times b
	divided                // a over b
)

type sketchpad struct {
	*graph
	forms []form
}

func (p *sketchpad) clear() {
	p.forms = append(p.forms[:0], form{load: 1, built: one, kind: ast.Number, width: 1})
}

func (p *sketchpad) form(f formRef) *form { return &p.forms[f>>1] }

// blank adds a form whose every field the caller sets.
func (p *sketchpad) blank() (formRef, *form) {
	n := len(p.forms)
	if n == cap(p.forms) {
		p.forms = slices.Grow(p.forms, n)
	}
	p.forms = p.forms[:n+1]
	return formRef(n) << 1, &p.forms[n]
}

func (p *sketchpad) draw(how formOp, kind ast.Op, s shape, a, b formRef, m makeup) formRef {
	r, f := p.blank()
	f.shape, f.a, f.b, f.built, f.kind, f.how, f.width, f.makeup = s, a, b, unbuilt, kind, how, 1, m
	f.load, f.total = p.load(s)
	f.depth = f.load.depth()
	return r
}

// leaf sketches a literal, or a node that is paid for.
func (p *sketchpad) leaf(of ref) formRef {
	sign, n := formRef(of&1), p.at(of)
	if of.abs() == one {
		return unit | sign
	}
	r, f := p.blank()
	*f = form{load: weightOf(n.depth), depth: n.depth, built: of.abs(), kind: ast.Number, width: 1}
	if n.op != ast.Number {
		f.kind, f.makeup = sealed, computed
	}
	return r | sign
}

// as returns the shape of f as a part of a sum or product.
func (p *sketchpad) as(kind ast.Op, f *form) shape {
	switch {
	case f.kind == kind:
		return f.shape
	case f.kind == ast.Number && p.lists(kind):
		return literalShape
	default:
		return p.operandShape(f.depth, f.total)
	}
}

func (p *sketchpad) plus(a, b formRef) formRef {
	x, y := p.form(a), p.form(b)
	s := p.join(p.as(terms, x), p.as(terms, y))
	if (x.makeup|y.makeup)&notTerms == 0 {
		return p.draw(joined, terms, s, a, b, notFactors)
	}
	width := min(int(x.width)+int(y.width), math.MaxUint8)
	r := p.draw(joined, terms, s, a, b, computed|brackets)
	p.form(r).width = uint8(width)
	return r
}

func (p *sketchpad) times(a, b formRef) formRef {
	if a.isUnit() || b.isUnit() {
		return a ^ b
	}
	x, y := p.form(a), p.form(b)
	s := p.join(p.as(factors, x), p.as(factors, y))
	return p.draw(joined, factors, s, a&^1, b&^1, x.makeup|y.makeup|notTerms) | (a^b)&1
}

func (p *sketchpad) over(a, b formRef) formRef {
	if b.isUnit() {
		return a ^ b
	}
	x, y := p.form(a), p.form(b)
	s := p.as(factors, y).inverse()
	if !a.isUnit() {
		s = p.join(p.as(factors, x), s)
	}
	return p.draw(divided, factors, s, a&^1, b&^1, x.makeup|y.makeup|computed) | (a^b)&1
}

// scale multiplies f by factor for side 1, and divides it for side -1.
func (p *sketchpad) scale(f, factor formRef, side int32) formRef {
	if side < 0 {
		return p.over(f, factor)
	}
	return p.times(f, factor)
}

// side returns the side of a product's second half.
func (f *form) side() int32 {
	if f.how == divided {
		return -1
	}
	return 1
}

// parts returns the two halves of a sum, with its sign on each.
func (p *sketchpad) parts(sum formRef) (a, b formRef) {
	f := p.form(sum)
	return f.a ^ sum&1, f.b ^ sum&1
}

// build adds f to the graph.
func (p *sketchpad) build(r formRef) ref {
	f := p.form(r)
	if f.built == unbuilt {
		base := len(p.stack)
		p.pushParts(f, 1)
		f.built = p.combine(f.kind, base)
	}
	return f.built.negIf(r&1 == 1)
}

func (p *sketchpad) pushParts(f *form, count int32) {
	switch f.how {
	case literals:
		for _, arg := range p.args(&p.nodes[f.a]) {
			if p.isLiteral(arg.ref) && sideOf(f.kind, arg) == int32(f.b) {
				p.push(arg.ref, arg.count*int32(f.b)*count)
			}
		}
	case raised:
		p.push(ref(f.a), int32(f.b)*count)
	default:
		p.pushPart(f.kind, f.a, count)
		p.pushPart(f.kind, f.b, count*f.side())
	}
}

func (p *sketchpad) pushPart(kind ast.Op, r formRef, count int32) {
	switch f := p.form(r); {
	case f.kind == kind && r&1 == 1: // only a term has a sign of its own
		p.pushParts(f, -count)
	case f.kind == kind:
		p.pushParts(f, count)
	case f.kind == sealed:
		p.push(p.build(r), count)
	default: // cancelling may leave it of this kind after all
		p.splice(kind, p.build(r), count)
	}
}

// sideOf returns -1 for a divisor, and 1 for any other operand.
func sideOf(kind ast.Op, arg operand) int32 {
	if kind == factors && arg.count < 0 {
		return -1
	}
	return 1
}
