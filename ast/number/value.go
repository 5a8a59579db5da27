// Package number holds the true value of an expression.
package number

import (
	"fmt"
	"math/big"
)

// Value is a real number. Values are immutable, and the zero Value is 0.
type Value struct{ rat *big.Rat }

// Int returns n.
func Int(n int64) Value { return Value{big.NewRat(n, 1)} }

// Parse reads a decimal such as 12, -017, .5, 5. or 4e-3, keeping every digit.
func Parse(text string) (Value, error) {
	rat, ok := new(big.Rat).SetString(text)
	if !ok {
		return Value{}, fmt.Errorf("%q is not a number", text)
	}
	return Value{rat}, nil
}

// Float64 returns the nearest float64, which is infinite past float64's range.
func (v Value) Float64() float64 {
	if v.rat == nil {
		return 0
	}
	f, _ := v.rat.Float64()
	return f
}
