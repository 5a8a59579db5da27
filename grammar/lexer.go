package grammar

import (
	"errors"
	"io"
	"math"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/calcc-dev/calcc/grammar/internal/scan"
)

// vocabulary names the kinds of token for the tags. The tokens themselves come
// from a tokenLexer, through ParseFromLexer.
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

// peekingLexer returns participle's view of p.tokens.
func (p *parser) peekingLexer() *lexer.PeekingLexer {
	p.source = tokenLexer{p: p}
	tokens, _ := lexer.Upgrade(&p.source) // it fails only if Next does
	return tokens
}

// tokenLexer gives participle a statement's tokens, each with its position in parser.tokens as its Offset.
type tokenLexer struct {
	p    *parser
	next int
}

// Next implements lexer.Lexer.
func (l *tokenLexer) Next() (lexer.Token, error) {
	t := &l.p.tokens[l.next]
	token := lexer.Token{Type: t.kind(), Pos: lexer.Position{Offset: l.next, Line: l.p.id}}
	l.next++
	switch token.Type {
	case scan.Name, scan.Update:
		token.Value = l.p.Typed(t.span)
	case scan.EOF:
	default:
		token.Value = spellings[token.Type]
	}
	if t.part != anyPart {
		token.Type = lexer.TokenType(t.part)
	}
	return token, nil
}

// startsItem reports whether a whole expression follows a token of kind k.
func startsItem(k scan.Kind) bool {
	return scan.Opens(k) || k == scan.Comma || k == scan.Equals || k == scan.Update || k == scan.Colon
}

// endsItem reports whether a token of kind k ends any expression before it.
func endsItem(k scan.Kind) bool {
	return k == scan.EOF || k == scan.Comma || k == scan.Colon || k == scan.Semicolon || scan.Closes(k)
}
