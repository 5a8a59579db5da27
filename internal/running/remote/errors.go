package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
)

// ErrInTransit is wrapped by the error of a call that a network or a gateway lost, so that it may well succeed again.
var ErrInTransit = errors.New("the call failed in transit")

// errSessionLost says that the agent did not act on a request, and would in a new session.
var errSessionLost = errors.New("the agent no longer knows the session")

// lost marks a request that got no answer. Any other error of a connection is the agent's own word.
type lost struct{ error }

func (l lost) Unwrap() error { return l.error }

// verdict is a JSON-RPC error that an agent answered with.
type verdict struct{ cause *jsonrpc.Error }

func (v verdict) Error() string { return v.cause.Message }

// gaveUp is true of the errors with which the TypeScript SDK, in a proxy, stops waiting for the tool behind it.
func gaveUp(err error) bool {
	const connectionClosed, requestTimeout = -32000, -32001
	v, ok := errors.AsType[verdict](err)
	return ok && (v.cause.Code == connectionClosed || v.cause.Code == requestTimeout)
}

var errAnswersLater = errors.New("the agent will answer later, and the platform does not document how")

// statusError is an HTTP reply that holds no answer.
type statusError struct {
	status int
	detail string
	oauth  bool // it says where to sign in
}

func (s statusError) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("%d %s: %s", s.status, http.StatusText(s.status), strings.TrimSpace(s.detail)), ": ")
}

func wantsKey(status int) bool {
	return status == http.StatusUnauthorized || status == http.StatusForbidden
}

// explained is an error in words that are short, and safe to show.
type explained struct {
	text   string
	causes []error
}

func (e explained) Error() string   { return e.text }
func (e explained) Unwrap() []error { return e.causes }

var anyURL = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`https?://(\\"|[^\s"])+`) })

// oversized is how net/http, bufio and the SDK each say that a reply is past its bound.
var oversized = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`request body too large|token too long|exceed.* (size|length|bytes)`)
})

// explain makes a connection's error a dispatch.Caller's, free of keys. Where it was lost, doing says in what.
func (a Address) explain(ctx context.Context, doing string, err error) error {
	if _, isLost := errors.AsType[lost](err); !isLost {
		refusal := explained{text: a.Private.Quote(err.Error())}
		if !errors.Is(err, errAnswersLater) && !gaveUp(err) {
			refusal.causes = []error{ast.ErrRefused}
		}
		return refusal
	}
	// The SDK does not always wrap a cause, so only the text can be relied on.
	text := Cause(err).Error()
	refusal, refused := errors.AsType[statusError](err)
	tooLarge := oversized().MatchString(text)
	switch {
	case ctx.Err() != nil:
		text = context.Cause(ctx).Error()
	case tooLarge:
		text = fmt.Sprintf("its reply is larger than %d MiB", maxReply>>20)
	case refused:
		text = refusal.Error()
	case strings.HasSuffix(text, io.EOF.Error()), strings.HasSuffix(text, syscall.EPIPE.Error()):
		text = "it closed the connection"
	}
	if last, ok := errors.AsType[lastWords](err); ok {
		text += ", after saying: " + last.said
	}
	text = a.Private.Quote(anyURL().ReplaceAllStringFunc(text, Origin))
	if refusal.oauth {
		text += "; it signs users in with OAuth, which calcc does not do, so it needs an access token, or a local bridge that signs in"
	}
	if wantsKey(refusal.status) && a.KeyAdvice != "" {
		text += "; " + a.KeyAdvice
	}
	causes := []error{dispatch.ErrNoAnswer, err}
	network, _ := errors.AsType[*net.OpError](err)
	if wantsKey(refusal.status) || refusal.status == http.StatusTooManyRequests || errors.Is(err, errSessionLost) || network != nil && network.Op == "dial" {
		causes = append(causes, dispatch.ErrNotMade)
	}
	if a.Command == nil && ctx.Err() == nil && !tooLarge && refusal.status/100 != 4 {
		causes = append(causes, ErrInTransit)
	}
	return explained{dispatch.ErrNoAnswer.Error() + ": " + doing + text, causes}
}
