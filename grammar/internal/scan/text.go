package scan

import (
	"strings"
	"unicode/utf8"
)

// quoted skips the rest of text that the mark opens, if it is closed: on its line, unless
// the mark is tripled. After an operand the mark is an apostrophe, or feet or inches.
func (s *Scanner) quoted(mark rune) bool {
	switch mark {
	case '"', '\'':
	case '“':
		mark = '”'
	case '‘':
		mark = '’'
	default:
		return false
	}
	if s.afterOperand() && (s.last != Name || s.lastEnd+utf8.RuneLen(mark) == s.pos) {
		return false
	}
	if rest := s.text[s.pos-1:]; IsTripleQuoted(rest) {
		return s.closedByTriple(rest[:3])
	}
	return s.closedBy(mark)
}

// IsTripleQuoted reports whether text opens with three quotation marks.
func IsTripleQuoted(text string) bool {
	return strings.HasPrefix(text, `"""`) || strings.HasPrefix(text, "'''")
}

// closedBy skips past the next mark, if this line has one.
func (s *Scanner) closedBy(mark rune) bool {
	if s.pos < s.unclosed {
		return false
	}
	escaped := false
	for i, r := range s.text[s.pos:] {
		switch {
		case isLineEnd(r):
			s.unclosed = s.pos + i
			return false
		case r == mark && !escaped:
			s.pos += i + utf8.RuneLen(r)
			return true
		}
		escaped = r == '\\' && mark != '`' && !escaped
	}
	s.unclosed = len(s.text)
	return false
}

// closedByTriple skips past the next three marks, or else all of the text, which is then one Illegal token.
func (s *Scanner) closedByTriple(marks string) bool {
	for s.pos += len(marks) - 1; s.pos < len(s.text); s.pos++ {
		if s.accept(marks) {
			return true
		}
		if s.text[s.pos] == '\\' {
			s.pos++
		}
	}
	s.pos = len(s.text)
	return false
}

// backquoted skips the rest of a name in backquotes, if that is what comes next.
func (s *Scanner) backquoted() bool {
	start := s.pos
	if !s.closedBy('`') {
		return false
	}
	name := s.text[start : s.pos-1]
	if name == "" || s.Markdown && strings.ContainsAny(name, "0123456789") && strings.ContainsAny(name, "+-*/^%!(×÷") {
		s.pos = start
		return false
	}
	return true
}
