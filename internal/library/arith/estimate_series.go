package arith

import (
	"math"
	"math/bits"
	"sync"
)

// The commonest elementary functions on Estimates, by the methods of series.go.
// A double carries its error through every step, so only the terms left out of
// a series need a bound of their own. No result is exact, and each method
// returns false far from the usual range.

var (
	doublePi  = double{math.Pi, 1.2246467991473532e-16, 1e-31}
	doubleE   = double{math.E, 1.4456468917292502e-16, 1e-31}
	doubleLn2 = double{math.Ln2, 2.3190468138462996e-17, 1e-31}
)

// Sqrt sets z to the square root of x > 0.
func (z *Estimate) Sqrt(x *Estimate) bool {
	near := x.double()
	if !(near.hi > 0 && near.isClearOfZero()) {
		return false
	}
	root := near.sqrt()
	ok := z.setResult(root, x.mayHaveRoot(root, 2))
	z.residue.hasRoot = true
	return ok
}

// mayHaveRoot is false only if root, which is z to a power between 0 and 1/degree, is
// no fraction. If it is one, it is whole when multiplied by z's denominator.
func (z *Estimate) mayHaveRoot(root double, degree uint8) bool {
	if z.isExact() {
		return root.mul(intDouble(z.exact.den)).reachesWhole()
	}
	r := &z.residue
	return r.most != 1 || r.places > fullDigits || root.mul(decimalScales[(r.places+degree-1)/degree].tens).reachesWhole()
}

func (z *Estimate) fractionalPow(x, y *Estimate) bool {
	if !x.isExact() && x.near == doubleE {
		return z.Exp(y)
	}
	exponent := y.exact
	if y.isExact() && exponent.den%2 == 0 && exponent.num%(exponent.den/2) == 0 {
		var root Estimate
		return root.Sqrt(x) && z.wholePow(x, exponent.floor()) && z.Mul(z, &root)
	}
	var result double
	if y.isExact() && exponent.num == 1 { // as for a rate of growth
		result = x.double().root(uint64(exponent.den))
	} else {
		result = y.double().mul(x.double().ln()).exp()
	}
	mayBeExact := !y.isExact() || exponent.num < 0 || exponent.num > exponent.den || x.mayHaveRoot(result, 1)
	return z.setResult(result, mayBeExact && (!y.isExact() || x.mayBePower(exponent.reduced().den)))
}

// Cbrt sets z to the real cube root of x.
func (z *Estimate) Cbrt(x *Estimate) bool {
	return z.withSignOf(x, func(z, x *Estimate) bool { return z.fractionalPow(x, &Estimate{exact: small{1, 3}}) }, -1)
}

// mayBePower is false only if a Context would find no exact root of z of that degree.
func (z *Estimate) mayBePower(degree int64) bool {
	if z.isExact() {
		x := z.exact.reduced()
		return mayBePower(x.num, degree) && mayBePower(x.den, degree)
	}
	r := &z.residue
	return !r.isKnown() || !r.isIrrational && (r.sure == 0 || int64(r.twos)%degree == 0)
}

// mayBePower is false only if n is no whole number to the power of degree.
func mayBePower(n, degree int64) bool {
	if n > 1 && int64(bits.Len64(uint64(n))) <= degree {
		return false
	}
	root := math.Exp(math.Log(float64(n)) / float64(degree))
	return math.Abs(root-math.Round(root)) <= 1e-12*root
}

// Exp sets z to e^x.
func (z *Estimate) Exp(x *Estimate) bool {
	if n, ok := x.whole(); ok {
		return z.Set(E()) && z.wholePow(z, n)
	}
	near := x.double()
	return z.setResult(near.exp(), near.reachesWhole())
}

// Ln sets z to the natural logarithm of x > 0.
func (z *Estimate) Ln(x *Estimate) bool {
	ln := x.double().ln()
	return z.setResult(ln, ln.reachesWhole())
}

// Log sets z to the logarithm of x to the given base.
func (z *Estimate) Log(x, base *Estimate) bool {
	below := base.double().ln()
	if !below.isClearOfZero() {
		return false
	}
	log := x.double().ln().div(below)
	_, _, looksRational := simpleFraction(log.hi)
	return z.setResult(log, looksRational || !x.isExact() || !base.isExact() || log.reachesWhole())
}

// Sin sets z to the sine of x radians.
func (z *Estimate) Sin(x *Estimate) bool { return z.setRatioOfSides(x.double().sin(0)) }

// Cos sets z to the cosine of x radians.
func (z *Estimate) Cos(x *Estimate) bool { return z.setRatioOfSides(x.double().sin(1)) }

// Tan sets z to the tangent of x radians.
func (z *Estimate) Tan(x *Estimate) bool {
	var sin, cos Estimate
	return sin.Sin(x) && cos.Cos(x) && z.Div(&sin, &cos)
}

// setRatioOfSides knows the sine of a special angle by its square, which is so many quarters.
func (z *Estimate) setRatioOfSides(sine double) bool {
	return z.setResult(sine, sine.mul(sine).mul(double{hi: 4}).reachesWhole())
}

// Atan sets z to the angle, in radians, whose tangent is x.
func (z *Estimate) Atan(x *Estimate) bool {
	angle := x.double().atan()
	return z.setResult(angle, angle.mul(double{hi: 12}).div(doublePi).reachesWhole())
}

// setResult sets z to a function's result. Unless that may be exact, a Context would hold it as bounds.
func (z *Estimate) setResult(near double, mayBeExact bool) bool {
	if mayBeExact {
		return z.setParts(near, residue{})
	}
	return z.setParts(near, irrational(near))
}

// unbounded is what a function gives up with. It spreads through all arithmetic,
// and is not in range.
func unbounded() double { return double{hi: math.NaN()} }

func (x double) magnitude() float64 { return (math.Abs(x.hi) + x.err) * roundUp }

// reduce writes x as turns*period + rest.
func (x double) reduce(period double) (turns float64, rest double) {
	turns = math.RoundToEven(x.hi / period.hi)
	return turns, x.add(period.mul(double{hi: -turns}))
}

// inverseFactorials has 1/n!, as far as a series within 1 of zero needs.
var inverseFactorials = sync.OnceValue(func() *[34]double {
	inverse := &[34]double{{hi: 1}}
	for n := 1; n < len(inverse); n++ {
		inverse[n] = inverse[n-1].div(double{hi: float64(n)})
	}
	return inverse
})

// taylor is the function of that name for a double, which must be within 1 of
// zero. It sums by Horner's rule, and the smallest terms in plain float64.
func (x double) taylor(first, stride int) double {
	const negligible, slight = 0x1p-104, 0x1p-52
	y, coefficients := x, inverseFactorials()
	if stride == 2 {
		y = x.mul(x).neg()
	}
	size := y.magnitude()
	if !(size <= 1) {
		return unbounded()
	}
	n, firstSlight := first, first
	for power := 1.0; power*coefficients[n].hi > negligible; power *= size {
		if n += stride; power*coefficients[n-stride].hi > slight {
			firstSlight = n
		}
	}
	var sum double
	for ; n >= firstSlight; n -= stride {
		sum.hi = sum.hi*y.hi + coefficients[n].hi
	}
	// Each of these terms is at most half of the one before, so their errors add up to little.
	sum.err = coefficients[firstSlight].hi * (0x1p-50 + 2*y.err)
	for ; n >= first; n -= stride {
		sum = sum.mul(y).add(coefficients[n])
	}
	sum.err += negligible
	if first == 1 {
		return sum.mul(x)
	}
	return sum
}

// exp cuts a doubling into expSteps parts, and each of those again.
const (
	expBits  = 7
	expSteps = 1 << expBits
)

// stepTable has 2^(k/expSteps), and then 2^(k/expSteps²).
type stepTable [2][expSteps]double

// factors returns those of 2^(n/expSteps²).
func (t *stepTable) factors(n int64) (doublings float64, coarse, fine *double) {
	return math.Float64frombits(uint64(1023+n>>(2*expBits)) << 52), &t[0][n>>expBits&(expSteps-1)], &t[1][n&(expSteps-1)]
}

var stepsOfDoubling = sync.OnceValue(func() *stepTable {
	var powers stepTable
	for k := range expSteps {
		coarse := doubleLn2.mul(double{hi: float64(k) / expSteps})
		powers[0][k], powers[1][k] = coarse.taylor(0, 1), coarse.times(1.0/expSteps).taylor(0, 1)
	}
	return &powers
})

func (x double) exp() double {
	if !(math.Abs(x.hi) < 600 && x.err < 0x1p-10) {
		return unbounded()
	}
	turns, rest := x.reduce(doubleLn2.times(1.0 / expSteps / expSteps))
	doublings, coarse, fine := stepsOfDoubling().factors(int64(turns))
	steps := coarse.mul(*fine).times(doublings)

	// The rest is under 2^-15.5, so from its cube on the series is under 2^-49, and float64 will do.
	r := rest.hi
	square := float64(r * r)
	tail := square*r*(1.0/6+r*(1.0/24)+square*(1.0/120+r*(1.0/720))) + (rest.lo*(1+r) + math.FMA(r, r, -square)/2)
	sum, lost := fastTwoSum(r, square/2)
	hi, lo := fastTwoSum(1, sum)
	hi, lo = fastTwoSum(hi, lo+lost+tail)
	return steps.mul(double{hi, lo, 1.01*rest.err + 0x1p-98})
}

// roughExp is math.Exp to within a few roundings, in a third of the time, for |x| < 600.
func roughExp(x float64) float64 {
	const step = math.Ln2 / expSteps / expSteps
	turns := math.RoundToEven(x * (1 / step))
	doublings, coarse, fine := stepsOfDoubling().factors(int64(turns))
	r, steps := x-turns*step, coarse.hi*fine.hi*doublings
	return steps + steps*(r+r*r*(0.5+r*(1.0/6)))
}

// times multiplies by a power of two, which is exact.
func (x double) times(factor float64) double {
	return double{x.hi * factor, x.lo * factor, x.err * factor}
}

// ln takes exp's steps back out of x, which leaves 1+t for a t under 2^-15.4.
func (x double) ln() double {
	step := doubleLn2.times(1.0 / expSteps / expSteps)
	turns := math.RoundToEven(math.Log(x.hi) * (1 / step.hi))
	doublings, coarse, fine := stepsOfDoubling().factors(-int64(turns))
	t := x.mul(*coarse).mul(*fine).times(doublings).add(double{hi: -1})
	if !(math.Abs(t.hi) < 2.2e-5 && t.err < 0x1p-10) {
		return unbounded()
	}
	// From its cube on, the series is under 2^-47, and float64 will do.
	r := t.hi
	square := float64(r * r)
	tail := square*r*(1.0/3-r*(1.0/4)+square*(1.0/5-r*(1.0/6))) + (t.lo*(1-r) - math.FMA(r, r, -square)/2)
	sum, lost := fastTwoSum(r, -square/2)
	hi, lo := fastTwoSum(sum, lost+tail)
	return step.mul(double{hi: turns}).add(double{hi, lo, 1.01*t.err + 0x1p-97})
}

// root corrects float64's root of degree n >= 2, in half the time of ln and exp: for a
// small t, the root of 1+t is within t²/n of 1+t/n.
func (x double) root(n uint64) double {
	guess := roughExp(math.Log(x.hi) * (1 / float64(n)))
	back := double{hi: guess}.pow(n)
	t := ((x.hi - back.hi) + (x.lo - back.lo)) / back.hi
	tErr := (x.err+back.err)/back.hi + math.Abs(t)*0x1p-50 + doubleEpsilon
	if !(math.Abs(t)+tErr < 0.01) {
		return unbounded()
	}
	share := guess / float64(n)
	hi, lo := fastTwoSum(guess, share*t)
	return double{hi, lo, share * (1.1*tErr + t*t)}
}

// sin returns the sine of x plus so many quarter turns.
func (x double) sin(quarters int64) double {
	if !(x.magnitude() < 1e9) {
		return unbounded()
	}
	turns, rest := x.reduce(doublePi.times(0.5))
	quarters += int64(turns)
	result := rest.taylor(int(1-quarters&1), 2)
	if quarters&2 != 0 {
		return result.neg()
	}
	return result
}

// atan corrects float64's angle by the tangent t of its error, which is within |t|³ of that error.
func (x double) atan() double {
	guess := double{hi: math.Atan(x.hi)}
	sin, cos := guess.sin(0), guess.sin(1)
	below := cos.add(x.mul(sin))
	if !below.isClearOfZero() {
		return unbounded()
	}
	t := x.mul(cos).add(sin.neg()).div(below)
	size := t.magnitude()
	t.err += size * size * size
	return guess.add(t)
}
