// Package remote talks to the hosts that a user names: it has the HTTP client
// for all of them, and [Agent], behind which lie all the differences between agents:
// MCP over stdio, streamable HTTP or SSE, and the platform's two plainer kinds.
//
// It follows no redirect to another host, bounds what it reads, sends no credential of its own,
// and keeps those of an [Address] out of its errors.
package remote

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/calcc-dev/calcc/internal/library/shorten"
)

// maxReply is the size in bytes of the largest reply that is read.
const maxReply = 16 << 20

// HTTP returns the process's client.
func HTTP() *http.Client { return httpClient() }

var httpClient = sync.OnceValue(func() *http.Client {
	return &http.Client{
		Transport: boundedReplies{connections()},
		// Go would carry X-Api-Key along to wherever a redirect points.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
})

var connections = sync.OnceValue(func() http.RoundTripper {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	// A round of a plan is many calls to one host; the default keeps two connections.
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = 1024, 256
	// Node and uvicorn close a connection that has idled for 5 seconds. A call sent just then
	// is lost, and cannot be repeated, so we let go first.
	transport.IdleConnTimeout = 4 * time.Second
	// Many compositions and a slow agent must not use up the process's sockets.
	transport.MaxConnsPerHost = 4096
	transport.DialContext = withinBacklog(transport.DialContext)
	return transport
})

type boundedReplies struct{ http.RoundTripper }

func (t boundedReplies) RoundTrip(request *http.Request) (*http.Response, error) {
	reply, err := t.RoundTripper.RoundTrip(request)
	if err == nil {
		reply.Body = http.MaxBytesReader(nil, reply.Body, maxReply)
	}
	return reply, err
}

// ParseURL reads an absolute http or https URL. Its error does not quote the text.
func ParseURL(text string) (*url.URL, error) {
	parsed, err := url.Parse(text)
	if err != nil || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, errors.New("expected a URL that starts with http:// or https://")
	}
	return parsed, nil
}

// Origin returns the scheme and host of a URL, or nothing if it is not one. It is
// all that is shown of an agent's address, since some hosts put a key in the path.
func Origin(address string) string {
	parsed, err := ParseURL(address)
	if err != nil {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}

// Shown returns a URL without its user and query, which may hold a credential.
func Shown(u *url.URL) string {
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

// Cause returns what went wrong with a request, without net/http's quotation of the whole URL.
func Cause(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}

// Excerpt makes a peer's text fit in an error: one line, of bounded length, that
// cannot drive a terminal.
func Excerpt(text string) string { return OneLine(text, 300) }

// OneLine is an Excerpt of some length.
func OneLine(text string, length int) string {
	short := shorten.End(strings.Join(strings.Fields(text), " "), length)
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return unicode.ReplacementChar
	}, short)
}
