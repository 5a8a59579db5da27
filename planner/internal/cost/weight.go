package cost

import "math/bits"

// Weight is a sum of powers of two. Operands that are ready in rounds d₁, d₂, …
// can be joined in pairs by round ⌈log₂ Σ 2^dᵢ⌉ and no sooner, so their weight
// says when a sum or product is ready, and how much room is left in that round.
//
// Chains run deeper than any machine number reaches, so it is a small floating
// point number that rounds up: a shift above a 32-bit mantissa. Weights compare
// as integers.
type Weight uint64

const mantissaBits = 30

// WeightOf returns 2^round.
func WeightOf(round int32) Weight {
	if round <= mantissaBits {
		return 1 << (round & 31)
	}
	return Weight(round-mantissaBits)<<32 | 1<<mantissaBits
}

// Plus returns w+v.
func (w Weight) Plus(v Weight) Weight {
	if w|v < 1<<mantissaBits {
		return w + v
	}
	return plusLarge(w, v)
}

func plusLarge(w, v Weight) Weight {
	w, v = max(w, v), min(w, v)
	shift, gap := w>>32, min(w>>32-v>>32, 32)
	mantissa := Weight(uint32(w)) + (Weight(uint32(v))+1<<gap-1)>>gap
	for mantissa >= 2<<mantissaBits {
		shift, mantissa = shift+1, (mantissa+1)/2
	}
	return shift<<32 | mantissa
}

// Round returns ⌈log₂ w⌉.
func (w Weight) Round() int32 {
	return int32(w>>32) + int32(bits.Len32(max(uint32(w), 1)-1))
}

// LogUnit is the number of steps of Log to a doubling.
const LogUnit = 16

// Log returns about LogUnit × log₂ w, for w ≥ 1.
func (w Weight) Log() int32 {
	whole := bits.Len32(uint32(w)) - 1
	return (int32(w>>32)+int32(whole)-1)*LogUnit + int32(uint64(uint32(w))*LogUnit>>whole)
}
