package table

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/calcc-dev/calcc/ast/number"
)

const (
	// maxSections is how many earlier totals a later one may start from.
	maxSections = 64
	// wideRows is how long the columns that a program does not use are added up too.
	// They show a total whose used cell is no sum, such as an average price.
	wideRows = 10_000
	// trailingRows is how many rows with no number may follow one that still counts as the last.
	trailingRows = 10

	allRowsHint = "or if it is data, pass --all-rows"
)

// totals finds the rows that add up those above them, by their labels and their sums.
type totals struct {
	// forCalls also refuses a row that only its label makes doubtful, since a call cannot be taken back.
	forCalls bool

	rows     int
	sums     []sum   // by column, of the rows that are data
	sections [][]sum // what sums was at the start, and after each total
	gaps     []bool  // by column: some row has no cell there
	texts    []bool  // by column: some row has text there

	opening string // the first cell of the last row that is data

	// held is a row that is in doubt if it is the last with a number, as its fault says, and those after it.
	held []Row
	// Of the row that is being judged:
	numbers []cellNumber
	empty   []int // columns
}

type sum struct {
	value number.Value
	terms int // that are not zero
}

type cellNumber struct {
	column int
	value  number.Value
}

func newTotals(h heading, forCalls bool) *totals {
	n := len(h.titles)
	return &totals{forCalls: forCalls, sums: make([]sum, n), sections: [][]sum{make([]sum, n)}, gaps: make([]bool, n), texts: make([]bool, n)}
}

// pass marks the totals among some rows, and gives a fault to those that may be one.
func (ts *totals) pass(t *reader, rows []Row, atEnd bool) []Row {
	first, suspect := len(ts.held), -1
	if first > 0 {
		rows, suspect = append(ts.held, rows...), 0
	}
	for i := first; i < len(rows); i++ {
		ifLast := ts.judge(t, &rows[i], i >= len(rows)-1-trailingRows)
		if suspect >= 0 && (len(ts.numbers) > 0 || i-suspect > trailingRows) {
			rows[suspect].fault, suspect = nil, -1
		}
		if ifLast {
			suspect = i
		}
	}
	if ts.held = nil; suspect >= 0 && !atEnd {
		rows, ts.held = rows[:suspect], slices.Clone(rows[suspect:])
	}
	return rows
}

// judge reports whether the fault that it has given a row stands only if that is the last.
func (ts *totals) judge(t *reader, row *Row, mayBeLast bool) (ifLast bool) {
	cells, _, err := t.cells(&t.room, row, len(ts.sums))
	if err != nil {
		return false
	}
	label := ts.read(row, cells)
	if label.wording == noTotal && !label.lacksText && !label.isBlank && !row.isApart && !mayBeLast {
		ts.add(cells)
		return false
	}
	fit := ts.bestFit(t, label.wording == onlyTotal)
	fault := func(format string, args ...any) { row.fault = &Error{Row: row.Line, Err: fmt.Errorf(format, args...)} }
	switch worded := label.wording != noTotal; {
	case label.wording == onlyTotal && (fit.sums > 0 || !fit.hasUsed),
		(worded || label.isBlank) && fit.sums > 0 && fit.others == 0,
		label.wording >= opensTotal && fit.isMostlySums() && fit.usedOthers == 0:
		row.isTotal, row.fault = true, &Error{Row: row.Line, Err: errors.New("it holds totals, so it makes no call; delete it, " + allRowsHint)}
		ts.sections = append(ts.sections, slices.Clone(ts.sums))
		if len(ts.sections) > maxSections {
			ts.sections = slices.Delete(ts.sections, 1, 2)
		}
		return false
	case !fit.hasUsed && !ts.forCalls:
	case label.wording == onlyTotal, worded && (label.isBlank || fit.isNear), label.wording == closesTotal && label.isFirst,
		label.wording >= opensTotal && (fit.isMostlySums() || label.isFirst && label.lacksText || label.text == cellAt(cells, 0) && isDate(ts.opening)):
		fault("it is labelled %.40q, but is not the sum of the rows above; delete it, %s", label.text, allRowsHint)
	case ts.forCalls && label.wording >= opensTotal && label.isFirst:
		fault("it is labelled %.40q, as a total is, so it makes no call; delete it, %s", label.text, allRowsHint)
	case label.isBlank && (fit.isNear || ts.forCalls && label.text == ""), label.lacksText && fit.sums > 0 && fit.others == 0:
		fault("it has no label, and may hold totals; delete it, %s", allRowsHint)
	case row.isApart:
		fault("it stands apart below the table, and is unlike its rows; delete it, %s", allRowsHint)
	case mayBeLast && fit.usedTerms >= 3 && (fit.usedOthers == 0 || fit.isMostlySums()):
		fault("it is the last, and adds up the %d rows above; delete it or label it Total, %s", fit.usedTerms, allRowsHint)
		ifLast = true
	}
	if row.fault == nil || ifLast {
		ts.add(cells)
	}
	return ifLast
}

// label is what a row's text says of it.
type label struct {
	text      string  // the cell with the plainest wording
	wording   wording // of text
	isFirst   bool    // no other text stands before it
	isBlank   bool    // it lacks the cell by which every row above is known
	lacksText bool    // it lacks some text that every row above has
}

// read finds a row's label, and leaves its numbers and empty cells in ts.
func (ts *totals) read(row *Row, cells []string) (l label) {
	ts.numbers, ts.empty = ts.numbers[:0], ts.empty[:0]
	sawKey, sawTextKey := false, false
	for i := range ts.sums {
		used := row.survey.used[i]
		cell, kind := cellAt(cells, i), textCell
		switch {
		case cell == "":
			kind, ts.empty = missingCell, append(ts.empty, i)
		case used || ts.rows < wideRows:
			var v number.Value
			var err error
			if v, kind, err = row.survey.readCell(cell, i); kind == numberCell && err == nil || kind == percentCell && used {
				ts.numbers = append(ts.numbers, cellNumber{i, v})
			}
		case !ts.texts[i]:
			kind = numberCell
		}
		if kind == textCell {
			if w := wordingOf(cell); w > l.wording || l.text == "" {
				l.text, l.wording, l.isFirst = cell, w, l.text == ""
			}
		}
		// A row is known by its first column that is always filled and is no amount, and by the first such that has text.
		if !ts.gaps[i] && ts.rows > 0 && (ts.texts[i] && !sawTextKey || !used && !sawKey) {
			l.isBlank, sawKey, sawTextKey = l.isBlank || kind == missingCell, true, sawTextKey || ts.texts[i]
		}
		l.lacksText = l.lacksText || kind == missingCell && ts.texts[i] && !ts.gaps[i]
		ts.texts[i] = ts.texts[i] || kind == textCell && l.wording == noTotal
	}
	return l
}

func isDate(cell string) bool { return isFigure(cell) && isDigit(cell[0]) }

// add counts a row as data.
func (ts *totals) add(cells []string) {
	ts.rows, ts.opening = ts.rows+1, cellAt(cells, 0)
	for _, i := range ts.empty {
		ts.gaps[i] = true
	}
	for _, n := range ts.numbers {
		if s := &ts.sums[n.column]; n.value.Sign() != 0 {
			s.value, _ = s.value.Add(n.value) // a sum past the limits equals no cell
			s.terms++
		}
	}
}

// fit says how a row's numbers compare with the sums of a run of rows that ends above it.
type fit struct {
	sums, others int // cells that are the sum of their column, and that are not
	usedOthers   int
	usedTerms    int  // the most rows that a used cell adds up
	hasUsed      bool // some used cell is a number
	isNear       bool // some used cell is the sum, but perhaps for rounding
}

func (f fit) isMostlySums() bool { return f.sums > 0 && f.sums >= f.others }

// bestFit tries each section. One row is a sum only under a label that leaves no doubt.
func (ts *totals) bestFit(t *reader, oneWillDo bool) (best fit) {
	for _, start := range ts.sections {
		f := fit{isNear: best.isNear}
		for _, n := range ts.numbers {
			used, terms := t.survey.used[n.column], ts.sums[n.column].terms-start[n.column].terms
			f.hasUsed = f.hasUsed || used
			total, _ := ts.sums[n.column].value.Sub(start[n.column].value)
			gap, err := total.Sub(n.value)
			enough := terms >= 2 || oneWillDo
			const halfCent, share = 0.005, 1e-3
			if used && terms >= 2 && !f.isNear {
				f.isNear = math.Abs(gap.Float64()) <= min(halfCent*float64(terms), share*math.Abs(n.value.Float64()))
			}
			switch isSum := err == nil && gap.Sign() == 0; {
			case isSum && enough && used:
				f.sums, f.usedTerms = f.sums+1, max(f.usedTerms, terms)
			case isSum && enough && terms > 0:
				f.sums++
			case isSum:
			case used:
				f.others, f.usedOthers = f.others+1, f.usedOthers+1
			default:
				f.others++
			}
		}
		if best.isNear = f.isNear; f.sums > best.sums || best.sums == 0 {
			best = f
		}
	}
	return best
}
