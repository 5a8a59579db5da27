package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/command/hint"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/serving/gate"
)

// remedies words them as the arguments of plan, whose refusals they are.
var remedies = hint.Wording{
	ast.RemedyPrecompute:   "set precompute to true to evaluate this part here",
	ast.RemedyChangeTarget: "set target to NAME",
	ast.RemedyAcceptError:  "set within to the error that is acceptable",
	ast.RemedyEvaluate:     "get the true value from calculate",
}

// withProgram reads the argument expression and hands it to use, behind the gate.
func withProgram(ctx context.Context, g *gate.Gate, args arguments, opts grammar.Options,
	use func(context.Context, *ast.Program) (reply, error),
) (reply, error) {
	var source string
	if err := read(args, "expression", &source); err != nil {
		return reply{}, err
	}
	var answer reply
	err := g.Compile(ctx, source, func(ctx context.Context) error {
		program, err := grammar.ParseContext(ctx, source, opts)
		if err == nil {
			answer, err = use(ctx, program)
		}
		return err
	})
	return answer, worded(ctx, err)
}

// worded puts the error of work behind the gate as a caller should read it.
func worded(ctx context.Context, err error) error {
	switch refusal, refused := errors.AsType[*ast.Error](remedies.Apply(err)); {
	case err == nil:
		return nil
	case errors.Is(err, gate.ErrBusy), ctx.Err() != nil:
		return fmt.Errorf("%w: %w", dispatch.ErrNoAnswer, err)
	case refused:
		return errors.New(refusal.Report())
	}
	return err
}

// read stores an argument in value, which keeps its default if there is none.
func read[T string | bool | float64](args arguments, name string, value *T) error {
	if args[name] != nil && json.Unmarshal(args[name], value) != nil {
		return fmt.Errorf("argument %q must be a %T", name, *value)
	}
	return nil
}
