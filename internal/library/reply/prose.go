package reply

import (
	"fmt"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
)

// NumberIn returns the only number in some prose or, if after is not empty, the next one after it.
func NumberIn(text, after string) (number.Value, error) {
	shown := excerpt(ast.Data{Kind: ast.KindText, Text: text})
	if !strings.Contains(text, after) {
		return number.Value{}, fmt.Errorf("the text %s has no %.40q", shown, after)
	}
	found := numeral().FindAllStringSubmatch(Searched(text, after), 2)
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
	_, rest, _ := strings.Cut(text, after)
	line, _, _ := strings.Cut(strings.TrimSpace(rest), "\n")
	return line
}

var (
	// numeral takes in all of a date, a time, a range or 1.5 million, so that no part of one is read alone.
	numeral = pattern(`(?:(?:^|[^\pL\d])([-−–])\p{Sc}?)?((?:\B\.)?\d+(?:(?:[-–.,:/'’_\x{a0}\x{202f}]|[eE][-+]?)\d+| \d{3}\b)*)` +
		`((?:[kKMB]|bn| ?(?i:thousand|million|billion|trillion))\b|[½¼¾])?`)
	plainNumeral = pattern(`^(\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?([eE][-+]?\d+)?$`)
)
