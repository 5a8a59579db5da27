package table

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/internal/library/arith"
)

// marks says which decimal marks a number can be read with.
type marks uint8

const (
	noMark     marks = iota // 1200 and 1 200 are the same with either
	pointMark               // 1.5, 1,200,000
	commaMark               // 1,5, 1.200.000
	eitherMark              // 1,200 and 1.200 have a value for each
)

// amount is a number as it is written in a cell.
type amount struct {
	withPoint, withComma number.Value // one that marks rules out is zero

	marks    marks
	currency string
	percent  bool
	// ledger is true of what only a table may hold: (5), 5- and USD 5.
	ledger bool
}

// currencyNames are those that cannot be taken for a unit or a word.
var currencyNames = strings.Fields(`USD EUR GBP CHF JPY CNY CAD AUD NZD HKD SGD INR KRW SEK NOK DKK PLN CZK HUF RON
	BRL MXN ARS CLP COP ZAR ILS AED SAR THB IDR MYR TWD US$ CA$ AU$ NZ$ HK$ MX$ A$ C$ R$ S$ kr zł Kč`)

var scales = []struct {
	word   string
	factor int64
}{{"thousand", 1e3}, {"million", 1e6}, {"billion", 1e9}, {"trillion", 1e12}}

// readAmount reads one number, with any sign, currency, percent sign or word of
// scale. It reads no arithmetic, which in a cell is a date or a code.
func readAmount(cell string) (a amount, ok bool) {
	const fullWidth = 0xef // the first byte of １, ． and ％
	if strings.IndexByte(cell, fullWidth) >= 0 {
		cell = width.Fold.String(cell)
	}
	start, end := 0, len(cell)
	for start < end && !isDigit(cell[start]) {
		start++
	}
	if start == end {
		return a, false
	}
	for !isDigit(cell[end-1]) {
		end--
	}
	if start > 0 && (cell[start-1] == '.' || cell[start-1] == ',') {
		start--
	}
	if end < len(cell) && cell[end] == '.' {
		end++
	}
	factor, ok := a.readAffixes(cell[:start], cell[end:])
	if !ok {
		return a, false
	}
	digits := cell[start:end]
	if a.withPoint, ok = readDigits(digits, '.', factor, a.percent); ok && hasMark(digits) {
		a.marks = pointMark
	} else if ok {
		a.withComma = a.withPoint
		return a, true
	}
	if a.withComma, ok = readDigits(digits, ',', factor, a.percent); ok {
		a.marks |= commaMark
	}
	return a, a.marks != noMark
}

// readAffixes reads what stands before and after the digits, and returns what they must be multiplied by.
func (a *amount) readAffixes(before, after string) (factor int64, ok bool) {
	factor, signs, brackets := 1, 0, 0
	for side, text := range [...]string{before, after} {
		for text != "" {
			r, size := utf8.DecodeRuneInString(text)
			switch isAfter := side == 1; {
			case unicode.IsSpace(r):
			case r == '-' || r == '−':
				factor, signs, a.ledger = -factor, signs+1, a.ledger || isAfter
			case r == '+' && !isAfter:
				signs++
			case r == '(' && !isAfter:
				factor, signs, brackets, a.ledger = -factor, signs+1, brackets+1, true
			case r == ')' && isAfter:
				brackets--
			case r == '%' && isAfter && !a.percent:
				a.percent = true
			case (r == '$' || r != '¢' && unicode.Is(unicode.Sc, r)) && a.currency == "": // 5¢ is not 5 of anything
				a.currency = text[:size]
			default:
				if size = a.readWord(text, isAfter, &factor); size == 0 {
					return 0, false
				}
			}
			text = text[size:]
		}
	}
	return factor, signs <= 1 && brackets == 0
}

// readWord returns the length of the currency's name or word of scale that text begins with, if any.
func (a *amount) readWord(text string, isAfter bool, factor *int64) int {
	for _, scale := range scales {
		if isAfter && (*factor == 1 || *factor == -1) && strings.HasPrefix(text, scale.word) {
			*factor *= scale.factor
			return len(scale.word)
		}
	}
	i := slices.IndexFunc(currencyNames, func(name string) bool { return name[0] == text[0] && strings.HasPrefix(text, name) })
	if i < 0 || a.currency != "" {
		return 0
	}
	a.currency, a.ledger = currencyNames[i], true
	return len(a.currency)
}

// readDigits reads 1,200.5 or 1.5e3 with the given decimal mark, and scales it.
func readDigits(text string, mark byte, factor int64, percent bool) (number.Value, bool) {
	var room [32]byte
	plain, rest, ok := appendWhole(room[:0], text, rune(mark))
	if rest != "" && rest[0] == mark {
		plain, rest = append(plain, '.'), rest[1:]
	}
	if !ok || hasMark(rest) {
		return number.Value{}, false
	}
	plain = append(plain, rest...)
	quick, ok := arith.ParsePlain(string(plain))
	v, err := number.Value(quick), error(nil)
	if !ok {
		if strings.Trim(rest, "0123456789") != "" && !strings.ContainsAny(rest, "eE") {
			return v, false // spares a date the cost of an error
		}
		v, err = number.Parse(string(plain))
	}
	if err == nil && factor != 1 {
		v, err = v.Mul(number.Int(factor))
	}
	if err == nil && percent {
		v, err = v.Div(number.Int(100))
	}
	return v, err == nil
}

// appendWhole appends the digits of a whole part, whose groups must be of three, or in India of two before the last.
func appendWhole(dst []byte, text string, mark rune) (digits []byte, rest string, ok bool) {
	var between rune
	group, middle := 0, 0
	for i, r := range text {
		if '0' <= r && r <= '9' {
			dst, group = append(dst, byte(r)), group+1
			continue
		}
		if r == mark || r != '.' && r != ',' && !strings.ContainsRune("'’ \u00a0\u2009\u202f", r) {
			rest = text[i:]
			break
		}
		switch {
		case between == 0 && 1 <= group && group <= 3 && dst[0] != '0':
		case r == between && (group == 3 || group == 2 && r == ',' && strings.IndexByte(text, ',') <= 2) && (middle == 0 || middle == group):
			middle = group
		default:
			return nil, "", false
		}
		between, group = r, 0
	}
	return dst, rest, between == 0 || group == 3
}

func hasMark(text string) bool {
	for i := range len(text) {
		if text[i] == '.' || text[i] == ',' {
			return true
		}
	}
	return false
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isDigits(text string) bool {
	for i := range len(text) {
		if !isDigit(text[i]) {
			return false
		}
	}
	return text != ""
}
