package grammar

import (
	"context"
	"fmt"
	"runtime"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/scan"
	"github.com/calcc-dev/calcc/grammar/internal/syntax"
	"github.com/calcc-dev/calcc/internal/library/work"
)

// parser reads a program into a syntax tree, a statement at a time. Its methods
// refuse by panicking with an *ast.Error, which syntax.Attempt recovers.
type parser struct {
	syntax.Builder
	grammars
	lastAnswer string // the name of the answer that the program may follow up, if any
	meter      work.Meter

	scanner  scan.Scanner
	brackets []openBracket // scratch for readTokens
	pairs    int           // how many pairs of round brackets it met, which make no nodes
	buffer   lexerBuffer
	dialect
	layout
	cursor
	progress
}

// cursor is a position in the tokens of a statement.
type cursor struct {
	tokens     []token // ending in EOF
	pos        int
	kind       scan.Kind           // of tokens[pos]
	production int                 // the first token of the operand that participle is reading
	lexer      *lexer.PeekingLexer // participle's view of the same tokens
}

// progress is what the parser has learnt of the statement so far.
type progress struct {
	depth      int
	sawUnknown bool     // a name has no meaning, so this may be English
	sawCall    bool     // of a tool, a method, print or the user's function, which may have an effect
	maybeLists int      // how many operands may not be numbers
	dollar     ast.Span // the last $ that stood before an operand
	weakDate   ast.Span // the last thing that looked a little like a date
	doubt      *doubt   // the readings behind a refusal, if it has them
}

// idle keeps parsers for reuse. A sync.Pool would drop them at each collection, and building
// a grammar takes as long as reading hundreds of formulas.
var idle = make(chan *parser, runtime.GOMAXPROCS(0))

func newParser() *parser {
	select {
	case p := <-idle:
		return p
	default:
		p := new(parser)
		p.scanner.Functions = p
		return p
	}
}

// largeSource is the size of a program, in bytes, past which its memory is not worth keeping.
const largeSource = 64 << 10

// release gives the parser up.
func (p *parser) release() {
	if len(p.Source) > largeSource {
		p.Builder, p.tokens, p.brackets, p.buffer = syntax.Builder{}, nil, nil, lexerBuffer{}
	}
	p.Reset("", &ast.Env{})
	p.scanner.Reset("", 0)
	p.meter = work.Meter{}
	p.progress = progress{}
	p.dialect, p.layout = dialect{}, layout{}
	p.lastAnswer, p.lexer = "", nil
	select {
	case idle <- p:
	default:
	}
}

// parse reads source into p.Tree.
func (p *parser) parse(ctx context.Context, source string, outer *ast.Env) error {
	p.Reset(source, outer)
	p.meter.Reset(ctx)
	p.scanner.Latex = strings.Contains(source, `\`)
	supplied := len(outer.Vars) + len(outer.Data) + len(outer.Inputs)
	p.scanner.Markdown = supplied == 0 || supplied == 1 && p.lastAnswer != ""
	refusal := syntax.Attempt(p.program)
	if err := p.meter.Spend(0); err != nil {
		return err
	}
	if refusal != nil {
		return refusal
	}
	return nil
}

// What reading costs, in the steps of a work.Meter.
const (
	stepsPerToken      = 50
	stepsPerProduction = 2000
)

// spend stops the parser if its caller has gone.
func (p *parser) spend(steps int) {
	if p.meter.Spend(int64(steps)) != nil {
		p.Fail(ast.CodeLimit, ast.Span{}, "reading was stopped", "")
	}
}

// open turns the parser, and participle with it, to the first of p.tokens.
func (p *parser) open() {
	p.lexer = p.peekingLexer()
	p.seek(0)
}

func (p *parser) seek(pos int) { p.pos, p.kind = pos, p.tokens[pos].kind() }

// take consumes the current token, which is not the last, and returns its span.
func (p *parser) take() ast.Span {
	p.seek(p.pos + 1)
	return p.tokens[p.pos-1].span
}

func (p *parser) at(k scan.Kind) bool { return p.kind == k }

// kindAt returns the kind of token i, which is EOF outside the statement.
func (p *parser) kindAt(i int) scan.Kind {
	if uint(i) >= uint(len(p.tokens)) {
		return scan.EOF
	}
	return p.tokens[i].kind()
}

// peek returns the kind of the token n places on, or back.
func (p *parser) peek(n int) scan.Kind { return p.kindAt(p.pos + n) }

// span returns where the token n places on is written.
func (p *parser) span(n int) ast.Span { return p.tokens[min(p.pos+n, len(p.tokens)-1)].span }

// text returns the token n places on, as typed.
func (p *parser) text(n int) string { return p.Typed(p.span(n)) }

// previous returns where the last token read is written, which is nowhere before the first.
func (p *parser) previous() ast.Span {
	if p.pos == 0 {
		return ast.Span{Start: p.tokens[0].span.Start, End: p.tokens[0].span.Start}
	}
	return p.tokens[p.pos-1].span
}

// touches reports whether no space comes before the token n places on.
func (p *parser) touches(n int) bool {
	i := p.pos + n
	return 0 < i && i < len(p.tokens) && p.tokens[i-1].span.End == p.tokens[i].span.Start
}

// isTight reports whether the token n places on touches both its neighbours.
func (p *parser) isTight(n int) bool { return p.touches(n) && p.touches(n+1) }

// descend counts a level of nesting, since a stack overflow cannot be recovered.
func (p *parser) descend() {
	if p.depth++; p.depth > MaxDepth {
		p.tooDeep(p.previous())
	}
}

func (p *parser) tooDeep(span ast.Span) {
	p.Fail(ast.CodeLimit, span, fmt.Sprintf("brackets, signs and powers nest more than %d deep", MaxDepth),
		"give the inner parts names: a = ...; b = a + 1")
}

// node adds a node of a kind that has nothing but children.
func (p *parser) node(kind ast.NodeKind, span ast.Span, children ...ast.ID) syntax.Operand {
	return syntax.Operand{ID: p.Add(kind, span, children...), Span: span}
}
