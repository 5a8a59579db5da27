package ast

import (
	"context"
	"encoding/json"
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
}

// Tool is what is known of one tool.
type Tool struct {
	Name     string
	Params   []string // nil if any argument is accepted
	Required []string
	// Withheld, if not empty, says why this program may not call the tool.
	Withheld string
}

// Caller calls an agent's tool with a JSON object of arguments, and returns a
// number, or an object whose members can be picked. It is called from many
// goroutines, and returns soon after its context ends.
type Caller func(ctx context.Context, agent, tool string, args json.RawMessage) (Data, error)
