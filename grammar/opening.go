package grammar

import (
	"slices"
	"strings"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar/internal/scan"
)

// Whether xs[i] is assigned to, or f(x) defined, shows only at an = some way on. Looking
// for that here lets participle choose a kind of statement by its first token.

// markOpening gives the first tokens of a line their parts.
func (p *parser) markOpening() {
	if k := p.kindAt(0); k != scan.Name && k != scan.OpenParen && k != scan.OpenSquare {
		return
	}
	if end := p.parametersEnd(); end > 0 {
		p.tokens[0].part = definedPart
		p.BindFunction(p.nameAt(0))
		for i := 2; i < end; i += 2 {
			p.tokens[i].isLocal = true
		}
		return
	}
	if p.opensWithKeyword() {
		p.tokens[0].part = keywordPart
		return
	}
	for start := 0; ; {
		marks, end := p.targetsAt(start)
		k := p.kindAt(end)
		isAssigned := k == scan.Equals && (start == 0 || p.Python || len(marks) == 1) || // and not x = a, y = 2
			start == 0 && len(marks) == 1 && (k == scan.Update || p.isAnnotation(end))
		if len(marks) == 0 || !isAssigned {
			return
		}
		if end > 2*maxCommas {
			p.Fail(ast.CodeLimit, p.tokens[end].span, "this statement assigns to too many names", "keep the values in a list")
		}
		for _, i := range marks {
			if p.tokens[i].part = patternPart; p.kindAt(i) == scan.Name {
				p.tokens[i].part = targetPart
			}
		}
		if start = end + 1; k != scan.Equals {
			return
		}
	}
}

// opensWithKeyword reports whether the first word says what kind of statement this is.
func (p *parser) opensWithKeyword() bool {
	if next := p.kindAt(1); p.kindAt(0) != scan.Name || next == scan.Equals || next == scan.Update {
		return false
	}
	switch word := p.Typed(p.tokens[0].span); word {
	case "import", "from":
		return p.isScript && !p.IsBound(word)
	case "if": // and not if(c, a, b)
		return p.isScript && (p.kindAt(len(p.tokens)-2) == scan.Colon || !p.tokens[1].holdsItems)
	case "elif", "else", "for", "while", "def", "return", "break", "continue", "pass":
		return p.isScript && !p.IsBound(word)
	}
	return false
}

// targetsAt looks for targets with commas between, such as a, (b, xs[i]), from token i on.
// It returns where their names and opening brackets are, if there are any, and their end.
func (p *parser) targetsAt(i int) (marks []int, end int) {
	for depth := 0; ; i++ {
		for ; p.kindAt(i) == scan.OpenParen || p.kindAt(i) == scan.OpenSquare; i++ {
			marks, depth = append(marks, i), depth+1
		}
		if p.kindAt(i) != scan.Name {
			return nil, i
		}
		marks = append(marks, i)
		for i = p.suffixesEnd(i + 1); depth > 0 && scan.Closes(p.kindAt(i)); i++ {
			depth--
		}
		if p.kindAt(i) != scan.Comma && depth > 0 {
			return nil, i
		} else if p.kindAt(i) != scan.Comma {
			return marks, i
		}
	}
}

// suffixesEnd skips any members and indexes from token i on.
func (p *parser) suffixesEnd(i int) int {
	for depth := 0; ; i++ {
		switch k := p.kindAt(i); {
		case k == scan.OpenSquare, depth > 0 && scan.Opens(k):
			depth++
		case depth > 0 && scan.Closes(k):
			depth--
		case depth == 0 && k == scan.Dot && (p.kindAt(i+1) == scan.Name || p.kindAt(i+1) == scan.Text):
			i++
		case depth == 0, k == scan.EOF:
			return i
		}
	}
}

// isAnnotation reports whether token i is the colon of x: float = 1, and not that of "Solve: x = 1".
func (p *parser) isAnnotation(i int) bool {
	if p.kindAt(i) != scan.Colon || p.kindAt(i+1) != scan.Name {
		return false
	}
	return p.isScript || slices.Contains([]string{"int", "float", "str", "bool", "list", "dict", "tuple"}, strings.ToLower(p.nameAt(i+1)))
}

// parametersEnd returns the position of the ) in f(x, y) = …, or 0 if no function is defined.
func (p *parser) parametersEnd() int {
	if p.kindAt(0) != scan.Name || p.kindAt(1) != scan.OpenParen {
		return 0
	}
	end := 2
	for p.kindAt(end) == scan.Name && p.kindAt(end+1) == scan.Comma {
		end += 2
	}
	if p.kindAt(end) == scan.Name {
		end++
	}
	if p.kindAt(end) != scan.CloseParen || p.kindAt(end+1) != scan.Equals {
		return 0
	}
	return end
}
