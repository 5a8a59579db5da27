// Package reply reads what a tool answered. It is the one reader for the router,
// for runs and for calls in a program, so an agent means the same to all three.
//
// [Choose] takes the answer, as text, from a tool's result. [Decode] makes a value
// of it, and [Number] finds the number that a value stands for, without guessing.
package reply

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/ast"
)

// Nothing is the answer of a tool that succeeded and gave no text.
const Nothing = "null"

// Choose returns the answer in a tool's result: its structuredContent, or else its
// text. Embedded resources are the answer where the text only introduces them.
func Choose(structured []byte, texts, resources []string) string {
	switch {
	case isFilled(structured), string(structured) == "{}" && len(texts)+len(resources) == 0:
		return string(structured)
	case len(resources) > 0 && (len(texts) == 0 || !isJSON(texts[0])):
		return join(resources)
	case len(texts) > 0:
		return join(texts)
	}
	return Nothing
}

// Reason returns all that a result says of its fault.
func Reason(structured []byte, texts []string) string {
	reason := strings.TrimSpace(strings.Join(texts, "\n"))
	if isFilled(structured) && !isJSON(reason) {
		return strings.TrimSpace(reason + " " + string(structured))
	}
	return reason
}

func isFilled(structured []byte) bool {
	return !slices.Contains([]string{"", "null", "{}"}, string(structured))
}

func isJSON(text string) bool {
	_, err := ParseJSON([]byte(text))
	return !errors.Is(err, ErrSyntax)
}

// join makes one answer of several texts. Values of one kind are a list, as the Python SDK
// sends one. Otherwise a value that comes first, or the only list or record, has remarks around it.
func join(texts []string) string {
	if len(texts) == 1 {
		return texts[0]
	}
	items := make([]string, len(texts))
	var values []ast.Data
	var compounds []string
	for i, text := range texts {
		value, err := ParseJSON([]byte(text))
		if items[i] = text; errors.Is(err, ErrSyntax) {
			value = ast.Data{Kind: ast.KindText, Text: text}
			items[i] = ast.FormatData(value)
		}
		if values = append(values, value); isCompound(value) {
			compounds = append(compounds, text)
		}
	}
	switch startsWithValue := items[0] == texts[0]; {
	case startsWithValue && slices.ContainsFunc(values[1:], func(v ast.Data) bool { return v.Kind == values[0].Kind }):
		return "[" + strings.Join(items, ",") + "]"
	case startsWithValue:
		return texts[0]
	case len(compounds) == 1:
		return compounds[0]
	}
	return strings.Join(texts, "\n")
}

// Decode returns the value of an answer: the JSON that it spells, or else the text.
// A list or a record has the text as its Text, for a tool that wants it as it was.
func Decode(text string) (ast.Data, error) {
	d, err := ParseJSON([]byte(text))
	switch {
	case errors.Is(err, ErrSyntax), err != nil && len(text) <= MaxSize && !opensCompound(text): // an id may look like 12e4567890
		return ast.Data{Kind: ast.KindText, Text: text}, nil
	case err != nil:
		return ast.Data{}, fmt.Errorf("the answer cannot be read: %w", err)
	case isCompound(d):
		d.Text = text
	}
	return d, nil
}

// Unwrap returns what a record stands for if its only member is "result", or is text that
// spells a list or a record, which is then decoded. Wrapper is that member's name, or empty.
func Unwrap(d ast.Data) (inner ast.Data, wrapper string) {
	if d.Kind != ast.KindObject || len(d.Items) != 1 {
		return d, ""
	}
	inner = d.Items[0]
	wrapper, inner.Name = inner.Name, d.Name
	if inner = spelled(inner); wrapper == "result" || wrapper != "" && inner.Kind != d.Items[0].Kind {
		return inner, wrapper
	}
	return d, ""
}

// spelled returns the list or the record that d spells, if it is such text, and otherwise d.
func spelled(d ast.Data) ast.Data {
	if d.Kind == ast.KindText && opensCompound(d.Text) {
		if decoded, err := Decode(d.Text); err == nil {
			decoded.Name = d.Name
			return decoded
		}
	}
	return d
}

func opensCompound(text string) bool {
	text = strings.TrimLeft(text, byteOrderMark+" \t\r\n")
	return strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
}

func isCompound(d ast.Data) bool { return d.Kind == ast.KindList || d.Kind == ast.KindObject }

func member(d ast.Data, name string) (ast.Data, bool) {
	if d.Kind == ast.KindObject {
		for i := range d.Items {
			if d.Items[i].Name == name {
				return d.Items[i], true
			}
		}
	}
	return ast.Data{}, false
}
