package llm_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/internal/conversation/llm"
	"github.com/calcc-dev/calcc/internal/conversation/llm/llmtest"
)

const key = "sk-a-key-for-tests"

func ask(t *testing.T, path string, endpoint http.HandlerFunc) (string, error) {
	server := httptest.NewServer(endpoint)
	defer server.Close()
	model, err := llm.New(server.URL+path, "small", key+"\n")
	require.NoError(t, err)
	return model.Reply(t.Context(), "instructions", []string{"question"})
}

func completion(content, finish string) string {
	return fmt.Sprintf(`{"choices": [{"message": {"content": %q}, "finish_reason": %q}]}`, content, finish)
}

func TestRouteIsAddedToTheURL(t *testing.T) {
	for given, want := range map[string]string{
		"":                     "/chat/completions",
		"/v1/":                 "/v1/chat/completions",
		"/v1/chat/completions": "/v1/chat/completions",
		"/v1?version=2":        "/v1/chat/completions?version=2",
	} {
		reply, err := ask(t, given, func(w http.ResponseWriter, r *http.Request) {
			assert.Equal(t, want, r.RequestURI)
			fmt.Fprint(w, completion("1 + 2 # "+r.Header.Get("Authorization"), "stop"))
		})
		assert.NoError(t, err)
		assert.Equal(t, "1 + 2 # Bearer [key]", reply)
	}
}

func TestFailures(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{401, `{"error": {"message": "sk-a-key***ests is wrong"}}`, "401 Unauthorized: set CALCC_LLM_API_KEY"},
		{404, `{"error": {"message": "no model for ` + key + `"}}`, "404 Not Found: no model for [key]"},
		{400, "bad \x1b[2J ?token=in-the-query", "400 Bad Request: bad �[2J ?[key]"},
		{404, `{"error": "no such model"}`, "404 Not Found: no such model"},
		{422, `{"error": {"code": 7}}`, `422 Unprocessable Entity: {"error": {"code": 7}}`},
		{307, "", "follows no redirect"},
		{200, "<html>", "no chat completion came"},
		{200, `{}`, "holds no reply"},
		{200, completion("10 - 3", "length"), "cut short"},
		{200, completion("10 - 3", "error"), `cut short, with the reason "error"`},
		{200, completion("10 - 3", "model_length"), "cut short"},
		{200, `{"error": {"code": 502, "message": "no provider for ` + key + `"}}`, "it reports an error: no provider for [key]"},
		{200, `{"choices": [{"message": {"content": "10"}, "error": {"message": "overloaded"}}]}`, "it reports an error: overloaded"},
	} {
		var requests atomic.Int32
		_, err := ask(t, "/v1?token=in-the-query", func(w http.ResponseWriter, _ *http.Request) {
			requests.Add(1)
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		})
		require.ErrorAs(t, err, new(*llm.Error))
		assert.ErrorContains(t, err, c.want)
		assert.NotRegexp(t, "sk-a-key|in-the-query", err.Error())
		assert.EqualValues(t, 1, requests.Load(), c.want)
	}
}

func TestBusyEndpointIsAskedAgain(t *testing.T) {
	for _, body := range []string{"", `{"error": "the model is loading"}`} {
		var wasBusy atomic.Bool
		reply, err := ask(t, "", func(w http.ResponseWriter, _ *http.Request) {
			if !wasBusy.Swap(true) {
				http.Error(w, body, http.StatusServiceUnavailable)
				return
			}
			fmt.Fprint(w, completion("1 + 2", "stop"))
		})
		assert.NoError(t, err, body)
		assert.Equal(t, "1 + 2", reply)
	}
}

// The wait is longer than all of the usual back-off, and an early request is refused again.
func TestRetryAfterIsHonoured(t *testing.T) {
	var requests atomic.Int32
	free := sync.OnceValue(func() time.Time { return time.Now().Add(2 * time.Second) })
	reply, err := ask(t, "", func(w http.ResponseWriter, _ *http.Request) {
		if requests.Add(1); time.Now().Before(free()) {
			w.Header().Set("Retry-After", "2")
			http.Error(w, `{"error": {"message": "slow down"}}`, http.StatusTooManyRequests)
			return
		}
		fmt.Fprint(w, completion("1 + 2", "stop"))
	})
	assert.NoError(t, err)
	assert.Equal(t, "1 + 2", reply)
	assert.EqualValues(t, 2, requests.Load())
}

func TestLongRetryAfterIsReportedAtOnce(t *testing.T) {
	for _, wait := range []string{"3600", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)} {
		_, err := ask(t, "", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", wait)
			http.Error(w, `{"error": "out of quota"}`, http.StatusTooManyRequests)
		})
		assert.ErrorContains(t, err, "429 Too Many Requests: out of quota; retry after ")
	}
}

func TestContentInParts(t *testing.T) {
	reply, err := ask(t, "", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"choices": [{"finish_reason": "stop", "message": {"role": "assistant", "tool_calls": null, "content": [
			{"type": "thinking", "thinking": [{"type": "text", "text": "perhaps 3 + 4"}], "closed": true},
			{"type": "text", "text": "1"}, {"type": "thinking", "thinking": []}, {"type": "text", "text": "0 + 2"}]}}]}`)
	})
	assert.NoError(t, err)
	assert.Equal(t, "10 + 2", reply)
}

func TestEmptyReplyCanBeAnswered(t *testing.T) {
	reply, err := llmtest.Start(t, "1 + 2").Model.Reply(t.Context(), "instructions", []string{"question", "", "try again"})
	assert.NoError(t, err)
	assert.Equal(t, "1 + 2", reply)
}
