package repl

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/calcc-dev/calcc/grammar"
)

// maxLines bounds an entry, all of which is scanned again at each line.
const maxLines = 2000

// entry is the lines so far of a program that needs more.
type entry struct {
	lines []string
	first int // the number of the first
	size  int
	// wasBlock says that the entry before it had a block, of which an indented line was meant as part.
	wasBlock bool
}

var (
	// carriesOn matches the lines that cannot be the first after a block.
	carriesOn = regexp.MustCompile(`^(\s|#|$|(else|elif)\b)`)
	header    = regexp.MustCompile(`:\s*(#.*)?$`)

	errStray = errors.New("this line is indented, but its block has ended")
)

func (e *entry) text() string { return strings.Join(e.lines, "\n") }

// endsBefore reports whether a line is a command, or the first statement after a block's body.
func (e *entry) endsBefore(line string) bool {
	if e.lines == nil || carriesOn.MatchString(line) {
		return false
	}
	return !grammar.Incomplete(e.text()+"\n0") && !header.MatchString(e.lines[len(e.lines)-1]) ||
		line[0] == ':' && !grammar.Incomplete(e.text()+"\n")
}

// isImport is true of a line that only imports what every line has already.
func isImport(line string) bool {
	if !strings.Contains(line, "import ") {
		return false
	}
	program, err := grammar.Parse(line+"\n0", grammar.Options{})
	return err == nil && len(program.Statements) == 1
}

// take acts on a line once the entry that it belongs to is whole, and reports whether the session goes on.
func (s *Session) take(ctx context.Context, number int, line string) (more bool, err error) {
	e := &s.entry
	if e.endsBefore(line) {
		if more, err := s.finish(ctx); !more || ctx.Err() != nil {
			return more, err
		}
	}
	text := strings.TrimSpace(line)
	if e.lines == nil {
		switch {
		case text == "" || text[0] == '#' || isImport(text):
			return true, nil
		case e.wasBlock && (line[0] == ' ' || line[0] == '\t'): // or a call would escape its condition
			s.Report(number, errStray)
			return true, nil
		}
		*e = entry{first: number}
	}
	e.lines, e.size = append(e.lines, line), e.size+len(line)
	switch {
	case len(e.lines) > 1 && (len(e.lines) > maxLines || e.size > grammar.MaxSource):
		s.Report(e.first, fmt.Errorf("this has not ended within %d lines and %d MiB; give a long program to calcc eval", maxLines, grammar.MaxSource>>20))
		*e = entry{wasBlock: true}
		return s.interactive, nil
	case text == "" && !s.interactive && !grammar.Incomplete(e.text()+"\n0"): // a file has blank lines inside its blocks
		return true, nil
	case e.lines[0][0] != ':' && grammar.Incomplete(e.text()):
		return true, nil
	}
	return s.finish(ctx)
}

// finish acts on the entry as it stands.
func (s *Session) finish(ctx context.Context) (more bool, err error) {
	e := s.entry
	s.entry = entry{}
	for _, line := range e.lines {
		s.entry.wasBlock = s.entry.wasBlock || header.MatchString(line)
	}
	return s.enter(ctx, e.first, strings.TrimRight(e.text(), "\n"))
}
