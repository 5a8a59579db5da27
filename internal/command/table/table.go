// Package table reads CSV as people save it, for a program that uses its columns.
//
// Cells may be parted by commas, semicolons, tabs or bars. The heading is the first
// line that has the program's names; lines above it, empty rows, a note below and
// other columns are passed over. A cell is a number, text or missing. Nothing is
// guessed: a cell or a row that could be read two ways is an error for that row.
package table

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/command/textfile"
)

// Options says what a table cannot say of itself.
type Options struct {
	Decimal Decimal
	Text    []string // columns that hold text, even where it looks like a number
	Ignore  []string // names that have their values from elsewhere
	AllRows bool     // no row is a total or a note, whatever it looks like

	// Note, if set, is told of each row that is left out.
	Note func(string)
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

// Row is one row below the heading.
type Row struct {
	Line int

	text   string
	survey *survey
	fault  *Error

	hasQuotes bool
	isApart   bool // it stands below the table, and is unlike its rows
	isTotal   bool // its cells add up those above; fault says so too
}

// reader reads the rows below a heading. One goroutine calls next, and any number may call cells.
type reader struct {
	Options
	heading heading
	tree    *ast.Program // nil if there is no source, or it cannot be read
	usage
	needsPercentages bool // the program, such as rate + 1%, reads only with them
	columns          []column
	width            int  // the cells up to the last that is used
	spare            int  // empty cells that end each row, beyond the headings
	hasMark          bool // the text began with a byte-order mark

	records *records
	survey  *survey
	known   *survey // as far as the rows so far settle it, if they cannot be read twice
	foot    foot
	totals  *totals // nil if a total may pass for a row
	room    splitter
}

// open finds the heading for a program, and the columns that it uses, which it will get as values
// like this one. If there is no source yet, it may use every column.
func open(ctx context.Context, r io.Reader, opts Options, source string, env grammar.Options, like ast.Data) (*reader, error) {
	again := rereader(r)
	text := textfile.NewReader(r)
	t := &reader{Options: opts, records: newRecords(text, again != nil)}
	words := wordsOf(source, opts.Ignore)
	var err error
	t.heading, err = findHeading(t.records, words, func(h heading) bool {
		_, err := check(ctx, source, env, h.columns(words))
		return len(unboundNames(err)) == 0
	})
	if err != nil {
		return nil, err
	}
	if t.hasMark = text.HadMark(); source == "" {
		t.columns, t.calls = t.heading.columns(t.heading.everyName()), len(env.Agents) > 0
	} else if err := t.findUsed(ctx, source, env, t.heading.columns(words), like); err != nil {
		return nil, err
	}
	for i, c := range t.columns {
		t.width = max(t.width, c.index+1)
		t.columns[i].isText = slices.ContainsFunc(t.Text, func(name string) bool { return strings.EqualFold(nameOf(name), nameOf(c.title)) })
	}
	t.survey = newSurvey(t.heading, t.columns, opts.Decimal)
	if again != nil {
		t.survey.unread = t.heading.below(newRecords(textfile.NewReader(again), true))
	}
	return t, nil
}

// findUsed keeps those of the columns that the program's tree has. If it has no tree, its own reading says why.
func (t *reader) findUsed(ctx context.Context, source string, env grammar.Options, columns []column, like ast.Data) error {
	env = without(env, columns)
	parse := func() *ast.Program {
		for _, c := range columns {
			env.Data[c.name] = like
		}
		tree, _ := grammar.ParseContext(ctx, source, env)
		return tree
	}
	if t.columns, t.tree = columns, parse(); t.tree == nil {
		like.Percent, t.needsPercentages = true, true
		if t.tree = parse(); t.tree == nil {
			t.needsPercentages = false
			return nil
		}
	}
	t.usage, t.columns = usageOf(t.tree), nil
	for _, c := range columns {
		var used bool
		if c.onlyCompared, used = t.free[c.name]; used && c.doubt != nil {
			return c.doubt
		} else if used {
			t.columns = append(t.columns, c)
		}
	}
	return t.heading.checkNumbers(source, t.tree)
}

// rereader returns a second reader of a file, and nil for a pipe.
func rereader(r io.Reader) io.Reader {
	if file, ok := r.(interface {
		io.ReaderAt
		io.Seeker
	}); ok {
		start, err := file.Seek(0, io.SeekCurrent)
		if _, readErr := file.ReadAt(make([]byte, 1), start); err == nil && readErr == nil {
			return io.NewSectionReader(file, start, math.MaxInt64-start)
		}
	}
	return nil
}

// next returns the rows that are at hand, and waits only if there are none. After
// the last it returns io.EOF. Any other error also ends the table.
func (t *reader) next() ([]Row, error) {
	rows, err := t.records.next()
	known := t.survey
	if known.unread == nil && len(rows) > 0 {
		if t.known, err = t.survey.soFar(rows, t.known); err != nil {
			return nil, err
		}
		known = t.known
	}
	for i := range rows {
		rows[i].survey = known
	}
	atEnd := errors.Is(err, io.EOF)
	if t.foot.last.Line == 0 {
		t.findSpare(rows)
	}
	rows = t.foot.pass(t, rows, atEnd)
	if t.totals != nil {
		rows = t.totals.pass(t, rows, atEnd)
	}
	return rows, err
}

// splitThousands matches 1,200 without quotation marks, which also gives a row one cell more.
var splitThousands = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|,) *[-(\p{Sc}]*[1-9]\d{0,2},\d{3}(\.\d+)?\)?,`)
})

// findSpare goes by the first rows. An empty cell too many in only some of them may come from a separator in a cell.
func (t *reader) findSpare(rows []Row) {
	full, spare, sure := 0, 0, false
	for _, row := range rows[:min(len(rows), 100)] {
		cells, count, err := t.room.split(&row, t.heading.separator, math.MaxInt)
		if err != nil || count < len(t.heading.titles) || isEmptyRow(row.text, t.heading.separator) {
			continue
		}
		if full++; count > len(t.heading.titles) && firstFilled(cells[len(t.heading.titles):]) == "" {
			if spare++; t.spare == 0 || count-len(t.heading.titles) < t.spare {
				t.spare = count - len(t.heading.titles)
			}
			sure = sure || t.heading.separator != ',' || strings.Contains(row.text, `"`) || !splitThousands().MatchString(row.text)
		}
	}
	if !sure || 2*spare <= full {
		t.spare = 0
	}
}

// cells returns a row's first cells, at most so many, and how many it has.
func (t *reader) cells(s *splitter, row *Row, most int) (cells []string, count int, err error) {
	if row.fault != nil {
		return nil, 0, row.fault
	}
	width := len(t.heading.titles)
	if t.spare > 0 {
		most = width + t.spare
	}
	cells, count, err = s.split(row, t.heading.separator, most)
	switch {
	case err == nil && (count <= width || count <= width+t.spare && firstFilled(cells[width:]) == ""):
		return cells[:min(width, len(cells))], count, nil
	case err == nil:
		err = fmt.Errorf("it has %d cells under %d headings; put quotation marks around a cell that holds %q, or add a heading",
			count, width, rune(t.heading.separator))
	case strings.Contains(row.text, "\n"):
		err = fmt.Errorf("a quotation mark is not closed, so the lines up to %d could not be read; close it", row.Line+strings.Count(row.text, "\n"))
	default:
		err = errors.New(`a quoted cell does not end at its closing mark; double each " inside it`)
	}
	return nil, count, &Error{Row: row.Line, Err: err}
}

// read returns what a row's cell in a column holds for this program. It is an error only if that is in doubt.
func (t *reader) read(row *Row, c *column, cell string) (number.Value, cellKind, error) {
	if cell != "" && (c.isText || t.calls && mayBeCode(cell)) {
		return number.Value{}, textCell, nil
	}
	v, kind, err := row.survey.readCell(cell, c.index)
	if kind == missingCell && t.texts[cell] { // region == "NA"
		kind = textCell
	}
	// Text in another encoding surely differs from plain letters, but is of no other use.
	if kind == textCell && !utf8.ValidString(cell) && (t.calls || len(t.texts) == 0 || t.spellsAccents) {
		err = notANumber(cell, t.Decimal)
	}
	return v, kind, err
}

// datum sets d, which is zero, to a row's value for a column.
func (t *reader) datum(d *ast.Data, row *Row, c *column, cells []string) (cellKind, error) {
	cell := cellAt(cells, c.index)
	v, kind, err := t.read(row, c, cell)
	switch {
	case c.doubt != nil:
		return kind, c.doubt
	case err != nil:
		return kind, &Error{row.Line, c.title, err}
	case kind == missingCell:
		d.Kind = ast.KindNull
	case kind == textCell:
		d.Kind, d.Text = ast.KindText, cell
	default:
		if d.Number, d.Percent = v, kind == percentCell; t.calls { // a tool may want it as text
			d.Text = cell
		}
	}
	return kind, nil
}

func firstFilled(cells []string) string {
	for _, cell := range cells {
		if cell = strings.TrimSpace(cell); cell != "" {
			return cell
		}
	}
	return ""
}

func (t *reader) note(format string, args ...any) {
	if t.Note != nil {
		t.Note(fmt.Sprintf(format, args...))
	}
}
