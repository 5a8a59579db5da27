package batch_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/internal/command/batch"
)

const maxLine = 10_000

func echo(dst []byte, line string, number int) ([]byte, bool) {
	if len(line) > maxLine {
		return fmt.Appendf(dst, "%d too long", number), false
	}
	return fmt.Appendf(dst, "%d %s", number, line), true
}

func TestOneLineForEach(t *testing.T) {
	longest := strings.Repeat("x", maxLine)
	input := "a\r\n\n  \t\r" + longest + "\r\n" + longest + "x\n" + strings.Repeat(" ", 9*maxLine) + "x\nb"
	for _, r := range []io.Reader{strings.NewReader(input), iotest.OneByteReader(strings.NewReader(input)), iotest.DataErrReader(strings.NewReader(input))} {
		var out strings.Builder
		bad, err := batch.Run(&out, r, 2, maxLine, echo)
		require.NoError(t, err)
		assert.Equal(t, 2, bad)
		assert.Equal(t, "1 a\n\n\n4 "+longest+"\n5 too long\n6 too long\n7 b\n", out.String())
	}
}

func TestOrderIsKept(t *testing.T) {
	var in, want, got strings.Builder
	padding := strings.Repeat("-", 500) // so that one read gives several pieces
	for i := range 10_000 {
		fmt.Fprintf(&in, "%d\n", i)
		fmt.Fprintf(&want, "%s%d %d\n", padding, i+1, i)
	}
	_, err := batch.Run(&got, strings.NewReader(in.String()), 2, maxLine, func(dst []byte, line string, number int) ([]byte, bool) {
		return echo(append(dst, padding...), line, number)
	})
	require.NoError(t, err)
	assert.Zero(t, strings.Compare(want.String(), got.String()))
}

func TestAnswersComeAtOnce(t *testing.T) {
	questions, ask := io.Pipe()
	hear, answers := io.Pipe()
	go func() {
		_, err := batch.Run(answers, questions, 2, maxLine, echo)
		answers.CloseWithError(err)
	}()
	heard := bufio.NewScanner(hear)
	for _, turn := range [][2]string{{"a\nb", "1 a"}, {"c\n", "2 bc"}} {
		_, err := io.WriteString(ask, turn[0])
		require.NoError(t, err)
		require.True(t, heard.Scan())
		assert.Equal(t, turn[1], heard.Text())
	}
	ask.CloseWithError(errors.New("lost"))
	assert.False(t, heard.Scan())
	assert.EqualError(t, heard.Err(), "lost")
}

func TestClosedOutputEndsTheRun(t *testing.T) {
	r, w := io.Pipe()
	require.NoError(t, r.Close())
	_, err := batch.Run(w, strings.NewReader(strings.Repeat("a\n", 1e6)), 2, maxLine, echo)
	assert.ErrorIs(t, err, io.ErrClosedPipe)
}
