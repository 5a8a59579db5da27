package arith

import "fmt"

// Parse reads a decimal such as 12, -017, .5, 5. or 4e-3, keeping every digit.
// It takes time in proportion to the text, however large the number.
func Parse(text string) (Value, error) {
	if v, ok := ParsePlain(text); ok {
		return v, nil
	}
	rest, negative := cutSign(text)
	whole, rest := cutDigits(rest)
	var decimals string
	if rest != "" && rest[0] == '.' {
		decimals, rest = cutDigits(rest[1:])
	}
	exponent, ok := parseExponent(rest)
	if !ok || len(whole)+len(decimals) == 0 {
		return Value{}, malformed(text)
	}
	exponent -= int64(len(decimals))

	v, fits := smallDecimal(whole, decimals, exponent)
	if !fits {
		return newDecimal(negative, whole+decimals, exponent).value()
	}
	if negative {
		return v.Neg(), nil
	}
	return v, nil
}

// ParsePlain reads in one pass what nearly every number is: a few digits, perhaps with a sign and a point.
func ParsePlain(text string) (Value, bool) {
	text, negative := cutSign(text)
	if len(text) > smallDigits {
		return Value{}, false
	}
	num, point := addDigits(0, text, 0)
	den := int64(1)
	if point < len(text) {
		var end int
		if num, end = addDigits(num, text, point+1); text[point] != '.' || end < len(text) || end == len(".") {
			return Value{}, false
		}
		den = powersOfTen[end-1-point]
	}
	if negative {
		num = -num
	}
	return small{num, den}.value(), text != ""
}

// addDigits puts after n the digits that text has from i on, and returns where they end.
func addDigits(n int64, text string, i int) (sum int64, end int) {
	for ; uint(i) < uint(len(text)); i++ {
		digit := uint64(text[i]) - '0'
		if digit > 9 {
			break
		}
		n = n*10 + int64(digit)
	}
	return n, i
}

func malformed(text string) error {
	return &Error{Fault: Malformed, Message: fmt.Sprintf("%.40q is not a number", text)}
}

func cutSign(text string) (rest string, negative bool) {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[1:], text[0] == '-'
	}
	return text, false
}

func cutDigits(text string) (digits, rest string) {
	n := 0
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return text[:n], text[n:]
}

// parseExponent reads nothing, or an exponent such as e-3. A huge one saturates.
func parseExponent(text string) (exponent int64, ok bool) {
	if text == "" {
		return 0, true
	}
	rest, negative := cutSign(text[1:])
	digits, rest := cutDigits(rest)
	for _, digit := range []byte(digits) {
		exponent = min(exponent*10+int64(digit-'0'), 1<<50)
	}
	if negative {
		exponent = -exponent
	}
	return exponent, (text[0] == 'e' || text[0] == 'E') && digits != "" && rest == ""
}

// smallDigits is the most digits that always fit an int64.
const smallDigits = 18

var powersOfTen = [smallDigits + 1]int64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18,
}

// smallDecimal returns the digits times 10^exponent, if that fits machine words.
func smallDecimal(whole, decimals string, exponent int64) (Value, bool) {
	if len(whole)+len(decimals) > smallDigits || abs64(exponent) > smallDigits {
		return Value{}, false
	}
	num, scale := appendDigits(appendDigits(0, whole), decimals), powersOfTen[abs64(exponent)]
	if exponent <= 0 {
		return ratio(num, scale), true
	}
	num, fits := mul64(num, scale)
	return Value{num: num}, fits
}

func appendDigits(n int64, digits string) int64 {
	n, _ = addDigits(n, digits, 0)
	return n
}
