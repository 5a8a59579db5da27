package grammar

import (
	"fmt"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
)

// parser reads symbols by precedence climbing, straight into a flat program.
// A struct-tag grammar does the same ten times slower, so that is kept for
// English. Its methods refuse by panicking with an *ast.Error, which attempt
// recovers.
type parser struct {
	window window
	args   []ast.ID           // a stack of the arguments of unfinished calls
	names  map[string]operand // bindings, and the variables used so far
	state
}

// state is the part of a parser that is not reused.
type state struct {
	source  string
	opts    Options
	program *ast.Program

	token    *lexer.Token
	previous ast.Span // of the token before
	depth    int
	inBars   bool     // a | would close an absolute value
	pending  *operand // already read, and next in line for primary

	currency string   // the first currency sign seen
	dollar   ast.Span // the last $ that stood before an operand

	english  bool // statements with words are read as English
	sawProse bool // one of them has words side by side
}

// A root production that parses itself is all that Parser.ParseFromLexer would
// call, and on a new value with no room for options. So Parse calls it directly.
var _ participle.Parseable = (*parser)(nil)

var parsers = sync.Pool{New: func() any {
	return &parser{window: newWindow(), names: map[string]operand{}}
}}

func newParser(source string, opts Options) *parser {
	p := parsers.Get().(*parser)
	p.source, p.opts = source, opts
	p.window.scanner.latex = strings.Contains(source, `\`)
	p.start()
	return p
}

// start begins a new program at the top of the source.
func (p *parser) start() {
	end := len(p.source)
	p.state = state{source: p.source, opts: p.opts}
	p.args = p.args[:0]
	if len(p.names) > 0 {
		clear(p.names)
	}
	count := p.open(ast.Span{End: int32(end)}, tokenSemicolon)

	// Expect nodes to be as dense throughout as in the tokens read ahead.
	nodes := 1
	for i := range count {
		if p.window.tokens[i].Type < tokenComma {
			nodes++
		}
	}
	if scanned := p.window.scanner.pos; scanned < end {
		nodes = int(min(int64(nodes)*int64(end)/int64(scanned)*9/8, int64(end)))
	}
	p.program = ast.NewProgram(p.source, nodes)
}

// open turns the parser to a part of the source, as if after a token of the last kind.
func (p *parser) open(span ast.Span, last kind) (tokens int) {
	tokens = p.window.open(p.source[:span.End], int(span.Start), last)
	p.token = p.window.peek(0)
	p.previous = ast.Span{Start: span.Start, End: span.Start}
	return tokens
}

// scannerAt returns a scanner of its own for up to size bytes, to look further
// ahead than the window does.
func (p *parser) scannerAt(start, size int) scanner {
	return scanner{text: p.source[:min(len(p.source), start+size)], pos: start, latex: p.window.scanner.latex}
}

func (p *parser) release() {
	const few = 64 // clearing a larger table would slow the next small program
	if len(p.names) <= few {
		p.state = state{}
		parsers.Put(p)
	}
}

// Parse reads a whole program from the parser's window.
func (p *parser) Parse(tokens *lexer.PeekingLexer) error {
	p.token = tokens.Peek()
	err := attempt(p.statements)
	if err != nil {
		err = p.retryInEnglish(err)
	}
	if err != nil {
		return err
	}
	return nil
}

// attempt runs a part of the parser, and returns its refusal if it makes one.
func attempt(parse func()) (err *ast.Error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case *ast.Error:
			err = failure
		default:
			panic(failure)
		}
	}()
	parse()
	return nil
}

// take consumes the current token and returns its span.
func (p *parser) take() ast.Span {
	p.previous = spanOf(p.token)
	p.token = p.window.advance()
	return p.previous
}

func (p *parser) at(k kind) bool { return p.token.Type == k }

func (p *parser) accept(k kind) bool {
	if p.token.Type != k {
		return false
	}
	p.take()
	return true
}

func (p *parser) peek(n int) kind { return p.window.peek(n).Type }

// touches reports whether no space comes before the current token.
func (p *parser) touches() bool { return int(p.previous.End) == p.token.Pos.Offset }

func (p *parser) text(span ast.Span) string { return p.source[span.Start:span.End] }

// descend counts a level of nesting, since a stack overflow cannot be recovered.
func (p *parser) descend() {
	if p.depth++; p.depth > MaxDepth {
		p.fail(ast.CodeLimit, p.previous, fmt.Sprintf("brackets, signs and powers nest more than %d deep", MaxDepth),
			"give the inner parts names: a = ...; b = a + 1")
	}
}

// operand is a node, with what the ambiguity rules need to know of how it was written.
type operand struct {
	id   ast.ID
	span ast.Span // with any brackets around it
	form form
}

type form uint16

const (
	formPercent  form = 1 << iota // 12%, -12%, (4% + 3%), or a name for one
	formRate                      // a percentage, perhaps divided by something
	formOne                       // the literal 1
	formDigits                    // a whole number, in digits alone
	formFraction                  // a fraction among words: a third, 1/3
	formImplied                   // 3(1+1)
	formExponent                  // ends in an exponent with no brackets: 2^3
	formRadicand                  // ends in a root with no brackets: √2
	formAmount                    // a lone number with a currency sign or thousands commas
	formArgument                  // ends in a call with no brackets: sin 2

	formMeaning = formPercent | formRate | formOne           // what brackets and names preserve
	formLoose   = formExponent | formRadicand | formArgument // it is unclear where the operand ends
)

func (o operand) is(f form) bool { return o.form&f != 0 }

func (p *parser) literal(value number.Value, span ast.Span) operand {
	return operand{id: p.program.AddNumber(value, span), span: span}
}

func (p *parser) whole(n int64, span ast.Span) operand { return p.literal(number.Int(n), span) }

func (p *parser) constant(op ast.Op, span ast.Span) operand {
	return operand{id: p.program.Add(op, span), span: span}
}

// apply adds a node for an operation on x, written at span.
func (p *parser) apply(op ast.Op, span ast.Span, x operand) operand {
	span = span.Join(x.span)
	return operand{id: p.program.Add(op, span, x.id), span: span}
}

func (p *parser) binary(op ast.Op, left, right operand) operand {
	span := left.span.Join(right.span)
	return operand{id: p.program.Add(op, span, left.id, right.id), span: span}
}

// spanning widens x, which must be a new node, to cover span as well.
func (p *parser) spanning(x operand, span ast.Span) operand {
	x.span = x.span.Join(span)
	p.program.Nodes[x.id].Span = x.span
	return x
}
