package main

import (
	"errors"
	"maps"
	"os"

	"github.com/spf13/cobra"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/command/hint"
	"github.com/calcc-dev/calcc/internal/conversation/answer"
	"github.com/calcc-dev/calcc/internal/conversation/llm"
)

// modelFlags names the language model that reads what the grammar cannot.
type modelFlags struct{ url, name string }

func (m *modelFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&m.url, "llm-url", "", "the base `URL` of an OpenAI-compatible API; its key is $CALCC_LLM_API_KEY")
	cmd.Flags().StringVar(&m.name, "model", "", "the `NAME` of the model at --llm-url")
}

// model returns nil if none was named.
func (m *modelFlags) model() (*llm.Model, error) {
	if m.url == "" && m.name == "" {
		return nil, nil
	}
	if m.url == "" || m.name == "" {
		return nil, usageErrorf("give both --llm-url and --model")
	}
	model, err := llm.New(m.url, m.name, os.Getenv("CALCC_LLM_API_KEY"))
	if err != nil {
		return nil, usageErrorf("--llm-url: %w", err)
	}
	return model, nil
}

// explainLine words the remedies of a line's failure for one who is already where
// a model can be asked, and marks the failure as remote if it is the model's fault.
func explainLine(err error) error {
	if _, failed := errors.AsType[*llm.Error](err); failed || errors.Is(err, answer.ErrNoExpression) {
		return remoteFailure(err)
	}
	wording := maps.Clone(hint.Command)
	wording[ast.RemedyAskModel] = "name a language model with --llm-url URL and --model NAME"
	return wording.Apply(err)
}
