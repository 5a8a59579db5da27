package planner_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/planner"
)

// parse reads a program that may call the agent data, and use the inputs u, v and w.
func parse(t require.TestingT, text string) *graph.Graph {
	program, err := eval.Load(context.Background(), text, grammar.Options{Agents: map[string]ast.Agent{"data": {}}, Inputs: []string{"u", "v", "w"}})
	require.NoError(t, err, text)
	return program
}

func compile(t *testing.T, text string, opts planner.Options) (*planner.Plan, error) {
	t.Helper()
	return planner.Arrange(context.Background(), parse(t, text), opts)
}

// formula writes a plan on one line. A task with several users is written out for each.
func formula(plan *planner.Plan) string {
	signs := map[ast.Op]string{ast.Add: " + ", ast.Subtract: " - ", ast.Multiply: " * ", ast.Divide: " / "}
	texts := make([]string, len(plan.Tasks))
	for i, task := range plan.Tasks {
		args := make([]string, len(task.Args))
		for j, arg := range task.Args {
			switch arg.Task {
			case planner.Literal:
				args[j] = fmt.Sprint(arg.Value)
			case planner.Input:
				args[j] = strings.TrimSuffix(fmt.Sprint(arg.Value), "1") + arg.Name
			default:
				args[j] = strings.TrimSuffix(texts[arg.Task]+"."+arg.Name, ".")
			}
		}
		switch sign, ok := signs[task.Op]; {
		case ok:
			texts[i] = "(" + strings.Join(args, sign) + ")"
		case task.Call != nil:
			for _, param := range task.Call.Params {
				if param.Kind == ast.KindJSON {
					args = append(args, param.Text)
				}
			}
			texts[i] = task.Call.Tool + "(" + strings.Join(args, ", ") + ")"
		default:
			texts[i] = task.Op.String() + "(" + strings.Join(args, ", ") + ")"
		}
		if len(texts[i]) > longFormula { // sharing would make it grow without bound
			texts[i] = texts[i][:longFormula]
		}
	}
	return string(plan.Answer.Append(nil, func(dst []byte, task int) []byte { return append(dst, texts[task]...) }))
}

// longFormula is the length from which a plan is not shown.
const longFormula = 200

// withUnknowns returns the program with the numbers that pick names turned into calls.
// Equal numbers become one call, and exponents stay.
func withUnknowns(p *graph.Graph, pick func(nth int) bool) *graph.Graph {
	q, ids := graph.New(p.Source, len(p.Nodes)), make([]graph.ID, len(p.Nodes))
	numbers := map[string]graph.ID{}
	for id, node := range p.Nodes {
		var args []graph.ID
		for i, arg := range p.Args(graph.ID(id)) {
			if args = append(args, ids[arg]); node.Op == ast.Pow && i == 1 && p.Nodes[arg].Op == ast.Number {
				args[1] = q.AddNumber(p.Number(arg), node.Span)
			}
		}
		if node.Op != ast.Number {
			ids[id] = q.Add(node.Op, node.Span, args...)
			continue
		}
		value := p.Number(graph.ID(id))
		if _, seen := numbers[value.String()]; !seen && pick(len(numbers)) {
			numbers[value.String()] = q.AddCall(graph.ToolCall{Agent: "data", Tool: value.String()}, node.Span)
		} else if !seen {
			numbers[value.String()] = q.AddNumber(value, node.Span)
		}
		ids[id] = numbers[value.String()]
	}
	q.SetAnswer(ast.Map(p.Answer(), func(id graph.ID) graph.ID { return ids[id] }))
	return q
}

func everyOther(nth int) bool { return nth%2 == 0 }
