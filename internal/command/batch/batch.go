// Package batch answers a stream of lines or rows on every core.
//
// Each gets exactly one line, in order. Whatever has arrived is answered without
// waiting for more, so a program may hold a conversation over a pipe. Memory
// does not grow with the number of lines.
package batch

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/calcc-dev/calcc/internal/command/textfile"
)

// Answer appends the answer to a line, without a line end, and says whether the
// line was good. Lines are numbered from 1. It is called from several goroutines.
type Answer func(dst []byte, line string, number int) (out []byte, ok bool)

// readSize is small enough to share a short file between cores.
const readSize = 4 << 10

// Run answers every line of r on w, and returns how many were bad. A line ends in
// LF, CRLF or CR, and a blank line gives a blank line. A line of more than maxLine
// bytes reaches answer cut short, but still too long, for it to refuse.
func Run(w io.Writer, r io.Reader, workers, maxLine int, answer Answer) (badLines int, err error) {
	return Stream(w, workers, func(yield func(Job) bool) error {
		next := 1
		return split(textfile.PlainLineEnds(r), maxLine, func(text string) bool {
			first := next
			next += strings.Count(text, "\n")
			return yield(func(out *Output) { answerLines(out, text, first, maxLine, answer) })
		})
	})
}

func answerLines(out *Output, text string, number, maxLine int, answer Answer) {
	for line := range strings.Lines(text) {
		line, ok := strings.TrimSuffix(line, "\n"), true
		if len(line) > maxLine || strings.TrimSpace(line) != "" {
			out.Text, ok = answer(out.Text, line, number)
		}
		if number++; !out.EndLine(ok) {
			return
		}
	}
}

// split yields the lines that each read completes, together.
func split(r io.Reader, maxLine int, yield func(lines string) bool) error {
	buffer := make([]byte, readSize)
	var partial []byte // the start of a line whose end has not come
	for {
		n, err := r.Read(buffer)
		whole := bytes.LastIndexByte(buffer[:n], '\n') + 1
		if whole > 0 {
			if !yield(string(partial) + string(buffer[:whole])) {
				return nil
			}
			partial = partial[:0]
		}
		if len(partial) <= maxLine {
			partial = append(partial, buffer[whole:n]...)
		}
		if errors.Is(err, io.EOF) {
			if len(partial) > 0 {
				yield(string(partial))
			}
			return nil
		}
		if err != nil {
			return err
		}
	}
}
