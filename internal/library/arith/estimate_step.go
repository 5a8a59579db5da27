package arith

import "math"

// The functions on Estimates that choose or round. Each returns false where the
// bounds reach the point at which its result changes.

// Abs sets z to |x|.
func (z *Estimate) Abs(x *Estimate) bool { return z.withSignOf(x, (*Estimate).Copy, 1) }

// Signum sets z to -1, 0 or 1.
func (z *Estimate) Signum(x *Estimate) bool {
	sign, sure := x.Sign()
	return sure && z.Set(Int(int64(sign)))
}

// Min sets z to the lesser of x and y.
func (z *Estimate) Min(x, y *Estimate) bool { return z.pick(x, y, -1) }

// Max sets z to the greater of x and y.
func (z *Estimate) Max(x, y *Estimate) bool { return z.pick(x, y, 1) }

func (z *Estimate) pick(x, y *Estimate, side int) bool {
	sign, sure := y.Compare(x)
	if sign == side {
		x = y
	}
	return sure && z.Copy(x)
}

// Floor sets z to the greatest whole number that is at most x.
func (z *Estimate) Floor(x *Estimate) bool {
	if x.isExact() {
		return z.Set(Int(x.exact.floor()))
	}
	floor := math.Floor(x.near.hi)
	if floor == x.near.hi {
		floor += math.Floor(x.near.lo)
	}
	return math.Abs(floor) < 1<<53 && !x.near.reachesWhole() && z.Set(Int(int64(floor)))
}

// Ceil sets z to the least whole number that is at least x.
func (z *Estimate) Ceil(x *Estimate) bool { return z.Neg(x) && z.Floor(z) && z.Neg(z) }

// Trunc sets z to x without its fractional part.
func (z *Estimate) Trunc(x *Estimate) bool { return z.withSignOf(x, (*Estimate).Floor, -1) }

// Round sets z to the nearest whole number; halves go away from zero.
func (z *Estimate) Round(x *Estimate) bool { return z.withSignOf(x, (*Estimate).roundUpward, -1) }

var half = Estimate{exact: small{1, 2}}

func (z *Estimate) roundUpward(x *Estimate) bool { return z.Add(x, &half) && z.Floor(z) }

// RoundTo sets z to x rounded to so many decimal places, as Round does.
func (z *Estimate) RoundTo(x, places *Estimate) bool {
	n, ok := places.whole()
	return ok && z.timesPowerOfTen(x, n) && z.Round(z) && z.timesPowerOfTen(z, -n)
}

// withSignOf sets z to f(|x|), and for a negative x multiplies that by parity, which is 1 or -1.
func (z *Estimate) withSignOf(x *Estimate, f func(z, x *Estimate) bool, parity int) bool {
	sign, sure := x.Sign()
	if sign >= 0 {
		return sure && f(z, x)
	}
	return sure && z.Neg(x) && f(z, z) && (parity > 0 || z.Neg(z))
}

// FloorDiv sets z to the floor of x/y.
func (z *Estimate) FloorDiv(x, y *Estimate) bool { return z.Div(x, y) && z.Floor(z) }

// Mod sets z to what FloorDiv leaves over.
func (z *Estimate) Mod(x, y *Estimate) bool {
	var taken Estimate
	return taken.FloorDiv(x, y) && taken.Mul(&taken, y) && z.Sub(x, &taken)
}
