package grammar_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar"
)

// parseAndCheck parses source, and checks what Parse promises of any outcome.
func parseAndCheck(t *testing.T, source string, opts grammar.Options) (*graph.Graph, *ast.Error) {
	t.Helper()
	program, err := eval.Load(context.Background(), source, opts)
	if err == nil {
		require.NoError(t, errors.Join(checkNodes(program), checkReading(program, opts)), "%q", source)
		return program, nil
	}
	refusal, ok := errors.AsType[*ast.Error](err)
	require.True(t, ok && refusal.Message != "" && isWithin(refusal.Span, source), "%q: %#v", source, err)
	if refusal.Code == ast.CodeSyntax || refusal.Code == ast.CodeAmbiguous {
		require.NotEmpty(t, refusal.Hint, "%q", source)
	}
	return nil, refusal
}

func isWithin(span ast.Span, source string) bool {
	return 0 <= span.Start && span.Start <= span.End && int(span.End) <= len(source) &&
		(utf8.ValidString(source[span.Start:span.End]) || !utf8.ValidString(source))
}

// checkNodes checks that each node has its operation's arity, earlier operands and a place in the source.
func checkNodes(p *graph.Graph) error {
	for i, node := range p.Nodes {
		args := p.Args(graph.ID(i))
		switch arity := node.Op.Arity(); {
		case !isWithin(node.Span, p.Source):
			return fmt.Errorf("node %d has span %v", i, node.Span)
		case node.Op != ast.Call && len(args) != arity && (arity != ast.Variadic || len(args) == 0):
			return fmt.Errorf("node %d, %s, has %d operands", i, node.Op, len(args))
		case len(args) > 0 && int(slices.Max(args)) >= i:
			return fmt.Errorf("node %d has a later operand", i)
		}
	}
	return nil
}

// checkReading checks that the formatted program parses back to the same operations.
func checkReading(p *graph.Graph, opts grammar.Options) error {
	reading := graph.Format(p)
	again, err := eval.Load(context.Background(), reading, grammar.Options{Agents: opts.Agents, KeepBindings: opts.KeepBindings})
	if err != nil {
		return fmt.Errorf("reads as %q: %w", reading, err)
	}
	if shape(p) != shape(again) {
		return fmt.Errorf("reads as %q, which is %q", reading, graph.Format(again))
	}
	return nil
}

// shape hashes the operations that give a program's answer, whatever their order and names.
func shape(p *graph.Graph) string {
	hashes := make([]string, len(p.Nodes))
	for i, node := range p.Nodes {
		id := graph.ID(i)
		text := node.Op.String()
		switch node.Op {
		case ast.Name:
			hashes[i] = hashes[p.Args(id)[0]]
			continue
		case ast.E: // which is written so where a binding shadows it
			text = ast.Exp.String() + hash("1")
		case ast.Number:
			text = p.Number(id).String()
			if digits, negative := strings.CutPrefix(text, "-"); negative { // read back as a sign and a number
				text = ast.Neg.String() + hash(digits)
			}
		}
		for _, arg := range p.Args(id) {
			text += hashes[arg]
		}
		hashes[i] = hash(text)
	}
	return string(p.Answer().Append(nil, func(out []byte, id graph.ID) []byte { return append(out, hashes[id]...) }))
}

func hash(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
