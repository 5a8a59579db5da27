package table

import (
	"bufio"
	"encoding/csv"
	"errors"
	"math/bits"
	"slices"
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
	text, start := row.text, 0
	if cap(s.cells) < most {
		most = min(most, 1+strings.Count(text, string(rune(separator))))
		s.cells = slices.Grow(s.cells[:0], most)
	}
	cells = s.cells[:most]
	quotes := quoting{afterSeparator: 1}
	for at := 0; at < len(text); at += blockSize {
		block := text[at:min(len(text), at+blockSize)]
		found := positions(block, separator)
		if row.hasQuotes {
			found = quotes.outside(block, found)
		}
		if count < len(cells) {
			start = cut(cells[count:], text, start, at, found)
		}
		count += bits.OnesCount64(found)
	}
	if count < len(cells) {
		cells[count], cells = text[start:], cells[:count+1]
	}
	if quotes.stray|quotes.inside != 0 {
		return s.parse(text, separator, most)
	}
	for i := 0; i < len(cells) && row.hasQuotes; i++ {
		if cell := cells[i]; cell != "" && cell[0] == '"' {
			cells[i] = cell[1 : len(cell)-1]
		}
	}
	return cells, count + 1, nil
}

// cut fills cells from start on, as far as the separators that were found in the block at
// this place, and returns where the next cell starts. Apart from split, its values stay in registers.
//
//go:noinline
func cut(cells []string, text string, start, block int, found uint64) int {
	for i := 0; found != 0 && i < len(cells); i, found = i+1, found&(found-1) {
		end := block + bits.TrailingZeros64(found)
		cells[i], start = text[start:end], end+1
	}
	return start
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
	const ones, lows, gather = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f, 0x0002040810204081
	if len(text) < 8 {
		for i := range len(text) {
			if text[i] == c {
				found |= 1 << i
			}
		}
		return found
	}
	pattern := ones * uint64(c)
	in := func(word string) uint64 {
		x := uint64(word[0]) | uint64(word[1])<<8 | uint64(word[2])<<16 | uint64(word[3])<<24 |
			uint64(word[4])<<32 | uint64(word[5])<<40 | uint64(word[6])<<48 | uint64(word[7])<<56
		x ^= pattern
		return ^(x&lows + lows | x | lows) * gather >> 56 // from the top bit of each byte that is zero
	}
	last := len(text) - 8 // this word overlaps the one before
	for at := (last - 1) &^ 7; at >= 0; at -= 8 {
		found = found<<8 | in(text[at:at+8])
	}
	found |= in(text[last:]) << (last & 63)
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
