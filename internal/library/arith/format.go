package arith

import (
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"strings"
)

// fullDigits is the most digits of a terminating decimal that print in full. A
// zero before the point does not count.
const fullDigits = 40

// String prints a whole number in full, a terminating decimal in full up to 40
// digits, and anything else as the nearest float64 in its shortest form, or as
// 17 digits and an exponent where float64 has no such precision. A value that
// is not whole gets as many more digits as it takes to show that.
func (v Value) String() string { return string(v.Append(make([]byte, 0, 48))) }

// Append appends what String returns.
func (v Value) Append(dst []byte) []byte {
	switch form := v.form.(type) {
	case *deferred:
		return appendFloat(dst, form.near.hi)
	case *decimal:
		if form.printsInFull() {
			return form.append(dst, MaxExponent)
		}
	}
	v = v.built()
	if text, ok := v.appendInFull(dst); ok {
		return text
	}
	switch f := v.Float64(); {
	case looksWhole(f):
		return append(dst, v.formatNearWhole()...)
	case isNormal(f) || v.Sign() == 0:
		return appendFloat(dst, f)
	}
	return append(dst, formatWide(v.approximation())...)
}

func isNormal(f float64) bool { return math.Abs(f) >= 0x1p-1022 && !math.IsInf(f, 0) }

// Fraction prints an exact value in lowest terms, as 7 or -22/7.
func (v Value) Fraction() (text string, exact bool) {
	if s, ok := v.small(); ok {
		if s = s.reduced(); s.den == 1 {
			return strconv.FormatInt(s.num, 10), true
		}
		return strconv.FormatInt(s.num, 10) + "/" + strconv.FormatInt(s.den, 10), true
	}
	if v.IsWhole() {
		return v.String(), true
	}
	r := v.rat()
	if r == nil {
		return "", false
	}
	return r.RatString(), true
}

// Decimal prints every digit of an exact value whose digits come to an end, as
// [Parse] reads it. An exponent replaces a run of more than 20 zeros.
func (v Value) Decimal() (text string, terminates bool) {
	d, ok := v.decimal()
	if !ok {
		return "", false
	}
	return d.format(20), true
}

// appendInFull appends a built value if it is whole or a short enough decimal.
func (v Value) appendInFull(dst []byte) ([]byte, bool) {
	if s, ok := v.small(); ok {
		return s.appendInFull(dst)
	}
	r, ok := v.form.(*big.Rat)
	switch {
	case !ok:
		return nil, false
	case r.IsInt():
		return r.Num().Append(dst, 10), true
	case float64(height(r)) > fullDigits*log2Of10+1:
		return nil, false
	}
	d, terminates := v.decimal()
	return d.append(dst, fullDigits), terminates && d.printsInFull()
}

// appendInFull does long division, a word of digits at a time.
func (x small) appendInFull(dst []byte) ([]byte, bool) {
	// It terminates if num cancels all of den but twos and fives.
	num, den := uint64(abs64(x.num)), uint64(x.den)
	twos, fives := bits.TrailingZeros64(den), 0
	if twos <= smallDigits && x.den == powersOfTen[twos] {
		return appendDecimal(dst, x.num < 0, num, twos), true
	}
	const mostFives = 7450580596923828125 // 5^27, the last that den could hold
	odd := den >> twos
	if hi, lo := bits.Mul64(num, mostFives); bits.Rem64(hi, lo, odd) != 0 {
		return nil, false
	}
	for ; odd%5 == 0; fives++ {
		odd /= 5
	}
	if x.num < 0 {
		dst = append(dst, '-')
	}
	start := len(dst)
	if num < den {
		start++ // a zero before the point does not count
	}
	dst, rest := strconv.AppendUint(dst, num/den, 10), num%den
	if rest == 0 {
		return dst, true
	}
	dst = append(dst, '.')
	for places := min(max(twos, fives), smallDigits); rest != 0; {
		hi, lo := bits.Mul64(rest, uint64(powersOfTen[places]))
		var digits uint64
		digits, rest = bits.Div64(hi, lo, den)
		dst = append(dst, make([]byte, places)...)
		putDigits(dst[len(dst)-places:], digits)
	}
	for dst[len(dst)-1] == '0' {
		dst = dst[:len(dst)-1]
	}
	return dst, len(dst)-start-len(".") <= fullDigits
}

// putDigits fills text with the last digits of n.
func putDigits(text []byte, n uint64) {
	for i := len(text) - 1; i >= 0; i-- {
		text[i], n = '0'+byte(n%10), n/10
	}
}

// formatWide prints 17 digits of x. It scales x first, since big.Float would
// write out all the digits of a million-digit number.
func formatWide(x *big.Float) string {
	tens := int64(log2(x) / log2Of10)
	c := NewContext()
	scaled := c.mul(interval{x, x}, c.pow(point(10), -tens))
	return shiftExponent(scaled.lo.Text('e', 16), tens)
}

// shiftExponent adds to the exponent of a number like 1.500e+01, and drops idle zeros.
func shiftExponent(text string, by int64) string {
	mantissa, suffix, _ := strings.Cut(text, "e")
	exponent, _ := strconv.ParseInt(suffix, 10, 64)
	mantissa = strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".")
	if exponent += by; exponent >= 0 {
		return mantissa + "e+" + strconv.FormatInt(exponent, 10)
	}
	return mantissa + "e" + strconv.FormatInt(exponent, 10)
}
