package remote

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// busyPatience is how long a request is offered again to an agent that is busy.
const busyPatience = time.Minute

// link carries every request of one connection over HTTP. It adds the address's
// headers, waits out a busy agent, and names the refusals that the SDK would not.
type link struct {
	endpoint *url.URL
	header   http.Header
	client   *http.Client

	version atomic.Pointer[string]     // of MCP, once a handshake has settled it
	first   atomic.Pointer[firstReply] // which shows the kind of agent
	streams atomic.Bool                // a GET has been answered with an event stream
}

type firstReply struct {
	status int
	body   []byte // nil for an event stream
}

func newLink(address Address) (*link, error) {
	endpoint, err := ParseURL(address.URL)
	if err != nil {
		return nil, err
	}
	// The tutorial's agent knows its clients by this header.
	l := &link{endpoint: endpoint, header: http.Header{"X-Session-Id": {rand.Text()}}}
	maps.Copy(l.header, address.Header)
	// Python's servers send /mcp on to /mcp/.
	l.client = &http.Client{Transport: l, CheckRedirect: func(next *http.Request, before []*http.Request) error {
		if !keepsMethod(next.Response.StatusCode) || !l.owns(next.URL) || len(before) > 1 {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	return l, nil
}

// owns reports whether a URL is at the host that the user named, and so may be sent its headers.
func (l *link) owns(u *url.URL) bool {
	return u.Scheme == l.endpoint.Scheme && strings.EqualFold(u.Host, l.endpoint.Host)
}

func keepsMethod(status int) bool {
	return status == http.StatusTemporaryRedirect || status == http.StatusPermanentRedirect
}

func (l *link) agree(version string) { l.version.Store(&version) }

func (l *link) RoundTrip(request *http.Request) (*http.Response, error) {
	if !l.owns(request.URL) {
		return nil, errors.New("it asks for messages at another host than the one named: " + Origin(request.URL.String()))
	}
	reply, err := l.sendWhenFree(request)
	if err != nil {
		return nil, err
	}
	failed := reply.StatusCode/100 != 2
	if !failed && strings.HasPrefix(reply.Header.Get("Content-Type"), "text/event-stream") {
		l.first.CompareAndSwap(nil, &firstReply{status: reply.StatusCode})
		if request.Method == http.MethodGet { // it carries every answer, and the SDK bounds each
			l.streams.Store(true)
			return reply, nil
		}
	}
	reply.Body = http.MaxBytesReader(nil, reply.Body, maxReply)
	if !failed && l.first.Load() != nil || keepsMethod(reply.StatusCode) {
		return reply, nil
	}

	body, err := readBody(reply)
	if err != nil {
		return nil, err
	}
	l.first.CompareAndSwap(nil, &firstReply{reply.StatusCode, body})
	switch status := reply.StatusCode; {
	case wantsKey(status), status == http.StatusTooManyRequests:
		challenge := strings.ToLower(strings.Join(reply.Header.Values("WWW-Authenticate"), " "))
		return nil, statusError{status, string(body), strings.Contains(challenge, "resource_metadata") || strings.Contains(challenge, "oauth")}
	case request.Header.Get("Mcp-Session-Id") != "" && sessionIsLost(status, body):
		return nil, errSessionLost
	case status >= http.StatusInternalServerError && l.version.Load() != nil: // the SDK would drop the agent's reason
		return nil, statusError{status: status, detail: string(body)}
	}
	reply.Body = io.NopCloser(bytes.NewReader(body))
	return reply, nil
}

// sessionIsLost reads a refusal of a request in a session. MCP asks for a 404,
// and servers built from the TypeScript SDK's examples give a 400.
func sessionIsLost(status int, body []byte) bool {
	return status == http.StatusNotFound || status == http.StatusBadRequest && bytes.Contains(bytes.ToLower(body), []byte("session id"))
}

// sendWhenFree sends a request again after a 429, which says that it was not acted on.
func (l *link) sendWhenFree(request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	giveUp := time.Now().Add(busyPatience)
	if deadline, ok := ctx.Deadline(); ok && deadline.Before(giveUp) {
		giveUp = deadline
	}
	pauses := NewBackOff(100*time.Millisecond, 2*time.Second)
	for {
		attempt := request.Clone(ctx)
		maps.Copy(attempt.Header, l.header)
		if version := l.version.Load(); version != nil {
			attempt.Header.Set("Mcp-Protocol-Version", *version)
		}
		if request.GetBody != nil {
			attempt.Body, _ = request.GetBody() // every body is bytes in memory
		}
		reply, err := connections().RoundTrip(attempt)
		if err != nil || reply.StatusCode != http.StatusTooManyRequests {
			return reply, err
		}
		pause, asked := RetryAfter(reply.Header)
		if !asked {
			pause = pauses.NextBackOff()
		}
		if time.Now().Add(pause).After(giveUp) {
			return reply, nil
		}
		reply.Body.Close()
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func readBody(reply *http.Response) ([]byte, error) {
	defer reply.Body.Close()
	return io.ReadAll(reply.Body)
}

// NewBackOff returns pauses that grow from first to longest.
func NewBackOff(first, longest time.Duration) *backoff.ExponentialBackOff {
	return &backoff.ExponentialBackOff{InitialInterval: first, MaxInterval: longest, Multiplier: 1.5, RandomizationFactor: 0.25}
}
