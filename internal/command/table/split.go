package table

import (
	"bufio"
	"encoding/csv"
	"errors"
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
func (s *splitter) split(text string, separator byte, most int) (cells []string, count int, err error) {
	cells = s.cells[:0]
	hasQuotes := strings.IndexByte(text, '"') >= 0
	for at := 0; at <= len(text); at++ {
		if len(cells) == most && !hasQuotes {
			count += 1 + strings.Count(text[at:], string(rune(separator)))
			break
		}
		start := at
		var cell string
		if hasQuotes && at < len(text) && text[at] == '"' {
			at += 2 + strings.IndexByte(text[at+1:], '"')
			if at == start+1 || at < len(text) && text[at] != separator {
				return s.parse(text, separator, most)
			}
			cell = text[start+1 : at-1]
		} else {
			for at < len(text) && text[at] != separator {
				at++
			}
			if cell = text[start:at]; hasQuotes && strings.HasPrefix(cell, " ") && strings.Contains(cell, `"`) {
				return s.parse(text, separator, most)
			}
		}
		if count++; len(cells) < most {
			cells = append(cells, cell)
		}
	}
	s.cells = cells
	return cells, count, nil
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

// trim spares nearly every cell a call of strings.TrimSpace.
func trim(cell string) string {
	if cell != "" && int8(cell[0]) > ' ' && int8(cell[len(cell)-1]) > ' ' {
		return cell
	}
	return strings.TrimSpace(cell)
}

// cellAt returns a row's i-th cell, which is empty if the row ends before it.
func cellAt(cells []string, i int) string {
	if i < len(cells) {
		return trim(cells[i])
	}
	return ""
}

// isEmptyRow is also true of what Markdown puts around a table and under its heading.
func isEmptyRow(text string, separator byte) bool {
	if text != "" && text[0] != separator && (isDigit(text[0]) || 'a' <= text[0]|0x20 && text[0]|0x20 <= 'z') {
		return false
	}
	const blanks = " \t\u00a0\""
	isPadding := func(r rune) bool { return r == rune(separator) || strings.ContainsRune(blanks, r) }
	rest := strings.TrimFunc(text, isPadding)
	return rest == "" && strings.Count(text, `"`)%2 == 0 || rest == "```" ||
		separator == '|' && strings.Contains(rest, "---") && strings.Trim(rest, "-:|+ ") == ""
}
