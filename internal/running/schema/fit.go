package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/reply"
	"github.com/calcc-dev/calcc/internal/library/shorten"
)

// Fit converts one argument to the type that the tool wants, or says why it does not fit.
func (s Schema) Fit(param string, value ast.Data) (ast.Data, error) {
	return s.Member(param).fit(value)
}

var kinds = map[string]ast.Kind{
	"number": ast.KindNumber, "integer": ast.KindNumber, "string": ast.KindText, "boolean": ast.KindBool,
	"array": ast.KindList, "object": ast.KindObject, "null": ast.KindNull,
}

// fit converts a value only if no alternative takes it as it is.
func (s Schema) fit(value ast.Data) (ast.Data, error) {
	options := s.options()
	var first error
	for _, converting := range []bool{false, true} {
		for _, option := range options {
			if kind, typed := kinds[option.Type]; converting != (typed && kind != value.Kind) {
				continue
			}
			fitted, err := option.convert(value)
			if err == nil {
				fitted, err = option.check(fitted)
			}
			if fitted.Name = value.Name; err == nil {
				return fitted, nil
			}
			if first == nil {
				first = err
			}
		}
	}
	return ast.Data{}, first
}

func (s Schema) convert(value ast.Data) (ast.Data, error) {
	kind, typed := kinds[s.Type]
	switch {
	case !typed || kind == value.Kind:
		return value, nil
	case kind == ast.KindNumber:
		n, err := reply.Number(value, value.Name)
		return ast.Scalar(n), err
	case kind == ast.KindText && value.Text != "":
		return ast.Data{Kind: kind, Text: value.Text}, nil
	case kind == ast.KindText && value.Kind == ast.KindNumber:
		return ast.Data{Kind: kind, Text: value.Number.String()}, nil
	case value.Kind == ast.KindText && kind != ast.KindNull:
		if spelled, err := reply.Decode(value.Text); err == nil && spelled.Kind == kind {
			return spelled, nil
		}
	}
	wanted := [...]string{ast.KindText: "text", ast.KindBool: "true or false", ast.KindList: "a list", ast.KindObject: "a record", ast.KindNull: "null"}
	return value, fmt.Errorf("expected %s, not %s", wanted[kind], show(value))
}

// check fits the parts of a value whose own type is right.
func (s Schema) check(value ast.Data) (ast.Data, error) {
	if s.Type == "integer" && !value.Number.IsWhole() {
		return value, errors.New("expected a whole number, not " + show(value))
	}
	if choices := s.choices(); choices != nil && len(value.Items) == 0 && !slices.Contains(choices, ast.FormatData(value)) {
		return value, fmt.Errorf("expected %s, not %s", shorten.End(strings.Join(choices, " or "), 600), show(value))
	}
	for _, name := range s.Required {
		if value.Kind == ast.KindObject && !slices.ContainsFunc(value.Items, func(item ast.Data) bool { return item.Name == name }) {
			return value, errors.New("the record needs the member " + reply.Name(name))
		}
	}
	value.Items = slices.Clone(value.Items)
	for i, item := range value.Items {
		var err error
		if value.Kind == ast.KindList {
			if value.Items[i], err = s.Item().fit(item); err != nil {
				return value, fmt.Errorf("item %d: %w", i, err)
			}
		} else if value.Items[i], err = s.Member(item.Name).fit(item); err != nil {
			return value, fmt.Errorf("member %s: %w", reply.Name(item.Name), err)
		}
	}
	return value, nil
}

// choices returns the only values that are allowed, as calcc prints them, or nil.
func (s Schema) choices() (choices []string) {
	values := s.Enum
	if s.Const != nil {
		values = []any{*s.Const}
	}
	for _, value := range values {
		text, _ := json.Marshal(value) // it was decoded from JSON
		choice, _ := reply.ParseJSON(text)
		choices = append(choices, ast.FormatData(choice))
	}
	return choices
}

func show(value ast.Data) string {
	if len(value.Items) > 0 {
		return reply.Shape(value)
	}
	return shorten.End(ast.FormatData(value), 80)
}
