package chat

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/coder/websocket"

	"github.com/calcc-dev/calcc/internal/running/remote"
)

const (
	keyParameter = "api-key"
	// A connection that lasted this long was a good one, and the back-off starts afresh.
	steady = 5 * time.Second
)

// Link is the way to one room. No error or log line of it holds the key.
type Link struct {
	url *url.URL
	key string
}

// NewLink finds a room on the platform whose router is at baseURL. The key may be empty.
func NewLink(baseURL, room, key string) (*Link, error) {
	base, err := remote.ParseURL(baseURL)
	if err != nil {
		return nil, err
	}
	if strings.Trim(room, ".") == "" {
		return nil, errors.New("expected the id of a room")
	}
	// The platform shows its router both with /v1 and without, and its rooms only without.
	base.Path, base.RawPath = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), "/v1")+"/", ""
	link := &Link{url: base.JoinPath(RoomsPath, url.PathEscape(room)), key: strings.TrimSpace(key)}
	if link.key == "" {
		link.key = base.Query().Get(keyParameter)
	}
	return link, nil
}

// String returns the room's URL without the key.
func (l *Link) String() string { return l.quote(remote.Shown(l.url)) }

// hold stays in the room as an agent, joining again whenever the connection is
// lost. It gives use each connection, and the server's time. It returns nil when
// ctx ends, and an error if trying again cannot help.
func (l *Link) hold(ctx context.Context, agentID string, log *log.Logger, use func(*websocket.Conn, time.Time) error) error {
	delays := &backoff.ExponentialBackOff{
		InitialInterval: 100 * time.Millisecond, MaxInterval: 10 * time.Second, Multiplier: 1.5, RandomizationFactor: 0.25,
	}
	delays.Reset()
	hasJoined, lastFailure := false, ""
	for {
		conn, reply, err := l.dial(ctx, agentID)
		switch {
		case err == nil:
			log.Printf("joined %s", l)
			hasJoined, lastFailure = true, ""
			since := time.Now()
			if err = use(conn, reply.now); errors.Is(err, io.EOF) {
				err = errors.New("the server closed the connection")
			}
			if time.Since(since) > steady {
				delays.Reset()
			}
		case isFinal(reply.status, hasJoined):
			return fmt.Errorf("cannot join %s: %s", l, l.quote(err.Error()))
		}
		if ctx.Err() != nil {
			return nil
		}
		if failure := l.quote(err.Error()); failure != lastFailure {
			log.Printf("not in the room, and trying again: %s", failure)
			lastFailure = failure
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(delays.NextBackOff()):
		}
	}
}

// isFinal judges the status of a refusal, which is 0 if no server answered. A
// room that was there before may be missing only while its server restarts.
func isFinal(status int, hasJoined bool) bool {
	isBusy := status == 0 || status == http.StatusTooManyRequests || status >= 500
	return status == http.StatusUnauthorized || status == http.StatusForbidden || !hasJoined && !isBusy
}

// handshake is how a server answered.
type handshake struct {
	status int
	now    time.Time // by its clock, if it says
}

func (l *Link) dial(ctx context.Context, agentID string) (*websocket.Conn, handshake, error) {
	address := *l.url
	query := address.Query()
	query.Set(agentParameter, agentID)
	if l.key != "" {
		query.Set(keyParameter, l.key)
	}
	address.RawQuery = query.Encode()

	// remote.HTTP itself would not do, since it bounds the reply, which here is the connection.
	client := &http.Client{CheckRedirect: remote.HTTP().CheckRedirect, Timeout: peerPatience}
	conn, reply, err := websocket.Dial(ctx, address.String(), &websocket.DialOptions{HTTPClient: client}) //nolint:bodyclose // Dial does
	if reply == nil {
		return nil, handshake{}, remote.Cause(err)
	}
	status := reply.StatusCode
	if err == nil {
		now, err := http.ParseTime(reply.Header.Get("Date"))
		if err != nil {
			now = time.Now()
		}
		return conn, handshake{status, now}, nil
	}
	advice := "no chat room is there"
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		advice = "set CALCC_API_KEY to a key that the server accepts"
	case status/100 == 3:
		advice = "calcc follows no redirect, so give the final URL"
	case !isFinal(status, false):
		advice = "the server is not ready"
	}
	return nil, handshake{status: status}, fmt.Errorf("%d %s; %s", status, http.StatusText(status), advice)
}

// quote makes text fit for a log, even if a server has repeated the key in it.
func (l *Link) quote(text string) string { return remote.Redactor{l.key}.Quote(text) }
