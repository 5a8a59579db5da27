// Package gate shares a server's processors and memory among requests whose cost
// the sender chooses, so that a costly one cannot starve the rest.
//
// The size of a program says little about its cost (9^999999), so work is sorted
// by what it has spent so far, as in a multilevel feedback queue. It starts in a
// wide lane, and each time that it outgrows a lane it moves to a narrower one.
// Cheap work therefore never waits behind costly work. Work that finds the next
// lane full is dropped, and begun again when its turn comes: that wastes at most
// what the last lane allowed, and a queue holds no memory, however long it is.
package gate

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/calcc-dev/calcc/ast"
)

// MaxSource is the length in bytes of the longest program that a server compiles.
const MaxSource = 256 << 10

// Patience is how long after its arrival work may still wait for a turn.
const Patience = 10 * time.Second

// Amounts of work, in the steps of package work.
const (
	cheapSteps    = 10_000_000 // nearly all that a person types
	moderateSteps = 10 * cheapSteps
	stepsPerByte  = 100 // of decoding a body or reading a program
)

// ErrBusy says that no turn came in time. The work was given up, and may be sent again.
var ErrBusy = errors.New("the server is busy; try again shortly")

// Gate admits a bounded amount of work at once. A process should have one.
type Gate struct {
	lanes  []*lane       // from the widest to the narrowest
	single chan struct{} // nil unless the gate is Narrow
}

// New returns a gate sized for this machine.
func New() *Gate {
	processors := runtime.GOMAXPROCS(0)
	return &Gate{lanes: []*lane{
		{upTo: cheapSteps, places: make(chan struct{}, 8*processors)},
		{upTo: moderateSteps, places: make(chan struct{}, processors)},
		{upTo: math.MaxInt64, places: make(chan struct{}, max(1, processors/2))},
	}}
}

// Narrow returns a way through g for one request that holds many pieces of work,
// such as a composition. They pass one at a time, and so cannot fill a lane.
func (g *Gate) Narrow() *Gate {
	return &Gate{lanes: g.lanes, single: make(chan struct{}, 1)}
}

// Compile runs job on a program, and refuses one longer than MaxSource with an
// *ast.Error. The job must hand its context to the library, which then stops
// when ctx ends or the job must wait. The job may be run again from its start, so
// it must Commit before it does what cannot be repeated, and must leave no goroutine
// behind. Errors are as for Do.
func (g *Gate) Compile(ctx context.Context, source string, job func(context.Context) error) error {
	return g.CompileWith(ctx, source, 0, job)
}

// CompileWith is Compile for a program that comes with so many bytes of values. A program
// that calcc wrote names each of its values, so it may be up to four times as long.
func (g *Gate) CompileWith(ctx context.Context, source string, values int, job func(context.Context) error) error {
	if most := MaxSource + min(4*values, 3*MaxSource); len(source) > most {
		return &ast.Error{
			Code:    ast.CodeLimit,
			Message: fmt.Sprintf("the program has %d bytes, and a server takes at most %d", len(source), most),
			Hint:    "split it into smaller programs",
		}
	}
	return g.run(ctx, len(source)+values, job)
}

// Do waits for a turn and then runs job, whose cost follows from the size in bytes
// of its input. It returns the error of job, of ctx, or ErrBusy. A panic becomes
// an error, since not every caller has net/http above it to contain one.
func (g *Gate) Do(ctx context.Context, size int, job func() error) error {
	return g.run(ctx, size, func(context.Context) error { return job() })
}

func (g *Gate) run(ctx context.Context, size int, job func(context.Context) error) error {
	if g.single != nil {
		select {
		case g.single <- struct{}{}:
			defer func() { <-g.single }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	t := &turn{gate: g, deadline: time.Now().Add(Patience), lane: g.laneFor(int64(size) * stepsPerByte)}
	for {
		if err := t.attempt(ctx, job); !errors.Is(err, errOutgrown) {
			return err
		}
	}
}

func (g *Gate) laneFor(spent int64) *lane {
	return g.lanes[slices.IndexFunc(g.lanes, func(l *lane) bool { return spent <= l.upTo })]
}

// lane runs a bounded number of jobs that have spent about as much as each other.
type lane struct {
	upTo   int64 // steps that a job may spend before it must move on
	places chan struct{}
}

func (l *lane) tryEnter() bool {
	select {
	case l.places <- struct{}{}:
		return true
	default:
		return false
	}
}

func (l *lane) enter(ctx context.Context, giveUp <-chan time.Time) error {
	if l.tryEnter() {
		return nil
	}
	select {
	case l.places <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-giveUp:
		return ErrBusy
	}
}

func (l *lane) leave() { <-l.places }
