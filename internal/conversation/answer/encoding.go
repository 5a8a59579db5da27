package answer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/calcc-dev/calcc/ast"
)

const (
	fileFormat = "calcc memory"
	// Each version has only added kinds of value, so one reader serves them all.
	fileVersion = 3
)

// header is the part of a saved memory that no version may change.
type header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

// saved is a memory's file. It is JSON so that a file cut short is never a valid one.
type saved struct {
	header
	Previous  string            `json:"previous,omitempty"`
	Values    map[string]any    `json:"values"` // as encodeData gives them
	Functions map[string]string `json:"functions,omitempty"`
}

// A string is a number, so any other value but a list, a truth or null is an object with one of these keys.
const (
	textKey       = "text"
	recordKey     = "record" // pairs of a name and a value, which keep their order
	columnKey     = "column"
	writtenKey    = "written" // a pair: how a number was written, and the number
	answerKey     = "answer"  // a pair: a tool, and its whole answer
	membersKey    = "members" // a record, as version 2 saved one
	percentageKey = "percentage"
)

var angleKeys = [...]string{ast.AngleDegrees: "degrees", ast.AngleRadians: "radians", ast.AngleUnclear: "angle"}

var errBadValue = errors.New(`expected a number such as "0.05", a list, or text such as {"text": "Oslo"}`)

func encode(m *Memory) ([]byte, error) {
	file := saved{header{fileFormat, fileVersion}, m.previous, map[string]any{}, m.functions}
	for name, value := range m.values {
		if file.Values[name] = encodeData(value); value.Name != "" {
			file.Values[name] = map[string]any{answerKey: []any{value.Name, file.Values[name]}}
		}
	}
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false) // functions hold < and >
	encoder.SetIndent("", "  ")
	err := encoder.Encode(file)
	return data.Bytes(), err
}

func encodeData(d ast.Data) any {
	switch {
	case d.Percent:
		d.Percent = false
		return map[string]any{percentageKey: encodeData(d)}
	case d.Column:
		d.Column = false
		return map[string]any{columnKey: encodeData(d)}
	case d.Kind == ast.KindNumber && d.Text != "" && d.Text != d.Number.String():
		written := d.Text
		d.Text = ""
		return map[string]any{writtenKey: []any{written, encodeData(d)}}
	case d.Kind == ast.KindNull:
		return nil
	case d.Kind == ast.KindText:
		return map[string]any{textKey: d.Text}
	case d.Kind == ast.KindBool:
		return d.Bool
	case d.Kind == ast.KindList:
		items := make([]any, len(d.Items))
		for i, item := range d.Items {
			items[i] = encodeData(item)
		}
		return items
	case d.Kind == ast.KindObject:
		members := make([]any, len(d.Items))
		for i, member := range d.Items {
			members[i] = []any{member.Name, encodeData(member)}
		}
		return map[string]any{recordKey: members}
	case d.Angle != ast.AngleNone:
		return map[string]any{angleKeys[d.Angle]: d.Number}
	}
	return d.Number // which marshals itself as text, exactly
}

// equal reports whether two entries would be saved alike.
func (e Entry) equal(other Entry) bool {
	if e.Definition != "" || other.Definition != "" {
		return e.Definition == other.Definition
	}
	this, thisErr := json.Marshal(encodeData(e.Value))
	that, thatErr := json.Marshal(encodeData(other.Value))
	return thisErr == nil && thatErr == nil && bytes.Equal(this, that)
}

func decode(data []byte) (*Memory, error) {
	file, err := decodeJSON(data)
	if err != nil {
		return nil, err
	}
	memory := new(Memory)
	for _, name := range slices.Sorted(maps.Keys(file.Values)) {
		value, err := decodeData(file.Values[name])
		if err != nil {
			return nil, fmt.Errorf("the value of %.40q: %w", name, err)
		}
		memory.bind(name, Entry{Value: value})
	}
	for _, name := range slices.Sorted(maps.Keys(file.Functions)) {
		definition := file.Functions[name]
		if _, isValue := file.Values[name]; isValue {
			return nil, fmt.Errorf("%.40q is both a value and a function", name)
		}
		if head := definitionHead().FindStringSubmatch(definition); head == nil || head[1] != name {
			return nil, fmt.Errorf(`the function %.40q needs its whole definition, as in "f": "f(x) = x^2"`, name)
		}
		memory.bind(name, Entry{Definition: definition})
	}
	if _, ok := file.Values[file.Previous]; !ok && file.Previous != "" {
		return nil, fmt.Errorf(`"previous" names %.40q, which has no value`, file.Previous)
	}
	memory.previous = file.Previous
	return memory, nil
}

func decodeJSON(data []byte) (*saved, error) {
	var file saved
	err := json.Unmarshal(data, &file.header)
	if fault, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(data[:max(fault.Offset-1, 0)], []byte("\n"))
		return nil, fmt.Errorf("it is not a saved memory, or is damaged: line %d: %w", line, err)
	}
	switch {
	case file.Format != fileFormat:
		return nil, fmt.Errorf(`it is not a saved memory, which would have "format": %q`, fileFormat)
	case err != nil || file.Version < 1:
		return nil, errors.New(`"version" must be a whole number from 1`)
	case file.Version > fileVersion:
		return nil, fmt.Errorf("it has version %d, which needs a newer calcc", file.Version)
	}

	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	decoder.UseNumber()
	err = decoder.Decode(&file)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("a JSON %s is out of place in %.40q", mismatch.Value, mismatch.Field)
	}
	return &file, err
}

func decodeData(value any) (d ast.Data, err error) {
	switch value := value.(type) {
	case nil:
		return ast.Data{Kind: ast.KindNull}, nil
	case string:
		err = d.Number.UnmarshalText([]byte(value))
		return d, err
	case json.Number:
		return decodeData(value.String())
	case bool:
		return ast.Data{Kind: ast.KindBool, Bool: value}, nil
	case []any:
		d = ast.Data{Kind: ast.KindList, Items: make([]ast.Data, len(value))}
		for i := 0; i < len(value) && err == nil; i++ {
			d.Items[i], err = decodeData(value[i])
		}
		return d, err
	case map[string]any:
		if len(value) == 1 {
			return decodeKeyed(value)
		}
	}
	return d, errBadValue
}

func decodeKeyed(object map[string]any) (ast.Data, error) {
	if text, ok := object[textKey].(string); ok {
		return ast.Data{Kind: ast.KindText, Text: text}, nil
	}
	if value, ok := object[percentageKey]; ok {
		d, err := decodeData(value)
		d.Percent = true
		return d, err
	}
	if items, ok := object[columnKey].([]any); ok {
		d, err := decodeData(items)
		d.Column = true
		return d, err
	}
	if pair, ok := object[answerKey]; ok {
		return decodePair(pair)
	}
	if pair, ok := object[writtenKey]; ok {
		d, err := decodePair(pair)
		d.Text, d.Name = d.Name, ""
		return d, err
	}
	if pairs, ok := object[recordKey].([]any); ok {
		return decodeRecord(pairs)
	}
	if members, ok := object[membersKey].(map[string]any); ok {
		var pairs []any
		for _, name := range slices.Sorted(maps.Keys(members)) {
			pairs = append(pairs, []any{name, members[name]})
		}
		d, err := decodeRecord(pairs)
		return withoutStandIn(d), err
	}
	for angle, key := range angleKeys {
		if digits, ok := object[key].(string); ok && key != "" {
			d, err := decodeData(digits)
			d.Angle = ast.Angle(angle)
			return d, err
		}
	}
	return ast.Data{}, errBadValue
}

// decodePair returns the second of two items, with the first as its Name.
func decodePair(value any) (ast.Data, error) {
	if pair, ok := value.([]any); ok && len(pair) == 2 {
		if name, ok := pair[0].(string); ok {
			d, err := decodeData(pair[1])
			d.Name = name
			return d, err
		}
	}
	return ast.Data{}, errors.New(`expected a name and a value, such as ["high", "21.5"]`)
}

func decodeRecord(pairs []any) (d ast.Data, err error) {
	d = ast.Data{Kind: ast.KindObject, Items: make([]ast.Data, len(pairs))}
	seen := make(map[string]bool, len(pairs))
	for i := 0; i < len(pairs) && err == nil; i++ {
		if d.Items[i], err = decodePair(pairs[i]); seen[d.Items[i].Name] && err == nil {
			err = fmt.Errorf("a record has the member %.40q twice", d.Items[i].Name)
		}
		seen[d.Items[i].Name] = true
	}
	return d, err
}

// withoutStandIn keeps a tool's answer of version 2 standing for its number. That
// version repeated the number as a member "0", where "result" now has that meaning.
func withoutStandIn(record ast.Data) ast.Data {
	position := func(name string) int {
		return slices.IndexFunc(record.Items, func(member ast.Data) bool { return member.Name == name })
	}
	i := position("0")
	repeats := func(member ast.Data) bool {
		return member.Name != "0" && Entry{Value: member}.equal(Entry{Value: record.Items[i]})
	}
	switch {
	case i < 0 || position("1") >= 0 || !slices.ContainsFunc(record.Items, repeats): // the tool's own
	case position("result") >= 0:
		record.Items = slices.Delete(record.Items, i, i+1)
	default:
		record.Items[i].Name = "result"
	}
	return record
}
