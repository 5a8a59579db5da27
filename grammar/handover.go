package grammar

import (
	"errors"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/syntax"
)

// Participle and the climber take turns over one line. Each has its own
// cursor, and whoever takes over catches up.

// grammars are the places at which participle starts. They call back to
// one parser's climber, so each parser builds its own, when it first needs them.
type grammars struct {
	lines    *participle.Parser[line]
	operands *participle.Parser[operand]
}

func (p *parser) lineGrammar() *participle.Parser[line] {
	if p.lines == nil {
		p.lines = participle.MustBuild[line](append(p.climbing(), participle.Union(statements...))...)
	}
	return p.lines
}

func (p *parser) operandGrammar() *participle.Parser[operand] {
	if p.operands == nil {
		p.operands = participle.MustBuild[operand](append(p.climbing(), participle.Union(primaries...))...)
	}
	return p.operands
}

func (p *parser) suffixGrammar() *participle.Parser[suffix] {
	suffixes, _ := participle.ParserForProduction[suffix](p.lineGrammar()) // it is there, in target
	return suffixes
}

// climbing tells participle which of the climber's methods reads each production that has no tags.
func (p *parser) climbing() []participle.Option {
	return []participle.Option{
		participle.Lexer(vocabulary{}),
		takeOver(p, func() expressions { return p.commaSeparated() }),
		takeOver(p, func() expression { return found(p.nestedExpression(conditional)) }),
		takeOver(p, func() disjunction { return found(p.nestedExpression(alternatives)) }),
		takeOver(p, func() seriesTerm { return found(p.seriesTerm()) }),
		takeOver(p, func() bareArgument { return found(p.bareArgument()) }),
		takeOver(p, func() script { return found(p.script()) }),
		takeOver(p, func() texArgument { return found(p.texArgument()) }),
	}
}

// climbed is an operand that the climber has read. Participle asks for an interface.
type climbed interface{ operand() syntax.Operand }

type foundOperand syntax.Operand

func (x foundOperand) operand() syntax.Operand { return syntax.Operand(x) }

// found returns x, or nil if it is no operand.
func found(x syntax.Operand) climbed {
	if x.ID == ast.NoID {
		return nil
	}
	return foundOperand(x)
}

// takeOver has the climber read each T, from where participle has got to.
func takeOver[T any](p *parser, read func() T) participle.Option {
	return participle.ParseTypeWith(func(tokens *lexer.PeekingLexer) (production T, err error) {
		p.seek(tokens.Peek().Pos.Offset)
		if part := p.tokens[p.pos].part; endsItem(p.kind) || part != anyPart && part != recordPart {
			return production, participle.NextMatch
		}
		outer := p.lexer
		p.lexer = tokens
		production = read()
		p.catchUp()
		if p.lexer = outer; any(production) == nil {
			err = participle.NextMatch
		}
		return production, err
	})
}

// catchUp moves participle past the tokens that the climber has read.
func (p *parser) catchUp() {
	for p.lexer.Peek().Pos.Offset < p.pos {
		p.lexer.Next()
	}
	if p.lexer.Peek().Pos.Offset > p.pos { // the climber stopped at a token that was left out, as in 2 3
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
		p.giveUp(err, first)
	}
	p.production = outer
	p.seek(tokens.Peek().Pos.Offset)
	return production, place{first, p.tokens[first].span.Join(p.previous())}
}

// wholeLine has participle read all of the tokens.
func (p *parser) wholeLine() statement {
	p.spend(stepsPerProduction)
	l, err := p.lineGrammar().ParseFromLexer(p.lexer)
	if err != nil {
		p.giveUp(err, -1)
	}
	if l.Answer != nil {
		return l.Answer
	}
	return l.Statement
}

// giveUp refuses the token at which participle failed, in a production that started at token first.
func (p *parser) giveUp(err error, first int) {
	if unexpected, ok := errors.AsType[*participle.UnexpectedTokenError](err); ok {
		p.seek(max(p.pos, unexpected.Unexpected.Pos.Offset))
	}
	p.unfinished(first)
}
