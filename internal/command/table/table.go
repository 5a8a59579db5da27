// Package table reads CSV as people save it, for a program that uses its columns.
//
// Cells may be parted by commas, semicolons or tabs. The heading is the first
// line that has the program's names; lines above it, empty rows and other columns
// are passed over. Nothing is guessed: a cell or a row that could be read two
// ways is an error for that row alone. Memory does not grow with the rows.
package table

import (
	"bufio"
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/command/textfile"
	"github.com/calcc-dev/calcc/internal/library/shorten"
)

// Options says what a table cannot say of itself.
type Options struct {
	Decimal Decimal
	Text    []string // columns that hold text, even where it looks like a number
	Ignore  []string // names that have their values from elsewhere
}

// Error is a fault in a row, or in one cell.
type Error struct {
	Row    int    // the line on which it begins
	Column string // the title, or empty for the whole row
	Err    error
}

func (e *Error) Error() string {
	if e.Column == "" {
		return fmt.Sprintf("row %d: %v", e.Row, e.Err)
	}
	return fmt.Sprintf("row %d, column %.40q: %v", e.Row, e.Column, e.Err)
}

// Row holds the cells of the columns that the program may use.
type Row struct {
	Line    int
	IsTotal bool // its label says that it sums up other rows

	mark  Decimal // as far as the table had shown it
	cells []string
	err   error
}

// codeFence ends a table that was copied from Markdown.
const codeFence = "```"

// reader reads the rows below a heading.
type reader struct {
	Options
	heading  heading
	columns  []column
	lines    *lines
	csv      *csv.Reader
	split    []string // room for splitPlain
	wasPlain bool     // the last record had no quotation marks

	handedOut int // the line of the last row that Next has returned
	// trusted is the first cell, such as 1.500, that a decimal comma would put in doubt.
	trusted struct {
		line int
		cell string
	}
}

// open finds the heading for a program. If there is no source yet, it may use every column.
func open(ctx context.Context, r io.Reader, opts Options, source string, program grammar.Options) (*reader, error) {
	words := wordsOf(source)
	for _, name := range opts.Ignore {
		key := strings.ToLower(name)
		words[key] = slices.DeleteFunc(words[key], func(word string) bool { return word == name })
	}
	t := &reader{Options: opts, lines: &lines{source: bufio.NewReaderSize(textfile.PlainLineEnds(r), 64<<10)}}
	var err error
	t.heading, err = findHeading(t.lines, words, func(h heading) bool {
		_, err := parseWithInputs(ctx, source, program, h.columns(words), nil)
		return len(unboundNames(err)) == 0
	})
	if err != nil {
		return nil, err
	}
	if source == "" {
		words = wordsOf(strings.Join(t.heading.names(), " "))
	}
	t.columns = t.heading.columns(words)
	if t.Decimal == Unsaid && t.heading.separator == ';' {
		t.Decimal = eitherMark
	}
	t.csv = newCSV(t.lines, t.heading.separator)
	return t, nil
}

func newCSV(r io.Reader, separator rune) *csv.Reader {
	c := csv.NewReader(r)
	c.Comma, c.FieldsPerRecord, c.ReuseRecord = separator, -1, true
	c.TrimLeadingSpace = separator != '\t' // where it would swallow empty cells
	return c
}

// splitLeniently takes a stray quotation mark, as in 5" nails, for part of its cell.
func splitLeniently(record []byte, separator rune) []string {
	c := newCSV(bytes.NewReader(record), separator)
	c.LazyQuotes = true
	cells, _ := c.Read() // which is then never at fault
	return cells
}

// Next returns the rows that are at hand, and waits only if there are none. After
// the last it returns io.EOF. Any other error also ends the table.
func (t *reader) Next() ([]Row, error) {
	rows, err := t.read()
	t.handOut(rows)
	return rows, err
}

// handOut fixes the decimal mark of rows, by all that has been read.
func (t *reader) handOut(rows []Row) {
	for i := range rows {
		rows[i].mark, t.handedOut = t.Decimal, rows[i].Line
	}
}

func (t *reader) read() ([]Row, error) {
	const mostRows, mostBytes = 512, 1 << 20
	rows, cells := make([]Row, 0, mostRows), make([]string, 0, mostRows*len(t.columns))
	for size := 0; len(rows) == 0 || len(rows) < mostRows && size < mostBytes && t.lines.atHand(); size += len(t.lines.record) {
		record, fault, err := t.record()
		if err != nil {
			return rows, err
		}
		label := firstFilled(record)
		if (label == "" || label == codeFence) && fault == nil {
			continue
		}
		start := len(cells)
		for i := range t.columns {
			cell := ""
			if index := t.columns[i].index; index < len(record) {
				cell = trim(record[index])
			}
			cells = append(cells, cell)
		}
		if fault == nil {
			fault = t.noteMark(cells[start:], record)
		}
		rows = rows[:len(rows)+1]
		row := &rows[len(rows)-1] // set in place, which is measurably quicker than append
		row.Line, row.IsTotal, row.cells, row.err = t.lines.first, isTotal(label), cells[start:], fault
	}
	return rows, nil
}

// record returns the next row's cells, and any fault that is that row's alone.
func (t *reader) record() (record []string, fault, err error) {
	line, isPlain, err := t.lines.plain()
	if t.wasPlain = isPlain; isPlain {
		record = t.splitPlain(string(line))
	} else if err == nil {
		record, err = t.csv.Read()
	}
	switch {
	case err == nil:
	case errors.Is(err, io.EOF):
		return nil, nil, err
	case errors.Is(err, csv.ErrBareQuote):
		record = splitLeniently(t.lines.record, t.heading.separator)
	case errors.Is(err, csv.ErrQuote):
		fault = errors.New(`a quoted cell does not end at its closing mark; double each " inside it`)
		if last := t.lines.count; last > t.lines.first {
			fault = fmt.Errorf("a quotation mark is not closed, so the lines up to %d could not be read; close it", last)
		}
	default:
		return nil, nil, &Error{Row: t.lines.first, Err: err}
	}
	if fault == nil && len(record) > len(t.heading.titles) && firstFilled(record) != "" {
		fault = fmt.Errorf("it has %d cells under %d headings; put quotation marks around a cell that holds %q, or add a heading",
			len(record), len(t.heading.titles), t.heading.separator)
	}
	if fault != nil {
		fault = &Error{Row: t.lines.first, Err: fault}
	}
	return record, fault, nil
}

// splitPlain is a shortcut past csv for a line that has no quotation marks.
func (t *reader) splitPlain(line string) []string {
	cells, start, separator := t.split[:0], 0, byte(t.heading.separator)
	for i := range len(line) {
		if line[i] == separator {
			cells, start = append(cells, line[start:i]), i+1
		}
	}
	cells = append(cells, line[start:])
	t.split = cells
	return cells
}

// trim spares nearly every cell a call of strings.TrimSpace.
func trim(cell string) string {
	if cell != "" && int8(cell[0]) > ' ' && int8(cell[len(cell)-1]) > ' ' {
		return cell
	}
	return strings.TrimSpace(cell)
}

func firstFilled(record []string) string {
	for _, cell := range record {
		if cell = trim(cell); cell != "" {
			return cell
		}
	}
	return ""
}

func isTotal(label string) bool {
	if label < "A" { // as a number is
		return false
	}
	label = strings.TrimSuffix(label, ":")
	for _, total := range [...]string{"total", "totals", "subtotal", "grand total", "sum"} {
		if len(label) == len(total) && strings.EqualFold(label, total) {
			return true
		}
	}
	return false
}

// explain adds the table's columns to the errors for names that are not among them.
func (t *reader) explain(err error) error {
	hint := "use a column of the table (" + shorten.End(strings.Join(t.heading.names(), ", "), 200) + ")"
	if !utf8.ValidString(strings.Join(t.heading.titles, "")) {
		hint = saveAsUTF8 + ", since its heading is in another encoding,"
	}
	for _, refusal := range unboundNames(err) {
		refusal.Hint = hint
	}
	return err
}

// unboundNames returns those of a program's errors that are about a name with no value.
func unboundNames(err error) []*ast.Error {
	first, ok := errors.AsType[*ast.Error](err)
	if !ok {
		return nil
	}
	return slices.DeleteFunc(append([]*ast.Error{first}, first.Others...), func(e *ast.Error) bool { return e.Code != ast.CodeUnboundName })
}
