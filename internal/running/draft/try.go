package draft

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/reply"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
	"github.com/calcc-dev/calcc/internal/running/remote"
	"github.com/calcc-dev/calcc/planner/target"
)

// try returns the first reading under which the agent answers a sample rightly.
func (d *drafter) try(ctx context.Context, u use, readings []target.Tool) (target.Tool, error) {
	var mismatch error
	for _, tool := range readings {
		operands := sample(tool.Op, u.integers)
		args, want := arguments(tool, operands), tool.Op.Float64(operands)
		text, err := d.call(ctx, dispatch.Call{Tool: tool.Name, Args: args})
		if errors.Is(err, dispatch.ErrNoAnswer) {
			return tool, err
		}
		if err != nil {
			text = err.Error()
		} else if d.reads(text, want) {
			d.sentences = d.sentences || !json.Valid([]byte(text))
			return tool, nil
		}
		if mismatch == nil {
			mismatch = fmt.Errorf("given %s it answered %q, and %s gives %v", remote.Excerpt(string(args)), remote.Excerpt(text), tool.Op, want)
		}
	}
	return target.Tool{}, mismatch
}

// reads reports whether an answer holds want, and keeps only the ways to read it that find that.
func (d *drafter) reads(text string, want float64) bool {
	results := d.results
	if results == nil {
		results = waysToRead(text)
	}
	for _, rounded := range []bool{false, true} {
		right := slices.DeleteFunc(slices.Clone(results), func(result target.Result) bool {
			got, err := result.Number(text)
			return err != nil || math.Abs(got-want) > 1e-13*math.Abs(want) && (!rounded || !isRounding(got, want))
		})
		if len(right) > 0 {
			d.results, d.rounds = right, d.rounds || rounded
			return true
		}
	}
	return false
}

// waysToRead lists how an answer might hold its number, the best first. A member is
// best named, since another router may not find it as calcc's does.
func waysToRead(text string) []target.Result {
	var results []target.Result
	var members func(prefix string, object ast.Data)
	members = func(prefix string, object ast.Data) {
		for _, item := range object.Items {
			if _, err := reply.Number(item, ""); err == nil && item.Items == nil {
				results = append(results, target.Result{Field: prefix + item.Name})
			} else if item.Kind == ast.KindObject {
				members(prefix+item.Name+".", item)
			}
		}
	}
	answer, _ := reply.Decode(text) // without an object there are no members
	if answer.Kind == ast.KindObject {
		members("", answer)
	}
	results = append(results, target.Result{})
	for _, marker := range reply.Markers {
		results = append(results, target.Result{After: marker})
	}
	return results
}

// isRounding reports whether got is want to two or more decimals.
func isRounding(got, want float64) bool {
	_, decimals, _ := strings.Cut(strconv.FormatFloat(got, 'f', -1, 64), ".")
	return math.Abs(got-want) <= 0.5*math.Pow10(-max(2, len(decimals)))
}

// sample returns operands in op's domain. The negative ones come first, because
// there implementations differ: in how they round a half, and in a remainder's sign.
func sample(op ast.Op, integers bool) []float64 {
	samples := [][]float64{{-7, 2}, {7, 2}}
	switch {
	case op == ast.Divide && !integers: // shows whether the agent rounds
		return []float64{-7, 3}
	case op.Arity() == ast.Variadic:
		return []float64{7, 2, -3}
	case op == ast.Factorial, op.Arity() == 1 && integers:
		return []float64{5}
	case op.Arity() == 1:
		samples = [][]float64{{-2.5}, {0.3}, {5}}
	}
	return samples[max(0, slices.IndexFunc(samples, func(operands []float64) bool { return !math.IsNaN(op.Float64(operands)) }))]
}

func arguments(tool target.Tool, operands []float64) json.RawMessage {
	args := map[string]any{}
	maps.Copy(args, tool.Fixed)
	for i, name := range tool.Params {
		args[name] = operands[i]
	}
	if tool.TakesList() {
		args[tool.Params[0]] = operands
	}
	text, _ := json.Marshal(args) // only strings and finite numbers
	return text
}
