package remote

import (
	"context"
	"net"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNewConnectionsStayWithinABacklog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dial := withinBacklog(func(context.Context, string, string) (net.Conn, error) {
			ours, theirs := net.Pipe()
			return ours, theirs.Close()
		})
		start := time.Now()
		open := func(address string) net.Conn {
			conn, err := dial(t.Context(), "tcp", address)
			require.NoError(t, err)
			return conn
		}
		for range maxUnaccepted - 1 {
			open("a")
		}
		_, _ = open("a").Read(nil)
		open("a")
		open("b")
		assert.Zero(t, time.Since(start), "one that was heard from has left its place")
		open("a")
		assert.Equal(t, acceptedAfter, time.Since(start))

		start = time.Now()
		for range maxUnaccepted + 1 {
			_, err := dial(asRepeatable(t.Context()), "tcp", "c")
			require.NoError(t, err)
		}
		assert.Equal(t, repeatableAfter, time.Since(start))
	})
}
