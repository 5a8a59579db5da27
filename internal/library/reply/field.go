package reply

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/calcc-dev/calcc/ast"
)

// Whole is the field that selects all of an answer, as in every example of the platform's.
const Whole = "0"

// Field returns the part of an answer that a reference selects: a member, a path
// of them such as wind.speed, or for Whole all of it, without its wrapper.
func Field(text, field string) (ast.Data, error) {
	d, err := Decode(text)
	switch {
	case err != nil:
		return d, err
	case field == Whole:
		d, _ = Unwrap(d)
		return d, nil
	}
	if inner, wrapper := Unwrap(d); wrapper == field { // as a program picks it
		if own, ok := member(inner, field); ok {
			return own, nil
		}
		return inner, nil
	}
	return pick(d, field)
}

// Digits returns the number in a field of a tool's answer.
func Digits(text, field, tool string) (json.Number, error) {
	d, err := Decode(text)
	if err == nil && field != Whole {
		if namesResult(field) && reportsFault(d) {
			return "", faultIn(d)
		}
		d, err = pick(d, field)
		tool = ""
	}
	if err != nil {
		return "", err
	}
	n, err := standsFor(d, tool)
	switch {
	case err != nil && field != Whole:
		return "", fmt.Errorf("the member %.40q: %w", field, err)
	case err != nil && !isCompound(d):
		return "", notFinite(text)
	case err != nil:
		return "", err
	}
	return json.Number(asWritten(n)), nil
}

func notFinite(text string) error {
	return fmt.Errorf("the agent answered %.200q, which is not a finite number", text)
}

// Float is the float64 nearest to digits, which must be within its range.
func Float(digits json.Number) (float64, error) {
	value, err := digits.Float64()
	if err != nil {
		return 0, notFinite(string(digits))
	}
	return value, nil
}

// pick follows a path through records, and the wrappers around them.
func pick(d ast.Data, path string) (ast.Data, error) {
	d = spelled(d)
	if whole, ok := member(d, path); ok {
		return whole, nil
	}
	first, rest, _ := strings.Cut(path, ".")
	if inner, ok := member(d, first); ok {
		return pick(inner, rest)
	}
	if inner, wrapper := Unwrap(d); wrapper != "" {
		return pick(inner, path)
	}
	return ast.Data{}, fmt.Errorf("the answer has no member %.40q: it is %s", first, Shape(d))
}

// JSON returns d with no spaces, and with each number as it was written.
func JSON(d ast.Data) json.RawMessage {
	text := jsontext.Value(asWritten(d))
	if isCompound(d) {
		_ = text.Compact() // it was just written
	}
	return json.RawMessage(text)
}

// asWritten returns d as JSON, with each number as it was written if JSON allows that.
func asWritten(d ast.Data) []byte {
	var spell func(d ast.Data) ast.Datum[string]
	spell = func(d ast.Data) ast.Datum[string] {
		spelt := ast.Datum[string]{Kind: d.Kind, Bool: d.Bool, Number: d.Text, Text: d.Text, Name: d.Name}
		if d.Kind == ast.KindNumber && !json.Valid([]byte(d.Text)) {
			spelt.Number = d.Number.String()
		}
		for _, item := range d.Items {
			spelt.Items = append(spelt.Items, spell(item))
		}
		return spelt
	}
	return spell(d).Append(nil, func(dst []byte, digits string) []byte { return append(dst, digits...) })
}
