package arith

import "math/big"

// Floor returns the greatest whole number that is at most x.
func (c *Context) Floor(x Value) Value {
	x = c.build(x)
	if s, ok := x.small(); ok {
		return Int(s.floor())
	}
	if r := x.rat(); r != nil {
		if !c.spend(quotientCost(r.Num(), r.Denom())) {
			return Value{}
		}
		return c.whole(new(big.Int).Div(r.Num(), r.Denom()))
	}
	bounds := c.enclose(x)
	if exponent(bounds.magnitude()) > int(c.precision()) {
		return c.fail(errImprecise)
	}
	floor := floorFloat(bounds.lo)
	if floor.Cmp(floorFloat(bounds.hi)) != 0 {
		return c.fail(errNearStep)
	}
	return c.whole(floor)
}

func floorFloat(x *big.Float) *big.Int {
	n, accuracy := x.Int(nil)
	if accuracy == big.Above {
		n.Sub(n, big.NewInt(1))
	}
	return n
}

// Ceil returns the least whole number that is at least x.
func (c *Context) Ceil(x Value) Value { return c.Neg(c.Floor(c.Neg(x))) }

// Trunc returns x without its fractional part.
func (c *Context) Trunc(x Value) Value { return c.withSignOf(x, c.Floor(c.Abs(x))) }

// Round returns the nearest whole number; halves go away from zero.
func (c *Context) Round(x Value) Value {
	if r, isLarge := x.form.(*big.Rat); isLarge && height(r) <= MaxDenominatorBits { // in whole numbers, which need no gcd
		num, den := c.Abs(c.whole(r.Num())), c.whole(r.Denom())
		return c.withSignOf(x, c.FloorDiv(c.Add(num, c.FloorDiv(den, Int(2))), den))
	}
	return c.withSignOf(x, c.Floor(c.Add(c.Abs(x), ratio(1, 2))))
}

// RoundTo rounds x to so many decimal places, as Round does.
func (c *Context) RoundTo(x, places Value) Value {
	c.needWhole(places, "the number of decimal places must be whole")
	scale := c.Pow(Int(10), c.Abs(places))
	if places.Sign() < 0 {
		return c.Mul(c.Round(c.Div(x, scale)), scale)
	}
	return c.Div(c.Round(c.Mul(x, scale)), scale)
}

// withSignOf completes an odd function of x from its value at |x|.
func (c *Context) withSignOf(x, magnitude Value) Value {
	switch {
	case x.Sign() < 0:
		return c.Neg(magnitude)
	case x.Sign() == 0 && !magnitude.is(0): // x has bounds on both sides of zero
		return c.bound(around(c.enclose(magnitude).magnitude()))
	}
	return magnitude
}

// FloorDiv returns the floor of x/y.
func (c *Context) FloorDiv(x, y Value) Value {
	x, y = c.build(x), c.build(y)
	if _, _, ok := bothSmall(x, y); ok || !x.IsWhole() || !y.IsWhole() || y.is(0) {
		return c.Floor(c.Div(x, y))
	}
	// One division, where the fraction x/y would need a gcd and could outgrow its limit.
	num, den := x.rat().Num(), y.rat().Num()
	if !c.spend(quotientCost(num, den)) {
		return Value{}
	}
	quotient, rest := new(big.Int).QuoRem(num, den, new(big.Int))
	if rest.Sign()*den.Sign() < 0 {
		quotient.Sub(quotient, big.NewInt(1))
	}
	return c.whole(quotient)
}

// Mod returns what FloorDiv leaves over, which has the sign of y.
func (c *Context) Mod(x, y Value) Value { return c.Sub(x, c.Mul(y, c.FloorDiv(x, y))) }

// GCD returns the greatest common divisor of two whole numbers.
func (c *Context) GCD(x, y Value) Value {
	const message = "common divisors and multiples need whole numbers"
	if !c.needWhole(x, message) || !c.needWhole(y, message) {
		return Value{}
	}
	if a, b, ok := bothSmall(x, y); ok {
		return Int(gcd64(abs64(a.floor()), abs64(b.floor())))
	}
	gcd, ok := c.gcd(x.rat().Num(), y.rat().Num())
	if !ok {
		return c.fail(errTooHard)
	}
	return c.whole(gcd)
}

// LCM returns the least common multiple of two whole numbers.
func (c *Context) LCM(x, y Value) Value {
	gcd := c.GCD(x, y)
	if gcd.is(0) {
		return gcd
	}
	return c.Abs(c.Mul(x, c.FloorDiv(y, gcd)))
}

// needWhole faults, with message, unless x is exactly whole.
func (c *Context) needWhole(x Value, message string) bool {
	if !c.IsWhole(x) {
		c.fail(&Error{Fault: Domain, Message: message})
	}
	return c.err == nil
}

// IsWhole reports whether x is a whole number, and faults if its bounds reach one.
func (c *Context) IsWhole(x Value) bool {
	if x = c.build(x); x.IsBounded() {
		c.Floor(x)
		c.Ceil(x)
	}
	return x.IsWhole()
}
