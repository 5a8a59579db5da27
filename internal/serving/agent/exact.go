package agent

import (
	"context"
	"fmt"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/grammar"
	answers "github.com/calcc-dev/calcc/internal/library/reply"
	"github.com/calcc-dev/calcc/internal/serving/abridge"
	"github.com/calcc-dev/calcc/internal/serving/gate"
)

// exactTask is calculate as a plan uses it: each further parameter is a named
// value, no agent can be called, and the answer is whole, as JSON.
func exactTask(ctx context.Context, g *gate.Gate, args arguments) (answer reply, err error) {
	var source string
	if err := read(args, "expression", &source); err != nil {
		return reply{}, err
	}
	delete(args, "expression")
	size := 0
	for name, value := range args {
		size += len(name) + len(value)
	}
	err = g.CompileWith(ctx, source, size, func(ctx context.Context) error {
		result, err := evaluate(ctx, source, args)
		if err == nil {
			answer = taskReply(result)
		}
		return err
	})
	return answer, worded(ctx, err)
}

func evaluate(ctx context.Context, source string, values arguments) (*eval.Result, error) {
	data, tools := make(map[string]ast.Data, len(values)), map[string]string{}
	for name, value := range values {
		var err error
		if data[name], err = answers.Decode(string(value)); err != nil {
			return nil, fmt.Errorf("argument %.40q: %w", name, err)
		}
		if tool, ok := eval.AnswerOf(name); ok {
			tools[name] = tool
		}
	}
	program, err := grammar.ParseContext(ctx, source, grammar.Options{Data: data})
	if err != nil {
		return nil, err
	}
	return eval.Run(ctx, program, eval.Options{Answers: tools})
}

func taskReply(result *eval.Result) reply {
	answer := reply{text: string(eval.AppendAsWritten(nil, result.Answer))}
	if _, wrapper := answers.Unwrap(result.Answer); wrapper != "" { // or its reader would take it for its member
		answer.text = wrapped(answer.text)
	}
	if len(answer.text) > maxAnswer {
		answer.abridged = abridge.Answer(result.Answer, maxAnswer)
	}
	if result.Answer.Kind != ast.KindText { // two texts are read as a list
		answer.note = strings.Join(result.Notes, "\n")
	}
	return answer
}

func wrapped(value string) string { return `{"result": ` + value + `}` }
