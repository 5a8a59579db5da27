package arith

import (
	"math"
	"math/big"
	"math/bits"
)

// residue is what an Estimate knows of a number besides its bounds: enough, in a
// few words, to prove that the number is or is not a short decimal.
//
// A fraction is 2^twos * num/den, with num and den odd. Bounds hold its leading
// digits, and the residue holds the last bits of those terms, which wrap around as
// machine words do. (This is 2-adic arithmetic.) Pi, e and other irrational numbers
// take part as arbitrary fractions, so that whatever a Context would work out to a
// fraction has that fraction's residue. A den of 0 says that nothing is known.
type residue struct {
	num, den uint64
	// The number is whole when multiplied by 10^places and some factor up to most,
	// which is infinite if it may be irrational.
	most   float64
	twos   int32
	places uint8
	// sure is how many of the last bits of num/den are right, since a sum that cancels
	// loses some. If none is, the number may have more twos, or be zero.
	sure uint8
	// hasRoot says that a square root went in. Two of them may cancel where their residues do not.
	hasRoot bool
	// isIrrational says that just one irrational number went in, and met nothing that could cancel it.
	isIrrational bool
}

const (
	maxTwos = 1 << 30
	// manyPlaces is where places stop being counted, since they prove nothing.
	manyPlaces = math.MaxUint8
)

// irrational returns the residue that stands for a number which a Context cannot cancel.
func irrational(near double) residue {
	return residue{num: math.Float64bits(near.hi) | 1, den: 1, most: math.Inf(1), sure: 64, isIrrational: true}
}

func (z *residue) isKnown() bool { return z.den != 0 }

func (z *residue) setSmall(x small) {
	above, below := bits.TrailingZeros64(uint64(x.num)), bits.TrailingZeros64(uint64(x.den))
	rest, places := x.den, below
	switch {
	case places == 0 || places > smallDigits:
		places = 0
	case rest == powersOfTen[places]: // as for any decimal, and with no division
		rest = 1
	case rest%powersOfTen[places] == 0:
		rest /= powersOfTen[places]
	default:
		places = 0
	}
	z.num, z.den, z.twos, z.sure = uint64(x.num>>above), uint64(x.den>>below), int32(above-below), 64
	z.most, z.places, z.hasRoot, z.isIrrational = float64(rest), uint8(places), false, false
	if x.num == 0 {
		z.twos, z.sure = maxTwos, 0
	}
}

// ratResidue needs r to be other than zero.
func ratResidue(r *big.Rat) residue {
	odd := func(n *big.Int) uint64 {
		n = new(big.Int).Rsh(n, n.TrailingZeroBits())
		return n.And(n, new(big.Int).SetUint64(math.MaxUint64)).Uint64()
	}
	most, _ := r.Denom().Float64()
	twos := int32(r.Num().TrailingZeroBits()) - int32(r.Denom().TrailingZeroBits())
	return residue{num: odd(r.Num()), den: odd(r.Denom()), most: most, twos: twos, sure: 64}
}

func (z *residue) add(x, y *residue) {
	if x.twos > y.twos {
		x, y = y, x
	}
	shift := uint(int64(y.twos) - int64(x.twos))
	num, sure := x.num*y.den+y.num*x.den<<shift, min(uint(x.sure), uint(y.sure)+shift)
	cancelled := min(uint(bits.TrailingZeros64(num)), sure)
	z.combine(x, y, num>>cancelled, int64(x.twos)+int64(cancelled), uint8(sure-cancelled), max(x.places, y.places))
}

func (z *residue) mul(x, y *residue) {
	z.combine(x, y, x.num*y.num, int64(x.twos)+int64(y.twos), min(x.sure, y.sure), uint8(min(int(x.places)+int(y.places), manyPlaces)))
	z.isIrrational = z.isIrrational && z.sure > 0 // else a factor may be zero
}

func (z *residue) combine(x, y *residue, num uint64, twos int64, sure, places uint8) {
	if x.hasRoot && y.hasRoot || abs64(twos) > maxTwos {
		*z = residue{}
		return
	}
	z.isIrrational = x.isIrrational && y.most <= math.MaxFloat64 || y.isIrrational && x.most <= math.MaxFloat64
	z.num, z.den, z.most, z.twos = num, x.den*y.den, x.most*y.most, int32(twos)
	z.places, z.sure, z.hasRoot = places, sure, x.hasRoot || y.hasRoot
}

// pow raises z to the power of n >= 2.
func (z *residue) pow(n uint64) {
	if z.hasRoot || math.Abs(float64(z.twos))*float64(n) > maxTwos {
		*z = residue{}
		return
	}
	// Picking each factor by an index spares a branch that no processor could foresee.
	nums, dens, mosts := [2]uint64{1, z.num}, [2]uint64{1, z.den}, [2]float64{1, z.most}
	num, den, most := z.num, z.den, z.most
	for bit := bits.Len64(n) - 2; bit >= 0; bit-- {
		i := n >> uint(bit) & 1
		num, den, most = num*num*nums[i], den*den*dens[i], most*most*mosts[i]
	}
	z.num, z.den, z.most, z.twos, z.isIrrational = num, den, most, z.twos*int32(n), false
	z.places = uint8(min(uint64(z.places)*min(n, manyPlaces), manyPlaces))
}

// invert is for a number of at most this size.
func (z *residue) invert(size float64) {
	z.num, z.den, z.most, z.twos, z.places = z.den, z.num, max(2, size*z.tens()*z.most), -z.twos, 0
	if z.sure == 0 || z.num == 0 {
		z.den = 0
	}
}

// tens returns 10^places.
func (z *residue) tens() float64 {
	if z.places == manyPlaces {
		return math.Inf(1)
	}
	return math.Pow10(int(z.places))
}

// lastBits returns the last bits of the number times 10^places, and how many of them
// are sure. That product must have no 2 left in its denominator.
func (z *residue) lastBits(places int) (last uint64, sure uint) {
	inverse := 3*z.den ^ 2 // right to 5 bits, which each step of Newton's method doubles
	for range 4 {
		inverse *= 2 - z.den*inverse
	}
	shift := uint(int(z.twos) + places)
	return z.num * inverse * decimalScales[places].fives << shift, min(64, shift+uint(z.sure))
}
