package number

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"sync"
)

// maxDigits is enough for the numerator of any exact value.
const maxDigits = MaxExponent + MaxDenominatorBits

// Parse reads a decimal such as 12, -017, .5, 5. or 4e-3, keeping every digit.
// It takes time in proportion to the text, however large the number.
func Parse(text string) (Value, error) {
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
		var err error
		if v, err = largeDecimal(whole+decimals, exponent); err != nil {
			return Value{}, err
		}
	}
	if negative {
		return v.Neg(), nil
	}
	return v, nil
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

// smallDecimal returns the digits times 10^exponent, if that fits machine words.
func smallDecimal(whole, decimals string, exponent int64) (Value, bool) {
	if len(whole)+len(decimals) > 18 || abs64(exponent) > 18 {
		return Value{}, false
	}
	num, scale := appendDigits(appendDigits(0, whole), decimals), int64(math.Pow10(int(abs64(exponent))))
	if exponent <= 0 {
		return ratio(num, scale), true
	}
	num, fits := mul64(num, scale)
	return Value{num: num}, fits
}

func appendDigits(n int64, digits string) int64 {
	for i := range len(digits) {
		n = n*10 + int64(digits[i]-'0')
	}
	return n
}

// largeDecimal returns digits * 10^exponent. It is deferred, because nine bytes
// of 1e999999 would otherwise take milliseconds and half a megabyte to read.
func largeDecimal(padded string, exponent int64) (Value, error) {
	padded = strings.TrimLeft(padded, "0")
	digits := strings.TrimRight(padded, "0")
	exponent += int64(len(padded) - len(digits))
	magnitude := exponent + int64(len(digits)) - 1
	switch {
	case digits == "":
		return Value{}, nil
	case magnitude > MaxExponent || magnitude == MaxExponent && digits != "1":
		return Value{}, errTooLarge
	case magnitude < -MaxExponent:
		return Value{}, errTooSmall
	case len(digits) > maxDigits:
		return Value{}, errTooLong
	}
	if v, fits := smallDecimal(digits, "", exponent); fits {
		return v, nil
	}
	nearest, _ := strconv.ParseFloat("."+digits+"e"+strconv.FormatInt(magnitude+1, 10), 64) // out of range gives ±Inf
	return Value{form: &deferred{
		nearest: nearest,
		cost:    3*powerCost(int(float64(len(digits))*log2Of10)) + powerCost(int(float64(abs64(exponent))*log2Of10)),
		build:   sync.OnceValue(func() Value { return fromRat(scaleByTen(parseDigits(digits), exponent)) }),
	}}, nil
}

// parseDigits splits long numbers in halves, since big.Int's SetString is quadratic.
func parseDigits(digits string) *big.Int {
	if len(digits) <= 2000 {
		n, _ := new(big.Int).SetString(digits, 10)
		return n
	}
	half := len(digits) / 2
	n := parseDigits(digits[:half])
	n.Mul(n, intPow(10, int64(len(digits)-half)))
	return n.Add(n, parseDigits(digits[half:]))
}

// scaleByTen returns n * 10^exponent, for n > 0, and overwrites n. Only twos
// and fives can cancel, so no gcd is needed.
func scaleByTen(n *big.Int, exponent int64) *big.Rat {
	if exponent >= 0 {
		n.Mul(n, intPow(5, exponent))
		return lowestTerms(n.Lsh(n, uint(exponent)), big.NewInt(1))
	}
	shared := min(uint(-exponent), n.TrailingZeroBits())
	n.Rsh(n, shared)
	fives := -exponent
	for stride := int64(1); stride > 0; stride = min(stride, fives) {
		if quotient, rest := new(big.Int).QuoRem(n, intPow(5, stride), new(big.Int)); rest.Sign() == 0 {
			n, fives, stride = quotient, fives-stride, stride*2
		} else {
			stride /= 2
		}
	}
	den := intPow(5, fives)
	return lowestTerms(n, den.Lsh(den, uint(-exponent)-shared))
}
