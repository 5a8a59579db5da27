package graph_test

import (
	"testing"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
)

func TestAProgramKeepsNumbersOfAnySize(t *testing.T) {
	texts := []string{
		"0", "-1.5", "2147483647", "2147483648", "-2147483648", "-2147483649", "4294967296", "4294967297",
		"0.000000001", "0.0000000001", "214748.3648", "9223372036854775807", "123456789012345678901234567890.5",
	}
	p, values := graph.New("", 0), map[graph.ID]number.Value{}
	for i, text := range texts {
		value, err := number.Parse(text)
		require.NoError(t, err)
		p.AddNumber(value, ast.Span{})
		values[graph.ID(len(texts)-1-i)] = value
	}
	reversed := p.WithValues(values)
	for i, text := range texts {
		got, _ := p.Number(graph.ID(i)).Decimal()
		assert.Equal(t, text, got)
		got, _ = reversed.Number(graph.ID(len(texts) - 1 - i)).Decimal()
		assert.Equal(t, text, got)
		assert.Empty(t, p.Args(graph.ID(i)))
	}
}

func TestANodeKeepsAnyNumberOfOperands(t *testing.T) {
	p := graph.New("", 0)
	operands := []graph.ID{p.AddInput("a", ast.Span{}), p.AddInput("b", ast.Span{}), p.AddInput("c", ast.Span{}), p.AddInput("d", ast.Span{})}
	for count := 1; count <= len(operands); count++ {
		sum := p.Add(ast.Sum, ast.Span{}, operands[:count]...)
		call := p.AddCall(graph.ToolCall{Tool: p.Name(operands[count-1])}, ast.Span{}, operands[:count]...)
		assert.Equal(t, operands[:count], p.Args(sum))
		assert.Equal(t, operands[:count], p.Args(call))
		assert.Equal(t, "abcd"[count-1:count], p.Call(call).Tool)
	}
}
