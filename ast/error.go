package ast

import (
	"fmt"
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
	CodeUndecidable    Code = "undecidable" // the error bound straddles a pole, an edge or a step

	CodeMissingTool Code = "missing_tool"
	CodeInaccurate  Code = "inaccurate" // no plan is close enough in float64
)

// Error is a refusal that points at its cause.
type Error struct {
	Code    Code
	Source  string // the text that Span refers to
	Span    Span
	Message string
	Hint    string
}

// Position returns where the cause starts, counting lines and characters from 1.
func (e *Error) Position() (line, column int) {
	before := e.Source[:e.Span.Start]
	lineStart := strings.LastIndexByte(before, '\n') + 1
	return 1 + strings.Count(before, "\n"), 1 + utf8.RuneCountInString(before[lineStart:])
}

func (e *Error) Error() string {
	line, column := e.Position()
	return fmt.Sprintf("%d:%d: %s", line, column, e.Message)
}
