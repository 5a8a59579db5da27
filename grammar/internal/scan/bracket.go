package scan

import "strings"

// bracket says what a comma means inside an open bracket.
type bracket uint8

const (
	grouping  bracket = iota // 1,200 is one number
	braces                   // the same, until a colon shows that they hold a record
	arguments                // of a call: commas separate
	items                    // of a list: commas separate
	cells                    // the same in braces, as a spreadsheet writes a list
)

// bracket keeps track of which brackets are open, and returns the kind that this one counts as.
func (s *Scanner) bracket(k Kind, start, end int) Kind {
	inner := grouping
	switch {
	case Closes(k):
		if k == CloseBrace && s.innermost() == cells {
			k = CloseSquare
		}
		s.brackets = s.brackets[:max(0, len(s.brackets)-1)]
		return k
	case k == OpenParen && (s.last == OpenParen || Plus <= s.last && s.last <= Caret): // as most are
	case k == OpenBrace && s.mayOpenArray() && s.holdsCells(s.text[end:]):
		k, inner = OpenSquare, cells
	case s.last == Name && s.isCall(k, start), s.last == Text:
		inner = arguments
	case k == OpenBrace:
		inner = braces
	case k == OpenSquare && (s.Python || s.last == OpenParen && s.inList() || IsArray(s.text[end:])):
		inner = items
	case k == OpenParen && (s.last == OpenSquare || s.last == Comma) && s.innermost() == items:
		inner = items // [(1,200), (2,300)]
	case k == OpenSquare && strings.HasPrefix(s.text[end:], "("):
		inner = s.tuples(end + 1)
	}
	s.brackets = append(s.brackets, inner)
	return k
}

// mayOpenArray reports whether a brace here could be that of SUM({100,200}), and not TeX's.
func (s *Scanner) mayOpenArray() bool {
	startsArgument := s.inList() && (s.last == OpenParen || s.last == Comma)
	return !s.Latex && !s.Script && (startsArgument || s.inFormula && !EndsOperand(s.last) && s.last != Caret)
}

// holdsCells reports whether text, which follows a brace, is the rest of an array, and not of a record or a group.
func (s *Scanner) holdsCells(text string) bool {
	end := strings.IndexAny(text, "{}:")
	if end < 0 || text[end] != '}' || strings.TrimSpace(text[:end]) == "" {
		return false
	}
	return IsArray(text) || s.inFormula && strings.ContainsAny(text[:end], ",;")
}

// InCells reports whether the innermost open bracket is that of a spreadsheet's array, in which a semicolon ends a row.
func (s *Scanner) InCells() bool { return s.innermost() == cells }

// tuples tells [(1,200), (2,300)] from [(1,200) + 5], by the text after the first round bracket.
func (s *Scanner) tuples(start int) bracket {
	if rest := strings.TrimLeft(s.text[start:], "0123456789.,- "); strings.HasPrefix(rest, "),") {
		return items
	}
	return grouping
}

// isCall reports whether a bracket at start holds the arguments of the name before it.
func (s *Scanner) isCall(k Kind, start int) bool {
	touches := start == s.lastEnd && !s.Prose
	switch {
	case s.Functions.IsFunction(Spelling(s.lastName)), s.inFormula && s.Functions.IsFunction(strings.ToUpper(s.lastName)):
		return true
	case k != OpenParen:
		return false
	case IsLogical(s.lastName): // but not in "a if (x > 1,200) else b"
		return touches || !EndsOperand(s.beforeName)
	}
	return touches && (s.beforeName == Dot || s.Python) // market.price(…)
}

func (s *Scanner) innermost() bracket {
	if len(s.brackets) == 0 {
		return grouping
	}
	return s.brackets[len(s.brackets)-1]
}

// inList reports whether a comma here would separate arguments or items.
func (s *Scanner) inList() bool { return s.Script || s.innermost() >= arguments }

// IsArray reports whether text, which follows an opening bracket, is the rest of an
// array of plain numbers, as JSON and spreadsheets have them.
func IsArray(text string) bool {
	const separators, spaces = ",;", " \t\r\n"
	for {
		text = strings.TrimLeft(strings.TrimLeft(text, separators+spaces), "-")
		rest := strings.TrimLeft(text, "0123456789.")
		if len(rest) == len(text) {
			return startsWithAny(text, "]}")
		}
		if startsWithAny(rest, "eE") {
			rest = strings.TrimLeft(strings.TrimLeft(rest[1:], "+-"), "0123456789")
		}
		if text = strings.TrimLeft(rest, spaces); !startsWithAny(text, separators) {
			return startsWithAny(text, "]}")
		}
	}
}

func startsWithAny(text, chars string) bool { return text != "" && strings.Contains(chars, text[:1]) }
