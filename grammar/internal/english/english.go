// Package english reads a statement that is written in words, and yields the
// same tree that symbols would. It drops no word that it does not know, and
// refuses words whose grouping or unit is in doubt.
//
// There are six stages:
//
//	split      tokens into words, numbers and formulas     split.go
//	translate  numerals and phrases into keywords          translate.go
//	restate    idioms in the keywords of the grammar       idioms.go
//	frame      off with the polite opening and ending      frame.go
//	parse      keywords into clauses, by participle        grammar.go
//	build      clauses into nodes                          clause.go
//
// A formula among the words, such as 2^3 or \frac{1}{2}, goes back to the
// parser of symbols, so it means what it would mean alone.
package english

import (
	"errors"
	"fmt"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/scan"
	"github.com/calcc-dev/calcc/grammar/internal/syntax"
	"github.com/calcc-dev/calcc/internal/library/prelude"
)

// maxTokens bounds a statement, and so participle's recursion.
const maxTokens = 4000

// Statement is a statement, or the value of a binding, that may be in English.
type Statement struct {
	Tokens []lexer.Token // ending in EOF
	// Previous names the last answer, if the statement may follow it up.
	Previous string
	// Formula reads a stretch of the source as symbols, or refuses it.
	Formula func(ast.Span) syntax.Operand
	// SawProse is set, even if Read then refuses, once words are seen side by
	// side. Until then the text may be a formula with a mistyped name.
	SawProse *bool
}

// Read adds a statement to b's tree, unless it has no words. It refuses as b does, by panicking.
func Read(b *syntax.Builder, s Statement) (x syntax.Operand, hasWords bool) {
	r := reader{Builder: b, Statement: s}
	if !r.findWords() {
		return syntax.Operand{}, false
	}
	return r.read(), true
}

// reader reads one statement.
type reader struct {
	*syntax.Builder
	Statement

	words  []word
	asked  bool // it opens with a word such as "what" or "calculate"
	framed bool // it has words that only frame the question
	memory
	angles
}

// findWords reports whether the statement has a word that only English could
// read. It notes as prose one that stands beside another with no operator between.
func (r *reader) findWords() (found bool) {
	found = r.Tokens[0].Value == "`" // quotation marks are dropped with the polite opening
	for i, token := range r.Tokens {
		if !r.isWord(i) {
			continue
		}
		found = true
		next := r.Tokens[i+1]
		spaced := int(scan.SpanOf(&token).End) < next.Pos.Offset
		*r.SawProse = *r.SawProse || next.Type == scan.Name || isApostrophe(next.Value) ||
			spaced && (scan.IsNumber(next.Type) || next.Type == scan.Currency) ||
			i > 0 && len(token.Value) > 2 && scan.EndsOperand(r.Tokens[i-1].Type) && int(scan.SpanOf(&r.Tokens[i-1]).End) < token.Pos.Offset
	}
	return found
}

// isWord reports whether a token is a name that means nothing in a formula.
func (r *reader) isWord(i int) bool {
	token := r.Tokens[i]
	if token.Type != scan.Name {
		return false
	}
	name := scan.Spelling(token.Value)
	if r.IsBound(name) || prelude.IsConstant(name) || scan.IsCross(name) || scan.IsMod(name) {
		return false
	}
	if i > 0 && scan.IsNumber(r.Tokens[i-1].Type) && scan.ScaleOf(name) != 0 {
		return false
	}
	next := r.Tokens[i+1]
	isCall := scan.Opens(next.Type) && int(scan.SpanOf(&token).End) == next.Pos.Offset
	return !r.isFunctionName(i) || token.Value[0] != '\\' && !isCall && next.Type != scan.Underscore && next.Type != scan.Caret
}

func (r *reader) read() syntax.Operand {
	whole := scan.SpanOf(&r.Tokens[0]).Join(scan.SpanOf(&r.Tokens[len(r.Tokens)-2]))
	if len(r.Tokens) > maxTokens {
		r.Fail(ast.CodeLimit, whole, fmt.Sprintf("a statement in English may have at most %d words", maxTokens),
			"write it in symbols")
	}
	words := r.split()
	r.checkSymbols(words)
	r.words = r.frame(r.restate(r.translate(words)))
	switch {
	case len(r.words) == 0:
		r.notMath(whole, "there is no arithmetic here")
	case r.framed && !*r.SawProse && !r.asked, // value - 3
		r.framed && !r.asked && r.onlyMentions():
		r.notMath(whole, "this does not ask for a calculation")
	}

	keywords, _ := lexer.Upgrade(&wordLexer{words: r.words}) // it fails only if Next does
	tree, err := parser().ParseFromLexer(keywords)
	if err != nil {
		r.misplaced(err)
	}
	result := r.sentence(tree)
	r.checkOneUnit()
	return result
}

// misplaced refuses words that are each known, but make no sense in their order.
func (r *reader) misplaced(err error) {
	last := r.words[len(r.words)-1].span
	if unexpected, ok := errors.AsType[*participle.UnexpectedTokenError](err); ok && !unexpected.Unexpected.EOF() {
		span := r.words[unexpected.Unexpected.Pos.Offset].span
		r.notMath(span, "cannot read "+r.cite(span)+" here")
	}
	r.notMath(last, "the calculation is unfinished after "+r.cite(last))
}

// cite quotes words for a message.
func (r *reader) cite(span ast.Span) string { return `"` + r.Quote(span) + `"` }

const asArithmetic = "write it as arithmetic"

func (r *reader) notMath(span ast.Span, message string) { r.refuse(span, message, asArithmetic) }

// refuse refuses words that a language model might still make sense of.
func (r *reader) refuse(span ast.Span, message, hint string) {
	panic(&ast.Error{
		Code: ast.CodeNotMath, Source: r.Source, Span: span, Message: message, Hint: hint,
		Remedies: []ast.Remedy{{Kind: ast.RemedyAskModel}},
	})
}
