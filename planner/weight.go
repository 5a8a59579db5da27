package planner

import "math/bits"

// weight is a sum of powers of two. Operands that are ready in rounds d₁, d₂, …
// can be joined in pairs by round ⌈log₂ Σ 2^dᵢ⌉ and no sooner, so their weight
// says when a sum or product is ready, and how much room is left in that round.
//
// Chains run deeper than any machine number reaches, so it is a small floating
// point number that rounds up: a shift above a 32-bit mantissa. Weights compare
// as integers.
type weight uint64

const mantissaBits = 30

// weightOf returns 2^depth.
func weightOf(depth int32) weight {
	if depth <= mantissaBits {
		return 1 << depth
	}
	return weight(depth-mantissaBits)<<32 | 1<<mantissaBits
}

func (w weight) plus(v weight) weight {
	if (w|v)>>mantissaBits == 0 {
		return w + v
	}
	return w.plusLarge(v)
}

func (w weight) plusLarge(v weight) weight {
	w, v = max(w, v), min(w, v)
	shift, gap := w>>32, min(w>>32-v>>32, 32)
	mantissa := weight(uint32(w)) + (weight(uint32(v))+1<<gap-1)>>gap
	for mantissa >= 2<<mantissaBits {
		shift, mantissa = shift+1, (mantissa+1)/2
	}
	return shift<<32 | mantissa
}

// depth returns ⌈log₂ w⌉.
func (w weight) depth() int32 {
	return int32(w>>32) + int32(bits.Len32(max(uint32(w), 1)-1))
}

// logUnit is the number of steps of log to a doubling.
const logUnit = 16

// log returns about logUnit × log₂ w, for w ≥ 1.
func (w weight) log() int32 {
	whole := bits.Len32(uint32(w)) - 1
	return (int32(w>>32)+int32(whole)-1)*logUnit + int32(uint64(uint32(w))*logUnit>>whole)
}

// minus returns w-v, or w where they are too large to subtract exactly.
func (w weight) minus(v weight) weight {
	if w>>32 != 0 {
		return w
	}
	return w - min(v, w)
}
