package dispatch

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"

	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/library/reply"
)

// argument returns the part of a tool's answer that a reference selects, in one of the types
// that its parameter takes. If it is one of them, or there are none, it is passed as it is.
func (s Status) argument(ref compose.Reference, tool string, types []compose.Type) (json.RawMessage, error) {
	if s.State != Completed {
		return nil, errors.New("there is none, because that task failed")
	}
	value, err := reply.Field(s.Text, ref.Field)
	if err != nil {
		return nil, err
	}
	if ref.Field == reply.Whole && json.Valid([]byte(s.Text)) {
		value = bytes.TrimSpace([]byte(s.Text))
	}
	found := compose.TypeOf(value)
	switch {
	case len(types) == 0, found == compose.TypeNull && slices.Contains(types, found):
		return value, nil
	case ref.Type == compose.TypeString && slices.Contains(types, ref.Type):
		return ref.Type.Convert(value)
	case slices.Contains(types, found):
		return found.Convert(value)
	}
	// Anything can be made text, so that comes last.
	for _, to := range []compose.Type{compose.TypeNumber, compose.TypeBoolean, compose.TypeArray, compose.TypeObject, compose.TypeString} {
		if !slices.Contains(types, to) {
			continue
		}
		converted, unfit := s.convert(value, ref.Field, tool, to)
		if unfit == nil {
			return converted, nil
		}
		err = cmp.Or(err, unfit)
	}
	return nil, cmp.Or(err, errors.New("the tool's schema allows no such value"))
}

func (s Status) convert(value json.RawMessage, field, tool string, to compose.Type) (json.RawMessage, error) {
	if to == compose.TypeNumber {
		digits, err := reply.Digits(s.Text, field, tool)
		if err != nil {
			return nil, err
		}
		value = json.RawMessage(digits)
	}
	return to.Convert(value)
}
