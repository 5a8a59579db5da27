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
// from peekingLexer, through ParseFromLexer.
type vocabulary struct{}

func (vocabulary) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"Name": scan.Name, "Text": scan.Text, "Superscript": scan.Superscript, "Series": scan.Series, "Update": scan.Update,
		"Keyword": lexer.TokenType(keywordPart), "Target": lexer.TokenType(targetPart), "Pattern": lexer.TokenType(patternPart),
		"Defined": lexer.TokenType(definedPart), "Record": lexer.TokenType(recordPart),
	}
}

func (vocabulary) Lex(string, io.Reader) (lexer.Lexer, error) { return nil, errors.ErrUnsupported }

// spellings gives each token that the tags quote the one spelling that they use.
var spellings = [math.MaxInt8]string{
	scan.Minus: "-", scan.Times: "*", scan.Relation: ">", scan.Bar: "|", scan.Semicolon: ";",
	scan.Caret: "^", scan.Underscore: "_", scan.Comma: ",", scan.Equals: "=", scan.Colon: ":", scan.Question: "?", scan.Dot: ".",
	scan.Sqrt: `\sqrt`, scan.Frac: `\frac`, scan.Binom: `\binom`, scan.Over: `\over`, scan.Choose: `\choose`,
	scan.OpenParen: "(", scan.CloseParen: ")", scan.OpenSquare: "[", scan.CloseSquare: "]",
	scan.OpenBrace: "{", scan.CloseBrace: "}", scan.OpenFloor: "⌊", scan.CloseFloor: "⌋", scan.OpenCeil: "⌈", scan.CloseCeil: "⌉",
	scan.OpenAbs: "|", scan.CloseAbs: "|", scan.OpenMath: `\(`, scan.CloseMath: `\)`,
}

// lexerBuffer is a PeekingLexer whose tokens are written anew for each line. Participle
// offers no way to size one, and growing it would take longer than all the rest of parsing.
type lexerBuffer struct {
	lexer.PeekingLexer
	size int
}

// blanks gives so many tokens that mean nothing, and then EOF.
type blanks int

func (n *blanks) Next() (lexer.Token, error) {
	if *n--; *n < 0 {
		return lexer.Token{Type: scan.EOF}, nil
	}
	return lexer.Token{}, nil
}

// room rewinds the buffer, and returns space for n tokens, of which the last must be EOF.
func (b *lexerBuffer) room(n int) []lexer.Token {
	if n > b.size {
		b.size = max(n, 2*b.size)
		count := blanks(b.size)
		grown, _ := lexer.Upgrade(&count) // it fails only if Next does
		b.PeekingLexer = *grown
	}
	b.LoadCheckpoint(lexer.Checkpoint{})
	return b.Range(0, lexer.RawCursor(n))
}

// longLine is how many tokens a line may have before its plain arithmetic is kept from participle, which holds 64 bytes for each.
const longLine = 1 << 14

// What participle may be given of one line, to keep it within 1 GiB.
const (
	maxTokens = 2_000_000
	maxCommas = 250_000
)

// countGiven returns how many tokens of the line participle is given, and refuses too many.
func (p *parser) countGiven() (count int) {
	if len(p.tokens) <= longLine {
		return len(p.tokens)
	}
	for i, commas := 0, 0; i < len(p.tokens); i = p.nextGiven(i) {
		if k := p.kindAt(i); k == scan.Comma || k == scan.Bar {
			commas++
		}
		if count++; count > maxTokens || commas > maxCommas {
			p.Fail(ast.CodeLimit, p.tokens[i].span,
				fmt.Sprintf("besides plain arithmetic, a statement may have at most %d symbols and %d commas", maxTokens, maxCommas),
				"give its parts names: a = ...; b = ...; a + b")
		}
	}
	return count
}

// peekingLexer returns participle's view of p.tokens, each with its position there as its Offset.
func (p *parser) peekingLexer() *lexer.PeekingLexer {
	count := p.countGiven()
	given := p.buffer.room(count)
	for i, n := 0, 0; n < count; n++ {
		t, out := &p.tokens[i], &given[n]
		out.Type, out.Pos.Offset = t.kind(), i
		if out.Type == scan.Name || out.Type == scan.Update {
			out.Value = p.Typed(t.span)
		} else {
			out.Value = spellings[max(out.Type, 0)]
		}
		if t.part != anyPart {
			out.Type = lexer.TokenType(t.part)
		}
		if i++; count < len(p.tokens) {
			i = p.nextGiven(i - 1)
		}
	}
	return &p.buffer.PeekingLexer
}

// nextGiven returns the token of a long line that participle is given after token i. Where an item opens with
// numbers, variables, operators and round brackets, it needs only the first, since the climber reads them all.
func (p *parser) nextGiven(i int) int {
	before, start := p.kindAt(i-1), i
	if i > 0 && !startsItem(before) {
		return i + 1
	}
	for depth := 0; ; i++ {
		switch t, next := p.tokens[i], p.kindAt(i+1); {
		case scan.IsNumber(t.kind()), scan.Plus <= t.kind() && t.kind() <= scan.Caret:
		case t.kind() == scan.OpenParen && !t.holdsItems && t.part == anyPart && p.tokens[0].part != keywordPart:
			depth++
		case t.kind() == scan.CloseParen && depth > 0:
			depth--
		case t.kind() == scan.Name && i > start && !t.isKeyword && !p.isCommand(i) && (next == scan.CloseParen || scan.Plus <= next && next <= scan.Slash):
		case t.kind() == scan.Comma && i > start && before != scan.Colon && (scan.IsNumber(next) || next == scan.Minus):
		default:
			return max(i, start+1)
		}
	}
}

// startsItem reports whether a whole expression follows a token of kind k.
func startsItem(k scan.Kind) bool {
	return scan.Opens(k) || k == scan.Comma || k == scan.Equals || k == scan.Update || k == scan.Colon
}

// endsItem reports whether a token of kind k ends any expression before it.
func endsItem(k scan.Kind) bool {
	return k == scan.EOF || k == scan.Comma || k == scan.Colon || k == scan.Semicolon || scan.Closes(k)
}
