// Package hint turns the remedies of an error into advice that its reader can
// follow: a flag at the command line, an option on a page or in a tool.
package hint

import (
	"errors"
	"strings"

	"github.com/calcc-dev/calcc/ast"
)

// Wording holds what a front end says for each remedy that it offers. NAME
// stands for the remedy's name.
type Wording map[ast.RemedyKind]string

// Command words remedies as flags and commands.
var Command = Wording{
	ast.RemedySupplyVariable: "pass --var NAME=2",
	ast.RemedyDeclareAgent:   "name it with --agent NAME=ID, --agent NAME=URL or --agents FILE",
	ast.RemedyPrecompute:     "use --precompute to evaluate this part here",
	ast.RemedyChangeTarget:   "use --target NAME",
	ast.RemedyAcceptError:    "accept a larger error with --tolerance or --within",
	ast.RemedyEvaluate:       "get the true value from `calcc eval`",
	ast.RemedyRunInStages:    "use `calcc run`, which goes in stages",
	ast.RemedyAllowCalls:     "raise the limit with --max-calls",
	ast.RemedyAskModel:       "put the question to a language model with `calcc ask`",
}

// Advice returns the error's hint, followed by those of its remedies that w offers.
func (w Wording) Advice(e *ast.Error) string {
	advice, offered := e.Hint, 0
	for _, remedy := range e.Remedies {
		words, ok := w[remedy.Kind]
		if !ok {
			continue
		}
		switch {
		case advice == "":
		case offered > 0, remedy.Kind == ast.RemedyAskModel:
			advice += ", or "
		case remedy.Kind == ast.RemedySupplyVariable:
			advice += " or "
		default: // the hint explains, where the other two follow a first way out
			advice += "; "
		}
		if remedy.Name != "" {
			words = strings.ReplaceAll(words, "NAME", remedy.Name)
		}
		advice += words
		offered++
	}
	return advice
}

// Apply moves the remedies of the *ast.Error in err, if there is one, into its
// hint, and returns err.
func (w Wording) Apply(err error) error {
	if e, ok := errors.AsType[*ast.Error](err); ok {
		e.Hint, e.Remedies = w.Advice(e), nil
		for _, other := range e.Others {
			other.Hint, other.Remedies = w.Advice(other), nil
		}
	}
	return err
}

// Undeclared says how to mark as reads the tools whose calls waited for want of that.
func Undeclared(tools []string) string {
	return "calls waited for " + strings.Join(tools, ", ") + ", which may have effects; if it only reads, say so with --read-only " +
		tools[0] + `, or "readOnly" in the agents file`
}
