package arith

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// twin is one number, both estimated and computed.
type twin struct {
	estimate Estimate
	value    Value
	text     string
}

var twinOperations = []struct {
	format string
	quick  func(z, x, y *Estimate) bool
	exact  func(c *Context, x, y Value) Value
}{
	{"(%s + %s)", (*Estimate).Add, (*Context).Add},
	{"(%s - %s)", (*Estimate).Sub, (*Context).Sub},
	{"(%s * %s)", (*Estimate).Mul, (*Context).Mul},
	{"(%s / %s)", (*Estimate).Div, (*Context).Div},
	{"(%s)^(%s)", (*Estimate).Pow, (*Context).Pow},
}

func newTwin(text string) *twin {
	x := &twin{text: text}
	_ = x.value.UnmarshalText([]byte(text))
	x.estimate.Set(x.value)
	return x
}

func (x *twin) requireBounded(t *testing.T, c *Context) {
	t.Helper()
	near := x.estimate.near
	off, _ := c.sub(c.sub(c.enclose(x.value), floatPoint(near.hi)), floatPoint(near.lo)).magnitude().Float64()
	require.LessOrEqual(t, off, near.err, x.text)
}

func pick(r *rand.Rand, texts ...string) string { return texts[r.IntN(len(texts))] }

// Operands are used again, and are rich in twos and fives, so that many results cancel or terminate.
func TestEstimatesHoldAndPrintTheTrueValue(t *testing.T) {
	r, short := rand.New(rand.NewPCG(5, 6)), 0
	for range 1500 {
		c := NewContext()
		var known []*twin
		for range 3 {
			random := fmt.Sprintf("%.*f", r.IntN(10), (r.Float64()-0.2)*[]float64{1, 2, 1e3, 1e9}[r.IntN(4)])
			known = append(known, newTwin(pick(r, random, random, pick(r, "1", "3", "1.024", "0.0625", "4294967296", "390625", "1.0001", "1e-17", "12345678901234567890.5"))))
		}
		for range 10 {
			op := twinOperations[r.IntN(len(twinOperations))]
			x, y := known[r.IntN(len(known))], known[r.IntN(len(known))]
			if op.format == "(%s)^(%s)" {
				y = newTwin(pick(r, "2", "3", "4", "-3", "11", "-60", "360", "0.25", "0.2", "0.5", "-0.37", "2.6", "1/3", "1/30", "1/36500"))
			}
			z := &twin{text: fmt.Sprintf(op.format, x.text, y.text)}
			if !op.quick(&z.estimate, &x.estimate, &y.estimate) {
				continue
			}
			if z.value = op.exact(c, x.value, y.value); c.Err() != nil {
				break
			}
			known = append(known, z)
			if z.estimate.isExact() {
				continue
			}
			z.requireBounded(t, c)
			if text, ok := z.estimate.Append(nil); ok {
				require.Equal(t, z.value.String(), string(text), z.text)
			}
			if _, length := z.estimate.shortDecimal(); length == isShort {
				short++
			}
		}
	}
	require.Greater(t, short, 500)
}

func TestLogarithmsAreBoundedClosely(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for range 5000 {
		c, size := NewContext(), []float64{1e-9, 1e-4, 1e-2, 1, 500}[r.IntN(5)]
		x := newTwin(fmt.Sprintf("%.15e", math.Exp(size*(2*r.Float64()-1))))
		z := &twin{value: c.Ln(x.value), text: x.text}
		require.True(t, z.estimate.Ln(&x.estimate), x.text)
		z.requireBounded(t, c)
		require.Less(t, z.estimate.near.err, 1e-26, x.text)
	}
	var z Estimate
	require.False(t, z.Ln(wholeEstimate(0)) || z.Ln(wholeEstimate(-2)))
}
