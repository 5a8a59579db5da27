package eval

import (
	"context"
	"fmt"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/work"
)

// What expansion may add to a program's own text and data. Together the limits
// keep a refusal within a second or two, and well under 1 GiB.
const (
	maxItems     = 1_000_000 // in a list, and twice that at all its levels
	maxNodes     = 2_500_000
	maxSteps     = 12_000_000
	maxRecursion = 125_000 // calls of functions, one inside another
	maxNesting   = 500_000 // of expressions, through all those calls
)

// A step is the evaluation of one node of the tree. These take longer, or keep memory.
const (
	stepsPerItem   = 2 // of arithmetic on lists
	stepsPerDatum  = 4
	stepsPerLocal  = 4
	stepsPerSorted = 6 // for each item
	stepsPerList   = 6
	stepsPerCall   = 12
	stepsPerFuture = 20
	stepsPerProse  = 4 // for each byte that is searched for a number
	stepsPerStack  = 200
	itemsPerStep   = 8 // that are only copied or looked at

	digitsPerStep      = 2 // of a text that is read as a number
	bytesPerStep       = 64
	nanosecondsPerStep = 50 // about; a work.Meter counts those
	stepsPerLook       = 4096
)

type budget struct {
	steps     int
	nextLook  int // the steps at which to look at the limits again; below 0 once work has stopped
	metered   int // the steps that the meter has been told of
	allowance int // the size of the text and data
	meter     work.Meter

	nesting   int
	stackBase int // the nesting at which the current goroutine began
}

func (b *budget) open(ctx context.Context, size int) {
	b.nextLook, b.allowance = stepsPerLook, size
	b.meter.Reset(ctx)
}

func (b *budget) allow(size int) { b.allowance += size }

// rewind forgets the work since there had been so many steps.
func (b *budget) rewind(steps int) {
	if !b.isSpent() {
		b.steps, b.metered, b.nextLook = steps, min(b.metered, steps), steps+stepsPerLook
	}
}

func (b *budget) isSpent() bool { return b.nextLook < 0 }

// read counts the work of hashing or comparing a name or a text.
func (b *budget) read(text string) { b.steps += len(text) / bytesPerStep }

// spend counts work on the text at span, and reports whether the work may go on.
func (m *Interpreter) spend(steps int, span ast.Span) bool {
	m.budget.steps += steps
	return m.budget.steps < m.budget.nextLook || m.lookAtLimits(span)
}

func (m *Interpreter) lookAtLimits(span ast.Span) bool {
	b := &m.budget
	if b.isSpent() {
		return false
	}
	b.nextLook = b.steps + stepsPerLook
	if err := b.meter.Spend(int64(b.steps-b.metered) * nanosecondsPerStep); err != nil {
		m.pass(err)
	} else if b.steps > maxSteps+stepsPerCall*b.allowance || len(m.graph.Nodes) > maxNodes+2*b.allowance {
		m.tooFar(span)
	}
	b.metered = b.steps
	return !b.isSpent()
}

func (m *Interpreter) tooFar(span ast.Span) {
	if m.endless != (ast.Span{}) {
		m.halt(m.endless, "this loop has not ended within the limit on work", "check that its condition can become false")
		return
	}
	m.halt(span, "the program expands too far", "use shorter ranges, or a formula in place of a loop")
}

// hasRoomFor reports whether a list may have so many items, and refuses otherwise.
func (m *Interpreter) hasRoomFor(items uint64, span ast.Span) bool {
	if items > uint64(maxItems+m.budget.allowance) {
		m.halt(span, fmt.Sprintf("a list may have at most %d items, or %d at all its levels", maxItems, 2*maxItems), "use a shorter range, or a formula in place of a loop")
	}
	return !m.budget.isSpent()
}

// onFreshStack runs f on a goroutine of its own, and waits for it. Go ends the
// process when one stack passes its limit, and copies a stack whole to grow it,
// so deep recursion is spread over many small ones.
func (m *Interpreter) onFreshStack(f func() value) value {
	base := m.budget.stackBase
	m.budget.stackBase = m.budget.nesting
	m.budget.steps += stepsPerStack

	var v value
	panicked := make(chan any)
	go func() {
		defer func() { panicked <- recover() }()
		v = f()
	}()
	if bug := <-panicked; bug != nil {
		panic(bug) // where the caller can recover it
	}
	m.budget.stackBase = base
	return v
}

func (b *budget) needsFreshStack() bool {
	const nestingPerStack = 2000
	return b.nesting-b.stackBase > nestingPerStack
}
