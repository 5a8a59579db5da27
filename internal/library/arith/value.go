// Package arith does arithmetic on true values. Package number is its public face.
//
// A [Value] is exact where it can be: a fraction, or a fraction times a square
// root and powers of pi and e. Anything else lies between two bounds, which
// every operation rounds outwards. A [Context] does the arithmetic, within a
// budget of work, and refuses what its bounds cannot decide. An [Estimate] is a
// shortcut in machine words that settles most programs without either.
package arith

import (
	"math"
	"math/big"
)

// Value is a real number. Values are immutable, and the zero Value is 0.
// Equal numbers need not be equal under ==.
type Value struct {
	// With no form, the value is num/(denLessOne+1).
	num, denLessOne int64
	// form is nil, *big.Rat, *multiple or *bounded; or else, until it is built,
	// *decimal or *deferred. Of these only a *bounded can be zero.
	form any
}

// Int returns n.
func Int(n int64) Value {
	if n == math.MinInt64 {
		return Value{form: big.NewRat(n, 1)}
	}
	return Value{num: n}
}

func (v Value) small() (small, bool) { return small{v.num, v.denLessOne + 1}, v.form == nil }

// is reports whether v is exactly the small whole number n.
func (v Value) is(n int64) bool {
	s, ok := v.small()
	product, fits := mul64(n, s.den)
	return ok && fits && s.num == product
}

// built returns v in a form that arithmetic can use.
func (v Value) built() Value {
	switch form := v.form.(type) {
	case *decimal:
		return form.build()
	case *deferred:
		return form.build()
	}
	return v
}

// rat returns a rational value in lowest terms, and otherwise nil.
func (v Value) rat() *big.Rat {
	v = v.built()
	if s, ok := v.small(); ok {
		s = s.reduced()
		return lowestTerms(big.NewInt(s.num), big.NewInt(s.den))
	}
	r, _ := v.form.(*big.Rat)
	return r
}

func (v Value) isRational() bool {
	_, large := v.form.(*big.Rat)
	return large || v.form == nil
}

// Float64 returns the nearest float64, which is infinite past float64's range.
func (v Value) Float64() float64 {
	if s, ok := v.small(); ok {
		if f, sure := s.float64(); sure {
			return f
		}
	}
	var f float64
	switch form := v.form.(type) {
	case *decimal:
		f = form.float64()
	case *deferred:
		f = form.near.hi
	case nil, *big.Rat:
		f = ratFloat64(v.rat())
	default:
		f, _ = v.approximation().Float64()
	}
	if f == 0 {
		return 0 // never -0
	}
	return f
}

// ratFloat64 spares a long division where the lengths alone put r outside float64's range.
func ratFloat64(r *big.Rat) float64 {
	if exponent := r.Num().BitLen() - r.Denom().BitLen(); exponent > 1100 || exponent < -1100 {
		return math.Ldexp(float64(r.Sign()), exponent)
	}
	f, _ := r.Float64()
	return f
}

// approximation returns a number so close to v that it has the same printed digits.
func (v Value) approximation() *big.Float { return NewContext().enclose(v).representative() }

// Int64 returns the value if it is exactly a whole number that fits.
func (v Value) Int64() (int64, bool) {
	if d, ok := v.form.(*decimal); ok && d.exponent >= 0 && d.magnitude() <= smallDigits {
		v = d.build()
	}
	if s, ok := v.small(); ok && s.isWhole() {
		return s.num / s.den, true
	}
	if r, ok := v.form.(*big.Rat); ok && r.IsInt() && r.Num().IsInt64() {
		return r.Num().Int64(), true
	}
	return 0, false
}

// Sign returns -1, 0 or 1. A value that is zero within rounding gives 0.
func (v Value) Sign() int {
	switch form := v.form.(type) {
	case *big.Rat:
		return form.Sign()
	case *multiple:
		return form.times.Sign()
	case *bounded:
		return form.sign()
	case *decimal:
		if form.negative {
			return -1
		}
		return 1
	case *deferred:
		return int(math.Copysign(1, form.near.hi))
	}
	return int(max(-1, min(1, v.num)))
}

// IsExact reports whether v is known as a fraction.
func (v Value) IsExact() bool {
	_, isLiteral := v.form.(*decimal)
	return isLiteral || v.built().isRational()
}

// IsBounded reports whether v is known only as bounds, which more precision could narrow.
func (v Value) IsBounded() bool {
	_, ok := v.form.(*bounded)
	return ok
}

// IsWhole reports whether v is known to be a whole number.
func (v Value) IsWhole() bool {
	switch form := v.form.(type) {
	case *big.Rat:
		return form.IsInt()
	case *decimal:
		return form.exponent >= 0
	}
	s, ok := v.small()
	return ok && s.isWhole()
}

// Neg returns -v.
func (v Value) Neg() Value {
	switch form := v.form.(type) {
	case *big.Rat:
		return fromRat(new(big.Rat).Neg(form))
	case *multiple:
		return Value{form: &multiple{form.times.Neg(), form.unit}}
	case *bounded:
		return Value{form: &bounded{form.neg(), form.scale}}
	case *decimal:
		return Value{form: &decimal{!form.negative, form.digits, form.exponent}}
	case *deferred:
		return form.build().Neg()
	}
	return Value{num: -v.num, denLessOne: v.denLessOne}
}

// Add returns v+w.
func (v Value) Add(w Value) (Value, error) { return apply((*Context).Add, v, w) }

// Sub returns v-w.
func (v Value) Sub(w Value) (Value, error) { return apply((*Context).Sub, v, w) }

// Mul returns v*w.
func (v Value) Mul(w Value) (Value, error) {
	if product, ok := scaleLiteral(v, w); ok {
		return product.value()
	}
	return apply((*Context).Mul, v, w)
}

// Div returns v/w.
func (v Value) Div(w Value) (Value, error) {
	if s, ok := w.small(); ok && s.num != 0 {
		return v.Mul(s.inverse().value())
	}
	return apply((*Context).Div, v, w)
}

func apply(op func(*Context, Value, Value) Value, x, y Value) (Value, error) {
	for c := NewContext(); ; {
		result := op(c, x, y)
		c.Vouch(result)
		if c.Err() == nil {
			return result, nil
		}
		if !c.Refine() {
			return Value{}, c.Err()
		}
	}
}
