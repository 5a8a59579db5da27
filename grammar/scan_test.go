package grammar

import (
	"strings"
	"testing"

	"github.com/alecthomas/participle/v2/lexer"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/ast/number"
)

// FuzzScan checks that tokens are pieces of the text in order, that the window
// delivers the same ones however many there are, and that no digit is skipped.
func FuzzScan(f *testing.F) {
	for _, text := range []string{
		"1,234.5e-3 × sum(1,200, [3]) # note\n−２x4",
		`\left(\frac{1{,}000}{\text{ e }}\right)^\circ~\log_2 8`,
		"√½ + 5⁻² \xff\\",
		"＃0",
		strings.Repeat("(1 + a) ", 2*windowSize),
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s := scanner{text: text, last: tokenSemicolon, latex: true}
		w := newWindow()
		w.scanner.latex = true
		w.open(text, 0, tokenSemicolon)

		end := 0
		for delivered := w.peek(0); ; delivered = w.advance() {
			var token lexer.Token
			s.scan(&token)
			require.Equal(t, token, *delivered)
			require.GreaterOrEqual(t, token.Pos.Offset, end)
			if gap := text[end:token.Pos.Offset]; !strings.ContainsAny(gap, "#＃") {
				require.False(t, strings.ContainsAny(gap, "0123456789"), "skipped %q", gap)
			}
			end = token.Pos.Offset + len(token.Value)
			require.Equal(t, text[token.Pos.Offset:end], token.Value)
			if token.EOF() {
				require.Len(t, text, end)
				return
			}
			require.NotEmpty(t, token.Value)
			if isNumber(token.Type) && !strings.ContainsAny(plainDigits(token.Value), "eE") {
				_, err := number.Parse(plainDigits(token.Value))
				require.NoError(t, err)
			}
		}
	})
}
