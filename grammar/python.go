package grammar

import (
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/scan"
	"github.com/calcc-dev/calcc/grammar/internal/syntax"
)

// This file reads imports, and names the parts of Python that calcc lacks.

// origin is what an imported name stands for: a module, or one of its members.
type origin struct{ module, member string }

var libraries = map[string]ast.Library{
	"math": ast.PythonMath, "np": ast.NumPy, "numpy": ast.NumPy, "statistics": ast.Statistics, "Math": ast.JavaScript,
}

// isHarmless reports whether a module's names can be read as if it had not been imported.
func isHarmless(module string) bool { return module == "typing" || module == "numpy_financial" }

func (importing) value(*parser) syntax.Operand { return noValue }

func (im importing) declare(p *parser, _ syntax.Operand) ast.ID {
	if p.imports == nil {
		p.imports = map[string]origin{}
	}
	for _, name := range im.Names {
		as, o := p.word(name.Path[0]).Text, origin{}
		if o.module = as; im.From != nil {
			o = origin{p.word(im.From[0]).Text, as}
		}
		if name.Alias != nil {
			as = p.word(*name.Alias).Text
		}
		p.imports[as] = o
	}
	if im.Names == nil && im.From != nil {
		module := p.word(im.From[0])
		p.checkModule(module.Text, module.Span)
		p.imports["*"] = origin{module: module.Text}
	}
	return ast.NoID
}

// library returns the library that a name before a dot stands for, unless it has another meaning.
func (p *parser) library(name string) ast.Library {
	if p.HasAgent(name) || p.IsBound(name) {
		return ast.NoLibrary
	}
	if o, ok := p.imports[name]; ok && o.member == "" {
		name = o.module
	}
	return libraries[name]
}

// starred has the names that from … import * gives another meaning than calcc's.
var starred = map[ast.Library][]string{
	ast.PythonMath: {"log", "remainder"},
	ast.NumPy: strings.Fields("log remainder round sort sum prod mean average median min max std var all any add multiply floor ceil trunc " +
		"choose array arange diff percentile quantile"),
}

// asImported returns what a name means after from math import log, or else the name.
func (p *parser) asImported(w ast.Word) ast.Word {
	if p.imports == nil || w.Library != ast.NoLibrary || p.IsBound(w.Text) || p.IsDefined(w.Text) {
		return w
	}
	o := p.imports[w.Text]
	if star := p.imports["*"]; o.module == "" && slices.Contains(starred[libraries[star.module]], w.Text) {
		o = origin{star.module, w.Text}
	}
	if library := libraries[o.module]; library != ast.NoLibrary && o.member != "" {
		w.Text, w.Library = o.member, library
	}
	return w
}

func (p *parser) checkModule(module string, span ast.Span) {
	if libraries[module] != ast.NoLibrary || isHarmless(module) {
		return
	}
	hint := "calcc has the functions of math, statistics and numpy; write the rest as arithmetic"
	switch module {
	case "sympy", "scipy":
		hint = "calcc solves no equations: rearrange for the unknown, and write that formula"
	case "datetime", "dateutil", "time", "calendar":
		hint = "count the days or minutes as plain numbers"
	case "fractions", "decimal":
		hint = "numbers are exact already: write 1/3 or 0.1"
	}
	p.Fail(ast.CodeSyntax, span, "calcc has no module "+ast.Clip(module), hint)
}

// lacking says, for the first word of each statement that calcc lacks, what that is and what to write.
var lacking = map[string][2]string{
	"class":    {"classes", `keep the values in a record, as in {"price": 2}, and write a def for each method`},
	"try":      {"try or exceptions", "test for the case with if"},
	"except":   {"try or exceptions", "test for the case with if"},
	"finally":  {"try or exceptions", "test for the case with if"},
	"raise":    {"raise or exceptions", "return a value that stands for the case, such as None"},
	"with":     {"with statement", "bind the value with =; data comes from variables and tools"},
	"global":   {"global statement", "pass the value as an argument, and return the new one"},
	"nonlocal": {"nonlocal statement", "pass the value as an argument, and return the new one"},
	"del":      {"del statement", "build the value without that part, as in [x for x in xs if x != 0]"},
	"assert":   {"assert statement", "leave it out, or make the comparison the answer"},
	"yield":    {"yield or generators", "append to a list, and return that"},
	"async":    {"async or await", "leave it out: calls that can run together do"},
	"match":    {"match statement", "write if, elif and else"},
}

func (p *parser) lacks(span ast.Span, what, hint string) {
	p.Fail(ast.CodeSyntax, span, "calcc has no "+what, hint)
}

// checkIsCalcc refuses a line that is Python, but of a kind that calcc lacks.
func (p *parser) checkIsCalcc() {
	first, word := p.tokens[0].span, p.firstWord()
	if l, ok := lacking[word]; ok && p.isPythonKeyword(word) {
		p.lacks(first, l[0], l[1])
	}
	if !p.isScript || word == "import" || word == "from" {
		return
	}
	if p.Typed(first) == "@" {
		p.lacks(p.written, "decorators", "leave it out: equal uses of a function are worked out once")
	}
	for i, t := range p.tokens {
		if t.kind() != scan.Name || t.isLocal || p.kindAt(i-1) == scan.Dot || p.kindAt(i+1) == scan.Equals {
			continue
		}
		switch name := p.nameAt(i); {
		case p.IsBound(name) || p.IsDefined(name) || p.HasAgent(name):
		case name == "await":
			p.lacks(t.span, lacking["async"][0], lacking["async"][1])
		case p.imports[name].module != "":
			p.checkModule(p.imports[name].module, t.span)
		}
	}
}

// isPythonKeyword tells the first word of raise ValueError() from that of "raise 2 to the power 3", or of match(3).
func (p *parser) isPythonKeyword(word string) bool {
	switch {
	case p.IsDefined(word), p.HasAgent(word):
		return false
	case opensBlock(word):
		return p.isScript && p.kindAt(len(p.tokens)-2) == scan.Colon
	case p.isScript:
		return true
	}
	return p.kindAt(1) == scan.Name && !p.isProse() && (word != "raise" || p.kindAt(2) == scan.OpenParen)
}

const noTextBuilding = `give the values themselves, as in print(total) or {"total": total}`

// checkPythonSlip explains the current token, which cannot be read, if it is Python's.
func (p *parser) checkPythonSlip() {
	span, text, before := p.span(0), p.text(0), p.Typed(p.previous())
	isQuote := p.at(scan.Illegal) && (text == `"` || text == "'")
	line, _, _ := strings.Cut(p.Source[span.End:], "\n")
	isHeader := p.tokens[0].part == keywordPart && opensBlock(p.Typed(p.tokens[0].span))
	switch {
	case isQuote && p.touches(0) && strings.EqualFold(before, "f") && strings.Contains(line, text) && !strings.HasPrefix(line, "("):
		p.isScript = true
		p.lacks(p.previous().Join(span), "f-strings, and builds no text", noTextBuilding)
	case isQuote && p.peek(-1) == scan.Text:
		p.lacks(p.previous().Join(span), "way to join text", "write it in one pair of quotation marks")
	case (text == "*" || text == "**") && (p.peek(-1) == scan.Comma || scan.Opens(p.peek(-1))) && (p.peek(1) == scan.Name || p.isScript):
		p.lacks(span.Join(p.span(1)), "*args or other unpacking with *", "pass the list itself, as in max(xs), or name each item")
	case p.at(scan.Colon) && p.peek(1) == scan.Equals && p.isScript:
		p.lacks(span.Join(p.span(1)), ":=", "bind the name in a statement of its own")
	case isHeader && p.pos == 1 && before == "else" && text == "if":
		p.Fail(ast.CodeSyntax, p.previous().Join(span), "else must have its colon straight after it", "write elif")
	case isHeader && p.at(scan.EOF) && len(p.brackets) == 0 && scan.EndsOperand(p.peek(-1)):
		p.Fail(ast.CodeSyntax, p.previous(), "a line that opens a block must end in a colon", "add : after "+p.Quote(p.previous()))
	case isHeader && p.at(scan.Equals):
		p.Fail(ast.CodeSyntax, span, "one = binds a name, and cannot stand here", "write == to compare")
	case p.isScript && (p.at(scan.Bar) || p.at(scan.Relation) && p.peek(-1) == scan.Relation && p.touches(0)):
		p.lacks(span, "operators on bits or sets", "write or between conditions, and * 2^n or // 2^n for a shift")
	}
}

// checkNotSet refuses the current brace if it opens a set.
func (p *parser) checkNotSet() {
	if t := p.tokens[p.pos]; t.part != recordPart && !p.scanner.Latex && (p.isScript || t.holdsItems && !p.isDecimalInBraces()) {
		p.noSets(t.span)
	}
}

// isDecimalInBraces reports whether the current brace is like that of 2^{1,5}.
func (p *parser) isDecimalInBraces() bool { return p.peek(-1) == scan.Caret }

func (p *parser) noSets(span ast.Span) {
	p.lacks(span, "sets", "write a list, as in [1, 2]; the keys of {x: 1 for x in xs} are its distinct items")
}
