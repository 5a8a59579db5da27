package ast_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast"
)

func ExampleError_Report() {
	err := &ast.Error{Source: "r = 0\n1 + 2/r", Span: ast.Span{Start: 10, End: 13}, Message: "division by zero", Hint: "r is 0"}
	fmt.Println(err.Report())
	// Output:
	// 2:5: division by zero
	//   1 + 2/r
	//       ^~~
	// hint: r is 0
}

// marked returns an error at the part of the text that stands between « and ».
func marked(text string) *ast.Error {
	before, rest, _ := strings.Cut(text, "«")
	cause, after, _ := strings.Cut(rest, "»")
	span := ast.Span{Start: int32(len(before)), End: int32(len(before) + len(cause))}
	return &ast.Error{Code: ast.CodeSyntax, Source: before + cause + after, Span: span, Message: "bad"}
}

func TestErrorExcerpt(t *testing.T) {
	ones := func(n int) string { return strings.Repeat("1", n) }
	for name, c := range map[string]struct{ text, position, line, marks string }{
		"at the end":     {"1 +«»", "1:4", "1 +", "   ^"},
		"tab":            {"\t1\t«?»", "1:4", " 1 ?", "   ^"},
		"wide":           {"１＋«２»", "1:3", "１＋２", "    ^~"},
		"combining mark": {"e\u0301«?»", "1:3", "e\u0301?", " ^"},
		"controls":       {"\x1b[2J\u202e\u009b«\xff»", "1:7", "\ufffd[2J\ufffd\ufffd\ufffd", "      ^"},
		"several lines":  {"1;\r\n2/«(0\r\n)»\r\n", "2:3", "2/(0", "  ^~"},
		"CR alone":       {"1;\r2«?»\r3", "2:2", "2?", " ^"},
		"inside a CRLF":  {"1 +\r«\n»", "1:4", "1 +", "   ^"},
		"long line":      {ones(2<<20) + "«?»" + ones(2<<20), "1:2097153", "…" + ones(40) + "?" + ones(33) + "…", strings.Repeat(" ", 41) + "^"},
		"long cause":     {"«" + ones(500) + "»", "1:1", ones(74) + "…", "^" + strings.Repeat("~", 73)},
		"just fits":      {ones(73) + "«?»", "1:74", ones(73) + "?", strings.Repeat(" ", 73) + "^"},
	} {
		assert.Equal(t, c.position+": bad\n  "+c.line+"\n  "+c.marks, marked(c.text).Report(), name)
	}
	assert.Equal(t, "1:1: bad", marked("«»").Report())
}

func TestErrorJSON(t *testing.T) {
	err := marked("é\n√«x»")
	err.LinesBefore = 10
	text, _ := json.Marshal(err)
	assert.JSONEq(t, `{"code":"syntax","message":"bad","hint":"","line":12,"column":2,"start":6,"end":7}`, string(text))
}

func FuzzErrorReport(f *testing.F) {
	f.Add("1\x00+\r\u2028２", int32(3), int32(99))
	f.Add(strings.Repeat("\u0301", 5000), int32(5001), int32(-1))
	f.Fuzz(func(t *testing.T, text string, start, end int32) {
		short := text[:min(len(text), 20)]
		report := (&ast.Error{Source: text, Span: ast.Span{Start: start, End: end}, Message: short, Hint: short}).Report()
		require.True(t, utf8.ValidString(report))
		require.Less(t, len(report), 2000)
		require.False(t, strings.ContainsFunc(report, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }))
	})
}

func TestAStopHasNoPlace(t *testing.T) {
	err := ast.AfterWrites(errors.New("interrupted"), []ast.Write{{Call: "t.put(v=1)", Fate: ast.FateMade}})
	assert.EqualError(t, err, "interrupted; writes made: t.put(v=1)")
}
