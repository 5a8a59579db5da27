package grammar_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar"
)

const treeCases = "testdata/trees.txt"

var whiteSpace = strings.NewReplacer("⇥", "\t", "␍", "\r")

// TestTrees shows the tree of each case, or its refusal.
func TestTrees(t *testing.T) {
	var got strings.Builder
	for line := range strings.Lines(readFile(t, treeCases)) {
		if line[0] != '\t' {
			got.WriteString(line)
		}
		source, ok := caseInput(line)
		if !ok {
			continue
		}
		source = whiteSpace.Replace(source)
		program, err := grammar.Parse(source, optionsFor(false))
		if refusal, ok := errors.AsType[*ast.Error](err); ok {
			got.WriteString(describeRefusal(source, refusal))
			continue
		}
		require.NoError(t, checkTree(program), source)
		got.WriteString("\t" + describeTree(program) + "\n")
	}
	checkGolden(t, treeCases, got.String())
}

func describeTree(p *ast.Program) string {
	text := strings.Join(describeAll(p, p.Statements), "; ")
	if p.Python {
		return "Python: " + text
	}
	return text
}

func describeAll(p *ast.Program, ids []ast.ID) (all []string) {
	for _, id := range ids {
		all = append(all, describe(p, id))
	}
	return all
}

var kindNames = map[ast.NodeKind]string{
	ast.TrueLit: "true", ast.FalseLit: "false", ast.NullLit: "null", ast.DegreesExpr: "degrees", ast.EitherExpr: "either",
	ast.CompareExpr: "compare", ast.AndExpr: "and", ast.OrExpr: "or", ast.NotExpr: "not", ast.IfExpr: "choose",
	ast.ListExpr: "list", ast.BracketExpr: "bracket", ast.RecordExpr: "record", ast.RangeExpr: "range", ast.IndexExpr: "index",
	ast.SliceExpr: "slice", ast.MemberExpr: "member", ast.ListCompExpr: "list-of", ast.RecordCompExpr: "record-of",
	ast.ForClause: "each", ast.IfClause: "where", ast.CallExpr: "call", ast.MethodExpr: "method", ast.ToolCallExpr: "tool",
	ast.NamedArg: "named", ast.LambdaExpr: "lambda", ast.BindStmt: "bind", ast.UpdateStmt: "update", ast.DefineStmt: "def",
	ast.BlockStmt: "block", ast.IfStmt: "if", ast.ForStmt: "for", ast.WhileStmt: "while", ast.BreakStmt: "break",
	ast.ContinueStmt: "continue", ast.ReturnStmt: "return",
}

// describe writes a node as Lisp would.
func describe(p *ast.Program, id ast.ID) string {
	if id == ast.NoID {
		return "-"
	}
	node, children := p.Nodes[id], p.Children(id)
	library := []string{"", "calcc.", "math.", "np.", "statistics.", "Math."}[node.Library]
	words := []string{kindNames[node.Kind]}
	switch node.Kind {
	case ast.NumberLit:
		return p.Number(id).String()
	case ast.TextLit:
		return fmt.Sprintf("%q", p.Text(id))
	case ast.NameExpr:
		return library + p.Text(id)
	case ast.OperationExpr:
		words[0] = node.Op.String()
	case ast.UpdateStmt:
		words = append(words, node.Op.String())
	case ast.MemberExpr, ast.CallExpr, ast.MethodExpr, ast.NamedArg, ast.DefineStmt:
		words = append(words, library+p.Text(id))
	case ast.CompareExpr:
		for i := range len(children) - 1 {
			words = append(words, strings.Fields("< <= > >= == != in not-in is is-not")[p.Relation(id, i)])
		}
	}
	return "(" + strings.Join(append(words, describeAll(p, children)...), " ") + ")"
}

// checkTree checks that each node has earlier children and a place in the source.
func checkTree(p *ast.Program) error {
	for i, node := range p.Nodes {
		id := ast.ID(i)
		if !isWithin(node.Span, p.Source) {
			return fmt.Errorf("node %d has span %v", id, node.Span)
		}
		for _, child := range p.Children(id) {
			mayBeAbsent := node.Kind == ast.SliceExpr || node.Kind == ast.IfStmt || ast.CallExpr <= node.Kind && node.Kind <= ast.ToolCallExpr
			if child >= id || child == ast.NoID && !mayBeAbsent {
				return fmt.Errorf("node %d has child %d", id, child)
			}
		}
	}
	return nil
}

func TestADefinitionCanBeReadByItself(t *testing.T) {
	for _, definition := range []string{
		"f(x) = (x + 1)",
		"def f(x): return (x)",
		"def f(x,\n        y=2):\n    if x:  # why\n      return [y]\n\n    pass",
		"def f():\r\n    '''Nothing.\r\n'''",
	} {
		whole, err := grammar.Parse("  a = 1\n  "+definition+" # after\n\n  f(a)", grammar.Options{})
		require.NoError(t, err, definition)
		id := whole.Statements[1]
		require.Equal(t, definition, whole.Typed(whole.Nodes[id].Span))
		alone, err := grammar.Parse(definition, grammar.Options{})
		require.NoError(t, err, definition)
		assert.Equal(t, describe(whole, id), describe(alone, alone.Statements[0]))
	}
}

func TestIncomplete(t *testing.T) {
	for source, want := range map[string]bool{
		"":                                  false,
		"1 + 2":                             false,
		"if(1, 2, 3)":                       false,
		"the following:":                    false,
		"xs = [1,":                          true,
		"xs = [1,\n":                        false,
		"xs = [1,\n2]":                      false,
		"for x in xs:  # each":              true,
		"for x in xs:\n  t += x":            true,
		"for x in xs:\n  if x: t += x":      true,
		"for x in xs:\n  t += x\n":          false,
		"for x in xs:\n  t += x\nt":         false,
		"if x:\n  a = 1\nelse:":             true,
		"def f(x): return x":                false,
		"def f(x):\n  \"\"\"One.\n":         true,
		"def f(x):\n  \"\"\"One.\n\"\"\"\n": false,
	} {
		assert.Equal(t, want, grammar.Incomplete(source), source)
	}
}

func TestBlocksNestToALimit(t *testing.T) {
	nested := func(depth int) (source string) {
		for i := range depth {
			source += strings.Repeat(" ", i) + "if 1:\n"
		}
		return source + strings.Repeat(" ", depth) + "1"
	}
	_, err := grammar.Parse(nested(grammar.MaxBlockDepth), grammar.Options{})
	require.NoError(t, err)
	for _, source := range []string{nested(grammar.MaxBlockDepth + 1), "if 0: 0" + strings.Repeat("\nelif 0: 0", grammar.MaxDepth+1)} {
		_, err = grammar.Parse(source, grammar.Options{})
		var refusal *ast.Error
		require.ErrorAs(t, err, &refusal)
		assert.Equal(t, ast.CodeLimit, refusal.Code)
	}
}

// Participle is given only some tokens of a long line, which must change nothing.
func TestALongLineIsReadAsAShortOne(t *testing.T) {
	padding := "[" + strings.Repeat("1 + 1, ", 5000) + "0], "
	for _, source := range []string{
		`1 + 2 * (a - 3) + sin(1 + 2)^2 - \frac12 + 3`, `(1 + (a, 2)[0 + 1:-1]) * \log_2 8`, `{1 + 1: 2 - a, 3: [4, -5, a]}`,
		`f(1, 2 + a, k=3 * 4, j=lambda x: x + 1)`, `[1 + k for k in 1..2 + a if k - 1]`, `[1 + 2 3]`, `[a][1, 2]`, `(1 + (2 * a]`,
	} {
		var outcomes []string
		for _, before := range []string{"0, ", padding} {
			p, err := grammar.Parse("a = 1; "+before+source, grammar.Options{})
			if refusal, ok := errors.AsType[*ast.Error](err); ok {
				outcomes = append(outcomes, refusal.Message)
			} else {
				outcomes = append(outcomes, describe(p, p.Children(p.Statements[1])[1]))
			}
		}
		assert.Equal(t, outcomes[0], outcomes[1], source)
	}
}
