package grammar

import (
	"errors"
	"io"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// The grammar of English, over the keywords of phrases.txt. A token's offset is
// its index in reader.words.

// englishLookahead is how far a failed alternative may get before it is an
// error. No alternative is retried beyond it, which keeps parsing linear.
const englishLookahead = 3

var englishGrammar = sync.OnceValue(func() *participle.Parser[sentence] {
	return participle.MustBuild[sentence](participle.Lexer(wordKinds{}), participle.UseLookahead(englishLookahead))
})

type sentence struct {
	First *clause `parser:"@@"`
	Rest  []*step `parser:"@@*"`
}

// step is a clause that works on the result so far: ", then add 5".
type step struct {
	Break  bool    `parser:"@(',' | 'and' | 'then')?"`
	Clause *clause `parser:"@@"`
}

type clause struct {
	Tokens     []lexer.Token
	Command    *command    `parser:"( @@"`
	HowMany    *howMany    `parser:"| @@"`
	WhatShare  *whatShare  `parser:"| @@"`
	Expression *expression `parser:"| @@"`
	ShareOf    *expression `parser:"  ('iswhatpercent' @@)? )"`
	AsPercent  bool        `parser:"@'aspercent'?"`
	Rounding   *rounding   `parser:"@@?"`
}

// command is "add 2 and 3", "subtract 4 from it", "multiply by 6", "halve that"
// or "round to 2 places".
type command struct {
	ListVerb string      `parser:"( @('add' | 'multiply')"`
	List     *list       `parser:"  (@@ 'together'?)?"`
	Verb     string      `parser:"| @('take' | 'subtract' | 'divide' | 'increase' | 'decrease' | 'raise' | 'round' | 'negate' | 'double' | 'triple' | 'quadruple' | 'halve' | 'square' | 'cube')"`
	Object   *expression `parser:"  @@? )"`

	Rounding    *rounding   `parser:"( @@"`
	Preposition string      `parser:"| @('to' | 'from' | 'by' | 'off' | 'power' | 'inhalf')"`
	Itself      bool        `parser:"  ( @'itself'"`
	Target      *expression `parser:"  | @@ )? )?"`
}

// rounding is "to 2 decimal places" or "to the nearest ten".
type rounding struct {
	Places  *quantity `parser:"  'to' @@ 'places'"`
	Nearest *quantity `parser:"| 'nearest' ( @@ | 'unit' )"`
}

// howMany is "how many times does 8 go into 2000".
type howMany struct {
	Part  *expression `parser:"'howmany' @@"`
	Whole *expression `parser:"'into' @@"`
}

// whatShare is "what percent of 80 is 20" or "what percent is 20 of 80".
type whatShare struct {
	Whole *expression `parser:"'whatpercent' ( 'of' @@ 'is'"`
	Part  *expression `parser:"                @@"`
	Ratio *power      `parser:"              | 'is' @@"`
	Of    *expression `parser:"                ('of' | 'over') @@ )"`
}

// list is "3, 4 and 5". An item that starts with "it" starts a new clause instead.
type list struct {
	Items []*expression `parser:"@@ (',' (?! 'it') @@)*"`
	Last  []*expression `parser:"('and' (?! 'it') @@)*"`
}

type expression struct {
	Tokens []lexer.Token
	First  *product `parser:"@@"`
	Terms  []*term  `parser:"@@*"`

	// "7 less than 20" and "30% off 235" name the base last.
	Relation string      `parser:"( @('more' | 'less' | 'subtracted' | 'off')"`
	Base     *expression `parser:"  @@ )?"`
}

type term struct {
	Operator string   `parser:"@('plus' | 'minus' | 'increased' | 'decreased')"`
	Product  *product `parser:"@@"`
}

type product struct {
	First   *share    `parser:"@@"`
	Factors []*factor `parser:"@@*"`
}

type factor struct {
	Operator string `parser:"@('times' | 'divided' | 'over' | 'floordivided' | 'mod')"`
	Share    *share `parser:"@@"`
}

// share is "a third of 12", which binds more tightly than "times".
type share struct {
	Tokens []lexer.Token
	Part   *power `parser:"@@"`
	Whole  *share `parser:"('of' @@)?"`
}

type power struct {
	Signs    []lexer.Token `parser:"@(('minus' | 'negative')+)?"`
	Base     *primary      `parser:"@@"`
	Postfix  []lexer.Token `parser:"@(('squared' | 'cubed' | 'factorial' | 'percent' | 'degrees' | 'radians')+)?"`
	Exponent *power        `parser:"('power' @@)?"`
}

type primary struct {
	Tokens    []lexer.Token
	Nth       *nth        `parser:"  (?= Ordinal) @@"`
	Quantity  *quantity   `parser:"| @@"`
	It        bool        `parser:"| @'it'"`
	Group     *expression `parser:"| '(' @@ ')' | '[' @@ ']'"`
	Function  *function   `parser:"| @@"`
	Multiple  *multiple   `parser:"| @@"`
	Logarithm *logarithm  `parser:"| @@"`
	Aggregate *aggregate  `parser:"| @@"`
	Remainder *remainder  `parser:"| @@"`
}

type quantity struct {
	Token lexer.Token `parser:"@(Number | Formula | Ordinal)"`
}

// nth is "the fourth root of 81" or "the fifth power of 2".
type nth struct {
	Degree  lexer.Token `parser:"@Ordinal"`
	Root    bool        `parser:"( @'root' 'of'? | 'powerof' )"`
	Operand *share      `parser:"@@"`
}

// function is "the sine of 30 degrees". With no operand it applies to the result so far.
type function struct {
	Name    string `parser:"@(Function | 'factorial')"`
	Operand *share `parser:"(('of' | 'for') @@ | (?! 'minus') @@)?"`
}

type multiple struct {
	Times   string `parser:"@('twice' | 'thrice')"`
	Operand *share `parser:"'of'? @@"`
}

// logarithm is "log base 2 of 8" or "the log of 8 to base 2".
type logarithm struct {
	Before  *quantity `parser:"'log' ('base' @@)?"`
	Operand *share    `parser:"'of'? @@"`
	After   *quantity `parser:"('base' @@)?"`
}

type aggregate struct {
	Name  string `parser:"@('sum' | 'product' | 'mean' | 'min' | 'max' | 'gcd' | 'lcm' | 'distance' | 'difference' | 'quotient' | 'binomial')"`
	Items *list  `parser:"@@"`
}

// remainder is "the remainder when 10 is divided by 3" or "... when you divide 10 by 3".
type remainder struct {
	Dividend *share      `parser:"'remainder' 'divide'? @@"`
	Divisor  *expression `parser:"('divided' | 'over' | 'by') @@"`
}

// wordKinds tells participle the names of the kinds of word. The words
// themselves come ready made, through ParseFromLexer.
type wordKinds struct{}

func (wordKinds) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"EOF": lexer.EOF, "Function": wordFunction, "Number": wordNumber, "Ordinal": wordOrdinal, "Formula": wordFormula,
	}
}

func (wordKinds) Lex(string, io.Reader) (lexer.Lexer, error) { return nil, errors.ErrUnsupported }
