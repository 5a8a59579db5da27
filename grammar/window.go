package grammar

import "github.com/alecthomas/participle/v2/lexer"

const (
	windowSize = 124
	lookahead  = 4 // how far past the current token the parser may peek
)

// window feeds a participle lexer a few tokens at a time. Left to itself,
// lexer.Upgrade would hold every token of the source, 64 bytes each, in a slice
// that it grows from nothing: most of a small program's parse time, and half a
// gigabyte for the largest. So one lexer is made once, and its tokens are
// overwritten as the parser nears their end.
type window struct {
	lexer   *lexer.PeekingLexer
	tokens  []lexer.Token // the lexer's own
	scanner scanner
}

func newWindow() window {
	const size = windowSize + lookahead
	blanks := make(tokenList, size)
	peeking := blanks.upgrade()
	return window{lexer: peeking, tokens: peeking.Range(0, size)}
}

// open starts on text at a byte offset, and returns how many tokens it has
// read ahead.
func (w *window) open(text string, start int, last kind) int {
	w.scanner.reset(text, start, last)
	return w.fill(0)
}

// fill rewinds the lexer and scans into all its tokens but the first kept.
func (w *window) fill(kept int) int {
	w.lexer.LoadCheckpoint(lexer.Checkpoint{})
	tokens := w.tokens
	for i := kept; i < len(tokens); i++ {
		token := &tokens[i]
		if w.scanner.scan(token); token.Type == tokenEOF {
			for j := i + 1; j < min(i+1+lookahead, len(tokens)); j++ {
				tokens[j] = *token // what peek sees past the end
			}
			return i
		}
	}
	return len(tokens)
}

// advance moves to the next token and returns it. It is valid until the next call.
func (w *window) advance() *lexer.Token {
	w.lexer.Next()
	if w.lexer.Cursor() == windowSize {
		w.fill(copy(w.tokens, w.tokens[windowSize:]))
	}
	return w.lexer.Peek()
}

// peek returns the token n places after the current one.
func (w *window) peek(n int) *lexer.Token { return &w.tokens[w.lexer.Cursor()+n] }

// tokenList is a lexer of tokens that are already known.
type tokenList []lexer.Token

// Next implements lexer.Lexer.
func (l *tokenList) Next() (lexer.Token, error) {
	if len(*l) == 0 {
		return lexer.EOFToken(lexer.Position{}), nil
	}
	token := (*l)[0]
	*l = (*l)[1:]
	return token, nil
}

func (l tokenList) upgrade() *lexer.PeekingLexer {
	peeking, _ := lexer.Upgrade(&l) // it fails only if Next does
	return peeking
}
