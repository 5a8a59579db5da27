package arith

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// Printing through strconv alone takes a quarter of the time of a table's row. These
// functions give the same text for numbers of ordinary size, in a quarter of that.

// exponentFrom is where plain digits would pass for a whole number that is known in full.
const exponentFrom = 1e16

// appendFloat appends the shortest decimal that reads back as f.
func appendFloat(dst []byte, f float64) []byte {
	if size := math.Abs(f); size == 0 || 1e-6 <= size && size < exponentFrom {
		if n, places, ok := shortestDigits(size); ok {
			return appendDecimal(dst, f < 0, n, places)
		}
		return strconv.AppendFloat(dst, f, 'f', -1, 64)
	}
	// strconv pads an exponent to two digits.
	dst = strconv.AppendFloat(dst, f, 'e', -1, 64)
	if n := len(dst); dst[n-3] == '-' && dst[n-2] == '0' {
		return append(dst[:n-2], dst[n-1])
	}
	return dst
}

// shortestDigits returns that decimal as n/10^places, for 0 <= f < exponentFrom. It
// leaves every tie to strconv, and a power of two, whose neighbours are unevenly far.
func shortestDigits(f float64) (n uint64, places int, ok bool) {
	const margin = 1e-9 // far more than the rounding of any distance below
	word := math.Float64bits(f)
	// So many places make the gap between float64s from 1 to 10.
	places = -((int(word>>52) - 1075) * 78913 >> 18) // log10(2) is about 78913/2^18
	if places < 0 || places > exactPowersOfTen || word<<12 == 0 {
		return 0, 0, false
	}
	scale := decimalScales[places].tens.hi
	hi := float64(f * scale) // whole, since it is at least 2^52
	lo, reach := math.FMA(f, scale, -hi), math.Float64frombits(word>>52<<52)*0x1p-53*scale
	units := math.RoundToEven(lo)
	n, lo = uint64(int64(hi)+int64(units)), lo-units

	// At most one multiple of ten is within reach, and if it is, nothing is shorter.
	tens := (n + 5) / 10 * 10
	distance := math.Abs(float64(int64(tens-n)) - lo)
	if n%10 == 5 && lo < 0 {
		tens, distance = tens-10, 5+lo
	}
	ok = math.Abs(distance-reach) > margin && math.Abs(lo) < 0.5-margin
	if distance < reach {
		n = tens
	}
	return n, places, ok
}

// appendDecimal appends n/10^places, with no idle zeros, for places up to 23.
func appendDecimal(dst []byte, negative bool, n uint64, places int) []byte {
	const zeros = 0x3030303030303030
	var text [24]byte
	high, middle, low := eightDigits(n/1e16), eightDigits(n/1e8%1e8), eightDigits(n%1e8)
	binary.LittleEndian.PutUint64(text[0:], high+zeros)
	binary.LittleEndian.PutUint64(text[8:], middle+zeros)
	binary.LittleEndian.PutUint64(text[16:], low+zeros)
	point := len(text) - places
	start := min(zeroBytes(bits.TrailingZeros64, high, middle, low), point-1)
	end := len(text) - zeroBytes(bits.LeadingZeros64, low, middle, high)
	if negative {
		dst = append(dst, '-')
	}
	if dst = append(dst, text[start:point]...); end > point {
		dst = append(append(dst, '.'), text[point:end]...)
	}
	return dst
}

// eightDigits spreads n < 10^8 over the bytes of a word, first digit lowest. It halves
// all its parts at once, dividing by multiplying.
func eightDigits(n uint64) uint64 {
	fours := n/10000 | n%10000<<32
	hundreds := fours * 10486 >> 20 & 0x7f0000007f
	twos := hundreds | (fours-100*hundreds)<<16
	tens := twos * 103 >> 10 & 0x000f000f000f000f
	return tens | (twos-10*tens)<<8
}

// zeroBytes counts them from one end of three words.
func zeroBytes(zeroBits func(uint64) int, first, second, third uint64) int {
	switch {
	case first != 0:
		return zeroBits(first) >> 3
	case second != 0:
		return 8 + zeroBits(second)>>3
	}
	return 16 + zeroBits(third)>>3
}
