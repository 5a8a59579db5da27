package grammar

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/scan"
	"github.com/calcc-dev/calcc/grammar/internal/syntax"
)

// MaxBlockDepth is how deeply blocks may nest.
const MaxBlockDepth = 100

// layout is where the parser is among the lines and blocks of a program.
type layout struct {
	written      ast.Span // the last line, without its terminator
	ended        int32    // where that terminator starts
	followsOther bool     // the last line came after a semicolon
	wantsElse    bool     // the line is an elif or an else, and an if is waiting for it
	enclosure
}

// enclosure is what a statement stands in.
type enclosure struct {
	indent        string
	blocks, elifs int // how many are open
	inLoop, inDef bool
	isOneLine     bool // if x: return 1
}

// opening is the first token of a statement, and what precedes it.
type opening struct {
	kind           scan.Kind
	span           ast.Span
	afterSemicolon bool
	startsLine     bool
	indent         string // if it starts a line
}

// plainSpaces undoes what editors and web pages do to the start of a line.
var plainSpaces = strings.NewReplacer("\ufeff", "", "\u200b", "", "\u00a0", " ", "\u2028", "\n")

// upcoming looks at the start of the next statement.
func (p *parser) upcoming() (next opening) {
	if int(p.ended) == len(p.Source) {
		return opening{kind: scan.EOF}
	}
	p.scanner.Reset(p.Source, int(p.ended))
	for next.kind, next.span = p.scanner.Next(); next.kind == scan.Semicolon; next.kind, next.span = p.scanner.Next() {
		next.afterSemicolon = true
	}
	if p.hasBlocks {
		gap := plainSpaces.Replace(p.Source[p.ended:next.span.Start])
		lineEnd := strings.LastIndexAny(gap, "\r\n")
		line := gap[lineEnd+1:]
		next.startsLine, next.indent = lineEnd >= 0 || p.ended == 0, line[:len(line)-len(strings.TrimLeftFunc(line, unicode.IsSpace))]
	}
	return next
}

// suite appends to p.Statements those up to the first that is indented less than p.indent.
func (p *parser) suite() {
	for afterBlock := false; ; {
		next := p.upcoming()
		switch {
		case next.kind == scan.EOF, next.startsLine && p.isOneLine:
			return
		case !next.startsLine, next.indent == p.indent:
		case strings.HasPrefix(p.indent, next.indent):
			return
		case !strings.HasPrefix(next.indent, p.indent):
			p.mixedIndentation(next)
		case afterBlock:
			p.Fail(ast.CodeSyntax, next.span, "the indentation of this line matches no block above it", "line it up with the block that it belongs to")
		default:
			p.Fail(ast.CodeSyntax, next.span, "this line is indented, but the line above opens no block", "line it up with the line above")
		}
		sharesBlock := p.isOneLine && next.afterSemicolon
		isDoubtful := sharesBlock && p.followsOther
		if !p.isOneLine {
			p.followsOther = !next.startsLine
		}
		id := p.statement()
		if id == ast.NoID {
			continue
		}
		// In t = 0; for x in xs: t += x; t/3 the last statement is Python's to repeat, and was not meant so.
		if isDoubtful || sharesBlock && p.Nodes[id].Kind < ast.BindStmt && !p.sawCall {
			p.Fail(ast.CodeAmbiguous, p.written, "this statement could be inside the block or after it", "put it on a line of its own")
		}
		p.Statements, afterBlock = append(p.Statements, id), p.written.Start > next.span.Start
	}
}

func (p *parser) mixedIndentation(next opening) {
	p.Fail(ast.CodeSyntax, next.span, "the indentation of this line mixes tabs and spaces differently from the lines above", "indent with spaces only")
}

// body reads the block that the last line opens, which is in a loop or a def as stated.
func (p *parser) body(inLoop, inDef bool) ast.ID {
	header, outer, wasInBlock, next := p.written, p.enclosure, p.InBlock, p.upcoming()
	switch {
	case p.isOneLine:
		p.Fail(ast.CodeSyntax, header, "a block cannot open on the same line as another", "put it on a line of its own, indented")
	case p.blocks == MaxBlockDepth:
		p.Fail(ast.CodeLimit, header, fmt.Sprintf("blocks nest more than %d deep", MaxBlockDepth), "move the inner blocks into a def")
	case next.kind == scan.EOF, next.startsLine && strings.HasPrefix(p.indent, next.indent):
		p.Fail(ast.CodeSyntax, header, "this line opens a block, but nothing is indented under it", "indent the lines that belong to it, or write pass")
	case !next.startsLine:
		p.isOneLine = true
	case !strings.HasPrefix(next.indent, p.indent):
		p.mixedIndentation(next)
	default:
		p.indent = next.indent
	}
	p.blocks, p.inLoop, p.inDef, p.InBlock = p.blocks+1, inLoop, inDef, true
	before := len(p.Statements)
	p.suite()
	block := p.Add(ast.BlockStmt, p.since(next.span), p.Statements[before:]...)
	p.enclosure, p.InBlock, p.Statements = outer, wasInBlock, p.Statements[:before]
	return block
}

// since returns the text from the start of span to the end of the last line read.
func (p *parser) since(span ast.Span) ast.Span { return span.Join(p.written) }

// upcomingElse returns the elif or else that goes with the block just read, if there is one.
func (p *parser) upcomingElse() (ast.Span, bool) {
	next := p.upcoming()
	word := p.Typed(next.span)
	return next.span, next.startsLine && next.indent == p.indent && (word == "elif" || word == "else")
}

func (b branch) value(*parser) syntax.Operand {
	if b.Condition == nil {
		return noValue
	}
	return b.Condition.operand()
}

func (b branch) declare(p *parser, condition syntax.Operand) ast.ID {
	keyword := p.tokens[0].span
	if word := p.Typed(keyword); word != "if" && !p.wantsElse {
		p.Fail(ast.CodeSyntax, keyword, "this "+word+" follows no if", "start a line with it, at the indentation of its if")
	}
	p.wantsElse = false
	then, otherwise := p.body(p.inLoop, p.inDef), ast.NoID
	if b.Condition == nil {
		return then
	}
	if span, ok := p.upcomingElse(); ok {
		if p.elifs++; p.elifs > MaxDepth {
			p.Fail(ast.CodeLimit, span, fmt.Sprintf("an if may have at most %d branches", MaxDepth), "look the value up in a record")
		}
		p.wantsElse, p.followsOther = true, false
		if otherwise = p.statement(); otherwise == ast.NoID || p.Nodes[otherwise].Kind != ast.BlockStmt {
			otherwise = p.Add(ast.BlockStmt, p.since(span), otherwise)
		}
		p.elifs--
	}
	return p.Add(ast.IfStmt, p.since(keyword), condition.ID, then, otherwise)
}

func (f forLoop) value(p *parser) syntax.Operand { return f.Over.value(p) }

func (f forLoop) declare(p *parser, over syntax.Operand) ast.ID {
	header := p.written
	pattern := p.bind(p.pattern(f.Patterns).ID, syntax.Operand{ID: ast.NoID, Form: over.Form & (syntax.FormPercent | syntax.FormRate)})
	body := p.loopBody()
	return p.Add(ast.ForStmt, p.since(header), pattern, over.ID, body)
}

func (w whileLoop) value(*parser) syntax.Operand { return w.Condition.operand() }

func (whileLoop) declare(p *parser, condition syntax.Operand) ast.ID {
	header := p.written
	body := p.loopBody()
	return p.Add(ast.WhileStmt, p.since(header), condition.ID, body)
}

func (p *parser) loopBody() ast.ID {
	body := p.body(true, p.inDef)
	if span, ok := p.upcomingElse(); ok {
		p.Fail(ast.CodeSyntax, span, "calcc has no else after a loop", "set a name before the break, and test it after the loop")
	}
	return body
}

func (function) value(*parser) syntax.Operand { return noValue }

func (f function) declare(p *parser, _ syntax.Operand) ast.ID {
	header, name := p.written, p.word(f.Name)
	p.BindFunction(name.Text)
	defer p.Leave(p.Enter())
	var children []ast.ID
	seen, hasDefault := map[string]bool{}, false
	for _, parameter := range f.Parameters {
		w := p.word(parameter.Name)
		switch {
		case seen[w.Text]:
			p.Fail(ast.CodeSyntax, w.Span, "two parameters are called "+p.Quote(w.Span), "rename one")
		case parameter.Default != nil:
			value := parameter.Default.operand()
			children, hasDefault = append(children, p.AddWord(ast.NamedArg, w, w.Span.Join(value.Span), value.ID)), true
		case hasDefault:
			p.Fail(ast.CodeSyntax, w.Span, p.Quote(w.Span)+" has no default, but follows a parameter that has", "put it first, or give it one")
		default:
			children = append(children, p.AddWord(ast.NameExpr, w, w.Span))
		}
		seen[w.Text] = true
		p.BindLocal(w.Text)
	}
	children = append(children, p.body(false, true))
	return p.AddWord(ast.DefineStmt, name, p.since(header), children...)
}
