package table

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/library/arith"
)

const (
	eitherReading = "could have thousands or decimals; say which with --decimal point or --decimal comma"
	saveAsUTF8    = "save the table as CSV UTF-8"
)

var errEmpty = errors.New("the cell is empty; fill it in, with 0 if that is meant")

// Scalar is Number, for a program's Data.
func Scalar(cell string, mark Decimal) (ast.Data, error) {
	v, err := Number(cell, mark)
	return ast.Data{Number: v, Percent: isPercentage(cell)}, err
}

func isPercentage(cell string) bool {
	return strings.HasSuffix(cell, "%") || strings.HasSuffix(cell, "％")
}

// Number reads one number as a program would spell it, such as 1,200.50, $5 or
// 12%. It refuses any arithmetic, which in a cell is a date or a code.
func Number(cell string, mark Decimal) (number.Value, error) {
	if mark.doubts(cell) {
		return number.Value{}, fmt.Errorf("%.40q %s", cell, eitherReading)
	}
	text := cell
	if mark == Comma {
		text = strings.Map(swapMarks, text)
	}
	if v, ok := everydayAmount(text); ok {
		return v, nil
	}
	v, err := number.Parse(text)
	if err == nil {
		return v, nil
	}
	if strings.Contains(text, "€") && loneMark(text) != 0 { // which those who pay in euros write both ways
		if !mark.isSaid() {
			return number.Value{}, fmt.Errorf("%.40q %s", cell, eitherReading)
		}
		text = strings.Replace(text, "€", "", 1)
	}
	if v, ok := literal(text); ok {
		return v, nil
	}
	return number.Value{}, whyNot(cell, mark, err)
}

// everydayAmount spares the grammar, which takes many times longer, what most cells hold: 1200.5, $1,200.50 or 12%.
func everydayAmount(text string) (number.Value, bool) {
	if v, ok := arith.ParsePlain(text); ok {
		return number.Value(v), true
	}
	digits, percent := strings.CutSuffix(text, "%")
	if !percent {
		digits = strings.TrimPrefix(digits, "$")
	}
	if first, rest, grouped := strings.Cut(digits, ","); grouped {
		group, _, _ := strings.Cut(rest, ".")
		if !isDigits(first) || len(first) > 3 || first[0] == '0' || len(group) != 3 {
			return number.Value{}, false
		}
		digits = first + rest
	}
	v, ok := arith.ParsePlain(digits)
	if ok && percent {
		v, _ = v.Div(arith.Int(100)) // a few digits reach no limit
	}
	return number.Value(v), ok && isDigit(digits[len(digits)-1])
}

func swapMarks(r rune) rune {
	switch r {
	case '.':
		return ','
	case ',':
		return '.'
	}
	return r
}

// literal leaves to the grammar whatever is not a plain decimal.
func literal(text string) (number.Value, bool) {
	if !isAmount(text) || hasDecimalComma(text) {
		return number.Value{}, false
	}
	// Within one cell, any space between digits can only part thousands.
	p, err := eval.Load(context.Background(), strings.ReplaceAll(text, " ", "\u00a0"), grammar.Options{})
	if err != nil || p.Answer().Kind != ast.KindNumber {
		return number.Value{}, false
	}
	id, negative := p.Answer().Number, false
	if p.Nodes[id].Op == ast.Neg {
		id, negative = p.Args(id)[0], true
	}
	switch {
	case p.Nodes[id].Op != ast.Number:
		return number.Value{}, false
	case negative:
		return p.Number(id).Neg(), true
	}
	return p.Number(id), true
}

// isAmount keeps from the grammar what it would pass over: a comment, brackets,
// and a unit such as ° or ¢, which the value would lose.
func isAmount(text string) bool {
	const longest = 200
	for _, scale := range [...]string{"thousand", "million", "billion", "trillion"} {
		text = strings.TrimSuffix(text, scale)
	}
	isForeign := func(r rune) bool {
		return r == '¢' || !strings.ContainsRune(".,%+-−_eE．，％－", r) && !unicode.In(r, unicode.Nd, unicode.Sc, unicode.Zs)
	}
	return len(text) <= longest && strings.ContainsFunc(text, unicode.IsDigit) && !strings.ContainsFunc(text, isForeign)
}

func whyNot(cell string, mark Decimal, parseErr error) error {
	inside, bracketed := strings.CutSuffix(strings.Replace(cell, "(", "", 1), ")")
	_, holdsNumber := literal(inside)
	switch fault, _ := errors.AsType[*number.Error](parseErr); {
	case cell == "":
		return errEmpty
	case !utf8.ValidString(cell):
		return fmt.Errorf("%.40q is not UTF-8; %s", cell, saveAsUTF8)
	case fault.Fault != number.Malformed:
		return fmt.Errorf("%w; %s", fault, fault.Hint)
	case bracketed && holdsNumber:
		return fmt.Errorf("%.40q is negative in accounts, and positive elsewhere; write -%.40s or %.40[2]s", cell, inside)
	case mark == Point && hasDecimalComma(cell):
		return fmt.Errorf("%.40q seems to have a decimal comma; write a point", cell)
	case mark != Comma && hasDecimalComma(cell):
		return fmt.Errorf("%.40q seems to have a decimal comma; if so, pass --decimal comma", cell)
	case mark == Comma:
		return fmt.Errorf("%.40q is not a number; with --decimal comma, write one such as -1200,5 or 12%%", cell)
	}
	return fmt.Errorf("%.40q is not a number; write a decimal such as -1200.5, $1,200.50 or 12%%", cell)
}
