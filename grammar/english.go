package grammar

import (
	"errors"
	"fmt"
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/calcc-dev/calcc/ast"
)

// English is read in six stages:
//
//	split      tokens into words, numbers and formulas     english_split.go
//	translate  numerals and phrases into keywords          english_translate.go
//	restate    idioms in the keywords of the grammar       english_idioms.go
//	frame      off with the polite opening and ending      english_frame.go
//	parse      keywords into clauses, by participle        english_syntax.go
//	build      clauses into nodes                          english_clause.go
//
// A formula among the words, such as 2^3 or \frac{1}{2}, goes back to the
// parser of symbols, so it means what it would mean alone.

const (
	// maxEnglishSource is the size of the largest program that is tried as English.
	maxEnglishSource = 64 << 10
	// maxEnglishTokens bounds a statement in English, and so participle's recursion.
	maxEnglishTokens = 4000
)

// retryInEnglish reads the source again after the parser of symbols has refused
// it, and returns whichever refusal explains more if English fails too.
func (p *parser) retryInEnglish(refusal *ast.Error) *ast.Error {
	if refusal.Code == ast.CodeLimit || len(p.source) > maxEnglishSource {
		return refusal
	}
	p.start()
	p.english = true
	err := attempt(p.statements)
	switch {
	case err == nil:
	case refusal.Code == ast.CodeAmbiguous:
		return refusal
	case !p.sawProse && (err.Code == ast.CodeNotMath || err.Code == ast.CodeLimit):
		return refusal // a mistyped name is not a sentence
	}
	return err
}

// inEnglish reads the rest of a statement as English, if it has words. The last
// statement runs to the end of the source, since its clauses may take a line each.
func (p *parser) inEnglish(last bool) (operand, bool) {
	if !p.english {
		return operand{}, false
	}
	s := p.scannerAt(p.token.Pos.Offset, len(p.source))
	tokens := make([]lexer.Token, 0, 24)
	for {
		var token lexer.Token
		s.scan(&token)
		if token.Type == tokenEOF || !last && endsStatement(token.Type) {
			tokens = append(tokens, lexer.EOFToken(token.Pos))
			break
		}
		tokens = append(tokens, token)
	}

	r := reader{parser: p, tokens: tokens, mayFollowUp: last}
	if !r.findWords() {
		return operand{}, false
	}
	result := r.read()
	p.open(ast.Span{Start: int32(tokens[len(tokens)-1].Pos.Offset), End: int32(len(p.source))}, tokenNumber)
	return result, true
}

// reader reads one statement in English.
type reader struct {
	*parser
	tokens      []lexer.Token // ending in EOF
	mayFollowUp bool

	words  []word
	asked  bool // it opens with a word such as "what" or "calculate"
	framed bool // it has words that only frame the question
	memory
}

// findWords reports whether the statement has a word that only English could
// read. It notes as prose one that stands beside another with no operator between.
func (r *reader) findWords() (found bool) {
	found = r.tokens[0].Value == "`" // quotation marks are dropped with the polite opening
	for i, token := range r.tokens {
		if !r.isWord(i) {
			continue
		}
		found = true
		next := r.tokens[i+1]
		spaced := int(spanOf(&token).End) < next.Pos.Offset
		r.sawProse = r.sawProse || next.Type == tokenName || isApostrophe(next.Value) ||
			spaced && (isNumber(next.Type) || next.Type == tokenCurrency) ||
			i > 0 && len(token.Value) > 2 && endsOperand(r.tokens[i-1].Type) && int(spanOf(&r.tokens[i-1]).End) < token.Pos.Offset
	}
	return found
}

// isWord reports whether a token is a name that means nothing in a formula.
func (r *reader) isWord(i int) bool {
	token := r.tokens[i]
	if token.Type != tokenName {
		return false
	}
	name := spelling(token.Value)
	if r.isBound(name) || isConstant(name) || isCross(name) || strings.EqualFold(name, "mod") {
		return false
	}
	if i > 0 && isNumber(r.tokens[i-1].Type) && scaleOf(strings.ToLower(name)) != 0 {
		return false
	}
	next := r.tokens[i+1]
	isCall := opens(next.Type) && int(spanOf(&token).End) == next.Pos.Offset
	return !r.isFunctionName(i) || token.Value[0] != '\\' && !isCall && next.Type != tokenUnderscore && next.Type != tokenCaret
}

func (r *reader) read() operand {
	whole := spanOf(&r.tokens[0]).Join(spanOf(&r.tokens[len(r.tokens)-2]))
	if len(r.tokens) > maxEnglishTokens {
		r.fail(ast.CodeLimit, whole, fmt.Sprintf("a statement in English may have at most %d words", maxEnglishTokens),
			"write it in symbols")
	}
	r.words = r.frame(r.restate(r.translate(r.split())))
	switch {
	case len(r.words) == 0:
		r.notMath(whole, "there is no arithmetic here")
	case r.framed && !r.sawProse && !r.asked, // value - 3
		r.framed && !r.asked && r.onlyMentions():
		r.notMath(whole, "this does not ask for a calculation")
	}

	keywords := make(tokenList, len(r.words))
	for i, w := range r.words {
		keywords[i] = lexer.Token{Type: w.class(), Value: w.text, Pos: lexer.Position{Offset: i}}
	}
	tree, err := englishGrammar().ParseFromLexer(keywords.upgrade())
	if err != nil {
		r.misplaced(err)
	}
	return r.sentence(tree)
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
func (r *reader) cite(span ast.Span) string { return `"` + r.quote(span) + `"` }

const askHint = "write it as arithmetic, or put the question to a language model with `calcc ask`"

func (r *reader) notMath(span ast.Span, message string) {
	r.fail(ast.CodeNotMath, span, message, askHint)
}
