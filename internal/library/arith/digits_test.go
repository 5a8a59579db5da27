package arith

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestFloatsPrintAsStrconvDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for range 100_000 {
		short := float64(r.Int64N(powersOfTen[1+r.IntN(17)])) / math.Pow10(r.IntN(20))
		dyadic := math.Ldexp(float64(r.Int64N(1<<(1+r.IntN(53)))), -r.IntN(60))
		for _, f := range []float64{short, math.Nextafter(short, 0), math.Nextafter(short, 1e20), dyadic, -math.Exp(52*r.Float64() - 14)} {
			if size := math.Abs(f); size < 1e-6 || size >= exponentFrom {
				continue
			}
			if got, want := string(appendFloat(nil, f)), strconv.FormatFloat(f, 'f', -1, 64); got != want {
				t.Fatalf("%s prints as %s", want, got)
			}
		}
	}
}
