package grammar

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/ast"
)

func (p *parser) bind(name string, value operand) operand {
	p.program.Bindings = append(p.program.Bindings, ast.Binding{Name: name, Value: value.id})
	value.form &= formMeaning
	p.names[name] = value
	return value
}

func (p *parser) isBound(name string) bool {
	if _, ok := p.names[name]; ok {
		return true
	}
	_, ok := p.opts.Vars[name]
	return ok
}

// use reads a name as a value: a binding, a variable or a constant, in that order.
func (p *parser) use(name string, span ast.Span) operand {
	bound, ok := p.names[name]
	if !ok {
		value, supplied := p.opts.Vars[name]
		switch {
		case supplied:
			bound = p.bind(name, p.literal(value, span))
		case name == "e":
			return p.constant(ast.E, span)
		case strings.EqualFold(name, "pi"):
			return p.constant(ast.Pi, span)
		default:
			p.unbound(name, span)
		}
	}
	return p.reference(bound, span)
}

func (p *parser) reference(bound operand, span ast.Span) operand {
	return operand{id: p.program.Add(ast.Name, span, bound.id), span: span, form: bound.form}
}

func isConstant(name string) bool { return name == "e" || strings.EqualFold(name, "pi") }

func (p *parser) unbound(name string, span ast.Span) {
	shown := clip(name)
	message := shown + " has no value"
	hint := fmt.Sprintf("bind it first (%s = 2; ...) or pass --var %[1]s=2", shown)
	known := slices.Concat(slices.Collect(maps.Keys(p.names)), slices.Collect(maps.Keys(p.opts.Vars)), []string{"pi", "e"})
	if p.at(tokenOpenParen) && p.touches() && !isCross(name) {
		message, hint = "there is no function "+shown, "docs/functions.md lists the functions"
		for op := range ast.Functions() {
			known = append(known, op.String())
		}
	}
	if near, ok := nearest(name, known); ok {
		hint = "did you mean " + clip(near) + "?"
	} else if isCross(name) && span.Start > 0 {
		hint += "; x means times only between two numbers, so write * before a sign"
	}
	p.fail(ast.CodeUnboundName, span, message, hint)
}

// nearest finds the candidate of which name is most likely a misspelling.
func nearest(name string, candidates []string) (best string, ok bool) {
	const longest = 32
	if len(name) > longest {
		return "", false
	}
	limit := min(len(name)/3, 2)
	for _, candidate := range candidates {
		if len(candidate) > len(name)+limit || len(name) > len(candidate)+limit {
			continue
		}
		d := distance(strings.ToLower(name), strings.ToLower(candidate))
		if d < limit || d == limit && (!ok || candidate < best) {
			best, limit, ok = candidate, d, true
		}
	}
	return best, ok
}

// distance counts the bytes to insert, delete, change or swap to turn a into b.
func distance(a, b string) int {
	n := len(b) + 1
	rows := make([]int, 3*n)
	older, above, row := rows[:n], rows[n:2*n], rows[2*n:]
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, above, row = above, row, older
		row[0] = i + 1
		for j := range len(b) {
			change := above[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, above[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
