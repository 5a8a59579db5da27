package planner_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/planner"
)

func parse(t require.TestingT, text string) *ast.Program {
	program, err := grammar.Parse(text, grammar.Options{})
	require.NoError(t, err, text)
	return program
}

func compile(t *testing.T, text string, opts planner.Options) (*planner.Plan, error) {
	t.Helper()
	return planner.Compile(parse(t, text), opts)
}

// formula writes a plan on one line. A task with several users is written out for each.
func formula(plan *planner.Plan) string {
	signs := map[ast.Op]string{ast.Add: " + ", ast.Subtract: " - ", ast.Multiply: " * ", ast.Divide: " / "}
	texts := make([]string, len(plan.Tasks))
	for i, task := range plan.Tasks {
		args := make([]string, len(task.Args))
		for j, arg := range task.Args {
			if args[j] = fmt.Sprint(arg.Value); arg.Task != planner.Literal {
				args[j] = texts[arg.Task]
			}
		}
		if sign, ok := signs[task.Op]; ok {
			texts[i] = "(" + strings.Join(args, sign) + ")"
		} else {
			texts[i] = task.Op.String() + "(" + strings.Join(args, ", ") + ")"
		}
	}
	return texts[len(texts)-1]
}
