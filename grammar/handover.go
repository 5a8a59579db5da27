package grammar

import (
	"errors"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/syntax"
)

// Participle and the climber take turns over one statement. Each has its own
// cursor, and whoever takes over catches up.

// position returns where in p.tokens one of participle's tokens starts.
func (p *parser) position(t *lexer.Token) int { return min(t.Pos.Offset, len(p.tokens)-1) }

func onFirstUse[G any](p *parser, options ...participle.Option) func() *participle.Parser[G] {
	return sync.OnceValue(func() *participle.Parser[G] {
		return participle.MustBuild[G](append(p.productions(), options...)...)
	})
}

// partOf returns the parser for one production of a grammar. It converts as
// participle.ParserForProduction does, which cannot look up an interface.
func partOf[P, G any](whole func() *participle.Parser[G]) func() *participle.Parser[P] {
	return func() *participle.Parser[P] { return (*participle.Parser[P])(whole()) }
}

// climbing has participle call read wherever the grammar says T.
func climbing[T any](p *parser, read func() (result T, ok bool)) participle.Option {
	return participle.ParseTypeWith(func(tokens *lexer.PeekingLexer) (none T, _ error) {
		p.seek(p.position(tokens.Peek()))
		if endsItem(p.kind) {
			return none, participle.NextMatch
		}
		outer := p.lexer
		p.lexer = tokens
		result, ok := read()
		p.catchUp()
		if p.lexer = outer; !ok {
			return none, participle.NextMatch
		}
		return result, nil
	})
}

// climbingOne is climbing for a T that is one operand, or None if there is no T.
func climbingOne[T expression](p *parser, read func() syntax.Operand) participle.Option {
	return climbing(p, func() (T, bool) {
		x := read()
		return any(&climbed{first: [1]syntax.Operand{x}}).(T), x.ID != syntax.None
	})
}

// climbed carries the climber's result through participle.
type climbed struct {
	first [1]syntax.Operand
	all   []syntax.Operand // of expressions, which start out in first
}

func (c *climbed) value() syntax.Operand { return c.first[0] }

func (c *climbed) values() []syntax.Operand { return c.all }

// catchUp moves participle past the tokens that the climber has read.
func (p *parser) catchUp() {
	for p.position(p.lexer.Peek()) < p.pos {
		p.lexer.Next()
	}
	if p.position(p.lexer.Peek()) > p.pos { // the climber stopped inside a stretch of arithmetic, as in 2 3
		p.unexpected()
	}
}

// place is where a production was written.
type place struct {
	first int // its first token
	span  ast.Span
}

var allowTrailing = []participle.ParseOption{participle.AllowTrailing(true)}

// handOver has participle read one production from the current token on.
func handOver[G any](p *parser, grammar *participle.Parser[G]) (*G, place) {
	p.spend(stepsPerProduction)
	p.catchUp()
	first, tokens, outer := p.pos, p.lexer, p.production
	p.production = first
	production, err := grammar.ParseFromLexer(tokens, allowTrailing...)
	if err != nil {
		if unexpected, ok := errors.AsType[*participle.UnexpectedTokenError](err); ok {
			p.seek(max(p.pos, p.position(&unexpected.Unexpected)))
		}
		p.unfinished(first)
	}
	p.production = outer
	p.seek(p.position(tokens.Peek()))
	return production, place{first, p.tokens[first].span.Join(p.previous())}
}

// wholeStatement has participle read all of the tokens as one production.
func wholeStatement[G any](p *parser, grammar *participle.Parser[G]) *G {
	p.spend(stepsPerProduction)
	production, err := grammar.ParseFromLexer(p.lexer)
	if err != nil {
		p.unfinished(-1)
	}
	return production
}
