package planner

import (
	"slices"

	"github.com/calcc-dev/calcc/planner/target"
)

// Mode says what a plan should be best at.
type Mode uint8

const (
	// Default seeks the fewest rounds, then the fewest tasks, and takes no more rounds than
	// AsWritten. It takes no more tasks, or up to half as many again in at most half the rounds.
	Default Mode = iota
	// MinimizeRounds is Default with up to three times the tasks to spend.
	MinimizeRounds
	// MinimizeTasks seeks the fewest tasks, then the fewest rounds.
	MinimizeTasks
	// AsWritten keeps the source's order and rounding, and only shares equal tasks.
	AsWritten
)

func (m Mode) String() string {
	return [...]string{"default", "minimize rounds", "minimize tasks", "as written"}[m]
}

// ModeNames lists, by Mode, the names that ParseMode reads.
func ModeNames() []string { return []string{"default", "rounds", "tasks", "as-written"} }

// ParseMode returns the mode with one of the ModeNames.
func ParseMode(name string) (Mode, bool) {
	i := slices.Index(ModeNames(), name)
	return Mode(max(i, 0)), i >= 0
}

const (
	// MaxTasks is the size of the largest plan.
	MaxTasks = 1_000_000
	// DefaultTolerance is the relative error past which a plan is refused.
	DefaultTolerance = 1e-9
)

// Options configures Compile. The zero value asks for the default plan for the
// default target.
type Options struct {
	Target *target.Target // nil means target.Default()
	Mode   Mode
	// Precompute evaluates here those parts for which the target has no tool.
	Precompute bool
	// Tolerance is the largest relative error accepted; 0 means DefaultTolerance.
	Tolerance float64
	// Within, if not 0, is the largest absolute error accepted, and replaces Tolerance.
	Within float64
	// MaxCalls is how many calls of other agents a program may make; 0 means eval.DefaultMaxCalls.
	MaxCalls int
}
