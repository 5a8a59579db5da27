package evaluator_test

import (
	"fmt"
	"math"
	"math/big"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

var literals = rapid.OneOf(
	rapid.StringMatching(`[0-9]{1,2}`),
	rapid.StringMatching(`[0-9]\.[0-9]{1,4}`),
	rapid.StringMatching(`[0-9]{15,22}(\.[0-9]{1,5})?`),
	rapid.StringMatching(`[1-9]e-?[0-3]?[0-9]`),
	rapid.SampledFrom([]string{"9223372036854775807", "9223372036854775808", "9007199254740993", "2305843009213693951"}),
)

// drawProgram returns bindings that build on each other, and their value by
// big.Rat, which is nil after a division by zero.
func drawProgram(t *rapid.T) (string, *big.Rat) {
	var source strings.Builder
	var values []*big.Rat
	operand := func() (string, *big.Rat) {
		if len(values) > 0 && rapid.Bool().Draw(t, "reuse") {
			i := len(values) - 1 - rapid.IntRange(0, len(values)-1).Draw(t, "back")
			return fmt.Sprint("v", i), values[i]
		}
		text := literals.Draw(t, "literal")
		value, _ := new(big.Rat).SetString(text)
		return text, value
	}
	for i := range rapid.IntRange(1, 9).Draw(t, "steps") {
		xText, x := operand()
		yText, y := operand()
		operator := rapid.SampledFrom([]string{"+", "-", "*", "/", "//"}).Draw(t, "operator")
		fmt.Fprintf(&source, "v%d = %s %s %s; ", i, xText, operator, yText)
		z := new(big.Rat)
		switch {
		case operator == "+":
			z.Add(x, y)
		case operator == "-":
			z.Sub(x, y)
		case operator == "*":
			z.Mul(x, y)
		case y.Sign() == 0:
			return source.String() + "0", nil
		default:
			z.Quo(x, y)
		}
		if operator == "//" {
			z.SetInt(new(big.Int).Div(z.Num(), z.Denom()))
		}
		values = append(values, z)
	}
	return fmt.Sprint(&source, "v", len(values)-1), values[len(values)-1]
}

func TestAgainstBigRat(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		source, want := drawProgram(t)
		p := parse(t, source)
		v, err := trueValue(p)
		truth, measureErr := measure(p)
		if want == nil {
			require.ErrorContains(t, err, "division by zero")
			require.Equal(t, err, measureErr)
			return
		}
		require.NoError(t, err)
		require.NoError(t, measureErr)

		nearest, _ := want.Float64()
		require.Equal(t, nearest, v.Float64())
		require.Equal(t, want.IsInt(), v.IsWhole())
		if places, terminates := want.FloatPrec(); terminates {
			if full := want.FloatString(places); want.IsInt() || len(strings.TrimLeft(full, "-0")) <= 41 {
				require.Equal(t, full, v.String())
			}
		}
		fraction, _ := v.Fraction()
		require.Equal(t, want.RatString(), fraction)

		require.Equal(t, want.Sign() == 0, truth.Zero)
		if truth.Whole || math.Abs(nearest) < 1<<63 {
			require.Equal(t, want.IsInt(), truth.Whole)
		}
		if size := math.Abs(nearest); 1e-280 < size && size < 1e300 {
			rat := func(f float64) *big.Rat { return new(big.Rat).SetFloat64(f) }
			off := new(big.Rat).Sub(want, new(big.Rat).Add(rat(truth.Hi), rat(truth.Lo)))
			require.LessOrEqual(t, off.Abs(off).Cmp(rat(truth.Err)), 0)
			require.Less(t, truth.Err, 1e-18*size)
		}
	})
}

// Measure takes a shortcut through these functions that Value does not.
func TestMeasureBoundsFunctions(t *testing.T) {
	calls := []string{"exp(x)", "ln(x)", "sin(x)", "cos(x)", "tan(x)", "atan(x)", "log2(x)", "log(7, x)", "x^0.37", "1.5^x", "sqrt(x)"}
	operands := []string{"%s", "1 + %s", "%s * pi", "%s + 1e12/7 - 1e12/7"}
	rapid.Check(t, func(t *rapid.T) {
		x := rapid.StringMatching(`-?[1-9]\.[0-9]{0,3}[0-9]e(0|1|2|8|-[0-9]|-1[0-9])`).Draw(t, "x")
		x = fmt.Sprintf(rapid.SampledFrom(operands).Draw(t, "operand"), x)
		source := "x = " + x + "; " + rapid.SampledFrom(calls).Draw(t, "call")
		truth, measureErr := measure(parse(t, source))
		_, err := trueValue(parse(t, source))
		require.Equal(t, err, measureErr)
		if err != nil || math.IsInf(truth.Hi, 0) || truth.Err < 1e-300 {
			return
		}
		off, err := trueValue(parse(t, fmt.Sprintf("%s - (%.200g) - (%.200g)", source, truth.Hi, truth.Lo)))
		require.NoError(t, err)
		require.LessOrEqual(t, math.Abs(off.Float64()), truth.Err)
	})
}

// Each identity ties one function's bounds to another's, far past float64's
// digits: bounds that miss the truth would leave something other than zero.
func TestIdentities(t *testing.T) {
	identities := []string{
		"exp(ln(x)) - x",
		"sin(2*x) - 2*sin(x)*cos(x)",
		"tan(atan(x)) - x",
		"sin(asin(x/(x+1))) - x/(x+1)",
		"sinh(asinh(-x)) + x",
		"cosh(acosh(x+1)) - x - 1",
		"tanh(atanh(x/(x+1))) - x/(x+1)",
		"cbrt(x)^3 - sqrt(x+pi)^2 + pi",
	}
	rapid.Check(t, func(t *rapid.T) {
		x := rapid.StringMatching(`[1-9]\.[0-9]{3}e-?[0-9]`).Draw(t, "x")
		// The sum with 1e-200 shows 200 zeros, and spares the highest precision.
		v, err := trueValue(parse(t, "x = "+x+"; 1e-200 + "+rapid.SampledFrom(identities).Draw(t, "identity")))
		require.NoError(t, err)
		require.Equal(t, "1e-200", v.String())
	})
}
