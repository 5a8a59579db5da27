package ast

import (
	"context"
	"encoding/json"
	"errors"
)

// Agent is what is known of an agent that a program may call.
type Agent struct {
	// ID is the agent's id on the router, which a compose body needs.
	ID string
	// Tools lists the agent's tools, and is called only if the program uses the
	// agent. If it is nil, or returns none, any tool and argument is accepted.
	// An error is a remote failure, unless it is errors.ErrUnsupported: the agent
	// cannot be called as it was described.
	Tools func(context.Context) ([]Tool, error)
	// Reads reports whether the user has said that a tool changes nothing. It is nil
	// if the user has said nothing of this agent.
	Reads func(tool string) bool
	// Excludes, if not nil, says why the user lets no program call a tool, or returns nothing.
	// Unlike a Tool's Withheld, it needs no list of tools.
	Excludes func(tool string) string
}

// Tool is what is known of one tool.
type Tool struct {
	Name     string
	Params   []string // nil if any argument is accepted
	Required []string
	// Withheld, if not empty, says why this program may not call the tool.
	Withheld string
	// ReadOnly says that the tool changes nothing, by its own word or the user's.
	ReadOnly bool
	// Fit converts one argument to what the tool wants, or says why it does not fit.
	// If the value is a tool's answer, its Name is that tool's. A nil Fit accepts anything.
	Fit func(param string, value Data) (Data, error)
}

// Caller calls an agent's tool with a JSON object of arguments, and returns its
// answer. It is called from many goroutines, and returns soon after its context ends.
//
// After an error that wraps neither [ErrNotMade] nor [ErrRefused], nobody knows
// whether the call took effect.
type Caller func(ctx context.Context, agent, tool string, args json.RawMessage) (Data, error)

var (
	// ErrNotMade is wrapped by a Caller's error if the call surely did not reach its tool.
	ErrNotMade = errors.New("the call was not made")
	// ErrRefused is wrapped by a Caller's error if the tool itself answered that it failed.
	ErrRefused = errors.New("the tool answered that it failed")
)
