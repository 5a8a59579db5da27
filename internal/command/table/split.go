package table

import (
	"bufio"
	"encoding/binary"
	"encoding/csv"
	"errors"
	"math/bits"
	"strings"
)

// splitter cuts a row into cells, which last until its next use.
type splitter struct {
	cells []string
	// These are for the rows that need more than cutting.
	text     strings.Reader
	buffered *bufio.Reader
	csv      *csv.Reader
}

// split returns the first cells of a row, at most so many, and how many it has.
// It leaves to package csv any quotation mark that does not simply enclose a cell.
func (s *splitter) split(row *Row, separator byte, most int) (cells []string, count int, err error) {
	text, cells, start := row.text, s.cells[:0], 0
	quotes := quoting{afterSeparator: 1}
	for at := 0; at < len(text); at += blockSize {
		block := text[at:min(len(text), at+blockSize)]
		found := positions(block, separator)
		if row.hasQuotes {
			found = quotes.outside(block, found)
		}
		for count += bits.OnesCount64(found); found != 0 && len(cells) < most; found &= found - 1 {
			end := at + bits.TrailingZeros64(found)
			cells, start = append(cells, text[start:end]), end+1
		}
	}
	if len(cells) < most {
		cells = append(cells, text[start:])
	}
	if s.cells = cells; quotes.stray|quotes.inside != 0 {
		return s.parse(text, separator, most)
	}
	for i := 0; i < len(cells) && row.hasQuotes; i++ {
		if cell := cells[i]; cell != "" && cell[0] == '"' {
			cells[i] = cell[1 : len(cell)-1]
		}
	}
	return cells, count + 1, nil
}

// blockSize is how many bytes positions takes, with a bit to spare for the end.
const blockSize = 56

// quoting follows a row's quotation marks from block to block, with a bit for each byte.
type quoting struct {
	inside                    uint64 // all ones while a quotation is open
	afterSeparator, afterMark uint64 // 1 if the last block ended with one, or with a closing mark
	stray                     uint64 // marks that neither begin nor end a cell
}

// outside returns those of a block's separators that are not in quotation marks.
func (q *quoting) outside(block string, separators uint64) uint64 {
	marks := positions(block, '"')
	inside := marks // comes to say where an odd number of marks have been seen
	for shift := 1; shift < 64; shift *= 2 {
		inside ^= inside << shift
	}
	inside ^= q.inside
	separators &^= inside
	opening, closing := marks&inside, marks&^inside
	q.stray |= opening&^(separators<<1|q.afterSeparator) | (closing<<1|q.afterMark)&^(separators|1<<len(block))
	q.inside, q.afterSeparator, q.afterMark = -(inside >> 63), separators>>(blockSize-1), closing>>(blockSize-1)
	return separators
}

// positions returns a bit for each byte of a block, which is set where that byte is c. It takes
// eight at a time and does not branch on them, since cells are too short for strings.IndexByte to pay.
func positions(text string, c byte) (found uint64) {
	const ones, lows, gather = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f, 0x0102040810204080
	if len(text) < 8 {
		for i := range len(text) {
			if text[i] == c {
				found |= 1 << i
			}
		}
		return found
	}
	for next := 0; next < len(text); next += 8 {
		at := min(next, len(text)-8) // the last word overlaps the one before
		x := binary.LittleEndian.Uint64([]byte(text[at:at+8])) ^ ones*uint64(c)
		zeros := ^(x&lows + lows | x | lows) // the top bit of each byte that is zero
		found |= (zeros >> 7 * gather) >> 56 << (at & 63)
	}
	return found
}

func (s *splitter) parse(text string, separator byte, most int) (cells []string, count int, err error) {
	if cells, err = s.read(text, separator, false); errors.Is(err, csv.ErrBareQuote) {
		cells, err = s.read(text, separator, true)
	}
	return cells[:min(most, len(cells))], len(cells), err
}

// read is package csv's reading. If lenient, a stray quotation mark is part of its cell, and nothing is at fault.
func (s *splitter) read(text string, separator byte, lenient bool) ([]string, error) {
	if s.csv == nil {
		s.buffered = bufio.NewReader(&s.text)
		s.csv = csv.NewReader(s.buffered)
		s.csv.FieldsPerRecord, s.csv.ReuseRecord = -1, true
	}
	s.text.Reset(text)
	s.buffered.Reset(&s.text)
	s.csv.Comma, s.csv.LazyQuotes = rune(separator), lenient
	s.csv.TrimLeadingSpace = separator != '\t' // where it would swallow empty cells
	return s.csv.Read()
}

// cellAt returns a row's i-th cell, which is empty if the row ends before it.
func cellAt(cells []string, i int) string {
	if i < len(cells) {
		return strings.TrimSpace(cells[i])
	}
	return ""
}

// isEmptyRow is also true of a rule of dashes, a row of signs for units, and the fence around a table in Markdown.
func isEmptyRow(text string, separator byte) bool {
	for i := range len(text) {
		if c := text[i]; isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' {
			return false
		}
	}
	if strings.IndexByte(text, separator) < 0 { // where a dash is a missing cell
		return strings.TrimSpace(text) == "" || text == `""` || text == "```"
	}
	return strings.Trim(text, string(rune(separator))+" \t\u00a0\"-–—=:+$€£%") == "" && strings.Count(text, `"`)%2 == 0
}
