package dispatch

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/calcc-dev/calcc/ast"
)

// Call is one task with its references resolved.
type Call struct {
	AgentID string
	Tool    string
	Args    json.RawMessage // an object
}

// Caller makes a call and returns the text that the agent answered. It is called
// from many goroutines, and returns soon after its context ends. An error that is the
// agent's own verdict, such as a division by zero, wraps ast.ErrRefused.
type Caller func(context.Context, Call) (string, error)

// ErrNoAnswer is wrapped by a Caller's error when the call or its answer was
// lost on the way, so that calling again may succeed.
var ErrNoAnswer = errors.New("no answer from the agent")

// ErrNotMade is wrapped beside ErrNoAnswer when the call surely did not reach its
// tool, so that calling again cannot repeat an effect.
var ErrNotMade = ast.ErrNotMade

// ErrNotKept is wrapped by a Caller's error when the call succeeded, and its answer had to be dropped.
var ErrNotKept = errors.New("the call was made, but its answer was not kept")
