package planner

import "github.com/calcc-dev/calcc/ast"

// form is a sketch of an expression: a binary tree that knows what it would
// cost once flattened and scheduled. Making one takes constant time and adds
// nothing to the graph, so spread can try many and build the one that it keeps.
type form struct {
	shape         // as a sum or product of its own kind
	load   weight // the whole weight of that shape
	total  int32  // the tasks that compute it
	a, b   formRef
	built  ref    // its node in the graph, or unbuilt
	kind   ast.Op // terms, factors, ast.Number, or sealed
	how    formOp
	width  uint8 // how many terms it would spread over
	simple bool  // it is made of literals alone, and one list computes it
}

// formRef is a position in sketchpad.forms with a sign, like a ref.
type formRef int32

const (
	unit    formRef = 0 // the number 1, which costs nothing as a factor
	unbuilt ref     = -1
	// sealed is the kind of a value that is computed once and used as it is.
	sealed = ast.Name
)

type formOp uint8

const (
	existing formOp = iota // the node in built
	alias                  // the form a, paid for elsewhere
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
	p.forms = p.forms[:0]
	p.leaf(one)
}

func (p *sketchpad) form(f formRef) *form { return &p.forms[f>>1] }

func (p *sketchpad) draw(how formOp, kind ast.Op, s shape, a, b formRef) (formRef, *form) {
	load, total := p.load(s)
	p.forms = append(p.forms, form{shape: s, load: load, total: total, a: a, b: b, built: unbuilt, kind: kind, how: how, width: 1})
	return formRef(len(p.forms)-1) << 1, &p.forms[len(p.forms)-1]
}

// leaf sketches a literal, or a node that is paid for.
func (p *sketchpad) leaf(r ref) formRef {
	f := form{load: weightOf(p.at(r).depth), built: r.abs(), kind: sealed, width: 1}
	if p.isLiteral(r) {
		f.kind, f.simple = ast.Number, true
	}
	p.forms = append(p.forms, f)
	return formRef(len(p.forms)-1)<<1 | formRef(r&1)
}

// reusable returns f in a form that many may use, and the tasks to pay for it once.
// Literals need nothing: each user's list takes its own copy.
func (p *sketchpad) reusable(f formRef) (formRef, int32) {
	old := p.form(f)
	if old.kind == sealed || old.kind == ast.Number || old.simple && old.kind == factors && p.productLists {
		return f, 0
	}
	total := old.total
	p.forms = append(p.forms, form{load: weightOf(old.load.depth()), a: f, built: unbuilt, kind: sealed, how: alias, width: 1})
	return formRef(len(p.forms)-1) << 1, total
}

// as returns the shape of f as a part of a sum or product.
func (p *sketchpad) as(kind ast.Op, f *form) shape {
	switch {
	case f.kind == kind:
		return f.shape
	case f.kind == ast.Number && p.lists(kind):
		return shape{listed: 1, above: true}
	default:
		return p.operandShape(f.load.depth(), f.total)
	}
}

func (p *sketchpad) plus(a, b formRef) formRef {
	x, y := p.form(a), p.form(b)
	s, width := p.join(p.as(terms, x), p.as(terms, y)), min(int(x.width)+int(y.width), 255)
	simple := x.simple && y.simple && x.kind != factors && y.kind != factors
	r, f := p.draw(joined, terms, s, a, b)
	if f.simple = simple; !simple {
		f.width = uint8(width)
	}
	return r
}

func (p *sketchpad) times(a, b formRef) formRef {
	if a>>1 == unit || b>>1 == unit {
		return a ^ b
	}
	x, y := p.form(a), p.form(b)
	simple := x.simple && y.simple && x.kind != terms && y.kind != terms
	r, f := p.draw(joined, factors, p.join(p.as(factors, x), p.as(factors, y)), a&^1, b&^1)
	f.simple = simple
	return r | (a^b)&1
}

func (p *sketchpad) over(a, b formRef) formRef {
	if b>>1 == unit {
		return a ^ b
	}
	s := p.as(factors, p.form(b)).inverse()
	if a>>1 != unit {
		s = p.join(p.as(factors, p.form(a)), s)
	}
	r, _ := p.draw(divided, factors, s, a&^1, b&^1)
	return r | (a^b)&1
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
		if f.how == alias {
			f.built = p.build(f.a)
		} else {
			base := len(p.stack)
			p.pushParts(f, 1)
			f.built = p.combine(f.kind, base)
		}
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
	case divided:
		p.pushPart(f.kind, f.a, count)
		p.pushPart(f.kind, f.b, -count)
	default:
		p.pushPart(f.kind, f.a, count)
		p.pushPart(f.kind, f.b, count)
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
