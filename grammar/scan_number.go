package grammar

import (
	"strings"

	"golang.org/x/text/width"
)

// plainNumberEnd skips ASCII digits from i, with at most one point among them.
func plainNumberEnd(text string, i int) int {
	for point := false; i < len(text); i++ {
		if c := text[i]; c-'0' > 9 {
			if c != '.' || point {
				break
			}
			point = true
		}
	}
	return i
}

// mayContinueNumber reports whether c could start an exponent, a group
// separator or a full-width digit.
func mayContinueNumber(c byte) bool { return c == ',' || c >= 'E' && c != '^' }

// number reads a literal.
//
//	number = (digits | group {separator digit digit digit}) ["." [digits]] [("e" | "E") [sign] digits]
func (s *scanner) number() kind {
	start := s.pos
	plain := 0 // how many bytes the number would take in ASCII with no grouping
	leading, _ := s.at(start)
	whole := s.digits()
	plain += whole
	if whole > 0 && whole <= 3 && leading != '0' {
		for s.group() {
			plain += 3
		}
	}
	if r, size := s.at(s.pos); r == '.' {
		s.pos += size
		plain += 1 + s.digits()
	}
	plain += s.exponent()
	if plain == s.pos-start {
		return tokenNumber
	}
	return tokenTypedNumber
}

// digits skips a run of digits and counts them.
func (s *scanner) digits() (count int) {
	for {
		r, size := s.at(s.pos)
		if !isDigit(r) {
			return count
		}
		s.pos += size
		count++
	}
}

// groupSeparators may stand between thousands. All but the commas are safe
// inside a call, since they cannot separate arguments.
var groupSeparators = [...]string{`,\!`, "{,}", `\,`, "_", "\u00a0", "\u2009", "\u202f", ",", "，"}

// group skips a separator and exactly three digits, if they come next.
func (s *scanner) group() bool {
	start := s.pos
	if len(s.text)-start < len(",000") || s.text[start+1] == ' ' {
		return false
	}
	for _, separator := range &groupSeparators {
		if s.text[start] == separator[0] && s.accept(separator) {
			isComma := separator == "," || separator == "，"
			if s.digits() == 3 && (!isComma || !s.inCall()) {
				return true
			}
			break
		}
	}
	s.pos = start
	return false
}

// exponent skips an exponent, if one comes next, and counts its characters.
func (s *scanner) exponent() (count int) {
	r, size := s.at(s.pos)
	if r != 'e' && r != 'E' {
		return 0
	}
	end, count := s.pos+size, 1
	if r, size := s.at(end); r == '+' || r == '-' || r == '−' {
		end += size
		count++
	}
	if !s.digitAt(end) {
		return 0 // 2e is twice e
	}
	s.pos = end
	return count + s.digits()
}

// looksGrouped reports whether the comma that starts at comma, and has just
// been read, has one to three digits before it and exactly three after.
func (s *scanner) looksGrouped(comma int) bool {
	before := strings.TrimRight(s.text[max(0, comma-4):comma], "0123456789")
	whole := min(comma, 4) - len(before)
	if s.last != tokenNumber || whole < 1 || whole > 3 || strings.HasSuffix(before, ".") {
		return false
	}
	end := s.pos
	after := s.digits()
	s.pos = end
	return after == 3
}

// plainDigits rewrites a typed number as number.Parse reads it.
func plainDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if r > '~' {
			if r == '−' {
				return '-'
			}
			r = width.LookupRune(r).Narrow()
		}
		if isDigit(r) || strings.ContainsRune(".eE+-", r) {
			return r
		}
		return -1
	}, text)
}
