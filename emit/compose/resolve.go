package compose

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"strconv"
)

// Lookup returns, as JSON, the field of a parent's result that ref selects.
type Lookup func(ref Reference) (json.RawMessage, error)

// Resolve returns the JSON object that the agent is given: the task's
// parameters, each reference replaced by its value in the type that it asks for.
func (t *Task) Resolve(lookup Lookup) (json.RawMessage, error) {
	return t.Fill(func(_ *Param, ref Reference) (json.RawMessage, error) {
		result, err := lookup(ref)
		if err != nil {
			return nil, err
		}
		return ref.Type.Convert(result)
	})
}

// Fill is Resolve for a router that chooses the types itself. Each reference, which
// is the parameter or an item of its list, is replaced by just the JSON that value returns.
func (t *Task) Fill(value func(*Param, Reference) (json.RawMessage, error)) (json.RawMessage, error) {
	dst := append(make([]byte, 0, 64), '{')
	for i := range t.Params {
		param := &t.Params[i]
		dst = append(appendString(Compact.comma(dst, i), param.Name), ':')
		var err error
		if dst, err = param.appendFilled(dst, param, value); err != nil {
			return nil, fmt.Errorf("parameter %.40q: %w", param.Name, err)
		}
	}
	return append(dst, '}'), nil
}

func (v *Value) appendFilled(dst []byte, param *Param, value func(*Param, Reference) (json.RawMessage, error)) ([]byte, error) {
	switch {
	case v.Literal != nil:
		return append(dst, v.Literal...), nil
	case v.Ref != nil:
		result, err := value(param, *v.Ref)
		if err != nil {
			return nil, fmt.Errorf("the result of task %d: %w", v.Ref.Task, err)
		}
		return append(dst, result...), nil
	default:
		dst = append(dst, '[')
		for i := range v.List {
			var err error
			if dst, err = v.List[i].appendFilled(Compact.comma(dst, i), param, value); err != nil {
				return nil, err
			}
		}
		return append(dst, ']'), nil
	}
}

// Convert gives a JSON value this type. Tools answer in text, so a string that
// holds JSON of the type will do, and any value but null has a string form.
// A number keeps its digits, and must be within float64's range; a whole one
// loses its exponent, as in AppendOperand.
func (t Type) Convert(value json.RawMessage) (json.RawMessage, error) {
	text, err := compact(value)
	if err != nil {
		return nil, fmt.Errorf("%.40q is not JSON", value)
	}
	switch found := typeOf(text); {
	case found == t || found == typeNull:
	case t == TypeString:
		text = appendString(nil, string(text))
	case found == TypeString:
		if inner, err := compact(unquote(text)); err == nil && typeOf(inner) == t {
			text = inner
		}
	}
	if typeOf(text) != t {
		return nil, fmt.Errorf("expected a JSON %s, found %s", t, excerpt(text))
	}
	if t == TypeNumber {
		x, err := strconv.ParseFloat(string(text), 64)
		if err != nil {
			return nil, fmt.Errorf("%s is beyond the range of float64", excerpt(text))
		}
		if math.Abs(x) >= 1 && bytes.ContainsAny(text, "eE") {
			if exact, ok := new(big.Rat).SetString(string(text)); ok && exact.IsInt() {
				text = exact.Num().Append(nil, 10)
			}
		}
	}
	return text, nil
}

// Number reads a JSON number, or a string that holds one. Null, NaN, an
// infinity and any other text are errors.
func Number(value json.RawMessage) (float64, error) {
	text, err := TypeNumber.Convert(value)
	if err != nil {
		return 0, err
	}
	return strconv.ParseFloat(string(text), 64)
}
