package ast

import (
	"encoding/json"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Code names a kind of error. Codes are stable, so programs may rely on them.
type Code string

// The codes, by the stage that first reports them.
const (
	CodeSyntax      Code = "syntax"
	CodeAmbiguous   Code = "ambiguous"
	CodeUnboundName Code = "unbound_name"
	CodeNotMath     Code = "not_arithmetic" // words that the grammar cannot read
	CodeLimit       Code = "limit"

	CodeDivisionByZero Code = "division_by_zero"
	CodeDomain         Code = "domain"
	CodeUndecidable    Code = "undecidable"    // the error bound straddles a pole, an edge or a step
	CodeNotFraction    Code = "not_a_fraction" // a fraction was asked for, and the value is not exact

	CodeMissingTool Code = "missing_tool"
	CodeInaccurate  Code = "inaccurate" // no plan is close enough in float64

	CodeUnknownValue Code = "unknown_value" // a value that arrives at run time is needed sooner
	CodeBadCall      Code = "bad_call"      // an agent, tool or argument that is not there
	CodeRemote       Code = "remote"        // a call failed, or answered with no number
	CodeStopped      Code = "stopped"       // the work was cut off from outside, after a write

	CodeBadFile Code = "bad_file" // a target or variable file
)

// Error is a refusal that points at its cause.
type Error struct {
	Code    Code
	Source  string // the text that Span refers to
	Span    Span
	Message string
	// Hint is advice about the program, and names no flag or command.
	Hint     string
	Remedies []Remedy
	// Others are further mistakes that do not depend on this one, in source order.
	Others []*Error
	// LinesBefore counts the lines above Source, if it is part of a longer text.
	LinesBefore int
	// Cause is what went wrong outside the program, as when a call fails.
	Cause error
	// Writes are the calls with effects that were sent before the error.
	Writes []Write
}

// Unwrap returns the Cause.
func (e *Error) Unwrap() error { return e.Cause }

// Shift says that Source comes after so many lines of a longer text.
func (e *Error) Shift(lines int) {
	e.LinesBefore = lines
	for _, other := range e.Others {
		other.Shift(lines)
	}
}

// Position returns where the cause starts, counting lines and characters from 1.
func (e *Error) Position() (line, column int) {
	above, before := e.split()
	lineEnds := strings.Count(above, "\n") + strings.Count(above, "\r") - strings.Count(above, "\r\n")
	return 1 + e.LinesBefore + lineEnds, 1 + utf8.RuneCountInString(before)
}

// split returns the lines above the cause, and what precedes it on its own line.
// A line ends in LF, CRLF or CR.
func (e *Error) split() (above, before string) {
	start, _ := e.bounds()
	text := e.Source[:start]
	if strings.HasPrefix(e.Source[start:], "\n") {
		text = strings.TrimSuffix(text, "\r")
	}
	lineStart := strings.LastIndexAny(text, "\r\n") + 1
	return text[:lineStart], text[lineStart:]
}

// Error returns "line:column: message" on one line, safe to print on a terminal.
func (e *Error) Error() string {
	const mostWrites = 25
	return strings.Join(append([]string{e.headline()}, describeWrites(e.Writes, mostWrites)...), "; ")
}

func (e *Error) headline() string {
	if e.Code == CodeStopped { // which is no fault of any place in the text
		return Printable(e.Message)
	}
	line, column := e.Position()
	return strconv.Itoa(line) + ":" + strconv.Itoa(column) + ": " + Printable(e.Message)
}

// MarshalJSON gives the error as data. Line and column count from 1; start and
// end are offsets in bytes, end exclusive.
func (e *Error) MarshalJSON() ([]byte, error) {
	line, column := e.Position()
	start, end := e.bounds()
	return json.Marshal(struct {
		Code     Code     `json:"code"`
		Message  string   `json:"message"`
		Hint     string   `json:"hint"`
		Line     int      `json:"line"`
		Column   int      `json:"column"`
		Start    int      `json:"start"`
		End      int      `json:"end"`
		Remedies []Remedy `json:"remedies,omitempty"`
		Others   []*Error `json:"others,omitempty"`
		Writes   []Write  `json:"writes,omitempty"`
	}{e.Code, e.Message, e.Hint, line, column, start, end, e.Remedies, e.Others, e.Writes})
}

// bounds keeps the span within the source, so that reporting cannot itself fail.
func (e *Error) bounds() (start, end int) {
	start = min(max(int(e.Span.Start), 0), len(e.Source))
	return start, min(max(int(e.Span.End), start), len(e.Source))
}
