package grammar

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/syntax"
)

// Participle and the climber take turns over one statement. Each has its own
// cursor, and whoever takes over catches up.

// position returns where in p.tokens one of participle's tokens starts.
func (p *parser) position(t *lexer.Token) int { return min(t.Pos.Offset, len(p.tokens)-1) }

// parsers holds a weak.Pointer to each parser, by its id. Participle gives a Parse
// method nothing but the tokens, so each of them has that id as its Line.
var (
	parsers sync.Map
	lastID  atomic.Int64
)

func (p *parser) register() {
	p.id = int(lastID.Add(1))
	parsers.Store(p.id, weak.Make(p))
	runtime.AddCleanup(p, func(id int) { parsers.Delete(id) }, p.id)
}

// takeOver has the climber read from where participle has got to.
func takeOver(tokens *lexer.PeekingLexer, read func(*parser) (found bool)) error {
	entry, _ := parsers.Load(tokens.Peek().Pos.Line)
	p := entry.(weak.Pointer[parser]).Value()
	p.seek(p.position(tokens.Peek()))
	if part := p.tokens[p.pos].part; endsItem(p.kind) || part != anyPart && part != recordPart {
		return participle.NextMatch
	}
	outer := p.lexer
	p.lexer = tokens
	found := read(p)
	p.catchUp()
	if p.lexer = outer; !found {
		return participle.NextMatch
	}
	return nil
}

// takeOperand is takeOver for one operand, which is None if there is none.
func takeOperand(tokens *lexer.PeekingLexer, into *syntax.Operand, read func(*parser) syntax.Operand) error {
	return takeOver(tokens, func(p *parser) bool {
		*into = read(p)
		return into.ID != ast.NoID
	})
}

func (e *expressions) Parse(tokens *lexer.PeekingLexer) error {
	return takeOver(tokens, func(p *parser) bool {
		e.all = p.commaSeparated(e.room[:0])
		return true
	})
}

func (e *expression) Parse(tokens *lexer.PeekingLexer) error {
	return takeOperand(tokens, &e.Operand, func(p *parser) syntax.Operand { return p.nestedExpression(conditional) })
}

func (d *disjunction) Parse(tokens *lexer.PeekingLexer) error {
	return takeOperand(tokens, &d.Operand, func(p *parser) syntax.Operand { return p.nestedExpression(alternatives) })
}

func (t *seriesTerm) Parse(tokens *lexer.PeekingLexer) error {
	return takeOperand(tokens, &t.Operand, (*parser).seriesTerm)
}

func (a *bareArgument) Parse(tokens *lexer.PeekingLexer) error {
	return takeOperand(tokens, &a.Operand, (*parser).bareArgument)
}

func (s *script) Parse(tokens *lexer.PeekingLexer) error {
	return takeOperand(tokens, &s.Operand, (*parser).script)
}

func (a *texArgument) Parse(tokens *lexer.PeekingLexer) error {
	return takeOperand(tokens, &a.Operand, (*parser).texArgument)
}

// catchUp moves participle past the tokens that the climber has read.
func (p *parser) catchUp() {
	for p.position(p.lexer.Peek()) < p.pos {
		p.lexer.Next()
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
		p.giveUp(err, first)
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
		p.giveUp(err, -1)
	}
	return production
}

// giveUp refuses the token at which participle failed, in a production that started at token first.
func (p *parser) giveUp(err error, first int) {
	if unexpected, ok := errors.AsType[*participle.UnexpectedTokenError](err); ok {
		p.seek(max(p.pos, p.position(&unexpected.Unexpected)))
	}
	p.unfinished(first)
}
