package grammar

import (
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/scan"
)

// vocabulary names the kinds of token for the tags. The tokens themselves come
// from a tokenLexer, through ParseFromLexer.
type vocabulary struct{}

func (vocabulary) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"Name": scan.Name, "Text": scan.Text, "Superscript": scan.Superscript, "Series": scan.Series, "Update": scan.Update,
	}
}

func (vocabulary) Lex(string, io.Reader) (lexer.Lexer, error) { return nil, errors.ErrUnsupported }

// spellings gives each token that the tags quote the one spelling that they use.
var spellings = [math.MaxInt8]string{
	scan.Caret: "^", scan.Underscore: "_", scan.Comma: ",", scan.Equals: "=", scan.Colon: ":", scan.Question: "?", scan.Dot: ".",
	scan.Sqrt: `\sqrt`, scan.Frac: `\frac`, scan.Binom: `\binom`, scan.Over: `\over`, scan.Choose: `\choose`,
	scan.OpenParen: "(", scan.CloseParen: ")", scan.OpenSquare: "[", scan.CloseSquare: "]",
	scan.OpenBrace: "{", scan.CloseBrace: "}", scan.OpenFloor: "⌊", scan.CloseFloor: "⌋", scan.OpenCeil: "⌈", scan.CloseCeil: "⌉",
	scan.OpenAbs: "|", scan.CloseAbs: "|", scan.OpenMath: `\(`, scan.CloseMath: `\)`,
}

// peekingLexer returns participle's view of p.tokens. Every statement of plain arithmetic
// looks the same to it, one token and then EOF, so that view is made once and rewound.
func (p *parser) peekingLexer() *lexer.PeekingLexer {
	p.source = tokenLexer{p: p}
	end := p.source.arithmeticEnd(0)
	isPlain := end > 1 && end == len(p.tokens)-1
	if isPlain && p.plain != nil {
		p.plain.LoadCheckpoint(lexer.Checkpoint{})
		return p.plain
	}
	p.source.checked = 0
	tokens, _ := lexer.Upgrade(&p.source) // it fails only if Next does
	if isPlain {
		p.plain = tokens
	}
	return tokens
}

// tokenLexer gives participle a statement's tokens, each with its position in parser.tokens
// as its Offset. Expressions of nothing but numbers, names, operators and round brackets
// are all the climber's, and are given as one token, since participle keeps 64 bytes for each.
type tokenLexer struct {
	p       *parser
	next    int
	checked int // no such expression starts before this token

	given, commas int
}

// What participle may be given of one statement, to keep it within 1 GiB.
const (
	maxTokens = 2_000_000
	maxCommas = 250_000
)

// Next implements lexer.Lexer.
func (l *tokenLexer) Next() (lexer.Token, error) {
	i := l.next
	token := lexer.Token{Type: l.p.kindAt(i), Pos: lexer.Position{Offset: i, Line: l.p.id}}
	l.next++
	l.count(i)
	switch end := l.arithmeticEnd(i); {
	case end > i+1:
		token.Type, l.next = scan.Number, end
	case token.Type == scan.Name, token.Type == scan.Update:
		token.Value = l.p.Typed(l.p.tokens[i].span)
	case token.Type == scan.EOF:
		token.Pos.Offset = math.MaxInt // the same however long the statement is
	default:
		token.Value = spellings[token.Type]
	}
	return token, nil
}

// count refuses token i if it is more than participle may be given.
func (l *tokenLexer) count(i int) {
	if l.given++; l.p.kindAt(i) == scan.Comma {
		l.commas++
	}
	if l.given > maxTokens || l.commas > maxCommas {
		l.p.Fail(ast.CodeLimit, l.p.tokens[i].span,
			fmt.Sprintf("besides plain arithmetic, a statement may have at most %d symbols and %d commas", maxTokens, maxCommas),
			"give its parts names: a = ...; b = ...; a + b")
	}
}

// arithmeticEnd returns the end of the plain expressions that start at token i, or else i.
func (l *tokenLexer) arithmeticEnd(i int) int {
	if i < l.checked || i > 0 && !startsItem(l.p.kindAt(i-1)) {
		return i
	}
	const alwaysPlain = 1<<scan.Number | 1<<scan.TypedNumber | 1<<scan.Plus | 1<<scan.Minus | 1<<scan.Times | 1<<scan.Slash | 1<<scan.Caret
	tokens, end, item, depth := l.p.tokens, i, i, 0
	for ; ; i++ {
		switch k := tokens[i].kind(); {
		case uint64(alwaysPlain)>>uint8(k)&1 != 0:
		case k == scan.OpenParen && !tokens[i].holdsItems:
			depth++
		case k == scan.CloseParen && depth > 0:
			depth--
		case k == scan.Name && l.isVariable(i):
		case depth > 0 || !endsItem(k) || i == item,
			i == item+1 && tokens[item].kind() == scan.Name: // which may be a parameter
			l.checked = i
			return end
		case k == scan.Comma:
			end, item = i, i+1
		default:
			l.checked = i
			return i
		}
	}
}

// isVariable reports whether the name at i is no keyword, and no function before its argument.
func (l *tokenLexer) isVariable(i int) bool {
	next := l.p.kindAt(i + 1)
	return !l.p.tokens[i].isKeyword && (endsItem(next) || scan.Plus <= next && next <= scan.Slash) &&
		(next != scan.Minus || !l.p.isCommand(i))
}

// startsItem reports whether a whole expression follows a token of kind k.
func startsItem(k scan.Kind) bool {
	return scan.Opens(k) || k == scan.Comma || k == scan.Equals || k == scan.Update || k == scan.Colon
}

// endsItem reports whether a token of kind k ends any expression before it.
func endsItem(k scan.Kind) bool {
	return k == scan.EOF || k == scan.Comma || k == scan.Colon || scan.Closes(k)
}
