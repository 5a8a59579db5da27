package grammar

import (
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/english"
	"github.com/calcc-dev/calcc/grammar/internal/scan"
	"github.com/calcc-dev/calcc/grammar/internal/syntax"
	"github.com/calcc-dev/calcc/internal/library/prelude"
)

// maxEnglishSource is the size of the largest program that is tried as English.
const maxEnglishSource = 64 << 10

// reconsider takes a statement that symbols have refused, or read with names
// that mean nothing. It tries English, and then whether the readings of an
// ambiguity might agree, and otherwise makes the refusal that explains most.
func (p *parser) reconsider(r reading, refusal *ast.Error, start int32, terminator ast.Span) reading {
	inSymbols := p.progress
	isAmbiguous := refusal != nil && refusal.Code == ast.CodeAmbiguous && !p.sawUnknown
	switch {
	case refusal != nil && refusal.Code == ast.CodeLimit:
		panic(refusal)
	case len(p.Source) > maxEnglishSource, p.isCode(), refusal == nil && !r.isAnswer() && p.kindAt(1) != scan.Equals:
	case isAmbiguous && !p.hasUnknownWord(): // English would only guess at ln 2/0.05
	default:
		inEnglish, err, sawProse := p.inEnglish(start)
		switch {
		case err == nil && inEnglish != nil:
			return *inEnglish
		case err == nil, isAmbiguous:
		case sawProse || err.Code != ast.CodeNotMath && err.Code != ast.CodeLimit: // a mistyped name is not a sentence
			panic(err)
		}
	}
	p.progress = inSymbols
	if refusal != nil {
		r = p.eitherReading(refusal)
		r.terminator = terminator
		p.checkWhatFollows(r)
	}
	return r
}

// joinsNumbers reports whether a statement is like "2 hundred and 5", whose "and" is not logic.
func (p *parser) joinsNumbers(r reading) bool {
	return r.value.ID != ast.NoID && p.Nodes[r.value.ID].Kind == ast.AndExpr
}

// isCode reports whether a statement has syntax that no sentence would: a
// definition, a comparison, a range, a comprehension, a record or a call of a tool, or is part of a Python program.
func (p *parser) isCode() bool {
	if p.isScript {
		return true
	}
	depth := 0
	for i := range p.tokens {
		switch k := p.kindAt(i); {
		case p.tokens[i].part == recordPart, p.tokens[i].part == targetPart && p.kindAt(i+1) != scan.Equals && p.kindAt(i+1) != scan.Comma,
			k == scan.Name && p.isCodeWord(i), k == scan.Text && depth > 0, k == scan.Equals && depth > 0 && p.kindAt(i-1) == scan.Name:
			return true
		case scan.Opens(k):
			depth++
		case scan.Closes(k):
			depth--
		case k == scan.Relation, k == scan.Update, k == scan.Series, depth > 0 && p.keywordAt(i) == "for",
			k == scan.DotDot && p.kindAt(i+1) != scan.EOF && p.tokens[i].span.End == p.tokens[i+1].span.Start,
			k == scan.Dot && p.kindAt(i+2) == scan.OpenParen && p.isTight(i-p.pos) &&
				(p.kindAt(i-1) != scan.Name || p.library(p.nameAt(i-1)) == ast.NoLibrary):
			return true
		}
	}
	return p.parametersEnd() > 0
}

// isCodeWord reports whether the name at i is in backquotes, None, lambda, or the relation of x is y or x in [1, 2].
func (p *parser) isCodeWord(i int) bool {
	word := p.Typed(p.tokens[i].span)
	return strings.HasPrefix(word, "`") || word == "null" || word == "None" && i > 0 || p.keywordAt(i) == "lambda" ||
		p.keywordAt(i) == "is" && p.kindAt(i-1) == scan.Name && p.IsBound(p.nameAt(i-1)) ||
		p.keywordAt(i) == "in" && (p.kindAt(i+1) == scan.OpenSquare || p.kindAt(i-1) == scan.Text)
}

// hasUnknownWord reports whether the statement has a name that means nothing in a formula.
func (p *parser) hasUnknownWord() bool {
	for i, t := range p.tokens {
		if t.kind() == scan.Name && !t.isLocal {
			name := p.nameAt(i)
			if !scan.IsOperatorWord(name) && !p.IsBound(name) && !p.IsFunction(name) && !prelude.IsConstant(name) {
				return true
			}
		}
	}
	return false
}

// inEnglish reads the statement at start as English, and returns no reading if it has no words.
// Unless it is a binding, it runs to the end of the source, since its clauses may take a line each.
func (p *parser) inEnglish(start int32) (r *reading, refusal *ast.Error, sawProse bool) {
	r = &reading{statement: values(nil)}
	s := english.Statement{Formula: p.formula, SawProse: &sawProse}
	if p.kindAt(0) == scan.Name && p.kindAt(1) == scan.Equals && !p.Spreadsheet {
		r.statement, start = assignment{Targets: []target{{Name: &lexer.Token{Type: scan.Name}}}, Values: values(nil)}, p.tokens[1].span.End
	} else {
		s.Previous = p.lastAnswer
	}

	scanner := scan.Scanner{Latex: p.scanner.Latex, Prose: true, Functions: p}
	scanner.Reset(p.Source, int(start))
	var t lexer.Token
	for scanner.Scan(&t); t.Type != scan.EOF && (r.isAnswer() || !scan.EndsStatement(t.Type)); scanner.Scan(&t) {
		s.Tokens = append(s.Tokens, t)
	}
	s.Tokens = append(s.Tokens, lexer.EOFToken(t.Pos))
	p.spend(stepsPerProduction * len(s.Tokens))

	hasWords := false
	r.terminator = scan.SpanOf(&t)
	refusal = syntax.Attempt(func() {
		if r.value, hasWords = english.Read(&p.Builder, s); hasWords {
			p.checkWhatFollows(*r)
		}
	})
	if !hasWords {
		return nil, refusal, sawProse
	}
	return r, refusal, sawProse
}

// formula reads a stretch of symbols that stands among words.
func (p *parser) formula(span ast.Span) syntax.Operand {
	outer := p.cursor
	defer func() { p.cursor = outer }()
	p.scanner.Reset(p.Source[:span.End], int(span.Start))
	tokens := p.readTokens(nil)
	if len(tokens) == 1 { // a stray #, which alone would be a comment
		tokens = []token{newToken(scan.Illegal, span), tokens[0]}
	}
	p.tokens = tokens
	p.open()
	p.depth, p.dollar = 0, ast.Span{}
	x := p.climb(conditional)
	if !p.at(scan.EOF) {
		p.unexpected()
	}
	return x
}
