package ast

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// An excerpt fits 80 columns however long its line is.
const (
	excerptColumns = 74
	leadColumns    = 40 // at most, before the caret, when the line must be cut
)

// Report describes the error for a person, with no final newline:
//
//	1:5: division by zero
//	  1 + 2/0
//	      ^~~
//	hint: ...
//
// The Others follow in the same form, and then the Writes. It holds no control characters but its
// line ends, whatever the source held.
func (e *Error) Report() string {
	parts := []string{e.headline()}
	if excerpt := e.excerpt(); excerpt != "" {
		parts = append(parts, excerpt)
	}
	if e.Hint != "" {
		parts = append(parts, "hint: "+strings.ReplaceAll(PrintableLines(e.Hint), "\n", "\n      "))
	}
	for _, other := range e.Others {
		parts = append(parts, other.Report())
	}
	return strings.Join(append(parts, describeWrites(e.Writes, 0)...), "\n")
}

// excerpt returns the line where the cause starts, above a line that marks it.
func (e *Error) excerpt() string {
	start, end := e.bounds()
	_, before := e.split()
	after, _, _ := strings.Cut(e.Source[start:], "\n")
	after, _, _ = strings.Cut(after, "\r")
	if strings.TrimSpace(before) == "" && strings.TrimSpace(after) == "" {
		return ""
	}

	_, afterWidth := head(after, excerptColumns)
	lead, leadWidth := tail(before, max(leadColumns, excerptColumns-afterWidth))
	rest, _ := head(after, excerptColumns-leadWidth)
	_, marked := head(rest[:min(end-start, len(rest))], excerptColumns)

	line := Printable(lead) + Printable(rest)
	if len(lead) < len(before) {
		line, leadWidth = "…"+line, leadWidth+1
	}
	if len(rest) < len(after) {
		line += "…"
	}
	return "  " + line + "\n  " + strings.Repeat(" ", leadWidth) + "^" + strings.Repeat("~", max(marked-1, 0))
}

// Printable makes text safe to show on one line of a terminal. Tabs, line ends
// and other spaces become plain ones. Invalid bytes, and control and format
// characters, which could move the cursor or reorder the line, become U+FFFD.
func Printable(text string) string { return strings.Map(printable, text) }

// PrintableLines is Printable for text that keeps its line ends.
func PrintableLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Printable(line)
	}
	return strings.Join(lines, "\n")
}

func printable(r rune) rune {
	switch {
	case unicode.IsSpace(r):
		return ' '
	case unicode.IsGraphic(r):
		return r
	default:
		return utf8.RuneError
	}
}

// columns returns how much room a terminal gives to the printable form of r.
func columns(r rune) int {
	r = printable(r)
	if unicode.In(r, unicode.Mn, unicode.Me) {
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

// head returns the longest start of text that fits the room, and its width.
// Combining marks take no room, so its length is bounded as well.
func head(text string, room int) (string, int) {
	used := 0
	for i, r := range text {
		if used+columns(r) > room || i > utf8.UTFMax*room {
			return text[:i], used
		}
		used += columns(r)
	}
	return text, used
}

// tail is head, from the other end.
func tail(text string, room int) (string, int) {
	used := 0
	for i := len(text); i > 0; {
		r, size := utf8.DecodeLastRuneInString(text[:i])
		if used+columns(r) > room || len(text)-i > utf8.UTFMax*room {
			return text[i:], used
		}
		used, i = used+columns(r), i-size
	}
	return text, used
}
