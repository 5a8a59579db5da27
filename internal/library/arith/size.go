package arith

import "math/big"

// A short program can ask for one huge number a million times. This file bounds
// what values may cost once they have been computed: to keep, and to print.

const (
	// MaxPrinted is about the most bytes of long numbers, or of text, in one answer.
	MaxPrinted = 50_000_000

	stepsPerByte  = 25
	maxPrintSteps = MaxPrinted * stepsPerByte
	maxHeld       = 320 << 20 // bytes; the garbage collector may double that
	overhead      = 400       // bytes for a large value besides its digits, with those of its node
)

// ErrUnprintable refuses an answer that would take more than a second or two to print.
var ErrUnprintable = &Error{Limit, "the answer is too large to print", "ask for fewer or smaller numbers, or for their sum or their logarithms"}

// Size returns about how many bytes a computed v points to.
func (v Value) Size() int {
	switch form := v.form.(type) {
	case *big.Rat:
		return overhead + (form.Num().BitLen()+form.Denom().BitLen())/8
	case *multiple:
		return overhead + form.times.Size()
	case *bounded:
		return overhead + int(form.lo.Prec())/2
	}
	return 0
}

// Hold counts bytes that the caller keeps, or if negative lets go, and faults past the limit.
func (c *Context) Hold(bytes int) {
	if c.held += bytes; c.held > maxHeld && bytes > 0 {
		c.fail(errTooBulky)
	}
}

// PayToConvert pays for [Value.Split] or [Value.Float64].
func (c *Context) PayToConvert(v Value) {
	switch form := v.form.(type) {
	case *decimal:
		c.payToPrint(form.cost())
	case *multiple:
		if c.payToPrint(6000 + 3*int64(v.Size())); form.unit.e != 0 || abs64(form.unit.pi) > 8 {
			c.payToPrint(40_000)
		}
	case *big.Rat, *bounded:
		c.payToPrint(500 + 2*int64(v.Size()))
	}
}

// PayToPrint pays for [Value.String] and [Value.Doubt].
func (c *Context) PayToPrint(v Value) {
	if v.IsWhole() {
		c.PayToPrintInFull(v)
		return
	}
	_, isMultiple := v.form.(*multiple) // whose price allows for any size
	if c.PayToConvert(v); c.err == nil && v.form != nil && !isMultiple {
		if f := v.Float64(); looksWhole(f) || !isNormal(f) { // bounds must find the digits
			c.payToPrint(20_000)
		}
	}
}

// PayToPrintInFull pays for [Value.Fraction] or [Value.MarshalText].
func (c *Context) PayToPrintInFull(v Value) {
	if d, ok := v.form.(*decimal); ok && v.IsWhole() { // whose digits are at hand
		c.payToPrint((d.magnitude() + 1) * stepsPerByte)
		return
	}
	if c.PayToConvert(v); c.err != nil {
		return
	}
	if times, _, _ := v.built().split(); times.form != nil {
		bits := 8 * (times.Size() - overhead)
		c.payToPrint(max(int64(float64(bits)/log2Of10)*stepsPerByte, mulCost(bits, bits)))
	}
}

func (c *Context) payToPrint(steps int64) {
	if c.printSteps += steps; c.printSteps > maxPrintSteps {
		c.fail(ErrUnprintable)
	}
	c.Count(steps)
}
