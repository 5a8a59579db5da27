package arith

import (
	"math/big"
	"math/rand/v2"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestPlainNumbersReadAsMathBigDoes(t *testing.T) {
	const alphabet = "0123456789012345678901234567890123456789...-+/:e "
	r, plain := rand.New(rand.NewPCG(1, 2)), regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)$`)
	for range 20_000 {
		text := make([]byte, r.IntN(smallDigits+1))
		for i := range text {
			text[i] = alphabet[r.IntN(len(alphabet))]
		}
		v, ok := ParsePlain(string(text))
		require.Equal(t, plain.Match(text), ok, "%q", text)
		if ok {
			want, _ := new(big.Rat).SetString(string(text))
			require.Equal(t, want.String(), v.rat().String(), "%q", text)
		}
	}
}
