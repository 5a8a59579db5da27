package main

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit/picture"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/planner"
)

// The README's picture is what the planner makes today.
func TestReadmePicture(t *testing.T) {
	const portfolio = `(market.price(of="AAPL")*10 + market.price(of="MSFT")*5 + 120 + 35) * 1.02 * 0.92`
	program, err := eval.Load(context.Background(), portfolio, grammar.Options{Agents: map[string]ast.Agent{"market": {}}})
	require.NoError(t, err)
	written, err := planner.Arrange(context.Background(), program, planner.Options{Mode: planner.AsWritten})
	require.NoError(t, err)
	planned, err := planner.Arrange(context.Background(), program, planner.Options{})
	require.NoError(t, err)

	var svg strings.Builder
	require.NoError(t, picture.Comparison(&svg, portfolio, written, planned))
	expect(t, "../../docs/plan.svg", svg.String())
}
