package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/command/hint"
)

// The exit statuses. An error that is not marked otherwise is bad input.
const (
	exitBadInput = 1
	exitUsage    = 2
	exitRemote   = 3
)

// errReported ends a command that has already said what went wrong.
var errReported = errors.New("already reported")

// statusError gives an error an exit status.
type statusError struct {
	status int
	error
}

func (e statusError) Unwrap() error { return e.error }

// usageErrorf reports a mistake in the command line.
func usageErrorf(format string, args ...any) error {
	return statusError{exitUsage, fmt.Errorf(format, args...)}
}

// remoteFailure marks an error, if there is one, as the fault of a router, agent or model.
func remoteFailure(err error) error {
	if err == nil {
		return nil
	}
	return statusError{exitRemote, err}
}

// fileError says which file an error's position refers to.
type fileError struct {
	path string
	error
}

func (e fileError) Unwrap() error { return e.error }

// inFile attributes an error, if there is one, to a file, if there is one.
func inFile(path string, err error) error {
	_, attributed := errors.AsType[fileError](err)
	if _, namesFile := errors.AsType[*fs.PathError](err); err == nil || path == "" || path == stdinName || namesFile || attributed {
		return err
	}
	return fileError{path, err}
}

func exitStatus(err error) int {
	if marked, ok := errors.AsType[statusError](err); ok {
		return marked.status
	}
	if positioned, ok := errors.AsType[*ast.Error](err); ok && positioned.Code == ast.CodeRemote {
		return exitRemote
	}
	return exitBadInput
}

// report prints an error on stderr, and returns its exit status.
func report(cmd *cobra.Command, err error) int {
	switch {
	case errors.Is(err, errReported) || isClosedStdout(err):
	case wantsJSON(cmd):
		cmd.PrintErrf("%s\n", appendErrorJSON(nil, err))
	case exitStatus(err) == exitUsage:
		cmd.PrintErrf("%s\nRun '%s --help' for usage.\n", describe(err), cmd.CommandPath())
	default:
		cmd.PrintErrln(describe(err))
	}
	return exitStatus(err)
}

func wantsJSON(cmd *cobra.Command) bool {
	wanted, err := cmd.Flags().GetBool("json")
	return err == nil && wanted
}

// isClosedStdout is true after calcc ... | head, which needs no message.
func isClosedStdout(err error) bool {
	write, ok := errors.AsType[*fs.PathError](err)
	return ok && write.Path == os.Stdout.Name() && errors.Is(err, syscall.EPIPE)
}

// describe words an error for a person, safely for a terminal.
func describe(err error) string {
	file, hasFile := errors.AsType[fileError](err)
	path := ast.Printable(file.path)
	if positioned, ok := errors.AsType[*ast.Error](hint.Command.Apply(err)); ok {
		if hasFile {
			path += ":"
		}
		first := *positioned
		first.Others = nil
		if first.Code == ast.CodeStopped { // it has no place in the file
			path = ""
		}
		reports := []string{path + first.Report()}
		for _, other := range positioned.Others {
			reports = append(reports, path+other.Report())
		}
		return strings.Join(reports, "\n")
	}
	if hasFile {
		return path + ": " + printableLines(err)
	}
	return "calcc: " + printableLines(err)
}

func printableLines(err error) string { return ast.PrintableLines(strings.TrimSpace(err.Error())) }

// appendErrorJSON appends {"error":{...}}, which always has a code and a message.
func appendErrorJSON(dst []byte, err error) []byte {
	var body struct {
		Error any    `json:"error"`
		File  string `json:"file,omitempty"`
	}
	if file, ok := errors.AsType[fileError](err); ok {
		body.File = file.path
	}
	if positioned, ok := errors.AsType[*ast.Error](hint.Command.Apply(err)); ok {
		body.Error = positioned
	} else {
		body.Error = unpositioned(err)
	}
	text, _ := json.Marshal(body) // only strings and integers
	return append(dst, text...)
}

func unpositioned(err error) map[string]any {
	codes := [...]string{exitBadInput: "bad_input", exitUsage: "usage", exitRemote: "remote"}
	data := map[string]any{"code": codes[exitStatus(err)], "message": err.Error()}
	if fault, ok := errors.AsType[*compose.Error](err); ok {
		data["code"] = "bad_plan"
		if fault.Task != compose.WholeBody {
			data["task"] = fault.Task
		}
	}
	return data
}
