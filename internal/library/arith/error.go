package arith

// Fault is a kind of refusal.
type Fault uint8

// The faults.
const (
	Malformed      Fault = iota // text that is not a number
	DivisionByZero              // also zero to a negative power
	Domain                      // an operand for which the function has no real value
	Undecidable                 // bounds that straddle a pole, an edge or a step, or are too wide to print
	Limit                       // too large, too small or too much work
)

// Error is the type of every error in this package.
type Error struct {
	Fault   Fault
	Message string
	Hint    string
}

func (e *Error) Error() string { return e.Message }

const (
	magnitudeHint = "magnitudes run from 10^-1000000 to 10^1000000"
	rewriteHint   = "rewrite it so that nearly equal values do not cancel"
)

var (
	errTooLarge = &Error{Limit, "this number is too large", magnitudeHint}
	errTooSmall = &Error{Limit, "this number is too close to zero", magnitudeHint}
	errTooLong  = &Error{Limit, "this number has too many digits", "a number may have about a million significant digits"}
	errTooHard  = &Error{Limit, "this program takes too much work to evaluate", "use fewer or smaller huge numbers, or split the program"}
	errTooBulky = &Error{Limit, "this program keeps too many huge numbers at once", errTooHard.Hint}
	errStopped  = &Error{Fault: Limit} // Context.Err gives the meter's own error in its place

	errDivisionByZero = &Error{DivisionByZero, "division by zero", "the divisor works out to exactly 0"}
	errNearZero       = &Error{Undecidable, "the divisor cannot be told from zero", "it is zero within rounding, so the quotient may not exist"}
	errNearEdge       = &Error{Undecidable, "the operand cannot be told from the edge of the function's domain", rewriteHint}
	errNearStep       = &Error{Undecidable, "the operand cannot be told from the point where the result steps", "it is not known exactly, so it may lie on either side"}
	errNearTie        = &Error{Undecidable, "these values cannot be told apart", "they are not known exactly, so they may or may not be equal"}
	errImprecise      = &Error{Undecidable, "the digits of this value cannot be vouched for", rewriteHint}
)
