package table

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// maxNoteRows is the length of the longest note below a table.
const maxNoteRows = 200

// foot drops empty rows, and the note below a table. That is whatever stands between an
// empty row and the end, is unlike the rows above, and has no figure in a column that is used.
type foot struct {
	last     Row // the last one that is surely the table's
	afterGap bool
	held     []Row // until it is known whether the table goes on
}

// pass returns the rows that are now known to be the table's.
func (f *foot) pass(t *reader, rows []Row, atEnd bool) []Row {
	plain := 0
	for !f.afterGap && plain < len(rows) && !isEmptyRow(rows[plain].text, t.heading.separator) {
		plain++
	}
	kept := rows[:plain:plain]
	for i := plain; i < len(rows); i++ {
		row := &rows[i]
		if isEmptyRow(row.text, t.heading.separator) {
			f.afterGap = !t.AllRows
			continue
		}
		if f.afterGap {
			if len(kept) > 0 {
				f.last = kept[len(kept)-1]
			}
			if len(f.held) < maxNoteRows && f.isUnlike(t, row) {
				f.held = append(f.held, *row)
				continue
			}
			kept, f.held, f.afterGap = append(kept, f.held...), nil, false
		}
		kept = append(kept, *row)
	}
	if len(kept) > 0 {
		f.last = kept[len(kept)-1]
	}
	if atEnd {
		kept = append(kept, f.end(t)...)
	}
	return kept
}

// isUnlike reports whether a row has another form than the last one above the gap.
func (f *foot) isUnlike(t *reader, row *Row) bool {
	above, _, _ := t.room.split(&f.last, t.heading.separator, math.MaxInt)
	if !slices.ContainsFunc(above, isNumber) {
		return false
	}
	count, opensWithFigure := len(above), isFigure(firstFilled(above))
	cells, _, err := t.room.split(row, t.heading.separator, math.MaxInt)
	return err == nil && (!slices.ContainsFunc(cells, isNumber) || len(cells) < count || opensWithFigure && !isFigure(firstFilled(cells)))
}

// end returns the rows below the table up to the last that may yet belong to it.
func (f *foot) end(t *reader) []Row {
	kept := 0
	for i := range f.held {
		cells, _, _ := t.room.split(&f.held[i], t.heading.separator, math.MaxInt)
		if slices.ContainsFunc(t.columns, func(c column) bool { return isFigure(cellAt(cells, c.index)) }) {
			f.held[i].isApart, kept = true, i+1
		}
	}
	switch note := f.held[kept:]; {
	case len(note) == 1:
		t.note("row %d is a note below the table, and is left out", note[0].Line)
	case len(note) > 1:
		t.note("rows %d to %d are a note below the table, and are left out", note[0].Line, note[len(note)-1].Line)
	}
	return f.held[:kept]
}

func isNumber(cell string) bool {
	_, ok := readAmount(strings.TrimSpace(cell))
	return ok
}

// isFigure is true of a number, and of what is nearly one: a date, 5 kg, 1.2.3.
func isFigure(cell string) bool {
	const mostLetters = 3
	letters := 0
	for _, r := range cell {
		if unicode.IsLetter(r) {
			letters++
		}
	}
	return letters <= mostLetters && strings.ContainsFunc(cell, unicode.IsDigit) || isNumber(cell)
}
