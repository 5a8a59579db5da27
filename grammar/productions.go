package grammar

import (
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/syntax"
)

// This file is the grammar. Its tags say everything but the precedence of
// operators, for which participle calls on the climber in operators.go. That
// reads numbers, names and plain round brackets itself, and hands each other
// operand back as a primary.

// line is what stands between semicolons or line ends, or up to the colon that opens a block.
// The lines of that block are those that are indented under it; see block.go.
type line struct {
	Answer    expressions `parser:"  @@"`
	Statement statement   `parser:"| @@"`
}

// statement is any of statements.
type statement interface {
	// value builds what the line computes.
	value(p *parser) syntax.Operand
	// declare binds its names to that value, reads any block that it opens, and returns its node.
	declare(p *parser, value syntax.Operand) ast.ID
}

var statements = []statement{
	assignment{}, definition{}, branch{}, forLoop{}, whileLoop{}, function{}, returning{}, jump{}, importing{},
}

// assignment is rate = 0.05, low, high = 1, 9, a = b = 1 or xs[0] += 5.
type assignment struct {
	Targets []target     `parser:"@@ (',' @@)*"`
	Type    *annotation  `parser:"(':' @@)?"`
	Update  *lexer.Token `parser:"( @Update"`
	Others  []targets    `parser:"| '=' (@@ '=')* )"`
	Values  expressions  `parser:"@@"`
}

type targets struct {
	All []target `parser:"@@ (',' @@)*"`
}

type target struct {
	Name     *lexer.Token `parser:"  @Target"`
	Suffixes []suffix     `parser:"  @@*"`
	Parts    []target     `parser:"| Pattern @@ (',' @@)*"`
	IsSquare bool         `parser:"  (')' | @']')"`
}

// annotation is a type, such as list[int] | None, which has no effect.
type annotation struct {
	Choices []typeName `parser:"@@ ('|' @@)*"`
}

type typeName struct {
	Arguments []annotation `parser:"(Name | Text) ('.' Name)* ('[' @@ (',' @@)* ']')?"`
}

// definition is area(w, h) = w*h.
type definition struct {
	Name       lexer.Token `parser:"@Defined"`
	Parameters []variable  `parser:"'(' (@@ (',' @@)*)? ')' '='"`
	Body       expressions `parser:"@@"`
}

// branch opens a block under if, elif or else.
type branch struct {
	Keyword   lexer.Token `parser:"( @('if' | 'elif')"`
	Condition expression  `parser:"  @@ | 'else' ) ':'"`
}

// forLoop is "for name, price in rows:".
type forLoop struct {
	Patterns []pattern   `parser:"'for' @@ (',' @@)*"`
	Over     expressions `parser:"'in' @@ ':'"`
}

// whileLoop is "while balance > 0:".
type whileLoop struct {
	Condition expression `parser:"'while' @@ ':'"`
}

// function is "def tax(amount, rate=0.2):".
type function struct {
	Name       lexer.Token `parser:"'def' @Name"`
	Parameters []parameter `parser:"'(' (@@ (',' @@)* ','?)? ')'"`
	Result     *annotation `parser:"('-' '>' @@)? ':'"`
}

type parameter struct {
	Name    lexer.Token `parser:"@Name"`
	Type    *annotation `parser:"(':' @@)?"`
	Default expression  `parser:"('=' @@)?"`
}

type returning struct {
	Values expressions `parser:"'return' @@?"`
}

type jump struct {
	Keyword string `parser:"@('break' | 'continue' | 'pass')"`
}

// importing is import numpy as np, or from math import sqrt, pi.
type importing struct {
	From  []lexer.Token `parser:"('from' @(Name ('.' Name)*))? 'import'"`
	Names []imported    `parser:"( '*' | '('? @@ (',' @@)* ','? ')'? )"`
}

type imported struct {
	Path  []lexer.Token `parser:"@(Name ('.' Name)*)"`
	Alias *lexer.Token  `parser:"('as' @Name)?"`
}

type variable struct {
	Name lexer.Token `parser:"@Name"`
}

// operand is what the climber hands back.
type operand struct {
	Primary primary `parser:"@@"`
}

// primary is any of primaries. Its method adds it to the tree, once its last token has been read.
type primary interface {
	build(p *parser, at place) syntax.Operand
}

var primaries = []primary{
	call{}, list{}, record{}, braces{}, fraction{}, lambda{}, application{}, tuple{}, fence{}, root{}, series{}, display{},
}

// call is max(1, 2), np.std(xs) or market."get-price"(symbol="AAPL").
type call struct {
	Name      lexer.Token  `parser:"@Name"`
	Member    *lexer.Token `parser:"('.' @(Name | Text))?"`
	Arguments arguments    `parser:"'(' @@ ')'"`
}

type arguments struct {
	Runs  []run  `parser:"@@ (',' @@)*"`
	Loops []loop `parser:"@@*"`
}

// run is some arguments, of which only the first may have a name. An empty one was left out.
type run struct {
	Label  *lexer.Token `parser:"(@(Name | Text) ('=' | ':'))?"`
	Values expressions  `parser:"@@?"`
}

// application is a function as mathematics writes it: sin 30°, \log_2 8, \cos^2(x), \max\{1, 2\}.
type application struct {
	Name      lexer.Token  `parser:"@Name"`
	Base      script       `parser:"('_' @@)?"`
	Power     script       `parser:"( '^' @@"`
	Raised    *lexer.Token `parser:"| @Superscript )?"`
	Arguments *arguments   `parser:"( '(' @@ ')' | '{' @@ '}' | '[' @@ ']'"`
	Argument  bareArgument `parser:"| @@ )"`
}

// list is [1, 2, 3], [k^2 for k in 1..3] or a spreadsheet's {1, 2; 3, 4}.
type list struct {
	Items *items        `parser:"'[' @@?"`
	Rows  []expressions `parser:"(';' @@)* ']'"`
}

// record is {"a": 1, "b": 2} or {k: k^2 for k in 1..3}.
type record struct {
	Entries []entry `parser:"Record (@@ (',' @@)* ','?)?"`
	Loops   []loop  `parser:"@@* '}'"`
}

type entry struct {
	Key   expression `parser:"@@ ':'"`
	Value expression `parser:"@@"`
}

// lambda is a function with no name: lambda c: c.high.
type lambda struct {
	Parameters []variable `parser:"'lambda' (@@ (',' @@)*)? ':'"`
	Body       expression `parser:"@@"`
}

// tuple is a list in round brackets.
type tuple struct {
	Items items `parser:"'(' @@ ')'"`
}

type items struct {
	Values expressions `parser:"@@ ','?"`
	Loops  []loop      `parser:"@@*"`
}

// loop is "for p, q in zip(ps, qs) if p > 0".
type loop struct {
	Patterns []pattern     `parser:"'for' @@ (',' @@)*"`
	Over     disjunction   `parser:"'in' @@"`
	Filters  []disjunction `parser:"('if' @@)*"`
}

type pattern struct {
	Name  *lexer.Token `parser:"  @Name"`
	Parts []pattern    `parser:"| '(' @@ (',' @@)* ')'"`
}

// fence is a pair of brackets that stands for a function.
type fence struct {
	Value expression `parser:"'|' @@ '|' | '⌊' @@ '⌋' | '⌈' @@ '⌉'"`
}

// braces only group, unless they hold one of TeX's infix commands.
type braces struct {
	Value   expression `parser:"'{' @@"`
	Command string     `parser:"( @('\\\\over' | '\\\\choose')"`
	Below   expression `parser:"  @@ )? '}'"`
}

// fraction is \frac{1}{2} or \binom{5}{2}. To TeX the 12 of \frac12 is both arguments.
type fraction struct {
	Command string      `parser:"@('\\\\frac' | '\\\\binom')"`
	Above   texArgument `parser:"@@"`
	Below   texArgument `parser:"@@?"`
}

// root is \sqrt{2} or \sqrt[3]{8}.
type root struct {
	Degree   expression  `parser:"'\\\\sqrt' ('[' @@ ']')?"`
	Radicand texArgument `parser:"@@"`
}

// series is \sum_{k=1}^{n} k^2, or the same with \prod.
type series struct {
	Variable variable   `parser:"Series '_' '{' @@"`
	From     expression `parser:"'=' @@ '}'"`
	To       script     `parser:"'^' @@"`
	Term     seriesTerm `parser:"@@"`
}

// display is a formula between \( and \), \[ and \], or \begin and \end.
type display struct {
	Value expression `parser:"'\\\\(' @@ '='? ('?' | '.')? '\\\\)'"`
}

// suffix picks a part of the operand before it: w.high, xs[0], xs[1:3]. Or it calls a method: d.get(k, 0).
type suffix struct {
	Member  *lexer.Token `parser:"  '.' @(Name | Text)"`
	Call    *arguments   `parser:"  ('(' @@ ')')?"`
	From    expression   `parser:"| '[' @@?"`
	IsSlice bool         `parser:"  ( @':'"`
	To      expression   `parser:"    @@?"`
	Step    expression   `parser:"    (':' @@?)? )? ']'"`

	Tokens []lexer.Token // which participle fills with all that it matched
}

// The climber reads the rest; see handover.go. The comma is its loosest operator. One that was not there is nil.
type (
	expression   climbed // any operators but the comma
	disjunction  climbed // all but "if … else"
	seriesTerm   climbed // the product that a series adds up
	bareArgument climbed // a function's argument that has no brackets
	script       climbed // one number, name or pair of brackets
	texArgument  climbed // a digit, a letter or braces

	// expressions is one or more, with commas between. As a statement, it may be the program's answer.
	expressions interface {
		statement
		all() []syntax.Operand
	}
)
