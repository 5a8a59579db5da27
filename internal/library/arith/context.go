package arith

import (
	"math"
	"math/big"

	"github.com/calcc-dev/calcc/internal/library/work"
)

const (
	// MaxExponent bounds magnitudes: from 10^-MaxExponent to 10^MaxExponent.
	MaxExponent = 1_000_000
	// MaxDenominatorBits is the size past which a computed fraction is replaced
	// by bounds. Whole numbers are always exact.
	MaxDenominatorBits = 1 << 15

	log2Of10 = math.Ln10 / math.Ln2
	maxLog2  = MaxExponent*log2Of10 + 1e-6 // with slack for the rounding of a logarithm

	// A step is about a nanosecond. Fractions have an allowance within the
	// whole, and go on as bounds once it is spent.
	maxSteps      = 1_600_000_000
	fractionSteps = 500_000_000

	vouchedBits = 72 // bounds must agree to this many bits before they are printed
)

// precisions are the sizes of bounds, in bits, in the order in which they are tried.
var precisions = [...]uint{192, 1024, 4096, 16384}

// Context does arithmetic on Values at one precision, within one budget of work.
//
// The first fault sticks: later results mean nothing, and [Context.Err] reports
// it. If the fault is that bounds were too wide, [Context.Refine] prepares for
// the whole computation to be done again more precisely.
//
// The zero Context has no budget, so it does only what machine words can. A
// Context is for one goroutine.
type Context struct {
	level                int // in precisions
	steps, fractionSteps int64
	gaveUpFraction       bool  // for want of steps
	printSteps           int64 // spent, of an allowance of their own
	held                 int   // bytes
	err                  *Error
	meter                work.Meter
	factorial            knownFactorial

	// What this pass has seen, for telling zero from merely small.
	scale     int // the most bits in a fraction or in the exponent of a bound
	roundings int // results that were not exact
}

// NewContext returns a Context with a full budget: a second or two of work.
func NewContext() *Context { return &Context{steps: maxSteps, fractionSteps: fractionSteps} }

// NewMeteredContext is NewContext for work that stops when meter says so.
func NewMeteredContext(meter work.Meter) *Context {
	c := NewContext()
	c.meter = meter
	return c
}

// Err returns the first fault, as an [*Error], or the error that stopped the meter, or nil.
func (c *Context) Err() error {
	switch c.err {
	case nil:
		return nil
	case errStopped:
		return c.meter.Spend(0)
	}
	return c.err
}

// Refine clears the fault, if any, and raises the precision, if that could
// help, and reports whether it did.
func (c *Context) Refine() bool {
	if c.err != nil && c.err.Fault != Undecidable || c.level == len(precisions)-1 {
		return false
	}
	c.begin(c.level + 1)
	return true
}

// Restart clears the fault and returns to the lowest precision. What has been
// spent of the budget stays spent.
func (c *Context) Restart() { c.begin(0) }

func (c *Context) begin(level int) { c.level, c.err, c.scale, c.roundings = level, nil, 0, 0 }

// IsSpent reports whether the fault is that the budget has run out.
func (c *Context) IsSpent() bool { return c.err == errTooHard }

// IsStopped reports whether the meter has ended the work.
func (c *Context) IsStopped() bool { return c.meter.Err() != nil }

// Level counts the times that the precision has been raised.
func (c *Context) Level() int { return c.level }

func (c *Context) precision() uint { return precisions[c.level] }

// fail records a fault, unless there is one already.
func (c *Context) fail(err *Error) Value {
	if err.Fault == Undecidable && c.gaveUpFraction && c.level == len(precisions)-1 {
		err = errTooHard // since fractions might have decided it
	}
	if c.err == nil {
		c.err = err
	}
	return Value{}
}

// spend pays for work about to be done, and reports whether it may go ahead.
func (c *Context) spend(steps int64) bool {
	if c.steps -= steps; c.steps < 0 {
		c.fail(errTooHard)
	} else if c.meter.Spend(steps) != nil {
		c.fail(errStopped)
	}
	return c.err == nil
}

// Count tells the meter of work that is outside the budget, because it is in
// proportion to the program's length.
func (c *Context) Count(steps int64) {
	if c.meter.Spend(steps) != nil {
		c.fail(errStopped)
	}
}

// afford is spend for work on fractions, which is optional: false is no fault.
func (c *Context) afford(steps int64) bool {
	if steps > c.fractionSteps {
		c.gaveUpFraction = true
		return false
	}
	c.fractionSteps -= steps
	return c.spend(steps)
}

// build returns v in a form that arithmetic can use, and pays for that.
func (c *Context) build(v Value) Value {
	if d, ok := v.form.(*decimal); ok && !c.spend(d.cost()) {
		return Value{}
	}
	return v.built()
}

// addCost is the steps for one pass over so many bits. It allows for the memory that the result takes.
func addCost(bits int) int64 { return 100 + int64(bits)/12 }

// mulCost is the steps to multiply numbers of these sizes, by Karatsuba's method.
func mulCost(aBits, bBits int) int64 {
	long, short := float64(max(aBits, bBits))/64, float64(min(aBits, bBits))/64
	if short > 40 {
		short = 40 * math.Pow(short/40, 0.585)
	}
	return addCost(aBits+bBits) + int64(1.5*long*short)
}

// powerCost is the steps to build a number of this size by squaring.
func powerCost(bits int) int64 { return 100 + mulCost(bits/2, bits/2) }

// log2 returns about log2|x|, for an x of any size.
func log2(x *big.Float) float64 {
	var mantissa big.Float
	exp := x.MantExp(&mantissa)
	f, _ := mantissa.Float64()
	return float64(exp) + math.Log2(math.Abs(f))
}

// checkMagnitude returns the fault, if any, of a number with this base-2 logarithm.
func checkMagnitude(log2 float64) *Error {
	switch {
	case log2 > maxLog2:
		return errTooLarge
	case log2 < -maxLog2:
		return errTooSmall
	}
	return nil
}

// nearLimit reports whether a binary exponent is large enough to need checkMagnitude.
func nearLimit(exponent int) bool { return math.Abs(float64(exponent)) > maxLog2-2 }
