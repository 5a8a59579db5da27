package platform

import (
	"cmp"
	"encoding/json"
	"errors"

	"github.com/calcc-dev/calcc/internal/library/reply"
)

// ToolResult is the result of MCP's tools/call, which the platform passes on as it is.
type ToolResult struct {
	Content           []content       `json:"content"`
	StructuredContent json.RawMessage `json:"structuredContent,omitempty"`
	IsError           bool            `json:"isError,omitempty"`
}

type content struct {
	Type string          `json:"type"`
	Text json.RawMessage `json:"text"` // a string, though some agents put a number
	// Resource is a file that the answer embeds.
	Resource *struct {
		Text *string `json:"text"`
	} `json:"resource,omitempty"`
}

// NewToolResult returns the result whose Text gives these.
func NewToolResult(text string, err error) *ToolResult {
	if err != nil {
		text = err.Error()
	}
	quoted, _ := json.Marshal(text) // a string always marshals
	return &ToolResult{Content: []content{{Type: "text", Text: quoted}}, IsError: err != nil}
}

// Text returns the tool's answer, or the fault that it reports.
func (r *ToolResult) Text() (string, error) {
	var texts, resources []string
	for _, item := range r.Content {
		if item.Text != nil {
			texts = append(texts, AsText(item.Text))
		} else if item.Resource != nil && item.Resource.Text != nil {
			resources = append(resources, *item.Resource.Text)
		}
	}
	if r.IsError {
		return "", errors.New(cmp.Or(reply.Reason(r.StructuredContent, append(texts, resources...)), "the agent reported an error and gave no reason"))
	}
	return reply.Choose(r.StructuredContent, texts, resources), nil
}
