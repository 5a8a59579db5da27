package target

import (
	"cmp"
	"encoding/json"

	"github.com/calcc-dev/calcc/internal/library/reply"
)

// DefaultField selects the first item of a result, as every example in the
// platform's documentation does.
const DefaultField = reply.Whole

// Result says how to read what a tool answers.
type Result struct {
	// Field is the part of a result that holds the number, and that a reference selects.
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
	digits, err := reply.Digits(text, cmp.Or(r.Field, DefaultField), "")
	if r.After != "" && (err != nil || !json.Valid([]byte(text))) { // a structured number wins over the sentence
		digits, err = reply.After(text, r.After)
	}
	if err != nil {
		return 0, err
	}
	return reply.Float(digits)
}
