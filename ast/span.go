package ast

import (
	"strings"
	"unicode"

	"github.com/calcc-dev/calcc/internal/library/shorten"
)

// Span is a range of bytes in the text as typed, End exclusive.
type Span struct{ Start, End int32 }

// Join returns the smallest span that covers both.
func (s Span) Join(t Span) Span { return Span{min(s.Start, t.Start), max(s.End, t.End)} }

// Clip makes text fit for a message: short, printable and on one line.
func Clip(text string) string {
	const longest, kept = 72, 48
	if len(text) > longest {
		text = shorten.Middle(text, kept)
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, text)
}
