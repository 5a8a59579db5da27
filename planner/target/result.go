package target

import (
	"encoding/json"
	"fmt"
	"strings"
)

// DefaultField selects the first item of a result, as every example in the
// platform's documentation does.
const DefaultField = "0"

// Result says how to read what a tool answers.
type Result struct {
	// Field is the part of a parent's result that a reference selects.
	Field string
	// After is set if the answer is a sentence such as "5 add 3 = 8": the number
	// is all that follows its last occurrence.
	After string
}

// Composable reports whether a router can pass the result on to another task.
// A sentence needs calcc to read it, so such an agent can only be driven over MCP.
func (r Result) Composable() bool { return r.After == "" }

// Number reads the text of a tool's answer. Anything but a finite number is an
// error: null, NaN, or a complaint that the agent gave in place of a result.
func (r Result) Number(text string) (float64, error) {
	digits := text
	if r.After != "" {
		i := strings.LastIndex(text, r.After)
		if i < 0 {
			return 0, fmt.Errorf("the agent answered %.200q, which has no %q before a number", text, r.After)
		}
		digits = text[i+len(r.After):]
	}
	var number json.Number // also takes a quoted number, and stays empty for null
	if json.Unmarshal([]byte(digits), &number) == nil {
		if value, err := number.Float64(); err == nil {
			return value, nil
		}
	}
	return 0, fmt.Errorf("the agent answered %.200q, which is not a finite number", text)
}
