package arith

import (
	"math"
	"math/big"
	"math/bits"
)

// double is a number within err of hi+lo: about 31 digits in two float64s, by
// Dekker's and Knuth's error-free transformations. |lo| is at most half an ulp of hi.
type double struct{ hi, lo, err float64 }

const (
	// doubleEpsilon bounds the relative error of one operation, several times over.
	doubleEpsilon = 0x1p-100
	// roundUp covers the roundings made in computing an error bound.
	roundUp = 1 + 0x1p-48
)

func intDouble(n int64) double {
	// Each half is exact, where converting float64(n) back could overflow.
	hi, lo := twoSum(float64(n&^0xffffffff), float64(n&0xffffffff))
	return double{hi: hi, lo: lo}
}

func (x small) double() double {
	switch {
	case x.den == 1:
		return intDouble(x.num)
	case !x.fitsFloat64():
		return intDouble(x.num).div(intDouble(x.den))
	}
	num, den := float64(x.num), float64(x.den)
	hi := num / den
	return double{hi, math.FMA(-hi, den, num) * (1 / den), math.Abs(hi) * doubleEpsilon}
}

// twoSum returns a+b as float64 rounds it, and what the rounding lost.
func twoSum(a, b float64) (sum, lost float64) {
	sum = a + b
	fromB := sum - a
	return sum, (a - (sum - fromB)) + (b - fromB)
}

// fastTwoSum is twoSum for |a| >= |b|.
func fastTwoSum(a, b float64) (sum, lost float64) {
	sum = a + b
	return sum, b - (sum - a)
}

func (x double) neg() double { return double{-x.hi, -x.lo, x.err} }

func (x double) add(y double) double {
	sum, lost := twoSum(x.hi, y.hi)
	hi, lo := twoSum(sum, lost+(x.lo+y.lo))
	return double{hi, lo, (x.err + y.err + (math.Abs(x.hi)+math.Abs(y.hi))*doubleEpsilon) * roundUp}
}

func (x double) mul(y double) double {
	product := float64(x.hi * y.hi) // the conversion forbids fusing
	hi, lo := fastTwoSum(product, math.FMA(x.hi, y.hi, -product)+(x.hi*y.lo+x.lo*y.hi))
	return double{hi, lo, (math.Abs(x.hi)*y.err + (math.Abs(y.hi)+y.err)*x.err + math.Abs(hi)*doubleEpsilon) * roundUp}
}

// pow needs n >= 2. Its error is bounded once, at the end, and its two parts are left to
// drift apart until then, which makes each step several times quicker than mul.
func (x double) pow(n uint64) double {
	// At power k, |lo| is within 2k roundings of hi, so a step's own error is within
	// k*doubleEpsilon/2. What follows multiplies that by n/k, and there are two steps to a bit.
	drift := float64(n) * (x.err/math.Abs(x.hi) + float64(bits.Len64(n))*doubleEpsilon) * roundUp
	if n == 2 || !(drift < 0x1p-50) { // x may be all error
		return power(x, n, double.mul)
	}
	his, los := [2]float64{1, x.hi}, [2]float64{0, x.lo}
	hi, lo := x.hi, x.lo
	for bit := bits.Len64(n) - 2; bit >= 0; bit-- {
		i := n >> uint(bit) & 1
		square := float64(hi * hi)
		next := float64(square * his[i])
		lost := math.FMA(square, his[i], -next) + (square*los[i] + math.FMA(hi, hi, -square)*his[i])
		hi, lo = next, (2*hi+lo)*(lo*his[i])+lost // only this waits for the last lo
	}
	hi, lo = fastTwoSum(hi, lo)
	return double{hi, lo, math.Abs(hi) * drift * roundUp}
}

// div needs y.isClearOfZero.
func (x double) div(y double) double {
	quotient := x.hi / y.hi
	rest := math.FMA(-quotient, y.hi, x.hi) + (x.lo - quotient*y.lo)
	hi, lo := fastTwoSum(quotient, rest*(1/y.hi))
	size := math.Abs(hi)
	return double{hi, lo, ((x.err+size*y.err)/(math.Abs(y.hi)-y.err) + size*doubleEpsilon) * roundUp}
}

// sqrt needs x to be positive and clear of zero.
func (x double) sqrt() double {
	root := math.Sqrt(x.hi)
	hi, lo := fastTwoSum(root, (math.FMA(-root, root, x.hi)+x.lo)/(2*root))
	return double{hi, lo, (x.err/root + root*doubleEpsilon) * roundUp}
}

func (x double) isClearOfZero() bool { return math.Abs(x.hi) > 2*x.err }

// inRange keeps far enough inside float64's range that no part of a double has
// overflowed or underflowed. It is false of NaN.
func (x double) inRange() bool {
	size := math.Abs(x.hi) + x.err
	return 0x1p-880 < size && size < 0x1p880
}

// nearest returns hi, and whether that is surely the float64 nearest to the number.
func (x double) nearest() (float64, bool) {
	margin := 2 * x.err
	return x.hi, x.hi+(x.lo+margin) == x.hi && x.hi+(x.lo-margin) == x.hi
}

// reachesWhole reports whether a whole number lies within the bound. It is true of NaN.
func (x double) reachesWhole() bool {
	excess := (x.hi - math.RoundToEven(x.hi)) + (x.lo - math.RoundToEven(x.lo))
	return !(math.Abs(excess-math.RoundToEven(excess)) > 2*x.err)
}

// Split returns v as hi+lo, to within err. Hi is v.Float64; past float64's
// range, lo and err are 0. A whole number is hi just when lo and err are 0.
func (v Value) Split() (hi, lo, err float64) {
	near := v.double()
	return near.hi, near.lo, near.err
}

func (v Value) double() double {
	v = v.built()
	if s, ok := v.small(); ok {
		switch {
		case s.isWhole():
			return intDouble(s.num / s.den)
		case s.fitsFloat64():
			return s.double()
		}
	}
	c := NewContext()
	bounds := c.enclose(v)
	hi, _ := bounds.representative().Float64()
	if v.isRational() || hi == 0 {
		hi = v.Float64() // a fraction may be an exact tie
	}
	if math.IsInf(hi, 0) {
		return double{hi: hi}
	}
	rest := c.add(bounds, floatPoint(-hi))
	lo, _ := rest.representative().Float64()
	err, accuracy := c.add(rest, floatPoint(-lo)).magnitude().Float64()
	if accuracy == big.Below {
		err = math.Nextafter(err, math.Inf(1))
	}
	return double{hi, lo, math.Abs(err)}
}
