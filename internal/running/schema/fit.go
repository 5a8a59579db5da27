package schema

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/reply"
	"github.com/calcc-dev/calcc/internal/library/shorten"
)

// Fit converts one argument to the type that the tool wants, or says why it does not fit.
func (s *Schema) Fit(param string, value ast.Data) (ast.Data, error) {
	return new(fitting).fit(s.Member(param), value)
}

var kinds = map[string]ast.Kind{
	"number": ast.KindNumber, "integer": ast.KindNumber, "string": ast.KindText, "boolean": ast.KindBool,
	"array": ast.KindList, "object": ast.KindObject, "null": ast.KindNull,
}

// maxMisses bounds the alternatives that are tried in vain, which multiply at each depth. Past it, the tool judges.
const maxMisses = 100_000

type fitting struct{ misses int }

// fit converts a value only if no alternative takes it as it is.
func (f *fitting) fit(s *Schema, value ast.Data) (_ ast.Data, first error) {
	for _, converting := range []bool{false, true} {
		for _, k := range s.options {
			kind, typed := kinds[k.typ()]
			if converting != (typed && kind != value.Kind) {
				continue
			}
			if f.misses > maxMisses {
				return value, nil
			}
			fitted, err := value, error(nil)
			if converting {
				fitted, err = convert(value, kind)
			}
			if err == nil {
				err = k.check(fitted)
			}
			if err == nil && len(fitted.Items) > 0 && k != nil {
				fitted, err = f.fitItems(&Schema{s.root, []keywords{k}}, fitted)
			}
			if fitted.Name = value.Name; err == nil {
				return fitted, nil
			}
			f.misses++
			first = cmp.Or(first, err)
		}
	}
	return ast.Data{}, first
}

func (f *fitting) fitItems(s *Schema, value ast.Data) (_ ast.Data, err error) {
	value.Items = slices.Clone(value.Items)
	each := s.Item()
	for i, item := range value.Items {
		if value.Kind == ast.KindList {
			if value.Items[i], err = f.fit(each, item); err != nil {
				return value, fmt.Errorf("item %d: %w", i, err)
			}
		} else if s.Forbids(item.Name) {
			return value, fmt.Errorf("expected %s, which has no member %s", s.Outline(1), reply.Name(item.Name))
		} else if value.Items[i], err = f.fit(s.Member(item.Name), item); err != nil {
			return value, fmt.Errorf("member %s: %w", reply.Name(item.Name), err)
		}
	}
	return value, nil
}

func convert(value ast.Data, kind ast.Kind) (ast.Data, error) {
	switch {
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
	return value, expected(wanted[kind], value)
}

// check looks at a value of the right type, but not at its items.
func (k keywords) check(value ast.Data) error {
	if k.typ() == "integer" && !value.Number.IsWhole() {
		return expected("a whole number", value)
	}
	if choices := k.printedChoices(); choices != nil && len(value.Items) == 0 && !slices.Contains(choices, ast.FormatData(value)) {
		return expected(shorten.End(strings.Join(choices, " or "), 1000), value)
	}
	for _, name := range texts(k["required"]) {
		if value.Kind == ast.KindObject && !slices.ContainsFunc(value.Items, func(item ast.Data) bool { return item.Name == name }) {
			return errors.New("the record needs the member " + reply.Name(name))
		}
	}
	for _, b := range bounds {
		if limit, ok := k[b.keyword].(float64); ok && b.kind == value.Kind && cmp.Compare(size(value), limit) == b.beyond {
			return expected(fmt.Sprintf(b.words, limit), value)
		}
	}
	if pattern, ok := k["pattern"].(string); ok && value.Kind == ast.KindText && isPlain(value.Text) {
		// Go cannot compile some patterns, such as one with a lookahead.
		if matches, err := regexp.MatchString(pattern, value.Text); err == nil && !matches {
			return expected(fmt.Sprintf("text that matches %.200q", pattern), value)
		}
	}
	return nil
}

// isPlain is true of ASCII, on which the patterns of Go, Python and JavaScript agree.
func isPlain(text string) bool { return utf8.RuneCountInString(text) == len(text) }

var bounds = []struct {
	keyword string
	kind    ast.Kind
	beyond  int // how a size that is refused compares with the limit
	words   string
}{
	{"minimum", ast.KindNumber, -1, "at least %v"},
	{"maximum", ast.KindNumber, +1, "at most %v"},
	{"exclusiveMinimum", ast.KindNumber, -1, "more than %v"},
	{"exclusiveMinimum", ast.KindNumber, 0, "more than %v"},
	{"exclusiveMaximum", ast.KindNumber, +1, "less than %v"},
	{"exclusiveMaximum", ast.KindNumber, 0, "less than %v"},
	{"minLength", ast.KindText, -1, "a length of at least %v"},
	{"maxLength", ast.KindText, +1, "a length of at most %v"},
	{"minItems", ast.KindList, -1, "a length of at least %v"},
	{"maxItems", ast.KindList, +1, "a length of at most %v"},
}

func size(value ast.Data) float64 {
	switch value.Kind {
	case ast.KindNumber:
		return value.Number.Float64()
	case ast.KindText:
		return float64(utf8.RuneCountInString(value.Text))
	}
	return float64(len(value.Items))
}

// printedChoices returns the only values that are allowed, or nil.
func (k keywords) printedChoices() (choices []string) {
	for _, choice := range k.choices() {
		choices = append(choices, printed(choice))
	}
	return choices
}

// printed returns a value from a schema as calcc prints it.
func printed(value any) string {
	if text, ok := value.(string); ok {
		return string(ast.AppendQuoted(nil, text))
	}
	text, _ := json.Marshal(value) // it was decoded from JSON
	d, _ := reply.ParseJSON(text)
	return ast.FormatData(d)
}

func expected(what string, value ast.Data) error {
	if len(value.Items) > 0 {
		return fmt.Errorf("expected %s, not %s", what, reply.Shape(value))
	}
	return fmt.Errorf("expected %s, not %s", what, shorten.End(ast.FormatData(value), 80))
}
