package table

import (
	"errors"
	"fmt"
	"io"
	"math/bits"
	"strings"

	"github.com/calcc-dev/calcc/internal/command/textfile"
)

const (
	// maxRecord bounds memory, above all where a quotation mark is never closed.
	maxRecord = 4 << 20
	readSize  = 128 << 10
)

var errLongRecord = fmt.Errorf("the row is longer than %d MiB, or has a quotation mark that is never closed", maxRecord>>20)

// records finds where each row ends, and leaves its cells to whoever takes the row.
type records struct {
	source     io.Reader
	isFile     bool   // so a read never waits for a person or a program
	separators string // all that are possible, until the heading is known

	text   string // read, and not yet cut into rows
	line   int    // on which text begins
	err    error  // of the source
	buffer []byte
}

func newRecords(text io.Reader, isFile bool) *records {
	return &records{source: textfile.PlainLineEnds(text), isFile: isFile, separators: separators, line: 1, buffer: make([]byte, readSize)}
}

// next returns the rows that are at hand, blank lines among them, and waits only
// if there are none. After the last it returns io.EOF.
func (r *records) next() ([]Row, error) {
	first, err := r.one()
	if err != nil {
		return nil, err
	}
	rows := append(make([]Row, 0, 1+strings.Count(r.text, "\n")), first)
	for text, line, hasQuotes := r.text, r.line, strings.Contains(r.text, `"`); ; {
		end, lines := strings.IndexByte(text, '\n'), 1
		if hasQuotes {
			end, lines = r.end(text)
		}
		if end < 0 {
			r.text, r.line = text, line
			return rows, nil
		}
		rows = rows[:len(rows)+1]
		row := &rows[len(rows)-1] // set in place, which is measurably quicker than append
		row.Line, row.text, row.hasQuotes = line, text[:end], hasQuotes && strings.Contains(text[:end], `"`)
		text, line = text[end+1:], line+lines
	}
}

// one waits for the next row.
func (r *records) one() (Row, error) {
	for {
		end, lines := r.end(r.text)
		switch {
		case end > maxRecord, end < 0 && len(r.text) > maxRecord:
			return Row{}, &Error{Row: r.line, Err: errLongRecord}
		case end >= 0:
			row := Row{Line: r.line, text: r.text[:end], hasQuotes: strings.Contains(r.text[:end], `"`)}
			r.text, r.line = r.text[end+1:], r.line+lines
			return row, nil
		case r.err == nil:
			r.fill()
		case !errors.Is(r.err, io.EOF):
			return Row{}, &Error{Row: r.line, Err: r.err}
		case r.text == "":
			return Row{}, io.EOF
		default:
			row := Row{Line: r.line, text: strings.TrimSuffix(r.text, "\n"), hasQuotes: strings.Contains(r.text, `"`)}
			r.text = ""
			return row, nil
		}
	}
}

func (r *records) fill() {
	n := 0
	for r.err == nil && (n == 0 || r.isFile && n < len(r.buffer)) {
		var more int
		more, r.err = r.source.Read(r.buffer[n:])
		n += more
	}
	r.text += string(r.buffer[:n])
}

// end finds the line end that closes the first row of text, or -1, and counts that row's
// lines. A quotation mark opens a cell only at its start, so 5" nails is harmless.
func (r *records) end(text string) (end, lines int) {
	quoted, closed := false, -2
	for start := 0; ; start = end + 1 {
		if end = strings.IndexByte(text[start:], '\n'); end < 0 {
			return -1, 0
		}
		end, lines = start+end, lines+1
		if !quoted && !strings.Contains(text[start:end], `"`) {
			return end, lines
		}
		for block := start; block < end; block += blockSize {
			for marks := positions(text[block:min(end, block+blockSize)], '"'); marks != 0; marks &= marks - 1 {
				if at := block + bits.TrailingZeros64(marks); quoted {
					quoted, closed = false, at
				} else { // a second mark at once opens it again
					quoted = at == 0 || text[at-1] == r.separators[0] || at == closed+1 || r.endsInSeparator(text[:at])
				}
			}
		}
		if !quoted {
			return end, lines
		}
	}
}

func (r *records) endsInSeparator(text string) bool {
	text = strings.TrimRight(text, " ")
	return text == "" || strings.IndexByte(r.separators, text[len(text)-1]) >= 0
}
