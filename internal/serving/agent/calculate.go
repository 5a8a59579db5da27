package agent

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/library/primer"
	"github.com/calcc-dev/calcc/internal/serving/abridge"
	"github.com/calcc-dev/calcc/internal/serving/gate"
)

// maxAnswer, in characters, has room for a loan's 360 balances, and costs a model
// about 5,000 tokens.
const maxAnswer = 10_000

func calculateTool(opts Options) *tool {
	callsOut := len(opts.Agents.Names()) > 0
	reading := opts.Agents.Attach(grammar.Options{})
	if callsOut {
		reading.Caller = func(ctx context.Context, agent, tool string, args json.RawMessage) (ast.Data, error) {
			if err := gate.Commit(ctx); err != nil {
				return ast.Data{}, err
			}
			return opts.Agents.Call(ctx, agent, tool, args)
		}
	}
	return &tool{
		name:        "calculate",
		description: "Gives the true value of a whole calculation: decimals and whole numbers are exact.",
		params:      map[string]*jsonschema.Schema{"expression": {Type: "string", Description: primer.Language}},
		required:    []string{"expression"},
		callsOut:    callsOut,
		writes:      opts.Agents.AllowsWrites(),
		task:        exactTask,
		run: func(ctx context.Context, g *gate.Gate, args arguments) (reply, error) {
			return withProgram(ctx, g, args, reading, func(ctx context.Context, program *ast.Program) (reply, error) {
				result, err := eval.Run(ctx, program, eval.Options{MaxWrites: opts.Agents.MaxWrites()})
				if err != nil {
					return reply{}, err
				}
				return reply{text: abridge.Answer(result.Answer, maxAnswer), note: strings.Join(result.Notes, "\n")}, nil
			})
		},
	}
}
