package grammar

import (
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/calcc-dev/calcc/ast"
)

// kind is what a token means, whatever its spelling: *, × and \cdot are one
// kind. A token's Value is always its text as typed.
type kind = lexer.TokenType

const tokenEOF = lexer.EOF

const (
	tokenIllegal kind = iota // a character or a LaTeX command that means nothing here

	tokenNumber      // ASCII, with no grouping
	tokenTypedNumber // 12,500 or １２
	tokenVulgar      // ½
	tokenName
	tokenPi // π, which no binding can shadow

	tokenPlus
	tokenMinus
	tokenTimes
	tokenSlash
	tokenObelus // ÷
	tokenFloorSlash
	tokenMod
	tokenCaret

	tokenBang
	tokenPercent
	tokenDegree
	tokenSuperscript // a whole run, such as ⁻¹²

	tokenCurrency
	tokenRadical // √, ∛ or ∜
	tokenSqrt    // \sqrt
	tokenFrac
	tokenBinom
	tokenOver   // {1 \over 2}
	tokenChoose // {5 \choose 2}
	tokenUnderscore
	tokenBar

	tokenComma
	tokenTightComma // separates arguments, though it looks like digit grouping
	tokenEquals
	tokenQuestion
	tokenDot
	tokenSemicolon
	tokenLineEnd // only where it ends a statement

	// Each opening bracket is followed by its closing one.
	tokenOpenParen
	tokenCloseParen
	tokenOpenSquare
	tokenCloseSquare
	tokenOpenBrace
	tokenCloseBrace
	tokenOpenFloor
	tokenCloseFloor
	tokenOpenCeil
	tokenCloseCeil
	tokenOpenAbs
	tokenCloseAbs
	tokenOpenMath // \(, \[ or \begin{equation}
	tokenCloseMath
)

func opens(k kind) bool  { return k >= tokenOpenParen && (k-tokenOpenParen)%2 == 0 }
func closes(k kind) bool { return k >= tokenOpenParen && (k-tokenOpenParen)%2 == 1 }

func isNumber(k kind) bool { return k == tokenNumber || k == tokenTypedNumber }

func endsStatement(k kind) bool { return k == tokenEOF || k == tokenSemicolon || k == tokenLineEnd }

// endsOperand reports whether an expression could be complete after a token.
func endsOperand(k kind) bool {
	switch k {
	case tokenNumber, tokenTypedNumber, tokenVulgar, tokenName, tokenPi,
		tokenBang, tokenPercent, tokenDegree, tokenSuperscript, tokenCurrency, tokenBar:
		return true
	}
	return closes(k)
}

func spanOf(token *lexer.Token) ast.Span {
	return ast.Span{Start: int32(token.Pos.Offset), End: int32(token.Pos.Offset + len(token.Value))}
}

// symbol returns the kind of a character that is a token by itself.
func symbol(r rune) kind {
	switch r {
	case '+', '➕':
		return tokenPlus
	case '-', '−', '–', '—', '‐', '‑', '‒', '﹣', '➖':
		return tokenMinus
	case '*', '×', '·', '⋅', '∙', '•', '∗', '✕', '✖', '⨯':
		return tokenTimes
	case '/', '∕', '⁄':
		return tokenSlash
	case '÷', '➗':
		return tokenObelus
	case '^':
		return tokenCaret
	case '!':
		return tokenBang
	case '%':
		return tokenPercent
	case '°', 'º':
		return tokenDegree
	case 'π', '𝜋':
		return tokenPi
	case '√', '∛', '∜':
		return tokenRadical
	case '_':
		return tokenUnderscore
	case '|':
		return tokenBar
	case ',':
		return tokenComma
	case '=':
		return tokenEquals
	case '?':
		return tokenQuestion
	case '.', '。':
		return tokenDot
	case ';':
		return tokenSemicolon
	case '(':
		return tokenOpenParen
	case ')':
		return tokenCloseParen
	case '[':
		return tokenOpenSquare
	case ']':
		return tokenCloseSquare
	case '{':
		return tokenOpenBrace
	case '}':
		return tokenCloseBrace
	case '⌊':
		return tokenOpenFloor
	case '⌋':
		return tokenCloseFloor
	case '⌈':
		return tokenOpenCeil
	case '⌉':
		return tokenCloseCeil
	}
	return tokenIllegal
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

func vulgar(r rune) (numerator, denominator int64, ok bool) {
	for _, fraction := range &vulgarFractions {
		if fraction.glyph == r {
			return fraction.numerator, fraction.denominator, true
		}
	}
	return 0, 0, false
}

// lowered returns the ordinary form of a superscript digit or sign, or -1.
func lowered(r rune) rune {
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
