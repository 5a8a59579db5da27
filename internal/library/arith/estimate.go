package arith

import (
	"math"
	"math/big"
)

// Estimate is a number in a few machine words: an exact fraction while that
// fits, and then about 30 digits with an error bound. Its arithmetic takes
// nanoseconds and does not allocate.
//
// As in math/big, a method sets its receiver, which may also be an operand. It
// returns false for a fault, or a result that it cannot bound, and leaves the
// question to a [Context]. The zero Estimate is not a number.
type Estimate struct {
	exact   small // den is 0 if the number is not known exactly
	near    double
	residue residue
}

func wholeEstimate(n int64) *Estimate { return &Estimate{exact: small{n, 1}} }

func (z *Estimate) isExact() bool { return z.exact.den != 0 }

// IsSet is false of the zero Estimate.
func (z *Estimate) IsSet() bool { return z.isExact() || z.near.hi != 0 || z.near.err != 0 }

func (z *Estimate) isZero() bool { return z.isExact() && z.exact.num == 0 }

func (z *Estimate) double() double {
	if z.isExact() {
		return z.exact.double()
	}
	return z.near
}

// residueIn returns the residue, which for an exact number is worked out in room.
func (z *Estimate) residueIn(room *residue) *residue {
	if z.isExact() {
		room.setSmall(z.exact)
		return room
	}
	return &z.residue
}

func (z *Estimate) setNear(near double) bool {
	z.exact.den, z.near = 0, near
	return near.inRange()
}

func (z *Estimate) setParts(near double, r residue) bool {
	z.residue = r
	return z.setNear(near)
}

// Set sets z to v.
func (z *Estimate) Set(v Value) bool {
	if v.form == nil {
		z.exact = small{v.num, v.denLessOne + 1}
		return true
	}
	return z.setLarge(v)
}

func (z *Estimate) setLarge(v Value) bool {
	const maxBits = 1024
	switch form := v.form.(type) {
	case *decimal:
		return z.setDecimal(form)
	case *deferred:
		return z.Set(form.build())
	case *big.Rat:
		return height(form) <= maxBits && z.setParts(v.double(), ratResidue(form))
	case *bounded:
		return form.isNarrow() && z.setResult(v.double(), false)
	case *multiple:
		switch {
		case !form.times.is(1):
		case form.unit == unitPi:
			return z.setResult(doublePi, false)
		case form.unit == unitE:
			return z.setResult(doubleE, false)
		}
	}
	return false
}

func (z *Estimate) setDecimal(d *decimal) bool {
	*z = *wholeEstimate(0)
	for digits := d.digits; digits != ""; {
		n := min(len(digits), smallDigits)
		if !z.Mul(z, wholeEstimate(powersOfTen[n])) || !z.Add(z, wholeEstimate(appendDigits(0, digits[:n]))) {
			return false
		}
		digits = digits[n:]
	}
	if d.negative {
		z.Neg(z)
	}
	return z.timesPowerOfTen(z, d.exponent)
}

func (z *Estimate) timesPowerOfTen(x *Estimate, n int64) bool {
	var scale Estimate
	switch {
	case 0 <= n && n <= smallDigits:
		scale.exact = small{powersOfTen[n], 1}
	case n < 0 && n >= -smallDigits:
		scale.exact = small{1, powersOfTen[-n]}
	case !scale.wholePow(wholeEstimate(10), n):
		return false
	}
	return z.Mul(x, &scale)
}

// Copy sets z to x.
func (z *Estimate) Copy(x *Estimate) bool {
	if z.exact = x.exact; !x.isExact() {
		z.near, z.residue = x.near, x.residue
	}
	return true
}

// Neg sets z to -x.
func (z *Estimate) Neg(x *Estimate) bool {
	if z.Copy(x); z.isExact() {
		z.exact.num = -z.exact.num
	} else {
		z.near, z.residue.num = z.near.neg(), -z.residue.num
	}
	return true
}

// Add sets z to x+y.
func (z *Estimate) Add(x, y *Estimate) bool {
	if x.isExact() && y.isExact() {
		if sum, fits := x.exact.add(y.exact); fits {
			z.exact = sum
			return true
		}
	}
	if y.isZero() {
		return z.Copy(x)
	}
	var xRoom, yRoom residue
	z.residue.add(x.residueIn(&xRoom), y.residueIn(&yRoom))
	return z.setNear(x.double().add(y.double()))
}

// Sub sets z to x-y.
func (z *Estimate) Sub(x, y *Estimate) bool {
	if x.isExact() && y.isExact() {
		if difference, fits := x.exact.add(small{-y.exact.num, y.exact.den}); fits {
			z.exact = difference
			return true
		}
	}
	var negated Estimate
	return negated.Neg(y) && z.Add(x, &negated)
}

// Mul sets z to x*y.
func (z *Estimate) Mul(x, y *Estimate) bool {
	if x.isZero() || y.isZero() {
		return z.Set(Value{})
	}
	if x.isExact() && y.isExact() {
		if product, fits := x.exact.mul(y.exact); fits {
			z.exact = product
			return true
		}
	}
	var xRoom, yRoom residue
	z.residue.mul(x.residueIn(&xRoom), y.residueIn(&yRoom))
	return z.setNear(x.double().mul(y.double()))
}

// Div sets z to x/y.
func (z *Estimate) Div(x, y *Estimate) bool {
	switch {
	case y.isZero():
		return false
	case y.isExact():
		if quotient, fits := x.exact.mul(y.exact.inverse()); fits && x.isExact() {
			z.exact = quotient
			return true
		}
		return z.Mul(x, &Estimate{exact: y.exact.inverse()})
	case !y.near.isClearOfZero():
		return false
	case x.isZero():
		return z.Set(Value{})
	}
	var room residue
	inverse := y.residue
	inverse.invert(y.near.magnitude())
	z.residue.mul(x.residueIn(&room), &inverse)
	return z.setNear(x.double().div(y.near))
}

// Pow sets z to x^y.
func (z *Estimate) Pow(x, y *Estimate) bool {
	if n, ok := y.whole(); ok {
		return z.wholePow(x, n)
	}
	return z.fractionalPow(x, y)
}

// whole returns the number, if it is known to be whole.
func (z *Estimate) whole() (int64, bool) {
	if z.exact.den == 1 {
		return z.exact.num, true
	}
	if !z.isExact() {
		return 0, false
	}
	return z.exact.num / z.exact.den, z.exact.isWhole()
}

// wholePow is power, but in place: an Estimate is too large to pass about.
func (z *Estimate) wholePow(x *Estimate, n int64) bool {
	switch {
	case n == 0:
		return z.Copy(wholeEstimate(1))
	case n == 1:
		return z.Copy(x)
	case n < 0 && x.isExact() && !x.isZero(): // the inverse of an exact number costs nothing
		z.exact = x.exact.inverse()
		return z.wholePow(z, -n)
	case n < 0:
		return z.Div(wholeEstimate(1), x) && z.wholePow(z, -n)
	case x.isExact():
		if exact, fits := x.exact.pow(uint64(n)); fits {
			z.exact = exact
			return true
		}
	}
	near := x.double().pow(uint64(n))
	z.residue = *x.residueIn(&z.residue)
	z.residue.pow(uint64(n))
	return z.setNear(near) // a power that has left the range never returns to it
}

// Sign returns -1, 0 or 1, and whether that is sure.
func (z *Estimate) Sign() (sign int, sure bool) {
	if z.isExact() {
		return int(max(-1, min(1, z.exact.num))), true
	}
	return int(math.Copysign(1, z.near.hi)), z.near.isClearOfZero()
}

// Compare returns the sign of z-y, and whether that is sure.
func (z *Estimate) Compare(y *Estimate) (sign int, sure bool) {
	var difference Estimate
	if !difference.Sub(z, y) {
		return 0, false
	}
	return difference.Sign()
}

// MayHideExact reports whether a Context might know exactly what z only bounds, as it does sqrt(16).
func (z *Estimate) MayHideExact() bool { return !z.isExact() && !z.residue.isKnown() }

// Exact returns the number, if it is known exactly.
func (z *Estimate) Exact() (Value, bool) { return z.exact.value(), z.isExact() }

// Split is [Value.Split] for a number that is not known exactly. It returns
// false unless the number is good to 18 digits and surely not whole. Past 2^63,
// where a bound can hardly show that, it is enough that a fraction or a function
// went into it and that no float64 can equal it.
func (z *Estimate) Split() (hi, lo, err float64, ok bool) {
	near, size := z.near, math.Abs(z.near.hi)
	madeOfWholes := z.residue.most == 1 && z.residue.places == 0
	mayBeWhole := near.reachesWhole() && (size <= 1<<63 || madeOfWholes || math.Abs(near.lo) <= near.err)
	return near.hi, near.lo, near.err, !z.isExact() && near.err < size*1e-18 && !mayBeWhole
}
