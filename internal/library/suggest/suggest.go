// Package suggest says what an unknown name or word may have been meant to be.
package suggest

import (
	"fmt"
	"strings"

	"github.com/calcc-dev/calcc/ast"
)

const longestTypo = 32 // in bytes

// Suffix explains a short scale or a unit after a number, as in 5k or 3 km.
// It is empty if the name at span is any other.
func Suffix(source string, span ast.Span) string {
	name := source[span.Start:span.End]
	before := strings.TrimSuffix(source[:span.Start], " ")
	amount := ast.Clip(before[len(strings.TrimRight(before, "0123456789.,")):])
	if amount == "" || strings.HasSuffix(amount, ".") || strings.HasSuffix(amount, ",") {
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

// Misspelling finds the candidate that a name is most likely meant to be.
type Misspelling struct {
	Of    string
	Limit int // the most edits allowed, and then those that Best takes
	Best  string
}

// Consider makes a candidate the best, if it is nearer than any before it.
func (m *Misspelling) Consider(candidate string) {
	if max(len(m.Of), len(candidate)) > longestTypo || len(candidate) > len(m.Of)+m.Limit || len(m.Of) > len(candidate)+m.Limit {
		return
	}
	d := distance(strings.ToLower(m.Of), strings.ToLower(candidate))
	if d < m.Limit || d == m.Limit && (m.Best == "" || candidate < m.Best) {
		m.Best, m.Limit = candidate, d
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
