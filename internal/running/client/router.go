package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/emit/compose"
	"github.com/calcc-dev/calcc/internal/running/agents"
	"github.com/calcc-dev/calcc/internal/running/platform"
	"github.com/calcc-dev/calcc/internal/running/remote"
	"github.com/calcc-dev/calcc/internal/serving/server"
)

// patience is how long one request is tried again while the router is busy or away.
const patience = 30 * time.Second

// Router is the client of one router. It is safe for concurrent use.
type Router struct {
	base *url.URL
	key  string
	http *http.Client
	pace *pace
}

// NewRouter returns a client of the API under baseURL, which includes /v1 if the
// router wants it. The key may be empty.
func NewRouter(baseURL, key string) (*Router, error) {
	base, err := remote.ParseURL(baseURL)
	if err != nil {
		return nil, err
	}
	return &Router{base: base, key: strings.TrimSpace(key), http: remote.HTTP(), pace: newPace()}, nil
}

// Register registers an agent and returns its id.
func (r *Router) Register(ctx context.Context, registration platform.Registration) (string, error) {
	body, err := json.Marshal(registration)
	if err != nil {
		return "", err
	}
	var reply struct{ ID, AgentID string }
	if err := r.do(ctx, request{method: http.MethodPost, path: "agents", body: body, creates: true}, &reply); err != nil {
		return "", err
	}
	switch id := cmp.Or(reply.ID, reply.AgentID); {
	case id == "":
		return "", errors.New("the router accepted the agent but gave no id")
	case compose.IsAgentID(id) && id != r.key:
		return id, nil // whole, even if a short key happens to occur in it
	default:
		return r.quote(id), nil
	}
}

// Listed returns the declared agents with the tools that they registered. The route
// for that is not documented, so on a router without it any tool is accepted.
func (r *Router) Listed(declared map[string]ast.Agent) map[string]ast.Agent {
	listed := map[string]ast.Agent{}
	for name, agent := range declared {
		var once sync.Once
		var tools []ast.Tool
		listed[name] = ast.Agent{ID: agent.ID, Reads: agent.Reads, Excludes: agent.Excludes, Tools: func(ctx context.Context) ([]ast.Tool, error) {
			if _, err := agent.Tools(ctx); err != nil || agent.ID == "" {
				return nil, err
			}
			once.Do(func() {
				tools = r.tools(ctx, agent.ID)
				for i, tool := range tools {
					tools[i].ReadOnly = tool.ReadOnly || agent.Reads != nil && agent.Reads(tool.Name)
				}
			})
			return tools, nil
		}}
	}
	return listed
}

func (r *Router) tools(ctx context.Context, agentID string) (tools []ast.Tool) {
	const brief = 5 * time.Second
	ctx, cancel := context.WithTimeout(ctx, brief)
	defer cancel()
	var registered platform.Registration
	if body, _, err := r.try(ctx, request{method: http.MethodGet, path: "agents/" + agentID, hold: true}); err == nil && json.Unmarshal(body, &registered) == nil {
		for _, tool := range registered.Capabilities.Tools {
			tools = append(tools, agents.Signature(tool))
		}
	}
	return tools
}

type request struct {
	method, path string
	body         []byte
	// creates says that the request must not be acted on twice.
	creates bool
	// hold asks the router to wait a moment for the task, which it is free to ignore.
	hold bool
	// foundBy is the time until which a 404 may mean "not yet".
	foundBy time.Time
	// header, if not nil, is set to that of the reply.
	header *http.Header
}

// do makes a request, again if that is safe and may help, and decodes its answer into reply.
func (r *Router) do(ctx context.Context, req request, reply any) error {
	var last error
	body, err := backoff.Retry(ctx, func() ([]byte, error) {
		body, again, err := r.try(ctx, req)
		if err == nil {
			return body, nil
		}
		if ctx.Err() == nil || last == nil || errors.Is(err, errMayBeAccepted) {
			last = err
		}
		return nil, cmp.Or(again, backoff.Permanent(err))
	}, backoff.WithBackOff(remote.NewBackOff(50*time.Millisecond, 2*time.Second)), backoff.WithMaxElapsedTime(patience))
	if err != nil && ctx.Err() != nil && !errors.Is(last, context.Cause(ctx)) {
		last = fmt.Errorf("%w, and then %w", last, context.Cause(ctx))
	}
	if err == nil {
		last = nil
		if reply != nil && json.Unmarshal(body, reply) != nil {
			last = fmt.Errorf("the router's answer is not the JSON expected: %s", r.quote(string(body)))
			if req.creates {
				last = mayBeAccepted(last)
			}
		}
	}
	if last != nil {
		return fmt.Errorf("%s %s: %w", req.method, r.quote(remote.Shown(r.base.JoinPath(req.path))), last)
	}
	return nil
}

// try makes a request once. Beside an error it returns, if the request may be
// made again, an error that tells backoff when.
func (r *Router) try(ctx context.Context, req request) (body []byte, again, err error) {
	var sent atomic.Bool
	traced := httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteHeaders: func() { sent.Store(true) }})
	status, header, body, err := r.exchange(traced, req)
	if err != nil {
		if err = remote.Cause(err); ctx.Err() != nil {
			err = context.Cause(ctx)
		} else if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			err = errors.New("the router closed the connection")
		}
		switch {
		case !req.creates:
			return nil, err, err
		case sent.Load():
			return nil, nil, mayBeAccepted(err)
		}
		return nil, nil, err // no router there; better to say so at once
	}

	if status/100 == 2 {
		if req.header != nil {
			*req.header = header
		}
		return body, nil, nil
	}
	err = r.refusal(status, body)
	switch {
	case status >= 500 && req.creates:
		return nil, nil, mayBeAccepted(err)
	case status >= 500, status == http.StatusTooManyRequests:
		if wait, asked := remote.RetryAfter(header); asked {
			return nil, &backoff.RetryAfterError{Duration: wait}, err
		}
		return nil, err, err
	case status == http.StatusNotFound && time.Now().Before(req.foundBy):
		return nil, err, err
	}
	return nil, nil, err
}

func (r *Router) exchange(ctx context.Context, req request) (status int, header http.Header, body []byte, err error) {
	if err := r.pace.wait(ctx, req.creates); err != nil {
		return 0, nil, nil, err
	}
	request, err := http.NewRequestWithContext(ctx, req.method, r.base.JoinPath(req.path).String(), bytes.NewReader(req.body))
	if err != nil {
		return 0, nil, nil, err
	}
	if req.body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if r.key != "" {
		request.Header.Set("X-Api-Key", r.key)
	}
	if req.hold {
		request.Header.Set("Prefer", "wait=1")
	}
	reply, err := r.http.Do(request)
	if err != nil {
		return 0, nil, nil, err
	}
	defer reply.Body.Close()
	if strings.Contains(reply.Header.Get("Preference-Applied"), "wait") {
		r.pace.lift()
	}
	body, err = io.ReadAll(reply.Body)
	return reply.StatusCode, reply.Header, body, err
}

func (r *Router) refusal(status int, body []byte) error {
	var problem server.Problem
	if json.Unmarshal(body, &problem) != nil || problem.Message == "" {
		problem.Message = string(body)
	}
	message := fmt.Sprintf("%d %s", status, http.StatusText(status))
	switch {
	case status == http.StatusUnauthorized:
		message += "; set CALCC_API_KEY to a key that the router accepts"
	case status/100 == 3:
		message += "; calcc follows no redirect, so give the final URL"
	case problem.Message != "":
		message += ": " + r.quote(problem.Message)
	}
	return refusal{status, message}
}

// refusal is a reply that is not a success.
type refusal struct {
	status  int
	message string
}

func (r refusal) Error() string { return r.message }

var errMayBeAccepted = errors.New("the request may have been accepted, so it was not sent again")

func mayBeAccepted(err error) error { return fmt.Errorf("%w; %w", err, errMayBeAccepted) }

// quote makes the router's text fit for an error, even if it repeats the key.
func (r *Router) quote(text string) string { return remote.Redactor{r.key}.Quote(text) }
