package table

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/calcc-dev/calcc/internal/library/arith"
)

// Decimal says what is known of the mark between a number's whole part and the rest.
type Decimal uint8

// What may be known of the decimal mark. The last two come only from a table's cells.
const (
	Unsaid Decimal = iota // a point, unless the table suggests otherwise
	Point                 // 1,200.50
	Comma                 // 1.200,50

	likelyPoint // 1.200 has decimals, and 1,200 is in doubt
	inDoubt     // both are
)

// enoughLines is how much of a table is read before a cell that can have only one mark settles its column.
const enoughLines = 5000

// survey finds each column's decimal mark and currency. It reads a file a second
// time, only when a cell needs that and only as far as it must, and its findings do
// not depend on which cell asks first. It is safe for concurrent use.
type survey struct {
	said      Decimal
	separator byte
	columns   []findings

	mu      sync.Mutex
	unread  *records // nil if the table cannot be read twice; see soFar
	counts  []counts
	used    []bool
	width   int  // the columns up to the last that is used
	hasNews bool // since soFar was last called
	splitter
}

// findings are what is settled of a column.
type findings struct {
	mark     atomic.Pointer[Decimal]
	currency atomic.Pointer[sighting]
}

// counts are what has been seen of a column.
type counts struct {
	points, commas int
	unclear        sighting // the first cell that could have either mark
}

type sighting struct {
	line           int
	cell, currency string
}

func newSurvey(h heading, columns []column, said Decimal) *survey {
	n := len(h.titles)
	s := &survey{said: said, separator: h.separator, columns: make([]findings, n), counts: make([]counts, n), used: make([]bool, n)}
	for _, c := range columns {
		s.used[c.index], s.width = true, max(s.width, c.index+1)
	}
	return s
}

// mark returns the decimal mark of the i-th column.
func (s *survey) mark(i int) Decimal {
	if s.said != Unsaid {
		return s.said
	}
	return *settled(s, &s.columns[i].mark)
}

// currency returns the first cell of the i-th column that has one.
func (s *survey) currency(i int) *sighting { return settled(s, &s.columns[i].currency) }

func settled[T any](s *survey, finding *atomic.Pointer[T]) *T {
	if found := finding.Load(); found != nil {
		return found
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for finding.Load() == nil {
		s.readOn()
	}
	return finding.Load()
}

func (s *survey) readOn() (more bool) {
	rows, err := s.unread.next()
	if s.add(rows); err != nil { // which the table's own reader reports
		s.conclude()
	}
	return err == nil
}

// opensWithCommas reports whether the first lines have decimal commas, and no used column has points.
func (s *survey) opensWithCommas() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for more := s.unread != nil; more && s.unread.line <= enoughLines; {
		more = s.readOn()
	}
	for i, c := range s.counts {
		if c.commas > 0 && (s.used[i] || s.separator == ';') {
			return !s.shown().usedPoint
		}
	}
	return false
}

func (s *survey) add(rows []Row) {
	for i := range rows {
		row := &rows[i]
		// Every row of a pipe comes this way, so after the first only the used columns are looked at.
		onlyUsed, most := s.unread == nil && row.Line > enoughLines, len(s.columns)
		if onlyUsed {
			most = s.width
		}
		cells, _, err := s.split(row, s.separator, most)
		for i := 0; i < len(cells) && err == nil; i++ {
			if !onlyUsed || s.used[i] {
				s.note(i, strings.TrimSpace(cells[i]), row.Line)
			}
		}
	}
}

func (s *survey) note(i int, cell string, line int) {
	c, found := &s.counts[i], &s.columns[i]
	isSettled := found.mark.Load() != nil
	if cell == "" || isDigit(cell[0]) && isDigit(cell[len(cell)-1]) && (isSettled || !hasMark(cell)) {
		return // it can show nothing new
	}
	if c.points > 0 && line <= enoughLines && (c.unclear.line > 0 || !mayPartThousands(cell)) {
		if _, isPlain := arith.ParsePlain(cell); isPlain {
			return // nor can one more point
		}
	}
	a, ok := readAmount(cell)
	if !ok {
		return
	}
	s.hasNews = s.hasNews || !isSettled || a.currency != "" && found.currency.Load() == nil
	if a.currency != "" && found.currency.Load() == nil {
		found.currency.Store(&sighting{line, strings.Clone(cell), strings.Clone(a.currency)})
	}
	switch a.marks {
	case pointMark:
		c.points++
	case commaMark:
		c.commas++
	case eitherMark:
		if c.unclear.line == 0 {
			c.unclear = sighting{line: line, cell: strings.Clone(cell)}
		}
	}
	if !isSettled && c.points+c.commas > 0 && line > enoughLines {
		found.mark.Store(new(s.decide(i, s.shown())))
	}
}

// shown says which marks the whole table has shown.
type shown struct {
	comma, point bool
	usedPoint    bool // elsewhere a point may be a date's, or an item's number
}

func (s *survey) shown() (all shown) {
	for i, c := range s.counts {
		all.comma, all.point = all.comma || c.commas > 0, all.point || c.points > 0
		all.usedPoint = all.usedPoint || c.points > 0 && s.used[i]
	}
	return all
}

// decide goes by a column's own cells, and if they do not tell, by the rest of the table.
// Semicolons part the cells wherever the comma is the decimal mark, and in some other places.
func (s *survey) decide(i int, table shown) Decimal {
	switch c, semicolons := s.counts[i], s.separator == ';'; {
	case c.commas > 0 && (c.points > 0 || s.separator == ',' && table.point):
		return inDoubt
	case c.points > 0:
		return Point
	case c.commas > 0, semicolons && table.comma && !table.usedPoint:
		return Comma
	case table.comma, semicolons && !table.usedPoint:
		return inDoubt
	case semicolons:
		return likelyPoint
	}
	return Unsaid
}

// conclude settles what is still open.
func (s *survey) conclude() {
	table := s.shown()
	for i := range s.columns {
		s.columns[i].mark.CompareAndSwap(nil, new(s.decide(i, table)))
		s.columns[i].currency.CompareAndSwap(nil, &sighting{})
	}
}

// soFar adds rows of a table that cannot be read twice, and returns what all its rows up to
// these settle. It is an error if that undoes how an earlier one was read.
func (s *survey) soFar(rows []Row, before *survey) (*survey, error) {
	if s.add(rows); before != nil && !s.hasNews {
		return before, nil
	}
	s.hasNews = false
	now := &survey{said: s.said, separator: s.separator, columns: make([]findings, len(s.columns)), counts: slices.Clone(s.counts), used: s.used}
	for i := range now.columns {
		now.columns[i].mark.Store(s.columns[i].mark.Load())
		now.columns[i].currency.Store(s.columns[i].currency.Load())
	}
	now.conclude()
	for i := 0; before != nil && i < len(s.columns); i++ {
		unclear := before.counts[i].unclear
		if !s.used[i] || unclear.line == 0 {
			continue
		}
		was, _, refused := before.readCell(unclear.cell, i)
		if is, _, err := now.readCell(unclear.cell, i); refused == nil && (err != nil || is.String() != was.String()) {
			return nil, &Error{Row: rows[0].Line, Err: fmt.Errorf("this row or one soon after has another decimal mark, so %.40q in row %d %s",
				unclear.cell, unclear.line, eitherReading)}
		}
	}
	return now, nil
}
