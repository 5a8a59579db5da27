package grammar

import (
	"context"
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/scan"
	"github.com/calcc-dev/calcc/grammar/internal/syntax"
)

// dialect is what the whole text says of how to read each line. An import on the last
// line decides what a comma means on the first, so it is settled before any is parsed.
type dialect struct {
	isScript  bool // it has a statement that only Python has, and not just a name such as math.pi
	hasBlocks bool // so indentation matters
	imports   map[string]origin
}

// opensBlock reports whether a line that starts with word ends at its colon.
func opensBlock(word string) bool {
	switch word {
	case "if", "elif", "else", "for", "while", "def", "class", "try", "except", "finally", "with", "async", "match":
		return true
	}
	return false
}

// pythonMarks has a part of each thing that settleDialect looks for, to spare most programs the search.
var pythonMarks = [...]string{":", "import", "print", "math.", "statistics.", "def ", "while ", "return", "break", "continue", "\n ", "\n\t"}

// settleDialect looks through the source for Python, and for the names that its blocks can see.
func (p *parser) settleDialect() {
	p.scanner.Python, p.scanner.Script = false, false
	if !slices.ContainsFunc(pythonMarks[:], func(mark string) bool { return strings.Contains(p.Source, mark) }) {
		return
	}
	variables, functions := map[string]bool{}, map[string]bool{}
	p.eachLine(func() {
		p.hasBlocks = p.hasBlocks || p.isHeader()
		p.isScript = p.isScript || p.hasBlocks || p.isPythonStatement()
		if p.firstWord() == "def" && p.kindAt(1) == scan.Name {
			functions[p.nameAt(1)] = true
		}
		marks, end := p.targetsAt(0)
		for i, t := range p.tokens {
			if t.kind() != scan.Name || p.kindAt(i-1) == scan.Dot {
				continue
			}
			name := p.nameAt(i)
			_, isTarget := slices.BinarySearch(marks, i)
			if isTarget && (p.kindAt(end) == scan.Equals || p.isAnnotation(end)) && !opensBlock(name) || t.isLocal && p.firstWord() == "for" {
				variables[name] = true
			}
			p.isScript = p.isScript || name == "print" && p.kindAt(i+1) == scan.OpenParen && !variables[name] && p.parametersEnd() == 0
			p.Python = p.Python || (name == "math" || name == "statistics") && p.kindAt(i+1) == scan.Dot && p.kindAt(i+2) == scan.Name &&
				t.span.End+1 == p.tokens[i+2].span.Start && !variables[name] && p.library(name) != ast.NoLibrary
		}
	})
	p.Python = p.Python || p.isScript
	p.scanner.Python, p.scanner.Script = p.Python, p.isScript
	if p.hasBlocks {
		p.Foresee(variables, functions)
	}
}

// eachLine has p.tokens hold each line in turn, as Python would split them.
func (p *parser) eachLine(visit func()) {
	p.scanner.Script = true
	for start := 0; start < len(p.Source); {
		p.scanner.Reset(p.Source, start)
		p.tokens = p.readTokens(p.tokens[:0])
		if start = int(p.tokens[len(p.tokens)-1].span.End); len(p.tokens) > 1 {
			visit()
		}
	}
}

// firstWord returns the name that the line opens with, unless it is given a value there or by the caller.
func (p *parser) firstWord() string {
	if next := p.kindAt(1); p.kindAt(0) != scan.Name || next == scan.Equals || next == scan.Update {
		return ""
	}
	if word := p.Typed(p.tokens[0].span); !p.IsBound(word) {
		return word
	}
	return ""
}

// isHeader reports whether the line opens a block, or would but for a missing colon.
func (p *parser) isHeader() bool {
	word, last := p.firstWord(), len(p.tokens)-1
	if word == "def" || word == "class" {
		return p.kindAt(1) == scan.Name && (p.kindAt(2) == scan.OpenParen || p.kindAt(2) == scan.Colon)
	}
	if !opensBlock(word) {
		return false
	}
	rest := p.Source[p.tokens[last].span.Start:]
	if p.kindAt(last-1) == scan.Colon {
		return !p.isProse() || startsIndentedLine(strings.TrimLeft(rest, " \t"))
	}
	return !p.isProse() && !p.tokens[1].holdsItems && startsIndentedLine(rest)
}

func startsIndentedLine(text string) bool {
	line := strings.TrimLeft(text, "\r\n")
	return len(line) < len(text) && strings.IndexAny(line[:min(len(line), 1)], " \t") == 0
}

// isPythonStatement reports whether the line is an import, or belongs in a block.
func (p *parser) isPythonStatement() bool {
	switch p.firstWord() {
	case "import":
		return p.kindAt(1) == scan.Name && !p.isProse()
	case "from":
		i := p.suffixesEnd(2)
		return p.kindAt(i) == scan.Name && p.nameAt(i) == "import"
	case "return":
		return (p.kindAt(1) == scan.Name || scan.IsNumber(p.kindAt(1))) && !p.isProse()
	case "break", "continue":
		return len(p.tokens) == 2
	}
	return false
}

// isProse reports whether, after its first, the line has a word beside another or a number, as no Python has.
func (p *parser) isProse() bool {
	isWord := func(i int) bool {
		return scan.IsNumber(p.kindAt(i)) || p.kindAt(i) == scan.Name && !scan.IsKeyword(p.Typed(p.tokens[i].span))
	}
	for i := 2; i < len(p.tokens); i++ {
		if isWord(i-1) && isWord(i) {
			return true
		}
	}
	return false
}

// Incomplete reports whether more lines are needed to finish a program, as at a prompt: it stops inside
// brackets, triple quotes or a block. Give it the lines so far, with no line end after the last.
// A blank last line finishes anything but triple quotes.
func Incomplete(source string) bool {
	if len(source) > MaxSource {
		return false
	}
	p := newParser()
	defer p.release()
	p.Reset(source, &ast.Env{})
	p.meter.Reset(context.Background())
	p.hasBlocks = true
	var inText, inBrackets, inBlock, afterHeader bool
	var header opening
	refusal := syntax.Attempt(func() {
		p.eachLine(func() {
			last, line := len(p.tokens)-2, p.upcoming()
			inText = p.kindAt(last) == scan.Illegal && scan.IsTripleQuoted(p.Typed(p.tokens[last].span))
			inBrackets = len(p.brackets) > 0
			inBlock = inBlock && (line.startsLine && len(line.indent) > len(header.indent) || !line.startsLine && !afterHeader)
			if afterHeader = !inBlock && p.kindAt(last) == scan.Colon && p.isHeader(); afterHeader {
				inBlock, header = true, line
			}
			p.ended = p.tokens[last+1].span.Start
		})
	})
	isBlank := strings.HasSuffix(strings.TrimRight(source, " \t\r"), "\n")
	return refusal == nil && (inText || !isBlank && (inBrackets || inBlock))
}
