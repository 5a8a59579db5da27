package platform

import (
	"encoding/json"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/calcc-dev/calcc/internal/running/dispatch"
)

func read(body []byte) (string, error) {
	var task Task
	if err := json.Unmarshal(body, &task); err != nil {
		return "", err
	}
	status, err := task.Read()
	return string(status.State) + " " + status.Text, err
}

var dialects = map[string]string{
	`{"state": "pending"}`:  "pending ",
	`{"status": "running"}`: "executing ",
	`{"state": "completed", "result": {"type": "tool", "data": {"content": [{"type": "text", "text": "12"}]}}}`:  "completed 12",
	`{"state": "completed", "result": {"type": "tool", "data": {"content": [{"text": "no"}], "isError": true}}}`: "failed no",
	`{"state": "failed", "result": {"type": "error", "error": "why"}}`:                                           "failed why",
	`{"status": "completed", "result": {"0": 0}}`:                                                                "completed 0",
	`{"status": "completed", "result": {"0": "12"}}`:                                                             "completed 12",
	`{"status": "completed", "result": {"0": null}}`:                                                             "completed null",
	`{"state": "completed", "result": {"data": {"content": [{"text": "7"}, {"text": "8"}]}}}`:                    `completed [7,8]`,
	`{"status": "failed"}`: "failed the router gave no reason",
	`{"status": "failed", "error": {"message": "why", "code": "C"}}`: "failed why",
}

func TestReadsEachDialect(t *testing.T) {
	for body, want := range dialects {
		got, err := read([]byte(body))
		require.NoError(t, err, body)
		assert.Equal(t, want, got, body)
	}
	for _, body := range []string{`{}`, `{"state": "resting"}`, `{"state": "completed"}`, `{"state": "completed", "result": {"1": 5}}`} {
		_, err := read([]byte(body))
		require.Error(t, err, body)
	}
}

// Any text may be a reply, and any text may be an agent's answer, which must come back as it was.
func FuzzTask(f *testing.F) {
	for body := range dialects {
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = read([]byte(text))
		body, err := json.Marshal(NewTask("id", dispatch.Status{State: dispatch.Completed, Text: text}))
		require.NoError(t, err)
		if got, err := read(body); utf8.ValidString(text) {
			require.NoError(t, err)
			require.Equal(t, "completed "+text, got)
		}
	})
}
