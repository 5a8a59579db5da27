package arith

import (
	"math"
	"math/big"
	"strconv"
)

// No precision proves that an irrational expression is a whole number, such as 0.
// This file says when bounds may print as one, and how a near miss is kept apart.

// Vouch faults unless every digit that v would print is sure. Call it on each
// result before the result is shown or kept.
func (c *Context) Vouch(v Value) {
	if b, ok := v.form.(*bounded); ok && c.spend(400) && !b.isNarrow() && !c.isZeroWithinRounding(b) {
		c.fail(errImprecise)
	}
}

// ZeroIsSettled reports whether a vouched v is no zero that more precision could disprove.
func (c *Context) ZeroIsSettled(v Value) bool {
	return !v.IsBounded() || v.Sign() != 0 || c.level == len(precisions)-1
}

// IsSettled is ZeroIsSettled for any whole number.
func (c *Context) IsSettled(v Value) bool {
	if !v.IsBounded() || v.Sign() == 0 || !looksWhole(v.Float64()) {
		return c.ZeroIsSettled(v)
	}
	if !c.spend(4000 + int64(c.precision())) {
		return false
	}
	_, rest := v.nearestWhole()
	return rest.sign() != 0 || c.isZeroWithinRounding(rest)
}

// isZeroWithinRounding tells sin(1)^2+cos(1)^2-1 from exp(1e-9000)-1. An
// expression that is not zero loses at each rounding about as many bits as the
// numbers in it have. So zero must survive a precision well beyond all those
// losses together.
func (c *Context) isZeroWithinRounding(b *bounded) bool {
	scale := max(c.scale, b.scale)
	return int64(c.precision()) >= max(4096, 64+int64(8+c.roundings)*int64(scale)) &&
		(&bounded{b.interval, scale}).hugsZero()
}

// hugsZero is false of bounds that came from a saved value of ordinary
// precision, however precisely they were worked on since.
func (b *bounded) hugsZero() bool {
	return b.sign() == 0 && exponent(b.magnitude()) < -(2048+4*b.scale)
}

// Doubt reports whether v cannot be told from a whole number, such as 0, that it
// is not proved to be. If so, it is within 10^-digits of that number.
func (v Value) Doubt() (digits int, doubtful bool) {
	if !v.IsBounded() || v.Sign() != 0 && !looksWhole(v.Float64()) {
		return 0, false
	}
	_, rest := v.nearestWhole()
	return int(float64(-exponent(rest.magnitude())) / log2Of10), rest.sign() == 0
}

// looksWhole reports whether f would print as plain digits with no point.
func looksWhole(f float64) bool { return f == math.Trunc(f) && f != 0 && math.Abs(f) < exponentFrom }

// nearestWhole returns the whole number nearest to a v that looks whole, and
// bounds on the rest. They reach zero unless they fix its first digit.
func (v Value) nearestWhole() (int64, *bounded) {
	c := NewContext()
	x := c.enclose(v)
	whole, _ := addFloats(c.down(), x.lo, big.NewFloat(0.5*float64(x.sign()))).Int64()
	if v.isRational() {
		x = c.enclose(c.Sub(v, Int(whole)))
	} else {
		x = c.sub(x, point(whole))
	}
	if exponent(x.width()) > exponent(x.magnitude())-8 {
		x = around(x.magnitude())
	}
	return whole, &bounded{x, c.scale}
}

// formatNearWhole prints a value that is not known to be whole, although its
// nearest float64 is, as far as the first digit that shows the difference. If
// that lies beyond fullDigits, the last digit is rounded away from the whole number.
func (v Value) formatNearWhole() string {
	whole, rest := v.nearestWhole()
	text := strconv.FormatInt(whole, 10)
	switch {
	case rest.hugsZero():
		return text
	case rest.sign() == 0:
		return text + ".0000000000000000"[:1+max(1, 17-len(text))]
	}
	size := log2(rest.lo) / log2Of10
	places := min(math.Ceil(-size), float64(fullDigits-len(strconv.FormatInt(abs64(whole), 10))))
	lastDigit := int64(max(1, math.Round(math.Pow(10, size+places))))
	digits := intPow(10, int64(places))
	digits.Add(digits.Mul(digits, big.NewInt(whole)), big.NewInt(lastDigit*int64(rest.sign())))
	return newDecimal(whole < 0, digits.Abs(digits).String(), -int64(places)).format(fullDigits)
}
