package abridge

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/ast/number"
	"github.com/calcc-dev/calcc/internal/library/reply"
)

func list(items ...ast.Data) ast.Data { return ast.Data{Kind: ast.KindList, Items: items} }

func TestAnswer(t *testing.T) {
	scalar := func(text string) ast.Data {
		v, err := number.Parse(text)
		require.NoError(t, err)
		return ast.Scalar(v)
	}
	huge := "-1" + strings.Repeat("0", 28) + "…" + strings.Repeat("0", 30) + " (abridged from 501 digits)"
	for want, answer := range map[string]ast.Data{
		"1" + strings.Repeat("0", 99): scalar("1e99"),
		"[1, [2.5, 3]]":               list(scalar("1"), list(scalar("2.5"), scalar("3"))),
		huge:                          scalar("-1e500"),
		"[" + huge + ", 7]":           list(scalar("-1e500"), scalar("7")),

		"[" + strings.Repeat("12345678, ", 10) + "… (abridged from 5000 numbers)": list(slices.Repeat([]ast.Data{scalar("12345678")}, 5000)...),
	} {
		assert.Equal(t, want, Answer(answer, 100))
		if strings.Contains(want, "abridged") {
			_, err := reply.Digits(want, reply.Whole, "calculate")
			require.Error(t, err, "a program that calls calculate must not get a number from it")
		}
	}

	text := Answer(list(slices.Repeat([]ast.Data{scalar("1e99999")}, 100_000)...), 10_000)
	assert.Equal(t, 11, strings.Count(text, "digits"), "printing stops after a million")
	assert.Less(t, len(Answer(list(slices.Repeat([]ast.Data{list()}, 100_000)...), 100)), 500, "a list with no number")
}
