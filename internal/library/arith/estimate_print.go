package arith

import (
	"math"
	"sync"
)

// Source finds in full the values of which Estimates have shown a part.
type Source interface {
	Value(index int) (Value, error)
}

// deferred is a result of which an Estimate has shown all that most callers
// want: its nearest float64, that it is not whole, and so how it prints.
type deferred struct {
	near   double
	source Source
	index  int

	once  sync.Once
	built Value
}

// Value returns the number, if z is enough to print it. The result turns to
// source only when it is asked for more than its printed digits.
func (z *Estimate) Value(source Source, index int) (Value, bool) {
	if z.isExact() {
		return z.Exact()
	}
	d, outcome := z.shortDecimal()
	switch {
	case outcome == isShort:
		v, err := d.value()
		return v, err == nil
	case outcome == isLong && z.fixesFloat64():
		return Value{form: &deferred{near: z.near, source: source, index: index}}, true
	}
	return Value{}, false
}

// Float64 returns the nearest float64, and whether that is sure.
func (z *Estimate) Float64() (float64, bool) {
	if z.isExact() {
		return z.exact.value().Float64(), true
	}
	return z.near.nearest()
}

// fixesFloat64 reports whether the nearest float64 is sure, and is fit to print.
func (z *Estimate) fixesFloat64() bool {
	nearest, sure := z.near.nearest()
	return sure && !looksWhole(nearest) && z.near.err <= math.Abs(nearest)/(1<<(vouchedBits+4))
}

// Append is [Value.Append], if z is enough to print the number.
func (z *Estimate) Append(dst []byte) ([]byte, bool) {
	if z.isExact() {
		return z.exact.value().Append(dst), true
	}
	d, outcome := z.shortDecimal()
	if outcome == isShort {
		return d.append(dst, fullDigits), true
	}
	return appendFloat(dst, z.near.hi), outcome == isLong && z.fixesFloat64()
}

func (d *deferred) build() Value {
	d.once.Do(func() {
		var err error
		if d.built, err = d.source.Value(d.index); err != nil {
			// It took too much work, but the estimate still stands.
			c, near := NewContext(), d.near
			c.scale = MaxDenominatorBits
			d.built = c.bound(c.add(c.add(floatPoint(near.hi), floatPoint(near.lo)), around(floatPoint(near.err).lo)))
		}
		d.source = nil // it holds a whole program
	})
	return d.built
}

// length says whether a number prints in full.
type length uint8

const (
	isOpen  length = iota // only a Context can tell
	isShort               // whole, or a decimal of up to fullDigits digits
	isLong
)

// shortDecimal returns the digits of a number that prints in full.
//
// Shifted by the right number of places, such a number is whole. The bounds fix
// that whole number to within some 10^12, and the residue fixes it modulo 2^64,
// so the two seldom agree by chance. Where they do agree, a small denominator
// proves it: two fractions that close cannot differ by a multiple of 2^64.
func (z *Estimate) shortDecimal() (decimal, length) {
	near, r := z.near, &z.residue
	switch {
	case r.isKnown() && (r.isIrrational || r.sure > 0 && r.twos < -fullDigits):
		return decimal{}, isLong
	case !r.isKnown() || !near.isClearOfZero() || math.Abs(near.hi) >= 1e40:
		return decimal{}, isOpen
	}
	// A place too many only weakens the proof, so the digits before the point are counted low.
	places := fullDigits
	if doublings := doublingsIn(math.Abs(near.hi) - near.err); doublings > 0 {
		places -= 1 + int(float64(doublings)*(1/log2Of10))
	}
	if r.most == 1 {
		places = min(places, int(r.places))
	}
	switch {
	case int(r.twos)+places >= 0:
	case r.sure > 0:
		return decimal{}, isLong
	default:
		return decimal{}, isOpen
	}
	shifted := near.mul(decimalScales[places].tens)
	last, sure := r.lastBits(places)
	guess, slack := wrap(shifted.hi)+wrap(shifted.lo), shifted.err+2
	gap := int64((last-guess)<<(64-sure)) >> (64 - sure) // the least that makes the sure bits agree
	if math.Abs(float64(gap)) > slack {
		return decimal{}, isLong
	}
	if last = guess + uint64(gap); near.hi < 0 {
		shifted, last = shifted.neg(), -last
	}
	d := newDecimal(near.hi < 0, newLimbs(shifted, last).digits(), -int64(places))
	// With its denominator cleared, the number less d is a multiple of a power of two. So it is 0 if it is less than that.
	morePlaces := max(int(r.places), int(-d.exponent), 0) - places
	switch {
	case r.places == manyPlaces || !(4*slack*r.most*math.Pow10(morePlaces) < math.Ldexp(1, int(sure)+morePlaces)) || slack > 1<<60:
		return decimal{}, isOpen
	case !d.printsInFull():
		return decimal{}, isLong
	}
	return d, isShort
}

// exactPowersOfTen is the last that a float64 holds.
const exactPowersOfTen = 22

// decimalScales has 10^n, and the last bits of 5^n.
var decimalScales = func() (scales [fullDigits + 1]decimalScale) {
	for n, fives := 0, uint64(1); n < len(scales); n, fives = n+1, 5*fives {
		scales[n] = decimalScale{double{hi: math.Pow10(n)}, fives}
		if n > exactPowersOfTen {
			scales[n].tens = scales[exactPowersOfTen].tens.mul(scales[n-exactPowersOfTen].tens)
		}
	}
	return scales
}()

type decimalScale struct {
	tens  double
	fives uint64
}

// wrap returns the last 64 bits of f's whole part, in two's complement.
func wrap(f float64) uint64 {
	if math.Abs(f) < 1<<63 {
		return uint64(int64(f))
	}
	last := (math.Float64bits(f)&(1<<52-1) | 1<<52) << uint(doublingsIn(f)-52)
	if f < 0 {
		return -last
	}
	return last
}

// doublingsIn returns log2|f|, rounded down.
func doublingsIn(f float64) int { return int(math.Float64bits(f)>>52&0x7ff) - 1023 }

// limbs is a positive whole number of up to 42 digits, as three digits in base
// 10^14, highest first. They may be negative or too large.
type limbs [3]int64

const (
	limbDigits = 14
	limbBase   = 1e14
)

// newLimbs returns the whole number near x that has these last bits.
func newLimbs(x double, last uint64) (n limbs) {
	for i, weight := range [...]double{decimalScales[2*limbDigits].tens, {hi: limbBase}} {
		digit := math.RoundToEven(x.hi / weight.hi)
		n[i], x = int64(digit), x.add(weight.mul(double{hi: -digit}))
	}
	n[2] = int64(last) - (n[0]*limbBase+n[1])*limbBase // which may wrap around on the way
	return n
}

func (n limbs) digits() string {
	var text [len(n) * limbDigits]byte
	for i := len(n) - 1; i >= 0; i-- {
		carry := small{n[i], limbBase}.floor()
		if i > 0 {
			n[i-1] += carry
		}
		putDigits(text[i*limbDigits:][:limbDigits], uint64(n[i]-carry*limbBase))
	}
	return string(text[:])
}
