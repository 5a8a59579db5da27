package grammar_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar"
)

// parseAndCheck parses source, and checks what Parse promises of any outcome.
func parseAndCheck(t *testing.T, source string, opts grammar.Options) (*ast.Program, *ast.Error) {
	t.Helper()
	var program *ast.Program
	var err error
	require.NotPanics(t, func() { program, err = grammar.Parse(source, opts) }, source)
	if err != nil {
		var refusal *ast.Error
		require.ErrorAs(t, err, &refusal, source)
		checkSpan(t, source, refusal.Span)
		require.NotEmpty(t, refusal.Message, source)
		require.NotEmpty(t, refusal.Hint, source)
		return nil, refusal
	}
	checkTree(t, program)

	reading := ast.Format(program)
	again, err := grammar.Parse(reading, grammar.Options{})
	require.NoError(t, err, "%q reads as %q", source, reading)
	require.Equal(t, shape(program), shape(again), "%q reads as %q", source, reading)
	return program, nil
}

func checkSpan(t *testing.T, source string, span ast.Span) {
	t.Helper()
	require.True(t, 0 <= span.Start && span.Start <= span.End && int(span.End) <= len(source), "%q: span %v", source, span)
	if utf8.ValidString(source) {
		require.True(t, utf8.ValidString(source[span.Start:span.End]), "%q: span %v splits a character", source, span)
	}
}

// checkTree checks that every node but the root is the operand of one later
// node or the value of one binding, and lies inside its parent's span.
func checkTree(t *testing.T, p *ast.Program) {
	t.Helper()
	uses := make([]int, len(p.Nodes))
	uses[p.Root()]++
	for _, binding := range p.Bindings {
		uses[binding.Value]++
	}
	for i, node := range p.Nodes {
		checkSpan(t, p.Source, node.Span)
		args := p.Args(ast.ID(i))
		require.True(t, len(args) == node.Op.Arity() || node.Op.Arity() == ast.Variadic && len(args) > 0, p.Source)
		for _, arg := range args {
			require.Less(t, int(arg), i, p.Source)
			if node.Op != ast.Name {
				uses[arg]++
				require.Equal(t, node.Span, node.Span.Join(p.Nodes[arg].Span), "%q: node %d", p.Source, i)
			}
		}
	}
	for i, n := range uses {
		require.Equal(t, 1, n, "%q: uses of node %d", p.Source, i)
	}
}

// shape writes a program's trees in prefix form, whatever the order of its nodes.
func shape(p *ast.Program) string {
	binding := map[ast.ID]int{}
	var out strings.Builder
	var write func(ast.ID)
	write = func(id ast.ID) {
		switch op := p.Nodes[id].Op; op {
		case ast.Number:
			digits, _ := p.Number(id).Decimal()
			out.WriteString(digits + " ")
		case ast.Name:
			fmt.Fprintf(&out, "#%d ", binding[p.Args(id)[0]])
		default:
			fmt.Fprintf(&out, "(%s ", op)
			for _, arg := range p.Args(id) {
				write(arg)
			}
			out.WriteString(") ")
		}
	}
	for i, b := range p.Bindings {
		binding[b.Value] = i
		out.WriteString(b.Name + " = ")
		write(b.Value)
	}
	write(p.Root())
	return out.String()
}
