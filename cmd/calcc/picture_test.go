package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/emit/picture"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/planner"
)

// The README's picture is what the planner makes today.
func TestReadmePicture(t *testing.T) {
	const bill = "(120 + 85 + 240 + 65 - 30) * 1.25 * 0.75 / 4"
	program, err := grammar.Parse(bill, grammar.Options{})
	require.NoError(t, err)
	written, err := planner.Compile(program, planner.Options{Mode: planner.AsWritten})
	require.NoError(t, err)
	planned, err := planner.Compile(program, planner.Options{})
	require.NoError(t, err)

	var svg strings.Builder
	require.NoError(t, picture.Comparison(&svg, bill, written, planned))
	expect(t, "../../docs/plan.svg", svg.String())
}
