package lower

import (
	"context"
	"fmt"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/work"
)

// What expansion may add to a program's own text and data. Together the limits
// keep a refusal within a second or two, and well under 1 GiB.
const (
	maxItems   = 1_000_000 // in a list, and twice that at all its levels
	maxNodes   = 2_500_000
	maxSteps   = 12_000_000
	maxCalls   = 125_000 // of functions, one inside another
	maxNesting = 500_000 // of expressions, through all those calls
)

// A step is the lowering of one node of the tree. These take longer, or keep memory.
const (
	stepsPerItem   = 2 // of arithmetic on lists
	stepsPerLocal  = 4
	stepsPerSorted = 6 // for each item
	stepsPerList   = 6
	stepsPerCall   = 12
	stepsPerFuture = 20
	stepsPerStack  = 200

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

func (b *budget) isSpent() bool { return b.nextLook < 0 }

// read counts the work of hashing or comparing a name or a text.
func (b *budget) read(text string) { b.steps += len(text) / bytesPerStep }

// spend counts work on the text at span, and reports whether lowering may go on.
func (l *lowerer) spend(steps int, span ast.Span) bool {
	l.budget.steps += steps
	return l.budget.steps < l.budget.nextLook || l.lookAtLimits(span)
}

func (l *lowerer) lookAtLimits(span ast.Span) bool {
	b := &l.budget
	if b.isSpent() {
		return false
	}
	b.nextLook = b.steps + stepsPerLook
	if err := b.meter.Spend(int64(b.steps-b.metered) * nanosecondsPerStep); err != nil {
		l.pass(err)
	} else if b.steps > maxSteps+stepsPerCall*b.allowance || len(l.program.Nodes) > maxNodes+2*b.allowance {
		l.halt(span, "the program expands too far", "use shorter ranges, or a formula in place of a loop")
	}
	b.metered = b.steps
	return !b.isSpent()
}

// hasRoomFor reports whether a list may have so many items, and refuses otherwise.
func (l *lowerer) hasRoomFor(items uint64, span ast.Span) bool {
	if items > uint64(maxItems+l.budget.allowance) {
		l.halt(span, fmt.Sprintf("a list may have at most %d items, or %d at all its levels", maxItems, 2*maxItems), "use a shorter range, or a formula in place of a loop")
	}
	return !l.budget.isSpent()
}

// onFreshStack runs f on a goroutine of its own, and waits for it. Go ends the
// process when one stack passes its limit, and copies a stack whole to grow it,
// so deep recursion is spread over many small ones.
func (l *lowerer) onFreshStack(f func() value) value {
	base := l.budget.stackBase
	l.budget.stackBase = l.budget.nesting
	l.budget.steps += stepsPerStack

	var v value
	panicked := make(chan any)
	go func() {
		defer func() { panicked <- recover() }()
		v = f()
	}()
	if bug := <-panicked; bug != nil {
		panic(bug) // where the caller can recover it
	}
	l.budget.stackBase = base
	return v
}

func (b *budget) needsFreshStack() bool {
	const nestingPerStack = 2000
	return b.nesting-b.stackBase > nestingPerStack
}
