package dispatch

import (
	"errors"
	"fmt"
	"time"

	"github.com/calcc-dev/calcc/ast"
)

// State is how far a task has come, in the platform's words.
type State string

// A task is pending until it is called, and ends completed or failed.
const (
	Pending   State = "pending"
	Executing State = "executing"
	Completed State = "completed"
	Failed    State = "failed"
)

// Cause is why a task failed.
type Cause string

// The causes are kept in durable histories and sent to clients, so they never change.
const (
	Refused      Cause = "refused"      // the agent was called, and reported a fault
	NoAnswer     Cause = "noAnswer"     // it may have been called
	NotKept      Cause = "notKept"      // it answered, and there was no room for the answer
	NotMade      Cause = "notMade"      // it was not called, as when a parent's result is of no use
	ParentFailed Cause = "parentFailed" // nor here
)

// Fate is what became of a task's call, for someone who must know whether it had its effect.
type Fate int

// A call's fate is unknown unless the status vouches for another.
const (
	FateUnknown Fate = iota
	FateMade
	FateFailed
	FateNotStarted
)

// Status is how a task stands. Its JSON form is kept in durable histories.
type Status struct {
	State State  `json:"state"`
	Text  string `json:"text,omitempty"` // what the agent answered, or why the task failed
	Cause Cause  `json:"cause,omitempty"`
	// Tool is the one that answered, if the answer may hold a record, since its name may say which member is its number.
	Tool string `json:"tool,omitempty"`
	// Took is how long the call lasted, in a job that is Timed.
	Took time.Duration `json:"-"`
}

// Finished reports whether the status is final.
func (s Status) Finished() bool { return s.State == Completed || s.State == Failed }

// Fate says what became of the call. That of an unfinished task is unknown, since it
// may yet be made, and so is that of a failure for which a router gave no cause.
func (s Status) Fate() Fate {
	switch {
	case s.State == Completed, s.Cause == NotKept:
		return FateMade
	case s.Cause == Refused:
		return FateFailed
	case s.Cause == NotMade, s.Cause == ParentFailed:
		return FateNotStarted
	}
	return FateUnknown
}

func notMade(why error) Status { return Status{State: Failed, Text: why.Error(), Cause: NotMade} }

func outcome(text string, err error) Status {
	switch {
	case errors.Is(err, ErrNotMade):
		return notMade(err)
	case errors.Is(err, ErrNotKept):
		return Status{State: Failed, Text: err.Error(), Cause: NotKept}
	case errors.Is(err, ast.ErrRefused):
		return Status{State: Failed, Text: err.Error(), Cause: Refused}
	case err != nil:
		return Status{State: Failed, Text: err.Error(), Cause: NoAnswer}
	}
	return Status{State: Completed, Text: text}
}

// Inherited returns the status of a task that is not run because its parent, which
// has this status and stands at position, failed. It names the first failure.
func (s Status) Inherited(position int) Status {
	if s.Cause == ParentFailed {
		return s
	}
	return Status{State: Failed, Text: fmt.Sprintf("not run, because task %d failed: %s", position, s.Text), Cause: ParentFailed}
}
