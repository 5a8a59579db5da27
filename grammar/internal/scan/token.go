package scan

import (
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/calcc-dev/calcc/ast"
)

// Kind is what a token means, whatever its spelling: *, × and \cdot are one
// kind. A token's Value is always its text as typed.
type Kind = lexer.TokenType

// EOF follows the last token.
const EOF = lexer.EOF

// The kinds of token. Readers test for the runs from Plus to Caret and from Bang to Superscript,
// so keep those together, and brackets last.
const (
	Illegal Kind = iota // a character or a LaTeX command that means nothing here

	Number      // ASCII, with no grouping
	TypedNumber // 12,500 or １２
	Vulgar      // ½
	Repetend    // the \overline{27} of 0.\overline{27}
	Text        // "AAPL"
	Name
	Pi // π, which no binding can shadow

	Plus
	Minus
	Times
	Slash
	Obelus // ÷
	FloorSlash
	Mod
	Caret
	Relation // < <= > >= == != <>
	DotDot

	Bang
	Percent
	Degree
	Superscript // a whole run, such as ⁻¹²

	Currency
	Radical // √, ∛ or ∜
	Sqrt    // \sqrt
	Frac
	Binom
	Series // \sum or \prod, before its limits
	Over   // {1 \over 2}
	Choose // {5 \choose 2}
	Underscore
	Bar

	Comma
	TightComma // separates arguments, though it looks like digit grouping
	Equals
	Update // += -= *= /= //= %= **=
	Colon
	Question
	Dot
	Semicolon
	LineEnd // only where it ends a statement

	// Each opening bracket is followed by its closing one.
	OpenParen
	CloseParen
	OpenSquare
	CloseSquare
	OpenBrace
	CloseBrace
	OpenFloor
	CloseFloor
	OpenCeil
	CloseCeil
	OpenAbs
	CloseAbs
	OpenMath // \(, \[ or \begin{equation}
	CloseMath
)

// Opens reports whether k is an opening bracket. Its partner is k+1.
func Opens(k Kind) bool { return k >= OpenParen && (k-OpenParen)&1 == 0 }

// Closes reports whether k is a closing bracket.
func Closes(k Kind) bool { return k >= OpenParen && (k-OpenParen)&1 == 1 }

// IsNumber reports whether k is a number in digits.
func IsNumber(k Kind) bool { return k == Number || k == TypedNumber }

// IsPostfix reports whether k is an operator that follows its operand.
func IsPostfix(k Kind) bool { return Bang <= k && k <= Superscript }

// EndsStatement reports whether k separates statements, or follows the last.
func EndsStatement(k Kind) bool { return k == EOF || k == Semicolon || k == LineEnd }

// EndsOperand reports whether an expression could be complete after a token.
func EndsOperand(k Kind) bool {
	switch k {
	case Number, TypedNumber, Vulgar, Repetend, Text, Name, Pi, Currency, Bar:
		return true
	}
	return IsPostfix(k) || Closes(k)
}

// SpanOf returns where a token is written.
func SpanOf(token *lexer.Token) ast.Span {
	return ast.Span{Start: int32(token.Pos.Offset), End: int32(token.Pos.Offset + len(token.Value))}
}

// symbol returns the kind of a character that is a token by itself.
func symbol(r rune) Kind {
	switch r {
	case '+', '➕':
		return Plus
	case '-', '−', '–', '—', '‐', '‑', '‒', '﹣', '➖':
		return Minus
	case '*', '×', '·', '⋅', '∙', '•', '∗', '✕', '✖', '⨯':
		return Times
	case '/', '∕', '⁄':
		return Slash
	case '÷', '➗':
		return Obelus
	case '^':
		return Caret
	case '!':
		return Bang
	case '%':
		return Percent
	case '°', 'º':
		return Degree
	case 'π', '𝜋':
		return Pi
	case '√', '∛', '∜':
		return Radical
	case '_':
		return Underscore
	case '|':
		return Bar
	case ',':
		return Comma
	case '=':
		return Equals
	case '<', '>', '≤', '≥', '≠', '⩽', '⩾':
		return Relation
	case '∑', '∏':
		return Series
	case ':':
		return Colon
	case '?':
		return Question
	case '.', '。':
		return Dot
	case ';':
		return Semicolon
	case '(':
		return OpenParen
	case ')':
		return CloseParen
	case '[':
		return OpenSquare
	case ']':
		return CloseSquare
	case '{':
		return OpenBrace
	case '}':
		return CloseBrace
	case '⌊':
		return OpenFloor
	case '⌋':
		return CloseFloor
	case '⌈':
		return OpenCeil
	case '⌉':
		return CloseCeil
	}
	return Illegal
}

// vulgarFractions gives the parts of each fraction that is one character.
var vulgarFractions = [...]struct {
	glyph                  rune
	numerator, denominator int64
}{
	{'½', 1, 2}, {'⅓', 1, 3}, {'⅔', 2, 3}, {'¼', 1, 4}, {'¾', 3, 4}, {'⅕', 1, 5},
	{'⅖', 2, 5}, {'⅗', 3, 5}, {'⅘', 4, 5}, {'⅙', 1, 6}, {'⅚', 5, 6}, {'⅐', 1, 7},
	{'⅛', 1, 8}, {'⅜', 3, 8}, {'⅝', 5, 8}, {'⅞', 7, 8}, {'⅑', 1, 9}, {'⅒', 1, 10},
}

// VulgarParts returns the parts of a fraction such as ½.
func VulgarParts(r rune) (numerator, denominator int64, ok bool) {
	for _, fraction := range &vulgarFractions {
		if fraction.glyph == r {
			return fraction.numerator, fraction.denominator, true
		}
	}
	return 0, 0, false
}

// Lowered returns the ordinary form of a superscript digit or sign, or -1.
func Lowered(r rune) rune {
	switch r {
	case '¹':
		return '1'
	case '²':
		return '2'
	case '³':
		return '3'
	case '⁰', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹':
		return '0' + r - '⁰'
	case '⁺':
		return '+'
	case '⁻':
		return '-'
	}
	return -1
}
