package remote

import (
	"context"
	"net"
	"sync"
	"time"
)

// A server's kernel queues only so many connections for it, often 128. Past that, one can look
// open from here and then be reset or ignored, and nobody can say whether its call was made.
const (
	// maxUnaccepted is how many connections to one address may be waiting for their first byte.
	maxUnaccepted = 100
	// acceptedAfter is when silence is put down to a slow tool, and no longer to that queue.
	acceptedAfter = time.Second
	// repeatableAfter takes its place for a call that is made again if it is lost: it gives the server a turn, and no more.
	repeatableAfter = 5 * time.Millisecond
)

type dialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

// withinBacklog makes dial wait while an address has maxUnaccepted connections that its server may not have accepted.
func withinBacklog(dial dialFunc) dialFunc {
	var queues sync.Map // an address to a channel that holds a token for each
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		found, _ := queues.LoadOrStore(address, make(chan struct{}, maxUnaccepted))
		queue := found.(chan struct{})
		select {
		case queue <- struct{}{}:
		case <-ctx.Done():
			return nil, &net.OpError{Op: "dial", Net: network, Err: ctx.Err()}
		}
		leave := sync.OnceFunc(func() { <-queue })
		conn, err := dial(ctx, network, address)
		if err != nil {
			leave()
			return nil, err
		}
		hold := acceptedAfter
		if ctx.Value(repeatable{}) != nil {
			hold = repeatableAfter
		}
		time.AfterFunc(hold, leave)
		return queued{conn, leave}, nil
	}
}

// queued is a connection that gives up its place when a read ends. The transport is always reading, so that includes its close.
type queued struct {
	net.Conn
	leave func()
}

func (q queued) Read(p []byte) (int, error) {
	defer q.leave()
	return q.Conn.Read(p)
}
