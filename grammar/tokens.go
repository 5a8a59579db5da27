package grammar

import (
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/scan"
)

// token is a token of a statement, with what its surroundings say of it.
type token struct {
	span ast.Span
	k    int8

	isKeyword    bool // a name such as "for", unless it is bound
	isLocal      bool // a name that this statement binds for its own use: a parameter or a loop's variable
	holdsItems   bool // an opening bracket with a comma or a loop directly inside
	holdsGrouped bool // an opening bracket with a number such as 1,200 directly inside
}

func newToken(k scan.Kind, span ast.Span) token { return token{span: span, k: int8(k)} }

// implicitToken returns a token that was not typed, but is understood at an offset.
func implicitToken(k scan.Kind, at int32) token { return newToken(k, ast.Span{Start: at, End: at}) }

func (t *token) kind() scan.Kind { return scan.Kind(t.k) }

type openBracket struct {
	token     int32
	condition bool // it is inside if(…), where = compares
}

// readTokens scans up to the end of a statement, which becomes an EOF token. It
// settles what the scanner cannot: which way a | faces, and what a bracket holds.
func (p *parser) readTokens(tokens []token) []token {
	open, inPattern, semicolons := p.brackets[:0], false, false
	for {
		k, span := p.scanner.Next()
		if len(tokens) == cap(tokens) {
			tokens = slices.Grow(tokens, len(tokens)) // append would copy a long statement five times over
		}
		if k == scan.Number || scan.Plus <= k && k <= scan.Caret { // most tokens, which need nothing settled
			tokens = append(tokens, newToken(k, span))
			continue
		}
		if k == scan.Semicolon && len(open) > 0 && tokens[0].kind() == scan.Equals { // =ROUND(2.567;1)
			k, semicolons = scan.Comma, true
		}
		t := newToken(k, span)
		var inner *token
		if k > scan.Number && len(open) > 0 {
			inner = &tokens[open[len(open)-1].token]
		}
		switch k {
		case scan.EOF, scan.Semicolon, scan.LineEnd:
			if p.brackets = open; semicolons {
				p.checkNoCommas(tokens)
			}
			p.spend(stepsPerToken * len(tokens))
			return append(tokens, newToken(scan.EOF, span))
		case scan.Bar:
			k = scan.OpenAbs
			if inner != nil && inner.kind() == scan.OpenAbs && scan.EndsOperand(tokens[len(tokens)-1].kind()) {
				k = scan.CloseAbs
			}
		case scan.Comma, scan.TightComma:
			k = scan.Comma
			if inner != nil {
				inner.holdsItems = true
			}
		case scan.TypedNumber:
			if inner != nil && hasGroupingComma(p.Typed(span)) {
				inner.holdsGrouped = true
			}
		case scan.Equals:
			if inner != nil && open[len(open)-1].condition {
				k = scan.Relation
			}
		case scan.Name:
			switch word := p.Typed(span); word {
			case "for", "in", "if", "else", "and", "or", "not":
				t.isKeyword = !p.IsBound(word)
				if inPattern = t.isKeyword && word == "for"; inPattern && inner != nil {
					inner.holdsItems = true
				}
			default:
				t.isLocal = inPattern || len(tokens) >= 3 && tokens[len(tokens)-3].kind() == scan.Series
			}
		}
		switch {
		case scan.Opens(k) && len(open) == MaxDepth:
			p.tooDeep(span)
		case scan.Opens(k):
			open = append(open, openBracket{int32(len(tokens)), k == scan.OpenParen && p.opensCondition(tokens, open)})
		case scan.Closes(k) && len(open) > 0:
			open = open[:len(open)-1]
		}
		t.k = int8(k)
		tokens = append(tokens, t)
	}
}

// opensCondition reports whether a round bracket after tokens is that of if(…), or groups inside one.
func (p *parser) opensCondition(tokens []token, open []openBracket) bool {
	if last := len(tokens) - 1; last >= 0 && tokens[last].kind() == scan.Name {
		return scan.IsLogical(p.Typed(tokens[last].span))
	}
	return len(open) > 0 && open[len(open)-1].condition
}

// hasGroupingComma reports whether a number has a comma that could also separate items.
func hasGroupingComma(number string) bool {
	return strings.ContainsAny(number, ",，") && !strings.ContainsAny(number, `\{`)
}

// withoutEnding drops the punctuation that may close a statement: 1 + 2 = ?, or $1 + 2.$
func (p *parser) withoutEnding(tokens []token) []token {
	last := len(tokens) - 1
	end := last
	for end > 1 && p.Typed(tokens[end-1].span) == "$" {
		end--
	}
	beforeDollars := end
	if end > 1 && (tokens[end-1].kind() == scan.Question || tokens[end-1].kind() == scan.Dot) {
		end--
	}
	if end > 1 && tokens[end-1].kind() == scan.Equals {
		end--
	}
	if end == beforeDollars {
		return tokens
	}
	tokens[end] = implicitToken(scan.EOF, tokens[end].span.Start)
	return tokens[:end+1]
}

// nameAt returns the name that token i stands for.
func (p *parser) nameAt(i int) string {
	span := p.tokens[i].span
	if span.Start == span.End {
		return p.lastAnswer
	}
	return scan.Spelling(p.Typed(span))
}

// isCommand reports whether token i is written as a LaTeX command.
func (p *parser) isCommand(i int) bool { return strings.HasPrefix(p.Typed(p.tokens[i].span), `\`) }

// keywordAt returns the keyword that token i is, or "".
func (p *parser) keywordAt(i int) string {
	if p.kindAt(i) != scan.Name || !p.tokens[i].isKeyword {
		return ""
	}
	if word := p.Typed(p.tokens[i].span); !p.IsBound(word) {
		return word
	}
	return ""
}

func (p *parser) atKeyword(word string) bool {
	return p.kind == scan.Name && p.keywordAt(p.pos) == word
}
