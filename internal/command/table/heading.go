package table

import (
	"cmp"
	"errors"
	"io"
	"strings"
	"unicode"
)

const (
	separators = ",;\t|"
	// maxLinesAbove is how many lines, besides blank ones, are searched for the heading.
	maxLinesAbove = 100
	maxBytesBelow = 4 * maxRecord // bounds what is kept meanwhile
)

// heading is a line, read as the names of the columns.
type heading struct {
	line      int
	text      string
	separator byte
	titles    []string
	mentions  int // columns that the program names
	years     int // titles that are a year, which the program has as a number
	filled    int
	hasNumber bool
}

// compare prefers the line with more of the program's names, and then the one
// that looks less like a title, a note or a row.
func (h heading) compare(other heading) int {
	worded := func(h heading) int {
		if h.hasNumber {
			return 0
		}
		return 1
	}
	return cmp.Or(h.mentions-other.mentions, h.years-other.years, worded(h)-worded(other), h.filled-other.filled)
}

// readHeading splits a line at the separator that makes the best heading of it.
func readHeading(line string, words wordSet) heading {
	var best heading
	for _, separator := range []byte(separators) {
		if h := splitHeading(line, separator, words); len(h.titles) > 1 && (best.titles == nil || h.compare(best) > 0) {
			best = h
		}
	}
	if best.titles == nil { // a lone column, whose cells may well hold commas
		return splitHeading(line, '\t', words)
	}
	return best
}

func splitHeading(line string, separator byte, words wordSet) heading {
	h := heading{text: line, separator: separator}
	h.titles, _ = new(splitter).read(line, separator, true)
	for i, title := range h.titles {
		title = strings.TrimSpace(title)
		if h.titles[i] = title; title == "" {
			continue
		}
		h.filled++
		if len(words.like(title)) > 0 {
			h.mentions++
		}
		if year, _, _ := strings.Cut(title, " "); words.years[year] {
			h.years++
		}
		h.hasNumber = h.hasNumber || unicode.IsDigit(rune(title[len(title)-1])) && !strings.ContainsFunc(title, unicode.IsLetter)
	}
	return h
}

// findHeading leaves r at the line after the heading. It stops looking at the
// first row of numbers under a line that suffices.
func findHeading(r *records, words wordSet, suffices func(heading) bool) (heading, error) {
	var (
		best    heading
		below   strings.Builder
		settled bool
	)
	for seen := 0; seen < maxLinesAbove && below.Len() < maxBytesBelow; {
		row, err := r.one()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return heading{}, err
		}
		var h heading
		if row.text != "" {
			h, seen = readHeading(row.text, words), seen+1
		}
		if h.line = row.Line; h.filled > 0 && (best.filled == 0 || h.compare(best) > 0) {
			best, settled = h, h.mentions > 0 && !h.hasNumber && suffices(h)
			below.Reset()
			continue
		}
		below.WriteString(row.text + "\n")
		// A lone word may be a title, and what follows it a date.
		if settled && (h.hasNumber || best.filled > 1 && strings.ContainsFunc(row.text, unicode.IsDigit)) {
			break
		}
	}
	if best.filled == 0 {
		return heading{}, errors.New("the table is empty; it needs a line of headings, and then its rows")
	}
	r.text, r.line, r.separators = below.String()+r.text, best.line+1+strings.Count(best.text, "\n"), string(rune(best.separator))
	return best, nil
}

// below moves a second reader of the table past its heading.
func (h heading) below(r *records) *records {
	for r.line <= h.line {
		if _, err := r.one(); err != nil {
			break
		}
	}
	r.separators = string(rune(h.separator))
	return r
}
