package ir

import "github.com/calcc-dev/calcc/internal/library/work"

const (
	// freeCopy is the length up to which copying a list of operands is not charged.
	freeCopy = 8
	// stepWork is about how many nanoseconds, the Meter's unit, a step takes.
	stepWork = 50
)

// Budget bounds the work that could outgrow the input, such as copying a long list
// into each of its users. It counts steps and not seconds, so that output repeats.
// A step is about the handling of one operand.
type Budget struct {
	left  int
	meter work.Meter
}

// Allow sets how many steps Afford will grant from now on.
func (b *Budget) Allow(steps int) { b.left = steps }

// Afford takes steps from the budget, if it has them and the work is still wanted.
func (b *Budget) Afford(steps int) bool {
	if steps > b.left || b.Spend(steps) != nil {
		return false
	}
	b.left -= steps
	return true
}

// AffordCopy is Afford for copying a list of that length.
func (b *Budget) AffordCopy(size int) bool { return size <= freeCopy || b.Afford(size) }

// Spend reports steps that are in proportion to the input, and so need no allowance.
// It returns an error, from then on, if the work should stop.
func (b *Budget) Spend(steps int) error {
	return b.meter.Spend(int64(steps) * stepWork)
}

// Err returns the error that Spend last gave.
func (b *Budget) Err() error { return b.meter.Err() }
