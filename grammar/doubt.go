package grammar

import (
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/scan"
	"github.com/calcc-dev/calcc/grammar/internal/syntax"
)

// doubt is two readings of a statement, each made plain by a pair of brackets.
type doubt struct {
	refusal  *ast.Error
	brackets [2]ast.Span
	star     int32 // where a * is implied, or 0
}

// refuseReach reads what the joint brings, and refuses the whole with both its readings.
func (p *parser) refuseReach(r reach, j joint) {
	d := doubt{}
	middle := ast.Span{Start: r.operand, End: p.previous().End}
	p.descend()
	switch {
	case j&implied != 0:
		d.star = p.span(0).Start
		p.signed(reach{})
	case j&(suffixes|unlisted) != 0, p.at(scan.Superscript):
		p.take()
	case j&sums != 0:
		p.take()
		p.product(reach{})
	default:
		p.take()
		p.signed(reach{})
	}
	whole := ast.Span{Start: r.start, End: p.previous().End}
	d.brackets = [2]ast.Span{{Start: r.start, End: middle.End}, {Start: middle.Start, End: whole.End}}
	if afterCaret <= r.side && r.side <= afterRounding && j&(sums|factors) != 0 {
		d.brackets[0] = middle // sin(π)/2 is plainer than (sin π)/2
	}
	d.refusal = p.Ambiguity(whole, p.spell(whole, d.brackets[0], middle.End, d.star), p.spell(whole, d.brackets[1], middle.End, d.star))
	p.doubt = &d
	panic(d.refusal)
}

// spell writes the text at whole with brackets about a part, and with the * that is implied between seam and star.
func (p *parser) spell(whole, part ast.Span, seam, star int32) string {
	between := func(start, end int32) string {
		if star > 0 && start <= seam && star < end {
			return p.Quote(ast.Span{Start: start, End: seam}) + "*" + p.Quote(ast.Span{Start: star, End: end})
		}
		return p.Spell(ast.Span{Start: start, End: end})
	}
	var before string
	if whole.Start < part.Start {
		before = between(whole.Start, part.Start)
	}
	switch name := strings.TrimRight(before, " "); {
	case strings.HasSuffix(before, "%"): // 19%(2*pi) could be a percentage
		before = strings.TrimSuffix(before, "%") + " % "
	case name != "" && scan.ContinuesName(rune(name[len(name)-1])) && !strings.HasSuffix(name, "mod"):
		before = name // sin(π), and not sin (π)
	}
	return before + "(" + between(part.Start, part.End) + ")" + between(part.End, whole.End)
}

// eitherReading reads a statement that was refused in both of the ways that were
// in doubt, for the lowering to compare. If that cannot be done, the refusal stands.
func (p *parser) eitherReading(refusal *ast.Error) reading {
	const most = 256 // tokens, so that lowering both costs little
	d, tokens := p.doubt, p.tokens
	callsTool := slices.ContainsFunc(tokens, func(t token) bool { return t.kind() == scan.Dot })
	if d == nil || d.refusal != refusal || len(tokens) > most || callsTool {
		panic(refusal)
	}
	var readings [2]reading
	for i, brackets := range d.brackets {
		if syntax.Attempt(func() { readings[i] = p.inSymbols(withBrackets(tokens, brackets, d.star)) }) != nil {
			panic(refusal)
		}
	}
	r := readings[0]
	if r.value.ID == ast.NoID || d.brackets[0].Start < r.value.Span.Start { // the doubt is in a target or a default
		panic(refusal)
	}
	r.value.ID = p.AddEither(refusal, r.value.Span, r.value.ID, readings[1].value.ID)
	return r
}

// withBrackets returns tokens with brackets about those in span, and a * before the one at star.
func withBrackets(tokens []token, span ast.Span, star int32) []token {
	tokens = slices.Clone(tokens)
	insert := func(k scan.Kind, at int32) {
		i := slices.IndexFunc(tokens, func(t token) bool { return t.span.Start >= at })
		tokens = slices.Insert(tokens, i, implicitToken(k, at))
	}
	if star > 0 {
		insert(scan.Times, star)
	}
	insert(scan.CloseParen, span.End)
	insert(scan.OpenParen, span.Start)
	return tokens
}
