// Package agent is calcc's own calculator agent. It has a tool for each operation
// of the target calcc, which works in float64 as the planner expects, and two that
// take a whole expression.
//
// A result is one item of text that holds a JSON number, as in the platform's
// tutorial; over MCP a second item may hold a note on it. A call that has no finite
// result is a tool error, never null.
package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/calcc-dev/calcc/internal/running/agents"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/running/platform"
	"github.com/calcc-dev/calcc/internal/serving/gate"
	"github.com/calcc-dev/calcc/planner/target"
)

// Agent answers calls. It is safe for concurrent use.
type Agent struct {
	gate *gate.Gate
	*toolbox
}

// Options fits an agent to its user. The zero value has every tool, and plans for
// the default target.
type Options struct {
	// Tools names the only tools to offer, if it is not empty.
	Tools []string
	// Target is the one that plan uses unless it is told otherwise, and AgentID its agent.
	Target  *target.Target
	AgentID string
	// Agents are those that a calculation may call.
	Agents *agents.Set
}

// New returns an agent with the zero Options, which compiles behind g.
func New(g *gate.Gate) *Agent { return &Agent{g, everyTool()} }

// NewWith is New with options. It refuses the name of a tool that there is not.
func NewWith(g *gate.Gate, opts Options) (*Agent, error) {
	box := newToolbox(opts)
	for _, name := range opts.Tools {
		if box.byName[name] == nil && name != "describe" {
			return nil, fmt.Errorf("there is no tool %.40q; there are calculate, describe, plan, and those of the target calcc", name)
		}
	}
	return &Agent{g, box}, nil
}

type arguments = map[string]json.RawMessage

// reply is a tool's answer, and anything else that a model should know of it.
type reply struct {
	text, note string
	// abridged stands for a text that is too long for a model.
	abridged string
}

type tool struct {
	name, description string
	params            map[string]*jsonschema.Schema
	required          []string
	callsOut, writes  bool // through other agents
	run               func(ctx context.Context, g *gate.Gate, args arguments) (reply, error)
	// task, if set, takes the place of run for a router, and for a call with further parameters, which it allows.
	task func(ctx context.Context, g *gate.Gate, args arguments) (reply, error)
}

type toolbox struct {
	tools  []*tool
	byName map[string]*tool
	agents *agents.Set
}

var everyTool = sync.OnceValue(func() *toolbox { return newToolbox(Options{}) })

func newToolbox(opts Options) *toolbox {
	box := &toolbox{byName: map[string]*tool{}, agents: opts.Agents}
	tools := append(operationTools(), calculateTool(opts), planTool(opts))
	if len(opts.Agents.Names()) > 0 {
		tools = append(tools, describeTool(opts))
	}
	for _, t := range tools {
		if len(opts.Tools) == 0 || slices.Contains(opts.Tools, t.name) {
			box.tools, box.byName[t.name] = append(box.tools, t), t
		}
	}
	return box
}

// Call is a dispatch.Caller. It runs a composition's task, which can call no other agent.
func (a *Agent) Call(ctx context.Context, call dispatch.Call) (string, error) {
	answer, err := a.answer(ctx, call, true)
	return answer.text, err
}

func (a *Agent) answer(ctx context.Context, call dispatch.Call, isTask bool) (reply, error) {
	t := a.byName[call.Tool]
	if t == nil {
		return reply{}, fmt.Errorf("there is no tool %.40q", call.Tool)
	}
	var args arguments
	if len(call.Args) > 0 && json.Unmarshal(call.Args, &args) != nil {
		return reply{}, errors.New("the arguments must be a JSON object")
	}
	for _, name := range t.required {
		if args[name] == nil {
			return reply{}, fmt.Errorf("%s needs the argument %q", t.name, name)
		}
	}
	if t.task != nil && (isTask || len(args) > len(t.params)) {
		return t.task(ctx, a.gate, args)
	}
	// To ignore a third operand would be to answer another question.
	for name := range args {
		if t.params[name] == nil {
			return reply{}, fmt.Errorf("%s has no argument %.40q; it takes %s", t.name, name, strings.Join(slices.Sorted(maps.Keys(t.params)), ", "))
		}
	}
	return t.run(ctx, a.gate, args)
}

func (t *tool) describe() *mcp.Tool {
	further := &jsonschema.Schema{Not: &jsonschema.Schema{}} // false
	if t.task != nil {
		further = &jsonschema.Schema{} // true
	}
	return &mcp.Tool{
		Name:        t.name,
		Description: t.description,
		InputSchema: &jsonschema.Schema{
			Type:                 "object",
			Properties:           t.params,
			PropertyOrder:        t.required,
			Required:             t.required,
			AdditionalProperties: further,
		},
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: !t.writes, IdempotentHint: !t.writes, OpenWorldHint: &t.callsOut},
	}
}

// Registration returns the body that registers this agent, served at mcpURL.
func Registration(mcpURL string) platform.Registration {
	var described []*mcp.Tool
	for _, t := range everyTool().tools {
		described = append(described, t.describe())
	}
	listed, _ := platform.Tools(described) // our own schemas marshal
	return platform.Registration{
		Name:          "calcc",
		Description:   "A calculator for single operations and for whole expressions",
		DefaultPrompt: "What shall I calculate?",
		MCPURL:        mcpURL,
		Capabilities:  platform.Capabilities{Tools: listed},
	}
}
