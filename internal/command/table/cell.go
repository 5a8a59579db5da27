package table

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/internal/library/arith"
)

const (
	eitherReading = "could have thousands or decimals; say which with --decimal point or --decimal comma"
	saveAsUTF8    = "save the table as CSV UTF-8"
)

// Scalar reads one number as a program would spell it, such as 1,200.50, $5 or 12%.
func Scalar(text string) (d ast.Data, ok bool) {
	a, ok := readAmount(text)
	return ast.Data{Number: a.withPoint, Percent: a.percent, Text: text}, ok && !a.ledger && a.marks != commaMark && !strings.ContainsAny(text, "'’")
}

// WhyNoScalar says why Scalar does not read text.
func WhyNoScalar(text string) error {
	if a, ok := readAmount(text); ok && a.marks == commaMark {
		return fmt.Errorf("%.40q seems to have a decimal comma; write a point", text)
	}
	return notANumber(text, Point)
}

// cellKind is all that a program's text can tell of a cell.
type cellKind byte

const (
	numberCell cellKind = iota
	percentCell
	missingCell
	textCell
)

// readCell returns what a cell in the i-th column holds. It is an error only if that is a number in doubt.
func (s *survey) readCell(cell string, i int) (number.Value, cellKind, error) {
	if v, ok := arith.ParsePlain(cell); ok && s.trusts(cell, i) {
		return number.Value(v), numberCell, nil
	}
	a, ok := readAmount(cell)
	switch {
	case !ok && isMissing(cell):
		return number.Value{}, missingCell, nil
	case !ok:
		return number.Value{}, textCell, nil
	}
	v, err := s.valueOf(&a, cell, i)
	if a.percent {
		return v, percentCell, err
	}
	return v, numberCell, err
}

// readPlain is readCell for what nearly every row holds, in a loop of its own. It fills
// values from the cells at these places, and returns how many came before any other kind.
func (s *survey) readPlain(values []number.Value, cells []string, places []int) int {
	for n, i := range places {
		if i >= len(cells) {
			return n
		}
		v, ok := arith.ParsePlain(cells[i])
		if !ok || !s.trusts(cells[i], i) {
			return n
		}
		values[n] = number.Value(v)
	}
	return len(places)
}

// trusts is false of a plain number whose point, as far as is known, could part thousands.
func (s *survey) trusts(plain string, i int) bool {
	if !mayPartThousands(plain) || s.said != Unsaid {
		return s.said != Comma
	}
	mark := s.columns[i].mark.Load()
	return mark != nil && *mark != Comma && *mark != inDoubt
}

// mayPartThousands is false if a plain number's point, if it has one, is surely its decimal mark.
func mayPartThousands(plain string) bool {
	point := len(plain) - len(".200")
	return plain[point&^(point>>63)] == '.' // max(point, 0), without a branch that cells of mixed lengths would defeat
}

// valueOf reads an amount by the currency and the decimal mark of its column.
func (s *survey) valueOf(a *amount, cell string, i int) (number.Value, error) {
	if a.currency != "" {
		if first := s.currency(i); first.currency != a.currency {
			return number.Value{}, fmt.Errorf("%.40q is not in the currency of %.40q in row %d; give each currency a column of its own",
				cell, first.cell, first.line)
		}
	}
	if a.marks == noMark || a.marks == pointMark && s.said != Comma {
		return a.withPoint, nil
	}
	switch mark := s.mark(i); {
	case mark == Comma && a.marks != pointMark:
		return a.withComma, nil
	case a.marks == pointMark:
		return number.Value{}, notANumber(cell, Comma)
	case a.marks == commaMark && s.said == Point:
		return number.Value{}, WhyNoScalar(cell)
	case a.marks == commaMark:
		return number.Value{}, fmt.Errorf("%.40q seems to have a decimal comma, where other cells have a point; write one mark throughout, or pass --decimal comma", cell)
	case mark == Point,
		mark == Unsaid && a.currency != "€" && a.currency != "EUR", // which people write both ways
		mark == likelyPoint && !strings.Contains(cell, ","):
		return a.withPoint, nil
	}
	return number.Value{}, fmt.Errorf("%.40q %s", cell, eitherReading)
}

func isMissing(cell string) bool {
	switch cell {
	case "NA", "N/A", "n/a", "N/a", "n.a.", "null", "NULL":
		return true
	}
	dashes := strings.Trim(cell, "$€£ ") // a spreadsheet's format for accounts writes $ -
	return cell == "" || dashes != "" && strings.Trim(dashes, "-–—") == ""
}

// notANumber says why a cell that is text or missing is of no use in arithmetic.
func notANumber(cell string, mark Decimal) error {
	_, err := number.Parse(cell)
	switch fault, _ := errors.AsType[*number.Error](err); {
	case !utf8.ValidString(cell):
		return fmt.Errorf("%.40q is not UTF-8; %s", cell, saveAsUTF8)
	case fault != nil && fault.Fault != number.Malformed:
		return fmt.Errorf("%w; %s", fault, fault.Hint)
	case mark == Comma:
		return fmt.Errorf("%.40q is not a number; with --decimal comma, write one such as -1200,5 or 12%%", cell)
	}
	return fmt.Errorf("%.40q is not a number; write a decimal such as -1200.5, $1,200.50 or 12%%", cell)
}

// mayBeCode is true of digits that would not be themselves as a number: 00501,
// +447700900123, 1E5, or more than float64 holds.
func mayBeCode(text string) bool {
	const float64Digits, shortestPhone = 15, 8
	before, after, _ := strings.Cut(strings.ToLower(text), "e")
	return IsCode(text) || isDigits(before) && isDigits(after) || len(text) > float64Digits && isDigits(text) ||
		len(text) > shortestPhone && text[0] == '+' && isDigits(text[1:])
}

// IsCode reports whether text is digits that would lose a leading zero as a number.
func IsCode(text string) bool { return len(text) > 1 && text[0] == '0' && isDigits(text) }
