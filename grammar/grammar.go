// Package grammar reads arithmetic as people and language models write it:
// plain, pasted from a report, in LaTeX, Python or English. No option chooses a
// notation.
//
// Parse consumes all of its input and guesses nothing. Where ordinary readers
// would disagree, as over 12/3(1+1) or 250+12%, it refuses and shows how to
// spell each reading. It expands nothing and calls nobody: an unbound name or 1/0
// is for package eval to refuse.
//
// Text becomes a tree in two steps:
//
//	scan   text into tokens      internal/scan
//	parse  tokens into a tree    productions.go, operators.go and block.go, or internal/english
//
// What the parser refuses as ambiguous is in shorthand.go, lookalike.go, commas.go and percent.go.
package grammar

import (
	"context"
	"fmt"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/internal/library/prelude"
)

const (
	// MaxSource is the size of the largest program, in bytes.
	MaxSource = 4 << 20
	// MaxDepth is how deeply brackets, signs and powers may nest.
	MaxDepth = ast.MaxDepth
)

// Options gives a program its surroundings. The zero value is a program that stands alone.
type Options = ast.Env

// Parse reads a program. Any error is an *ast.Error. Parse is safe for
// concurrent use.
func Parse(source string, opts Options) (*ast.Program, error) {
	return ParseContext(context.Background(), source, opts)
}

// ParseContext is Parse, and gives up with the error of ctx once that has ended.
func ParseContext(ctx context.Context, source string, opts Options) (*ast.Program, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if len(source) > MaxSource {
		return nil, &ast.Error{
			Code:    ast.CodeLimit,
			Message: fmt.Sprintf("the program is larger than %d MiB", MaxSource>>20),
			Hint:    "split it into smaller programs",
		}
	}
	p := newParser()
	defer p.release()
	if opts.Previous != "" && opts.HasValue(opts.Previous) {
		p.lastAnswer = opts.Previous
	}
	if err := p.parse(ctx, source, &opts); err != nil {
		return nil, err
	}
	program := p.Program
	if opts.KeepBindings {
		program.Percentages = p.BoundPercentages()
	}
	return &program, nil
}

// FunctionNames returns, in order, the names of the functions that every program can call.
func FunctionNames() []string { return prelude.Names() }
