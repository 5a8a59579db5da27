package platform

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/reply"
	"github.com/calcc-dev/calcc/internal/running/dispatch"
)

// Task is the reply about one task: the body of GET /tasks/{id}, and each entry
// of the reply to POST /tasks/compose.
type Task struct {
	ID     string         `json:"taskId"`
	State  dispatch.State `json:"state"`
	Status dispatch.State `json:"status"` // the other dialect's key for State
	Result *result        `json:"result,omitempty"`
	Error  any            `json:"error,omitempty"` // only read; some clients expect it here
}

type result struct {
	First json.RawMessage `json:"0,omitempty"`
	Type  string          `json:"type"`
	Data  *ToolResult     `json:"data,omitempty"`
	Error any             `json:"error,omitempty"`
	// Cause is our own addition, and tells whether a failed task's call was made.
	Cause dispatch.Cause `json:"cause,omitempty"`
}

// NewTask describes a status in both dialects at once.
func NewTask(id string, status dispatch.Status) Task {
	t := Task{ID: id, State: status.State, Status: status.State}
	switch status.State {
	case dispatch.Completed:
		answer, err := reply.Field(status.Text, reply.Whole)
		if err != nil { // the call was made all the same
			answer = ast.Data{Kind: ast.KindText, Text: status.Text}
		}
		t.Result = &result{First: reply.JSON(answer), Type: "tool", Data: NewToolResult(status.Text, nil)}
	case dispatch.Failed:
		t.Result = &result{Type: "error", Error: status.Text, Cause: status.Cause}
	}
	return t
}

// AsJSON returns a tool's text as a value: the JSON that it holds, or else a string.
func AsJSON(text string) json.RawMessage {
	if json.Valid([]byte(text)) {
		return json.RawMessage(strings.ToValidUTF8(text, "\uFFFD"))
	}
	quoted, _ := json.Marshal(text) // a string always marshals
	return quoted
}

// AsText returns a value as a tool's text: a string's contents, or else its JSON.
func AsText(value json.RawMessage) string {
	var text string
	if !bytes.HasPrefix(value, []byte(`"`)) || json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}

// Read returns the status that t describes, in whichever dialect.
func (t Task) Read() (dispatch.Status, error) {
	r := cmp.Or(t.Result, &result{})
	switch state := cmp.Or(t.State, t.Status); strings.ToLower(string(state)) {
	case "pending":
		return dispatch.Status{State: dispatch.Pending}, nil
	case "executing", "planning", "running", "in_progress":
		return dispatch.Status{State: dispatch.Executing}, nil
	case "failed", "aborted":
		return r.failure(cmp.Or(Message(r.Error), Message(t.Error))), nil
	case "completed", "finished":
		return r.read()
	default:
		return dispatch.Status{}, fmt.Errorf("the task's state is %.40q, which calcc does not know", state)
	}
}

func (r *result) read() (dispatch.Status, error) {
	switch {
	case r.Type == "error":
		return r.failure(Message(r.Error)), nil
	case r.Data != nil:
		text, err := r.Data.Text()
		if err != nil {
			return dispatch.Status{State: dispatch.Failed, Text: err.Error(), Cause: dispatch.Refused}, nil
		}
		return dispatch.Status{State: dispatch.Completed, Text: text}, nil
	case r.First == nil:
		return dispatch.Status{}, errors.New("the task is completed but has no result")
	}
	return dispatch.Status{State: dispatch.Completed, Text: AsText(r.First)}, nil
}

func (r *result) failure(reason string) dispatch.Status {
	return dispatch.Status{State: dispatch.Failed, Text: cmp.Or(reason, "the router gave no reason"), Cause: r.Cause}
}

// Message reads an error that is either text or an object with a message.
func Message(value any) string {
	if object, ok := value.(map[string]any); ok {
		value = object["message"]
	}
	text, _ := value.(string)
	return text
}

// SetTiming says how long a task's agent took. The platform's body has no place for
// that, so it goes in the standard header.
func SetTiming(header http.Header, took time.Duration) {
	if took > 0 {
		header.Set("Server-Timing", fmt.Sprintf("agent;dur=%.3f", took.Seconds()*1000))
	}
}

// Timing returns what SetTiming said, or 0.
func Timing(header http.Header) time.Duration {
	took, _ := time.ParseDuration(strings.TrimPrefix(header.Get("Server-Timing"), "agent;dur=") + "ms") // other routers do not say
	return took
}
