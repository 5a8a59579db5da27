package grammar

import (
	"fmt"
	"strings"

	"github.com/calcc-dev/calcc/ast"
)

const (
	longestTypo = 32 // in bytes
	// maxCandidates bounds the names that are searched for a misspelling, so that
	// many mistakes among many names do not take quadratic time.
	maxCandidates = 500
)

// unbound refuses a name with no value, and says what may have been meant.
func (p *parser) unbound(name string, span ast.Span) {
	shown := clip(name)
	message := shown + " has no value"
	guess := misspelling{of: name, limit: min(len(name)/3, 2)}
	guess.consider("pi")
	guess.consider("e")
	if len(p.names)+len(p.opts.Vars) <= maxCandidates {
		for known := range p.names {
			guess.consider(known)
		}
		for known := range p.opts.Vars {
			guess.consider(known)
		}
	}
	hint := "bind it first (" + shown + " = 2; ...) or pass --var " + shown + "=2"
	if p.at(tokenOpenParen) && p.touches() && !isCross(name) {
		message, hint = "there is no function "+shown, "`calcc target show calcc` lists the functions"
		for op := range ast.Functions() {
			guess.consider(op.String())
		}
	}
	switch suffix := p.suffixHint(name, span); {
	case guess.best != "":
		hint = "did you mean " + clip(guess.best) + "?"
	case suffix != "":
		hint = suffix
	case isCross(name) && span.Start > 0:
		hint += "; x means times only between two numbers, so write * before a sign"
	}
	p.fail(ast.CodeUnboundName, span, message, hint)
}

// suffixHint explains a short scale or a unit after a number, as in 5k or 3 km.
// It is empty for any other name.
func (p *parser) suffixHint(name string, span ast.Span) string {
	before := strings.TrimSuffix(p.source[:span.Start], " ")
	amount := clip(before[len(strings.TrimRight(before, "0123456789.,")):])
	if amount == "" || !isDigit(rune(amount[len(amount)-1])) {
		return ""
	}
	var scale string
	switch strings.ToLower(name) {
	case "k":
		scale = "thousand"
	case "m", "mm", "mn", "mil":
		scale = "million"
	case "b", "bn":
		scale = "billion"
	case "tn":
		scale = "trillion"
	case "km", "cm", "ft", "mi", "kg", "mg", "lb", "lbs", "oz", "ml", "mph", "hr", "hrs", "kb", "mb", "gb", "kwh":
		return "calcc has no units: convert the amounts to one unit, and leave it out"
	default:
		return ""
	}
	return fmt.Sprintf("write %s %s if that is meant; leave a unit out, or bind a variable first (%s = 2; ...)", amount, scale, name)
}

// misspelling finds the candidate that a name is most likely meant to be.
type misspelling struct {
	of    string
	limit int // the most edits allowed, and then those that best takes
	best  string
}

func (m *misspelling) consider(candidate string) {
	if max(len(m.of), len(candidate)) > longestTypo || len(candidate) > len(m.of)+m.limit || len(m.of) > len(candidate)+m.limit {
		return
	}
	d := distance(strings.ToLower(m.of), strings.ToLower(candidate))
	if d < m.limit || d == m.limit && (m.best == "" || candidate < m.best) {
		m.best, m.limit = candidate, d
	}
}

// distance counts the bytes to insert, delete, change or swap to turn a into b.
func distance(a, b string) int {
	n := len(b) + 1
	rows := make([]int, 3*(longestTypo+1)*2) // lower case can be longer
	older, above, row := rows[:n], rows[n:2*n], rows[2*n:3*n]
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
