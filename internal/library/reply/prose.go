package reply

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
)

// NumberIn returns the only number in some prose or, if after is not empty, the next one after it.
func NumberIn(text, after string) (number.Value, error) {
	shown := excerpt(ast.Data{Kind: ast.KindText, Text: text})
	if labelEnd(text, after) < 0 {
		return number.Value{}, fmt.Errorf("the text %s has no %.40q", shown, after)
	}
	searched := Searched(text, after)
	found := numeral().FindAllStringSubmatch(searched, 2)
	switch {
	case len(found) == 0 && after != "":
		return number.Value{}, fmt.Errorf("the text %s has no number on the line after %.40q", shown, after)
	case len(found) == 0:
		return number.Value{}, fmt.Errorf("the text %s has no number", shown)
	case len(found) > 1 && after == "":
		return number.Value{}, fmt.Errorf(`the text %s has several numbers, so say which with after="…"`, shown)
	}
	sign, digits, scale := found[0][1], found[0][2], found[0][3]
	if !plainNumeral().MatchString(digits) || scale != "" {
		return number.Value{}, fmt.Errorf("%.40q in the text is not a plain number", digits+scale)
	}
	if at := numeral().FindStringSubmatchIndex(searched); opensAmount().MatchString(searched[:at[4]]) && strings.HasPrefix(searched[at[5]:], ")") ||
		endsInMinus().MatchString(searched[at[5]:]) {
		return number.Value{}, fmt.Errorf("%.40q in the text is marked as accounts mark a negative amount, so its sign is in doubt", digits)
	}
	if sign != "" {
		digits = "-" + digits
	}
	return number.Parse(strings.ReplaceAll(digits, ",", ""))
}

// Searched returns the part of the text in which NumberIn looks. After a label that is
// one line, since a later one gives another fact, as in "Wind: calm\nHumidity: 50".
func Searched(text, after string) string {
	if after == "" {
		return text
	}
	line, _, _ := strings.Cut(strings.TrimSpace(text[max(labelEnd(text, after), 0):]), "\n")
	if next := nextLabel().FindStringIndex(line); next != nil && strings.HasSuffix(after, ":") {
		return line[:next[0]+1]
	}
	return line
}

// labelEnd returns where a label ends in a text, or -1. "total:" is not in "Subtotal:",
// and is in "Grand total:" only if it stands nowhere by itself.
func labelEnd(text, label string) int {
	if first, _ := utf8.DecodeRuneInString(label); !unicode.IsLetter(first) {
		if i := strings.Index(text, label); i >= 0 {
			return i + len(label)
		}
		return -1
	}
	afterWord := -1
	for from := 0; ; {
		i := strings.Index(text[from:], label)
		if i < 0 {
			return afterWord
		}
		before := text[:from+i]
		from += i + len(label)
		touching, _ := utf8.DecodeLastRuneInString(before)
		if previous, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(before, " ")); !unicode.IsLetter(previous) {
			return from
		} else if afterWord < 0 && !unicode.In(touching, unicode.Latin, unicode.Cyrillic, unicode.Greek) {
			afterWord = from
		}
	}
}

// IsAmount reports whether a text is a number with a unit, a currency or grouped digits: 9.5%, $1,200.50.
func IsAmount(text string) bool { return amount().MatchString(text) }

// IsUnsortableDate reports whether a text starts as a date or a time whose characters do not give its order: 9/15/2025, 9:30.
func IsUnsortableDate(text string) bool { return unsortableDate().MatchString(text) }

const monthName = `(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?`

var (
	unsortableDate = pattern(`^(?:\d\d?/\d\d?/\d\d|\d\d?[-.]\d\d?[-.]\d{4}\b|\d{4}[-/](?:\d[-/]\d|\d\d[-/]\d\b)|\d:\d\d\b|` +
		`\d\d:\d\d(?::\d\d)? ?(?i:[ap]\.?m\b)|\d\d?[- ]` + monthName + `[- ]\d\d|` + monthName + ` (?:\d\d?, )?\d{4}\b)`)
	// numeral takes in all of a date, a time, a range or 1.5 million, so that no part of one is read alone.
	numeral = pattern(`(?:(?:^|[^\pL\d])([-−–])\p{Sc}?)?((?:\B\.)?\d+(?:(?:[-–.,:/'’_\x{a0}\x{202f}]|[eE][-+]?)\d+| \d{3}\b)*)` +
		`((?:[kKMB]|bn| ?(?i:thousand|million|billion|trillion))\b|[½¼¾])?`)
	amount       = pattern(`^\s*[-−+(]?(?:\p{Sc}|[A-Z]{3} )? ?[-−+]?(?:\d+(?:[,.\x{a0} ]\d{3})*(?:[.,]\d+)?|\.\d+) ?(?:%|\p{Sc}|°?\pL{0,4}(?:/\pL)?)[)-]?\s*$`)
	opensAmount  = pattern(`\(\p{Sc}$|^\s*\p{Sc}?\($`)
	endsInMinus  = pattern(`^[-−](?:\s|$)`)
	nextLabel    = pattern(`[,;|] +\pL[\pL ]*:`)
	plainNumeral = pattern(`^(\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?([eE][-+]?\d+)?$`)
)
