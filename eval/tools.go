package eval

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/reply"
)

// Func is a tool that is a Go function. Its arguments and its answer go through encoding/json.
type Func struct {
	readOnly bool
	call     func(context.Context, json.RawMessage) (any, error)
}

// Read makes a tool that changes nothing, so its calls may run at any time and together.
func Read[In, Out any](f func(context.Context, In) (Out, error)) Func {
	tool := Write(f)
	tool.readOnly = true
	return tool
}

// Write makes a tool that has effects, so its calls keep their order. Its error may wrap
// ast.ErrRefused or ast.ErrNotMade, to say that the call had none.
func Write[In, Out any](f func(context.Context, In) (Out, error)) Func {
	return Func{call: func(ctx context.Context, args json.RawMessage) (any, error) {
		var in In
		decoder := json.NewDecoder(strings.NewReader(string(args)))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&in); err != nil {
			return nil, fmt.Errorf("%w: %w", ast.ErrNotMade, err)
		}
		return f(ctx, in)
	}}
}

// WithTools returns env with these tools as its Agents and its Caller. Each is named as a program calls it: "market.quote".
func WithTools(env ast.Env, tools map[string]Func) ast.Env {
	tools = maps.Clone(tools)
	listed := map[string][]ast.Tool{}
	for _, name := range slices.Sorted(maps.Keys(tools)) {
		agent, tool, _ := strings.Cut(name, ".")
		listed[agent] = append(listed[agent], ast.Tool{Name: tool, ReadOnly: tools[name].readOnly})
	}
	env.Agents = map[string]ast.Agent{}
	for agent, list := range listed {
		env.Agents[agent] = ast.Agent{
			Tools: func(context.Context) ([]ast.Tool, error) { return list, nil },
			Reads: func(tool string) bool { return tools[agent+"."+tool].readOnly },
		}
	}
	env.Caller = func(ctx context.Context, agent, tool string, args json.RawMessage) (ast.Data, error) {
		answer, err := tools[agent+"."+tool].call(ctx, args)
		if err != nil {
			return ast.Data{}, err
		}
		return DataOf(answer)
	}
	return env
}

// DataOf returns a Go value as its JSON would be read. A float64 is its shortest decimal, so 19.99 is exact.
func DataOf(v any) (ast.Data, error) {
	text, err := json.Marshal(v)
	if err != nil {
		return ast.Data{}, err
	}
	return reply.ParseJSON(text)
}
