package scan

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// IsDigit reports whether r is an ASCII digit.
func IsDigit(r rune) bool { return '0' <= r && r <= '9' }

func isLineEnd(r rune) bool { return r == '\n' || r == '\r' || r == '\u2028' }

func isLetter(r rune) bool {
	return unicode.IsLetter(r) && (r < utf8.RuneSelf || symbol(r) == Illegal)
}

// ContinuesName reports whether r may stand in a name.
func ContinuesName(r rune) bool { return IsDigit(r) || r == '_' || isLetter(r) }

// isInvisible reports whether r is a mark that comes along with copied text:
// a zero-width space, a direction mark, a byte-order mark or an emoji selector.
func isInvisible(r rune) bool {
	return '\u200b' <= r && r <= '\u200f' || r == '\u2060' || r == '\ufeff' || r == '\ufe0f'
}

// IsCross reports whether a name could be a multiplication sign.
func IsCross(name string) bool { return name == "x" || name == "X" || name == "ｘ" || name == "Ｘ" }

// IsMod reports whether a name could be the remainder's operator.
func IsMod(name string) bool { return strings.EqualFold(name, "mod") }

// IsOperatorWord reports whether a name could act on the number before it: x, mod or a scale.
func IsOperatorWord(name string) bool { return IsCross(name) || IsMod(name) || ScaleOf(name) != 0 }

// IsLog reports whether a name, as typed, is the logarithm that may have a base.
func IsLog(name string) bool { return strings.EqualFold(strings.TrimPrefix(name, `\`), "log") }

// IsLogical reports whether a name is a keyword that can also be called, as in IF(AND(a, b), 1, 2).
func IsLogical(name string) bool {
	return len(name) <= 3 && slices.Contains([]string{"if", "and", "or", "not"}, strings.ToLower(name))
}

// IsKeyword reports whether a name is one of Python's words that an operand or a new name may follow.
func IsKeyword(name string) bool {
	switch name {
	case "for", "in", "is", "if", "elif", "else", "while", "and", "or", "not", "lambda", "def", "return", "as":
		return true
	}
	return false
}

// Spelling returns the name that a name token stands for: ｓｉｎ, \sin and
// \operatorname{sin} are all sin, and so is `sin`.
func Spelling(text string) string {
	if text[0] == '`' {
		return text[1 : len(text)-1]
	}
	if text[0] == '\\' {
		if _, braced, ok := strings.Cut(text, "{"); ok {
			return strings.Trim(braced, " }")
		}
		return text[1:]
	}
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return width.Fold.String(text)
		}
	}
	return text
}

// ScaleOf returns what a word such as "million" multiplies by, or 0.
func ScaleOf(word string) int64 {
	switch strings.ToLower(word) {
	case "dozen":
		return 12
	case "hundred":
		return 100
	case "thousand":
		return 1e3
	case "million":
		return 1e6
	case "billion":
		return 1e9
	case "trillion":
		return 1e12
	case "quadrillion":
		return 1e15
	}
	return 0
}
