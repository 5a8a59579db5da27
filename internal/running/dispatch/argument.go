package dispatch

import (
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/internal/library/reply"
	"github.com/calcc-dev/calcc/internal/running/schema"
)

// maxTaken bounds the bytes of results that one task refers to. A short list of
// references to one long result could otherwise fill any memory.
const maxTaken = 16 << 20

// arguments returns a task's parameters, with what each reference selects in the type that the tool wants.
func (r *run) arguments(task *compose.Task) (json.RawMessage, error) {
	var tool *schema.Schema
	if r.Schema != nil {
		tool = r.Schema(task)
	}
	taken := 0
	return task.Fill(func(param *compose.Param, ref compose.Reference) (json.RawMessage, error) {
		parent := r.parent(ref.Task)
		if taken += len(parent.Text); taken > maxTaken {
			return nil, fmt.Errorf("a task may refer to %d MiB of results in all", maxTaken>>20)
		}
		switch {
		case parent.State != Completed:
			return nil, errors.New("there is none, because that task failed")
		case isAnswerForExactTask(task, param, ref):
			whole, err := reply.Decode(parent.Text)
			return reply.JSON(whole), err
		case tool == nil, ref.Type == compose.TypeString && param.Ref != nil && !tool.Member(param.Name).Typed():
			return parent.argument(ref.Field, only()[ref.Type], "", false)
		}
		return parent.argument(ref.Field, tool, param.Name, param.Ref == nil)
	})
}

// isAnswerForExactTask is true where a program will read an answer as if it had made
// the call. That answer keeps its wrapper, which the program may pick by name.
func isAnswerForExactTask(task *compose.Task, param *compose.Param, ref compose.Reference) bool {
	_, isAnswer := eval.AnswerOf(param.Name)
	return isAnswer && task.Operation == compose.ToolPrefix+"calculate" && param.Ref != nil && ref.Field == reply.Whole
}

// only has, for each type, a schema that wants it of every parameter.
var only = sync.OnceValue(func() map[compose.Type]*schema.Schema {
	all := map[compose.Type]*schema.Schema{}
	for _, t := range []compose.Type{compose.TypeNumber, compose.TypeString, compose.TypeBoolean, compose.TypeObject, compose.TypeArray} {
		all[t] = schema.Read(fmt.Appendf(nil, `{"additionalProperties": {"type": %q}}`, t))
	}
	return all
})

// argument fits a field of an answer to a tool's parameter, or to an item of it.
func (s Status) argument(field string, tool *schema.Schema, param string, isItem bool) (json.RawMessage, error) {
	value, err := reply.Field(s.Text, field)
	if err != nil {
		return nil, err
	}
	if value.Name = ""; field == reply.Whole {
		value.Name = s.Tool // by which Fit knows that the price from get_price is its number
	}
	fitted := value
	if isItem {
		fitted = ast.Data{Kind: ast.KindList, Items: []ast.Data{value}}
	}
	if fitted, err = tool.Fit(param, fitted); err != nil {
		return nil, err
	}
	if isItem {
		fitted = fitted.Items[0]
	}
	if fitted.Kind != ast.KindNumber || !tool.Member(param).Typed() {
		return reply.JSON(fitted), nil
	}
	digits := json.Number(value.Text)
	if value.Kind != ast.KindNumber || field != reply.Whole {
		// This keeps how it was written, and refuses the result of a record that reports a fault.
		if digits, err = reply.Digits(s.Text, field, s.Tool); err != nil {
			return nil, err
		}
	}
	return compose.TypeNumber.Convert(json.RawMessage(digits))
}
