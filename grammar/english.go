package grammar

import (
	"slices"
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
	return r.value.ID != ast.NoID && p.Nodes[r.value.ID].Kind == ast.AndExpr &&
		!slices.ContainsFunc(p.tokens, func(t token) bool { return t.kind() == scan.Name && p.IsBound(p.Typed(t.span)) })
}

// isCode reports whether a statement has syntax that no sentence would, or is part of a Python program.
func (p *parser) isCode() bool {
	depth := 0
	for i := range p.tokens {
		switch k := p.kindAt(i); {
		case p.isCodeToken(i), depth > 0 && (k == scan.Text || p.keywordAt(i) == "for" || p.isLabel(i-p.pos) && p.kindAt(i+1) == scan.Equals):
			return true
		case scan.Opens(k):
			depth++
		case scan.Closes(k):
			depth--
		}
	}
	return p.isScript
}

// isCodeToken reports whether token i belongs to a definition, a comparison, a range, data or a call.
func (p *parser) isCodeToken(i int) bool {
	t, n, before, next := p.tokens[i], i-p.pos, p.kindAt(i-1), p.kindAt(i+1)
	switch t.kind() {
	case scan.Relation, scan.Update, scan.Series:
		return true
	case scan.DotDot:
		return next != scan.EOF && p.touches(n+1)
	case scan.Dot:
		return p.kindAt(i+2) == scan.OpenParen && p.isTight(n) && (before != scan.Name || p.library(p.nameAt(i-1)) == ast.NoLibrary)
	case scan.OpenParen: // FIND(3, 1234) asks for a function, and not to find two numbers
		return before == scan.Name && p.touches(n) && p.kindAt(i-2) != scan.Name && p.kindAt(i-2) != scan.Dot &&
			(t.holdsItems || p.Spreadsheet) && !p.IsFunction(p.nameAt(i-1))
	case scan.Name:
		word, keyword := p.Typed(t.span), p.keywordAt(i)
		return strings.HasPrefix(word, "`") || word == "null" || word == "None" && i > 0 || keyword == "lambda" ||
			t.part == definedPart || t.part == targetPart && next != scan.Equals && next != scan.Comma ||
			keyword == "is" && before == scan.Name && p.IsBound(p.nameAt(i-1)) ||
			keyword == "in" && (next == scan.OpenSquare || before == scan.Text)
	}
	return t.part == recordPart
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
