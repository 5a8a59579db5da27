package arith

import (
	"math"
	"math/bits"
)

// small is a fraction in machine words, with den > 0 and num > MinInt64. It is
// not kept in lowest terms, because a gcd costs more than all the arithmetic.
// Each operation reports whether its result fits.
type small struct{ num, den int64 }

func (x small) value() Value { return Value{num: x.num, denLessOne: x.den - 1} }

func (x small) isWhole() bool { return x.den == 1 || x.num%x.den == 0 }

func (x small) add(y small) (small, bool) {
	if x.den < y.den {
		x, y = y, x
	}
	fits := true
	switch {
	case x.den == y.den:
	case y.den == 1: // which spares a division
		y.num, fits = mul64(y.num, x.den)
	case x.den%y.den == 0: // as with any two decimals
		y.num, fits = mul64(y.num, x.den/y.den)
	default:
		var fitsY bool
		y.num, fitsY = mul64(y.num, x.den)
		x, fits = x.mul(small{y.den, y.den})
		fits = fits && fitsY
	}
	sum := x.num + y.num
	return small{sum, x.den}, fits && (sum^x.num)&(sum^y.num) >= 0 && sum != math.MinInt64
}

func (x small) mul(y small) (small, bool) {
	numHi, numLo := bits.Mul64(uint64(abs64(x.num)), uint64(abs64(y.num)))
	denHi, denLo := bits.Mul64(uint64(x.den), uint64(y.den))
	return small{x.num * y.num, int64(denLo)}, numHi|denHi|(numLo|denLo)>>63 == 0
}

// pow needs n >= 1.
func (x small) pow(n uint64) (small, bool) {
	result, fits := x, uint64(bits.Len64(uint64(abs64(x.num)|x.den))-1)*min(n, 64) < 63
	for bit := bits.Len64(n) - 2; bit >= 0 && fits; bit-- {
		if result, fits = result.mul(result); fits && n>>bit&1 == 1 {
			result, fits = result.mul(x)
		}
	}
	return result, fits
}

// inverse needs x to be other than zero.
func (x small) inverse() small {
	if x.num < 0 {
		return small{-x.den, -x.num}
	}
	return small{x.den, x.num}
}

func (x small) floor() int64 {
	if x.num%x.den < 0 {
		return x.num/x.den - 1
	}
	return x.num / x.den
}

func (x small) reduced() small {
	g := gcd64(abs64(x.num), x.den)
	return small{x.num / g, x.den / g}
}

// float64 returns the nearest float64, unless x is too near a tie to be sure.
func (x small) float64() (f float64, sure bool) {
	if x.den == 1 || x.fitsFloat64() {
		return float64(x.num) / float64(x.den), true
	}
	return x.double().nearest()
}

func (x small) fitsFloat64() bool { return abs64(x.num)|x.den < 1<<53 }

func abs64(n int64) int64 { return max(n, -n) }

func mul64(a, b int64) (product int64, fits bool) {
	hi, lo := bits.Mul64(uint64(abs64(a)), uint64(abs64(b)))
	return a * b, hi|lo>>63 == 0
}

func gcd64(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// power returns x^n, for n >= 1, by squaring and multiplying.
func power[T any](x T, n uint64, mul func(T, T) T) T {
	result := x
	for bit := bits.Len64(n) - 2; bit >= 0; bit-- {
		result = mul(result, result)
		if n>>bit&1 == 1 {
			result = mul(result, x)
		}
	}
	return result
}
