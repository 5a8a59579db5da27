package grammar

import (
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/scan"
	"github.com/calcc-dev/calcc/grammar/internal/syntax"
	"github.com/calcc-dev/calcc/internal/library/prelude"
)

// word returns the name, or the text in quotation marks, that participle captured.
func (p *parser) word(t lexer.Token) ast.Word {
	i := t.Pos.Offset
	if t.Type == scan.Text {
		return ast.Word{Text: p.unquote(p.tokens[i].span), Span: p.tokens[i].span}
	}
	return ast.Word{Text: p.nameAt(i), Span: p.tokens[i].span}
}

// name reads a name that stands for a value.
func (p *parser) name() syntax.Operand {
	w := ast.Word{Text: p.nameAt(p.pos), Span: p.take()}
	if w.Span.Start == w.Span.End {
		p.maybeLists++
		return p.Recall(w.Text, w.Span.Start)
	}
	if p.at(scan.Dot) && p.atSuffix() {
		if library := p.library(w.Text); library != ast.NoLibrary && p.peek(1) == scan.Name {
			p.take()
			w = ast.Word{Text: p.nameAt(p.pos), Span: w.Span.Join(p.take()), Library: library}
			return syntax.Operand{ID: p.AddWord(ast.NameExpr, w, w.Span), Span: w.Span}
		}
	}
	return p.variable(w)
}

// variable adds the use of a name, and notes what that says of the statement.
func (p *parser) variable(w ast.Word) syntax.Operand {
	if p.IsBound(w.Text) {
		x := p.Use(w.Text, w.Span)
		if !p.isNumber(w.Text) {
			p.maybeLists++
		}
		return x
	}
	switch kind, isLiteral := literalNamed(p.Typed(w.Span)); {
	case isLiteral:
		if kind == ast.NullLit {
			p.maybeLists++
		}
		return p.node(kind, w.Span)
	case p.asImported(w) != w:
		return syntax.Operand{ID: p.AddWord(ast.NameExpr, p.asImported(w), w.Span), Span: w.Span}
	case !prelude.IsConstant(w.Text):
		p.sawUnknown = true
		p.maybeLists++
		if p.IsFunction(w.Text) && p.startsOperand(0) {
			p.Fail(ast.CodeUnboundName, w.Span, p.Quote(w.Span)+" is a function, and has no value by itself",
				"give its arguments in brackets: "+p.Quote(w.Span)+"(…)")
		}
	}
	return p.Use(w.Text, w.Span)
}

// literalNamed returns the literal that a word spells, if it spells one.
func literalNamed(word string) (ast.NodeKind, bool) {
	switch {
	case strings.EqualFold(word, "true"):
		return ast.TrueLit, true
	case strings.EqualFold(word, "false"):
		return ast.FalseLit, true
	}
	return ast.NullLit, word == "null" || word == "None"
}

// isNumber reports whether a name is plainly bound to one number.
func (p *parser) isNumber(name string) bool {
	if form, ok := p.FormOfName(name); ok {
		return form&syntax.FormNumber != 0
	}
	_, isVar := p.Vars[name]
	data, isData := p.Data[name]
	return isVar || isData && data.Kind == ast.KindNumber || !isData && p.HasValue(name)
}

// quotedText reads text in quotation marks.
func (p *parser) quotedText() syntax.Operand {
	p.maybeLists++
	w := ast.Word{Text: p.unquote(p.span(0)), Span: p.take()}
	return syntax.Operand{ID: p.AddWord(ast.TextLit, w, w.Span), Span: w.Span}
}

// unquote returns the text between the quotation marks at span, whose escapes are those of JSON.
func (p *parser) unquote(span ast.Span) string {
	typed := p.Typed(span)
	_, mark := utf8.DecodeRuneInString(typed)
	_, closing := utf8.DecodeLastRuneInString(typed)
	if scan.IsTripleQuoted(typed) {
		typed, mark, closing = strings.ReplaceAll(typed, "\r\n", "\n"), 3, 3
	}
	inside := typed[mark : len(typed)-closing]
	if !utf8.ValidString(inside) {
		p.notUTF8(span)
	}
	if !strings.Contains(inside, `\`) {
		return inside
	}
	asJSON := strings.NewReplacer(`\\`, `\\`, `\"`, `\"`, `\'`, `'`, `"`, `\"`, "\t", `\t`, "\n", `\n`).Replace(inside)
	var text string
	if json.Unmarshal([]byte(`"`+asJSON+`"`), &text) != nil {
		p.Fail(ast.CodeSyntax, span, "this text has a backslash that starts no escape", `write \\ for a backslash`)
	}
	return text
}

// startsCall reports whether the current name is a function or a tool, with arguments after it.
func (p *parser) startsCall() bool {
	next := p.peek(1)
	if endsItem(next) || scan.Plus <= next && next <= scan.Slash && !p.isCommand(p.pos) { // as most names end
		return false
	}
	name := p.nameAt(p.pos)
	switch {
	case next == scan.Dot:
		return p.isTight(1) && (p.peek(2) == scan.Name || p.peek(2) == scan.Text) && p.peek(3) == scan.OpenParen &&
			(p.HasAgent(name) || !p.IsBound(name))
	case p.IsBound(name):
		return next == scan.OpenParen && p.callsDespiteBinding(name)
	case prelude.IsConstant(name) && !p.IsDefined(name):
		return next == scan.OpenParen && p.peek(2) == scan.CloseParen // PI(), as in a spreadsheet
	case next == scan.OpenParen:
		return p.touches(1) || p.IsFunction(name) || scan.IsLogical(name)
	case !p.IsFunction(name):
		return false
	case next == scan.OpenSquare, next == scan.OpenBrace, next == scan.Underscore, next == scan.Caret, next == scan.Superscript:
		return true
	}
	unary, _ := p.Function(name)
	return unary && (p.startsOperand(1) || next == scan.Minus)
}

// callsDespiteBinding decides what a bound name means before a round bracket. The
// operations keep their meaning there, as in sum = 4; sum(sum, 1). Any other
// function is shadowed wherever a product makes sense: pv = 100; pv(1 + r)^n.
func (p *parser) callsDespiteBinding(name string) bool {
	if _, ok := ast.Lookup(name); ok {
		return true
	}
	if p.Python {
		return p.IsFunction(name) || p.touches(1) && !p.isNumber(name)
	}
	if !p.IsFunction(name) {
		return false
	}
	takesList := p.peek(2) == scan.OpenSquare || p.peek(2) == scan.Name && p.peek(3) == scan.CloseParen && !p.isNumber(p.nameAt(p.pos+2))
	return takesList || p.tokens[p.pos+1].holdsItems
}

// startsFunction reports whether a call, other than of a root, starts n tokens on.
func (p *parser) startsFunction(n int) bool {
	if p.peek(n) != scan.Name {
		return false
	}
	name := p.nameAt(p.pos + n)
	return !p.IsBound(name) && !prelude.IsConstant(name) && p.IsFunction(name)
}

// startsRoot reports whether a root starts n tokens on.
func (p *parser) startsRoot(n int) bool {
	if p.startsFunction(n) {
		op, _ := ast.Lookup(p.nameAt(p.pos + n))
		return op == ast.Sqrt || op == ast.Cbrt
	}
	return p.peek(n) == scan.Radical || p.peek(n) == scan.Sqrt
}
