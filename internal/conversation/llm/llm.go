// Package llm talks to the OpenAI-compatible endpoint that a user named.
//
// There is no default endpoint. No redirect is followed, and neither the key nor
// the URL's query appears in an error or a reply.
package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/sashabaranov/go-openai"

	"github.com/calcc-dev/calcc/internal/running/platform"
	"github.com/calcc-dev/calcc/internal/running/remote"
)

const (
	route    = "chat/completions"
	patience = 2 * time.Minute // a local model may have to be loaded first
	attempts = 3               // while the endpoint says that it is busy
	// A key shorter than this is a placeholder for a server that wants none, and
	// could be part of any expression.
	shortestKey = 8
)

// Error is the endpoint's failure to give a reply.
type Error struct{ message string }

func (e *Error) Error() string { return e.message }

// Model is one model at one endpoint. It is safe for concurrent use.
type Model struct {
	name     string
	secrets  remote.Redactor
	endpoint *url.URL
	api      *openai.Client
}

// New returns the model of that name under baseURL, which usually ends in /v1.
// The key may be empty.
func New(baseURL, name, key string) (*Model, error) {
	endpoint, err := remote.ParseURL(baseURL)
	if err != nil {
		return nil, err
	}
	if !strings.HasSuffix(endpoint.Path, "/"+route) {
		endpoint.Path = strings.TrimRight(endpoint.Path, "/") + "/" + route
	}
	key = strings.TrimSpace(key)
	config := openai.DefaultConfig(key)
	config.BaseURL, config.HTTPClient = "", sendTo{endpoint}
	secrets := slices.DeleteFunc([]string{key, endpoint.RawQuery}, func(secret string) bool { return len(secret) < shortestKey })
	return &Model{name: name, secrets: secrets, endpoint: endpoint, api: openai.NewClientWithConfig(config)}, nil
}

// sendTo addresses the library's requests, since it would append the route to a URL's query.
type sendTo struct{ endpoint *url.URL }

func (s sendTo) Do(request *http.Request) (*http.Response, error) {
	request.URL = s.endpoint
	reply, err := remote.HTTP().Do(request)
	if err != nil || reply.StatusCode >= http.StatusBadRequest {
		return reply, err
	}
	defer reply.Body.Close()
	if reply.StatusCode/100 == 3 {
		return nil, errors.New("calcc follows no redirect, so give the final URL")
	}
	body, err := io.ReadAll(reply.Body)
	sent := *reply
	sent.Body = io.NopCloser(bytes.NewReader(body))
	return &sent, cmp.Or(err, faultIn(body))
}

// fault is an error that came under status 200, as OpenRouter sends one once it has begun to answer.
type fault struct{ error }

// faultIn returns the fault in a completion, which the library would pass over, or nil.
func faultIn(body []byte) error {
	var completion struct {
		Error   any
		Choices []struct{ Error any }
	}
	_ = json.Unmarshal(body, &completion) // the library refuses what is malformed
	if completion.Error == nil && len(completion.Choices) > 0 {
		completion.Error = completion.Choices[0].Error
	}
	if completion.Error == nil || completion.Error == "" {
		return nil
	}
	return fault{errors.New("it reports an error: " + platform.Message(completion.Error))}
}

// Reply returns what the model says next. The turns alternate between the user
// and the model, and start and end with the user. Any error is an *Error.
func (m *Model) Reply(ctx context.Context, instructions string, turns []string) (string, error) {
	request := openai.ChatCompletionRequest{
		Model:    m.name,
		Messages: []openai.ChatCompletionMessage{{Role: openai.ChatMessageRoleSystem, Content: instructions}},
	}
	roles := [2]string{openai.ChatMessageRoleUser, openai.ChatMessageRoleAssistant}
	for i, turn := range turns {
		if strings.TrimSpace(turn) == "" {
			turn = "(nothing)" // the library would leave out its content, which endpoints refuse
		}
		request.Messages = append(request.Messages, openai.ChatCompletionMessage{Role: roles[i%2], Content: turn})
	}

	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("no reply in %v", patience))
	defer cancel()
	try := func() (string, error) { return m.try(ctx, request) }
	reply, err := backoff.Retry(ctx, try, backoff.WithMaxTries(attempts), backoff.WithMaxElapsedTime(patience))
	if err != nil {
		return "", &Error{fmt.Sprintf("the model at %s: %s", m.secrets.Hide(remote.Shown(m.endpoint)), m.secrets.Quote(err.Error()))}
	}
	return m.secrets.Hide(reply), nil
}

func (m *Model) try(ctx context.Context, request openai.ChatCompletionRequest) (string, error) {
	response, err := m.api.CreateChatCompletion(ctx, request)
	// A RequestError comes first, since it may wrap an empty APIError.
	if refusal, ok := errors.AsType[*openai.RequestError](err); ok {
		return "", refused(refusal.HTTPStatusCode, response.Header(), complaint(refusal.Body))
	}
	if refusal, ok := errors.AsType[*openai.APIError](err); ok {
		return "", refused(refusal.HTTPStatusCode, response.Header(), refusal.Message)
	}
	if reported, ok := errors.AsType[fault](err); ok {
		return "", backoff.Permanent(reported)
	}
	if _, unsent := errors.AsType[*url.Error](err); !unsent && err != nil {
		return "", backoff.Permanent(fmt.Errorf("no chat completion came: %w", err))
	}
	switch {
	case err != nil:
		err = remote.Cause(err)
	case len(response.Choices) == 0:
		err = errors.New("the answer holds no reply")
	case !isWhole(response.Choices[0].FinishReason): // half an expression may well parse
		err = fmt.Errorf("the reply was cut short, with the reason %q", response.Choices[0].FinishReason)
	default:
		return text(response.Choices[0].Message), nil
	}
	return "", backoff.Permanent(err)
}

// isWhole is true of the words by which endpoints say that the model had no more to say. Some give none.
func isWhole(reason openai.FinishReason) bool {
	return slices.Contains([]string{"", "stop", "eos", "eos_token", "end_turn", "stop_sequence", "complete"}, strings.ToLower(string(reason)))
}

// text returns what a message says. A reasoning model may send that in parts, among its thoughts.
func text(message openai.ChatCompletionMessage) string {
	parts := []string{message.Content}
	for _, part := range message.MultiContent {
		if part.Type == openai.ChatMessagePartTypeText {
			parts = append(parts, part.Text)
		}
	}
	return strings.Join(parts, "")
}

// complaint returns the words of an error's body that is not in OpenAI's form.
func complaint(body []byte) string {
	var plain struct{ Error string }
	if json.Unmarshal(body, &plain) != nil || plain.Error == "" {
		return string(body)
	}
	return plain.Error
}

// refused words a refusal, and marks it as final unless the endpoint is only busy.
func refused(status int, header http.Header, message string) error {
	if status == http.StatusUnauthorized {
		message = "set CALCC_LLM_API_KEY to a key that it accepts" // its own words may quote part of the key
	}
	err := fmt.Errorf("%d %s: %s", status, http.StatusText(status), message)
	if status != http.StatusTooManyRequests && status < 500 {
		return backoff.Permanent(err)
	}
	if wait, asked := remote.RetryAfter(header); asked {
		return fmt.Errorf("%w; %w", err, &backoff.RetryAfterError{Duration: wait})
	}
	return err
}
