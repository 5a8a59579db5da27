package compose

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/calcc-dev/calcc/internal/library/shorten"
)

const shortestTask = `{"agentId":"","operation":""}`

// Decode reads a body. It refuses, with an *Error, bad JSON, a value of the
// wrong type, and a key that is missing, unknown or repeated. The tasks share
// no memory with data. Call Validate next.
func Decode(data []byte) ([]Task, error) {
	text, err := checkSyntax(data)
	if err != nil {
		return nil, err
	}
	if typeOf(text) != TypeArray {
		return nil, errorf(WholeBody, "expected a JSON array of tasks, found %s", excerpt(text))
	}
	count := 0 // a second pass costs less than growing a slice of a million tasks
	for range items(text) {
		count++
	}
	tasks := make([]Task, 0, min(count, len(text)/len(shortestTask)))
	for item := range items(text) {
		task, err := decodeTask(item)
		if err != nil {
			return nil, errorf(len(tasks), "%v", err)
		}
		tasks = append(tasks, task)
	}
	return tasks, nil
}

// DecodeTask reads one task, such as the body of POST /tasks, as strictly as Decode.
func DecodeTask(data []byte) (Task, error) {
	text, err := checkSyntax(data)
	if err != nil {
		return Task{}, err
	}
	task, err := decodeTask(text)
	if err != nil {
		return Task{}, errorf(WholeBody, "%v", err)
	}
	return task, nil
}

// UnmarshalJSON is DecodeTask.
func (t *Task) UnmarshalJSON(data []byte) (err error) {
	*t, err = DecodeTask(data)
	return err
}

func checkSyntax(data []byte) ([]byte, error) {
	if !utf8.Valid(data) {
		return nil, errorf(WholeBody, "the body is not UTF-8 text")
	}
	text, err := compact(data)
	if err == nil {
		return text, nil
	}
	// Only Unmarshal says where the fault is.
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage))); ok {
		before := data[:max(syntax.Offset-1, 0)]
		line := 1 + bytes.Count(before, []byte{'\n'})
		column := 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
		err = fmt.Errorf("line %d, column %d: %w", line, column, err)
	}
	return nil, errorf(WholeBody, "the body is not JSON: %v", err)
}

// field is a key that an object may have.
type field struct {
	key      string
	typ      Type // empty for any
	required bool
}

var (
	taskFields = []field{
		{"agentId", TypeString, true},
		{"operation", TypeString, true},
		{"parents", TypeArray, false},
		{"params", TypeObject, false},
		{"executeOnParentFailure", TypeBoolean, false},
	}
	referenceFields = []field{{"source", TypeObject, true}, {"type", TypeString, true}}
	sourceFields    = []field{{"field", TypeString, true}, {"taskId", "", true}}
)

// decodeFields returns the object's value for each field in turn, or nil where it has none.
func decodeFields(text []byte, fields []field) (values [5][]byte, err error) {
	for key, value := range members(text) {
		i := slices.IndexFunc(fields, func(f field) bool { return f.key == string(key) })
		switch {
		case i < 0:
			known := make([]string, len(fields))
			for j, f := range fields {
				known[j] = f.key
			}
			return values, fmt.Errorf("unknown key %.40q; the keys here are %s", key, strings.Join(known, ", "))
		case values[i] != nil:
			return values, fmt.Errorf("%q is given twice", key)
		case fields[i].typ != "" && fields[i].typ != typeOf(value):
			return values, fmt.Errorf("%q must be a JSON %s, not %s", key, fields[i].typ, excerpt(value))
		}
		values[i] = value
	}
	for i, f := range fields {
		if f.required && values[i] == nil {
			return values, fmt.Errorf("%q is missing", f.key)
		}
	}
	return values, nil
}

func decodeTask(text []byte) (Task, error) {
	if typeOf(text) != TypeObject {
		return Task{}, fmt.Errorf("a task must be a JSON object, not %s", excerpt(text))
	}
	values, err := decodeFields(text, taskFields)
	if err != nil {
		return Task{}, err
	}
	agentID, operation, parents, params, onFailure := values[0], values[1], values[2], values[3], values[4]
	task := Task{AgentID: string(unquote(agentID)), Operation: string(unquote(operation)), ExecuteOnParentFailure: string(onFailure) == "true"}
	for item := range items(parents) {
		parent, err := decodePosition(item)
		if err != nil {
			return Task{}, fmt.Errorf("parents: %w", err)
		}
		task.Parents = append(task.Parents, parent)
	}
	if len(params) > len("{}") {
		task.Params, err = decodeParams(params)
	}
	return task, err
}

func decodeParams(text []byte) ([]Param, error) {
	params := make([]Param, 0, 2) // as most tools take
	seen := map[string]bool{}
	for key, item := range members(text) {
		name := string(key)
		if seen[name] {
			return nil, fmt.Errorf("parameter %.40q is given twice", name)
		}
		seen[name] = true
		value, err := decodeValue(item)
		if err != nil {
			return nil, fmt.Errorf("parameter %.40q: %w", name, err)
		}
		params = append(params, Param{name, value})
	}
	return params, nil
}

func decodeValue(text []byte) (Value, error) {
	if typeOf(text) != TypeArray {
		return decodeItem(text)
	}
	list := []Value{}
	for item := range items(text) {
		value, err := decodeItem(item)
		if err != nil {
			return Value{}, err
		}
		list = append(list, value)
	}
	return Value{List: list}, nil
}

func decodeItem(text []byte) (Value, error) {
	if !isReference(text) {
		return Value{Literal: text}, nil
	}
	outer, err := decodeFields(text, referenceFields)
	if err != nil {
		return Value{}, err
	}
	source, err := decodeFields(outer[0], sourceFields)
	if err != nil {
		return Value{}, fmt.Errorf("source: %w", err)
	}
	task, err := decodePosition(source[1])
	if err != nil {
		return Value{}, fmt.Errorf("taskId: %w", err)
	}
	return Value{Ref: &Reference{Task: task, Field: string(unquote(source[0])), Type: Type(unquote(outer[1]))}}, nil
}

// HoldsReference reports whether a router would take a parameter's JSON, or an item of it, for a reference.
func HoldsReference(param json.RawMessage) bool {
	text, err := compact(param)
	if err != nil {
		return false
	}
	switch typeOf(text) {
	case TypeObject:
		return isReference(text)
	case TypeArray:
		for item := range items(text) {
			if typeOf(item) == TypeObject && isReference(item) {
				return true
			}
		}
	}
	return false
}

// isReference tells a reference, even a misspelt one, from data that happens to have a "source".
func isReference(text []byte) bool {
	for key, value := range members(text) {
		if string(key) != "source" {
			continue
		}
		for inner := range members(value) {
			if bytes.EqualFold(inner, []byte("taskId")) || string(inner) == "taskIds" {
				return true
			}
		}
	}
	return false
}

func decodePosition(text []byte) (int, error) {
	if typeOf(text) == TypeString {
		digits := string(unquote(text))
		if n, err := strconv.Atoi(digits); err == nil && n >= 0 && strconv.Itoa(n) == digits {
			return n, nil
		}
	}
	return 0, fmt.Errorf(`expected a task's position as a string, such as "0", found %s`, excerpt(text))
}

// excerpt shortens JSON for a message.
func excerpt(text []byte) string { return shorten.End(string(text), 40) }
