package server

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/calcc-dev/calcc/internal/textfile"
)

// ReadBody returns the body of r as text, since curl sends a file just as it was
// saved. If it cannot, it answers the request and returns false.
func ReadBody(w http.ResponseWriter, r *http.Request) ([]byte, bool) {
	// The deadline is lifted afterwards, or it would end a request that is waiting for its result.
	connection := http.NewResponseController(w)
	_ = connection.SetReadDeadline(time.Now().Add(bodyPatience))
	body, err := io.ReadAll(textfile.NewReader(r.Body))
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		refuseBody(w, tooLarge.Limit)
	} else if err != nil {
		WriteError(w, http.StatusBadRequest, "reading the body: "+err.Error())
	} else {
		_ = connection.SetReadDeadline(time.Time{})
	}
	return body, err == nil
}

// WriteJSON answers with a value, on one line.
func WriteJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it fails only when the client has gone
}

// Problem is the platform's error body.
type Problem struct {
	Kind    string `json:"error"`
	Message string `json:"message"`
}

// WriteError answers with a Problem, whose kind follows from the status.
func WriteError(w http.ResponseWriter, status int, message string) {
	kind := strings.ReplaceAll(http.StatusText(status), " ", "")
	switch status {
	case http.StatusBadRequest, http.StatusUnprocessableEntity:
		kind = "ValidationError"
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	}
	WriteJSON(w, status, Problem{Kind: kind, Message: message})
}
