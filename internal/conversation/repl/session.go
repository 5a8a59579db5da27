// Package repl is a calculator with a memory, at a terminal or on a pipe.
//
// Values and listings go to one stream, and everything else to another. No text
// from a line, a file or a model reaches either with its control characters.
package repl

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/command/textfile"
	"github.com/calcc-dev/calcc/internal/conversation/answer"
	"github.com/calcc-dev/calcc/planner"
)

// Session is one sitting.
type Session struct {
	Memory   answer.Memory
	Reader   answer.Reader
	Planning planner.Options // for :plan, :steps and :json
	AgentID  string          // for :json

	Out, Notes io.Writer
	// Report shows the failure of a line, whose number is 0 at a terminal.
	Report func(line int, failure error)

	interactive bool
	hasAdvised  bool
	entry       entry
	out         *bufio.Writer // of Out; it keeps a failure to write, so one check after each line is enough
	last        *answer.Reading
	file        string // last saved or loaded
}

var errQuit = errors.New("quit")

// Read takes its lines from a pipe or a file, and answers each as it arrives, until ctx ends.
func (s *Session) Read(ctx context.Context, r io.Reader) error {
	s.out = bufio.NewWriter(s.Out)
	lines := bufio.NewScanner(textfile.PlainLineEnds(r))
	lines.Buffer(nil, grammar.MaxSource+len("\n"))
	number := 1
	for ; ctx.Err() == nil && lines.Scan(); number++ {
		if more, err := s.take(ctx, number, lines.Text()); !more {
			return err
		}
	}
	if lines.Err() == nil && ctx.Err() == nil {
		_, err := s.finish(ctx)
		return err
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d is longer than %d MiB", number, grammar.MaxSource>>20)
	}
	return cmp.Or(lines.Err(), ctx.Err())
}

// enter acts on a whole entry, and reports whether the session goes on. A failure to write ends it
// with an error, since nobody would see the answers, and so does an interrupt on a pipe.
func (s *Session) enter(ctx context.Context, number int, line string) (more bool, err error) {
	switch text := strings.TrimSpace(line); {
	case text == "":
	case text[0] == ':':
		err = s.command(ctx, text)
	case s.isBareCommand(text):
		err = s.command(ctx, ":"+text)
	default:
		err = s.calculate(ctx, line)
	}
	if err := s.out.Flush(); err != nil {
		return false, err
	}
	switch {
	case errors.Is(err, errQuit):
		return false, nil
	case err != nil && ctx.Err() == nil:
		s.Report(number, err)
	case err != nil && !s.interactive:
		return false, err
	case err != nil:
		if stopped, ok := errors.AsType[*ast.Error](err); ok && len(stopped.Writes) > 0 {
			s.Report(number, ast.AfterWrites(errors.New("interrupted"), stopped.Writes))
		} else {
			s.note("interrupted")
		}
	}
	return true, nil
}

func (s *Session) calculate(ctx context.Context, line string) error {
	reading, err := s.Reader.Read(ctx, line, &s.Memory)
	if err != nil {
		return err
	}
	if reading.ByModel { // before any of its calls, which may fail
		s.show(reading.Note())
	}
	result, err := s.Reader.Settle(ctx, reading, &s.Memory, func(mended answer.Reading) { s.show(mended.Note()) })
	if err != nil {
		return err
	}
	s.Memory.Keep(result)
	if result.Definition == "" {
		s.last = &result.Reading
	}
	if s.interactive && !reading.ByModel && answer.InWords(line) {
		s.show(reading.Note())
	}
	switch result.Name {
	case answer.Ans:
		fmt.Fprintln(s.out, ast.FormatData(result.Value))
	case "":
		s.list(result.Bound())
	default:
		fmt.Fprintln(s.out, result.Line(result.Name))
	}
	for _, note := range result.Notes {
		s.note("note: " + note)
	}
	if result.Advice != "" && !s.hasAdvised {
		s.hasAdvised = true
		s.note("note: " + result.Advice)
	}
	return nil
}

func (s *Session) list(names []string) {
	for _, name := range names {
		entry, _ := s.Memory.Lookup(name)
		fmt.Fprintln(s.out, entry.Line(name))
	}
}

func (s *Session) note(text string) { s.show(ast.Printable(text)) }

// show keeps printable text in its place among the values, where both streams go to one screen.
func (s *Session) show(text string) {
	_ = s.out.Flush() // enter finds any failure
	fmt.Fprintln(s.Notes, text)
}
