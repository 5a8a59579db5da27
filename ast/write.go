package ast

import (
	"errors"
	"fmt"
	"strings"
)

// Write is a call that has effects, and what became of it.
type Write struct {
	Call string `json:"call"` // as a program would write it
	Fate Fate   `json:"fate"`
}

// Fate says what became of a call.
type Fate string

// The fates.
const (
	FateMade    Fate = "made"
	FateRefused Fate = "refused" // the tool answered that it failed
	FateUnknown Fate = "unknown" // it was sent, and no answer came
	FateNotMade Fate = "not_made"
)

// AfterWrites returns err with the writes that came before it, if there are any.
func AfterWrites(err error, writes []Write) error {
	if err == nil || len(writes) == 0 {
		return err
	}
	refusal, ok := errors.AsType[*Error](err)
	if !ok {
		return &Error{Code: CodeStopped, Message: err.Error(), Cause: err, Writes: writes}
	}
	refusal.Writes = writes
	return err
}

// describeWrites gives a line for each fate that some write has met. Limit, if not 0, bounds the calls that a line names.
func describeWrites(writes []Write, limit int) (lines []string) {
	for _, group := range []struct {
		fate    Fate
		heading string
	}{{FateMade, "writes made: "}, {FateUnknown, "writes that may or may not have been made: "}, {FateRefused, "writes that the tool refused: "}} {
		var calls []string
		for _, write := range writes {
			if write.Fate == group.fate {
				calls = append(calls, Printable(write.Call))
			}
		}
		if limit > 0 && len(calls) > limit {
			calls = append(calls[:limit], fmt.Sprintf("and %d more", len(calls)-limit))
		}
		if calls != nil {
			lines = append(lines, group.heading+strings.Join(calls, ", "))
		}
	}
	return lines
}
