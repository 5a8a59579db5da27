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
	role
}

type role struct {
	isKeyword    bool // a name such as "for", unless it is bound
	isLocal      bool // a name that this statement binds for its own use: a parameter or a loop's variable
	holdsItems   bool // an opening bracket with a comma or a loop directly inside
	holdsGrouped bool // an opening bracket with a number such as 1,200 directly inside
	part         part
}

// part tells participle what a name or a bracket opens, where that depends on tokens far ahead.
type part int8

const (
	anyPart     part = 0
	keywordPart part = 100 + iota // the first word of a statement such as if or return
	targetPart                    // a name that is assigned to
	patternPart                   // a bracket about such names
	definedPart                   // the f of f(x) = x^2
	recordPart                    // a brace that holds keys and values
)

func newToken(k scan.Kind, span ast.Span) token { return token{span: span, k: int8(k)} }

// implicitToken returns a token that was not typed, but is understood at an offset.
func implicitToken(k scan.Kind, at int32) token { return newToken(k, ast.Span{Start: at, End: at}) }

func (t *token) kind() scan.Kind { return scan.Kind(t.k) }

// partial is a statement whose tokens are being read.
type partial struct {
	tokens     []token
	open       []openBracket
	inPattern  bool // the names that come now are a loop's variables, or a lambda's
	semicolons bool // they have stood for commas
}

type openBracket struct {
	token     int32
	condition bool // it is inside if(…), where = compares
}

// readTokens scans up to the end of a statement, which becomes an EOF token, or past the colon that opens a block.
func (p *parser) readTokens(tokens []token) []token {
	var s partial
	s.tokens, s.open, p.pairs = tokens, p.brackets[:0], 0
	for {
		k, span := p.scanner.Next()
		if len(s.tokens) == cap(s.tokens) {
			s.tokens = slices.Grow(s.tokens, len(s.tokens)) // append would copy a long statement five times over
		}
		s.tokens = append(s.tokens, newToken(k, span))
		switch {
		case k == scan.Number || scan.Plus <= k && k <= scan.Caret: // most tokens, which need nothing settled
		case k >= scan.OpenParen:
			p.nest(&s, k)
		case k == scan.Semicolon && p.scanner.InCells():
		case k == scan.Semicolon && len(s.open) > 0 && s.tokens[0].kind() == scan.Equals: // =ROUND(2.567;1)
			s.semicolons = true
			p.settle(&s, scan.Comma)
		case k == scan.Colon && len(s.open) == 0 && p.scanner.Script && opensBlock(p.Typed(s.tokens[0].span)):
			p.brackets = s.open
			return append(s.tokens, implicitToken(scan.EOF, span.End))
		case !scan.EndsStatement(k):
			p.settle(&s, k)
		default:
			last := len(s.tokens) - 1
			if p.brackets = s.open; s.semicolons {
				p.checkNoCommas(s.tokens[:last])
			}
			p.spend(stepsPerToken * last)
			s.tokens[last].k = int8(scan.EOF)
			return s.tokens
		}
	}
}

// nest opens or closes a bracket, which is the last token.
func (p *parser) nest(s *partial, k scan.Kind) {
	switch last := len(s.tokens) - 1; {
	case scan.Closes(k):
		if k == scan.CloseParen && len(s.open) > 0 {
			p.pairs++
		}
		if k == scan.CloseBrace && last > 0 && s.tokens[last-1].kind() == scan.OpenBrace {
			s.tokens[last-1].part = recordPart
		}
		s.open = s.open[:max(len(s.open)-1, 0)]
	case len(s.open) == MaxDepth:
		p.tooDeep(s.tokens[last].span)
	default:
		s.open = append(s.open, openBracket{int32(last), k == scan.OpenParen && p.opensCondition(s.tokens[:last], s.open)})
	}
}

// settle decides of the last token what the scanner cannot: which way a | faces,
// what a name is for, and what the token says of the bracket that holds it.
func (p *parser) settle(s *partial, k scan.Kind) {
	last := len(s.tokens) - 1
	t, inner := &s.tokens[last], &token{}
	if len(s.open) > 0 {
		inner = &s.tokens[s.open[len(s.open)-1].token]
	}
	var before token
	if last > 0 {
		before = s.tokens[last-1]
	}
	s.inPattern = s.inPattern && (k == scan.Name || k == scan.Comma)
	switch k {
	case scan.Bar:
		switch afterOperand := scan.EndsOperand(before.kind()); {
		case afterOperand && inner.kind() == scan.OpenAbs:
			k = scan.CloseAbs
		case afterOperand && p.scanner.Script && !scan.IsKeyword(p.Typed(before.span)): // int | None
			return
		default:
			k = scan.OpenAbs
		}
		p.nest(s, k)
	case scan.Comma, scan.TightComma:
		k, inner.holdsItems = scan.Comma, true
	case scan.TypedNumber:
		inner.holdsGrouped = inner.holdsGrouped || hasGroupingComma(p.Typed(t.span))
	case scan.Colon:
		if inner.kind() == scan.OpenBrace {
			inner.part = recordPart
		}
	case scan.Equals:
		if len(s.open) > 0 && s.open[len(s.open)-1].condition {
			k = scan.Relation
		}
	case scan.Name:
		if before.kind() == scan.Dot && before.span.End == t.span.Start { // r.in
			break
		}
		switch word := p.Typed(t.span); word {
		case "for", "in", "is", "if", "else", "and", "or", "not", "lambda":
			t.isKeyword = !p.IsBound(word)
			s.inPattern = t.isKeyword && (word == "for" || word == "lambda")
			inner.holdsItems = inner.holdsItems || s.inPattern && word == "for"
		default:
			t.isLocal = s.inPattern || last >= 3 && s.tokens[last-3].kind() == scan.Series
		}
	}
	t.k = int8(k)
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
