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
// that whole number to within some 10^12, and the residue fixes it modulo a
// prime of about 10^18, so the two seldom agree by chance. Where they do agree, a
// small denominator proves it: two fractions that close cannot differ by a
// multiple of the prime.
func (z *Estimate) shortDecimal() (decimal, length) {
	near, r := z.near, &z.residue
	negative := near.hi < 0
	if negative {
		near = near.neg()
	}
	switch {
	case r.isKnown() && r.isIrrational:
		return decimal{}, isLong
	case !r.isKnown() || !near.isClearOfZero() || near.hi >= 1e40:
		return decimal{}, isOpen
	}
	// A place too many only weakens the proof, so the digits before the point are counted low.
	places := fullDigits
	if _, doublings := math.Frexp(near.hi - near.err); doublings > 1 {
		places -= 1 + int(float64(doublings-1)/log2Of10)
	}
	byBoundsAlone := r.most == 1 && int(r.places) <= places && near.hi*math.Pow10(int(r.places)) < 1e27
	if byBoundsAlone {
		places = int(r.places)
	}
	n, err := roundToLimbs(near.mul(doublePowerOfTen(places)))
	if !byBoundsAlone || err > 0.25 {
		if err > prime/8 { // the residue would agree with most numbers that near
			return decimal{}, isOpen
		}
		num := r.num
		if negative {
			num = prime - num
		}
		gap := n.gapTo(mulMod(mulMod(num, powerOfTenMod(places)), inverseMod(r.den)))
		if math.Abs(float64(gap)) > 2*err+2 {
			return decimal{}, isLong
		}
		n[2] += gap
	}
	d := newDecimal(negative, n.digits(), -int64(places))
	distance := (3*err + 3) / math.Pow10(places)
	switch {
	case !(distance*math.Pow10(max(int(r.places), int(-d.exponent), 0))*r.most < prime/2):
		return decimal{}, isOpen
	case !d.printsInFull():
		return decimal{}, isLong
	}
	return d, isShort
}

func doublePowerOfTen(n int) double {
	const exactUpTo = 22
	if n <= exactUpTo {
		return double{hi: math.Pow10(n)}
	}
	return double{hi: math.Pow10(exactUpTo)}.mul(double{hi: math.Pow10(n - exactUpTo)})
}

func powerOfTenMod(n int) uint64 {
	return mulMod(mulMod(uint64(powersOfTen[n/3]), uint64(powersOfTen[n/3])), uint64(powersOfTen[n-n/3*2]))
}

// limbs is a positive whole number of up to 42 digits, as three digits in base
// 10^14, highest first. They may be negative or too large.
type limbs [3]int64

const (
	limbDigits = 14
	limbBase   = 1e14
)

// roundToLimbs returns a whole number within err + 1/2 of x.
func roundToLimbs(x double) (n limbs, err float64) {
	for i, weight := range [...]double{doublePowerOfTen(2 * limbDigits), {hi: limbBase}} {
		digit := math.RoundToEven(x.hi / weight.hi)
		n[i], x = int64(digit), x.add(weight.mul(double{hi: -digit}))
	}
	n[2] = int64(math.RoundToEven(x.hi))
	return n, x.err + math.Abs(x.lo)
}

// gapTo returns the least number that, added to n, gives the residue r.
func (n limbs) gapTo(r uint64) int64 {
	own := addMod(mulMod(addMod(mulMod(intMod(n[0]), limbBase), intMod(n[1])), limbBase), intMod(n[2]))
	gap := int64(addMod(r, prime-own))
	if gap > prime/2 {
		return gap - prime
	}
	return gap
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
